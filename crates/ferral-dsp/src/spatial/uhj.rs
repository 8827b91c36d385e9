//! The matrices of UHJ and Super Stereo, after Gerzon, "Ambisonics in Multichannel Broadcasting and Video" (1985).
//!
//! They have terms shifted by 90°. Here those are only weights: the output's decoder does the shifting, once for all
//! voices. Runs on any thread.

use super::FIELD_CHANNELS;

/// A weight for each of four signals with its phase unchanged, and another for each shifted by +90°.
#[derive(Clone, Copy, Debug, Default)]
pub struct Phased {
    pub plain: [f32; FIELD_CHANNELS],
    pub shifted: [f32; FIELD_CHANNELS],
}

/// The equations' X, Y and Z are √2 at their peak, and N3D's are √3.
const TO_N3D: f32 = 1.224_744_9;

/// Past this width, Super Stereo sounds phasey.
const WIDEST: f32 = 0.7;

fn field(plain: [f32; FIELD_CHANNELS], shifted: [f32; FIELD_CHANNELS]) -> Phased {
    let scaled = |[w, y, z, x]: [f32; FIELD_CHANNELS]| [w, y * TO_N3D, z * TO_N3D, x * TO_N3D];
    Phased { plain: scaled(plain), shifted: scaled(shifted) }
}

/// The sign of a stereo channel in the difference signal, left minus right.
fn side(channel: usize) -> f32 {
    if channel == 0 { 1.0 } else { -1.0 }
}

/// The field that one channel of UHJ (left, right, T or Q) stands for.
pub fn decode(channel: usize) -> Phased {
    let (sum, difference, t, q) = match channel {
        0 | 1 => (1.0, side(channel), 0.0, 0.0),
        2 => (0.0, 0.0, 1.0, 0.0),
        _ => (0.0, 0.0, 0.0, 1.0),
    };
    let depth = 0.828_331 * difference + 0.767_82 * t;
    field(
        [0.981_532 * sum, 0.795_968 * difference - 0.676_392 * t, 1.023_332 * q, 0.418_496 * sum],
        [0.197_484 * depth, 0.186_633 * sum, 0.0, -depth],
    )
}

/// Two channels cannot hold a whole field. Heard on speakers or headphones, it is sharper with less of W.
pub fn sharpen(Phased { plain, shifted }: Phased) -> Phased {
    let weighted = |[w, y, z, x]: [f32; FIELD_CHANNELS]| [0.953 * w, 1.04 * y, z, 1.04 * x];
    Phased { plain: weighted(plain), shifted: weighted(shifted) }
}

/// The field that wraps one channel of plain stereo round the listener.
pub fn super_stereo(channel: usize, width: f32) -> Phased {
    let difference = side(channel) * width.min(WIDEST);
    field([0.609_9, 1.682_2 * difference, 0.0, 0.862_5], [0.689_7 * difference, 0.215_6, 0.0, -0.762_7 * difference])
}

/// Half the sum and half the difference of the two channels of UHJ that carry a field.
#[inline]
pub fn encode(field: &Phased) -> Phased {
    let sum = |[w, _, _, x]: [f32; FIELD_CHANNELS]| 0.469_846_3 * w + 0.092_787 / TO_N3D * x;
    let depth = |[w, _, _, x]: [f32; FIELD_CHANNELS]| -0.171_01 * w + 0.254_93 / TO_N3D * x;
    let width = |[_, y, _, _]: [f32; FIELD_CHANNELS]| 0.327_726 / TO_N3D * y;
    Phased {
        plain: [sum(field.plain), width(field.plain) - depth(field.shifted), 0.0, 0.0],
        shifted: [sum(field.shifted), width(field.shifted) + depth(field.plain), 0.0, 0.0],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoding_undoes_decoding() {
        for (channel, wanted) in [[0.5, 0.5], [0.5, -0.5], [0.0, 0.0], [0.0, 0.0]].into_iter().enumerate() {
            let Phased { plain, shifted } = encode(&decode(channel));
            for part in 0..2 {
                assert!((plain[part] - wanted[part]).abs() < 1e-3 && shifted[part].abs() < 1e-3, "channel {channel}");
            }
        }
    }
}
