//! The effects of `ALC_EXT_DEDICATED`, which send sound to the centre speaker or to the subwoofer, wherever its
//! source is. Run by the mixer.

use super::change::{Change, Tunable};
use super::field::Field;
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, Setup};
use crate::kernels::Block;
use crate::pcm::Speaker;
use crate::spatial::Place;

parameters! {
    GAIN = float(0.0, f32::MAX, 1.0);
}

pub static DIALOGUE: EffectKind =
    EffectKind { name: "dialogue", parameters: PARAMETERS, build: |setup| build(setup, Speaker::FrontCenter) };

pub static LOW_FREQUENCY: EffectKind =
    EffectKind { name: "low-frequency effect", parameters: PARAMETERS, build: |setup| build(setup, Speaker::Lfe) };

const FADE_SECONDS: f32 = 0.005;
/// Any finite gain may be set, but no more than this is applied, so that a chain of slots stays finite.
const MOST_GAIN: f32 = 1000.0;

fn build(setup: &Setup, speaker: Speaker) -> Option<Box<dyn Effect>> {
    let gain = Change::new(&DedicatedGain(1.0), setup.rate, FADE_SECONDS);
    let two_fades = (2.0 * FADE_SECONDS * setup.rate as f32) as usize;
    Some(Box::new(Dedicated { gain, place: [Place::Speaker(speaker)], two_fades }))
}

#[derive(Clone, Copy)]
struct DedicatedGain(f32);

impl Tunable for DedicatedGain {
    fn tune(&mut self, settings: &EffectSettings, _: f32) {
        self.0 = settings.float(GAIN).min(MOST_GAIN);
    }
}

impl DedicatedGain {
    fn apply(&self, input: &[f32], output: &mut Block) {
        output.iter_mut().zip(input).for_each(|(output, input)| *output = self.0 * input);
    }
}

struct Dedicated {
    gain: Change<DedicatedGain>,
    place: [Place; 1],
    /// The frames in which a change of gain is sure to be over, even if it has to wait for another.
    two_fades: usize,
}

impl Effect for Dedicated {
    fn update(&mut self, settings: &EffectSettings) {
        self.gain.update(settings);
    }

    fn inputs(&self) -> usize {
        1
    }

    fn places(&self) -> &[Place] {
        &self.place
    }

    fn process(&mut self, [input, ..]: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let (now, before) = output.split_at_mut(1);
        let fade = self.gain.advance(frames);
        self.gain.now.apply(&input[..frames], &mut now[0]);
        if let Some(fade) = fade {
            self.gain.before.apply(&input[..frames], &mut before[0]);
            fade.blend(before, now, frames);
        }
    }

    fn longest_gap(&self) -> usize {
        self.two_fades
    }
}
