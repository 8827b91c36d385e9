//! All the filters of a device, or all its effects, and their properties.

use super::types::EfxType;
use crate::abi::ALenum;
use crate::api::properties::forms::{FLOAT, INT, Integer, Number, Only, ValueForm};
use crate::api::properties::{MOST_NUMBERS, Properties, table};
use ferral_dsp::effects::{EffectSettings, Parameter, Shape};
use ferral_engine::{Error, Id, Pool, Result, check_parameter};

const MOST_SETS: usize = 1 << 20;
const TYPE: Only<Integer<ALenum>> = Only(INT, Integer(ALenum::MIN, ALenum::MAX));

/// Filters, or effects.
pub trait Family: Id {
    /// The property that chooses among `types`.
    const TYPE_PROPERTY: ALenum;

    /// The first is the null one.
    fn types() -> &'static [EfxType];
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
}

pub struct ParamSets<I> {
    sets: Pool<I, ParamSet>,
    /// What the name 0 stands for, and what a new one is.
    null: ParamSet,
}

impl<I: Family> Default for ParamSets<I> {
    fn default() -> Self {
        Self { sets: Pool::default(), null: ParamSet::new(&I::types()[0]) }
    }
}

impl<I: Family> ParamSets<I> {
    pub fn count(&self) -> usize {
        self.sets.count()
    }

    pub fn reserve(&mut self, count: usize) -> Result {
        self.sets.reserve(count, self.count(), MOST_SETS)
    }

    pub fn create(&mut self) -> I {
        self.sets.insert(self.null)
    }

    pub fn delete(&mut self, ids: impl Iterator<Item = I>) {
        ids.for_each(|id| _ = self.sets.remove(id));
    }

    pub fn has(&mut self, id: I) -> bool {
        self.sets.find(id).is_some()
    }

    #[inline]
    pub fn get(&self, id: I) -> Result<&ParamSet> {
        if id.number() == 0 { Ok(&self.null) } else { self.sets.get(id) }
    }

    #[inline]
    pub fn view(&mut self, id: I) -> Result<ParamSetView<'_, I>> {
        Ok(ParamSetView { id, set: self.sets.get_mut(id)? })
    }
}

pub struct ParamSetView<'a, I> {
    id: I,
    set: &'a mut ParamSet,
}

impl<I: Family> ParamSetView<'_, I> {
    /// `settings` are of the type that it has.
    pub(super) fn set_settings(&mut self, settings: EffectSettings) {
        self.set.settings = settings;
    }

    /// Every parameter returns to its default, even if the type is the same.
    fn set_type(&mut self, wanted: ALenum) -> Result {
        let Some(kind) = I::types().iter().find(|kind| kind.name == wanted) else {
            return refuse!(InvalidValue, "{wanted:#06x} is not a type of {}", I::NOUN);
        };
        if ferral_io::settings::settings().excludes(kind.kind) {
            return refuse!(InvalidValue, "the setting `excludefx` rules out {}", kind.kind.name);
        }
        *self.set = ParamSet::new(kind);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn blame(&self, property: ALenum, error: Error) -> Error {
        let kind = self.set.kind;
        match kind.parameter(property) {
            Some(row) => error.about(format_args!("{} ({}): {}", self.id, kind.kind.name, row.name)),
            None => error.about(format_args!("{} ({}): {property:#06x}", self.id, kind.kind.name)),
        }
    }
}

impl<I: Family> Properties for ParamSetView<'_, I> {
    fn count(&self, property: ALenum) -> usize {
        self.set.kind.parameter(property).map_or(usize::from(property == I::TYPE_PROPERTY), ValueForm::count)
    }

    #[inline]
    fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result {
        let outcome = match self.set.kind.parameter(property) {
            Some(row) => table::set(&mut self.set.settings, row, numbers, |settings, values| {
                let values = &values[..row.count()];
                check_parameter(row, values)?;
                settings.vector_mut(*row).iter_mut().zip(values).for_each(|(stored, value)| *stored = *value);
                Ok(())
            }),
            None if property == I::TYPE_PROPERTY => table::set(self, TYPE, numbers, Self::set_type),
            None => table::unknown(),
        };
        outcome.map_err(|error| self.blame(property, error))
    }

    fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result {
        let outcome = match self.set.kind.parameter(property) {
            Some(row) => table::get(&mut self.set.settings, row, numbers, |settings| {
                std::array::from_fn(|at| settings.vector(*row).get(at).copied().unwrap_or_default())
            }),
            None if property == I::TYPE_PROPERTY => table::get(self, TYPE, numbers, |view| view.set.kind.name),
            None => table::unknown(),
        };
        outcome.map_err(|error| self.blame(property, error))
    }
}

impl ValueForm for &Parameter {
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
        Ok(std::array::from_fn(|at| numbers.get(at).map_or(0.0, |number| number.to_f32())))
    }

    fn show<T: Number>(self, values: Self::Value, numbers: &mut [T]) {
        numbers.iter_mut().zip(values).for_each(|(number, value)| *number = T::from_f64(value.into()));
    }
}
