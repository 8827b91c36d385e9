//! Reverb and EAX reverb.

mod parameters;

use super::Kind;
use crate::abi::{AL_EFFECT_EAXREVERB, AL_EFFECT_REVERB};

pub static STANDARD: Kind = Kind { name: AL_EFFECT_REVERB, parameters: parameters::STANDARD, build: |_| None };
pub static EAX: Kind = Kind { name: AL_EFFECT_EAXREVERB, parameters: parameters::EAX, build: |_| None };
