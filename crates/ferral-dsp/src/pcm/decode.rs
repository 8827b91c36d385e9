//! Reads samples out of raw bytes in any encoding, at any address. Never blocks or allocates, so the mixer may call it.

use super::adpcm::ByteSource;
use super::sample::{from_a_law, from_i32, from_mu_law, from_u8, sanitized};
use super::{Encoding, Format, Sample, adpcm};
use crate::dispatch;
use crate::kernels;

/// Decodes whole blocks to interleaved samples. `out` takes as many as `bytes` holds; more room is left as it is.
pub fn decode<T: Sample>(format: &Format, bytes: &[u8], out: &mut [T]) {
    if !format.encoding.is_adpcm() {
        return plain(format.encoding, bytes, ChannelPicker { channels: 1, channel: 0 }, out);
    }
    let channels = format.channels.count();
    let frames = format.block_frames as usize;
    for (mut block, out) in
        bytes.chunks_exact(format.block_bytes() as usize).zip(out.chunks_exact_mut(frames * channels))
    {
        for channel in 0..channels {
            adpcm::decode(format, &mut block, 0, channel, frames, |frame, value| {
                out[frame * channels + channel] = T::from_i16(value);
            });
        }
    }
}

/// Decodes one channel from `first_frame` on. `bytes` must hold all the frames that `out` has room for.
pub fn decode_channel<T: Sample>(format: &Format, mut bytes: &[u8], channel: usize, first_frame: usize, out: &mut [T]) {
    if format.encoding.is_adpcm() {
        return decode_adpcm_channel(format, &mut bytes, channel, first_frame, out);
    }
    let channels = format.channels.count();
    let start = first_frame * channels * (format.encoding.bits() / 8) as usize;
    plain(format.encoding, &bytes[start..], ChannelPicker { channels, channel }, out);
}

/// Each block is decoded from its start, since every sample follows from the one before.
pub(super) fn decode_adpcm_channel<T: Sample>(
    format: &Format,
    bytes: &mut impl ByteSource,
    channel: usize,
    first_frame: usize,
    mut out: &mut [T],
) {
    let mut skipped = first_frame % format.block_frames as usize;
    let mut block = format.byte_at(first_frame as u64) as usize;
    while !out.is_empty() {
        let frames = (skipped + out.len()).min(format.block_frames as usize);
        adpcm::decode(format, bytes, block, channel, frames, |frame, value| {
            if let Some(sample) = out.get_mut(frame.wrapping_sub(skipped)) {
                *sample = T::from_i16(value);
            }
        });
        out = &mut out[frames - skipped..];
        skipped = 0;
        block += format.block_bytes() as usize;
    }
}

/// Copies one channel out of interleaved `samples`, which must hold all the frames that `out` has room for.
#[inline]
pub fn copy_channel<T: Sample>(samples: &[T], channels: usize, channel: usize, out: &mut [T]) {
    if channels == 1 {
        return out.copy_from_slice(&samples[..out.len()]);
    }
    ChannelPicker { channels, channel }.gather(samples, out);
}

/// The samples that are gathered at a time.
const RUN: usize = 128;

/// One channel among interleaved ones.
#[derive(Clone, Copy)]
struct ChannelPicker {
    channels: usize,
    channel: usize,
}

/// Decodes any encoding but ADPCM.
fn plain<T: Sample>(encoding: Encoding, bytes: &[u8], picker: ChannelPicker, out: &mut [T]) {
    dispatch!(narrow kernels::level(), _simd => match encoding {
        Encoding::U8 => picker.pick(bytes, out, |[code]| T::from_i16(from_u8(code))),
        Encoding::MuLaw => picker.pick(bytes, out, |[code]| T::from_i16(from_mu_law(code))),
        Encoding::ALaw => picker.pick(bytes, out, |[code]| T::from_i16(from_a_law(code))),
        Encoding::I16 => picker.pick(bytes, out, |code| T::from_i16(i16::from_le_bytes(code))),
        Encoding::I32 => picker.pick(bytes, out, |code| T::from_f32(from_i32(i32::from_le_bytes(code)))),
        Encoding::F32 => picker.pick(bytes, out, |code| T::from_f32(sanitized(f32::from_le_bytes(code)))),
        Encoding::F64 => picker.pick(bytes, out, |code| T::from_f32(sanitized(f64::from_le_bytes(code) as f32))),
        Encoding::Ima4 | Encoding::MsAdpcm => unreachable!("ADPCM is decoded by the block"),
    })
}

impl ChannelPicker {
    /// A frame that fits an integer is loaded whole and shifted, which vectorises where a strided load does not.
    #[inline(always)]
    fn pick<const WIDTH: usize, T>(self, bytes: &[u8], out: &mut [T], decode: impl Fn([u8; WIDTH]) -> T) {
        macro_rules! shift_frames {
            ($frame:ty) => {
                for (out, frame) in out.iter_mut().zip(bytes.as_chunks().0) {
                    let code = u64::from(<$frame>::from_le_bytes(*frame) >> (8 * WIDTH * self.channel)).to_le_bytes();
                    *out = decode(std::array::from_fn(|byte| code[byte]));
                }
            };
        }
        let codes = bytes.as_chunks::<WIDTH>().0;
        match (WIDTH, self.channels) {
            (_, 1) => {
                for (out, code) in out.iter_mut().zip(codes) {
                    *out = decode(*code);
                }
            }
            (1, 2) => shift_frames!(u16),
            (1, 4) | (2, 2) => shift_frames!(u32),
            (1, 8) | (2, 4) | (4, 2) => shift_frames!(u64),
            _ => {
                // Gathering first leaves the decoding a run of adjacent codes to vectorise over.
                let mut gathered = [[0; WIDTH]; RUN];
                for (out, frames) in out.chunks_mut(RUN).zip(codes.chunks(RUN * self.channels)) {
                    self.gather(frames, &mut gathered[..out.len()]);
                    for (out, code) in out.iter_mut().zip(&gathered) {
                        *out = decode(*code);
                    }
                }
            }
        }
    }

    /// A constant stride makes the usual layouts several times as fast.
    #[inline(never)]
    fn gather<C: Copy>(self, frames: &[C], out: &mut [C]) {
        #[inline(always)]
        fn every<C: Copy>(stride: usize, channel: usize, frames: &[C], out: &mut [C]) {
            for (code, frame) in out.iter_mut().zip(frames.chunks_exact(stride)) {
                *code = frame[channel];
            }
        }
        dispatch!(narrow kernels::level(), _simd => match (self.channels, self.channel) {
            (2, 0) => every(2, 0, frames, out),
            (2, _) => every(2, 1, frames, out),
            (3, channel) => every(3, channel, frames, out),
            (4, channel) => every(4, channel, frames, out),
            (6, channel) => every(6, channel, frames, out),
            (7, channel) => every(7, channel, frames, out),
            (8, channel) => every(8, channel, frames, out),
            (stride, channel) => every(stride, channel, frames, out),
        })
    }
}
