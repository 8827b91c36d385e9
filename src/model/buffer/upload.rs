//! Giving a buffer its samples. New ones are made between two holds of the mutex, so that no other caller waits for
//! that, and the buffer keeps its old ones meanwhile. Only changes in place are made within a hold.

use super::feed::{MOST_BLOCK_BYTES, SampleCallback};
use super::mapping::{MAP_BITS, check_access};
use super::properties::check_defined;
use super::{Buffer, Content, FileOrigin, Lent, Pushed};
use crate::abi::*;
use crate::model::formats::layout_of;
use crate::model::{ContextHandle, Result};
use ferral_dsp::pcm::memory::Memory;
use ferral_dsp::pcm::{Channels, Clip, Format};
use std::sync::Arc;

/// The mixer decodes such a block from its head for every read. This is longer than any block of a WAV file.
const LONGEST_LIVE_BLOCK: u32 = 1 << 17;
/// A buffer's memory is reused for as many as are copied in about a millisecond.
const MOST_REFILLED_SAMPLES: usize = 1 << 22;

/// Where a buffer's samples come from.
pub enum Storage<'a> {
    /// A copy of `data`, or silence. `flags` are those of `alBufferStorageSOFT`.
    Copy {
        size: usize,
        data: Option<&'a [u8]>,
        flags: ALenum,
    },
    /// The program's own memory.
    Lent(Memory),
    Callback(SampleCallback),
    /// A push stream with room for so many frames.
    Pushed(usize),
}

pub struct Upload<'a> {
    pub format: ALenum,
    pub rate: ALsizei,
    pub storage: Storage<'a>,
}

impl Buffer {
    /// What the enum `name` means with this buffer's unpack properties.
    #[inline(always)]
    fn unpack_format(&self, name: ALenum, rate: u32) -> Result<Format> {
        let (channels, encoding) = match layout_of(name) {
            Some((Channels::Ambisonic(field), encoding)) => {
                (self.field_of(self.unpack_order, field.periphonic), encoding)
            }
            Some(layout) => layout,
            None => return refuse!(AL_INVALID_ENUM, "there is no format {name:#06x}"),
        };
        check_defined(channels).map_err(|error| error.about(format_args!("B-format")))?;
        match Format::new(channels, encoding, self.unpack_alignment, rate) {
            Some(format) => Ok(format),
            None => refuse!(AL_INVALID_VALUE, "{encoding:?} has no blocks of {} frames", self.unpack_alignment),
        }
    }

    pub(super) fn check_fillable(&self, name: ALuint) -> Result {
        self.check_unused(name)?;
        self.check_unmapped(name)
    }

    /// The format and the frames of an upload that this buffer can take.
    #[inline(always)]
    fn plan(&self, name: ALuint, upload: &Upload) -> Result<(Format, usize)> {
        if upload.rate < 1 {
            return refuse!(AL_INVALID_VALUE, "the sample rate {} is below 1", upload.rate);
        }
        let format = self.unpack_format(upload.format, upload.rate as u32)?;
        self.check_fillable(name)?;
        let is_played_as_given = matches!(upload.storage, Storage::Lent(_) | Storage::Copy { flags: 1.., .. });
        if is_played_as_given && format.encoding.is_adpcm() && format.block_frames > LONGEST_LIVE_BLOCK {
            return refuse!(
                AL_INVALID_VALUE,
                "static or mapped ADPCM cannot have blocks over {LONGEST_LIVE_BLOCK} frames"
            );
        }
        let size = match &upload.storage {
            Storage::Copy { size, flags, .. } => self.check_flags(*flags, &format).map(|()| *size)?,
            Storage::Lent(memory) => memory.size(),
            Storage::Callback(_) if format.block_bytes() > MOST_BLOCK_BYTES => {
                return refuse!(AL_INVALID_VALUE, "a callback's blocks cannot pass {MOST_BLOCK_BYTES} bytes");
            }
            Storage::Callback(_) | Storage::Pushed(_) => 0,
        };
        Ok((format, whole_blocks(&format, size)?))
    }

    fn check_flags(&self, flags: ALenum, format: &Format) -> Result {
        if flags != 0 {
            check_access(flags & !AL_PRESERVE_DATA_BIT_SOFT)?;
        }
        let is_same = |own: Format| Format { rate: format.rate, ..own } == *format;
        if flags & AL_PRESERVE_DATA_BIT_SOFT != 0 && !self.format().is_none_or(is_same) {
            return refuse!(AL_INVALID_VALUE, "samples of another format cannot be preserved");
        }
        Ok(())
    }
}

#[inline(always)]
fn whole_blocks(format: &Format, size: usize) -> Result<usize> {
    match format.frames_in(size) {
        Some(frames) if frames <= ALsizei::MAX as usize => Ok(frames),
        Some(frames) => refuse!(AL_OUT_OF_MEMORY, "{frames} frames are more than a buffer holds"),
        None => refuse!(AL_INVALID_VALUE, "{size} bytes are not whole blocks of {}", format.block_bytes()),
    }
}

impl Content {
    /// `old` is what the buffer has, if that is to be preserved.
    fn new(format: Format, frames: usize, storage: Storage, old: Option<Arc<Clip>>) -> Result<Self> {
        let clip = match (storage, old) {
            (Storage::Copy { data, flags: 0, .. }, _) => Clip::new(format, frames, data)?,
            (Storage::Copy { data: None, .. }, Some(old)) if old.is_verbatim() => old.resized(format.rate, frames)?,
            (Storage::Copy { data: None, .. }, Some(_)) => {
                return refuse!(AL_INVALID_VALUE, "samples that were converted cannot be preserved for mapping");
            }
            (Storage::Copy { data, .. }, _) => Clip::mappable(format, frames, data)?,
            (Storage::Lent(memory), _) => return Ok(Self::Lent(Lent(Arc::new(Clip::in_memory(format, memory))))),
            (Storage::Callback(callback), _) => return Ok(Self::Callback(format, callback)),
            (Storage::Pushed(length), _) => return Ok(Self::Pushed(Pushed::new(format, length)?)),
        };
        Ok(Self::Owned(Arc::new(clip)))
    }
}

impl ContextHandle {
    pub fn fill_buffer(self, name: ALuint, upload: Upload) -> Result {
        if let (AL_FORMAT_VORBIS_EXT, Storage::Copy { data: Some(bytes), flags: 0, .. }) =
            (upload.format, &upload.storage)
        {
            return self.fill_from_file(name, FileOrigin::Bytes(bytes), AL_LOAD_FERRAL);
        }
        let flags = if let Storage::Copy { flags, .. } = upload.storage { flags } else { 0 };
        let planned = self.with(|current| {
            // A voice that has finished may be all that still shares the old samples.
            current.shared.tidy();
            let buffer = current.shared.buffers.get_mut(name)?;
            let (format, frames) = buffer.plan(name, &upload)?;
            if let (Storage::Copy { data, flags: 0, .. }, Content::Owned(clip)) = (&upload.storage, &mut buffer.content)
                && frames.saturating_mul(format.channels.count()) <= MOST_REFILLED_SAMPLES
                && Clip::refill(clip, format, frames, *data)?
            {
                (buffer.loop_points, buffer.access) = (0..frames as u32, 0);
                return Ok(None);
            }
            Ok(Some((format, frames, buffer.clip().filter(|_| flags & AL_PRESERVE_DATA_BIT_SOFT != 0).cloned())))
        })?;
        let Some((format, frames, old)) = planned else { return Ok(()) };
        self.install(name, Content::new(format, frames, upload.storage, old)?, |buffer| {
            (buffer.loop_points, buffer.access) = (0..frames as u32, flags & MAP_BITS);
        })
    }

    /// Another thread may have deleted or queued the buffer while its new content was made. Whichever content is
    /// left over is dropped after the mutex.
    pub(super) fn install(self, name: ALuint, mut content: Content, also: impl FnOnce(&mut Buffer)) -> Result {
        self.with(|current| {
            let buffer = current.shared.buffers.get_mut(name)?;
            buffer.check_fillable(name)?;
            std::mem::swap(&mut buffer.content, &mut content);
            also(buffer);
            Ok(())
        })
    }

    /// `alBufferSubDataSOFT`: replaces some samples, even while they play.
    pub fn write_buffer(self, name: ALuint, format: ALenum, offset: usize, data: &[u8]) -> Result {
        self.with(|current| {
            let buffer = current.shared.buffers.get_mut(name)?;
            let Some(own) = buffer.format().filter(|_| buffer.clip().is_some()) else {
                return refuse!(AL_INVALID_VALUE, "buffer {name} has no samples");
            };
            let given = buffer.unpack_format(format, own.rate)?;
            if given != own {
                let is_same_enum = layout_of(format).is_some_and(|(channels, encoding)| {
                    encoding == own.encoding
                        && std::mem::discriminant(&channels) == std::mem::discriminant(&own.channels)
                });
                let code = if is_same_enum { AL_INVALID_VALUE } else { AL_INVALID_ENUM };
                return refuse!(code, "buffer {name} holds {own:?}, not {given:?}");
            }
            buffer.check_unmapped(name)?;
            if offset as u64 + data.len() as u64 > buffer.size() {
                return refuse!(AL_INVALID_VALUE, "{} bytes at {offset} pass the end of buffer {name}", data.len());
            }
            whole_blocks(&own, data.len())?;
            let first_frame = whole_blocks(&own, offset)?;
            let (Content::Owned(clip) | Content::Lent(Lent(clip))) = &mut buffer.content else { return Ok(()) };
            Ok(Clip::write(clip, first_frame, data)?)
        })
    }
}
