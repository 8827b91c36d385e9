//! What a playback device does for each block, on the audio thread: takes the engine's changes if it can, and mixes.

use super::host::DeviceHost;
use super::lock::DeviceRef;
use super::state::Device;
use ferral_dsp::pcm::{SampleType, duration_of};
use ferral_engine::mixer::Mixer;
use ferral_engine::{Host, try_lock};
use ferral_io::audio::RecorderInput;
use ferral_io::os::{ForkBarrier, Mixing};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long the device's lock is tried. Most calls hold it for well under a microsecond.
const PATIENCE: Duration = Duration::from_micros(50);
/// After so many panics in a row the mixer is given up, so that the program does not wait for ever on its sources.
const MOST_PANICS: u32 = 10;

pub(super) struct Renderer {
    device: DeviceRef,
    /// Others lock it only while no output runs.
    mixer: Arc<Mutex<Mixer>>,
    host: Arc<DeviceHost>,
    recording: Option<RecorderInput>,
    panics: u32,
    tally: RenderTally,
    /// The device's clock after the last block that was mixed.
    clock: Duration,
}

/// What the meters are told at the next hold of the device's lock.
#[derive(Default)]
struct RenderTally {
    is_timing: bool,
    frames: usize,
    busy: Duration,
    /// The frames that have been rendered with hardly a pause, and the time until which another block adds to them.
    burst: usize,
    burst_end: Option<Instant>,
    /// The frames of all blocks.
    total: u64,
}

impl RenderTally {
    /// Whether a block that begins now follows the last with hardly a pause, and so finds the caches warm.
    fn is_in_burst(&self, now: Instant) -> bool {
        self.burst_end.is_some_and(|end| now < end)
    }

    fn note(&mut self, began: Instant, frames: usize, rate: u32) {
        if self.is_timing {
            self.busy += began.elapsed();
        }
        // A new output fills its whole buffer at once, which says nothing of how it goes on.
        let goes_on = self.is_in_burst(began) && self.total > u64::from(rate / 4);
        self.burst = frames + if goes_on { self.burst } else { 0 };
        self.burst_end = Some(began + duration_of(frames, rate) / 2);
        self.frames += frames;
        self.total += frames as u64;
    }

    fn report(&mut self, device: &mut Device) {
        let busy = std::mem::take(&mut self.busy);
        device.note_render(std::mem::take(&mut self.frames), self.is_timing.then_some(busy), self.burst);
        self.is_timing = device.meters.is_timing;
    }
}

impl Renderer {
    pub fn new(
        device: DeviceRef,
        mixer: Arc<Mutex<Mixer>>,
        host: Arc<DeviceHost>,
        recording: Option<RecorderInput>,
    ) -> Self {
        Self { device, mixer, host, recording, panics: 0, tally: RenderTally::default(), clock: Duration::ZERO }
    }

    /// Returns the device's clock after the block.
    pub fn render(&mut self, block: &mut [f32]) -> Duration {
        self.mix_or_silence(block);
        self.clock
    }

    fn mix_or_silence(&mut self, block: &mut [f32]) {
        if self.panics == MOST_PANICS {
            return block.fill(0.0);
        }
        if catch_unwind(AssertUnwindSafe(|| self.mix(block))).is_ok() {
            self.panics = 0;
            if let Some(recording) = &mut self.recording {
                recording.push(block);
            }
            return self.host.events_are_waiting();
        }
        block.fill(0.0);
        self.panics += 1;
        log::error!("a fault in Ferral's mixer has silenced a block");
        if self.panics == MOST_PANICS {
            self.device.disconnect("the mixer has failed");
        }
    }

    fn mix(&mut self, block: &mut [f32]) {
        let Some(mut mixer) = try_lock(&self.mixer) else { return block.fill(0.0) };
        let _mixing = Mixing::enter();
        let began = Instant::now();
        let frames = block.len() / mixer.channels();
        if !self.tally.is_in_burst(began) {
            mixer.warm_up(frames);
        }
        let synced = ForkBarrier::try_raise().and_then(|_barrier| {
            self.device.try_visit(PATIENCE, |device| {
                self.tally.report(device);
                let engine = device.engine.as_mut()?;
                self.clock = engine.mixer().status().clock();
                mixer.sync(engine.mixer_mut());
                Some(())
            })?
        });
        if synced.is_none() {
            mixer.miss();
        }
        mixer.render(bytemuck::cast_slice_mut(block), SampleType::F32);
        self.clock += duration_of(frames, mixer.rate());
        self.tally.note(began, frames, mixer.rate());
    }
}
