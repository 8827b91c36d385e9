//! The exported functions as the `ferral` command calls them, wrapped so that it is safe code. All run on its main
//! thread.

use super::{buffer, context, device, efx, files, meters, playback, scheduling, source, state};
use crate::abi::*;
use ferral_dsp::effects::Shape;
use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Duration;

/// The table from which `efx-presets.h` is made.
pub use ferral_dsp::effects::{PRESETS, Preset};

/// What went wrong, in words for the user.
pub type Result<T = ()> = std::result::Result<T, String>;

/// # Safety
/// `text` is null, or a terminated string.
unsafe fn owned(text: *const ALchar) -> String {
    // SAFETY: the caller's promise.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into() }
}

/// One of the library's lists of strings, such as that of its outputs.
pub fn list(name: ALCenum) -> Vec<String> {
    // SAFETY: the call takes no pointer but the device, which may be null.
    let mut next = unsafe { device::alcGetString(null_mut(), name) };
    let strings = std::iter::from_fn(|| {
        // SAFETY: a list is terminated strings, one after another, of which the last is empty.
        unsafe {
            let text = Some(owned(next)).filter(|text| !text.is_empty())?;
            next = next.add(CStr::from_ptr(next).count_bytes() + 1);
            Some(text)
        }
    });
    strings.collect()
}

/// A device with a current context. Objects are made and used only while there is one.
pub struct Device(*mut ALCdevice);

impl Device {
    /// An output by name, or the default.
    pub fn open(name: Option<&str>, attributes: &[[ALCint; 2]]) -> Result<Self> {
        let text = CString::new(name.unwrap_or_default()).unwrap_or_default();
        // SAFETY: the name is terminated.
        Self::start(unsafe { playback::alcOpenDevice(text.as_ptr()) }, attributes).ok_or_else(|| match name {
            Some(name) => format!("cannot open the output {name:?}; `ferral info` lists those that there are"),
            None => "there is no sound output to open; FERRAL_LOGLEVEL=warn shows why".into(),
        })
    }

    /// A device that renders 16-bit stereo on demand.
    pub fn offline(rate: ALCint, attributes: &[[ALCint; 2]]) -> Result<Self> {
        let format = [[ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT], [ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT]];
        // SAFETY: the name may be null.
        let device = unsafe { device::alcLoopbackOpenDeviceSOFT(null()) };
        Self::start(device, &[&[[ALC_FREQUENCY, rate]], &format[..], attributes].concat())
            .ok_or_else(|| format!("cannot render at {rate} Hz"))
    }

    fn start(device: *mut ALCdevice, attributes: &[[ALCint; 2]]) -> Option<Self> {
        let device = (!device.is_null()).then(|| Self(device))?;
        let list = [attributes.as_flattened(), &[0]].concat();
        // SAFETY: the list ends with 0.
        let context = unsafe { context::alcCreateContext(device.0, list.as_ptr()) };
        // SAFETY: a context is a handle.
        (!context.is_null() && unsafe { context::alcMakeContextCurrent(context) } != 0).then_some(device)
    }

    pub fn integer(&self, name: ALCenum) -> i64 {
        let mut value = 0;
        // SAFETY: there is room for one value.
        unsafe { device::alcGetInteger64vSOFT(self.0, name, 1, &mut value) };
        value
    }

    pub fn time(&self, name: ALCenum) -> Duration {
        Duration::from_nanos(self.integer(name) as u64)
    }

    pub fn string(&self, name: ALCenum) -> String {
        // SAFETY: the result is null or a string.
        unsafe { owned(device::alcGetString(self.0, name)) }
    }

    pub fn context_string(&self, name: ALenum) -> String {
        // SAFETY: the result is null or a string.
        unsafe { owned(state::alGetString(name)) }
    }

    pub fn heads(&self) -> Vec<String> {
        // SAFETY: the result is null or a string.
        let head = |index| unsafe { owned(device::alcGetStringiSOFT(self.0, ALC_HRTF_SPECIFIER_SOFT, index)) };
        (0..self.integer(ALC_NUM_HRTF_SPECIFIERS_SOFT) as ALCsizei).map(head).collect()
    }

    pub fn resamplers(&self) -> Vec<String> {
        // SAFETY: the calls take no pointers, and a name is null or a string.
        unsafe {
            let name = |index| owned(state::alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, index));
            (0..state::alGetInteger(AL_NUM_RESAMPLERS_SOFT)).map(name).collect()
        }
    }

    /// The greatest magnitude in the output since the last call.
    pub fn take_peak(&self) -> f64 {
        // SAFETY: a device is a handle.
        unsafe { meters::alcGetMeterFERRAL(self.0, ALC_PEAK_LEVEL_FERRAL) }
    }

    /// Mixes the next frames of an offline device. Any other leaves them as they are.
    pub fn render(&self, frames: &mut [[i16; 2]]) {
        // SAFETY: every loopback device here has this format.
        unsafe { device::alcRenderSamplesSOFT(self.0, frames.as_mut_ptr().cast(), frames.len() as ALCsizei) };
    }

    /// The name of a new slot that holds a reverb.
    pub fn reverb(&self, preset: &Preset) -> ALuint {
        let (mut effect, mut slot) = (0, 0);
        // SAFETY: there is room for each name, and a preset gives a parameter as many numbers as it has.
        unsafe {
            efx::effect::names::alGenEffects(1, &mut effect);
            efx::effect::integers::alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
            for (name, (parameter, numbers)) in (AL_EAXREVERB_DENSITY..).zip(preset.parameters()) {
                match parameter.shape {
                    Shape::Integer => efx::effect::integers::alEffecti(effect, name, numbers[0] as ALint),
                    _ => efx::effect::floats::alEffectfv(effect, name, numbers.as_ptr()),
                }
            }
            efx::slot::names::alGenAuxiliaryEffectSlots(1, &mut slot);
            efx::slot::integers::alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, effect as ALint);
            efx::effect::names::alDeleteEffects(1, &effect);
        }
        slot
    }

    /// Opens a file, to be streamed by a source of its own.
    pub fn stream(&self, path: &Path) -> Result<Sound> {
        let text = CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
        let mut sound = Sound { source: 0, buffer: 0 };
        // SAFETY: there is room for each name, the path is terminated, and the cause is a string.
        let cause = unsafe {
            source::names::alGenSources(1, &mut sound.source);
            buffer::names::alGenBuffers(1, &mut sound.buffer);
            files::alBufferFileFERRAL(sound.buffer, text.as_ptr(), AL_STREAM_FERRAL);
            owned(files::alGetFileErrorFERRAL())
        };
        if !cause.is_empty() {
            return Err(cause);
        }
        sound.set(AL_BUFFER, sound.buffer as ALint);
        Ok(sound)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: a device is a handle.
        unsafe { device::alcCloseDevice(self.0) };
    }
}

/// A source with its own buffer.
pub struct Sound {
    source: ALuint,
    buffer: ALuint,
}

impl Sound {
    /// A property of the buffer.
    pub fn integer(&self, name: ALenum) -> ALint {
        let mut value = 0;
        // SAFETY: there is room for one value.
        unsafe { buffer::integers::alGetBufferi(self.buffer, name, &mut value) };
        value
    }

    pub fn length(&self) -> Duration {
        Duration::from_secs(self.integer(AL_SAMPLE_LENGTH_SOFT) as u64) / self.integer(AL_FREQUENCY).max(1) as u32
    }

    pub fn has_stopped(&self) -> bool {
        let mut state = 0;
        // SAFETY: there is room for one value.
        unsafe { source::integers::alGetSourcei(self.source, AL_SOURCE_STATE, &mut state) };
        state != AL_PLAYING
    }

    pub fn set(&self, name: ALenum, value: ALint) {
        // SAFETY: the call takes no pointer.
        unsafe { source::integers::alSourcei(self.source, name, value) };
    }

    pub fn place(&self, [x, y, z]: [f32; 3]) {
        // SAFETY: the call takes no pointer.
        unsafe { source::floats::alSource3f(self.source, AL_POSITION, x, y, z) };
    }

    pub fn send_to(&self, slot: ALuint) {
        // SAFETY: the call takes no pointer.
        unsafe {
            source::integers::alSource3i(self.source, AL_AUXILIARY_SEND_FILTER, slot as ALint, 0, AL_FILTER_NULL)
        };
    }

    pub fn play_at(&self, time: Duration) {
        // SAFETY: the call takes no pointer.
        unsafe { source::alSourcePlayAtTimeSOFT(self.source, time.as_nanos() as i64) };
    }

    pub fn stop_at(&self, time: Duration) {
        // SAFETY: the call takes no pointer.
        unsafe { scheduling::alSourceStopAtTimeFERRAL(self.source, time.as_nanos() as i64) };
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        // SAFETY: each call is given one name.
        unsafe {
            source::names::alDeleteSources(1, &self.source);
            buffer::names::alDeleteBuffers(1, &self.buffer);
        }
    }
}
