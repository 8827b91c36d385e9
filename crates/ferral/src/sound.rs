//! Sounds: from samples, or from files.

use crate::audio::Audio;
use crate::device::{FileMode, FileOrigin};
use crate::session::{CONTEXT, Session, surely};
use ferral_dsp::pcm::{Channels, Format, Sample, duration_of};
use ferral_engine::{BufferId, BufferRecord, Result, Storage, Upload, refuse};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A sound that any number of sources can play at once. A clone shares its samples, which are freed with the last
/// clone or source that has them.
///
/// A mono sound is heard from its source's position. One with more channels plays on the matching speakers.
///
/// ```
/// use ferral::{Channels, Offline};
///
/// let audio = Offline::<f32>::new(48_000)?;
/// let sound = audio.sound(&[0i16; 22_050], Channels::Mono, 44_100)?;
/// assert_eq!(sound.duration().as_millis(), 500);
/// assert!(audio.load("missing.ogg").is_err());
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sound(Arc<OwnedBuffer>);

#[derive(Debug)]
struct OwnedBuffer {
    session: Arc<Session>,
    id: BufferId,
}

impl Drop for OwnedBuffer {
    fn drop(&mut self) {
        _ = self.session.with(|context| {
            context.delete_buffers([self.id].into_iter());
            Ok(())
        });
    }
}

/// Sounds.
impl Audio {
    fn empty_sound(&self) -> Result<Sound> {
        let id = self.session.with(|context| context.reserve_buffers(1).map(|()| context.create_buffer()))?;
        Ok(Sound(Arc::new(OwnedBuffer { session: Arc::clone(&self.session), id })))
    }

    pub(crate) fn upload<T: Sample>(&self, channels: Channels, rate: u32, storage: Storage) -> Result<Sound> {
        if let Channels::Uhj(count @ (..2 | 5..)) = channels {
            return refuse!(InvalidValue, "UHJ has two to four channels, not {count}");
        }
        let sound = self.empty_sound()?;
        if let Channels::Ambisonic(field) = channels {
            sound.with(|buffer| {
                buffer.set_unpack_order(field.order).map_err(|error| error.about(format_args!("the order")))?;
                buffer.set_ambisonic_ordering(field.ordering)?;
                buffer.set_ambisonic_scaling(field.scaling)
            })?;
        }
        self.session.device.fill_buffer(
            CONTEXT,
            sound.0.id,
            Upload { channels, encoding: T::ENCODING, rate, storage },
        )?;
        Ok(sound)
    }

    fn file(&self, origin: FileOrigin, mode: FileMode) -> Result<Sound> {
        let sound = self.empty_sound()?;
        self.session.device.fill_buffer_from_file(CONTEXT, sound.0.id, origin, mode)?;
        Ok(sound)
    }

    /// A sound from a copy of interleaved samples, `f32` or `i16`.
    pub fn sound<T: Sample>(&self, samples: &[T], channels: Channels, rate: u32) -> Result<Sound> {
        let data: &[u8] = bytemuck::cast_slice(samples);
        self.upload::<T>(channels, rate, Storage::Copy { bytes: data.len(), data: Some(data) })
    }

    /// Decodes all of a WAV, Ogg Vorbis, Ogg Opus, FLAC or MP3 file now.
    ///
    /// Its kind is known by its contents, and its loop tags are followed.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Sound> {
        self.file(FileOrigin::Path(path.as_ref()), FileMode::Load)
    }

    /// Like [`load`](Self::load), from a file's bytes.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<Sound> {
        self.file(FileOrigin::Bytes(bytes), FileMode::Load)
    }

    /// Like [`load`](Self::load), for the sound that is `size` bytes of a pack file from `offset` on.
    ///
    /// ```
    /// # let path = std::env::temp_dir().join(format!("ferral-{}.pak", std::process::id()));
    /// let wav = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x40\x1F\0\0\x01\0\x08\0data\x04\0\0\0abcd";
    /// std::fs::write(&path, [&b"a map"[..], wav, b"a texture"].concat())?;
    ///
    /// let audio = ferral::Offline::<f32>::new(48_000)?;
    /// assert_eq!(audio.load_range(&path, 5, 48)?.duration().as_micros(), 500);
    /// assert_eq!(audio.stream_range(&path, 5, 48)?.duration().as_micros(), 500);
    /// assert!(audio.load_range(&path, 5, 480).is_err());
    /// # std::fs::remove_file(path)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_range(&self, path: impl AsRef<Path>, offset: u64, size: u64) -> Result<Sound> {
        self.file(FileOrigin::Range { path: path.as_ref(), offset, size }, FileMode::Load)
    }

    /// Opens a sound file that is decoded while it plays, as suits music. It seeks and loops as a loaded one does.
    pub fn stream(&self, path: impl AsRef<Path>) -> Result<Sound> {
        self.file(FileOrigin::Path(path.as_ref()), FileMode::Stream)
    }

    /// Like [`stream`](Self::stream), for the sound that is `size` bytes of a pack file from `offset` on.
    pub fn stream_range(&self, path: impl AsRef<Path>, offset: u64, size: u64) -> Result<Sound> {
        self.file(FileOrigin::Range { path: path.as_ref(), offset, size }, FileMode::Stream)
    }

    /// Like [`stream`](Self::stream), from a copy of a file's bytes.
    pub fn stream_bytes(&self, bytes: &[u8]) -> Result<Sound> {
        self.file(FileOrigin::Bytes(bytes), FileMode::Stream)
    }
}

impl Sound {
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut BufferRecord) -> Result<T>) -> Result<T> {
        self.0.session.with(|context| work(context.buffer(self.0.id)?))
    }

    /// Its id, if it is one of this session's.
    pub(crate) fn id_in(&self, session: &Session) -> Result<BufferId> {
        session.check_owns(&self.0.session, "sound").map(|()| self.0.id)
    }

    fn format(&self) -> Format {
        surely(self.with(|buffer| Ok(buffer.format()))).expect("a sound is made only of a buffer that was filled")
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.format().rate
    }

    /// What the channels of a frame stand for.
    pub fn channels(&self) -> Channels {
        self.format().channels
    }

    /// Its length in frames.
    pub fn frames(&self) -> usize {
        surely(self.with(|buffer| Ok(buffer.frames())))
    }

    /// Its length at a pitch of 1.
    pub fn duration(&self) -> Duration {
        duration_of(self.frames(), self.rate())
    }

    /// The frames that a looping source repeats: all of them, unless a file's tags say otherwise.
    pub fn loop_points(&self) -> Range<usize> {
        let [start, end] = surely(self.with(|buffer| Ok(buffer.loop_points())));
        start as usize..end as usize
    }

    /// Sets [`loop_points`](Self::loop_points), while no source has the sound.
    pub fn set_loop_points(&self, frames: Range<usize>) -> Result {
        let points = [frames.start, frames.end].map(|frame| frame.try_into().unwrap_or(i64::MAX));
        self.with(|buffer| buffer.set_loop_points(points)).map_err(|error| error.about(format_args!("loop_points")))
    }
}
