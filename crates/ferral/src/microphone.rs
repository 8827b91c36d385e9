//! Recording.

use crate::device::RenderFormat;
use crate::session::{Session, sample_type, surely};
use ferral_dsp::pcm::{Channels, Sample};
use ferral_engine::{Result, refuse};
use std::marker::PhantomData;
use std::sync::Arc;

/// An input that is recording samples, `f32` or `i16`, until it is dropped. It holds a second of them, and while it
/// is full, newer sound is lost.
///
/// ```no_run
/// use ferral::{Channels, Microphone};
///
/// let microphone = Microphone::open(None, Channels::Mono, 16_000)?;
/// let mut packet = [0i16; 320];
/// let frames = microphone.read(&mut packet);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Debug)]
pub struct Microphone<T: Sample = f32> {
    session: Arc<Session>,
    channels: usize,
    sample: PhantomData<T>,
}

impl<T: Sample> Microphone<T> {
    /// Opens one of [`system::inputs`](crate::system::inputs), or the default, at any rate.
    pub fn open(name: Option<&str>, channels: Channels, rate: u32) -> Result<Self> {
        if channels.speakers().is_empty() {
            return refuse!(Unsupported, "{channels:?} cannot be recorded");
        }
        let session = Session::new();
        let format = RenderFormat { rate, channels, sample: sample_type::<T>() };
        session.device.open_capture(name, format, rate as usize, Box::new(()))?;
        session.device.with_capture(|capture| capture.set_recording(true))?;
        Ok(Self { session, channels: channels.count(), sample: PhantomData })
    }

    /// The frames that have been recorded and not read.
    pub fn available(&self) -> usize {
        surely(self.session.device.with_capture(|capture| Ok(capture.available())))
    }

    /// Moves the oldest interleaved frames into `out`, and returns how many. It does not wait for more.
    pub fn read(&self, out: &mut [T]) -> usize {
        surely(self.session.device.with_capture(|capture| {
            let frames = capture.available().min(out.len() / self.channels);
            capture.read(frames, |bytes| Ok(&mut bytemuck::cast_slice_mut(out)[..bytes])).map(|()| frames)
        }))
    }
}
