//! Samples that can change while the mixer reads them. Reads never block or allocate; writes may allocate.

use super::adpcm::ByteSource;
use super::decode::{decode_adpcm_channel, decode_channel};
use super::memory::Memory;
use super::{Format, OutOfMemory, Sample};
use std::ops::Range;
use std::sync::OnceLock;

/// The size of the pages that are copied on write. Copying one takes a few microseconds.
const PAGE_BYTES: usize = 32 << 10;
/// The bytes that are copied to the stack at a time, to be decoded there. No frame is larger.
const SCRATCH_BYTES: usize = 4096;

pub(super) enum LiveSamples {
    /// All the samples, where the program has a pointer to them.
    Whole(Memory),
    /// A clip that was written while a voice might be reading its own samples in place. Those stay as they are, and
    /// each page that a write touches is replaced by a copy, so that a write costs no more than its own size.
    Patched(Box<[OnceLock<Box<Memory>>]>),
}

/// The pages that `range` touches, each with the part of `range` that lies in it.
fn pages_of(range: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let pages = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
    pages.map(move |page| (page, range.start.max(page * PAGE_BYTES)..range.end.min((page + 1) * PAGE_BYTES)))
}

/// In each method, `original` is the clip's own samples, which are read wherever no page has replaced them.
impl LiveSamples {
    pub fn unpatched(original: &[u8]) -> Result<Self, OutOfMemory> {
        let count = original.len().div_ceil(PAGE_BYTES);
        let mut pages = Vec::new();
        pages.try_reserve_exact(count).map_err(|_| OutOfMemory)?;
        pages.resize_with(count, OnceLock::new);
        Ok(Self::Patched(pages.into()))
    }

    /// Copies the pages of `range` that are still the original's, so that they can be written.
    pub fn reserve(&self, original: &[u8], range: Range<usize>) -> Result<(), OutOfMemory> {
        let Self::Patched(pages) = self else { return Ok(()) };
        for (page, _) in pages_of(range).filter(|(page, _)| pages[*page].get().is_none()) {
            let old = &original[page * PAGE_BYTES..original.len().min((page + 1) * PAGE_BYTES)];
            let copy = Memory::zeroed(old.len()).ok_or(OutOfMemory)?;
            copy.write(0, old);
            _ = pages[page].set(Box::new(copy));
        }
        Ok(())
    }

    /// Overwrites the bytes from `offset` on. An error changes no sample.
    pub fn write(&self, original: &[u8], offset: usize, bytes: &[u8]) -> Result<(), OutOfMemory> {
        let pages = match self {
            Self::Whole(memory) => {
                memory.write(offset, bytes);
                return Ok(());
            }
            Self::Patched(pages) => pages,
        };
        let range = offset..offset + bytes.len();
        self.reserve(original, range.clone())?;
        for (page, part) in pages_of(range) {
            let copy = pages[page].get().expect("every page was copied above");
            copy.write(part.start % PAGE_BYTES, &bytes[part.start - offset..part.end - offset]);
        }
        Ok(())
    }

    /// Whether `original` still holds all of `range`.
    pub fn is_original(&self, range: Range<usize>) -> bool {
        matches!(self, Self::Patched(pages) if pages_of(range).all(|(page, _)| pages[page].get().is_none()))
    }

    /// Fills `out` with the bytes from `offset` on. False if they were revoked.
    pub fn copy_to(&self, original: &[u8], offset: usize, out: &mut [u8]) -> bool {
        let pages = match self {
            Self::Whole(memory) => return memory.read(|bytes| bytes.copy_to(offset, out)).is_some(),
            Self::Patched(pages) => pages,
        };
        for (page, part) in pages_of(offset..offset + out.len()) {
            let out = &mut out[part.start - offset..part.end - offset];
            match pages[page].get() {
                Some(copy) => _ = copy.read(|bytes| bytes.copy_to(part.start % PAGE_BYTES, out)),
                None => out.copy_from_slice(&original[part]),
            }
        }
        true
    }

    /// Decodes one channel from `first_frame` on, all of which the clip has. False if the bytes were revoked.
    #[inline(never)]
    pub fn read<T: Sample>(
        &self,
        original: &[u8],
        format: &Format,
        channel: usize,
        first_frame: usize,
        out: &mut [T],
    ) -> bool {
        let range = blocks_of(format, first_frame, out.len());
        let mut copy = ScratchCopy { live: self, original, range, held: 0..0, bytes: [0; _], was_revoked: false };
        if format.encoding.is_adpcm() {
            decode_adpcm_channel(format, &mut copy, channel, first_frame, out);
        } else {
            let frame_bytes = format.channels.count() * format.encoding.bits() as usize / 8;
            let mut offset = first_frame * frame_bytes;
            for out in out.chunks_mut(SCRATCH_BYTES / frame_bytes) {
                copy.refill(offset);
                decode_channel(format, &copy.bytes, channel, 0, out);
                offset += out.len() * frame_bytes;
            }
        }
        !copy.was_revoked
    }
}

/// The bytes of the whole blocks that hold these frames.
pub(super) fn blocks_of(format: &Format, first_frame: usize, frames: usize) -> Range<usize> {
    let end_frame = ((first_frame + frames) as u64).next_multiple_of(format.block_frames.into());
    format.byte_at(first_frame as u64) as usize..format.byte_at(end_frame) as usize
}

/// A snapshot of part of the live bytes, which moves along `range` as a decoder asks for more.
struct ScratchCopy<'a> {
    live: &'a LiveSamples,
    original: &'a [u8],
    range: Range<usize>,
    /// The range of the live bytes that is now in `bytes`.
    held: Range<usize>,
    bytes: [u8; SCRATCH_BYTES],
    was_revoked: bool,
}

impl ScratchCopy<'_> {
    #[inline(never)]
    fn refill(&mut self, offset: usize) {
        self.held = offset..self.range.end.min(offset + SCRATCH_BYTES);
        self.was_revoked |= !self.live.copy_to(self.original, offset, &mut self.bytes[..self.held.len()]);
    }
}

impl ByteSource for ScratchCopy<'_> {
    #[inline(always)]
    fn get<const N: usize>(&mut self, offset: usize) -> [u8; N] {
        if offset < self.held.start || offset + N > self.held.end {
            self.refill(offset);
        }
        ByteSource::get(&mut &self.bytes[..], offset - self.held.start)
    }

    #[inline(always)]
    fn run(&mut self, offset: usize, count: usize) -> &[u8] {
        if !self.held.contains(&offset) {
            self.refill(offset);
        }
        &self.bytes[offset - self.held.start..][..count.min(self.held.end - offset)]
    }
}
