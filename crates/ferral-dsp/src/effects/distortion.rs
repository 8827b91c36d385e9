//! Distortion: a resonant low-pass, soft clipping and a band-pass, at four times the rate so that few harmonics fold
//! back. Each corner of the field clips on its own. Run by the mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::dispatch;
use crate::kernels::{BLOCK, Corner, Section, StateVariableFilter, level, vectors};
use crate::spatial::FIELD_CHANNELS;
use fearless_simd::prelude::*;

parameters! {
    EDGE = float(0.0, 1.0, 0.2);
    GAIN = float(0.01, 1.0, 0.05);
    LOWPASS_CUTOFF = float(80.0, 24000.0, 8000.0);
    EQCENTER = float(80.0, 24000.0, 3600.0);
    EQBANDWIDTH = float(80.0, 24000.0, 3600.0);
}

pub static KIND: EffectKind =
    EffectKind { name: "distortion", parameters: PARAMETERS, build: |setup| Distortion::default().build(setup) };

const OVERSAMPLING: usize = 4;
/// The frames that are oversampled at a time: they fit a block, in whole steps of the filters.
const RUN: usize = BLOCK / OVERSAMPLING / 3 * 3;
/// An octave's width, as a fraction of its centre.
const OCTAVE: f32 = 0.67;

#[derive(Clone, Copy, Default)]
struct Distortion {
    low_pass: StateVariableFilter<FIELD_CHANNELS>,
    /// The clipper's gain on quiet sound. Its gain at full scale is always 1.
    drive: f32,
    band_pass: StateVariableFilter<FIELD_CHANNELS>,
}

impl Tunable for Distortion {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let corner = |name| Corner::from(settings.float(name) / (rate * OVERSAMPLING as f32));
        let (cutoff, centre) = (corner(LOWPASS_CUTOFF), corner(EQCENTER));
        // The gain makes up for the zeros that oversampling puts between the samples.
        self.low_pass.tune(Section::low_pass(cutoff, cutoff.damping(0.5 / OCTAVE)).scaled(OVERSAMPLING as f32));

        let edge = (settings.float(EDGE) * std::f32::consts::FRAC_PI_2).sin().min(0.99);
        self.drive = ((1.0 + edge) / (1.0 - edge)).powi(3);

        let octaves = settings.float(EQBANDWIDTH) / (settings.float(EQCENTER) * OCTAVE);
        // OpenAL Soft inverts the sound, which matters to its sum with the dry sound.
        let gain = -settings.float(GAIN);
        self.band_pass.tune(Section::band_pass(centre, centre.damping(octaves)).scaled(gain));
    }
}

impl FieldEffect for Distortion {
    fn process(&mut self, input: &Field, output: &mut Field, [outer, inner]: &mut Scratch, frames: usize) {
        field::to_corners(input, output, frames);
        for start in (0..frames).step_by(RUN) {
            let run = start..frames.min(start + RUN);
            let samples = OVERSAMPLING * run.len();
            for (slow, fast) in output.iter().zip(&mut *outer) {
                for (&sample, group) in slow[run.clone()].iter().zip(fast.as_chunks_mut().0) {
                    *group = [sample, 0.0, 0.0, 0.0];
                }
            }
            self.low_pass.run(outer, inner, 0..samples);
            clip(inner, self.drive, samples);
            self.band_pass.run(inner, outer, 0..samples);
            for (slow, fast) in output.iter_mut().zip(&*outer) {
                for (sample, group) in slow[run.clone()].iter_mut().zip(fast.as_chunks::<OVERSAMPLING>().0) {
                    *sample = group[0];
                }
            }
        }
        field::copy(output, inner, frames);
        field::from_corners(inner, output, frames);
    }
}

fn clip(corners: &mut Field, drive: f32, samples: usize) {
    dispatch!(level(), move simd => for corner in corners {
        for at in vectors(simd, samples) {
            let sound = corner.load(simd, at);
            corner.store(at, sound * drive / sound.abs().mul_add(drive - 1.0, 1.0));
        }
    });
}
