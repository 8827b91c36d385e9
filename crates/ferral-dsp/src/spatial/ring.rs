//! Panning on a ring of surround speakers. Built on a calling thread and used on the mixer's.
//!
//! A sound is shared between the two speakers beside it so that its energy vector points at it, at even power.

use super::field_matrix::FieldMatrix;
use super::{Gains, Vec3, place, speakers};
use crate::pcm::{Channels, Speaker};

const MOST_SPEAKERS: usize = 8;
/// A sound stays between two speakers up to the elevation with this cosine, 37°. Above it, it spreads to all.
const PAIRED_WITHIN: f32 = 0.8;

pub struct Ring {
    /// Each speaker's direction and bus, clockwise, with the first repeated after the last.
    right: [f32; MOST_SPEAKERS + 1],
    ahead: [f32; MOST_SPEAKERS + 1],
    buses: [u8; MOST_SPEAKERS + 1],
    count: usize,
    /// The amplitude of a panned sound.
    level: f32,
    /// The gains of a side of a stereo buffer on its own front speaker and on the other.
    stereo: [f32; 2],
    pub fields: FieldMatrix,
}

impl Ring {
    pub fn new(layout: Channels) -> Self {
        let mut ring: Vec<(u8, Vec3)> = (0..)
            .zip(layout.speakers())
            .filter(|(_, speaker)| **speaker != Speaker::Lfe && !speaker.is_top())
            .map(|(bus, speaker)| (bus, speakers::direction_in(layout, *speaker)))
            .collect();
        ring.sort_by(|(_, a), (_, b)| a.x.atan2(-a.z).total_cmp(&b.x.atan2(-b.z)));
        let round: [_; MOST_SPEAKERS + 1] = std::array::from_fn(|index| ring[index % ring.len()]);
        let mut ring = Self {
            right: round.map(|(_, direction)| direction.x),
            ahead: round.map(|(_, direction)| -direction.z),
            buses: round.map(|(bus, _)| bus),
            count: ring.len(),
            // Games were tuned on OpenAL Soft, where 6.1 is 2.3 dB quieter than the other layouts, and 7.1.4 is 3.2 dB.
            level: match layout {
                Channels::Surround61 => 0.767,
                Channels::Surround714 => 0.692,
                _ => 1.0,
            },
            // In OpenAL Soft, what is alike on both sides is 1.4 dB stronger than two separate speakers make it, and
            // 2.2 dB on quad. This much crosstalk gives the same loudness, and one side alone keeps its power.
            stereo: if layout == Channels::Quad { [0.933, 0.36] } else { [0.98, 0.2] },
            fields: FieldMatrix::default(),
        };
        let pan = |direction, gains: &mut Gains| ring.pan(direction, 0.0, 1.0, gains);
        ring.fields = FieldMatrix::flat(layout.count().min(MOST_SPEAKERS), ring.level, &pan);
        ring
    }

    pub fn level(&self) -> f32 {
        self.level
    }

    /// Adds a side of a stereo buffer. The front left and right speakers are the first two buses.
    pub fn add_stereo_side(&self, side: Speaker, gain: f32, gains: &mut Gains) {
        let [own, other] = self.stereo;
        let pair = if side == Speaker::FrontLeft { [own, other] } else { [other, own] };
        gains.add_from(0, &pair, gain * self.level);
    }

    /// Pans a sound into `gains`, which must be clear.
    #[inline]
    pub fn pan(&self, direction: Vec3, spread: f32, gain: f32, gains: &mut Gains) {
        let (right, ahead) = (direction.x, -direction.z);
        // The sine of the angle from each speaker clockwise to the sound: the pair is where it turns negative.
        let past = |index: usize| self.ahead[index] * right - self.right[index] * ahead;
        let beyond = (0..MOST_SPEAKERS).fold(0u32, |bits, index| bits | u32::from(past(index) >= 0.0) << index);
        let pair = (beyond & !(beyond >> 1)).trailing_zeros() as usize % MOST_SPEAKERS;
        let (first, second) = (past(pair + 1).abs(), past(pair).abs());
        let share = (first + second + f32::MIN_POSITIVE).recip();
        let buses = [pair, pair + 1].map(|index| usize::from(self.buses[index]) % MOST_SPEAKERS);
        let gain = gain * self.level;
        // The square of the elevation's cosine.
        let flatness = right * right + ahead * ahead;
        if spread == 0.0 && flatness >= PAIRED_WITHIN * PAIRED_WITHIN {
            gains.mask = 1 << buses[0] | 1 << buses[1];
            gains.values[buses[0]] = gain * (first * share).sqrt();
            gains.values[buses[1]] = gain * (second * share).sqrt();
            return;
        }
        // The part of a sound that is overhead, below or spread out plays from all the speakers, at half the power.
        let [omni, sharp, ..] = place::blur(spread);
        let paired = (flatness.sqrt() / PAIRED_WITHIN).min(1.0) * (sharp / omni).powi(2);
        let even = (1.0 - paired).max(0.0) / (2 * self.count) as f32;
        let all_round = gain * omni * even.sqrt();
        for &bus in &self.buses[..self.count] {
            gains.add(bus.into(), all_round);
        }
        for (bus, part) in buses.into_iter().zip([first, second]) {
            gains.mask |= 1 << bus;
            gains.values[bus] = gain * omni * (even + paired * part * share).sqrt();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ambisonics::{self, MAX_BUFFER_ORDER};
    use super::*;

    /// The power in dB, and how many degrees the energy vector is off `direction`.
    fn heard(layout: Channels, gains: &Gains, direction: Vec3) -> (f32, f32) {
        let powers = layout.speakers().iter().enumerate().map(|(bus, speaker)| (gains.of(bus).powi(2), *speaker));
        let vector = powers.clone().fold(Vec3::ZERO, |sum, (p, s)| sum + speakers::direction_in(layout, s) * p);
        let off = vector.cross(direction).y.atan2(vector.dot(direction)).abs().to_degrees();
        (10.0 * powers.map(|(power, _)| power).sum::<f32>().log10(), off)
    }

    #[test]
    fn sounds_and_fields_come_from_where_they_are_at_even_power() {
        for layout in [Channels::Quad, Channels::Surround51, Channels::Surround61, Channels::Surround71] {
            let ring = Ring::new(layout);
            for degrees in (0..360).step_by(5) {
                let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
                let (direction, mut gains) = (speakers::on_horizon(sine, cosine), Gains::SILENT);
                ring.pan(direction, 0.0, 1.0 / ring.level, &mut gains);
                let (power, off) = heard(layout, &gains, direction);
                assert!(power.abs() < 0.01 && off < 0.01, "{layout:?} at {degrees}°: {power} dB, {off}° off");
                for order in 1..=MAX_BUFFER_ORDER {
                    gains.clear();
                    ring.fields.decode(&ambisonics::harmonics(direction), order, 1.0 / ring.level, &mut gains);
                    let (power, off) = heard(layout, &gains, direction);
                    assert!(power.abs() < 2.0 && off < 25.0, "{layout:?} {order} at {degrees}°: {power} dB, {off}°");
                }
            }
        }
    }
}
