//! The chorus and the flanger, which differ only in their tables: a swept delay on each side, with feedback. Run by
//! the mixer.

use super::change::{Change, Fade, Tunable};
use super::field::{self, Field};
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, MOST_FEEDBACK, SHORTEST_LOOP, Setup};
use crate::dispatch;
use crate::kernels::{Block, Delay, Delays, Floats, InstructionSet, Oscillator, Wave, denormals, level, vectors};
use crate::spatial::{FIELD_CHANNELS, Place};
use fearless_simd::prelude::*;

// Values of `WAVEFORM`.
const SINUSOID: i32 = 0;
const TRIANGLE: i32 = 1;

parameters! {
    WAVEFORM = integer(0, 1, TRIANGLE);
    PHASE = integer(-180, 180, 90);
    RATE = float(0.0, 10.0, 1.1);
    DEPTH = float(0.0, 1.0, 0.1);
    FEEDBACK = float(-1.0, 1.0, 0.25);
    DELAY = float(0.0, LONGEST_SECONDS, 0.016);
}

pub static CHORUS: EffectKind = EffectKind { name: "chorus", parameters: PARAMETERS, build };

/// The same rows as the chorus has, in the same order, so that one processor reads either table.
pub mod flanger {
    use super::TRIANGLE;

    parameters! {
        WAVEFORM = integer(0, 1, TRIANGLE);
        PHASE = integer(-180, 180, 0);
        RATE = float(0.0, 10.0, 0.27);
        DEPTH = float(0.0, 1.0, 1.0);
        FEEDBACK = float(-1.0, 1.0, -0.5);
        DELAY = float(0.0, 0.004, 0.002);
    }
}

pub static FLANGER: EffectKind = EffectKind { name: "flanger", parameters: flanger::PARAMETERS, build };

/// The greatest mean delay. A sweep of full depth reaches twice as far.
const LONGEST_SECONDS: f32 = 0.016;
/// A new delay is reached by gliding, which bends the pitch less the longer it takes.
const GLIDE_SECONDS: f32 = 0.04;

fn build(setup: &Setup) -> Option<Box<dyn Effect>> {
    let longest = (2.0 * LONGEST_SECONDS * setup.rate as f32) as usize + SHORTEST_LOOP;
    Some(Box::new(Chorus {
        sweep: Change::new(&DelaySweep::default(), setup.rate, GLIDE_SECONDS),
        lines: std::array::from_fn(|_| Delay::new(longest)),
        longest,
    }))
}

#[derive(Clone, Copy, Default)]
struct DelaySweep {
    oscillator: Oscillator,
    /// The phase by which the right side's sweep leads the left's, in cycles.
    lead: f32,
    /// The mean delay, and how far the sweep goes to either side of it, in frames.
    delay: f32,
    depth: f32,
    feedback: f32,
    gain: f32,
}

impl Tunable for DelaySweep {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let sine = settings.integer(WAVEFORM) == SINUSOID;
        let wave = if sine { Wave::Sine } else { Wave::Triangle };
        self.oscillator.tune(wave, settings.float(RATE) / rate, 0.0);
        self.lead = settings.float(PHASE) / 360.0;
        self.delay = (settings.float(DELAY) * rate).max(SHORTEST_LOOP as f32);
        self.depth = (settings.float(DEPTH) * self.delay).min(self.delay - SHORTEST_LOOP as f32);
        self.feedback = settings.float(FEEDBACK).clamp(-MOST_FEEDBACK, MOST_FEEDBACK);
        // In OpenAL Soft feedback makes no repeats but scales the sound by about 1 + feedback. The repeats here
        // add up to that loudness, so that a mix keeps its balance.
        self.gain = (1.0 + self.feedback).max(0.5) * (1.0 - self.feedback * self.feedback).sqrt();
    }
}

impl DelaySweep {
    /// The delay, the feedback and the gain where the wave has these values.
    #[inline(always)]
    fn controls<S: Simd, V: Floats<S>>(&self, wave: V) -> [V; 3] {
        [wave.mul_add(self.depth, self.delay), V::splat(wave.token(), self.feedback), V::splat(wave.token(), self.gain)]
    }
}

struct Chorus {
    sweep: Change<DelaySweep>,
    /// One for each corner of the field: see `field::to_corners`.
    lines: [Delay; FIELD_CHANNELS],
    longest: usize,
}

impl Chorus {
    /// Delays the corners in place. `waves` is scratch, for the oscillators' output.
    #[inline(always)]
    fn delay<S: InstructionSet>(
        &mut self,
        simd: S,
        corners: &mut Field,
        waves: &mut Field,
        fade: Option<Fade>,
        frames: usize,
    ) {
        let now = *self.sweep.now;
        let before = *self.sweep.before;
        let [wave, old_wave, ..] = waves;
        let sides = self.lines.as_chunks_mut::<2>().0.iter_mut().zip(corners.as_chunks_mut::<2>().0);
        for ((lines, corners), side) in sides.zip([0.0, 1.0]) {
            now.oscillator.fill(side * now.lead, wave, frames);
            if fade.is_some() {
                before.oscillator.fill(side * before.lead, old_wave, frames);
            }
            let [first, second] = lines;
            let mut lines = [first.block(), second.block()];
            for at in vectors(simd, frames) {
                let mut controls = now.controls(wave.load(simd, at));
                if let Some(fade) = fade {
                    for (control, old) in controls.iter_mut().zip(before.controls(old_wave.load(simd, at))) {
                        *control = fade.later(at).between(old, *control);
                    }
                }
                let [delays, feedback, gain] = controls;
                let late = Delays::new(delays).read(simd, &lines, at);
                for ((line, corner), late) in lines.iter_mut().zip(&mut *corners).zip(late) {
                    line.write(at, denormals::flush_lanes(late.mul_add(feedback, corner.load(simd, at))));
                    corner.store(at, late * gain);
                }
            }
        }
    }
}

impl Effect for Chorus {
    fn update(&mut self, settings: &EffectSettings) {
        self.sweep.update(settings);
    }

    fn inputs(&self) -> usize {
        FIELD_CHANNELS
    }

    fn places(&self) -> &[Place] {
        &field::PLACES
    }

    fn process(&mut self, input: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let (output, corners) = field::returned(output);
        let fade = self.sweep.advance(frames);
        field::to_corners(input, corners, frames);
        dispatch!(level(), simd => self.delay(simd, corners, output, fade, frames));
        field::from_corners(corners, output, frames);
        self.lines.iter_mut().for_each(|line| line.advance(frames));
        self.sweep.now.oscillator.advance(frames);
        self.sweep.before.oscillator.advance(frames);
    }

    fn longest_gap(&self) -> usize {
        // Long enough for the lines to empty, and for a glide that waits for another to end.
        3 * self.longest
    }
}
