//! IMA and Microsoft ADPCM, in the block layouts of WAV files. Runs on any thread, and takes any bytes.

use super::{Encoding, Format};

const IMA_STEPS: [i16; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
];

/// The change of the sample for each step and code. The standard truncates each part of the sum, and encoders count
/// on that. One multiplication would round differently, and the sound would drift.
static IMA_CHANGES: [[i32; 16]; 89] = {
    let mut table = [[0; 16]; 89];
    let mut at = 0;
    while at < 89 * 16 {
        let (step, code) = (IMA_STEPS[at / 16] as i32, (at % 16) as i32);
        let size = step / 8 + (code & 1) * (step / 4) + (code >> 1 & 1) * (step / 2) + (code >> 2 & 1) * step;
        table[at / 16][at % 16] = if code < 8 { size } else { -size };
        at += 1;
    }
    table
};
const IMA_INDEX_CHANGES: [i32; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

/// For each code: the steps that it stands for, and the factor on the next step in 256ths.
#[rustfmt::skip]
static MS_CODES: [(i32, i32); 16] = [
    (0, 230), (1, 230), (2, 230), (3, 230), (4, 307), (5, 409), (6, 512), (7, 614),
    (-8, 768), (-7, 614), (-6, 512), (-5, 409), (-4, 307), (-3, 230), (-2, 230), (-1, 230),
];
/// The weights of the last sample and of the one before it, in 256ths.
const MS_PREDICTORS: [[i32; 2]; 7] = [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

/// Where the decoder takes its bytes from. A block can be far too long to copy, so it is read a few bytes at a time.
pub(super) trait ByteSource {
    fn get<const N: usize>(&mut self, offset: usize) -> [u8; N];

    /// Up to `count` bytes from `offset` on, and at least one.
    fn run(&mut self, offset: usize, count: usize) -> &[u8];
}

impl ByteSource for &[u8] {
    #[inline(always)]
    fn get<const N: usize>(&mut self, offset: usize) -> [u8; N] {
        self[offset..offset + N].try_into().expect("the range has N bytes")
    }

    #[inline(always)]
    fn run(&mut self, offset: usize, count: usize) -> &[u8] {
        &self[offset..][..count]
    }
}

/// Decodes at least the first `frames` samples of one channel of the block that starts at the offset `block`, giving
/// each to `put` with its frame.
#[inline(always)]
pub(super) fn decode(
    format: &Format,
    bytes: &mut impl ByteSource,
    block: usize,
    channel: usize,
    frames: usize,
    put: impl FnMut(usize, i16),
) {
    match format.encoding {
        Encoding::Ima4 => ima(bytes, block, format.channels.count(), channel, frames, put),
        _ => microsoft(bytes, block, format.channels.count(), channel, frames, put),
    }
}

#[inline(always)]
fn word(bytes: &mut impl ByteSource, offset: usize) -> i32 {
    i16::from_le_bytes(bytes.get(offset)).into()
}

/// Clamps a value that is nearly always within its bounds. Unlike `clamp`, a branch does not delay the next sample.
#[inline(always)]
fn bounded(value: i32, least: i32, most: i32) -> i32 {
    #[cold]
    #[inline(never)]
    fn clamp(value: i32, least: i32, most: i32) -> i32 {
        value.clamp(least, most)
    }
    if (least..=most).contains(&value) { value } else { clamp(value, least, most) }
}

/// Each channel has a header of a sample and a step index. Then the channels take turns with eight codes each.
#[inline(always)]
fn ima(
    bytes: &mut impl ByteSource,
    block: usize,
    channels: usize,
    channel: usize,
    frames: usize,
    mut put: impl FnMut(usize, i16),
) {
    let mut offset = block + 4 * channel;
    let mut sample = word(bytes, offset);
    let mut index = word(bytes, offset + 2);
    put(0, sample as i16);
    for first in (1..frames).step_by(8) {
        offset += 4 * channels;
        let mut codes = u32::from_le_bytes(bytes.get(offset));
        for frame in (0..8).map(|code| first + code) {
            index = bounded(index, 0, 88);
            sample = bounded(sample + IMA_CHANGES[index as usize][(codes & 15) as usize], -32768, 32767);
            index += IMA_INDEX_CHANGES[(codes & 7) as usize];
            codes >>= 4;
            put(frame, sample as i16);
        }
    }
}

/// The header has each channel's predictor, step, second sample and first sample. Codes follow, high half first, so
/// each byte is two frames of one channel or one frame of two.
#[inline(always)]
fn microsoft(
    bytes: &mut impl ByteSource,
    block: usize,
    channels: usize,
    channel: usize,
    frames: usize,
    mut put: impl FnMut(usize, i16),
) {
    let [predictor] = bytes.get(block + channel);
    let weights = MS_PREDICTORS[usize::from(predictor).min(6)];
    let [mut step, mut last, mut older] = [1, 3, 5].map(|field| word(bytes, block + field * channels + 2 * channel));
    put(0, older as i16);
    put(1, last as i16);
    let mut next = |frame: usize, code: u8| {
        let (size, change) = MS_CODES[usize::from(code & 15)];
        // Rounded down, as encoders expect: rounding toward zero drifts.
        let guess = (last * weights[0] + older * weights[1]) >> 8;
        (older, last) = (last, bounded(guess + size * step, -32768, 32767));
        // Damaged data would otherwise triple the step until it overflowed.
        step = bounded(((step * change) >> 8).max(16), 0, 1 << 21);
        put(frame, last as i16);
    };
    let code_bytes = (frames.saturating_sub(2) * channels).div_ceil(2);
    let mut done = 0;
    while done < code_bytes {
        let codes = bytes.run(block + 7 * channels + done, code_bytes - done);
        if channels == 1 {
            for (at, byte) in (done..).zip(codes) {
                next(2 + 2 * at, byte >> 4);
                next(3 + 2 * at, *byte);
            }
        } else {
            let shift = if channel == 0 { 4 } else { 0 };
            for (at, byte) in (done..).zip(codes) {
                next(2 + at, byte >> shift);
            }
        }
        done += codes.len();
    }
}
