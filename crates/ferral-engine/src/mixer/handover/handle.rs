//! The model's handle on the mixer. The model keeps it under its mutex, so everything here runs on calling threads.
//!
//! The desk holds state, not commands: whatever is done to it in one hold of the mutex takes effect on one frame,
//! and a million edits use no more memory than one.

use super::intrusive_stack::IntrusiveStack;
use super::pending::{Handover, PendingUpdates, SlotRow, SourceRow, Table};
use super::progress::Report;
use crate::mixer::output::stage::OutputStage;
use crate::mixer::slots::slot::{EffectInstance, Slot};
use crate::mixer::voices::voice::Voice;
use crate::mixer::{
    Listener, Mixer, Motion, OutputConfig, Position, Progress, Props, QueueNode, Row, SceneId, SlotId, SlotProps,
    Status,
};
use ferral_dsp::effects::{Effect, EffectSettings};
use ferral_dsp::pcm::{Format, duration_of};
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
    /// The first link that is still queued, to which a loop returns.
    pub head: Arc<QueueNode>,
    /// The link that holds `position`, or an earlier one from `head` on.
    pub link: Arc<QueueNode>,
    pub position: Position,
    /// For a resume, a seek or a start at an offset. Otherwise the first sample is played as it is.
    pub fade_in: bool,
    /// A time of the device's clock. One in the past, such as zero, means now.
    pub start: Duration,
}

/// Things that the mixer has finished with and that may be slow to free: drop this after the model's lock.
#[must_use]
pub struct Garbage {
    _units: IntrusiveStack<EffectInstance>,
    _stages: IntrusiveStack<OutputStage>,
}

pub struct MixerHandle {
    pub(crate) sheet: PendingUpdates,
    /// Takes the changes while callers keep the mixer from the desk.
    tray: Arc<Mutex<PendingUpdates>>,
    status: Arc<Status>,
    /// For each row, the number of its latest play or release, and where its voices report.
    plays: Vec<(u64, Arc<Report>)>,
    spare_voices: IntrusiveStack<Voice>,
    spare_count: usize,
    /// The voices that exist, wherever they are.
    voice_count: usize,
    capacity: Capacity,
    output: OutputConfig,
    /// In frames.
    latency: usize,
}

/// How many of each thing the mixer's tables have been made for.
#[derive(Default)]
struct Capacity {
    voices: usize,
    rows: usize,
    scenes: usize,
    slots: usize,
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
        let (stage, status, tray) = (OutputStage::new(&output), Arc::<Status>::default(), Arc::default());
        let desk = Self {
            sheet: PendingUpdates::default(),
            tray: Arc::clone(&tray),
            status: Arc::clone(&status),
            plays: Vec::new(),
            spare_voices: IntrusiveStack::default(),
            spare_count: 0,
            voice_count: 0,
            capacity: Capacity::default(),
            output,
            latency: stage.latency(),
        };
        (desk, Mixer::new(stage, status, tray))
    }

    pub fn output(&self) -> &OutputConfig {
        &self.output
    }

    /// Changes the output, if it differs. With the same rate and channels, sound dips for a few milliseconds.
    /// Otherwise the change is made at the next `Mixer::sync`, which must come before the next render; and at
    /// another rate, every slot needs a new processor.
    pub fn set_output(&mut self, output: OutputConfig) {
        if output != self.output {
            let stage = OutputStage::new(&output);
            (self.output, self.latency) = (output, stage.latency());
            self.sheet.stage = Some(stage);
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
        self.sheet.listeners.reach(index);
        if outgrown(&mut self.capacity.scenes, index + 1) {
            self.sheet.room.scenes = Vec::with_capacity(self.capacity.scenes);
        }
        *self.listener_mut(scene) = Listener::default();
    }

    #[inline(always)]
    pub fn listener(&self, scene: SceneId) -> &Listener {
        &self.sheet.listeners.rows[scene.0 as usize].value
    }

    #[inline(always)]
    pub fn listener_mut(&mut self, scene: SceneId) -> &mut Listener {
        self.sheet.listeners.edit(scene.0 as usize, 1)
    }

    /// Makes room for `count` rows in all, so that adding them and changing them takes only small allocations.
    pub fn reserve_sources(&mut self, count: usize) -> Result<(), TryReserveError> {
        let Table { rows, changed } = &mut self.sheet.sources;
        rows.try_reserve(count.saturating_sub(rows.len()))?;
        changed.try_reserve(count.saturating_sub(changed.len()))?;
        self.plays.try_reserve(count.saturating_sub(self.plays.len()))
    }

    /// Gives a new source its row. This must come before any other use of `row`; a deleted source only needs `release`.
    pub fn add_source(&mut self, row: Row, props: &Props) {
        let index = row.0 as usize;
        if index >= self.plays.len() {
            self.sheet.sources.reach(index);
            self.plays.resize_with(index + 1, || (1, Arc::default()));
            if outgrown(&mut self.capacity.rows, index + 1) {
                self.sheet.room.seats = Vec::with_capacity(self.capacity.rows);
            }
        }
        self.sheet.sources.rows[index].value.props = *props;
    }

    #[inline(always)]
    pub fn props(&self, row: Row) -> &Props {
        &self.sheet.sources.rows[row.0 as usize].value.props
    }

    #[inline(always)]
    pub fn props_mut(&mut self, row: Row) -> &mut Props {
        &mut self.sheet.sources.edit(row.0 as usize, SourceRow::PROPS).props
    }

    /// Like `props_mut`, but cheaper for the mixer.
    #[inline(always)]
    pub fn motion_mut(&mut self, row: Row) -> &mut Motion {
        &mut self.sheet.sources.edit(row.0 as usize, SourceRow::MOTION).props.motion
    }

    /// Starts a voice with the row's properties. One that the row already has fades out.
    pub fn play(&mut self, row: Row, cue: Cue) {
        self.release(row);
        self.recycle_voices();
        let mut voice = self.spare_voices.pop().inspect(|_| self.spare_count -= 1).unwrap_or_else(|| self.new_voice());
        let (epoch, report) = &self.plays[row.0 as usize];
        voice.cue(cue, row, *epoch, Arc::clone(report));
        self.sheet.sources.rows[row.0 as usize].value.voice = Some(voice);
    }

    /// Lets the row's voice fade out, for a stop, a pause or a deletion. It keeps its sounds and properties meanwhile.
    /// Call this also on finding that a play has ended.
    pub fn release(&mut self, row: Row) {
        self.plays[row.0 as usize].0 += 1;
        let source = self.sheet.sources.edit(row.0 as usize, SourceRow::VOICE);
        source.head = None;
        if let Some(unheard) = source.voice.take() {
            self.recycle(unheard);
        }
        self.sheet.sources.rows[row.0 as usize].marks &= !SourceRow::HEAD;
    }

    /// Tells a playing voice that the links before `head` have been unqueued.
    pub fn set_head(&mut self, row: Row, head: Arc<QueueNode>) {
        self.sheet.sources.edit(row.0 as usize, SourceRow::HEAD).head = Some(head);
    }

    /// How far the row's latest play has come; `None` until the mixer has rendered it, and after `release`.
    #[inline(always)]
    pub fn progress(&self, row: Row) -> Option<Progress> {
        let (epoch, report) = &self.plays[row.0 as usize];
        report.read(*epoch)
    }

    /// Gives a slot its defaults and no effect. This must come before any other use of `slot`, and serves for its
    /// deletion too: the old effect fades out.
    pub fn reset_slot(&mut self, slot: SlotId) {
        let index = usize::from(slot.0);
        self.sheet.slots.reach(index);
        if outgrown(&mut self.capacity.slots, index + 1) {
            self.sheet.room.slots = std::iter::repeat_with(Slot::new).take(self.capacity.slots).collect();
            self.sheet.room.order = Vec::with_capacity(self.capacity.slots);
        }
        *self.sheet.slots.edit(index, SlotRow::PROPS | SlotRow::UNIT) = SlotRow::default();
    }

    pub fn slot(&self, slot: SlotId) -> &SlotProps {
        &self.sheet.slots.rows[usize::from(slot.0)].value.props
    }

    pub fn slot_mut(&mut self, slot: SlotId) -> &mut SlotProps {
        &mut self.sheet.slots.edit(slot.0.into(), SlotRow::PROPS).props
    }

    /// The settings of the slot's effect.
    pub fn settings(&self, slot: SlotId) -> &EffectSettings {
        &self.sheet.slots.rows[usize::from(slot.0)].value.settings
    }

    /// Gives the slot's processor new settings of its own kind.
    pub fn tune(&mut self, slot: SlotId, settings: &EffectSettings) {
        self.sheet.slots.edit(slot.0.into(), SlotRow::SETTINGS).settings = *settings;
    }

    /// Gives the slot a processor that was built for the output's rate. The old one fades out.
    pub fn load(&mut self, slot: SlotId, settings: &EffectSettings, effect: Option<Box<dyn Effect>>) {
        let row = self.sheet.slots.edit(slot.0.into(), SlotRow::UNIT);
        (row.settings, row.unit) = (*settings, effect.map(EffectInstance::new));
    }

    /// Has the final mix copied to `tap` as interleaved floats, or to nowhere. What does not fit is dropped.
    pub fn set_tap(&mut self, tap: Option<HeapProd<f32>>) {
        self.sheet.tap = Handover { pending: true, value: tap };
    }

    /// Frees what the mixer has finished with. Call it after a loopback render, and from calls that delete or refill.
    #[inline]
    pub fn tidy(&mut self) -> Option<Garbage> {
        if self.sheet.bin.is_empty() {
            return None;
        }
        self.recycle_voices();
        let bin = &mut self.sheet.bin;
        Some(Garbage { _units: std::mem::take(&mut bin.units), _stages: std::mem::take(&mut bin.stages) })
    }

    /// After `Mixer::miss`, passes the changes over by the tray. Call it whenever the model's mutex is let go.
    #[inline(always)]
    pub fn relay(&mut self) {
        if self.status.missed.load(Ordering::Relaxed) {
            self.fill_tray();
        }
    }

    #[cold]
    fn fill_tray(&mut self) {
        if self.sheet.has_changes()
            && let Ok(mut tray) = self.tray.try_lock()
            && !tray.has_changes()
        {
            self.status.missed.store(false, Ordering::Relaxed);
            self.sheet.pass(&mut tray);
        }
    }

    fn new_voice(&mut self) -> Box<Voice> {
        self.voice_count += 1;
        if outgrown(&mut self.capacity.voices, self.voice_count) {
            self.sheet.room.voices = Vec::with_capacity(self.capacity.voices);
            self.sheet.room.ranks = Vec::with_capacity(self.capacity.voices);
        }
        Box::default()
    }

    fn recycle_voices(&mut self) {
        while let Some(voice) = self.sheet.bin.voices.pop() {
            self.recycle(voice);
        }
    }

    fn recycle(&mut self, mut voice: Box<Voice>) {
        if self.spare_count < Self::SPARE_VOICES {
            voice.forget();
            self.spare_voices.push(voice);
            self.spare_count += 1;
        } else {
            self.voice_count -= 1;
        }
    }
}
