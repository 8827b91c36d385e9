//! What the effects that keep a sound's direction have in common: a first-order field goes in, and one comes out.
//! Run by the mixer.

use super::change::{Change, Tunable};
use super::{Effect, EffectSettings, MAX_RETURNS, Setup};
use crate::dispatch;
use crate::kernels::{Block, MAX_LANES, boxed_array, level, vectors};
use crate::spatial::{FIELD_CHANNELS, Place, ambisonics};

pub type Field = [Block; FIELD_CHANNELS];

pub const PLACES: [Place; FIELD_CHANNELS] = [Place::Field(0), Place::Field(1), Place::Field(2), Place::Field(3)];
/// The gain of a directional channel for a sound on its axis.
pub const AXIS_GAIN: f32 = ambisonics::SQRT_3;

const FADE_SECONDS: f32 = 0.01;
/// Long enough for a fade that waits for another, and for half a cycle of the lowest sound.
const GAP_SECONDS: f32 = 0.03;

/// The first `COUNT` fields of a run of blocks.
#[inline]
pub fn fields<const COUNT: usize>(blocks: &mut [Block]) -> &mut [Field; COUNT] {
    blocks.as_chunks_mut().0.first_chunk_mut().expect("the blocks hold this many fields")
}

/// The field that an effect returns, and the blocks that it may use on the way.
pub fn returned(output: &mut [Block; MAX_RETURNS]) -> (&mut Field, &mut Field) {
    let [field, spare] = fields(output);
    (field, spare)
}

/// Turns a B-format field into A-format: the sound from each *corner* of a tetrahedron. An effect may treat those
/// differently without losing the directions. They are left front up, left back down, right front down and right back
/// up.
pub fn to_corners(field: &Field, corners: &mut Field, frames: usize) {
    hadamard(field, corners, 0.25, 0.25 / AXIS_GAIN, 1.0, frames);
}

/// Turns A-format back into a field. Directions come out half as sharp as they went in, as they do in OpenAL Soft.
pub fn from_corners(corners: &Field, field: &mut Field, frames: usize) {
    hadamard(corners, field, 1.0, 1.0, 0.5 * AXIS_GAIN, frames);
}

/// A 4 × 4 Hadamard transform. `first` scales the first input, `others` the other inputs, and `after` every output but
/// the first.
#[inline(never)]
fn hadamard(input: &Field, output: &mut Field, first: f32, others: f32, after: f32, frames: usize) {
    dispatch!(level(), move simd => for at in vectors(simd, frames) {
        let (a, b) = (input[0].load(simd, at) * first, input[1].load(simd, at) * others);
        let (c, d) = (input[2].load(simd, at) * others, input[3].load(simd, at) * others);
        output[0].store(at, (a + b) + (c + d));
        output[1].store(at, ((a + b) - (c + d)) * after);
        output[2].store(at, ((a - b) - (c - d)) * after);
        output[3].store(at, ((a - b) + (c - d)) * after);
    });
}

/// Multiplies every channel by a gain for each frame.
#[inline(never)]
pub fn modulate(field: &mut Field, gains: &Block, frames: usize) {
    dispatch!(level(), move simd => for at in vectors(simd, frames) {
        let gains = gains.load(simd, at);
        for channel in &mut *field {
            channel.store(at, channel.load(simd, at) * gains);
        }
    });
}

/// Both fields of the scratch, one after the other.
pub fn both(scratch: &mut Scratch) -> &mut [Block; 2 * FIELD_CHANNELS] {
    scratch.as_flattened_mut().first_chunk_mut().expect("it is two fields")
}

pub fn copy(input: &Field, output: &mut Field, frames: usize) {
    let length = frames.next_multiple_of(MAX_LANES);
    for (input, output) in input.iter().zip(output) {
        output[..length].copy_from_slice(&input[..length]);
    }
}

/// Working memory. Nothing in it is kept from one call to the next.
pub type Scratch = [Field; 2];

/// An effect with no delay lines, so that a copy of it can go on with the old settings while they fade.
pub trait FieldEffect: Tunable + Send + 'static {
    fn process(&mut self, input: &Field, output: &mut Field, scratch: &mut Scratch, frames: usize);

    /// The seconds of silence that it needs to come to rest, if that is more than its filters do.
    fn settling(&self) -> f32 {
        0.0
    }

    fn build(&self, setup: &Setup) -> Option<Box<dyn Effect>> {
        let change = Change::new(self, setup.rate, FADE_SECONDS);
        Some(Box::new(Crossfaded { change, scratch: boxed_array(Block::SILENT), rate: setup.rate as f32 }))
    }
}

struct Crossfaded<T> {
    change: Change<T>,
    scratch: Box<[Block; 2 * FIELD_CHANNELS]>,
    rate: f32,
}

impl<T: FieldEffect> Effect for Crossfaded<T> {
    fn update(&mut self, settings: &EffectSettings) {
        self.change.update(settings);
    }

    fn inputs(&self) -> usize {
        FIELD_CHANNELS
    }

    fn places(&self) -> &[Place] {
        &PLACES
    }

    fn process(&mut self, input: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let (output, before) = returned(output);
        let scratch = fields(&mut *self.scratch);
        let fade = self.change.advance(frames);
        self.change.now.process(input, output, scratch, frames);
        if let Some(fade) = fade {
            self.change.before.process(input, before, scratch, frames);
            fade.blend(before, output, frames);
        }
    }

    fn longest_gap(&self) -> usize {
        (self.change.now.settling().max(GAP_SECONDS) * self.rate) as usize
    }
}
