//! The forms that a setting's value can take.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

/// Reads a kind of value, and says in words what it accepts.
pub trait Form {
    type Value;

    fn parse(&self, text: &str) -> Option<Self::Value>;
    fn describe(&self) -> String;
}

/// A number in a range.
pub struct Between<T>(pub RangeInclusive<T>);

impl<T: FromStr + PartialOrd + Display> Form for Between<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Option<T> {
        text.parse().ok().filter(|number| self.0.contains(number))
    }

    fn describe(&self) -> String {
        format!("{} to {}", self.0.start(), self.0.end())
    }
}

/// Named values. Other spellings follow a name after `|`.
pub struct OneOf<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy> Form for OneOf<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Option<T> {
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
        Text.parse(text).map(PathBuf::from)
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
        let usual = if text.ends_with(',') { self.0() } else { Vec::new() };
        Some(items(text).map(PathBuf::from).chain(usual).collect())
    }

    fn describe(&self) -> String {
        "paths, between commas".into()
    }
}

/// What stands between the commas of a list.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}
