//! OpenAL Soft's `.mhr` files, versions 0 to 3. Runs on the thread that loads one.
//!
//! A file has rings of directions from below to above, each clockwise from ahead. All the taps come first, and then
//! all the delays. From version 2 it may have both ears, and a set of rings for each of several distances.

use ferral_dsp::spatial::{HrirSet, HrtfError, Vec3};
use std::f32::consts::{PI, TAU};

pub const MAGIC: &[u8] = b"MinPHR";

struct MhrBytes<'a>(&'a [u8]);

impl<'a> MhrBytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], HrtfError> {
        self.0.split_off(..count).ok_or_else(|| HrtfError("it is cut short".into()))
    }

    /// An unsigned integer of `bytes`.
    fn number(&mut self, bytes: usize) -> Result<usize, HrtfError> {
        Ok(self.take(bytes)?.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    fn flag(&mut self, what: &str) -> Result<usize, HrtfError> {
        match self.number(1)? {
            flag @ (0 | 1) => Ok(flag),
            other => Err(HrtfError(format!("its {what} is {other}, and not 0 or 1"))),
        }
    }

    /// A count, and then that many numbers of `bytes`.
    fn list(&mut self, bytes: usize) -> Result<Vec<usize>, HrtfError> {
        (0..self.number(1)?).map(|_| self.number(bytes)).collect()
    }
}

struct MhrHeader {
    sample_bytes: usize,
    ears: usize,
    taps: usize,
    /// The frames that one step of a delay stands for.
    delay_unit: f32,
    /// Each distance in millimetres, with the number of directions in each of its rings.
    fields: Vec<(usize, Vec<usize>)>,
}

fn header(version: u8, reader: &mut MhrBytes) -> Result<MhrHeader, HrtfError> {
    let early = |taps, rings| MhrHeader { sample_bytes: 2, ears: 1, taps, delay_unit: 1.0, fields: vec![(0, rings)] };
    match version {
        0 => {
            let (count, taps) = (reader.number(2)?, reader.number(2)?);
            let mut starts = reader.list(2)?;
            starts.push(count);
            if starts[0] != 0 || !starts.is_sorted() {
                return Err(HrtfError("its elevations are out of order".into()));
            }
            Ok(early(taps, starts.windows(2).map(|pair| pair[1] - pair[0]).collect()))
        }
        1 => Ok(early(reader.number(1)?, reader.list(1)?)),
        _ => Ok(MhrHeader {
            sample_bytes: if version == 2 { 2 + reader.flag("sample type")? } else { 3 },
            ears: 1 + reader.flag("channel type")?,
            taps: reader.number(1)?,
            delay_unit: if version == 2 { 1.0 } else { 0.25 },
            fields: (0..reader.number(1)?)
                .map(|_| Ok((reader.number(2)?, reader.list(1)?)))
                .collect::<Result<_, HrtfError>>()?,
        }),
    }
}

pub fn parse(bytes: &[u8]) -> Result<HrirSet, HrtfError> {
    let mut reader = MhrBytes(&bytes[MAGIC.len()..]);
    let version = match reader.take(2)? {
        [b'0', digit @ b'0'..=b'3'] => digit - b'0',
        other => return Err(HrtfError(format!("it is of .mhr version {}, and not 00 to 03", other.escape_ascii()))),
    };
    let rate = reader.number(4)? as f32;
    let MhrHeader { sample_bytes, ears, taps, delay_unit, fields } = header(version, &mut reader)?;

    // The furthest field is nearest to the plane waves that sources are rendered as.
    let count = |fields: &[(usize, Vec<usize>)]| fields.iter().flat_map(|(_, rings)| rings).sum::<usize>();
    let furthest = (0..fields.len()).max_by_key(|&field| fields[field].0);
    let furthest = furthest.ok_or_else(|| HrtfError("it has no fields".into()))?;
    let (rings, mut first) = (&fields[furthest].1, count(&fields[..furthest]));
    if rings.len() < 2 || rings.contains(&0) {
        return Err(HrtfError("it has too few elevations, or an empty one".into()));
    }
    HrirSet::check_sizes(rate, rings.iter().sum(), taps)?;
    let samples = reader.take((count(&fields) * ears * sample_bytes).saturating_mul(taps))?;
    let delays = reader.take(count(&fields) * ears)?;
    let sample = |index: usize| {
        let mut word = [0; 4];
        word[4 - sample_bytes..].copy_from_slice(&samples[index * sample_bytes..][..sample_bytes]);
        i32::from_le_bytes(word) as f32 / -(i32::MIN as f32)
    };

    let mut measured = HrirSet { rate, taps, directions: vec![], responses: vec![], itds: vec![], raw: false };
    for (ring, &steps) in rings.iter().enumerate() {
        let (up, level) = (PI * (ring as f32 / (rings.len() - 1) as f32 - 0.5)).sin_cos();
        for step in 0..steps {
            let (right, ahead) = (TAU * step as f32 / steps as f32).sin_cos();
            measured.directions.push(Vec3::new(right * level, up, -ahead * level));
            // With one ear in the file, the right hears what the left does from the other side.
            let pair =
                [(first + step, 0), if ears == 2 { (first + step, 1) } else { (first + (steps - step) % steps, 0) }];
            for (response, ear) in pair {
                measured.responses.extend((0..taps).map(|tap| sample((response * taps + tap) * ears + ear)));
            }
            let [left, right] = pair.map(|(response, ear)| f32::from(delays[response * ears + ear]));
            measured.itds.push((left - right) * delay_unit);
        }
        first += steps;
    }
    Ok(measured)
}
