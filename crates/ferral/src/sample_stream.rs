//! Sound that a program makes while it plays.

use crate::audio::Audio;
use crate::session::{Session, surely};
use crate::sound::Sound;
use ferral_dsp::pcm::{Channels, Sample};
use ferral_engine::mixer::PushStream;
use ferral_engine::{Result, Storage};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A ring that the program pushes samples into, `f32` or `i16`, for a synthesiser, a video or voice chat. One source
/// at a time plays its [`sound`](Self::sound). If it runs dry, it fades out, and goes on when more comes.
///
/// ```
/// use ferral::{Channels, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let stream = audio.sample_stream(Channels::Stereo, 48_000, 4800)?;
/// assert_eq!(stream.push(&[0.25f32; 2 * 1000]), 1000);
/// let _source = audio.play(stream.sound())?;
///
/// let mut frames = [0.0f32; 2 * 500];
/// audio.render(&mut frames)?;
/// assert_eq!(frames[999], 0.25);
/// assert!(stream.buffered() <= 500);
/// # Ok::<(), ferral::Error>(())
/// ```
pub struct SampleStream<T: Sample = f32> {
    session: Arc<Session>,
    sound: Sound,
    ring: Arc<PushStream>,
    sample: PhantomData<T>,
}

impl<T: Sample> fmt::Debug for SampleStream<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("SampleStream").field("sound", &self.sound).finish_non_exhaustive()
    }
}

/// Streams of samples.
impl Audio {
    /// An empty stream with room for `frames`.
    pub fn sample_stream<T: Sample>(&self, channels: Channels, rate: u32, frames: usize) -> Result<SampleStream<T>> {
        let sound = self.upload::<T>(channels, rate, Storage::Pushed(frames))?;
        let ring = sound.with(|buffer| buffer.push_stream().cloned())?;
        Ok(SampleStream { session: Arc::clone(&self.session), sound, ring, sample: PhantomData })
    }
}

impl<T: Sample> SampleStream<T> {
    /// What a source plays in order to play the stream.
    pub fn sound(&self) -> &Sound {
        &self.sound
    }

    /// Adds as many whole interleaved frames as there is room for, and returns how many. It never waits for the mixer
    /// or for another call.
    pub fn push(&self, samples: &[T]) -> usize {
        self.ring.push(bytemuck::cast_slice(samples))
    }

    /// Marks the end of a phrase or a video. What has been pushed plays out whole, and running dry there is no underrun.
    pub fn end(&self) {
        self.ring.end();
    }

    /// Drops all that is buffered. What is playing fades out.
    pub fn clear(&self) {
        self.ring.clear();
    }

    /// The frames that have been pushed and not played.
    pub fn buffered(&self) -> usize {
        self.ring.buffered()
    }

    /// The frames that a push would take now.
    pub fn room(&self) -> usize {
        self.ring.room()
    }

    /// How often it has run dry.
    pub fn underruns(&self) -> u64 {
        self.ring.underruns()
    }

    /// The frames that it has skipped, to catch up with its target.
    pub fn dropped(&self) -> u64 {
        self.ring.dropped()
    }

    /// The frames that it must hold so as not to run dry on this output.
    pub fn safe_fill(&self) -> usize {
        surely(self.session.with(|context| context.push_safe_fill(self.sound.id_in(&self.session)?))) as usize
    }

    /// The frame that is coming out of the speakers, counted from the first that was pushed. A picture can follow it.
    pub fn frame_heard(&self) -> u64 {
        surely(self.session.with(|context| context.pushed_frame_heard(self.sound.id_in(&self.session)?)))
    }

    /// Holds the fill at `frames` by playing a little faster or slower, for samples that come by another clock than
    /// the output's. A fill that stays far above is brought down by skipping. 0 turns that off.
    pub fn set_target(&self, frames: usize) -> Result {
        self.ring.aim_for(frames)
    }
}
