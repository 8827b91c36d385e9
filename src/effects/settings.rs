//! The parameters of an effect: their table rows, and their values.

use super::EffectKind;
use crate::abi::ALenum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Float,
    Integer,
    /// A float that the integer calls may also set and read.
    Either,
    /// Any finite numbers, as many as these defaults.
    Vector(&'static [f32]),
}

/// One row of an effect's table.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: ALenum,
    pub shape: Shape,
    pub min: f32,
    pub max: f32,
    pub default: f32,
}

impl Parameter {
    pub const fn float(name: ALenum, min: f32, max: f32, default: f32) -> Self {
        Self { name, shape: Shape::Float, min, max, default }
    }

    pub const fn either(name: ALenum, min: f32, max: f32, default: f32) -> Self {
        Self { shape: Shape::Either, ..Self::float(name, min, max, default) }
    }

    pub const fn integer(name: ALenum, min: i32, max: i32, default: i32) -> Self {
        Self { name, shape: Shape::Integer, min: min as f32, max: max as f32, default: default as f32 }
    }

    pub const fn vector(name: ALenum, default: &'static [f32]) -> Self {
        Self { name, shape: Shape::Vector(default), min: f32::MIN, max: f32::MAX, default: 0.0 }
    }

    /// One default for each number of the parameter.
    pub fn defaults(&self) -> &[f32] {
        if let Shape::Vector(defaults) = self.shape { defaults } else { std::slice::from_ref(&self.default) }
    }
}

/// A type of effect with a value for each of its parameters.
#[derive(Clone, Copy)]
pub struct EffectSettings {
    pub kind: &'static EffectKind,
    /// In the order of the table.
    values: [f32; Self::MOST_NUMBERS],
}

impl PartialEq for EffectSettings {
    fn eq(&self, other: &Self) -> bool {
        self.kind.name == other.kind.name && self.values == other.values
    }
}

impl EffectSettings {
    /// The numbers in all the parameters of one type: the EAX reverb's 27, and one to spare.
    pub(super) const MOST_NUMBERS: usize = 28;

    /// The defaults.
    pub fn new(kind: &'static EffectKind) -> Self {
        let mut defaults = kind.parameters.iter().flat_map(Parameter::defaults);
        Self { kind, values: std::array::from_fn(|_| defaults.next().copied().unwrap_or_default()) }
    }

    fn find(&self, name: ALenum) -> Option<(&'static Parameter, std::ops::Range<usize>)> {
        let mut end = 0;
        self.kind.parameters.iter().find_map(|parameter| {
            let start = end;
            end += parameter.defaults().len();
            (parameter.name == name).then_some((parameter, start..end))
        })
    }

    /// A parameter's row and its numbers, if this type has it.
    pub fn get(&self, name: ALenum) -> Option<(&'static Parameter, &[f32])> {
        self.find(name).map(|(parameter, at)| (parameter, &self.values[at]))
    }

    /// The same, for writing values that are within the row's range.
    pub fn get_mut(&mut self, name: ALenum) -> Option<(&'static Parameter, &mut [f32])> {
        self.find(name).map(|(parameter, at)| (parameter, &mut self.values[at]))
    }

    /// The numbers of a parameter that this type has.
    pub fn vector(&self, name: ALenum) -> &[f32] {
        self.get(name).expect("an effect reads only its own parameters").1
    }

    pub fn float(&self, name: ALenum) -> f32 {
        self.vector(name)[0]
    }

    pub fn integer(&self, name: ALenum) -> i32 {
        self.float(name) as i32
    }
}
