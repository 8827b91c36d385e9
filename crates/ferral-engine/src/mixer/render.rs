//! The mixer: take the changes, render the next frames, publish the progress. Devices and loopback run the same code.

use super::clock::Clock;
use super::handover::pending::{Bin, PendingUpdates, SourceRow, Tables};
use super::output::stage::OutputStage;
use super::slots::slot::{self, Slot};
use super::voices::budget;
use super::voices::pipeline::{Destination, Pipeline};
use super::voices::route::Setting;
use super::voices::scene::Scene;
use super::voices::voice::Phase;
use super::{Listener, MixerHandle, Status};
use ferral_dsp::dispatch;
use ferral_dsp::effects::MAX_RETURNS;
use ferral_dsp::kernels::{self, BLOCK, Block};
use ferral_dsp::pcm::SampleType;
use ringbuf::HeapProd;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub struct Mixer {
    state: State,
    tray: Arc<Mutex<PendingUpdates>>,
}

struct State {
    tables: Tables,
    stage: Box<OutputStage>,
    /// Takes over when `stage` has faded out.
    next_stage: Option<Box<OutputStage>>,
    pipeline: Box<Pipeline>,
    returns: Box<[Block; MAX_RETURNS]>,
    clock: Clock,
    status: Arc<Status>,
    tap: Option<HeapProd<f32>>,
    bin: Bin,
    /// Some voice or scene is stale.
    stale: bool,
    /// Some voice is virtual.
    rationed: bool,
}

impl Mixer {
    pub(crate) fn new(stage: Box<OutputStage>, status: Arc<Status>, tray: Arc<Mutex<PendingUpdates>>) -> Self {
        let state = State {
            tables: Tables::default(),
            clock: Clock::new(Duration::ZERO, stage.rate),
            stage,
            next_stage: None,
            pipeline: Pipeline::new(),
            returns: Box::new([Block::SILENT; _]),
            status,
            tap: None,
            bin: Bin::default(),
            stale: false,
            rationed: false,
        };
        Self { state, tray }
    }

    pub fn rate(&self) -> u32 {
        self.state.stage.rate
    }

    pub fn channels(&self) -> usize {
        self.state.stage.channels
    }

    /// Takes what has changed on the desk.
    pub fn sync(&mut self, desk: &mut MixerHandle) {
        // Callers fill the tray only while they hold the desk, so it is free now, and older than the desk.
        self.collect();
        self.state.take(&mut desk.sheet);
        self.state.status.missed.store(false, Ordering::Relaxed);
    }

    /// In place of `sync`, when a caller holds the desk: takes what was passed over since the last miss, and asks
    /// the next caller to pass over more. So no change is more than two blocks late.
    pub fn miss(&mut self) {
        self.collect();
        self.state.status.missed.store(true, Ordering::Relaxed);
    }

    /// In place of `sync`, on a calling thread, before a mixer that has stood still goes on. What was let go meanwhile
    /// is long gone to the listener, so it must not come back to fade out.
    pub fn restart(&mut self, desk: &mut MixerHandle) {
        self.sync(desk);
        let State { tables: Tables { voices, slots, .. }, stage, bin, .. } = &mut self.state;
        voices.iter_mut().filter(|voice| !voice.seated).for_each(|voice| voice.phase = Phase::Done);
        slots.iter_mut().for_each(|slot| slot.end_fades(&mut bin.units));
        if voices.iter().all(|voice| voice.fresh || !voice.seated) && slots.iter().all(Slot::is_idle) {
            stage.drain();
        }
    }

    fn collect(&mut self) {
        if let Ok(mut tray) = self.tray.try_lock()
            && tray.has_changes()
        {
            self.state.take(&mut tray);
        }
    }

    /// Fills `out` with the next frames, interleaved. The caller has denormals flushed to zero.
    pub fn render(&mut self, out: &mut [u8], sample: SampleType) {
        self.render_prepared(out, sample, &|| ());
    }

    /// Like `render`, for a device that can wait: `prepare` runs before each block, and may block and allocate.
    pub fn render_prepared(&mut self, out: &mut [u8], sample: SampleType, prepare: &dyn Fn()) {
        let frame_bytes = self.channels() * sample.bytes();
        let mut rest = out.len() / frame_bytes;
        let mut out = out;
        while rest > 0 {
            // Equal blocks, so that a call for a little over one does not end in a sliver.
            let frames =
                if rest <= BLOCK { rest } else { rest.div_ceil(rest.div_ceil(BLOCK)).next_multiple_of(kernels::LANES) };
            let block;
            (block, out) = out.split_at_mut(frames * frame_bytes);
            prepare();
            self.state.render(frames, block, sample);
            rest -= frames;
        }
        self.state.publish();
    }
}

impl State {
    fn take(&mut self, sheet: &mut PendingUpdates) {
        if sheet.has_changes() {
            self.stale = true;
            self.tables.adopt(&mut sheet.room);
            if std::mem::take(&mut sheet.tap.pending) {
                std::mem::swap(&mut self.tap, &mut sheet.tap.value);
            }
            if let Some(stage) = sheet.stage.take() {
                self.take_stage(stage);
            }
            let scenes = &mut self.tables.scenes;
            sheet.listeners.drain(|index, _, listener| {
                scenes.resize_with(scenes.len().max(index + 1), || Scene::new(Listener::default()));
                scenes[index].update(*listener);
            });
            self.take_slots(sheet);
            self.take_sources(sheet);
        }
        sheet.bin.take_from(&mut self.bin);
    }

    fn take_stage(&mut self, stage: Box<OutputStage>) {
        let at_once = (stage.rate, stage.channels) != (self.stage.rate, self.stage.channels) || self.stage.is_silent();
        if let Some(overtaken) = self.next_stage.replace(stage) {
            self.bin.stages.push(overtaken);
        }
        if at_once {
            self.restage();
        } else {
            self.stage.closing.get_or_insert(self.stage.ramp);
        }
    }

    /// Moves to the next stage, on whose buses every sound fades in.
    fn restage(&mut self) {
        let Some(mut stage) = self.next_stage.take() else { return };
        if self.stage.closing == Some(0) {
            stage.follow(&self.stage);
        }
        self.bin.stages.push(std::mem::replace(&mut self.stage, stage));
        let is_new_rate = self.clock.rate() != self.stage.rate;
        if is_new_rate {
            self.clock = Clock::new(self.clock.time(0), self.stage.rate);
        }
        for voice in &mut self.tables.voices {
            for strand in &mut voice.strands {
                strand.outlet.reset();
                // At the same rate the effects run on, and would play a break in their input again.
                if is_new_rate {
                    strand.cut_sends();
                }
            }
            voice.stale = true;
        }
        for slot in &mut self.tables.slots {
            slot.restage(&self.stage.panner, self.stage.ramp, &mut self.bin.units);
        }
        self.stale = true;
    }

    fn take_slots(&mut self, sheet: &mut PendingUpdates) {
        let Tables { slots, order, scenes, .. } = &mut self.tables;
        if !sheet.slots.changed.is_empty() {
            let mut resort = false;
            sheet.slots.drain(|index, marks, row| {
                resort |= marks & super::handover::pending::SlotRow::PROPS != 0;
                if slots[index].update(marks, row, &self.stage.panner, self.stage.ramp) {
                    scenes.iter_mut().for_each(|scene| scene.stale = true);
                }
            });
            if resort {
                slot::sort(slots, order);
            }
        }
    }

    fn take_sources(&mut self, sheet: &mut PendingUpdates) {
        let Tables { voices, seats, scenes, .. } = &mut self.tables;
        seats.resize(seats.len().max(sheet.sources.rows.len()), None);
        sheet.sources.drain(|index, marks, row| {
            if marks & SourceRow::VOICE != 0 {
                if let Some(seat) = seats[index].take() {
                    voices[seat as usize].release(self.stage.ramp);
                }
                if let Some(mut voice) = row.voice.take() {
                    voice.begin(&row.props, scenes[voice.scene as usize].listener.voice_budget.is_some());
                    seats[index] = Some(voices.len() as u32);
                    voices.push(voice);
                }
            }
            let Some(voice) = seats[index].map(|seat| &mut voices[seat as usize]) else { return };
            if marks & SourceRow::PROPS != 0 {
                (voice.props, voice.stale) = (row.props, true);
            } else if marks & SourceRow::MOTION != 0 {
                voice.take_motion(row.props.motion);
            }
            if let Some(head) = row.head.as_mut().filter(|_| marks & SourceRow::HEAD != 0) {
                voice.rehead(head);
            }
        });
    }

    fn render(&mut self, frames: usize, out: &mut [u8], sample: SampleType) {
        if self.stale {
            self.stale = self.route();
        }
        let (Tables { voices, slots, order, .. }, level) = (&mut self.tables, kernels::level());
        let OutputStage { dry, corners, ramp, .. } = &mut *self.stage;
        let mut destination = Destination { dry, slots, corners, clock: &self.clock, ramp: *ramp, frames };
        self.stale |= dispatch!(level, simd => self.pipeline.run(simd, voices, &mut destination));
        if !order.is_empty() {
            dispatch!(level, simd => slot::run(simd, slots, order, &mut self.returns, dry, &mut self.bin.units, frames));
        }
        dispatch!(level, simd => self.stage.finish(simd, frames, out, sample, &self.status, self.tap.as_mut()));
        self.clock.advance(frames);
        if self.stage.closing == Some(0) {
            self.restage();
        }
    }

    /// Brings the voices' gains up to date. Returns whether some will need it again.
    fn route(&mut self) -> bool {
        let Tables { voices, scenes, slots, ranks, .. } = &mut self.tables;
        let OutputStage { panner, rate, ramp, .. } = &*self.stage;
        let setting = Setting { scenes, slots, panner, rate: f64::from(*rate), ramp: *ramp, now: self.clock.time(0) };
        let mut again = false;
        for voice in voices.iter_mut() {
            let scene = &setting.scenes[voice.scene as usize];
            if voice.phase == Phase::Playing && (voice.stale || scene.stale || (scene.moved && voice.positioned)) {
                voice.route(&setting);
                again |= voice.stale;
            }
        }
        for (index, scene) in setting.scenes.iter().enumerate() {
            if let Some(budget) = scene.listener.voice_budget.or(self.rationed.then_some(u32::MAX)) {
                again |= budget::enforce(index, budget as usize, voices, ranks, &setting);
            }
        }
        scenes.iter_mut().for_each(|scene| (scene.stale, scene.moved) = (false, false));
        again
    }

    /// Reports on the voices, and retires those that are done.
    fn publish(&mut self) {
        let Tables { voices, seats, .. } = &mut self.tables;
        let (mut counts, mut index) = ([0; 2], 0);
        self.status.publish(self.clock.time(0), || {
            while let Some(voice) = voices.get_mut(index) {
                if voice.seated {
                    voice.report();
                    if voice.phase == Phase::Playing {
                        counts[usize::from(voice.is_virtual)] += 1;
                    } else {
                        (seats[voice.row.0 as usize], voice.seated) = (None, false);
                    }
                }
                if voice.phase != Phase::Done {
                    index += 1;
                    continue;
                }
                self.bin.voices.push(voices.swap_remove(index));
                if let Some(moved) = voices.get(index).filter(|moved| moved.seated) {
                    seats[moved.row.0 as usize] = Some(index as u32);
                }
            }
            (counts[0], counts[1])
        });
        self.rationed = counts[1] > 0;
    }
}
