//! Where settings come from: the files that players already have, then the environment. Later ones win.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fmt};

use ini::{Ini, ParseOption};

use super::{KEYS, Settings};

/// A fully commented file is about 30 KB.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The variables that OpenAL Soft's users know, and their keys.
const ALSOFT_VARIABLES: [(&str, &str); 3] =
    [("ALSOFT_DRIVERS", "drivers"), ("ALSOFT_LOGLEVEL", "loglevel"), ("ALSOFT_LOGFILE", "logfile")];

/// Where a value was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File { path: PathBuf, line: usize },
    Variable(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File { path, line } => write!(formatter, "{}:{line}", path.display()),
            Self::Variable(name) => formatter.write_str(name),
        }
    }
}

pub fn read_all() -> Settings {
    let mut settings = Settings::default();
    let named = path_in("ALSOFT_CONF");
    for path in usual_files().iter().chain(&named) {
        match read_file(path) {
            Ok(bytes) => settings.take_file(path, &bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound && Some(path) != named.as_ref() => {}
            Err(error) => settings.complaints.push(format!("{}: {error}", path.display())),
        }
    }
    let theirs = ALSOFT_VARIABLES.map(|(variable, key)| (variable.to_owned(), key));
    for (variable, key) in theirs.into_iter().chain(KEYS.iter().map(|key| (key.variable(), key.name))) {
        if let Some(text) = env::var_os(&variable).filter(|text| !text.is_empty()) {
            settings.set(key, text.to_string_lossy().trim(), Origin::Variable(variable));
        }
    }
    settings
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("a settings file can be 1 MiB at most"));
    }
    Ok(bytes)
}

impl Settings {
    /// Parses a line at a time, so that a mistake costs that line alone and each value knows its own.
    pub fn take_file(&mut self, path: &Path, bytes: &[u8]) {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut section = String::new();
        for (index, line) in text.lines().enumerate() {
            let origin = Origin::File { path: path.into(), line: index + 1 };
            // Backslashes belong to Windows paths.
            let options = ParseOption { enabled_escape: false, ..ParseOption::default() };
            let Ok(parsed) = Ini::load_from_str_opt(line.trim(), options) else {
                self.complaints.push(format!("{origin}: {line:?} is neither `key = value` nor `[section]`"));
                continue;
            };
            for (heading, pairs) in &parsed {
                if let Some(heading) = heading {
                    section =
                        if heading.eq_ignore_ascii_case("general") { String::new() } else { format!("{heading}/") };
                }
                for (key, value) in pairs {
                    let lookup = |name: &str| Some(env::var(name).unwrap_or_default());
                    let value = shellexpand::env_with_context_no_errors(value, lookup);
                    self.set(&format!("{section}{key}"), value.trim(), origin.clone());
                }
            }
        }
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The user's folder of a kind, then the system's, as the XDG specification finds them.
fn xdg_folders(kind: &str, in_home: &str, usual: &str) -> (Option<PathBuf>, Vec<PathBuf>) {
    let own = path_in(&format!("XDG_{kind}_HOME")).or_else(|| Some(path_in("HOME")?.join(in_home)));
    let shared = path_in(&format!("XDG_{kind}_DIRS")).unwrap_or(usual.into());
    (own, env::split_paths(&shared).filter(|folder| folder.is_absolute()).collect())
}

fn usual_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if cfg!(windows) {
        files.extend(path_in("APPDATA").map(|folder| folder.join("alsoft.ini")));
    } else {
        let (own, shared) = xdg_folders("CONFIG", ".config", "/etc/xdg");
        files.push("/etc/openal/alsoft.conf".into());
        files.extend(shared.iter().rev().map(|folder| folder.join("alsoft.conf")));
        files.extend(path_in("HOME").map(|home| home.join(".alsoftrc")));
        files.extend(own.map(|folder| folder.join("alsoft.conf")));
    }
    if let Ok(program) = env::current_exe() {
        files.extend(["alsoft.ini", "alsoft.conf"].map(|name| program.with_file_name(name)));
    }
    files
}

pub fn usual_hrtf_folders() -> Vec<PathBuf> {
    hrtf_folders(true)
}

/// The usual folders for heads that are not the user's own.
pub fn shared_hrtf_folders() -> Vec<PathBuf> {
    hrtf_folders(false)
}

fn hrtf_folders(with_own: bool) -> Vec<PathBuf> {
    let (own, shared) = if cfg!(windows) {
        (path_in("APPDATA"), path_in("PROGRAMDATA").into_iter().collect())
    } else {
        xdg_folders("DATA", ".local/share", "/usr/local/share:/usr/share")
    };
    own.filter(|_| with_own).into_iter().chain(shared).map(|folder| folder.join("openal").join("hrtf")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use ferral_dsp::pcm::Channels;

    const FILE: &str = "frequency = 44100 # as on a CD\n[General]\n  Channels=\"Surround51\"\n  ; periods = 9\n\
                        hrtf = auto\n[wave]\nfile = C:\\new\\$CARGO_PKG_NAME $$1.wav\n";

    fn read(bytes: &[u8]) -> Settings {
        let mut settings = Settings::default();
        settings.take_file(Path::new("alsoft.ini"), bytes);
        settings
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let notepad = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
        let wide: Vec<u8> = notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [FILE.as_bytes(), notepad.as_bytes(), &wide] {
            let settings = read(bytes);
            assert_eq!(settings.complaints, [""; 0]);
            assert_eq!((settings.frequency, settings.channels), (Some(44100), Some(Channels::Surround51)));
            assert_eq!((settings.periods, settings.hrtf), (None, None));
            assert_eq!(settings.wave_file.unwrap(), Path::new("C:\\new\\ferral-io $1.wav"));
            assert_eq!(settings.given[1].origin.to_string(), "alsoft.ini:3");
        }
    }

    #[test]
    fn a_mistake_costs_only_its_line() {
        let settings = read(b"frequency = fast\nnonsense\ncolour = red\nvolume-adjust = NaN\nperiods = 4");
        assert_eq!((settings.frequency, settings.volume_adjust, settings.periods), (None, None, Some(4)));
        assert_eq!(settings.complaints.len(), 4);
        assert_eq!(settings.complaints[0], "alsoft.ini:1: frequency cannot be \"fast\"; it takes 8000 to 192000");
    }

    #[test]
    fn the_last_value_wins_and_an_empty_one_is_the_default() {
        let settings = read(b"sends = 2\nsends = 3\nslots = 8\nslots =");
        assert_eq!((settings.sends, settings.slots, settings.given.len()), (Some(3), None, 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_line_harms_the_next(line in r#"(drivers=|hrtf-paths=)?[-\[\]=:;#"'\\$\{\}, aé]{0,12}"#) {
            prop_assert_eq!(read(format!("{line}\n[general]\nsends=1").as_bytes()).sends, Some(1));
        }
    }
}
