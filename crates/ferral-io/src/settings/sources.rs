//! Where settings come from: the files that players already have, then the environment. Later ones win.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use super::{KEYS, Settings, SettingsFile};
use crate::os::path_of;

/// The variables that OpenAL Soft's users know, and their keys.
pub(super) const ALSOFT_VARIABLES: &[(&str, &str)] = &[
    ("ALSOFT_DRIVERS", "drivers"),
    ("ALSOFT_LOGLEVEL", "loglevel"),
    ("ALSOFT_LOGFILE", "logfile"),
    ("ALSOFT_DEFAULT_REVERB", "default-reverb"),
    ("ALSOFT_TRAP_ERROR", "trap-al-error"),
    ("ALSOFT_TRAP_ERROR", "trap-alc-error"),
    ("ALSOFT_TRAP_AL_ERROR", "trap-al-error"),
    ("ALSOFT_TRAP_ALC_ERROR", "trap-alc-error"),
    ("__ALSOFT_REVERSE_X", "game_compat/reverse-x"),
    ("__ALSOFT_REVERSE_Y", "game_compat/reverse-y"),
    ("__ALSOFT_REVERSE_Z", "game_compat/reverse-z"),
    ("__ALSOFT_DEFAULT_ERROR", "game_compat/default-error"),
    ("__ALSOFT_ENABLE_SUB_DATA_EXT", "game_compat/enable-sub-data-ext"),
    ("__ALSOFT_VENDOR_OVERRIDE", "game_compat/vendor-override"),
    ("__ALSOFT_VERSION_OVERRIDE", "game_compat/version-override"),
    ("__ALSOFT_RENDERER_OVERRIDE", "game_compat/renderer-override"),
];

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

impl Settings {
    /// Reads them afresh. [`super::settings`] gives those that the library goes by.
    pub fn read() -> Self {
        let mut settings = Self::default();
        let named = path_in("ALSOFT_CONF");
        for path in usual_files().iter().chain(&named) {
            match SettingsFile::read(path) {
                Ok(file) => settings.take_file(path, &file),
                Err(error) if error.kind() == ErrorKind::NotFound && Some(path) != named.as_ref() => {}
                Err(error) => settings.complaints.push(format!("{}: {error}", path.display())),
            }
        }
        let theirs = ALSOFT_VARIABLES.iter().map(|&(variable, key)| (variable.to_owned(), key));
        for (variable, key) in theirs.chain(KEYS.iter().map(|key| (key.variable(), key.name))) {
            if let Some(value) = env::var_os(&variable).filter(|value| !value.is_empty()) {
                let value = path_of(value.as_encoded_bytes().trim_ascii());
                settings.set(key, None, value.as_os_str(), Origin::Variable(variable));
            }
        }
        settings
    }

    /// A mistake costs its own line alone.
    pub fn take_file(&mut self, path: &Path, file: &SettingsFile) {
        let origin = |line| Origin::File { path: path.into(), line };
        for entry in file.entries() {
            self.set(&entry.name, entry.output.as_deref(), &entry.value, origin(entry.line));
        }
        for (line, text) in file.malformed_lines() {
            self.complaints.push(format!("{}: {text:?} is neither `key = value` nor `[section]`", origin(line)));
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

/// The places of the user's own file. The last is the one to prefer.
fn own_files() -> Vec<PathBuf> {
    if cfg!(windows) {
        return path_in("APPDATA").map(|folder| folder.join("alsoft.ini")).into_iter().collect();
    }
    let (folder, _) = xdg_folders("CONFIG", ".config", "");
    let older = path_in("HOME").map(|home| home.join(".alsoftrc"));
    older.into_iter().chain(folder.map(|folder| folder.join("alsoft.conf"))).collect()
}

/// The user's own file, or where it is to be made.
pub fn own_file() -> Option<PathBuf> {
    let files = own_files();
    files.iter().rfind(|path| path.exists()).or(files.last()).cloned()
}

fn usual_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if !cfg!(windows) {
        let (_, shared) = xdg_folders("CONFIG", ".config", "/etc/xdg");
        files.push("/etc/openal/alsoft.conf".into());
        files.extend(shared.iter().rev().map(|folder| folder.join("alsoft.conf")));
    }
    files.extend(own_files());
    if let Ok(program) = env::current_exe() {
        files.extend(["alsoft.ini", "alsoft.conf"].map(|name| program.with_file_name(name)));
    }
    files
}

pub fn usual_hrtf_folders() -> Vec<PathBuf> {
    let (own, shared) = data_folders();
    own.into_iter().chain(shared).map(|folder| folder.join("openal").join("hrtf")).collect()
}

/// Where programs keep their data: the user's own folder, and those of the whole system.
pub fn data_folders() -> (Option<PathBuf>, Vec<PathBuf>) {
    if cfg!(windows) {
        (path_in("APPDATA"), path_in("PROGRAMDATA").into_iter().collect())
    } else {
        xdg_folders("DATA", ".local/share", "/usr/local/share:/usr/share")
    }
}

/// The folder that a game names for the HRTFs that it ships.
pub fn local_path() -> Option<PathBuf> {
    path_in("ALSOFT_LOCAL_PATH")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use ferral_dsp::pcm::Channels;

    const FILE: &str = "frequency = 44100# as on a CD\n[General]\n  Channels=\"Surround51\"\n  ; periods = 9\n\
                        hrtf = auto\n[wave]\nfile = C:\\new\\$CARGO_PKG_NAME $$1.wav\n";

    fn read(bytes: &[u8]) -> Settings {
        let mut settings = Settings::default();
        settings.take_file(Path::new("alsoft.ini"), &SettingsFile::parse(bytes));
        settings
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let notepad = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
        let wide: Vec<u8> = notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [FILE.as_bytes(), notepad.as_bytes(), &wide, FILE.replace('\n', "\r").as_bytes()] {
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

    #[test]
    fn numbers_are_read_as_players_write_them() {
        for text in ["0x5622", "22050Hz", "+22050", "22050.0", "'22050' # old", "22050 ; old", "\u{a0}２２０５０\u{a0}"]
        {
            let settings = read(format!("frequency = {text}").as_bytes());
            assert_eq!((settings.frequency, settings.complaints), (Some(22050), vec![]), "{text}");
        }
        let settings =
            read(b"period_size = 32\nperiods = 99\nsources = 0\nfrequency = 44,100\nvolume-adjust = -6.5 dB");
        assert_eq!((settings.period_size, settings.periods), (Some(64), Some(16)));
        assert_eq!((settings.sources, settings.frequency, settings.volume_adjust), (None, None, Some(-6.5)));
        assert_eq!(settings.complaints[1], "alsoft.ini:2: periods cannot be \"99\"; it takes 2 to 16, so it is 16");
        assert_eq!(settings.complaints.len(), 4);
    }

    #[test]
    fn a_rate_with_a_point_is_not_taken_for_a_low_one() {
        for text in ["48.000", "44.100", "44.1"] {
            let settings = read(format!("frequency = {text}").as_bytes());
            assert_eq!((settings.frequency, settings.complaints.len()), (None, 1), "{text}");
        }
        let settings = read(b"frequency = 99999999999\nvolume-adjust = 30.5");
        assert_eq!((settings.frequency, settings.volume_adjust), (Some(192_000), Some(24.0)));
    }

    #[test]
    fn a_list_of_devices_keeps_its_semicolons_however_its_key_is_spelled() {
        for key in ["custom-devices", "Custom-Devices", "custom_devices"] {
            let settings = read(format!("[alsa]\n{key} = A=hw:0 ; B=hw:1 # mine").as_bytes());
            let devices = [("A", "hw:0"), ("B", "hw:1")].map(|(name, id)| (name.into(), id.into()));
            assert_eq!(settings.alsa_custom_outputs.unwrap(), devices, "{key}");
        }
    }

    /// Each bracket or quote might be the last. Reading all the rest of the line for each would take minutes.
    #[test]
    fn a_line_as_long_as_a_file_is_read_in_linear_time() {
        for (start, repeated) in [("[", "]"), ("logfile = ", "'")] {
            let text = format!("{start}{}x\n[general]\nsends = 1", repeated.repeat(1_000_000));
            assert_eq!(read(text.as_bytes()).sends, Some(1));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_path_keeps_its_bytes() {
        let settings = read(b"logfile = caf\xe9;1.log#comment\nhrtf-paths = \xff, \"a\"\ntrace = \"#1 ${x\"");
        assert_eq!(settings.log_file, Some(path_of(b"caf\xe9;1.log")));
        assert_eq!(settings.hrtf_paths.unwrap()[0], path_of(b"\xff"));
        assert_eq!(settings.trace_file, Some("#1 ${x".into()));
    }

    #[test]
    fn a_section_for_one_output_wins_there_alone() {
        for heading in ["USB [2] A/B", "general/usb [2] a/b", "OpenAL Soft on USB %5B2%5D A/B"] {
            let text =
                format!("[{heading}] # mine\nperiods = 4\nsends =\nslots = 9\n[general]\nperiods = 5\nsends = 1");
            let mut settings = read(text.as_bytes());
            settings.set("slots", None, "7".as_ref(), Origin::Variable("FERRAL_SLOTS".into()));
            let usb = settings.for_output("USB [2] A/B");
            assert_eq!((usb.periods, usb.sends, usb.slots), (Some(4), Some(1), Some(7)), "{heading}");
            assert_eq!(settings.for_output("USB").periods, Some(5));
            assert_eq!(settings.complaints, [""; 0]);
        }
        assert_eq!(read(b"[USB]\ndrivers = null").complaints, ["alsoft.ini:2: drivers cannot be set for one output"]);
    }

    #[test]
    fn a_key_that_is_not_needed_is_no_mistake() {
        let settings = read(b"hrtf-mode = ambi2\n[oss]\ndevice = /dev/dsp\n[wave]\nformat = wav\nformat = caf");
        assert_eq!(settings.unneeded.len(), 3);
        assert_eq!(settings.complaints.len(), 1);
        assert!(settings.complaints[0].starts_with("alsoft.ini:6: wave/format cannot be"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_line_harms_the_next(line in r#"(drivers=|hrtf-paths=)?[-\[\]=:;#"'\\$\{\}, aé]{0,12}"#) {
            prop_assert_eq!(read(format!("{line}\n[general]\nsends=1").as_bytes()).sends, Some(1));
        }
    }
}
