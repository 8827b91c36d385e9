//! Copying a clip into another address space, a piece at a time, so that neither side is held up for long.

use super::Clip;
use crate::pcm::storage::OwnedSamples;
use crate::pcm::{Encoding, Format, OutOfMemory, sanitized};
use std::sync::OnceLock;

impl Clip {
    /// The format of the bytes that `copy_kept` gives.
    pub fn transfer_format(&self) -> Format {
        self.kept_format()
    }

    /// Fills `out` with the samples as they are kept, from the byte `offset` on.
    pub fn copy_kept(&self, offset: usize, out: &mut [u8]) {
        match self.live.get() {
            Some(live) => _ = live.copy_to(self.owned.bytes(), offset, out),
            None => out.copy_from_slice(&self.owned.bytes()[offset..][..out.len()]),
        }
    }
}

/// A clip whose samples are still on their way. Its memory is reserved at once, but only touched as they arrive.
pub struct ArrivingClip(Clip);

fn with_room<T>(bytes: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(bytes / size_of::<T>()).map_err(|_| OutOfMemory)?;
    Ok(items)
}

impl ArrivingClip {
    /// `format` is the original's `transfer_format`.
    pub fn new(format: Format, frames: usize) -> Result<Self, OutOfMemory> {
        let bytes = format.byte_at(frames as u64) as usize;
        let owned = match format.encoding {
            Encoding::I16 => OwnedSamples::Short(with_room(bytes)?),
            Encoding::F32 => OwnedSamples::Float(with_room(bytes)?),
            _ => OwnedSamples::Codes(with_room(bytes)?),
        };
        Ok(Self(Clip { format, frames, kept_as: format.encoding, owned, live: OnceLock::new() }))
    }

    /// Takes the next whole samples.
    pub fn extend(&mut self, bytes: &[u8]) {
        match &mut self.0.owned {
            OwnedSamples::Codes(codes) => codes.extend_from_slice(bytes),
            OwnedSamples::Short(shorts) => {
                shorts.extend(bytes.as_chunks().0.iter().map(|code| i16::from_le_bytes(*code)))
            }
            OwnedSamples::Float(floats) => {
                floats.extend(bytes.as_chunks().0.iter().map(|code| sanitized(f32::from_le_bytes(*code))));
            }
        }
    }

    /// The clip, once all of it has arrived.
    pub fn finish(self) -> Clip {
        self.0
    }
}
