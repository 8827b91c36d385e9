//! Giving a buffer its samples, in three steps, so that no other caller waits for a large copy:
//! `BufferRecord::begin_upload` under the lock, `UploadPlan::make` outside it, and `BufferRecord::install` under it
//! again. The buffer keeps its old samples meanwhile.

use super::callback::MOST_BLOCK_BYTES;
use super::content::{LentClip, PushedSamples, SampleSupply};
use super::record::check_defined;
use super::{BufferContent, BufferRecord, MapAccess, SampleCallback};
use crate::Result;
use ferral_dsp::pcm::memory::Memory;
use ferral_dsp::pcm::{Channels, Clip, Encoding, Format};
use std::sync::Arc;

/// The mixer decodes such a block from its start for every read. This is longer than any block of a WAV file.
const LONGEST_LIVE_BLOCK: u32 = 1 << 17;
/// A buffer's memory is reused, under the lock, for as many as are copied in some tens of microseconds.
pub(super) const MOST_REFILLED_SAMPLES: usize = 1 << 18;

/// Where a buffer's samples come from.
pub enum Storage<'a> {
    /// A copy of `data`, which is `bytes` long, or as much silence.
    Copy {
        bytes: usize,
        data: Option<&'a [u8]>,
    },
    /// The same, kept as it is given, so that it can be mapped. With no `data`, the old samples may be preserved.
    Mappable {
        bytes: usize,
        data: Option<&'a [u8]>,
        access: MapAccess,
        preserves: bool,
    },
    /// The program's own memory.
    Lent(Memory),
    Callback(SampleCallback),
    /// A push stream with room for so many frames.
    Pushed(usize),
}

/// The order of B-format and the blocks of ADPCM are those that the buffer has been given for unpacking.
pub struct Upload<'a> {
    pub channels: Channels,
    pub encoding: Encoding,
    pub rate: u32,
    pub storage: Storage<'a>,
}

/// An upload that a buffer can take.
pub struct UploadPlan {
    format: Format,
    frames: usize,
    /// The samples that are to be preserved.
    old: Option<Arc<Clip>>,
}

#[inline(always)]
pub(super) fn whole_blocks(format: &Format, bytes: usize) -> Result<usize> {
    match format.frames_in(bytes) {
        Some(frames) if frames <= i32::MAX as usize => Ok(frames),
        Some(frames) => refuse!(OutOfMemory, "{frames} frames are more than a buffer holds"),
        None => refuse!(InvalidValue, "{bytes} bytes are not whole blocks of {}", format.block_bytes()),
    }
}

impl BufferRecord {
    #[inline(always)]
    pub(super) fn unpack_format(&self, channels: Channels, encoding: Encoding, rate: u32) -> Result<Format> {
        let channels = match channels {
            Channels::Ambisonic(field) => self.field_of(self.unpack_order, field.periphonic),
            plain => plain,
        };
        check_defined(channels)?;
        match Format::new(channels, encoding, self.unpack_alignment, rate) {
            Some(format) => Ok(format),
            None => refuse!(InvalidValue, "{encoding:?} has no blocks of {} frames", self.unpack_alignment),
        }
    }

    /// Checks an upload. `None` if it was small, and has been done in place.
    #[inline(always)]
    pub fn begin_upload(&mut self, upload: &Upload) -> Result<Option<UploadPlan>> {
        if upload.rate == 0 {
            return refuse!(InvalidValue, "the sample rate is below 1");
        }
        let format = self.unpack_format(upload.channels, upload.encoding, upload.rate)?;
        self.check_fillable()?;
        let Storage::Copy { bytes, data } = upload.storage else { return self.plan(format, &upload.storage).map(Some) };
        let frames = whole_blocks(&format, bytes)?;
        let is_small = frames.saturating_mul(format.channels.count()) <= MOST_REFILLED_SAMPLES;
        if is_small && self.content.refill(format, frames, data)? {
            return Ok(None);
        }
        Ok(Some(UploadPlan { format, frames, old: None }))
    }

    /// Checks an upload that is not a plain copy.
    fn plan(&self, format: Format, storage: &Storage) -> Result<UploadPlan> {
        let is_played_as_given = matches!(storage, Storage::Lent(_) | Storage::Mappable { .. });
        if is_played_as_given && format.encoding.is_adpcm() && format.block_frames > LONGEST_LIVE_BLOCK {
            return refuse!(InvalidValue, "static or mapped ADPCM cannot have blocks over {LONGEST_LIVE_BLOCK} frames");
        }
        let mut old = None;
        let bytes = match storage {
            Storage::Copy { bytes, .. } => *bytes,
            Storage::Mappable { bytes, access, preserves, .. } => {
                access.check()?;
                if *preserves && self.format().is_some_and(|own| Format { rate: format.rate, ..own } != format) {
                    return refuse!(InvalidValue, "samples of another format cannot be preserved");
                }
                old = self.clip().filter(|_| *preserves).cloned();
                *bytes
            }
            Storage::Lent(memory) => memory.size(),
            Storage::Callback(_) if format.block_bytes() > MOST_BLOCK_BYTES => {
                return refuse!(InvalidValue, "a callback's blocks cannot pass {MOST_BLOCK_BYTES} bytes");
            }
            Storage::Callback(_) | Storage::Pushed(_) => 0,
        };
        Ok(UploadPlan { format, frames: whole_blocks(&format, bytes)?, old })
    }

    /// Swaps `content` for the buffer's own. Another thread may have queued the buffer while that was made.
    pub fn install(&mut self, content: &mut BufferContent) -> Result {
        self.check_fillable()?;
        std::mem::swap(&mut self.content, content);
        self.content.keep_spare(content);
        let own = self.file().map(|file| file.format).or(self.clip().map(|clip| *clip.format()));
        if let Some(Channels::Ambisonic(field)) = own.map(|format| format.channels)
            && self.content.is_from_file
        {
            self.ordering = field.ordering;
            self.scaling = field.scaling;
        }
        Ok(())
    }
}

impl UploadPlan {
    /// Makes the buffer's new content from the storage of the upload that was planned.
    pub fn make(self, storage: Storage) -> Result<BufferContent> {
        let Self { format, frames, old } = self;
        let owned = |clip| SampleSupply::Owned(Arc::new(clip));
        let mut access = MapAccess::default();
        let supply = match storage {
            Storage::Copy { data, .. } => owned(Clip::new(format, frames, data)?),
            Storage::Mappable { data, access: allowed, .. } => {
                access = allowed;
                owned(match old.filter(|_| data.is_none()) {
                    Some(old) if old.is_verbatim() => old.resized(format.rate, frames)?,
                    Some(_) => return refuse!(InvalidValue, "samples that were converted cannot be preserved"),
                    None => Clip::mappable(format, frames, data)?,
                })
            }
            Storage::Lent(memory) => SampleSupply::Lent(LentClip(Arc::new(Clip::in_memory(format, memory)))),
            Storage::Callback(callback) => SampleSupply::Callback(format, callback),
            Storage::Pushed(length) => SampleSupply::Pushed(PushedSamples::new(format, length)?),
        };
        Ok(BufferContent { access, ..BufferContent::new(supply, frames) })
    }
}
