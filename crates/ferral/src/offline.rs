//! An output that renders into memory.

use crate::audio::Audio;
use crate::device::RenderFormat;
use crate::options::Options;
use crate::session::{CONTEXT, Session, sample_type};
use ferral_dsp::pcm::{Channels, Sample};
use ferral_engine::{Result, refuse};
use std::marker::PhantomData;
use std::ops::Deref;

/// An [`Audio`] that mixes only when it is asked for samples, `f32` or `i16`, and as fast as it can. The same calls
/// always give the same sound, so it suits tests, videos, and a program that has an output of its own.
///
/// ```
/// use ferral::{Channels, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let sound = audio.sound(&[0.5f32, -0.25].repeat(100), Channels::Stereo, 48_000)?;
/// audio.fire(&sound)?;
///
/// let mut frames = [0.0f32; 2 * 64];
/// audio.render(&mut frames)?;
/// assert_eq!(frames[..2], [0.5, -0.25]);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Debug)]
pub struct Offline<T: Sample = f32> {
    audio: Audio,
    sample: PhantomData<T>,
}

impl<T: Sample> Offline<T> {
    /// Stereo, at so many frames a second.
    pub fn new(rate: u32) -> Result<Self> {
        Self::with(&Options::new().rate(rate))
    }

    /// Unless the options say otherwise, it is stereo at 48 kHz.
    pub fn with(options: &Options) -> Result<Self> {
        let offline = Self { audio: Audio { session: Session::new() }, sample: PhantomData };
        let device = &offline.session.device;
        device.open_loopback(Box::new(()));
        offline.reconfigure(options)?;
        device.create_context(CONTEXT)?;
        Ok(offline)
    }

    /// Changes its options, while everything plays on.
    pub fn reconfigure(&self, options: &Options) -> Result {
        let rate = options.request.rate.unwrap_or(48_000);
        let channels = options.channels.unwrap_or(Channels::Stereo);
        let device = &self.session.device;
        device
            .reset_loopback(RenderFormat { rate, channels, sample: sample_type::<T>() }, &options.request_for(device)?)
    }

    /// Mixes the next frames into `out`, interleaved.
    pub fn render(&mut self, out: &mut [T]) -> Result {
        let samples = out.len();
        let (render, ()) = self.session.device.begin_render(|frame_bytes| {
            let channels = frame_bytes / size_of::<T>();
            if !samples.is_multiple_of(channels) {
                return refuse!(InvalidValue, "{samples} samples are not whole frames of {channels} channels");
            }
            Ok(())
        })?;
        render.fill(bytemuck::cast_slice_mut(out));
        Ok(())
    }
}

impl<T: Sample> Deref for Offline<T> {
    type Target = Audio;

    fn deref(&self) -> &Audio {
        &self.audio
    }
}
