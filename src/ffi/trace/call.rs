//! A call as text: arguments by name, enums by name, and what pointers lead to where the entry point declares how much that is.

use super::Value;
use super::extent::Extent;
use crate::abi::{self, *};
use crate::api::codes::name_of_error;
use crate::api::extensions::Api;
use crate::api::properties::Properties;
use crate::api::{ContextHandle, LockedContext};
use crate::ffi::eax::EaxArguments;
use ferral_engine::{Error, ErrorKind, Result};
use std::fmt::{self, Display, Formatter, Write};

/// Longer arrays and strings end in `...`.
const MOST_ITEMS: usize = 64;
const MOST_BYTES: usize = 1024;

/// The properties whose values are enums, with what those start with.
const ENUM_VALUED: [(ALenum, &str); 13] = [
    (AL_SOURCE_STATE, "AL_"),
    (AL_SOURCE_TYPE, "AL_"),
    (AL_DISTANCE_MODEL, "AL_"),
    (AL_STEREO_MODE_SOFT, "AL_"),
    (AL_AMBISONIC_LAYOUT_SOFT, "AL_"),
    (AL_AMBISONIC_SCALING_SOFT, "AL_"),
    (AL_EFFECT_TYPE, "AL_"),
    (ALC_FORMAT_CHANNELS_SOFT, "ALC_"),
    (ALC_FORMAT_TYPE_SOFT, "ALC_"),
    (ALC_OUTPUT_MODE_SOFT, "ALC_"),
    (ALC_HRTF_STATUS_SOFT, "ALC_HRTF_"),
    (ALC_AMBISONIC_LAYOUT_SOFT, "ALC_"),
    (ALC_AMBISONIC_SCALING_SOFT, "ALC_"),
];

struct Argument {
    name: &'static str,
    /// Its C type, as Rust spells it.
    kind: &'static str,
    value: Value,
    extent: Option<Extent>,
    /// Shown in place of `value`.
    text: Option<String>,
}

pub struct Call {
    function: &'static str,
    arguments: Vec<Argument>,
    result: Argument,
    failure: Option<Error>,
}

impl Call {
    /// # Safety
    /// The call has just been made, and `values` met its contract.
    pub unsafe fn new(
        signature: &'static str,
        values: &[Value],
        extents: &[(&str, Extent)],
        result: Value,
        failure: Option<Error>,
    ) -> Self {
        let mut parts = signature.split(';');
        let (function, kind) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let declared = parts.filter_map(|part| part.split_once(':'));
        let extent_of = |name: &str| extents.iter().find(|declared| declared.0 == name).map(|declared| declared.1);
        let arguments = declared
            .zip(values)
            .map(|((name, kind), &value)| Argument { name, kind, value, extent: extent_of(name), text: None })
            .collect();
        let result = Argument { name: "", kind, value: result, extent: None, text: None };
        let mut call = Self { function, arguments, result, failure };
        if let Some(Extent::Eax(arguments)) = extent_of("set") {
            // SAFETY: the caller's promise.
            unsafe { call.describe_eax(arguments) };
        }
        call
    }

    /// # Safety
    /// `arguments` met the call's contract.
    unsafe fn describe_eax(&mut self, arguments: EaxArguments) {
        // SAFETY: the caller's promise.
        let Ok((call, value)) = (unsafe { arguments.read() }) else { return };
        let is_unwritten = self.function.starts_with("EAXGet") && self.failure.is_some();
        // SAFETY: the value has that many bytes. A get may have left some of them unwritten, which are not looked at.
        let value = if is_unwritten { &[] } else { unsafe { value.as_ref() } };
        let texts = self.ask(|context, _| Ok(call.describe(context, value))).unwrap_or_default();
        for (name, text) in ["set", "property", "value"].into_iter().zip(texts) {
            if let Some(argument) = self.arguments.iter_mut().find(|argument| argument.name == name) {
                argument.text = text;
            }
        }
    }

    fn is_alc(&self) -> bool {
        Api::of(self.function) == Api::Alc
    }

    fn argument(&self, names: &[&str]) -> Option<&Argument> {
        self.arguments.iter().find(|argument| names.contains(&argument.name))
    }

    fn integer(&self, names: &[&str]) -> Option<i64> {
        self.argument(names)?.value.integer()
    }

    fn property(&self) -> Option<ALenum> {
        self.integer(&["param", "pname"]).map(|property| property as ALenum)
    }

    /// Asks the call's context about the object that the call is on.
    fn ask<T>(&self, question: impl FnOnce(&mut LockedContext, ALuint) -> Result<T>) -> Option<T> {
        let context = match self.argument(&["context"]) {
            Some(Argument { value: Value::Pointer(handle), .. }) => ContextHandle(handle.addr()),
            _ => ContextHandle::current(),
        };
        let object = self.integer(&["source", "buffer", "effect", "filter", "effectslot"]).unwrap_or(0);
        context.with(|context| question(context, object as ALuint)).ok()
    }

    /// What the types of the call's object start with, if it is a filter or an effect.
    fn family(&self) -> Option<&'static str> {
        Some(if self.argument(&["effect", "filter"])?.name == "effect" { "AL_EFFECT_" } else { "AL_FILTER_" })
    }

    /// Each type of filter and effect numbers its parameters from 1, so a name depends on the object's type.
    fn parameter_name(&self, family: &str, parameter: ALenum) -> Option<&'static str> {
        let mut kind = [0];
        self.ask(|context, object| match family {
            "AL_EFFECT_" => context.effect(object)?.get(AL_EFFECT_TYPE, &mut kind),
            _ => context.filter(object)?.get(AL_FILTER_TYPE, &mut kind),
        })?;
        let word = abi::name_of(kind[0], family)?[family.len()..].split('_').next()?;
        abi::name_of(parameter, &format!("AL_{word}_"))
    }

    fn enum_name(&self, name: &str, value: ALenum) -> Option<&'static str> {
        match (name, self.family()) {
            ("", _) if self.function.contains("GetError") || self.argument(&["set"]).is_some() => {
                Some(Api::of(self.function).error_name(value))
            }
            ("", _) if self.function.contains("GetEnumValue") => None,
            ("param", Some(family)) if value == AL_EFFECT_TYPE => abi::name_of(value, family),
            ("param", Some(family)) => self.parameter_name(family, value),
            ("param", _) if self.argument(&["effectslot"]).is_some() && value < AL_BUFFER => {
                abi::name_of(value, "AL_EFFECTSLOT_")
            }
            ("model", _) => abi::name_of(value, "AL_"),
            ("format", _) => abi::name_of(value, "AL_FORMAT_"),
            // These numbers mean something else to each type of effect.
            _ if (0..0x100).contains(&value) && !self.is_alc() => None,
            _ => abi::name_of(value, if self.is_alc() { "ALC_" } else { "AL_" }),
        }
    }

    /// The name of a property's value, if its values have names.
    fn value_name(&self, property: ALenum, value: Value) -> Option<&'static str> {
        let of_this_api = |prefix: &str| prefix.starts_with("ALC_") == self.is_alc();
        let (_, prefix) = ENUM_VALUED.iter().find(|(valued, prefix)| *valued == property && of_this_api(prefix))?;
        abi::name_of(value.integer()? as ALenum, self.family().unwrap_or(prefix))
    }

    /// How many numbers the call has read or written through a pointer, if that is known.
    fn length(&self, extent: Extent) -> Option<usize> {
        match extent {
            // A count that was refused says nothing of the array.
            Extent::Items(_) if self.failure.as_ref().is_some_and(|error| error.kind() == ErrorKind::OutOfMemory) => {
                None
            }
            Extent::Items(count) => count.try_into().ok(),
            Extent::Numbers(None, property) => self.ask(|context, _| Ok(context.listener()?.count(property))),
            Extent::Numbers(Some((kind, name)), property) => {
                self.ask(|context, _| (kind.count_numbers)(context, name, property))
            }
            Extent::Attributes | Extent::Text(_) | Extent::Eax(_) => None,
        }
    }

    fn write_number(&self, out: &mut Formatter, name: &str, kind: &str, value: Value) -> fmt::Result {
        if let Some(number) = value.integer().filter(|_| kind.ends_with("enum")) {
            return write_enum(out, self.enum_name(name, number as ALenum), number as ALenum);
        }
        let property = self.property().filter(|_| matches!(name, "value" | "values" | ""));
        match property.and_then(|property| self.value_name(property, value)) {
            Some(text) => out.write_str(text),
            None => value.fmt(out),
        }
    }

    /// `item` is the C type of the list's numbers, which have 32 bits or 64.
    fn write_attributes(&self, out: &mut Formatter, item: &str, list: *const ()) -> fmt::Result {
        // SAFETY: the list ends with a key of 0, each key before that has a value, and nothing further is read.
        let read = |index| unsafe { Value::read(item, list, index) }.and_then(Value::integer).unwrap_or(0);
        out.write_char('{')?;
        for pair in 0..MOST_ITEMS {
            let key = read(2 * pair) as ALCenum;
            if key == 0 {
                return out.write_char('}');
            }
            let value = Value::Integer(read(2 * pair + 1));
            out.write_str(if pair == 0 { "" } else { ", " })?;
            write_enum(out, abi::name_of(key, "ALC_"), key)?;
            match self.value_name(key, value) {
                Some(text) => write!(out, ": {text}"),
                None => write!(out, ": {value}"),
            }?;
        }
        out.write_str(", ...}")
    }

    fn write_text(&self, out: &mut Formatter, start: *const u8, length: Option<usize>) -> fmt::Result {
        // SAFETY: a string has its length, or else a terminator, and no byte after either is read.
        let bytes = (0..length.unwrap_or(usize::MAX)).map(|at| unsafe { start.add(at).read() });
        let bytes: Vec<u8> = bytes.take_while(|byte| *byte != 0).take(MOST_BYTES).collect();
        out.write_char('"')?;
        for chunk in bytes.utf8_chunks() {
            write!(out, "{}{}", chunk.valid().escape_debug(), chunk.invalid().escape_ascii())?;
        }
        out.write_str(if bytes.len() == MOST_BYTES { "\"..." } else { "\"" })
    }

    fn write_argument(&self, out: &mut Formatter, argument: &Argument) -> fmt::Result {
        if let Some(text) = &argument.text {
            return out.write_str(text);
        }
        let Argument { name, kind, value, extent, .. } = *argument;
        let Value::Pointer(pointer) = value else { return self.write_number(out, name, kind, value) };
        let (item, is_input) = (kind.rsplit(' ').next().unwrap_or_default(), kind.starts_with("*const"));
        if pointer.is_null() || kind.matches('*').count() != 1 || !is_input && self.failure.is_some() {
            return value.fmt(out);
        }
        let length = match extent {
            Some(Extent::Attributes) => return self.write_attributes(out, item, pointer),
            Some(Extent::Text(length)) => return self.write_text(out, pointer.cast(), length.try_into().ok()),
            Some(extent) => self.length(extent).unwrap_or(0),
            None if item.ends_with("char") && is_input => return self.write_text(out, pointer.cast(), None),
            None => 0,
        };
        // SAFETY: the call's contract gives the array so many items.
        let read = |index| unsafe { Value::read(item, pointer, index) };
        let items: Vec<_> = (0..length.min(MOST_ITEMS)).map_while(read).collect();
        if items.is_empty() {
            return value.fmt(out);
        }
        for (index, number) in items.into_iter().enumerate() {
            out.write_str(if index == 0 { "[" } else { ", " })?;
            self.write_number(out, name, item, number)?;
        }
        out.write_str(if length > MOST_ITEMS { ", ...]" } else { "]" })
    }
}

fn write_enum(out: &mut Formatter, name: Option<&str>, value: ALenum) -> fmt::Result {
    match name {
        Some(name) => out.write_str(name),
        None => write!(out, "{value:#06x}"),
    }
}

impl Display for Call {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}(", self.function)?;
        for (index, argument) in self.arguments.iter().enumerate() {
            write!(out, "{}{}=", if index == 0 { "" } else { ", " }, argument.name)?;
            self.write_argument(out, argument)?;
        }
        out.write_char(')')?;
        if !matches!(self.result.value, Value::Nothing) {
            out.write_str(" = ")?;
            self.write_argument(out, &self.result)?;
        }
        let Some(error) = &self.failure else { return Ok(()) };
        write!(out, " ! {}: {}", name_of_error(self.function, error), error.on_one_line())
    }
}
