//! What a playback device does for each block, on the audio thread: takes the model's changes if it can, and mixes.

use super::DeviceHandle;
use super::events::Bell;
use super::meters::Meters;
use ferral_dsp::pcm::{SampleType, duration_of};
use ferral_engine::mixer::Mixer;
use ferral_io::audio::RecorderInput;
use ferral_io::os::{ForkBarrier, Mixing};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the device's mutex is tried. Most calls hold it for well under a microsecond.
const PATIENCE: Duration = Duration::from_micros(50);
/// After so many panics in a row the mixer is given up, so that the program does not wait for ever on its sources.
const MOST_PANICS: u32 = 10;

pub struct Renderer {
    device: DeviceHandle,
    /// Others lock it only while no output runs.
    mixer: Arc<Mutex<Mixer>>,
    bell: Arc<Bell>,
    recording: Option<RecorderInput>,
    panics: u32,
    pace: Pace,
}

/// What the meters are told at the next hold of the device's mutex.
#[derive(Default)]
struct Pace {
    is_timing: bool,
    frames: usize,
    busy: Duration,
    /// The frames that have been rendered with hardly a pause, and the time until which another block adds to them.
    burst: usize,
    burst_end: Option<Instant>,
    /// The frames of all blocks.
    total: u64,
}

impl Pace {
    fn note(&mut self, began: Instant, frames: usize, rate: u32) {
        let ended = if self.is_timing { Instant::now() } else { began };
        // A new output fills its whole buffer at once, which says nothing of how it goes on.
        let goes_on = self.burst_end.is_some_and(|end| began < end) && self.total > u64::from(rate / 4);
        self.burst = frames + if goes_on { self.burst } else { 0 };
        self.burst_end = Some(began + duration_of(frames, rate) / 2);
        (self.frames, self.busy, self.total) =
            (self.frames + frames, self.busy + (ended - began), self.total + frames as u64);
    }

    fn report(&mut self, meters: &mut Meters, rate: u32) {
        let (frames, busy) = (std::mem::take(&mut self.frames), std::mem::take(&mut self.busy));
        meters.note(frames, rate, self.is_timing.then_some(busy), self.burst);
        self.is_timing = meters.is_timing;
    }
}

impl Renderer {
    pub fn new(
        device: DeviceHandle,
        mixer: Arc<Mutex<Mixer>>,
        bell: Arc<Bell>,
        recording: Option<RecorderInput>,
    ) -> Self {
        Self { device, mixer, bell, recording, panics: 0, pace: Pace::default() }
    }

    pub fn render(&mut self, block: &mut [f32]) {
        if self.panics == MOST_PANICS {
            return block.fill(0.0);
        }
        if catch_unwind(AssertUnwindSafe(|| self.mix(block))).is_ok() {
            self.panics = 0;
            self.recording.iter_mut().for_each(|recording| recording.push(block));
            return self.bell.ring();
        }
        block.fill(0.0);
        self.panics += 1;
        log::error!("a fault in Ferral's mixer has silenced a block");
        if self.panics == MOST_PANICS {
            self.device.disconnect("the mixer has failed");
        }
    }

    fn mix(&mut self, block: &mut [f32]) {
        let Some(mut mixer) = self.mixer.try_lock() else { return block.fill(0.0) };
        let _mixing = Mixing::enter();
        let began = Instant::now();
        let synced = ForkBarrier::try_raise().and_then(|_barrier| {
            self.device.try_visit(PATIENCE, |device| {
                let shared = device.shared.as_mut()?;
                self.pace.report(&mut shared.meters, mixer.rate());
                shared.note_voices();
                mixer.sync(&mut shared.desk);
                Some(())
            })?
        });
        if synced.is_none() {
            mixer.miss();
        }
        mixer.render(bytemuck::cast_slice_mut(block), SampleType::F32);
        self.pace.note(began, block.len() / mixer.channels(), mixer.rate());
    }
}
