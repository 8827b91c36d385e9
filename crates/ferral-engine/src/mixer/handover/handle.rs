//! The callers' end of the mixer. It is kept under the device's lock, so everything here runs on calling threads.
//!
//! The handle holds state, not commands: whatever is done to it in one hold of the mutex takes effect on one frame,
//! and a million edits use no more memory than one.

use super::intrusive_stack::IntrusiveStack;
use super::pending::{DirtyTable, PendingUpdates, Replacement, SlotRow, SourceRow};
use super::progress::ProgressReport;
use crate::mixer::groups::GroupRow;
use crate::mixer::output::stage::OutputStage;
use crate::mixer::slots::instance::EffectInstance;
use crate::mixer::slots::slot::MixerSlot;
use crate::mixer::voices::playhead::QueueRefs;
use crate::mixer::voices::voice::{Voice, VoiceOwner};
use crate::mixer::{
    GroupIndex, GroupProps, ListenerProps, Mixer, Motion, OutputConfig, Position, Progress, Props, QueueNode, Ramps,
    Row, SceneId, SlotId, SlotProps, Status,
};
use ferral_dsp::effects::{Effect, EffectSettings};
use ferral_dsp::pcm::{Channels, Format, duration_of};
use ringbuf::HeapProd;
use std::collections::TryReserveError;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How a play starts.
pub struct Cue {
    pub scene: SceneId,
    /// The format of the queue's sounds.
    pub format: Format,
    /// The first node that is still queued, to which a loop returns.
    pub front: Arc<QueueNode>,
    /// The node that holds `position`, or an earlier one from `front` on.
    pub node: Arc<QueueNode>,
    pub position: Position,
    /// For a resume, a seek or a start at an offset. Otherwise the first sample is played as it is.
    pub fade_in: bool,
    /// A time of the device's clock. One in the past, such as zero, means now.
    pub start: Duration,
}

/// Things that the mixer has finished with and that may be slow to free: drop this after the device's lock.
#[must_use]
pub struct Garbage {
    _effects: IntrusiveStack<EffectInstance>,
    _stages: IntrusiveStack<OutputStage>,
    _queues: Vec<QueueRefs>,
}

pub struct MixerHandle {
    pub(crate) pending: PendingUpdates,
    /// Takes the changes while callers keep the mixer from getting at this handle.
    mailbox: Arc<Mutex<PendingUpdates>>,
    status: Arc<Status>,
    /// One for each row.
    pub(crate) plays: Vec<LatestPlay>,
    /// The plays of all rows so far.
    play_count: u64,
    spare_voices: IntrusiveStack<Voice>,
    spare_count: usize,
    /// What recycled voices played, until `tidy`. They may have been the last to hold a deleted buffer's samples.
    played_queues: Vec<QueueRefs>,
    /// The voices that exist, wherever they are.
    voice_count: usize,
    capacity: Capacity,
    output: OutputConfig,
    /// In frames.
    latency: usize,
    /// Set if the mixer is in another address space.
    #[cfg(target_family = "wasm")]
    pub(crate) outbox: Option<crate::remote::Outbox>,
}

/// A row's latest play, and where its voice reports progress.
pub(crate) struct LatestPlay {
    /// Rises with each play and release, so that a report from an earlier voice is ignored.
    pub epoch: u64,
    pub report: Arc<ProgressReport>,
    /// The context and the layout of the voice, until it is released.
    pub voice: Option<(SceneId, Channels)>,
}

/// How many of each thing the mixer's tables have been made for.
#[derive(Default)]
struct Capacity {
    voices: usize,
    rows: usize,
    scenes: usize,
    slots: usize,
    groups: usize,
}

/// Whether `room` had to grow to hold `needed`.
fn outgrown(room: &mut usize, needed: usize) -> bool {
    let short = needed > *room;
    if short {
        *room = needed.next_power_of_two();
    }
    short
}

impl MixerHandle {
    /// Voices kept for reuse; more are freed.
    const SPARE_VOICES: usize = 256;

    pub fn new(output: OutputConfig) -> (Self, Mixer) {
        let stage = OutputStage::new(&output);
        let status = Arc::<Status>::default();
        let mailbox = Arc::default();
        let handle = Self {
            pending: PendingUpdates::default(),
            mailbox: Arc::clone(&mailbox),
            status: Arc::clone(&status),
            plays: Vec::new(),
            play_count: 0,
            spare_voices: IntrusiveStack::default(),
            spare_count: 0,
            played_queues: Vec::new(),
            voice_count: 0,
            capacity: Capacity::default(),
            output,
            latency: stage.latency(),
            #[cfg(target_family = "wasm")]
            outbox: None,
        };
        (handle, Mixer::new(stage, status, mailbox))
    }

    pub fn output(&self) -> &OutputConfig {
        &self.output
    }

    /// Changes the output, if it differs. With the same rate and channels, sound dips for a few milliseconds.
    /// Otherwise the change is made at the next `Mixer::sync`, which must come before the next render; and at
    /// another rate, every slot needs a new effect.
    pub fn set_output(&mut self, output: OutputConfig) {
        if output != self.output {
            let stage = OutputStage::new(&output);
            self.output = output;
            self.latency = stage.latency();
            self.pending.stage = Some(stage);
        }
    }

    /// The time by which the limiter and the decoder delay the output.
    pub fn latency(&self) -> Duration {
        duration_of(self.latency, self.output.rate)
    }

    pub fn status(&self) -> &Arc<Status> {
        &self.status
    }

    /// Gives a new context its listener. This must come before any other use of `scene`.
    pub fn add_scene(&mut self, scene: SceneId) {
        let index = scene.0 as usize;
        self.pending.listeners.grow_to(index);
        if outgrown(&mut self.capacity.scenes, index + 1) {
            self.pending.larger_tables.scenes = Vec::with_capacity(self.capacity.scenes);
        }
        *self.listener_mut(scene) = ListenerProps::default();
    }

    #[inline(always)]
    pub fn listener(&self, scene: SceneId) -> &ListenerProps {
        &self.pending.listeners.rows[scene.0 as usize].value
    }

    #[inline(always)]
    pub fn listener_mut(&mut self, scene: SceneId) -> &mut ListenerProps {
        self.pending.listeners.edit(scene.0 as usize, 1)
    }

    /// Makes room for `count` rows in all, so that adding them and changing them takes only small allocations.
    pub fn reserve_sources(&mut self, count: usize) -> Result<(), TryReserveError> {
        let DirtyTable { rows, changed } = &mut self.pending.sources;
        rows.try_reserve(count.saturating_sub(rows.len()))?;
        changed.try_reserve(count.saturating_sub(changed.len()))?;
        self.plays.try_reserve(count.saturating_sub(self.plays.len()))
    }

    /// Gives a new source its row. This must come before any other use of `row`; a deleted source only needs `release`.
    pub fn add_source(&mut self, row: Row, props: &Props) {
        let index = row.0 as usize;
        if index >= self.plays.len() {
            self.pending.sources.grow_to(index);
            self.plays.resize_with(index + 1, || LatestPlay { epoch: 1, report: Arc::default(), voice: None });
            if outgrown(&mut self.capacity.rows, index + 1) {
                self.pending.larger_tables.voice_of_row = Vec::with_capacity(self.capacity.rows);
            }
        }
        self.pending.sources.rows[index].value.props = *props;
        self.pending.sources.rows[index].value.arrivals = None;
    }

    #[inline(always)]
    pub fn props(&self, row: Row) -> &Props {
        &self.pending.sources.rows[row.0 as usize].value.props
    }

    #[inline(always)]
    pub fn props_mut(&mut self, row: Row) -> &mut Props {
        &mut self.pending.sources.edit(row.0 as usize, SourceRow::PROPS).props
    }

    /// Like `props_mut`, but cheaper for the mixer.
    #[inline(always)]
    pub fn motion_mut(&mut self, row: Row) -> &mut Motion {
        &mut self.pending.sources.edit(row.0 as usize, SourceRow::MOTION).props.motion
    }

    /// Like `props_mut`, for a row with no voice. The mixer is not told, since the next play brings all the properties.
    #[inline(always)]
    pub fn idle_props_mut(&mut self, row: Row) -> &mut Props {
        &mut self.pending.sources.rows[row.0 as usize].value.props
    }

    /// Starts a voice with the row's properties. One that the row already has fades out.
    pub fn play(&mut self, row: Row, cue: Cue) {
        self.release(row);
        self.plays[row.0 as usize].voice = Some((cue.scene, cue.format.channels));
        self.pending.sources.rows[row.0 as usize].value.arrivals = None;
        #[cfg(target_family = "wasm")]
        if let Some(outbox) = &mut self.outbox {
            return outbox.play(row, self.plays[row.0 as usize].epoch, cue);
        }
        self.recycle_voices();
        self.play_count += 1;
        let mut voice = self.spare_or_new_voice();
        let LatestPlay { epoch, report, .. } = &self.plays[row.0 as usize];
        let owner = VoiceOwner {
            row: Some(row),
            scene: cue.scene.0,
            epoch: *epoch,
            serial: self.play_count,
            report: Some(Arc::clone(report)),
        };
        voice.cue(cue, owner);
        self.pending.sources.rows[row.0 as usize].value.voice = Some(voice);
    }

    /// Lets the row's voice fade out, for a stop, a pause or a deletion. It keeps its sounds and properties meanwhile.
    /// Call this also on finding that a play has ended.
    pub fn release(&mut self, row: Row) {
        self.plays[row.0 as usize].epoch += 1;
        self.plays[row.0 as usize].voice = None;
        let source = self.pending.sources.edit(row.0 as usize, SourceRow::VOICE);
        source.front = None;
        if let Some(unheard) = source.voice.take() {
            self.recycle(unheard);
        }
        self.pending.sources.rows[row.0 as usize].dirty &= !(SourceRow::FRONT | SourceRow::RAMPS);
    }

    /// Tells a playing voice that the nodes before `front` have been unqueued. Returns one of those, if it has any.
    #[inline(always)]
    pub fn set_front(&mut self, row: Row, front: Arc<QueueNode>) -> Option<Arc<QueueNode>> {
        self.pending.sources.edit(row.0 as usize, SourceRow::FRONT).front.replace(front)
    }

    /// Gives the row's present voice its ramps. A new voice starts with none.
    pub fn set_ramps(&mut self, row: Row, ramps: &Ramps) {
        self.pending.sources.edit(row.0 as usize, SourceRow::RAMPS).ramps = Some(Box::new(ramps.clone()));
    }

    /// Gives a group its defaults. This must come before any other use of `group`, and serves for its deletion too.
    pub fn reset_group(&mut self, group: GroupIndex) {
        let index = usize::from(group.0);
        self.pending.groups.grow_to(index);
        if outgrown(&mut self.capacity.groups, index + 1) {
            let tree = &mut self.pending.larger_tables.group_tree;
            tree.groups = Vec::with_capacity(self.capacity.groups);
            tree.order = Vec::with_capacity(self.capacity.groups);
        }
        *self.pending.groups.edit(index, GroupRow::NEW) = GroupRow::default();
    }

    pub fn set_group(&mut self, group: GroupIndex, props: GroupProps, ramps: &Ramps) {
        *self.pending.groups.edit(group.0.into(), GroupRow::PROPS) = GroupRow { props, ramps: ramps.clone() };
    }

    /// How far the row's latest play has come; `None` until the mixer has rendered it, and after `release`.
    #[inline(always)]
    pub fn progress(&self, row: Row) -> Option<Progress> {
        let LatestPlay { epoch, report, .. } = &self.plays[row.0 as usize];
        report.read(*epoch)
    }

    /// Gives a slot its defaults and no effect. This must come before any other use of `slot`, and serves for its
    /// deletion too: the old effect fades out.
    pub fn reset_slot(&mut self, slot: SlotId) {
        let index = usize::from(slot.0);
        self.pending.slots.grow_to(index);
        if outgrown(&mut self.capacity.slots, index + 1) {
            self.pending.larger_tables.slots =
                std::iter::repeat_with(MixerSlot::new).take(self.capacity.slots).collect();
            self.pending.larger_tables.slot_order = Vec::with_capacity(self.capacity.slots);
        }
        *self.pending.slots.edit(index, SlotRow::PROPS | SlotRow::INSTANCE) = SlotRow::default();
    }

    pub fn slot(&self, slot: SlotId) -> &SlotProps {
        &self.pending.slots.rows[usize::from(slot.0)].value.props
    }

    pub fn slot_mut(&mut self, slot: SlotId) -> &mut SlotProps {
        &mut self.pending.slots.edit(slot.0.into(), SlotRow::PROPS).props
    }

    /// The settings of the slot's effect.
    pub fn settings(&self, slot: SlotId) -> &EffectSettings {
        &self.pending.slots.rows[usize::from(slot.0)].value.settings
    }

    /// Gives the slot's effect new settings of its own kind.
    pub fn tune(&mut self, slot: SlotId, settings: &EffectSettings) {
        self.pending.slots.edit(slot.0.into(), SlotRow::SETTINGS).settings = *settings;
    }

    /// Gives the slot an effect that was built for the output's rate. The old one fades out.
    pub fn load(&mut self, slot: SlotId, settings: &EffectSettings, effect: Option<Box<dyn Effect>>) {
        let row = self.pending.slots.edit(slot.0.into(), SlotRow::INSTANCE);
        row.settings = *settings;
        row.instance = effect.map(EffectInstance::new);
    }

    /// Has the final mix copied to `tap` as interleaved floats, or to nowhere. What does not fit is dropped.
    pub fn set_tap(&mut self, tap: Option<HeapProd<f32>>) {
        self.pending.tap = Replacement { is_pending: true, value: tap };
    }

    /// Frees what the mixer has finished with. Call it after a loopback render, and from calls that play, delete or refill.
    #[inline]
    pub fn tidy(&mut self) -> Option<Garbage> {
        if !self.pending.retired.voices.is_empty() {
            self.recycle_voices();
        }
        let retired = &mut self.pending.retired;
        if retired.is_empty() && self.played_queues.is_empty() {
            return None;
        }
        Some(Garbage {
            _effects: std::mem::take(&mut retired.effects),
            _stages: std::mem::take(&mut retired.stages),
            _queues: std::mem::take(&mut self.played_queues),
        })
    }

    /// After `Mixer::miss`, leaves the changes in the mailbox. Call it whenever the device's lock is let go.
    #[inline(always)]
    pub fn relay(&mut self) {
        if self.status.missed.load(Ordering::Relaxed) {
            self.fill_mailbox();
        }
    }

    #[cold]
    fn fill_mailbox(&mut self) {
        if self.pending.has_changes()
            && let Ok(mut mailbox) = self.mailbox.try_lock()
            && !mailbox.has_changes()
        {
            self.status.missed.store(false, Ordering::Relaxed);
            self.pending.move_to(&mut mailbox);
        }
    }

    fn spare_or_new_voice(&mut self) -> Box<Voice> {
        if let Some(voice) = self.spare_voices.pop() {
            self.spare_count -= 1;
            return voice;
        }
        self.voice_count += 1;
        if outgrown(&mut self.capacity.voices, self.voice_count) {
            self.pending.larger_tables.voices = Vec::with_capacity(self.capacity.voices);
            self.pending.larger_tables.contenders = Vec::with_capacity(self.capacity.voices);
        }
        Box::default()
    }

    fn recycle_voices(&mut self) {
        while let Some(voice) = self.pending.retired.voices.pop() {
            self.recycle(voice);
        }
    }

    fn recycle(&mut self, mut voice: Box<Voice>) {
        self.played_queues.extend(voice.forget().filter(QueueRefs::may_free_much));
        if self.spare_count < Self::SPARE_VOICES {
            self.spare_voices.push(voice);
            self.spare_count += 1;
        } else {
            self.voice_count -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mixer::NodeSound;
    use ferral_dsp::pcm::{Clip, Encoding, SampleType};
    use ferral_dsp::spatial::Layout;

    #[test]
    fn samples_that_only_a_voice_holds_are_freed_with_the_garbage() {
        let (mut handle, mut mixer) = MixerHandle::new(OutputConfig {
            rate: 48000,
            layout: Layout::Channels(Channels::Mono),
            limiter: false,
            gain: 1.0,
            dither: Default::default(),
            speakers: Default::default(),
        });
        handle.add_scene(SceneId(0));
        handle.add_source(Row(0), &Props::default());
        let play = |handle: &mut MixerHandle| {
            let format = Format::new(Channels::Mono, Encoding::I16, 0, 48000).unwrap();
            let clip = Arc::new(Clip::new(format, 10, None).unwrap());
            let samples = Arc::downgrade(&clip);
            let node = QueueNode::first(NodeSound::Clip(clip), 0, None);
            let (front, position, start) = (node.clone(), Position::at(0), Duration::ZERO);
            handle.play(Row(0), Cue { scene: SceneId(0), format, front, node, position, fade_in: false, start });
            samples
        };

        let samples = play(&mut handle);
        for _ in 0..5 {
            mixer.sync(&mut handle);
            mixer.render(&mut [0; 2048], SampleType::F32);
        }
        play(&mut handle);
        let garbage = handle.tidy();
        assert_eq!(samples.strong_count(), 1);
        drop(garbage);
        assert_eq!(samples.strong_count(), 0);
    }
}
