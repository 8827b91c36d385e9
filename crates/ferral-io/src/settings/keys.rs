//! What a row of the table is, and how a value is stored by its name.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;

use super::syntax::output_key;
use super::{KEYS, Origin, PER_OUTPUT, Settings, UnneededKeys};

/// A row of the table.
#[derive(Debug)]
pub struct Key {
    /// As in a file, after its section and a slash unless that is `[general]`.
    pub name: &'static str,
    /// What holds when it is not set, in words.
    pub default: &'static str,
    pub meaning: &'static str,
    /// The values that it takes, in words.
    pub values: fn() -> String,
    /// Stores a value, or the default for an empty one. False if the value is not one that the key takes.
    pub(super) store: fn(&mut Settings, &OsStr) -> bool,
    /// The value to take in place of a number that is out of range.
    pub(super) nearest: fn(&str) -> Option<String>,
}

/// Letter case, and `-` against `_`, make no difference to a name.
pub(super) fn plain_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

impl Key {
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.is_named(name))
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.len() == name.len() && plain_name(self.name) == plain_name(name)
    }

    /// The environment variable that sets it.
    pub fn variable(&self) -> String {
        format!("FERRAL_{}", self.name.to_uppercase().replace(['-', '/'], "_"))
    }

    /// Says why, if the key does not take the value, or cannot be set for one output.
    pub fn check(&self, value: &OsStr, is_for_one_output: bool) -> Result<(), String> {
        if is_for_one_output && !self.is_per_output() {
            return Err(format!("{} cannot be set for one output", self.name));
        }
        if !(self.store)(&mut Settings::default(), value) {
            return Err(format!("{} cannot be {value:?}; it takes {}", self.name, (self.values)().replace('`', "")));
        }
        Ok(())
    }

    /// Whether a section that is named after an output can hold it.
    pub fn is_per_output(&self) -> bool {
        PER_OUTPUT.split(' ').any(|name| name == self.name || name.ends_with('/') && self.name.starts_with(name))
    }
}

/// A value that the user gave.
#[derive(Clone, Debug)]
pub struct Given {
    /// The name of its `Key`.
    pub key: &'static str,
    pub text: String,
    pub origin: Origin,
}

/// What the sections that are named after one output say.
#[derive(Clone, Debug, Default)]
pub(super) struct OutputSection {
    values: BTreeMap<&'static str, (OsString, Origin)>,
    /// The general settings with those values over them, once the output has been opened.
    merged: OnceLock<Box<Settings>>,
}

macro_rules! settings {
    ($(#[doc = $meaning:literal] $name:literal => $field:ident: $type:ty = $form:expr, $default:literal;)*) => {
        /// What the user has set. `None` leaves the choice to the program or the library.
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $(#[doc = $meaning] pub $field: Option<$type>,)*
            /// Where each value in force came from.
            pub given: Vec<super::Given>,
            /// What was ignored, each with its place and cause.
            pub complaints: Vec<String>,
            /// The keys that were given, and that Ferral has no need of, each with its place and the reason.
            pub unneeded: Vec<String>,
            pub(super) outputs: std::collections::BTreeMap<String, super::keys::OutputSection>,
        }

        /// Every setting.
        pub const KEYS: &[super::Key] = &[$(super::Key {
            name: $name,
            default: $default,
            meaning: $meaning.trim_ascii(),
            values: || $form.describe(),
            store: |settings, value| $form.read(value).map(|value| settings.$field = value).is_some(),
            nearest: |text| $form.nearest(text),
        },)*];
    };
}
pub(super) use settings;

impl Settings {
    /// Sets a key by its name, for one output or for all, or notes why not.
    pub(super) fn set(&mut self, name: &str, output: Option<&str>, value: &OsStr, origin: Origin) {
        let text = value.to_string_lossy();
        let Some(key) = Key::named(name) else { return self.pass_over(name, &text, &origin) };
        let mut value = value.to_owned();
        if let Err(cause) = key.check(&value, output.is_some()) {
            let nearest = (key.nearest)(&text).filter(|nearest| key.check(nearest.as_ref(), output.is_some()).is_ok());
            let Some(nearest) = nearest else { return self.complaints.push(format!("{origin}: {cause}")) };
            self.complaints.push(format!("{origin}: {cause}, so it is {nearest}"));
            value = nearest.into();
        }
        let Some(output) = output else { return self.store(key, &value, origin) };
        let values = &mut self.outputs.entry(output.into()).or_default().values;
        if value.is_empty() {
            values.remove(key.name);
        } else {
            values.insert(key.name, (value, origin));
        }
    }

    fn store(&mut self, key: &Key, value: &OsStr, origin: Origin) {
        (key.store)(self, value);
        self.given.retain(|given| given.key != key.name);
        if !value.is_empty() {
            self.given.push(Given { key: key.name, text: value.to_string_lossy().into_owned(), origin });
        }
    }

    /// Notes why a key that is not in the table has no effect.
    fn pass_over(&mut self, name: &str, text: &str, origin: &Origin) {
        match UnneededKeys::named(name) {
            None => self.complaints.push(format!("{origin}: Ferral has no setting {name:?}")),
            Some(row) if row.lacks(text) => {
                self.complaints.push(format!("{origin}: {name} cannot be {text:?}. {}", row.reason));
            }
            Some(_) if text.is_empty() => {}
            Some(row) => self.unneeded.push(format!("{origin}: {name:?} is not needed. {}", row.reason)),
        }
    }

    /// The settings for the output of this name. Its own sections win over the general ones, and variables over both.
    pub fn for_output(&self, name: &str) -> &Self {
        let Some(section) = self.outputs.get(&output_key(name)) else { return self };
        section.merged.get_or_init(|| {
            let mut merged = Self { outputs: BTreeMap::new(), ..self.clone() };
            for key in KEYS {
                let Some((value, origin)) = section.values.get(key.name) else { continue };
                if !self.given.iter().any(|given| given.key == key.name && matches!(given.origin, Origin::Variable(_)))
                {
                    merged.store(key, value, origin.clone());
                }
            }
            Box::new(merged)
        })
    }

    /// The values that hold for one output alone, each with that output's name in lower case.
    pub fn given_for_outputs(&self) -> Vec<(&str, Given)> {
        let mut given = Vec::new();
        for (output, section) in &self.outputs {
            for (key, (value, origin)) in &section.values {
                given.push((&**output, Given { key, text: value.to_string_lossy().into(), origin: origin.clone() }));
            }
        }
        given
    }
}
