//! The parameters of an effect: their table rows, and their values.

use super::EffectKind;

/// Declares an effect's table, `PARAMETERS`, and a constant for each row, by which its value is read and written.
/// A row is `NAME = shape(arguments);`, with one of the constructors of `Parameter`.
macro_rules! parameters {
    ($($name:ident = $shape:ident($($argument:expr),*);)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum ParameterIndex {
            $($name),*
        }

        pub const PARAMETERS: &[$crate::effects::Parameter] = &$crate::effects::Parameter::table([
            $($crate::effects::Parameter::$shape(stringify!($name), $($argument),*)),*
        ]);

        $(pub const $name: $crate::effects::Parameter = PARAMETERS[ParameterIndex::$name as usize];)*
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Float,
    Integer,
    /// A float that may also be set and read as an integer.
    Either,
    /// Any finite numbers, as many as these defaults.
    Vector(&'static [f32]),
}

/// One row of an effect's table.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    pub min: f32,
    pub max: f32,
    pub default: f32,
    /// Where its first number lies among those of all the rows.
    offset: usize,
}

impl Parameter {
    pub const fn float(name: &'static str, min: f32, max: f32, default: f32) -> Self {
        Self { name, shape: Shape::Float, min, max, default, offset: 0 }
    }

    pub const fn either(name: &'static str, min: f32, max: f32, default: f32) -> Self {
        Self { shape: Shape::Either, ..Self::float(name, min, max, default) }
    }

    pub const fn integer(name: &'static str, min: i32, max: i32, default: i32) -> Self {
        Self { shape: Shape::Integer, ..Self::float(name, min as f32, max as f32, default as f32) }
    }

    pub const fn vector(name: &'static str, default: &'static [f32]) -> Self {
        Self { shape: Shape::Vector(default), ..Self::float(name, f32::MIN, f32::MAX, 0.0) }
    }

    /// Makes a table of `rows`, whose numbers follow one another.
    pub const fn table<const N: usize>(mut rows: [Self; N]) -> [Self; N] {
        let mut index = 0;
        let mut offset = 0;
        while index < N {
            rows[index].offset = offset;
            offset += rows[index].defaults().len();
            index += 1;
        }
        assert!(offset <= EffectSettings::MOST_NUMBERS);
        rows
    }

    /// One default for each number of the parameter.
    pub const fn defaults(&self) -> &[f32] {
        if let Shape::Vector(defaults) = self.shape { defaults } else { std::slice::from_ref(&self.default) }
    }
}

/// A type of effect with a value for each of its parameters. A parameter is named by its row in that type's table.
#[derive(Clone, Copy, PartialEq)]
pub struct EffectSettings {
    pub kind: &'static EffectKind,
    /// In the order of the table.
    values: [f32; Self::MOST_NUMBERS],
}

impl EffectSettings {
    /// The numbers in all the parameters of one type: the EAX reverb's 27, and one to spare.
    pub(super) const MOST_NUMBERS: usize = 28;

    /// The defaults.
    pub fn new(kind: &'static EffectKind) -> Self {
        let mut defaults = kind.parameters.iter().flat_map(Parameter::defaults);
        Self { kind, values: std::array::from_fn(|_| defaults.next().copied().unwrap_or_default()) }
    }

    #[inline]
    pub fn vector(&self, parameter: Parameter) -> &[f32] {
        &self.values[parameter.offset..][..parameter.defaults().len()]
    }

    /// For writing values that are within the row's range.
    #[inline]
    pub fn vector_mut(&mut self, parameter: Parameter) -> &mut [f32] {
        &mut self.values[parameter.offset..][..parameter.defaults().len()]
    }

    #[inline]
    pub fn float(&self, parameter: Parameter) -> f32 {
        self.values[parameter.offset]
    }

    #[inline]
    pub fn integer(&self, parameter: Parameter) -> i32 {
        self.float(parameter) as i32
    }
}
