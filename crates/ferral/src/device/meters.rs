//! How hard the mixer works and what comes out of it, and the tap on the final mix.

use super::lock::DeviceRef;
use super::state::Device;
use ferral_dsp::pcm::{OutOfMemory, duration_of};
use ferral_engine::{Engine, Result, refuse};
use parking_lot::Mutex;
use ringbuf::traits::{Consumer, Observer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const MOST_TAP_SAMPLES: u64 = 1 << 26;
/// A burst is remembered for one to two times so many seconds.
const BURST_MEMORY_SECONDS: usize = 2;

/// A reading of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meter {
    /// The share of a core that mixing has taken since the last reading. The first is 0.
    Load,
    /// How often the output, or a streamed file, has run dry.
    Underruns,
    /// The playing sources that are mixed.
    RealVoices,
    /// The playing sources that are outside the budget of voices.
    VirtualVoices,
    /// The greatest magnitude in the output since the last reading.
    PeakLevel,
    /// The most decibels by which the limiter has turned the output down since the last reading.
    LimiterReduction,
    /// The channels of the tap on the final mix, or 0 while none is open.
    TapChannels,
    /// The frames that the tap holds.
    TapFrames,
    /// The frames for which the tap has had no room.
    TapDropped,
}

/// Time spent mixing, and the length of the sound that came of it.
#[derive(Clone, Copy, Default)]
pub(super) struct MixingWork {
    pub busy: Duration,
    pub sound: Duration,
}

#[derive(Default)]
pub(super) struct Meters {
    /// Renders are timed only once the program or the `stats` setting has asked.
    pub is_timing: bool,
    /// Since then, and as it was at the program's last reading.
    pub work: MixingWork,
    read_work: Option<MixingWork>,
    /// The longest burst in the last stretch of `BURST_MEMORY_SECONDS` and in this one.
    bursts: [usize; 2],
    /// The frames of this stretch so far.
    stretch: usize,
    /// The most that have played at once, and the most that have been virtual.
    pub most_voices: [u32; 2],
    tap: Option<Arc<MixTap>>,
}

struct MixTap {
    ring: Mutex<HeapCons<f32>>,
    channels: usize,
    /// The frames that earlier taps dropped.
    dropped_before: u64,
}

impl Meters {
    pub fn new() -> Self {
        Self { is_timing: ferral_io::settings::settings().stats_file.is_some(), ..Self::default() }
    }

    fn take_load(&mut self) -> f64 {
        self.is_timing = true;
        let before = self.read_work.replace(self.work).unwrap_or(self.work);
        let sound = self.work.sound - before.sound;
        if sound.is_zero() { 0.0 } else { (self.work.busy - before.busy).div_duration_f64(sound) }
    }

    pub fn close_tap(&mut self, engine: &mut Engine) {
        if let Some(tap) = self.tap.take() {
            engine.mixer_mut().set_tap(None);
            engine.tasks().discard(tap);
        }
    }
}

impl Device {
    /// Notes a render of `frames`: the time it took if it was timed, and the frames of the `burst` that it is part of.
    #[inline]
    pub(super) fn note_render(&mut self, frames: usize, busy: Option<Duration>, burst: usize) {
        let (Some(engine), meters) = (&self.engine, &mut self.meters) else { return };
        let rate = engine.mixer().output().rate;
        if let Some(busy) = busy {
            meters.work.busy += busy;
            meters.work.sound += duration_of(frames, rate);
        }
        if meters.stretch >= rate as usize * BURST_MEMORY_SECONDS {
            meters.bursts = [meters.bursts[1], 0];
            meters.stretch = 0;
        }
        meters.bursts[1] = meters.bursts[1].max(burst);
        meters.stretch += frames;
        self.host.largest_burst.store(meters.bursts[0].max(meters.bursts[1]), Relaxed);

        let (real, virtual_voices) = engine.mixer().status().voices();
        let [most, most_virtual] = meters.most_voices;
        meters.most_voices = [most.max(real + virtual_voices), most_virtual.max(virtual_voices)];
    }

    pub(super) fn underruns(&self) -> u64 {
        self.host.pacing.underruns.load(Relaxed)
            + self.engine.as_ref().map_or(0, |engine| engine.streamer().underruns())
    }

    fn output_channels(&mut self) -> Result<usize> {
        Ok(self.engine()?.mixer().output().layout.channels().count())
    }

    /// Closes the tap, and opens one on the two `ends` of a ring if there are any.
    fn replace_tap(&mut self, ends: Option<(HeapProd<f32>, HeapCons<f32>)>, channels: usize) {
        let Self { engine: Some(engine), meters, .. } = self else { return };
        meters.close_tap(engine);
        if let Some((filled, ring)) = ends {
            let dropped_before = engine.mixer().status().tap_dropped();
            engine.mixer_mut().set_tap(Some(filled));
            meters.tap = Some(Arc::new(MixTap { ring: Mutex::new(ring), channels, dropped_before }));
        }
    }

    pub fn meter(&mut self, meter: Meter) -> Result<f64> {
        let status = Arc::clone(self.engine()?.mixer().status());
        let tap = self.meters.tap.as_deref();
        Ok(match meter {
            Meter::Load => self.meters.take_load(),
            Meter::Underruns => self.underruns() as f64,
            Meter::RealVoices => status.voices().0.into(),
            Meter::VirtualVoices => status.voices().1.into(),
            Meter::PeakLevel => status.take_peak().into(),
            Meter::LimiterReduction => status.take_reduction().into(),
            Meter::TapChannels => tap.map_or(0, |tap| tap.channels) as f64,
            Meter::TapFrames => tap.map_or(0, |tap| tap.ring.lock().occupied_len() / tap.channels) as f64,
            Meter::TapDropped => tap.map_or(0, |tap| status.tap_dropped() - tap.dropped_before) as f64,
        })
    }
}

impl DeviceRef {
    /// Replaces the tap by one that holds `frames`, or for 0 by none.
    pub fn set_tap(&self, frames: usize) -> Result {
        // The ring is allocated outside the lock. If a reset changes the channels meanwhile, it is made again.
        loop {
            let channels = self.with(Device::output_channels)?;
            if (frames as u64).saturating_mul(channels as u64) > MOST_TAP_SAMPLES {
                return refuse!(InvalidValue, "{frames} frames are more than {MOST_TAP_SAMPLES} samples");
            }
            let ring = (frames > 0).then(|| HeapRb::try_new(frames * channels)).transpose().map_err(|_| OutOfMemory)?;
            let mut ends = ring.map(Split::split);
            let is_done = self.with(|device| {
                let fits = device.output_channels()? == channels;
                if fits {
                    device.replace_tap(ends.take(), channels);
                }
                Ok(fits)
            })?;
            if is_done {
                return Ok(());
            }
        }
    }

    /// Moves the tap's oldest frames to the room that `out` gives for so many channels, and returns how many.
    pub fn read_tap<'a>(&self, out: impl FnOnce(usize) -> Result<&'a mut [f32]>) -> Result<usize> {
        let tap = self.with(|device| device.engine().map(drop).map(|()| device.meters.tap.clone()))?;
        let Some(tap) = tap else { return refuse!(InvalidValue, "no tap is open") };
        let out = out(tap.channels)?;
        let whole_frames = out.len() - out.len() % tap.channels;
        Ok(tap.ring.lock().pop_slice(&mut out[..whole_frames]) / tap.channels)
    }
}
