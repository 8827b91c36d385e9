//! What a playback device does for each block, on the audio thread: takes the model's changes if it can, and mixes.

use super::DeviceHandle;
use super::events::Bell;
use crate::mixer::Mixer;
use crate::os::ForkBarrier;
use crate::pcm::SampleType;
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// How long the device's mutex is tried. Most calls hold it for well under a microsecond.
const PATIENCE: Duration = Duration::from_micros(50);
/// After so many panics in a row the mixer is given up, so that the program does not wait for ever on its sources.
const MOST_PANICS: u32 = 10;

pub struct Renderer {
    device: DeviceHandle,
    /// Others lock it only while no output runs.
    mixer: Arc<Mutex<Mixer>>,
    bell: Arc<Bell>,
    panics: u32,
}

impl Renderer {
    pub fn new(device: DeviceHandle, mixer: Arc<Mutex<Mixer>>, bell: Arc<Bell>) -> Self {
        Self { device, mixer, bell, panics: 0 }
    }

    pub fn render(&mut self, block: &mut [f32]) {
        if self.panics == MOST_PANICS {
            return block.fill(0.0);
        }
        if catch_unwind(AssertUnwindSafe(|| self.mix(block))).is_ok() {
            self.panics = 0;
            return self.bell.ring();
        }
        block.fill(0.0);
        self.panics += 1;
        log::error!("a fault in Ferral's mixer has silenced a block");
        if self.panics == MOST_PANICS {
            self.device.disconnect("the mixer has failed");
        }
    }

    fn mix(&self, block: &mut [f32]) {
        let Some(mut mixer) = self.mixer.try_lock() else { return block.fill(0.0) };
        let synced = ForkBarrier::try_raise().and_then(|_barrier| {
            self.device
                .try_visit(PATIENCE, |device| device.shared.as_mut().map(|shared| mixer.sync(&mut shared.desk)))?
        });
        if synced.is_none() {
            mixer.miss();
        }
        mixer.render(bytemuck::cast_slice_mut(block), SampleType::F32);
    }
}
