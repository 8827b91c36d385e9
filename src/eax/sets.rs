//! The properties of each set in each version, made from the rows when a program first calls EAX, and their values as
//! the bytes that are passed.

use super::field::{Conversion, EaxField, FieldRange, Member, PRIMARY_GUID, Values};
use super::guids::{SLOTS, Version};
use super::rows::*;
use ferral_dsp::effects::{EffectKind, Shape};
use ferral_engine::Result;
use std::fmt::Write;
use std::sync::LazyLock;

/// The most places that one call changes: four sends of eight values.
const MOST_CHANGES: usize = 32;

/// A property that is an array of structs.
struct ArrayShape {
    /// The most elements.
    length: usize,
    /// How far the places of the first element's members are moved, and those of each next one.
    offset: usize,
    stride: usize,
    /// The member that says which element a struct is, and its value for the first. Without one, they come in order.
    key: Option<(Member, f32)>,
}

/// A property as one version has it. Commit has no members.
pub struct EaxProperty {
    pub name: &'static str,
    version: Version,
    members: Vec<Member>,
    array: Option<ArrayShape>,
    /// Of one struct.
    bytes: usize,
}

/// The places that a call sets, with their values.
pub struct Changes {
    list: [(u8, f32); MOST_CHANGES],
    count: usize,
}

impl Changes {
    #[inline]
    pub fn apply(&self, values: &mut Values) {
        for (place, value) in &self.list[..self.count] {
            values[usize::from(*place)] = *value;
        }
    }
}

impl EaxProperty {
    fn new(name: &'static str, version: Version, fields: &[EaxField], array: Option<ArrayShape>) -> Self {
        let members: Vec<Member> = fields.iter().map(|field| field.in_version(version)).collect();
        let key_bytes = array.as_ref().and_then(|array| array.key).map_or(0, |(key, _)| key.bytes());
        let bytes = key_bytes + members.iter().map(Member::bytes).sum::<usize>();
        Self { name, version, members, array, bytes }
    }

    /// Whether it is this one field and no more.
    pub fn is_only(&self, field: &EaxField) -> bool {
        self.array.is_none() && matches!(self.members[..], [only] if only.place == field.place)
    }

    pub fn has(&self, field: &EaxField) -> bool {
        self.members.iter().any(|member| member.place == field.place)
    }

    pub fn is_single(&self) -> bool {
        self.members.len() == 1
    }

    fn key(&self) -> Option<(Member, f32)> {
        self.array.as_ref()?.key
    }

    /// How many structs `size` bytes are taken to hold. The rest of them is ignored.
    #[inline]
    fn elements(&self, size: usize) -> Result<usize> {
        if size < self.bytes {
            return refuse!(InvalidValue, "has {} bytes, and {size} are passed", self.bytes);
        }
        Ok(self.array.as_ref().map_or(1, |array| (size / self.bytes).min(array.length)))
    }

    /// How far the places of an element are from those of the members.
    fn shift(&self, element: usize) -> usize {
        self.array.as_ref().map_or(0, |array| array.offset + element * array.stride)
    }

    /// Reads and checks a value. One bad member refuses all of it.
    #[inline]
    pub fn parse(&self, mut bytes: &[u8]) -> Result<Changes> {
        let mut changes = Changes { list: [(0, 0.0); MOST_CHANGES], count: 0 };
        let elements = self.elements(bytes.len())?;
        let mut next = |member: &Member| {
            let value = member.read(bytes, self.version);
            bytes = &bytes[member.bytes() / member.places()..];
            value.map_err(
                |error| if member.name == self.name { error } else { error.about(format_args!("{}", member.name)) },
            )
        };
        for order in 0..elements {
            let element = match self.key() {
                Some((key, first)) => (next(&key)? - first) as usize,
                None => order,
            };
            for member in &self.members {
                for place in member.place..member.place + member.places() {
                    changes.list[changes.count] = ((self.shift(element) + place) as u8, next(member)?);
                    changes.count += 1;
                }
            }
        }
        Ok(changes)
    }

    /// Writes the value over the first of `bytes`, and leaves the rest.
    pub fn write(&self, values: &Values, bytes: &mut [u8]) -> Result {
        let mut at = 0;
        for element in 0..self.elements(bytes.len())? {
            if let Some((key, first)) = self.key() {
                key.write(first + element as f32, &mut bytes[at..], self.version);
                at += key.bytes();
            }
            for member in &self.members {
                for value in &values[self.shift(element) + member.place..][..member.places()] {
                    member.write(*value, &mut bytes[at..], self.version);
                    at += member.bytes() / member.places();
                }
            }
        }
        Ok(())
    }

    /// A value as text. `None` if there is none, or too little of it.
    pub fn show(&self, mut bytes: &[u8]) -> Option<String> {
        let members: Vec<Member> =
            self.key().map(|key| key.0).into_iter().chain(self.members.iter().copied()).collect();
        let mut structs = Vec::new();
        for _ in 0..self.elements(bytes.len()).ok().filter(|_| !members.is_empty())? {
            let mut parts = Vec::new();
            for member in &members {
                let mut text = String::new();
                if members.len() > 1 {
                    write!(text, "{}: ", member.name).ok()?;
                }
                for index in 0..member.places() {
                    text += if index > 0 { " " } else { "" };
                    member.show(bytes, self.version, &mut text).ok()?;
                    bytes = &bytes[member.bytes() / member.places()..];
                }
                parts.push(text);
            }
            structs.push(if members.len() > 1 { format!("{{{}}}", parts.join(", ")) } else { parts.concat() });
        }
        Some(if self.array.is_some() { format!("[{}]", structs.join(", ")) } else { structs.concat() })
    }
}

/// The properties of one kind of object in one version.
pub struct PropertySet {
    version: Version,
    first_id: u32,
    /// By their ids, from `first_id`.
    properties: Vec<Option<EaxProperty>>,
    pub fields: Vec<EaxField>,
    pub defaults: Vec<f32>,
}

impl PropertySet {
    /// Each field that the version has, Commit, and All, which is those of them that are not `outside_all`.
    fn new(fields: &[EaxField], version: Version, first_id: u32, outside_all: &[EaxField]) -> Self {
        let mut set = Self { version, first_id, properties: Vec::new(), fields: fields.into(), defaults: Vec::new() };
        let mut own: Vec<EaxField> = fields.iter().copied().filter(|field| field.id(version).is_some()).collect();
        own.sort_by_key(|field| field.id(version));
        for field in fields {
            set.defaults.resize(field.place + field.in_version(version).places(), field.default(version));
            if let Some(id) = field.id(version) {
                set.add(id, field.name, &[*field], None);
            }
        }
        own.retain(|field| outside_all.iter().all(|outside| outside.place != field.place));
        if version == 1 {
            set.add(first_id, "All", &own, None);
        } else {
            set.add(first_id, "Commit", &[], None);
            set.add(first_id + 1, "All", &own, None);
        }
        set
    }

    fn add(&mut self, id: u32, name: &'static str, fields: &[EaxField], array: Option<ArrayShape>) {
        let index = (id - self.first_id) as usize;
        self.properties.resize_with(self.properties.len().max(index + 1), || None);
        self.properties[index] = Some(EaxProperty::new(name, self.version, fields, array));
    }

    #[inline]
    pub fn property(&self, id: u32) -> Result<&EaxProperty> {
        match self.properties.get(id.wrapping_sub(self.first_id) as usize) {
            Some(Some(property)) => Ok(property),
            _ => refuse!(Unsupported, "has no property {id:#x}"),
        }
    }

    fn of_source(version: Version) -> Self {
        use source::*;
        let mut set = Self::new(FIELDS, version, 0, &[]);
        set.defaults = set.defaults.repeat(1 + SLOTS);
        set.defaults.extend([ACTIVE_SLOT.default(version); SLOTS]);
        set.defaults[ACTIVE_SLOT.place + 1] = PRIMARY_GUID;
        set.defaults.extend([SPEAKER_LEVEL.default(version); SPEAKERS]);

        let occlusion = [OCCLUSION, OCCLUSION_LF, OCCLUSION_ROOM, OCCLUSION_DIRECT];
        let exclusion = [EXCLUSION, EXCLUSION_LF];
        let send = [SEND, SEND_HF];
        let sends = || {
            let key = Some((SEND_KEY.in_version(version), 0.0));
            Some(ArrayShape { length: SLOTS, offset: SOURCE_BLOCK, stride: SOURCE_BLOCK, key })
        };
        let list = |length, key| Some(ArrayShape { length, offset: 0, stride: 1, key });
        if version >= 3 {
            set.add(2, "ObstructionParameters", &[OBSTRUCTION, OBSTRUCTION_LF], None);
            set.add(3, "OcclusionParameters", &occlusion, None);
            set.add(4, "ExclusionParameters", &exclusion, None);
        }
        if version >= 4 {
            set.add(23, "SendParameters", &send, sends());
            set.add(24, "AllSendParameters", &[&send[..], &occlusion, &exclusion].concat(), sends());
            set.add(25, "OcclusionSendParameters", &occlusion, sends());
            set.add(26, "ExclusionSendParameters", &exclusion, sends());
            set.add(27, "ActiveSlots", &[ACTIVE_SLOT], list(if version == 4 { 2 } else { SLOTS }, None));
        }
        if version >= 5 {
            set.add(
                29,
                "SpeakerLevels",
                &[SPEAKER_LEVEL],
                list(SPEAKERS, Some((SPEAKER_KEY.in_version(version), 1.0))),
            );
            set.add(30, "All2D", &[DIRECT, DIRECT_HF, ROOM, ROOM_HF, FLAGS], None);
        }
        set
    }

    fn of_context(version: Version) -> Self {
        use context::*;
        let mut set = Self::new(FIELDS, version, 0, &[LAST_ERROR, SPEAKER_CONFIG]);
        if version >= 5 {
            set.add(8, "Session", &[SESSION_VERSION, SESSION_SENDS], None);
        }
        set
    }

    fn of_effect(kind: &'static EffectKind, version: Version) -> Self {
        if *kind == *EFFECTS[0].1 {
            return Self::new(if version == 1 { first_listener::FIELDS } else { reverb::FIELDS }, version, 0, &[]);
        }
        let fields = kind.parameters.iter().enumerate().map(|(place, parameter)| {
            let departure = DEPARTURES.iter().find(|row| row.0 == kind && row.1 == parameter.name);
            let (range, default, conversion) = match (departure, parameter.shape) {
                (Some(&(.., range @ FieldRange::Integer(..), default)), _) => (range, default, Conversion::Millibels),
                (Some(&(.., range, default)), _) => (range, default, Conversion::Same),
                (None, Shape::Integer) => (
                    FieldRange::Integer(parameter.min as i32, parameter.max as i32),
                    parameter.default,
                    Conversion::Same,
                ),
                (None, _) => (FieldRange::Float(parameter.min, parameter.max), parameter.default, Conversion::Same),
            };
            EaxField::new(parameter.name, place, since(4, place as u32 + 2), range, default)
                .heard_as(*parameter, conversion)
        });
        Self::new(&fields.collect::<Vec<_>>(), version, 0, &[])
    }
}

/// The sets of one version. Those of objects that it lacks have only defaults.
pub struct VersionSets {
    pub source: PropertySet,
    pub context: PropertySet,
    pub slot: PropertySet,
    /// In the order of `EFFECTS`. The first is also the listener's.
    pub effects: Vec<PropertySet>,
}

#[inline]
pub fn sets_of(version: Version) -> &'static VersionSets {
    static SETS: LazyLock<Vec<VersionSets>> = LazyLock::new(|| {
        let of_version = |version| VersionSets {
            source: PropertySet::of_source(version),
            context: PropertySet::of_context(version),
            slot: PropertySet::new(slot::FIELDS, version, FIRST_SLOT_ID, &[]),
            effects: EFFECTS.iter().map(|(_, kind)| PropertySet::of_effect(kind, version)).collect(),
        };
        (1..=5).map(of_version).collect()
    });
    &SETS[version - 1]
}
