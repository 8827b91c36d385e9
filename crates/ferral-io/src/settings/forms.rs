//! The forms that a setting's value can take.

use std::ffi::OsStr;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use crate::os::path_of;

/// Reads a kind of value, and says in words what it accepts.
pub trait Form {
    type Value;

    fn parse(&self, text: &str) -> Option<Self::Value>;
    fn describe(&self) -> String;

    /// As `parse`, of a value that may not be UTF-8. Only paths need to tell the difference.
    fn parse_bytes(&self, value: &OsStr) -> Option<Self::Value> {
        self.parse(value.to_string_lossy().trim())
    }

    /// What to take in place of a value that `parse` refuses, if its meaning is plain.
    fn nearest(&self, _text: &str) -> Option<String> {
        None
    }

    /// `Some(None)` for a value that asks for the default.
    fn read(&self, value: &OsStr) -> Option<Option<Self::Value>> {
        if value.is_empty() {
            return Some(None);
        }
        self.parse_bytes(value).map(Some).or(value.eq_ignore_ascii_case("auto").then_some(None))
    }
}

/// A number in a range.
pub struct Between<T>(pub RangeInclusive<T>);

impl<T: FromStr + PartialOrd + Display> Form for Between<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Option<T> {
        number(text).filter(|number| self.0.contains(number))
    }

    fn nearest(&self, text: &str) -> Option<String> {
        // A fraction is no value for a whole number: `frequency = 44.1` or `48.000` does not ask for the lowest rate.
        if number::<T>(text).is_none() && number::<i128>(text).is_none() {
            return None;
        }
        let given: f64 = number(text).filter(|given: &f64| given.is_finite())?;
        let least: f64 = self.0.start().to_string().parse().ok()?;
        let most: f64 = self.0.end().to_string().parse().ok()?;
        // Players write 0 or -1 for "no limit" or "the default", and do not mean the least.
        let asks_for_default = given <= 0.0 && least >= 0.0;
        let is_outside = !(least..=most).contains(&given);
        (is_outside && !asks_for_default).then(|| given.clamp(least, most).to_string())
    }

    fn describe(&self) -> String {
        format!("{} to {}", self.0.start(), self.0.end())
    }
}

/// A word or a number in lower-case ASCII, also if it was typed in the wide letters of an East Asian keyboard, or
/// copied with the full stop of its sentence.
fn plain_word(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from((letter as u32 - '！' as u32) as u8 + b'!'),
        _ => letter,
    };
    text.chars().map(narrow).collect::<String>().trim_end_matches('.').to_ascii_lowercase()
}

/// As players write numbers: `0xA004`, `+6`, `-6 dB`, `44100Hz`, or `48000.0` for a whole number.
fn number<T: FromStr>(text: &str) -> Option<T> {
    let text = plain_word(text);
    if let Some(digits) = text.strip_prefix("0x") {
        return u32::from_str_radix(digits, 16).ok()?.to_string().parse().ok();
    }
    let digits = ["hz", "db"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text).trim_end();
    // `48.000` may be forty-eight thousand.
    let whole = digits.strip_suffix(".0").or(digits.strip_suffix(".00")).unwrap_or(digits);
    whole.parse().ok()
}

/// Named values. Other spellings follow a name after `|`.
pub struct OneOf<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy> Form for OneOf<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Option<T> {
        let text = &plain_word(text);
        let row = self.0.iter().find(|(names, _)| names.split('|').any(|name| name.eq_ignore_ascii_case(text)));
        row.map(|&(_, value)| value)
    }

    fn describe(&self) -> String {
        let names = self.0.iter().flat_map(|(names, _)| names.split('|').next());
        names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
    }
}

pub struct Switch;

impl Switch {
    const WORDS: OneOf<bool> = OneOf(&[("on|true|yes", true), ("off|false|no", false)]);
}

impl Form for Switch {
    type Value = bool;

    fn parse(&self, text: &str) -> Option<bool> {
        Self::WORDS.parse(text).or_else(|| text.parse().ok().map(|number: i32| number > 0))
    }

    fn describe(&self) -> String {
        Self::WORDS.describe()
    }
}

pub struct Text;

impl Form for Text {
    type Value = String;

    fn parse(&self, text: &str) -> Option<String> {
        (!text.contains('\0')).then(|| text.into())
    }

    fn describe(&self) -> String {
        "text".into()
    }
}

pub struct FilePath;

impl Form for FilePath {
    type Value = PathBuf;

    fn parse(&self, text: &str) -> Option<PathBuf> {
        self.parse_bytes(text.as_ref())
    }

    fn parse_bytes(&self, value: &OsStr) -> Option<PathBuf> {
        (!value.as_encoded_bytes().contains(&0)).then(|| value.into())
    }

    fn describe(&self) -> String {
        "a path".into()
    }
}

/// Folders between commas. A comma at the end adds those that the function gives.
pub struct FolderList(pub fn() -> Vec<PathBuf>);

impl Form for FolderList {
    type Value = Vec<PathBuf>;

    fn parse(&self, text: &str) -> Option<Vec<PathBuf>> {
        self.parse_bytes(text.as_ref())
    }

    fn parse_bytes(&self, value: &OsStr) -> Option<Vec<PathBuf>> {
        let list = value.as_encoded_bytes();
        let usual = if list.ends_with(b",") { self.0() } else { Vec::new() };
        let named = list.split(|byte| *byte == b',').map(<[u8]>::trim_ascii).filter(|folder| !folder.is_empty());
        Some(named.map(path_of).chain(usual).collect())
    }

    fn describe(&self) -> String {
        "paths, between commas".into()
    }
}

/// Devices that the user adds to a driver's list: a name to show, and what it stands for.
pub struct CustomDevices;

impl Form for CustomDevices {
    type Value = Vec<(String, String)>;

    fn parse(&self, text: &str) -> Option<Self::Value> {
        let device = |item: &str| {
            let (name, id) = item.split_once('=').map(|(name, id)| (name.trim(), id.trim()))?;
            (!name.is_empty() && !id.is_empty()).then(|| (name.into(), id.into()))
        };
        Text.parse(text)?.split(';').filter(|item| !item.trim().is_empty()).map(device).collect()
    }

    fn describe(&self) -> String {
        "`NAME=DEVICE`, between semicolons".into()
    }
}

/// What stands between the commas of a list.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}
