//! What a row of the table is, and how a value is stored by its name.

use super::{KEYS, Origin, Settings};

/// A row of the table.
pub struct Key {
    /// As in a file, after its section and a slash unless that is `[general]`.
    pub name: &'static str,
    /// What holds when it is not set, in words.
    pub default: &'static str,
    pub meaning: &'static str,
    /// The values that it takes, in words.
    pub values: fn() -> String,
    /// Stores a value, or the default for empty text. False if the value is not one that the key takes.
    pub(super) store: fn(&mut Settings, &str) -> bool,
}

impl Key {
    /// The environment variable that sets it.
    pub fn variable(&self) -> String {
        format!("FERRAL_{}", self.name.to_uppercase().replace(['-', '/'], "_"))
    }
}

/// A value in force that is not a default.
#[derive(Debug)]
pub struct Given {
    /// The name of its `Key`.
    pub key: &'static str,
    pub text: String,
    pub origin: Origin,
}

macro_rules! settings {
    ($(#[doc = $meaning:literal] $name:literal => $field:ident: $type:ty = $form:expr, $default:literal;)*) => {
        /// What the user has set. `None` leaves the choice to the program or the library.
        #[derive(Debug, Default)]
        pub struct Settings {
            $(#[doc = $meaning] pub $field: Option<$type>,)*
            /// Where each value came from.
            pub given: Vec<super::Given>,
            /// What was ignored, each with its place and cause.
            pub complaints: Vec<String>,
        }

        /// Every setting.
        pub const KEYS: &[super::Key] = &[$(super::Key {
            name: $name,
            default: $default,
            meaning: $meaning.trim_ascii(),
            values: || $form.describe(),
            store: |settings, text| {
                let unset = text.is_empty() || text.eq_ignore_ascii_case("auto") && $form.parse(text).is_none();
                let value = if unset { Some(None) } else { $form.parse(text).map(Some) };
                value.map(|value| settings.$field = value).is_some()
            },
        },)*];
    };
}
pub(super) use settings;

impl Settings {
    /// Sets a key by its name, or notes why not. Case, and `-` against `_`, make no difference.
    pub(super) fn set(&mut self, name: &str, text: &str, origin: Origin) {
        let plain = |name: &str| name.to_lowercase().replace('_', "-");
        let Some(key) = KEYS.iter().find(|key| plain(key.name) == plain(name)) else {
            return self.complaints.push(format!("{origin}: Ferral has no setting {name:?}"));
        };
        if !(key.store)(self, text) {
            let values = (key.values)().replace('`', "");
            return self.complaints.push(format!("{origin}: {name} cannot be {text:?}; it takes {values}"));
        }
        self.given.retain(|given| given.key != key.name);
        if !text.is_empty() {
            self.given.push(Given { key: key.name, text: text.into(), origin });
        }
    }
}
