//! An open ALSA device: agreeing on a format, and moving frames.

use std::ffi::{CString, c_int, c_uint, c_ulong};
use std::ptr::null_mut;
use std::time::Duration;

use super::library::{AlsaError, AlsaLibrary, AlsaPointer, AlsaStructure, NONBLOCK, check, stream_of};
use crate::audio::convert::FrameFormat;
use crate::audio::devices::Direction;
use ferral_dsp::pcm::{Channels, SampleType, Speaker};

const ACCESS_RW_INTERLEAVED: c_int = 3;
const BIG_ENDIAN: c_int = cfg!(target_endian = "big") as c_int;
/// The samples that can be exchanged, best first, with their `snd_pcm_format_t`.
const SAMPLES: [(SampleType, c_int); 7] = [
    (SampleType::F32, 14 + BIG_ENDIAN),
    (SampleType::I32, 10 + BIG_ENDIAN),
    (SampleType::I16, 2 + BIG_ENDIAN),
    (SampleType::U32, 12 + BIG_ENDIAN),
    (SampleType::U16, 4 + BIG_ENDIAN),
    (SampleType::U8, 1),
    (SampleType::I8, 0),
];

/// The speaker of each channel, or none if ALSA gives that many channels no meaning.
fn speaker_order(channels: usize) -> &'static [Speaker] {
    use Speaker::*;
    match channels {
        1 => Channels::Mono.speakers(),
        2 => Channels::Stereo.speakers(),
        4 => Channels::Quad.speakers(),
        6 => &[FrontLeft, FrontRight, BackLeft, BackRight, FrontCenter, Lfe],
        8 => &[FrontLeft, FrontRight, BackLeft, BackRight, FrontCenter, Lfe, SideLeft, SideRight],
        12 => &[
            FrontLeft,
            FrontRight,
            BackLeft,
            BackRight,
            FrontCenter,
            Lfe,
            SideLeft,
            SideRight,
            TopFrontLeft,
            TopFrontRight,
            TopBackLeft,
            TopBackRight,
        ],
        _ => &[],
    }
}

pub struct AlsaPcm {
    library: &'static AlsaLibrary,
    pcm: AlsaPointer,
    /// The formats that are still possible. Each choice narrows them.
    choices: AlsaStructure,
    /// Zero until a format is chosen.
    frame_bytes: usize,
}

impl AlsaPcm {
    /// A card that is in use is an error, and not waited for.
    pub fn open(library: &'static AlsaLibrary, name: &str, direction: Direction) -> Result<Self, AlsaError> {
        let name = CString::new(name).map_err(|_| AlsaError(-libc::EINVAL))?;
        let mut pcm = null_mut();
        // SAFETY: the call borrows the name, and writes the handle.
        check(unsafe { (library.snd_pcm_open)(&mut pcm, name.as_ptr(), stream_of(direction), NONBLOCK) })?;
        Ok(Self { library, pcm, choices: AlsaStructure::new(library.snd_pcm_hw_params_sizeof), frame_bytes: 0 })
    }

    /// Chooses the nearest samples, channels and rate that the device has. ALSA's own resampler is poor, so the rate
    /// is one that the hardware runs at.
    pub fn choose_format(
        &mut self,
        sample: SampleType,
        channels: Channels,
        mut rate: u32,
    ) -> Result<(FrameFormat, SampleType), AlsaError> {
        let (library, pcm, choices) = (self.library, self.pcm, self.choices.pointer());
        let mut samples = SAMPLES;
        samples.sort_by_key(|row| row.0 != sample);
        let has_meaning = |&count: &usize| channels.speakers().is_empty() || !speaker_order(count).is_empty();
        let mut counts = (channels.count()..=channels.count() + 1).filter(has_meaning).chain([2]);
        // SAFETY: the handle is open, and the structure has its size. A choice that fails changes nothing.
        unsafe {
            check((library.snd_pcm_hw_params_any)(pcm, choices))?;
            (library.snd_pcm_hw_params_set_rate_resample)(pcm, choices, 0);
            check((library.snd_pcm_hw_params_set_access)(pcm, choices, ACCESS_RW_INTERLEAVED))?;
            let taken =
                samples.into_iter().find(|row| (library.snd_pcm_hw_params_set_format)(pcm, choices, row.1) >= 0);
            let (sample, _) = taken.ok_or(AlsaError(-libc::EINVAL))?;
            let taken =
                counts.find(|&count| (library.snd_pcm_hw_params_set_channels)(pcm, choices, count as c_uint) >= 0);
            let mut count = taken.unwrap_or(channels.count()) as c_uint;
            check((library.snd_pcm_hw_params_set_channels_near)(pcm, choices, &mut count))?;
            check((library.snd_pcm_hw_params_set_rate_near)(pcm, choices, &mut rate, null_mut()))?;

            let count = count as usize;
            self.frame_bytes = count * sample.bytes();
            // An interface that only has all of its sockets at once gets stereo on the first two.
            let speakers = if speaker_order(count).is_empty() { speaker_order(2) } else { speaker_order(count) };
            Ok((FrameFormat { rate, channels: count, speakers }, sample))
        }
    }

    /// Chooses the nearest period and buffer that the device has, and readies it. Returns both, in frames.
    pub fn choose_buffer(&mut self, rate: u32, period: Duration, buffer: Duration) -> Result<[usize; 2], AlsaError> {
        let (library, pcm, choices) = (self.library, self.pcm, self.choices.pointer());
        let frames_in = |time: Duration| (time.as_secs_f64() * f64::from(rate)).round() as c_ulong;
        let mut period = frames_in(period);
        let software = AlsaStructure::new(library.snd_pcm_sw_params_sizeof);
        // SAFETY: the handle is open, and the structures have their sizes.
        unsafe {
            // Where either is refused, ALSA picks its own.
            (library.snd_pcm_hw_params_set_period_size_near)(pcm, choices, &mut period, null_mut());
            let periods = (frames_in(buffer) + period / 2) / period.max(1);
            let mut buffer = periods.max(2) * period;
            (library.snd_pcm_hw_params_set_buffer_size_near)(pcm, choices, &mut buffer);
            check((library.snd_pcm_hw_params)(pcm, choices))?;
            check((library.snd_pcm_get_params)(pcm, &mut buffer, &mut period))?;
            if period == 0 {
                return Err(AlsaError(-libc::EINVAL));
            }
            // An output starts by itself, once it is as full as whole periods make it.
            check((library.snd_pcm_sw_params_current)(pcm, software.pointer()))?;
            (library.snd_pcm_sw_params_set_start_threshold)(pcm, software.pointer(), buffer / period * period);
            check((library.snd_pcm_sw_params)(pcm, software.pointer()))?;
            Ok([period as usize, buffer as usize])
        }
    }

    pub fn start(&self) -> Result<usize, AlsaError> {
        // SAFETY: the handle is open.
        check(unsafe { (self.library.snd_pcm_start)(self.pcm) })
    }

    /// Sleeps until a period can be moved, or for at most `timeout`.
    pub fn wait(&self, timeout: Duration) -> Result<usize, AlsaError> {
        // SAFETY: the handle is open.
        check(unsafe { (self.library.snd_pcm_wait)(self.pcm, timeout.as_millis() as c_int) })
    }

    /// The frames that can be moved now.
    pub fn available(&self) -> Result<usize, AlsaError> {
        // SAFETY: the handle is open.
        check(unsafe { (self.library.snd_pcm_avail_update)(self.pcm) })
    }

    /// The frames until one that is written now is heard. A plug-in may not know at first.
    pub fn delay(&self) -> Option<usize> {
        let mut frames = 0;
        // SAFETY: the handle is open.
        check(unsafe { (self.library.snd_pcm_delay)(self.pcm, &mut frames) }).and(check(frames)).ok()
    }

    /// Returns the bytes that were taken.
    pub fn write(&self, bytes: &[u8]) -> Result<usize, AlsaError> {
        let frames = (bytes.len() / self.frame_bytes) as c_ulong;
        // SAFETY: the handle is open, and `bytes` holds that many frames of the chosen format.
        Ok(check(unsafe { (self.library.snd_pcm_writei)(self.pcm, bytes.as_ptr().cast(), frames) })? * self.frame_bytes)
    }

    /// Returns the bytes that were filled.
    pub fn read(&self, bytes: &mut [u8]) -> Result<usize, AlsaError> {
        let frames = (bytes.len() / self.frame_bytes) as c_ulong;
        // SAFETY: the handle is open, and `bytes` has room for that many frames of the chosen format.
        Ok(check(unsafe { (self.library.snd_pcm_readi)(self.pcm, bytes.as_mut_ptr().cast(), frames) })?
            * self.frame_bytes)
    }

    /// Readies the device again after an underrun or the machine's sleep. Any other error comes back.
    pub fn recover(&self, error: AlsaError) -> Result<usize, AlsaError> {
        // SAFETY: the handle is open.
        check(unsafe { (self.library.snd_pcm_recover)(self.pcm, error.0, 1) })
    }
}

impl Drop for AlsaPcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.library.snd_pcm_close)(self.pcm) };
    }
}
