//! Floats as the samples that a device takes. Any thread may call this.

use super::SampleType;
use super::sample::ROUNDER;

/// The low `bits` of the result are `sample` as a signed integer.
#[inline(always)]
fn rounded(sample: f32, bits: u32) -> u32 {
    let full = (1 << (bits - 1)) as f32;
    ((sample * full).clamp(-full, full - 1.0) + ROUNDER).to_bits()
}

#[inline(always)]
fn each<const BYTES: usize>(samples: &[f32], out: &mut [u8], convert: impl Fn(f32) -> [u8; BYTES]) {
    for (out, sample) in out.as_chunks_mut().0.iter_mut().zip(samples) {
        *out = convert(*sample);
    }
}

/// Writes finite `samples`, whose full scale is 1, into `out` at any alignment. Integers are rounded and saturate.
/// It is inlined, so that it is vectorised with its caller's instruction set.
#[inline(always)]
pub fn encode(sample: SampleType, samples: &[f32], out: &mut [u8]) {
    use SampleType::*;
    // An unsigned sample is the signed one with its top bit flipped.
    let top = u32::from(matches!(sample, U8 | U16 | U32)) << (8 * sample.bytes() - 1);
    match sample {
        I8 | U8 => each(samples, out, |value| [(rounded(value, 8) ^ top) as u8]),
        I16 | U16 => each(samples, out, |value| ((rounded(value, 16) ^ top) as u16).to_ne_bytes()),
        I32 | U32 => {
            each(samples, out, |value| ((value * 2_147_483_648.0).round_ties_even() as i32 as u32 ^ top).to_ne_bytes())
        }
        F32 => each(samples, out, f32::to_ne_bytes),
    }
}

pub fn encode_silence(sample: SampleType, out: &mut [u8]) {
    match sample {
        SampleType::U8 | SampleType::U16 | SampleType::U32 => {
            out.chunks_mut(64 * sample.bytes()).for_each(|out| encode(sample, &[0.0; 64], out))
        }
        _ => out.fill(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded<T: bytemuck::Pod>(sample: SampleType, values: [f32; 4]) -> [T; 4] {
        let mut out = [T::zeroed(); 4];
        encode(sample, &values, bytemuck::cast_slice_mut(&mut out));
        out
    }

    #[test]
    fn integers_round_and_saturate() {
        let values = [0.0, 0.6 / 128.0, 2.0, -2.0];
        assert_eq!(encoded::<u8>(SampleType::U8, values), [128, 129, 255, 0]);
        assert_eq!(encoded::<u16>(SampleType::U16, values), [32768, 32768 + 154, 65535, 0]);
        assert_eq!(encoded::<i32>(SampleType::I32, [0.0, 0.5, 1.0, -2.0]), [0, 1 << 30, i32::MAX, i32::MIN]);
    }
}
