//! One value of an object: what it may be, where it is kept, and how it is passed.

use super::guids::{self, EaxObject, Guid, SLOTS, SetName, Version};
use ferral_dsp::effects::{EffectKind, Parameter};
use ferral_engine::Result;
use ferral_engine::property::out_of_range;
use std::fmt;

/// Every value is kept as a float, which holds each of EAX's integers exactly. A GUID is kept as a small number.
pub type Values = [f32];

/// The two GUIDs that stand for a slot without naming it. A slot itself is kept as its index, and an effect likewise.
pub const NULL_GUID: f32 = -1.0;
pub const PRIMARY_GUID: f32 = -2.0;

/// The least level, which stands for silence.
pub const SILENT: f32 = -10_000.0;

pub fn gain_of(millibels: f32) -> f32 {
    // Most levels are 0, and need no power to be taken.
    match millibels {
        0.0 => 1.0,
        ..=SILENT => 0.0,
        _ => (millibels * (std::f32::consts::LOG2_10 / 2000.0)).exp2(),
    }
}

pub fn millibels_of(gain: f32) -> f32 {
    (2000.0 * gain.log10()).round().max(SILENT)
}

#[derive(Clone, Copy)]
pub enum FieldRange {
    Integer(i32, i32),
    Float(f32, f32),
    /// From 0 to 1, or -1.
    ReverbMix,
    /// Three finite floats, which take three places.
    Vector,
    /// The GUID of a slot of the call's version. With -1 it may also be the null one, and with -2 the primary one.
    Slot {
        least: f32,
    },
    /// One of these GUIDs, or the null one.
    Effect(&'static [(Guid, &'static EffectKind)]),
}

/// How a value becomes that of a parameter of the engine's effect.
#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    Same,
    Millibels,
    SizeToDensity,
    FlagsToHfLimit,
}

/// A property that has one value, in every version.
#[derive(Clone, Copy)]
pub struct EaxField {
    pub name: &'static str,
    /// Where it is kept among its object's values.
    pub place: usize,
    /// By version, from 1. An id of 0 means that the version has no such property.
    ids: [u32; 5],
    ranges: [FieldRange; 5],
    defaults: [f32; 5],
    pub heard_as: Option<(Parameter, Conversion)>,
}

impl EaxField {
    pub const fn new(name: &'static str, place: usize, ids: [u32; 5], range: FieldRange, default: f32) -> Self {
        Self { name, place, ids, ranges: [range; 5], defaults: [default; 5], heard_as: None }
    }

    pub const fn range_in(mut self, version: Version, range: FieldRange) -> Self {
        self.ranges[version - 1] = range;
        self
    }

    pub const fn default_in(mut self, version: Version, default: f32) -> Self {
        self.defaults[version - 1] = default;
        self
    }

    pub const fn heard_as(mut self, parameter: Parameter, conversion: Conversion) -> Self {
        self.heard_as = Some((parameter, conversion));
        self
    }

    pub const fn id(&self, version: Version) -> Option<u32> {
        if self.ids[version - 1] == 0 { None } else { Some(self.ids[version - 1]) }
    }

    pub const fn default(&self, version: Version) -> f32 {
        self.defaults[version - 1]
    }

    /// The field as one version has it.
    pub const fn in_version(&self, version: Version) -> Member {
        Member { name: self.name, place: self.place, range: self.ranges[version - 1] }
    }

    /// `value` brought within the range of the latest version.
    pub fn clamp(&self, value: f32) -> f32 {
        match self.ranges[4] {
            FieldRange::Integer(min, max) => value.clamp(min as f32, max as f32),
            FieldRange::Float(min, max) => value.clamp(min, max),
            _ => value,
        }
    }
}

/// One member of a struct that is passed.
#[derive(Clone, Copy)]
pub struct Member {
    pub name: &'static str,
    pub place: usize,
    pub range: FieldRange,
}

impl Member {
    pub fn places(&self) -> usize {
        if matches!(self.range, FieldRange::Vector) { 3 } else { 1 }
    }

    pub fn bytes(&self) -> usize {
        if matches!(self.range, FieldRange::Slot { .. } | FieldRange::Effect(_)) { 16 } else { 4 * self.places() }
    }

    /// The value of one place, from the first of `bytes`, which need not be aligned.
    #[inline]
    pub fn read(&self, bytes: &[u8], version: Version) -> Result<f32> {
        let word = *bytes.first_chunk().expect("the size was checked");
        let guid = || Guid(*bytes.first_chunk().expect("the size was checked"));
        let (integer, float) = (i32::from_ne_bytes(word), f32::from_ne_bytes(word));
        let within =
            |min: f32, max: f32| if (min..=max).contains(&float) { Ok(float) } else { out_of_range(float, min, max) };
        match self.range {
            FieldRange::Integer(min, max) if (min..=max).contains(&integer) => Ok(integer as f32),
            FieldRange::Integer(min, max) => out_of_range(integer, min, max),
            FieldRange::Float(min, max) => within(min, max),
            FieldRange::ReverbMix if float == -1.0 => Ok(float),
            FieldRange::ReverbMix => within(0.0, 1.0),
            FieldRange::Vector => within(f32::MIN, f32::MAX),
            FieldRange::Slot { least } => self.find_guid(guid(), least, SLOTS, version),
            FieldRange::Effect(effects) => self.find_guid(guid(), NULL_GUID, effects.len(), version),
        }
    }

    fn find_guid(&self, guid: Guid, least: f32, count: usize, version: Version) -> Result<f32> {
        let mut values = (least as i32..count as i32).map(|value| value as f32);
        values
            .find(|value| self.guid(*value, version) == guid)
            .map_or_else(|| refuse!(InvalidValue, "cannot be {guid}"), Ok)
    }

    fn guid(&self, value: f32, version: Version) -> Guid {
        match (value, self.range) {
            (NULL_GUID, _) => guids::NULL,
            (PRIMARY_GUID, _) => guids::PRIMARY,
            (_, FieldRange::Effect(effects)) => effects[value as usize].0,
            _ => SetName { object: EaxObject::Slot(value as usize), version }.guid().unwrap_or(guids::NULL),
        }
    }

    /// Writes the value of one place over the first of `bytes`.
    pub fn write(&self, value: f32, bytes: &mut [u8], version: Version) {
        match self.range {
            FieldRange::Integer(..) => bytes[..4].copy_from_slice(&(value as i32).to_ne_bytes()),
            FieldRange::Slot { .. } | FieldRange::Effect(_) => {
                bytes[..16].copy_from_slice(&self.guid(value, version).0)
            }
            _ => bytes[..4].copy_from_slice(&value.to_ne_bytes()),
        }
    }

    /// Shows the value of one place as it was passed, be it in range or not.
    pub fn show(&self, bytes: &[u8], version: Version, out: &mut impl fmt::Write) -> fmt::Result {
        let word = *bytes.first_chunk().ok_or(fmt::Error)?;
        match (self.range, self.read(bytes, version)) {
            (FieldRange::Integer(..), _) => write!(out, "{}", i32::from_ne_bytes(word)),
            (FieldRange::Slot { .. } | FieldRange::Effect(_), Ok(NULL_GUID)) => out.write_str("null"),
            (FieldRange::Slot { .. }, Ok(PRIMARY_GUID)) => out.write_str("primary"),
            (FieldRange::Slot { .. }, Ok(slot)) => write!(out, "FXSlot{slot}"),
            (FieldRange::Effect(effects), Ok(effect)) => out.write_str(effects[effect as usize].1.name),
            (FieldRange::Slot { .. } | FieldRange::Effect(_), Err(_)) => {
                write!(out, "{}", Guid(*bytes.first_chunk().ok_or(fmt::Error)?))
            }
            _ => write!(out, "{:?}", f32::from_ne_bytes(word)),
        }
    }
}
