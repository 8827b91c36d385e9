//! Periodic waves from -1 to 1, for sweeps and carriers. Run by the mixer.

use super::{Block, Floats, InstructionSet, Ints, level, vectors};
use crate::dispatch;
use fearless_simd::prelude::*;

/// The phase is a 32-bit fraction of a turn, so it is the same however time is cut into blocks.
const TURN: f64 = (1u64 << 32) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wave {
    #[default]
    Sine,
    /// Rises from -1 in the first half of a turn.
    Triangle,
    /// Rises through the whole turn.
    Sawtooth,
    /// 1 in the first half of a turn.
    Square,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Oscillator {
    wave: Wave,
    phase: i32,
    step: i32,
    /// The reciprocal of the turns that half of a jump takes.
    sharpness: f32,
}

fn fixed(turns: f32) -> i32 {
    (f64::from(turns) * TURN) as i64 as i32
}

impl Oscillator {
    /// Keeps the phase. `frequency` is a fraction of the rate. Jumps are rounded over `rounding` frames to either
    /// side: one is enough to keep most of a carrier's harmonics from folding back.
    pub fn tune(&mut self, wave: Wave, frequency: f32, rounding: f32) {
        let sharpness = (frequency * rounding).clamp(1e-9, 0.25).recip();
        *self = Self { wave, phase: self.phase, step: fixed(frequency), sharpness };
    }

    /// Writes the next `frames` of the wave, `lead` turns ahead of the phase.
    #[inline(never)]
    pub fn fill(&self, lead: f32, output: &mut Block, frames: usize) {
        dispatch!(level(), simd => self.fill_with(simd, lead, output, frames));
    }

    #[inline(always)]
    fn fill_with<S: InstructionSet>(self, simd: S, lead: f32, output: &mut Block, frames: usize) {
        let mut phases =
            Ints::<S>::from_fn(simd, |lane| lane as i32) * self.step + self.phase.wrapping_add(fixed(lead));
        for at in vectors(simd, frames) {
            let turns = phases.to_float::<S::Floats>() * TURN.recip() as f32;
            let values = match self.wave {
                Wave::Sine => sine(turns),
                Wave::Triangle => turns.abs().mul_add(4.0, -1.0),
                Wave::Sawtooth => turns + turns - self.jump(turns.abs()).copysign(turns),
                Wave::Square => self.jump(from_crossing(turns)).copysign(turns),
            };
            output.store(at, values);
            phases += self.step.wrapping_mul(S::LANES as i32);
        }
    }

    /// Half of a rounded jump, from 0 to 1, `turns` from its middle.
    #[inline(always)]
    fn jump<S: Simd, V: Floats<S>>(&self, turns: V) -> V {
        let progress = (turns * self.sharpness).min(1.0);
        progress * (-progress + 2.0)
    }

    /// Ends a block of `frames`.
    pub fn advance(&mut self, frames: usize) {
        self.phase = self.phase.wrapping_add(self.step.wrapping_mul(frames as i32));
    }
}

/// The distance to the nearest whole or half turn.
#[inline(always)]
fn from_crossing<S: Simd, V: Floats<S>>(turns: V) -> V {
    -(turns.abs() - 0.25).abs() + 0.25
}

/// The sine of -0.5 to 0.5 turns, to within 1e-6.
#[inline(always)]
pub fn sine<S: Simd, V: Floats<S>>(turns: V) -> V {
    let x = from_crossing(turns).copysign(turns);
    let square = x * x;
    square.mul_add(-70.993_43, 81.340_77).mul_add(square, -41.337_143).mul_add(square, 6.283_164) * x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::BLOCK;

    #[test]
    fn each_wave_has_its_shape_away_from_its_jumps() {
        type Formula = fn(f32) -> f32;
        let shapes: [(Wave, Formula); 4] = [
            (Wave::Sine, |turns| (std::f32::consts::TAU * turns).sin()),
            (Wave::Triangle, |turns| 1.0 - (4.0 * turns - 2.0).abs()),
            (Wave::Sawtooth, |turns| 2.0 * turns - 1.0),
            (Wave::Square, |turns| (0.5 - turns).signum()),
        ];
        for (wave, shape) in shapes {
            let (mut oscillator, mut block) = (Oscillator::default(), Block::SILENT);
            oscillator.tune(wave, 1.0 / 128.0, 1.0);
            oscillator.advance(3);
            oscillator.fill(0.25, &mut block, BLOCK);
            for frame in (0..BLOCK).filter(|frame| (frame + 35) % 64 != 0) {
                let expected = shape(((frame + 35) % 128) as f32 / 128.0);
                assert!((block[frame] - expected).abs() < 2e-6, "{wave:?} at {frame}: {}", block[frame]);
            }
        }
    }
}
