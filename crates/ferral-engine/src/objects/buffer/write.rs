//! Replacing some of a buffer's samples, even while they play.
//!
//! A short write is done at once. A long one is checked whole by `BufferRecord::begin_write`, and then done in pieces,
//! each in a hold of the lock of its own, so that no other caller waits for all of it.

use super::BufferRecord;
use super::content::{LentClip, SampleSupply};
use super::upload::{MOST_REFILLED_SAMPLES, whole_blocks};
use crate::Result;
use ferral_dsp::pcm::{Channels, Clip, Encoding, Format};
use std::sync::Arc;

/// The samples in a piece of a long write, if no block is longer.
const PIECE_SAMPLES: usize = 1 << 16;

/// A long write that a buffer can take.
pub struct WritePlan {
    format: Format,
    /// In bytes.
    offset: usize,
    /// The buffer's samples, if something else holds them too.
    shared: Option<Arc<Clip>>,
}

impl BufferRecord {
    /// The format of the samples that it holds, if it holds any.
    pub fn stored_format(&self) -> Result<Format> {
        match self.format().filter(|_| self.clip().is_some()) {
            Some(format) => Ok(format),
            None => refuse!(InvalidValue, "{} has no samples", self.id),
        }
    }

    /// Checks a write of the bytes from `offset` on. `None` if it was short, and has been done.
    pub fn begin_write(
        &mut self,
        channels: Channels,
        encoding: Encoding,
        offset: usize,
        data: &[u8],
    ) -> Result<Option<WritePlan>> {
        let own = self.stored_format()?;
        let given = self.unpack_format(channels, encoding, own.rate)?;
        if given != own {
            let is_same_layout = std::mem::discriminant(&channels) == std::mem::discriminant(&own.channels);
            let error = format_args!("{} holds {own:?}, not {given:?}", self.id);
            let differs_in_unpacking = is_same_layout && encoding == own.encoding;
            return if differs_in_unpacking {
                refuse!(InvalidValue, "{error}")
            } else {
                refuse!(Unsupported, "{error}")
            };
        }
        let (first_frame, frames) = self.writable_frames(&own, offset, data.len())?;
        if frames.saturating_mul(own.channels.count()) <= MOST_REFILLED_SAMPLES {
            return self.write_frames(first_frame, data).map(|()| None);
        }
        let shared = self.clip().filter(|clip| Arc::strong_count(clip) > 1).cloned();
        Ok(Some(WritePlan { format: own, offset, shared }))
    }

    /// Writes the piece that lies `at` so many bytes into a long write. Another thread may have refilled or mapped the
    /// buffer since that began, so it is checked again.
    pub fn write_piece(&mut self, plan: &WritePlan, at: usize, piece: &[u8]) -> Result {
        if self.stored_format()? != plan.format {
            return refuse!(InvalidState, "{} was given another format while it was being written", self.id);
        }
        let (first_frame, _) = self.writable_frames(&plan.format, plan.offset + at, piece.len())?;
        self.write_frames(first_frame, piece)
    }

    /// The first frame of so many `bytes` from `offset` on, and the number of frames.
    fn writable_frames(&self, format: &Format, offset: usize, bytes: usize) -> Result<(usize, usize)> {
        self.check_unmapped()?;
        if offset as u64 + bytes as u64 > self.bytes() {
            return refuse!(InvalidValue, "{bytes} bytes at {offset} pass the end of {}", self.id);
        }
        let frames = whole_blocks(format, bytes)?;
        Ok((whole_blocks(format, offset)?, frames))
    }

    fn write_frames(&mut self, first_frame: usize, data: &[u8]) -> Result {
        if let SampleSupply::Owned(clip) | SampleSupply::Lent(LentClip(clip)) = &mut self.content.supply {
            Clip::write(clip, first_frame, data)?;
            self.note_rewrite();
        }
        Ok(())
    }
}

impl WritePlan {
    /// Allocates what writing so many `bytes` needs, so that a lack of memory changes no sample. It needs no lock.
    pub fn reserve(&mut self, bytes: usize) -> Result {
        if let Some(clip) = self.shared.take() {
            let frame_at = |byte: usize| self.format.frame_at(byte as u64) as usize;
            clip.reserve_for_write(frame_at(self.offset), frame_at(bytes))?;
        }
        Ok(())
    }

    /// The size of each piece but the last, which is whole blocks.
    pub fn piece_bytes(&self) -> usize {
        let block_samples = self.format.block_frames as usize * self.format.channels.count();
        PIECE_SAMPLES.div_ceil(block_samples) * self.format.block_bytes() as usize
    }
}
