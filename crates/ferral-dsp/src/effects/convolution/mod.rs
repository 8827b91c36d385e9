//! `AL_SOFTX_convolution_effect`: the slot's buffer is the impulse response of a room, or of anything else. Built by
//! a calling thread, run by the mixer.

mod convolver;
mod partitions;
mod response;
#[cfg(target_family = "wasm")]
pub mod transfer;

use super::change::{Change, Tunable};
use super::field::{self, Field};
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, Setup};
use crate::dispatch;
use crate::kernels::{Block, boxed_array, level, vectors};
use crate::spatial::{FIELD_CHANNELS, Orientation, Place, Vec3, ambisonics};
use convolver::{Convolver, first_tick};
use fearless_simd::prelude::*;
use partitions::TICK;

parameters! {
    ORIENTATION = vector(&[0.0, 0.0, -1.0, 0.0, 1.0, 0.0]);
}

pub static KIND: EffectKind =
    EffectKind { name: "convolution", parameters: PARAMETERS, build: ConvolutionEffect::build };

const FADE_SECONDS: f32 = 0.01;

pub struct ConvolutionEffect {
    convolver: Convolver,
    outline: Outline,
    /// For a response that is a sound field: its rotation, and the blocks that hold the field before it is rotated.
    rotation: Option<(Change<FieldRotation>, Box<Field>)>,
}

/// What is known of the responses before any is transformed.
#[derive(Default)]
pub struct Outline {
    /// For each response, where it is heard, and the frames of it that are applied directly.
    pub places: Vec<Place>,
    pub first_ticks: Vec<FirstTick>,
    /// The length of the longest response, in frames.
    pub length: usize,
}

pub type FirstTick = [f32; TICK];

impl ConvolutionEffect {
    fn build(setup: &Setup) -> Option<Box<dyn Effect>> {
        let (places, responses): (Vec<_>, Vec<_>) = response::parts(setup.response?, setup.rate).into_iter().unzip();
        let length = responses.iter().map(Vec::len).max()?;
        let first_ticks = responses.iter().map(|response| first_tick(response)).collect();
        let mut effect = Self::unfilled(Outline { places, first_ticks, length }, setup.rate)?;
        effect.convolver.fill(&responses, length);
        Some(effect)
    }

    /// An effect that cannot run until its convolver has been filled, or `None` if there is no memory for it.
    pub fn unfilled(outline: Outline, rate: u32) -> Option<Box<Self>> {
        let convolver = Convolver::unfilled(&outline.first_ticks, outline.length)
            .inspect_err(|error| log::error!("no memory for a response of {} frames: {error}", outline.length))
            .ok()?;
        let components = std::array::from_fn(|index| match outline.places.get(index) {
            Some(&Place::Field(component)) => Some(component),
            _ => None,
        });
        let is_field = components[0].is_some();
        let rotation = is_field.then(|| {
            let untuned = FieldRotation { components, ..FieldRotation::default() };
            (Change::new(&untuned, rate, FADE_SECONDS), boxed_array(Block::SILENT))
        });
        Some(Box::new(Self { convolver, outline, rotation }))
    }
}

impl Effect for ConvolutionEffect {
    fn update(&mut self, settings: &EffectSettings) {
        if let Some((rotation, _)) = &mut self.rotation {
            rotation.update(settings);
        }
    }

    fn inputs(&self) -> usize {
        1
    }

    fn places(&self) -> &[Place] {
        if self.rotation.is_some() { &field::PLACES } else { &self.outline.places }
    }

    fn process(&mut self, input: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let Some((rotation, recorded)) = &mut self.rotation else {
            return self.convolver.run(&input[0][..frames], output);
        };
        self.convolver.run(&input[0][..frames], &mut **recorded);
        let (output, before) = field::returned(output);
        let fade = rotation.advance(frames);
        rotation.now.run(recorded, output, frames);
        if let Some(fade) = fade {
            rotation.before.run(recorded, before, frames);
            fade.blend(before, output, frames);
        }
    }

    fn longest_gap(&self) -> usize {
        self.convolver.memory(self.outline.length)
    }
}

/// Rotates the field that a response makes, so that it faces the way that `ORIENTATION` says.
#[derive(Clone, Copy, Default)]
struct FieldRotation {
    /// Which component each of the convolver's outputs is.
    components: [Option<u8>; FIELD_CHANNELS],
    /// What each of them adds to each component that is heard.
    weights: [[f32; FIELD_CHANNELS]; FIELD_CHANNELS],
}

impl Tunable for FieldRotation {
    fn tune(&mut self, settings: &EffectSettings, _rate: f32) {
        let vectors = settings.vector(ORIENTATION).as_chunks().0;
        let orientation = Orientation { at: vectors[0].into(), up: vectors[1].into() };
        let rotation = ambisonics::Rotation::new(orientation, &Vec3::AXES);
        self.weights = self.components.map(|component| {
            let mut field = ambisonics::SILENCE;
            component.inspect(|&component| rotation.add(component.into(), 1.0, &mut field));
            ambisonics::first_order_of(&field)
        });
    }
}

impl FieldRotation {
    #[inline(never)]
    fn run(&self, recorded: &Field, output: &mut Field, frames: usize) {
        dispatch!(level(), simd => for (component, output) in output.iter_mut().enumerate() {
            for at in vectors(simd, frames) {
                let mut sum = recorded[0].load(simd, at) * self.weights[0][component];
                for (recorded, weights) in recorded.iter().zip(&self.weights).skip(1) {
                    sum = recorded.load(simd, at).mul_add(weights[component], sum);
                }
                output.store(at, sum);
            }
        });
    }
}
