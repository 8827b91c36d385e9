//! Filters and effects. Each is only a recipe, a type with its parameters, and is copied by what it is attached to.

use super::types::EfxType;
use crate::abi::{AL_INVALID_VALUE, ALenum, ALuint};
use crate::model::names::Names;
use crate::model::value::{self, FLOAT, Float, INT, Integer, Only};
use crate::model::{Error, MOST_NUMBERS, Number, Properties, Result, property};
use ferral_dsp::effects::{EffectSettings, Parameter, Shape};

const MOST_RECIPES: usize = 1 << 20;
const TYPE: Only<Integer<ALenum>> = Only(INT, Integer(ALenum::MIN, ALenum::MAX));

/// All the filters of a device, or all its effects.
pub struct ParamSets {
    pub names: Names<ParamSet>,
    family: Family,
    /// What the name 0 stands for, and what a new one is.
    null: ParamSet,
}

#[derive(Clone, Copy)]
pub struct ParamSet {
    pub kind: &'static EfxType,
    pub settings: EffectSettings,
}

impl ParamSet {
    fn new(kind: &'static EfxType) -> Self {
        Self { kind, settings: EffectSettings::new(kind.kind) }
    }

    fn get(&self, name: ALenum) -> Option<(&'static Parameter, &[f32])> {
        self.kind.parameter(name).map(|row| (row, self.settings.vector(*row)))
    }

    fn get_mut(&mut self, name: ALenum) -> Option<(&'static Parameter, &mut [f32])> {
        self.kind.parameter(name).map(|row| (row, self.settings.vector_mut(*row)))
    }
}

struct Family {
    noun: &'static str,
    /// The property that chooses among `kinds`.
    type_property: ALenum,
    kinds: &'static [EfxType],
}

impl ParamSets {
    /// The first of `kinds` is the null one.
    pub fn new(noun: &'static str, type_property: ALenum, kinds: &'static [EfxType]) -> Self {
        Self { names: Names::new(noun), family: Family { noun, type_property, kinds }, null: ParamSet::new(&kinds[0]) }
    }

    pub fn generate(&mut self, count: usize, each: impl FnMut(ALuint)) -> Result {
        self.names.generate(count, MOST_RECIPES, || self.null, each)
    }

    pub fn delete(&mut self, names: &[ALuint]) -> Result {
        names.iter().try_for_each(|name| self.get(*name).map(drop))?;
        names.iter().for_each(|name| _ = self.names.remove(*name));
        Ok(())
    }

    pub fn has(&self, name: ALuint) -> bool {
        self.get(name).is_ok()
    }

    #[inline]
    pub fn get(&self, name: ALuint) -> Result<&ParamSet> {
        if name == 0 { Ok(&self.null) } else { self.names.get(name) }
    }

    #[inline]
    pub fn view(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(View { name, settings: self.names.get_mut(name)?, family: &self.family })
    }
}

struct View<'a> {
    name: ALuint,
    settings: &'a mut ParamSet,
    family: &'a Family,
}

impl View<'_> {
    /// Every parameter returns to its default, even if the type is the same.
    fn set_type(&mut self, wanted: ALenum) -> Result {
        let Some(kind) = self.family.kinds.iter().find(|kind| kind.name == wanted) else {
            return refuse!(AL_INVALID_VALUE, "{wanted:#06x} is not a type of {}", self.family.noun);
        };
        *self.settings = ParamSet::new(kind);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn blame(&self, property: ALenum, error: Error) -> Error {
        let (noun, name, kind) = (self.family.noun, self.name, self.settings.kind.name);
        error.about(format_args!("{noun} {name} of type {kind:#06x}: {property:#06x}"))
    }
}

impl Properties for View<'_> {
    fn count(&self, property: ALenum) -> usize {
        self.settings.get(property).map_or(usize::from(property == self.family.type_property), |found| found.1.len())
    }

    fn range(&self, property: ALenum) -> Option<[f32; 2]> {
        self.settings.get(property).map(|(row, _)| [row.min, row.max])
    }

    #[inline]
    fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result {
        let outcome = match self.settings.get_mut(property) {
            Some((row, mut stored)) => property::set(&mut stored, row, numbers, |stored, values| {
                stored.iter_mut().zip(values).for_each(|(stored, value)| *stored = value);
                Ok(())
            }),
            None if property == self.family.type_property => property::set(self, TYPE, numbers, Self::set_type),
            None => property::unknown(),
        };
        outcome.map_err(|error| self.blame(property, error))
    }

    fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result {
        let outcome = match self.settings.get(property) {
            Some((row, mut stored)) => property::get(&mut stored, row, numbers, |stored| {
                std::array::from_fn(|at| stored.get(at).copied().unwrap_or_default())
            }),
            None if property == self.family.type_property => {
                property::get(self, TYPE, numbers, |view| view.settings.kind.name)
            }
            None => property::unknown(),
        };
        outcome.map_err(|error| self.blame(property, error))
    }
}

impl value::Kind for &Parameter {
    type Value = [f32; MOST_NUMBERS];

    fn count(self) -> usize {
        self.defaults().len()
    }

    fn variants(self) -> u8 {
        match self.shape {
            Shape::Integer => INT,
            Shape::Either => INT | FLOAT,
            Shape::Float | Shape::Vector(_) => FLOAT,
        }
    }

    #[inline]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<Self::Value> {
        let mut values = Self::Value::default();
        for (value, number) in values.iter_mut().zip(numbers) {
            *value = Float(self.min, self.max).parse(&[*number])?;
        }
        Ok(values)
    }

    fn show<T: Number>(self, values: Self::Value, numbers: &mut [T]) {
        numbers.iter_mut().zip(values).for_each(|(number, value)| *number = T::from_f64(value.into()));
    }
}
