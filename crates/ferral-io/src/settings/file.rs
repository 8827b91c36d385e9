//! A settings file: reading its keys, and changing one while every other byte stays as it is.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::Key;
use super::syntax::{self, Heading, SettingsLine};
use crate::os::path_of;
use crate::text::{self, ByteOrderMark};

/// A fully commented file is about 30 KB.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct SettingsFile {
    text: Vec<u8>,
    /// What its byte order mark says, if it has one.
    marked: Option<ByteOrderMark>,
}

/// A `key = value` of a file.
pub struct FileEntry {
    /// Counted from 1.
    pub line: usize,
    /// With its section, as in `wave/file`.
    pub name: String,
    /// The one output that it holds for, in lower case.
    pub output: Option<String>,
    pub value: OsString,
}

impl FileEntry {
    /// Whether it sets this key, for this output or for all.
    pub fn sets(&self, key: &Key, output: Option<&str>) -> bool {
        key.is_named(&self.name) && self.output == output.map(syntax::output_key)
    }
}

impl SettingsFile {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MOST_BYTES) as usize + 1);
        if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
            return Err(io::Error::other("a settings file can be 1 MiB at most"));
        }
        let (marked, text) = text::decode(bytes);
        Ok(Self { text, marked })
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let (marked, text) = text::decode(bytes.to_vec());
        Self { text, marked }
    }

    /// In the encoding that it was read in.
    pub fn to_bytes(&self) -> Vec<u8> {
        text::encode(self.marked, self.text.clone())
    }

    /// Each with its own ending.
    fn lines(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        let ending = if self.text.contains(&b'\n') { b'\n' } else { b'\r' };
        self.text.split_inclusive(move |byte| *byte == ending)
    }

    /// Where in the text the line of this index lies. Past the last line, that is at its end.
    fn span_of(&self, index: usize) -> Range<usize> {
        let mut lengths = self.lines().map(<[u8]>::len);
        let start = lengths.by_ref().take(index).sum();
        start..start + lengths.next().unwrap_or(0)
    }

    /// Calls `visit` with each line's index and bytes, the heading that it is under, and what it is.
    fn walk(&self, mut visit: impl FnMut(usize, &[u8], &Heading, SettingsLine)) {
        let mut heading = Heading::default();
        for (index, line) in self.lines().enumerate() {
            let parsed = SettingsLine::parse(line);
            if let SettingsLine::Heading(new) = &parsed {
                heading = new.clone();
            }
            visit(index, line, &heading, parsed);
        }
    }

    pub fn entries(&self) -> Vec<FileEntry> {
        let mut entries = Vec::new();
        self.walk(|index, bytes, heading, line| {
            if let SettingsLine::Pair { key, value } = line {
                let value = path_of(&syntax::read_value(&bytes[value])).into_os_string();
                let output = heading.output.clone();
                entries.push(FileEntry { line: index + 1, name: heading.full_name(key), output, value });
            }
        });
        entries
    }

    /// The number and text of each line that is neither a key, a heading nor a comment.
    pub fn malformed_lines(&self) -> Vec<(usize, String)> {
        let mut lines = Vec::new();
        self.walk(|index, bytes, _, line| {
            if matches!(line, SettingsLine::Malformed) {
                lines.push((index + 1, String::from_utf8_lossy(bytes.trim_ascii()).into_owned()));
            }
        });
        lines
    }

    /// Removes every line that sets the key. False if there was none.
    pub fn unset(&mut self, key: &Key, output: Option<&str>) -> bool {
        let size = self.text.len();
        for entry in self.entries().iter().rev().filter(|entry| entry.sets(key, output)) {
            self.text.drain(self.span_of(entry.line - 1));
        }
        self.text.len() < size
    }

    /// Changes the line that is in force, or adds one to the key's section.
    pub fn set(&mut self, key: &Key, output: Option<&str>, value: &OsStr) -> Result<(), String> {
        let (section, name) = key.name.split_once('/').unwrap_or(("", key.name));
        let written = syntax::write_value(name, value.as_encoded_bytes());
        let written = written.ok_or_else(|| format!("{value:?} cannot be written in a settings file"))?;

        if let Some(entry) = self.entries().iter().rfind(|entry| entry.sets(key, output)) {
            let span = self.span_of(entry.line - 1);
            let line = &self.text[span.clone()];
            if let SettingsLine::Pair { value, .. } = SettingsLine::parse(line) {
                // A semicolon starts a comment only after a space.
                let gap = (line.get(value.end) == Some(&b';')).then_some(b' ');
                self.text.splice(span.start + value.start..span.start + value.end, written.into_iter().chain(gap));
            }
            return Ok(());
        }
        let wanted = Heading { section: section.into(), output: output.map(syntax::output_key) };
        let index = self.place_for(key, &wanted).unwrap_or_else(|| {
            if self.lines().next_back().is_some_and(|line| !line.trim_ascii().is_empty()) {
                self.insert(self.lines().count(), b"");
            }
            self.insert(self.lines().count(), Heading::line(section, output).as_bytes());
            self.lines().count()
        });
        self.insert(index, &[name.as_bytes(), b" = ", &written].concat());
        Ok(())
    }

    /// Below the comment that shows the key, as in a stock file, or else below the section's last key.
    fn place_for(&self, key: &Key, wanted: &Heading) -> Option<usize> {
        let mut below_example = None;
        let mut below_keys = None;
        self.walk(|index, bytes, heading, line| {
            if heading != wanted {
                return;
            }
            if !matches!(line, SettingsLine::Blank) {
                below_keys = Some(index + 1);
            } else if let Some(comment) = bytes.trim_ascii().get(1..)
                && let SettingsLine::Pair { key: shown, .. } = SettingsLine::parse(comment)
                && key.is_named(&heading.full_name(shown))
            {
                below_example = Some(index + 1);
            }
        });
        below_example.or(below_keys)
    }

    fn insert(&mut self, index: usize, text: &[u8]) {
        let endings = ["\r\n", "\n", "\r"].map(str::as_bytes);
        let ending_of = |line: &[u8]| endings.into_iter().find(|ending| line.ends_with(ending));
        let ending = self.lines().next().and_then(ending_of).unwrap_or(b"\n");
        let at = self.span_of(index).start;
        // The file's last line may lack its ending.
        let missing_ending = if at == 0 || self.text[..at].last() == ending.last() { &[] } else { ending };
        self.text.splice(at..at, [missing_ending, text, ending].concat());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_set_is_read_back_and_nothing_else_changes(
            text in r#"((\[wave\]|\[general\]|file|logfile|sends)?[ =#;"'a]{0,5}(\n|\r\n)){0,6}(a=b)?"#,
            value in r#"[ #;$"'\{\}=aé\\]{0,6}"#,
            output in prop::option::of(r#"(alsa)?[a%5/\]#;]{1,5}"#),
            name in "logfile|wave/file",
        ) {
            let key = Key::named(&name).unwrap();
            let output = output.as_deref();
            let others = |file: &SettingsFile| -> Vec<_> {
                let entries = file.entries().into_iter().filter(|entry| !entry.sets(key, output));
                entries.map(|entry| (entry.name, entry.output, entry.value)).collect()
            };
            let mut file = SettingsFile::parse(text.as_bytes());
            let before = others(&file);
            if file.set(key, output, value.as_ref()).is_err() {
                prop_assert!(value.contains(['"', '\'']));
                return Ok(());
            }
            let mut file = SettingsFile::parse(&file.to_bytes());
            let entry = file.entries().into_iter().rfind(|entry| entry.sets(key, output));
            prop_assert_eq!(entry.map(|entry| entry.value), Some(value.into()));
            prop_assert!(file.unset(key, output));
            prop_assert_eq!(file.entries().len(), before.len());
            prop_assert_eq!(others(&file), before);
        }
    }
}
