//! The way out of the room: the parts of the reverb get their levels and their pan. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{MixMatrix, Span, load, load_all};
use super::echo::CyclicEcho;
use super::parameters;
use super::tail::LateTail;
use crate::dispatch;
use crate::effects::field::{AXIS_GAIN, Field};
use crate::kernels::{level, vectors};
use crate::spatial::Vec3;
use fearless_simd::{f32x8, prelude::*};

/// The tail has the energy that is left after this many seconds in the largest room, and the burst has the rest. The
/// first is the burst's own length, which suits a dead room. The second makes a live one as forward as OpenAL Soft's.
const BURST_SECONDS: (f32, f32) = (0.05, 0.1);

/// A gain, and a pull of the whole field toward one direction.
#[derive(Clone, Copy, Default)]
struct FieldPan {
    /// What the omnidirectional channel adds to each channel.
    toward: [f32; 4],
    /// What the others keep of themselves.
    kept: f32,
}

impl FieldPan {
    /// The vector is left-handed, as in EAX: +z is ahead. At a length of 1 or more all the sound comes from there.
    fn new(vector: &[f32], gain: f32) -> Self {
        let (direction, length) = Vec3::new(vector[0], vector[1], vector[2]).split();
        let focus = length.min(1.0);
        let pull = gain * focus * AXIS_GAIN;
        Self { toward: [gain, -pull * direction.x, pull * direction.y, pull * direction.z], kept: gain * (1.0 - focus) }
    }

    #[inline(always)]
    fn add<S: Simd>(self, corners: [f32x8<S>; 4], sum: &mut [f32x8<S>; 4]) {
        let field = MixMatrix::TO_FIELD.apply(corners);
        for channel in 0..4 {
            sum[channel] = field[0].mul_add(self.toward[channel], sum[channel]);
            if channel > 0 {
                sum[channel] = field[channel].mul_add(self.kept, sum[channel]);
            }
        }
    }
}

/// The corners of each part. The tail and the echo both have the burst in them.
#[derive(Clone, Copy)]
pub struct ReverbParts<'a> {
    pub early: [&'a Span; 4],
    pub burst: [&'a Span; 4],
    pub tail: [&'a Span; 4],
    pub echo: Option<[&'a Span; 4]>,
}

#[derive(Clone, Copy, Default)]
pub struct OutputMix {
    early: FieldPan,
    late: FieldPan,
    burst: f32,
    tail: f32,
    echo: f32,
}

impl OutputMix {
    pub fn new(room: &Acoustics, tail: &LateTail, echo: &CyclicEcho) -> Self {
        let settings = room.settings;
        // The matrices to the corners and back each double the sound.
        let gain = settings.float(parameters::GAIN) / 4.0;
        let pan = |vector, name, more: f32| FieldPan::new(settings.vector(vector), gain * settings.float(name) * more);

        let left =
            room.remaining((BURST_SECONDS.0 * (room.size + room.decay_times[1])).min(BURST_SECONDS.1 * room.size));
        // The tail makes room for the echo, down to half of its energy.
        let tail_share = left - echo.share.min(left) / 2.0;
        let level = (room.late_energy() / (1.0 - left + tail_share + echo.share)).sqrt();
        let (tail, echo) = ((tail_share / tail.energy).sqrt(), (echo.share / echo.energy).sqrt());
        Self {
            early: pan(parameters::REFLECTIONS_PAN, parameters::REFLECTIONS_GAIN, 1.0),
            late: pan(parameters::LATE_REVERB_PAN, parameters::LATE_REVERB_GAIN, level),
            burst: (1.0 - left).sqrt() - tail - echo,
            tail,
            echo,
        }
    }

    /// Whether the tail can be so quiet that its silence says nothing of what the lines hold.
    pub fn hides_tail(&self) -> bool {
        self.late.toward[0] < 1e-3
    }

    #[inline(never)]
    pub fn run(self, parts: ReverbParts, output: &mut Field, frames: usize) {
        dispatch!(level(), simd => self.run_with(simd, parts, output, frames));
    }

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S, parts: ReverbParts, output: &mut Field, frames: usize) {
        for at in vectors(frames) {
            let mut late = load_all(simd, parts.burst, at);
            for (corner, late) in late.iter_mut().enumerate() {
                *late = load(simd, parts.tail[corner], at).mul_add(self.tail, *late * self.burst);
                if let Some(echo) = parts.echo {
                    *late = load(simd, echo[corner], at).mul_add(self.echo, *late);
                }
            }
            let mut sum = [f32x8::splat(simd, 0.0); 4];
            self.late.add(late, &mut sum);
            self.early.add(load_all(simd, parts.early, at), &mut sum);
            for (output, sum) in output.iter_mut().zip(sum) {
                output.store(at, sum);
            }
        }
    }
}
