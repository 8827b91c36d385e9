//! The reverb's output: its parts get their levels and their pan. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{MixMatrix, Span, load, load_all};
use super::diffuser::Diffuser;
use super::echo::CyclicEcho;
use super::parameters;
use super::tail::{self, LateTail};
use crate::dispatch;
use crate::effects::field::{AXIS_GAIN, Field};
use crate::kernels::{Floats, InstructionSet, level, vectors};
use crate::spatial::Vec3;
use fearless_simd::prelude::*;

/// The burst is given the energy of this many more seconds than it lasts, so that the late reverb starts as strongly as
/// OpenAL Soft's. A room that decays in less than `LIVE_DECAY` seconds gets less, or it would seem to decay too fast.
const FORWARD_SECONDS: f32 = 0.065;
const LIVE_DECAY: f32 = 1.5;

/// A gain, and a pull of the whole field toward one direction.
#[derive(Clone, Copy, Default)]
struct FieldPan {
    /// What the omnidirectional channel adds to each channel.
    toward: [f32; 4],
    /// The gain of each directional channel on itself.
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
    fn add<S: Simd, V: Floats<S>>(self, corners: [V; 4], sum: &mut [V; 4]) {
        let field = MixMatrix::TO_FIELD.apply(corners);
        for channel in 0..4 {
            sum[channel] = field[0].mul_add(self.toward[channel], sum[channel]);
            if channel > 0 {
                sum[channel] = field[channel].mul_add(self.kept, sum[channel]);
            }
        }
    }
}

/// The four corners of each part of the reverb. The echo's lines hold the burst as well as its repeats.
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
    pub fn new(room: &Acoustics, diffuser: &Diffuser, tail: &LateTail, echo: &CyclicEcho, boost: f32) -> Self {
        let settings = room.settings;
        // The matrices to the corners and back each double the sound.
        let gain = boost * settings.float(parameters::GAIN) / 4.0;
        let pan = |vector, name, more: f32| FieldPan::new(settings.vector(vector), gain * settings.float(name) * more);

        let forward = FORWARD_SECONDS * (room.decay_times[1] / LIVE_DECAY).min(1.0).powi(2);
        // The share of the late reverb's energy that is the tail's, and not the burst's.
        let in_tail = tail::TRIP_SECONDS * tail.energy;
        let left = in_tail / (tail::BURST_SECONDS + forward + in_tail);
        // The tail makes room for the echo, down to half of its energy.
        let tail_share = left - echo.share.min(left) / 2.0;
        let level = (room.late_energy() / (diffuser.energy * (1.0 - left + tail_share + echo.share))).sqrt();
        let tail = (tail_share / tail.energy).sqrt();
        let echo = (echo.share / echo.energy).sqrt();
        Self {
            early: pan(parameters::REFLECTIONS_PAN, parameters::REFLECTIONS_GAIN, 1.0),
            late: pan(parameters::LATE_REVERB_PAN, parameters::LATE_REVERB_GAIN, level),
            burst: (1.0 - left).sqrt() - echo,
            tail,
            echo,
        }
    }

    /// Whether the late gain is so low that the output may be silent while the lines still hold sound.
    pub fn hides_tail(&self) -> bool {
        self.late.toward[0] < 1e-3
    }

    #[inline(never)]
    pub fn run(self, parts: ReverbParts, output: &mut Field, frames: usize) {
        dispatch!(level(), move simd => self.run_with(simd, parts, output, frames));
    }

    #[inline(always)]
    fn run_with<S: InstructionSet>(self, simd: S, parts: ReverbParts, output: &mut Field, frames: usize) {
        for at in vectors(simd, frames) {
            let mut late = load_all(simd, parts.burst, at);
            for (corner, late) in late.iter_mut().enumerate() {
                *late = load(simd, parts.tail[corner], at).mul_add(self.tail, *late * self.burst);
                if let Some(echo) = parts.echo {
                    *late = load(simd, echo[corner], at).mul_add(self.echo, *late);
                }
            }
            // The matrix to the field would undo the late reverb's last mix, and each channel of the field would hear
            // only one line. With a corner inverted, each hears all four.
            late[2] = -late[2];
            let mut sum = [S::Floats::splat(simd, 0.0); 4];
            self.late.add(late, &mut sum);
            self.early.add(load_all(simd, parts.early, at), &mut sum);
            for (output, sum) in output.iter_mut().zip(sum) {
                output.store(at, sum);
            }
        }
    }
}
