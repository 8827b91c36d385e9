//! The effects. Each has one file or folder, with its parameter table and its processing side by side.

#[macro_use]
mod settings;

pub mod autowah;
mod change;
pub mod chorus;
pub mod compressor;
pub mod convolution;
pub mod dedicated;
pub mod distortion;
pub mod echo;
pub mod equalizer;
mod field;
pub mod frequency_shifter;
pub mod pitch_shifter;
pub mod reverb;
pub mod ring_modulator;
#[cfg(test)]
mod tests;
pub mod vocal_morpher;

pub use reverb::{PRESETS, Preset};
pub use settings::{EffectSettings, Parameter, Shape};

use crate::kernels::Block;
use crate::pcm::{Clip, Format};
use crate::spatial::{FIELD_CHANNELS, Place};
use std::any::Any;

/// The most channels that an effect returns.
pub const MAX_RETURNS: usize = 8;

/// The greatest gain of a feedback loop. A program may ask for 1, but the sound must still die away.
const MOST_FEEDBACK: f32 = 0.99;
/// The fewest frames in a feedback loop: more than a vector, with the taps that interpolate it.
const SHORTEST_LOOP: usize = 24;

/// Every type of effect.
pub const KINDS: &[&EffectKind] = &[
    &NULL,
    &reverb::STANDARD,
    &reverb::EAX,
    &chorus::CHORUS,
    &chorus::FLANGER,
    &distortion::KIND,
    &echo::KIND,
    &frequency_shifter::KIND,
    &vocal_morpher::KIND,
    &pitch_shifter::KIND,
    &ring_modulator::KIND,
    &autowah::KIND,
    &compressor::KIND,
    &equalizer::KIND,
    &dedicated::DIALOGUE,
    &dedicated::LOW_FREQUENCY,
    &convolution::KIND,
];

/// The effect of a new object, which returns nothing.
pub static NULL: EffectKind = EffectKind { name: "null", parameters: &[], build: |_| None };

/// A type of effect. Each is a `static`, and is equal only to itself.
pub struct EffectKind {
    /// No two types have the same name.
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Makes the processor, with all the memory that any legal settings need. `None` stands for silence.
    pub build: fn(&Setup) -> Option<Box<dyn Effect>>,
}

impl PartialEq for EffectKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What a processor is built for. When any of it changes, the slot gets a new processor.
pub struct Setup<'a> {
    /// The device's frames a second.
    pub rate: u32,
    /// The user's gain on the output of every reverb.
    pub reverb_gain: f32,
    /// The slot's buffer, and the format that it has now: B-format can be laid out anew after it is loaded.
    pub response: Option<(&'a Clip, Format)>,
}

/// The processing of an effect. It is built and dropped on a calling thread, but every method runs on the mixer's:
/// none may block, allocate or free. Not every processor flushes denormals there, so whatever is
/// recursive comes to rest through `kernels::denormals`.
pub trait Effect: Any + Send {
    /// Takes new settings. The first call comes before any sound and applies at once; later ones must not click.
    fn update(&mut self, settings: &EffectSettings);

    /// How many of the input field's channels are read: 1 if only the omnidirectional one, so that voices can
    /// spare themselves the others. It never changes.
    fn inputs(&self) -> usize;

    /// Where each returned channel is heard. The mixer reads this after each update, and ramps any change.
    fn places(&self) -> &[Place];

    /// Turns `frames` (1 to `BLOCK`) of input into as many in one block for each of `places`, overwriting them.
    fn process(&mut self, input: &[Block; FIELD_CHANNELS], output: &mut [Block; MAX_RETURNS], frames: usize);

    /// The longest run of frames for which the output may be silent while sound is still on its way through. After
    /// that long with neither input nor output, the slot sleeps until there is input again.
    fn longest_gap(&self) -> usize;

    /// Prefetches the memory that the next block will use. Only an effect with long delay lines needs this.
    fn prefetch(&self) {}

    /// How a reverb's room weakens what distant sources send to it.
    fn room(&self) -> Option<Room> {
        None
    }
}

/// The reverb parameters that bear on the sends of sources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub rolloff_factor: f32,
    /// Seconds.
    pub decay_time: f32,
    pub air_absorption_gain_hf: f32,
}
