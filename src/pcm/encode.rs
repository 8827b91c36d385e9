//! Floats as the samples that a device takes. Any thread may call this.

use super::{Sample, SampleType};

/// Writes `samples`, whose full scale is 1, into `out` at any alignment. Integers are rounded and saturate.
pub fn encode(sample: SampleType, samples: &[f32], out: &mut [u8]) {
    let narrow = |value: f32| (value * 128.0).round() as i8;
    let wide = |value: f32| (value * 2_147_483_648.0).round() as i32;
    match sample {
        SampleType::I8 => each(samples, out, |value| narrow(value).to_ne_bytes()),
        SampleType::U8 => each(samples, out, |value| (narrow(value) ^ i8::MIN).to_ne_bytes()),
        SampleType::I16 => each(samples, out, |value| i16::from_f32(value).to_ne_bytes()),
        SampleType::U16 => each(samples, out, |value| (i16::from_f32(value) ^ i16::MIN).to_ne_bytes()),
        SampleType::I32 => each(samples, out, |value| wide(value).to_ne_bytes()),
        SampleType::U32 => each(samples, out, |value| (wide(value) ^ i32::MIN).to_ne_bytes()),
        SampleType::F32 => each(samples, out, f32::to_ne_bytes),
    }
}

#[inline(always)]
fn each<const BYTES: usize>(samples: &[f32], out: &mut [u8], bytes_of: impl Fn(f32) -> [u8; BYTES]) {
    for (bytes, &value) in out.as_chunks_mut().0.iter_mut().zip(samples) {
        *bytes = bytes_of(value);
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
