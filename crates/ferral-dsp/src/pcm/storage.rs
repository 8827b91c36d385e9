//! The interleaved samples that a clip owns, converted from a program's bytes in one pass. Allocates.

use super::sample::{from_i32, sanitized};
use super::{Encoding, Format, decode};
use crate::dispatch;
use crate::kernels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub(super) enum OwnedSamples {
    /// ADPCM, or any of the 8-bit encodings, as given.
    Codes(Vec<u8>),
    Short(Vec<i16>),
    /// Finite and bounded.
    Float(Vec<f32>),
}

/// Every read of ADPCM starts at the head of a block, so longer blocks than this are decoded once and for all.
const LONGEST_KEPT_BLOCK: u32 = 4096;

/// The encoding in which samples are kept.
pub(super) const fn kept_as(format: &Format) -> Encoding {
    match format.encoding {
        adpcm if adpcm.is_adpcm() && format.block_frames > LONGEST_KEPT_BLOCK => Encoding::I16,
        wide if wide.is_float() => Encoding::F32,
        same => same,
    }
}

/// The byte of which silence is made.
pub(super) const fn silence(encoding: Encoding) -> u8 {
    match encoding {
        Encoding::U8 => 0x80,
        Encoding::MuLaw => 0xFF,
        Encoding::ALaw => 0xD5,
        _ => 0,
    }
}

impl OwnedSamples {
    pub const fn empty(format: &Format) -> Self {
        match kept_as(format) {
            Encoding::I16 => Self::Short(Vec::new()),
            Encoding::F32 => Self::Float(Vec::new()),
            _ => Self::Codes(Vec::new()),
        }
    }

    /// Replaces the samples with `frames` of `data`, or of silence. They must already be of the kind that `format`
    /// is kept in, and are unchanged after an error.
    pub fn fill(&mut self, format: &Format, frames: usize, data: Option<&[u8]>) -> Result<(), OutOfMemory> {
        let count = frames.checked_mul(format.channels.count()).ok_or(OutOfMemory)?;
        match (self, data) {
            (Self::Codes(codes), None) => {
                let bytes = format.byte_at(frames as u64).try_into().or(Err(OutOfMemory))?;
                emptied(codes, bytes)?.resize(bytes, silence(format.encoding));
            }
            (Self::Codes(codes), Some(data)) => copy(emptied(codes, data.len())?, data),
            (Self::Short(shorts), None) => *shorts = bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory)?,
            (Self::Float(floats), None) => *floats = bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory)?,
            (Self::Short(shorts), Some(data)) => match bytemuck::try_cast_slice(data) {
                Ok(aligned) if format.encoding == Encoding::I16 => copy(emptied(shorts, count)?, aligned),
                _ => {
                    emptied(shorts, count)?.resize(count, 0);
                    decode(format, data, shorts);
                }
            },
            (Self::Float(floats), Some(data)) => {
                let floats = emptied(floats, count)?;
                dispatch!(kernels::level(), _simd => match format.encoding {
                    Encoding::I32 => append(floats, data, |code| from_i32(i32::from_le_bytes(code))),
                    Encoding::F64 => append(floats, data, |code| sanitized(f64::from_le_bytes(code) as f32)),
                    _ => append(floats, data, |code| sanitized(f32::from_le_bytes(code))),
                });
            }
        }
        Ok(())
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Codes(codes) => codes,
            Self::Short(shorts) => bytemuck::cast_slice(shorts),
            Self::Float(floats) => bytemuck::cast_slice(floats),
        }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Codes(codes) => codes,
            Self::Short(shorts) => bytemuck::cast_slice_mut(shorts),
            Self::Float(floats) => bytemuck::cast_slice_mut(floats),
        }
    }
}

/// Appends `data`. `memcpy` uses `rep movsb`, which on some processors is fifteen times slower if the two
/// addresses have nearly the same place in their pages. Such data goes in pieces too small for that instruction.
#[inline(always)]
fn copy<T: Copy>(items: &mut Vec<T>, data: &[T]) {
    const PAGE: usize = 4096;
    const NEAR: usize = 64;
    let distance = items.as_ptr().addr().wrapping_sub(data.as_ptr().addr()) % PAGE;
    if distance.min(PAGE - distance) < NEAR && size_of_val(data) <= 1 << 20 {
        data.chunks(PAGE / 2 / size_of::<T>()).for_each(|piece| items.extend_from_slice(piece));
    } else {
        items.extend_from_slice(data);
    }
}

/// Converts into a vector's spare room, which unlike `decode` needs no zeroing first. The floats before its first
/// whole cache line are converted separately, so that no store straddles two.
#[inline(always)]
fn append<const WIDTH: usize>(floats: &mut Vec<f32>, data: &[u8], convert: impl Fn([u8; WIDTH]) -> f32) {
    let codes = data.as_chunks().0;
    let (head, rest) = codes.split_at(floats.as_ptr().align_offset(64).min(codes.len()));
    for part in [head, rest] {
        floats.extend(part.iter().map(|code| convert(*code)));
    }
}

/// Clears a vector and gives it room for `count` items, keeping its allocation unless over half of it, and over a
/// megabyte, would be wasted: fresh pages cost more than the copy into them.
fn emptied<T>(items: &mut Vec<T>, count: usize) -> Result<&mut Vec<T>, OutOfMemory> {
    if items.capacity().checked_sub(count).is_none_or(|spare| spare > count.max((1 << 20) / size_of::<T>())) {
        let mut fresh = Vec::new();
        fresh.try_reserve_exact(count).map_err(|_| OutOfMemory)?;
        *items = fresh;
    }
    items.clear();
    Ok(items)
}
