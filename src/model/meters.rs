//! `ALC_FERRAL_meters`: how hard the mixer works and what comes out of it, and the tap on the final mix.

use super::device::{Device, Shared};
use super::{DeviceHandle, Result};
use crate::abi::*;
use ferral_dsp::pcm::duration_of;
use ferral_io::audio::Pacing;
use parking_lot::Mutex;
use ringbuf::traits::{Consumer, Observer, Split};
use ringbuf::{HeapCons, HeapRb};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const MOST_TAP_SAMPLES: u64 = 1 << 26;
/// A burst is remembered for one to two of these.
const BURST_MEMORY: Duration = Duration::from_secs(2);
/// What a burst is taken to be before the first.
const USUAL_BURST: usize = 512;

/// Time spent mixing, and the length of the sound that came of it.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub busy: Duration,
    pub sound: Duration,
}

#[derive(Default)]
pub struct Meters {
    /// Renders are timed only once the program or the `stats` setting has asked.
    pub is_timing: bool,
    /// Since then, and as it was at the program's last reading.
    pub work: Work,
    read_work: Option<Work>,
    /// The longest burst in the last stretch of `BURST_MEMORY` and in this one, and the frames of this one so far.
    bursts: [usize; 2],
    stretch: usize,
    pub pacing: Arc<Pacing>,
    /// The most that have played at once, and the most that have been virtual.
    pub most_voices: [u32; 2],
    tap: Option<Arc<Tap>>,
}

struct Tap {
    ring: Mutex<HeapCons<f32>>,
    channels: usize,
    /// The frames that earlier taps dropped.
    dropped_before: u64,
}

impl Meters {
    pub fn new() -> Self {
        Self { is_timing: ferral_io::settings::settings().stats_file.is_some(), ..Self::default() }
    }

    /// Notes a render of `frames`: the time it took if it was timed, and the frames of the `burst` that it is part of.
    #[inline]
    pub fn note(&mut self, frames: usize, rate: u32, busy: Option<Duration>, burst: usize) {
        if let Some(busy) = busy {
            self.work.busy += busy;
            self.work.sound += duration_of(frames, rate);
        }
        if self.stretch >= rate as usize * BURST_MEMORY.as_secs() as usize {
            (self.bursts, self.stretch) = ([self.bursts[1], 0], 0);
        }
        (self.bursts[1], self.stretch) = (self.bursts[1].max(burst), self.stretch + frames);
    }

    /// The most frames that have lately been rendered with no pause in which a program could have pushed.
    pub fn burst(&self) -> usize {
        Some(self.bursts[0].max(self.bursts[1])).filter(|burst| *burst > 0).unwrap_or(USUAL_BURST)
    }

    fn take_load(&mut self) -> f64 {
        self.is_timing = true;
        let before = self.read_work.replace(self.work).unwrap_or(self.work);
        let (busy, sound) = (self.work.busy - before.busy, self.work.sound - before.sound);
        if sound.is_zero() { 0.0 } else { busy.div_duration_f64(sound) }
    }
}

impl Shared {
    /// Notes the voices of the last render.
    pub(super) fn note_voices(&mut self) {
        let ((real, outside), [most, most_outside]) = (self.desk.status().voices(), self.meters.most_voices);
        self.meters.most_voices = [most.max(real + outside), most_outside.max(outside)];
    }

    pub(super) fn close_tap(&mut self) {
        if let Some(tap) = self.meters.tap.take() {
            self.desk.set_tap(None);
            self.chores.discard(tap);
        }
    }
}

impl Device {
    fn metered(&mut self) -> Result<&mut Shared> {
        match &mut self.shared {
            Some(shared) => Ok(shared),
            None => refuse!(ALC_INVALID_DEVICE, "the device has had no context yet, or has no output"),
        }
    }
}

impl DeviceHandle {
    pub fn meter(self, name: ALCenum) -> Result<f64> {
        self.with(|device| {
            let Shared { meters, desk, .. } = device.metered()?;
            let (status, tap) = (desk.status(), meters.tap.as_deref());
            Ok(match name {
                ALC_MIXER_LOAD_FERRAL => meters.take_load(),
                ALC_UNDERRUNS_FERRAL => meters.pacing.underruns.load(Relaxed) as f64,
                ALC_REAL_VOICES_FERRAL => status.voices().0.into(),
                ALC_VIRTUAL_VOICES_FERRAL => status.voices().1.into(),
                ALC_PEAK_LEVEL_FERRAL => status.take_peak().into(),
                ALC_LIMITER_REDUCTION_FERRAL => status.take_reduction().into(),
                ALC_TAP_CHANNELS_FERRAL => tap.map_or(0, |tap| tap.channels) as f64,
                ALC_TAP_FRAMES_FERRAL => tap.map_or(0, |tap| tap.ring.lock().occupied_len() / tap.channels) as f64,
                ALC_TAP_DROPPED_FERRAL => tap.map_or(0, |tap| status.tap_dropped() - tap.dropped_before) as f64,
                _ => return refuse!(ALC_INVALID_ENUM, "there is no meter {name:#06x}"),
            })
        })
    }

    /// Replaces the tap by one that holds `frames`, or by none.
    pub fn set_tap(self, frames: usize) -> Result {
        self.with(|device| {
            let shared = device.metered()?;
            let channels = shared.desk.output().layout.channels().count();
            if frames as u64 * channels as u64 > MOST_TAP_SAMPLES {
                return refuse!(ALC_INVALID_VALUE, "{frames} frames are more than {MOST_TAP_SAMPLES} samples");
            }
            let Ok(ring) = (frames > 0).then(|| HeapRb::try_new(frames * channels)).transpose() else {
                return refuse!(ALC_OUT_OF_MEMORY, "there is not enough memory");
            };
            shared.close_tap();
            if let Some((filled, ring)) = ring.map(Split::split) {
                let dropped_before = shared.desk.status().tap_dropped();
                shared.desk.set_tap(Some(filled));
                shared.meters.tap = Some(Arc::new(Tap { ring: Mutex::new(ring), channels, dropped_before }));
            }
            Ok(())
        })
    }

    /// Moves the tap's oldest frames to the room that `out` gives for so many channels, and returns how many.
    pub fn read_tap<'a>(self, out: impl FnOnce(usize) -> Result<&'a mut [f32]>) -> Result<usize> {
        let Some(tap) = self.with(|device| Ok(device.metered()?.meters.tap.clone()))? else {
            return refuse!(ALC_INVALID_VALUE, "no tap is open");
        };
        let out = out(tap.channels)?;
        Ok(tap.ring.lock().pop_slice(out) / tap.channels)
    }
}
