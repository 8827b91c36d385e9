//! One line of a settings file, in OpenAL Soft's dialect of INI. Lines are bytes, since a path need not be UTF-8.

use std::env;
use std::ops::Range;

use super::KEYS;
use super::keys::plain_name;

/// The sections of OpenAL Soft's files. Any other heading, but for those of Ferral's own keys, names an output.
const SECTIONS: &str = "general decoder uhj tsme reverb pipewire pulse alsa oss solaris qsa jack wasapi mmdevapi dsound \
                        winmm port wave eax game_compat";

pub enum SettingsLine<'a> {
    /// Empty, or a comment.
    Blank,
    Heading(Heading),
    /// `value` is where in the line the value is written, with its quotes and without a comment.
    Pair {
        key: &'a [u8],
        value: Range<usize>,
    },
    Malformed,
}

/// What `[...]` says of the keys below it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Heading {
    /// In lower case, and empty for `general`.
    pub section: String,
    /// The one output that the keys hold for, as `output_key` gives it.
    pub output: Option<String>,
}

impl<'a> SettingsLine<'a> {
    pub fn parse(line: &'a [u8]) -> Self {
        match trim_start(line) {
            [] | [b'#' | b';', ..] => Self::Blank,
            [b'[', rest @ ..] => {
                // An output's name may hold a bracket.
                let ends = |&end: &usize| rest[end] == b']' && is_blank(&rest[end + 1..]);
                let end = (0..rest.len()).find(ends).or(rest.iter().position(|byte| *byte == b']'));
                end.map_or(Self::Malformed, |end| Self::Heading(Heading::parse(&rest[..end])))
            }
            _ => match line.iter().position(|byte| matches!(byte, b'=' | b'#')) {
                Some(at) if line[at] == b'=' && !line[..at].trim_ascii().is_empty() => {
                    let key = line[..at].trim_ascii();
                    Self::Pair { key, value: find_value(line, at + 1, key) }
                }
                _ => Self::Malformed,
            },
        }
    }
}

/// Text that was pasted from a web page has spaces that are not ASCII's.
fn trim_start(mut bytes: &[u8]) -> &[u8] {
    while let Some(space) = first_char(bytes).filter(|first| first.is_whitespace()) {
        bytes = &bytes[space.len_utf8()..];
    }
    bytes
}

/// It reads no more than the four bytes that a character can have, since it is called for many places in a line.
fn first_char(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

fn trim_end(bytes: &[u8]) -> &[u8] {
    let last = bytes.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
    let text = last.map_or("", |chunk| chunk.valid());
    &bytes[..bytes.len() - (text.len() - text.trim_end().len())]
}

fn is_blank(rest: &[u8]) -> bool {
    matches!(trim_start(rest), [] | [b'#' | b';', ..])
}

/// The value that follows `start`, up to a comment.
fn find_value(line: &[u8], start: usize, key: &[u8]) -> Range<usize> {
    let line = trim_end(line);
    let start = line.len() - trim_start(&line[start..]).len();
    let rest = &line[start..];
    if let Some(quote @ (b'"' | b'\'')) = rest.first()
        && let Some(end) = (1..rest.len()).find(|&end| rest[end] == *quote && is_blank(&rest[end + 1..]))
    {
        return start..start + end + 1;
    }
    // `custom-devices` and `custom-captures` are lists with semicolons.
    let has_semicolons = plain_name(&String::from_utf8_lossy(key)).starts_with("custom-");
    let starts_comment =
        |&at: &usize| line[at] == b'#' || line[at] == b';' && line[at - 1].is_ascii_whitespace() && !has_semicolons;
    let end = (start..line.len()).find(starts_comment).unwrap_or(line.len());
    start..start + trim_end(&line[start..end]).len()
}

/// What a written value stands for: its quotes are taken off, and `$NAME`, `${NAME}` and `$$` are filled in.
pub fn read_value(written: &[u8]) -> Vec<u8> {
    let mut rest = match written {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => written,
    };
    let mut value = Vec::new();
    while let [first, after @ ..] = rest {
        rest = after;
        if *first != b'$' {
            value.push(*first);
            continue;
        }
        let braced = rest.strip_prefix(b"{");
        let from = braced.unwrap_or(rest);
        let length = from.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        let (name, after) = from.split_at(length);
        let after = if braced.is_some() { after.strip_prefix(b"}") } else { Some(after) };
        if let Some(after) = after.filter(|_| length > 0) {
            value.extend(env::var_os(&*String::from_utf8_lossy(name)).unwrap_or_default().as_encoded_bytes());
            rest = after;
        } else {
            value.push(b'$');
            rest = rest.strip_prefix(b"$").unwrap_or(rest);
        }
    }
    value
}

/// How to write a value so that it is read back as it is, if it can be.
pub fn write_value(key: &str, value: &[u8]) -> Option<Vec<u8>> {
    if value.iter().any(u8::is_ascii_control) {
        return None;
    }
    let escaped = value.split(|byte| *byte == b'$').collect::<Vec<_>>().join(&b"$$"[..]);
    let mut spellings = [&b""[..], b"\"", b"'"].into_iter().map(|quote| [quote, &escaped, quote].concat());
    spellings.find(|written| {
        // A comment that is on the line already may hold quotes.
        let line = [key.as_bytes(), b" = ", written, b" # '\""].concat();
        matches!(SettingsLine::parse(&line), SettingsLine::Pair { value: at, .. } if read_value(&line[at.clone()]) == value)
    })
}

/// An output's name as sections are matched to it.
pub fn output_key(name: &str) -> String {
    let name = name.trim().to_lowercase();
    name.strip_prefix("openal soft on ").unwrap_or(&name).into()
}

impl Heading {
    /// `[alsa]`, `[OUTPUT]`, `[general/OUTPUT]` or `[decoder/OUTPUT]`.
    fn parse(inner: &[u8]) -> Self {
        let text = String::from_utf8_lossy(&percent_decoded(inner)).to_lowercase();
        let (section, output) = text.split_once('/').map_or((&*text, None), |(first, rest)| (first, Some(rest)));
        let section = section.trim();
        let own_sections = KEYS.iter().filter_map(|key| Some(key.name.split_once('/')?.0));
        if section == "general" || text.trim().is_empty() {
            Self { section: String::new(), output: output.map(output_key) }
        } else if SECTIONS.split(' ').chain(own_sections).any(|known| known == section) {
            Self { section: section.into(), output: output.map(output_key) }
        } else {
            Self { section: String::new(), output: Some(output_key(&text)) }
        }
    }

    /// The line that starts a section. The output's name keeps its letter case, which matters to OpenAL Soft.
    pub fn line(section: &str, output: Option<&str>) -> String {
        let Some(output) = output else { return format!("[{}]", if section.is_empty() { "general" } else { section }) };
        let mut name = String::new();
        for letter in output.chars() {
            if letter.is_ascii_control() || "%]#".contains(letter) {
                name += &format!("%{:02X}", letter as u32);
            } else {
                name.push(letter);
            }
        }
        let is_plainly_an_output = Self::parse(name.as_bytes()).output == Some(output_key(output));
        match section {
            "" if is_plainly_an_output => format!("[{name}]"),
            "" => format!("[general/{name}]"),
            _ => format!("[{section}/{name}]"),
        }
    }

    /// A key's name as the table has it.
    pub fn full_name(&self, key: &[u8]) -> String {
        let key = String::from_utf8_lossy(key);
        if self.section.is_empty() { key.trim().into() } else { format!("{}/{}", self.section, key.trim()) }
    }
}

/// `%5D` in a heading stands for that byte, and `%%` for `%`.
fn percent_decoded(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = text {
        text = rest;
        if let (b'%', [high, low, after @ ..]) = (first, rest)
            && let (Some(high), Some(low)) = (digit(high), digit(low))
        {
            bytes.push((high * 16 + low) as u8);
            text = after;
        } else {
            bytes.push(*first);
            if *first == b'%' {
                text = rest.strip_prefix(b"%").unwrap_or(rest);
            }
        }
    }
    bytes
}
