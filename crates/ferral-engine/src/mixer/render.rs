//! The mixer: take the changes, render the next frames, publish the progress. Devices and loopback run the same code.

use super::clock::Clock;
use super::handover::pending::{MixerTables, PendingUpdates, Retired, SourceRow};
use super::output::stage::OutputStage;
use super::slots::return_filter::ShelfOutput;
use super::slots::slot::{self, MixerSlot, SlotWork};
use super::voices::pipeline::{Destination, Pipeline};
use super::voices::route::RoutingContext;
use super::voices::scene::Scene;
use super::voices::voice::VoicePhase;
use super::voices::{arrivals, budget};
use super::{ListenerProps, MixerHandle, Status};
use ferral_dsp::dispatch;
use ferral_dsp::effects::MAX_RETURNS;
use ferral_dsp::kernels::{self, BLOCK, Block, MAX_LANES, Prefetch};
use ferral_dsp::pcm::SampleType;
use ringbuf::HeapProd;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Only this many changed rows are prefetched. In a longer list, the hardware prefetcher takes over.
const MOST_PREFETCHED_ROWS: usize = 64;

pub struct Mixer {
    state: MixerState,
    /// Where callers leave their changes when the mixer could not get at the handle.
    mailbox: Arc<Mutex<PendingUpdates>>,
    /// There has been a `miss` since the last `sync`. Otherwise the mailbox is empty.
    has_missed: bool,
}

struct MixerState {
    tables: MixerTables,
    stage: Box<OutputStage>,
    /// Takes over when `stage` has faded out.
    next_stage: Option<Box<OutputStage>>,
    pipeline: Box<Pipeline>,
    /// Where each effect in turn writes its output.
    returns: Box<[Block; MAX_RETURNS]>,
    clock: Clock,
    status: Arc<Status>,
    tap: Option<HeapProd<f32>>,
    retired: Retired,
    /// Some voice or scene has changed since the voices were last routed.
    needs_routing: bool,
    has_virtual_voices: bool,
    /// Some voices are waiting for the level to be traced.
    has_held_voices: bool,
}

impl Mixer {
    pub(crate) fn new(stage: Box<OutputStage>, status: Arc<Status>, mailbox: Arc<Mutex<PendingUpdates>>) -> Self {
        let state = MixerState {
            tables: MixerTables::default(),
            clock: Clock::new(Duration::ZERO, stage.rate),
            stage,
            next_stage: None,
            pipeline: Pipeline::new(),
            returns: kernels::boxed_array(Block::SILENT),
            status,
            tap: None,
            retired: Retired::default(),
            needs_routing: false,
            has_virtual_voices: false,
            has_held_voices: false,
        };
        Self { state, mailbox, has_missed: false }
    }

    pub fn rate(&self) -> u32 {
        self.state.stage.rate
    }

    pub fn channels(&self) -> usize {
        self.state.stage.channels
    }

    /// Takes what has changed on the handle.
    #[inline]
    pub fn sync(&mut self, handle: &mut MixerHandle) {
        if std::mem::take(&mut self.has_missed) {
            // Callers fill the mailbox only while they hold the handle, so it is free now. Its changes are the older.
            self.empty_mailbox();
            self.state.status.missed.store(false, Ordering::Relaxed);
        }
        self.state.take(&mut handle.pending);
    }

    /// In place of `sync`, when a caller holds the handle: takes what was left in the mailbox since the last miss, and
    /// asks the next caller to leave more. So no change is more than two blocks late.
    pub fn miss(&mut self) {
        self.empty_mailbox();
        self.has_missed = true;
        self.state.status.missed.store(true, Ordering::Relaxed);
    }

    /// In place of `sync`, on a calling thread, before a mixer that has stood still goes on. What was released
    /// meanwhile is long gone to the listener, so it must not come back to fade out.
    pub fn restart(&mut self, handle: &mut MixerHandle) {
        self.sync(handle);
        let MixerState { tables, stage, retired, .. } = &mut self.state;
        let mut is_in_mid_sound = false;
        for voice in &mut tables.voices {
            if voice.owner.row.is_none() {
                voice.phase = VoicePhase::Done;
            } else if !voice.routing.starts_abruptly() {
                is_in_mid_sound = true;
            }
        }
        for slot in &mut tables.slots {
            slot.end_fades(&mut retired.effects);
        }
        if !is_in_mid_sound && tables.slots.iter().all(MixerSlot::is_idle) {
            stage.drain();
        }
    }

    #[cold]
    fn empty_mailbox(&mut self) {
        if let Ok(mut mailbox) = self.mailbox.try_lock()
            && mailbox.has_changes()
        {
            self.state.take(&mut mailbox);
        }
    }

    /// Before `sync`, on a device that plays in real time and so finds the caches cold: asks the processor for what the
    /// next `frames` will need.
    pub fn warm_up(&mut self, frames: usize) {
        let MixerState { tables, stage, pipeline, status, .. } = &mut self.state;
        Prefetch::of(&**status).fetch_ends();
        Prefetch::of(&*tables.voice_of_row).fetch();
        Prefetch::of(&*tables.scenes).fetch();
        stage.prefetch();
        pipeline.warm_up(&tables.voices, frames, stage.dry.has_hrtf());
        stage.prefetch_blocks(frames);
        for &slot in &tables.slot_order {
            tables.slots[usize::from(slot)].prefetch();
        }
    }

    /// Fills `out` with the next frames, interleaved. The caller has denormals flushed to zero, where that can be done.
    pub fn render(&mut self, out: &mut [u8], sample: SampleType) {
        self.render_prepared(out, sample, &|| ());
    }

    /// Like `render`, for a device that can wait: `prepare` runs before each block, and may block and allocate.
    pub fn render_prepared(&mut self, mut out: &mut [u8], sample: SampleType, prepare: &dyn Fn()) {
        let frame_bytes = self.channels() * sample.bytes();
        let mut left = out.len() / frame_bytes;
        while left > 0 {
            // Equal blocks, so that a call for a little over one does not end in a sliver.
            let frames =
                if left <= BLOCK { left } else { left.div_ceil(left.div_ceil(BLOCK)).next_multiple_of(MAX_LANES) };
            let frames = if self.state.tables.group_tree.is_active { self.state.follow_groups(frames) } else { frames };
            let (block, rest) = out.split_at_mut(frames * frame_bytes);
            prepare();
            self.state.render(frames, block, sample);
            out = rest;
            left -= frames;
        }
        self.state.publish();
    }
}

impl MixerState {
    /// Applies the changes, and leaves what it has finished with in their place.
    fn take(&mut self, pending: &mut PendingUpdates) {
        if pending.has_changes() {
            self.needs_routing = true;
            self.tables.adopt(&mut pending.larger_tables);
            if std::mem::take(&mut pending.tap.is_pending) {
                std::mem::swap(&mut self.tap, &mut pending.tap.value);
            }
            if let Some(stage) = pending.stage.take() {
                self.take_stage(stage);
            }
            self.take_listeners(pending);
            if !pending.groups.changed.is_empty() {
                self.tables.group_tree.take(&mut pending.groups);
            }
            if !pending.slots.changed.is_empty() {
                self.take_slots(pending);
            }
            self.take_sources(pending);
        }
        pending.retired.take_from(&mut self.retired);
    }

    #[cold]
    fn take_stage(&mut self, stage: Box<OutputStage>) {
        let is_other_format = stage.rate != self.stage.rate || stage.channels != self.stage.channels;
        if let Some(overtaken) = self.next_stage.replace(stage) {
            self.retired.stages.push(overtaken);
        }
        if is_other_format || self.stage.is_silent() {
            self.switch_stage();
        } else {
            self.stage.closing.get_or_insert(self.stage.ramp);
        }
    }

    /// Moves to the next output stage, on whose buses every sound fades in.
    #[cold]
    fn switch_stage(&mut self) {
        let Some(stage) = self.next_stage.take() else { return };
        self.retired.stages.push(std::mem::replace(&mut self.stage, stage));
        let is_new_rate = self.clock.rate() != self.stage.rate;
        if is_new_rate {
            self.clock = Clock::new(self.clock.time(0), self.stage.rate);
        }
        for voice in &mut self.tables.voices {
            for channel in &mut voice.channels {
                channel.direct.reset();
                // At the same rate the effects run on, and would play a break in their input again.
                if is_new_rate {
                    channel.cut_sends();
                }
            }
            voice.routing.invalidate();
        }
        for slot in &mut self.tables.slots {
            slot.switch_output(&self.stage.panner, self.stage.ramp, &mut self.retired.effects);
        }
        self.needs_routing = true;
    }

    fn take_listeners(&mut self, pending: &mut PendingUpdates) {
        let scenes = &mut self.tables.scenes;
        pending.listeners.drain(|index, _, listener| {
            scenes.resize_with(scenes.len().max(index + 1), || Scene::new(ListenerProps::default()));
            scenes[index].update(*listener);
        });
    }

    #[inline(never)]
    fn take_slots(&mut self, pending: &mut PendingUpdates) {
        let MixerTables { slots, slot_order, scenes, group_tree, .. } = &mut self.tables;
        let mut needs_sorting = slot_order.len() != slots.len();
        pending.slots.drain(|index, dirty, row| {
            let before = slots[index].props();
            needs_sorting |= before.target != row.props.target;
            if before.group != row.props.group || before.target != row.props.target {
                group_tree.rewire();
            }
            if slots[index].update(dirty, row, &self.stage.panner, self.stage.ramp) {
                scenes.iter_mut().for_each(Scene::invalidate);
            }
        });
        if needs_sorting {
            slot::sort(slots, slot_order);
        }
    }

    fn take_sources(&mut self, pending: &mut PendingUpdates) {
        let MixerTables { voices, voice_of_row, scenes, group_tree, .. } = &mut self.tables;
        voice_of_row.resize(voice_of_row.len().max(pending.sources.rows.len()), None);
        let first_begun = voices.len();
        for &index in pending.sources.changed.iter().take(MOST_PREFETCHED_ROWS) {
            Prefetch::of(&pending.sources.rows[index as usize].dirty).fetch();
        }
        pending.sources.drain(|index, dirty, row| {
            if dirty & SourceRow::VOICE != 0 {
                if let Some(old) = voice_of_row[index].take() {
                    voices[old as usize].release(self.stage.ramp);
                }
                if let Some(mut voice) = row.voice.take() {
                    let scene = &scenes[voice.owner.scene as usize];
                    voice.begin(&row.props, scene.listener.voice_budget.is_some() || group_tree.has_budgets);
                    voice.await_arrivals(scene);
                    voice_of_row[index] = Some(voices.len() as u32);
                    voices.push(voice);
                }
            }
            let Some(voice) = voice_of_row[index].map(|voice| &mut voices[voice as usize]) else { return };
            if dirty & SourceRow::PROPS != 0 {
                voice.set_props(&row.props);
            } else if dirty & SourceRow::MOTION != 0 {
                voice.set_motion(row.props.motion);
            }
            if dirty & SourceRow::RAMPS != 0 {
                voice.swap_ramps(&mut row.ramps);
            }
            if dirty & SourceRow::FRONT != 0
                && let Some(front) = &mut row.front
            {
                voice.playhead.swap_front(front);
            }
            if dirty & SourceRow::CHANNELS != 0 {
                voice.adopt_channels(&mut row.larger_channels);
            }
            if dirty & SourceRow::ARRIVALS != 0 && row.arrivals.is_some() {
                voice.arrivals = row.arrivals;
                voice.routing.invalidate();
            }
        });
        if self.has_held_voices {
            self.has_held_voices = arrivals::release(&mut voices[..first_begun]);
        }
        if voices.len() > first_begun {
            self.has_held_voices |= arrivals::hold(&mut voices[first_begun..], self.clock.time(0));
        }
    }

    /// Brings the groups up to date for the next block. Returns its frames: `most`, or fewer if a ramp needs that.
    #[cold]
    #[inline(never)]
    fn follow_groups(&mut self, most: usize) -> usize {
        let frames = self.tables.group_tree.begin_block(&self.clock, most, self.stage.ramp);
        self.plan_groups();
        let tree = &self.tables.group_tree;
        if tree.has_ducks && (self.needs_routing || tree.has_unsteady_members()) {
            // Which voices have sound is known only once they are routed, and a duck begins in the same block as they.
            if self.needs_routing {
                self.needs_routing = self.route();
            }
            if self.tables.group_tree.listen(&self.tables.voices, self.clock.time(frames)) {
                self.plan_groups();
            }
        }
        frames
    }

    fn plan_groups(&mut self) {
        let MixerTables { group_tree, voices, scenes, slots, .. } = &mut self.tables;
        if group_tree.plan(&self.clock) {
            group_tree.tell_voices(voices, scenes);
            group_tree.tell_slots(slots, &self.stage.panner);
            self.needs_routing = true;
        }
    }

    /// One block: route what has changed, then run the voices, the effect slots and the output stage.
    fn render(&mut self, frames: usize, out: &mut [u8], sample: SampleType) {
        if self.needs_routing {
            self.needs_routing = self.route();
        }
        let level = kernels::level();
        let MixerTables { voices, slots, slot_order, .. } = &mut self.tables;
        let OutputStage { dry, corners, ramp, .. } = &mut *self.stage;
        if !voices.is_empty() {
            let mut to = Destination { dry, slots, corners, clock: &self.clock, ramp_frames: *ramp, frames };
            self.needs_routing |= dispatch!(level, simd => self.pipeline.run(simd, voices, &mut to));
        }
        if !slot_order.is_empty() {
            let retired = &mut self.retired.effects;
            let mut work = SlotWork {
                returns: &mut self.returns,
                dry,
                shelves: ShelfOutput { corners, ramp_frames: *ramp },
                frames,
            };
            dispatch!(level, simd => slot::run(simd, slots, slot_order, &mut work, retired));
        }
        dispatch!(level, simd => self.stage.finish(simd, frames, out, sample, &self.status, self.tap.as_mut()));
        self.clock.advance(frames);
        if self.stage.closing == Some(0) {
            self.switch_stage();
        }
    }

    /// Brings the voices' gains up to date. Returns whether some will need it again before the next block.
    #[inline(always)]
    fn route(&mut self) -> bool {
        let MixerTables { voices, scenes, slots, contenders, group_tree, .. } = &mut self.tables;
        let context = RoutingContext {
            scenes,
            slots,
            groups: group_tree,
            panner: &self.stage.panner,
            rate: f64::from(self.stage.rate),
            ramp_frames: self.stage.ramp,
            now: self.clock.time(0),
        };
        let mut again = false;
        // Nothing here is a vector kernel, but the newer encodings of scalar instructions save a copy for most of them.
        dispatch!(narrow kernels::level(), _simd => for voice in voices.iter_mut() {
            let scene = &context.scenes[voice.owner.scene as usize];
            if voice.is_playing() && (voice.routing.is_stale() || scene.has_had(voice.routing.follows)) {
                voice.route_inline(&context);
                again |= voice.routing.is_stale();
            }
        });
        for (index, scene) in context.scenes.iter().enumerate() {
            // A budget that has just been lifted may have left virtual voices behind.
            if scene.listener.voice_budget.is_some() || context.groups.has_budgets || self.has_virtual_voices {
                let budget = scene.listener.voice_budget.unwrap_or(u32::MAX);
                again |= budget::enforce(index, budget as usize, voices, contenders, &context);
            }
        }
        scenes.iter_mut().for_each(Scene::mark_current);
        again
    }

    /// Reports on the voices, and retires those that are done.
    fn publish(&mut self) {
        let MixerTables { voices, voice_of_row, .. } = &mut self.tables;
        let mut real_count = 0;
        let mut virtual_count = 0;
        self.status.publish(self.clock.time(0), || {
            let mut index = 0;
            while let Some(voice) = voices.get_mut(index) {
                if let Some(row) = voice.owner.row {
                    voice.publish_progress();
                    if !voice.is_playing() {
                        voice_of_row[row.0 as usize] = None;
                        voice.owner.row = None;
                    } else if voice.standing.is_virtual() {
                        virtual_count += 1;
                    } else {
                        real_count += 1;
                    }
                }
                if voice.phase != VoicePhase::Done {
                    index += 1;
                    continue;
                }
                // The last voice takes its place in the list.
                self.retired.voices.push(voices.swap_remove(index));
                if let Some(row) = voices.get(index).and_then(|moved| moved.owner.row) {
                    voice_of_row[row.0 as usize] = Some(index as u32);
                }
            }
            (real_count, virtual_count)
        });
        self.has_virtual_voices = virtual_count > 0;
    }
}
