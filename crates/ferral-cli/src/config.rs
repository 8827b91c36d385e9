//! `ferral config`: reads and changes the user's own settings file.

use crate::{CliResult, cannot_write, printable, say, tell};
use clap::ValueHint;
use ferral_io::settings::{self, KEYS, Key, Origin, Settings, SettingsFile, UnneededKeys};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// List, get, set and unset keys in your own settings file
///
/// Values are checked, and the file's comments and other lines are kept. A key of a section other than [general] is
/// written SECTION/KEY, as in reverb/boost. With no action, the file's keys are listed.
#[derive(clap::Args)]
pub struct ConfigOptions {
    /// Work on this file, such as the alsoft.ini beside a game, and not on your own
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Work on the section for this one output, named as `ferral info` lists it
    #[arg(long, global = true, value_name = "NAME")]
    device: Option<String>,
    #[command(subcommand)]
    action: Option<ConfigAction>,
}

#[derive(clap::Subcommand)]
enum ConfigAction {
    /// List the keys that the file sets
    List {
        /// List every key that there is, with its values, default and meaning
        #[arg(long)]
        all: bool,
    },
    /// Print a key's value. The status is 1 if the file does not set it
    Get { key: String },
    /// Give a key a value
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: OsString,
    },
    /// Take a key out of the file
    Unset { key: String },
    /// Print the file's path
    Path,
}

/// A settings file, and the part of it that is being worked on.
pub struct ConfigEditor {
    path: PathBuf,
    /// Whether it is the user's own, and so one that every game reads.
    is_own: bool,
    device: Option<String>,
    file: SettingsFile,
}

pub fn run(options: &ConfigOptions) -> CliResult {
    let mut editor = ConfigEditor::open(options.file.clone(), options.device.clone())?;
    match &options.action {
        None | Some(ConfigAction::List { all: false }) => editor.list(),
        Some(ConfigAction::List { all: true }) => editor.list_all(),
        Some(ConfigAction::Get { key }) => editor.get(key_named(key)?)?,
        Some(ConfigAction::Set { key, value }) => editor.set(key, value)?,
        Some(ConfigAction::Unset { key }) => editor.unset(key_named(key)?)?,
        Some(ConfigAction::Path) => say(editor.path.display()),
    }
    Ok(())
}

/// Takes `reverb/boost`, `reverb.boost`, and `boost` where only one section has such a key.
fn key_named(given: &str) -> CliResult<&'static Key> {
    let name = given.replace('.', "/").to_lowercase();
    let name = name.strip_prefix("general/").unwrap_or(&name);
    let in_section = |key: &Key| Key::named(&format!("{}/{name}", key.name.split_once('/')?.0));
    let mut fitting: Vec<_> = KEYS.iter().filter_map(in_section).map(|key| key.name).collect();
    fitting.sort_unstable();
    fitting.dedup();
    let only = if let [only] = fitting[..] { Key::named(only) } else { None };
    if let Some(key) = Key::named(name).or(only) {
        return Ok(key);
    }
    if let Some(unneeded) = UnneededKeys::named(name) {
        return Err(format!("Ferral has no need of {given:?}. {}", unneeded.reason));
    }
    if fitting.is_empty() {
        fitting.extend(KEYS.iter().map(|key| key.name).filter(|known| strsim::jaro(known, name) > 0.85));
    }
    let hint = if fitting.is_empty() {
        "`ferral config list --all` lists them".into()
    } else {
        format!("did you mean {}?", fitting.join(" or "))
    };
    Err(format!("there is no setting {given:?}; {hint}"))
}

impl ConfigEditor {
    /// The user's own file, unless another is named. It need not exist.
    pub fn open(named: Option<PathBuf>, device: Option<String>) -> CliResult<Self> {
        let is_own = named.is_none();
        let path = named.or_else(settings::own_file).ok_or("there is no home folder; name a file with --file")?;
        let file = match SettingsFile::read(&path) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::NotFound => SettingsFile::default(),
            Err(error) => return Err(format!("cannot read {path:?}: {error}")),
        };
        Ok(Self { path, is_own, device, file })
    }

    fn value(&self, key: &Key) -> Option<OsString> {
        let entry = self.file.entries().into_iter().rfind(|entry| entry.sets(key, self.device.as_deref()));
        entry.map(|entry| entry.value).filter(|value| !value.is_empty())
    }

    fn list(&self) {
        let mut read = Settings::default();
        read.take_file(&self.path, &self.file);
        if self.device.is_some() {
            for key in KEYS {
                self.value(key).inspect(|value| say(printable(&format!("{} = {}", key.name, value.display()))));
            }
        } else {
            for given in &read.given {
                say(printable(&format!("{} = {}", given.key, given.text)));
            }
            for (output, given) in read.given_for_outputs() {
                say(printable(&format!("{} = {}  (for {output})", given.key, given.text)));
            }
        }
        read.unneeded.iter().chain(&read.complaints).for_each(|line| tell(printable(line)));
    }

    fn list_all(&self) {
        for key in KEYS.iter().filter(|key| self.device.is_none() || key.is_per_output()) {
            let value = self.value(key).map(|value| format!(" = {}", value.display())).unwrap_or_default();
            say(printable(&format!("{}{value}", key.name)));
            let details = format!("    {}\n    Values: {}. Default: {}.", key.meaning, (key.values)(), key.default);
            say(details.replace('`', ""));
        }
    }

    fn get(&self, key: &Key) -> CliResult {
        self.tell_what_is_in_force(key);
        let default = key.default.replace('`', "");
        let value = self.value(key);
        let value =
            value.ok_or_else(|| format!("{:?} does not set {}; its default: {default}", self.path, key.name))?;
        _ = io::stdout().write_all(&[value.as_encoded_bytes(), b"\n"].concat());
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &OsStr) -> CliResult {
        let key = key_named(name)?;
        key.check(value, self.device.is_some())?;
        self.file.set(key, self.device.as_deref(), value)?;
        self.save()?;
        say(printable(&format!("Set {} = {} in {}", key.name, value.display(), self.path.display())));
        self.tell_what_is_in_force(key);
        Ok(())
    }

    fn unset(&mut self, key: &Key) -> CliResult {
        if self.file.unset(key, self.device.as_deref()) {
            self.save()?;
            say(printable(&format!("Removed {} from {}", key.name, self.path.display())));
        } else {
            say(printable(&format!("{} does not set {}", self.path.display(), key.name)));
        }
        self.tell_what_is_in_force(key);
        Ok(())
    }

    /// Says so if the value that games get comes from somewhere else.
    fn tell_what_is_in_force(&self, key: &Key) {
        if !self.is_own {
            return;
        }
        let all = Settings::read();
        let in_force = self.device.as_deref().map_or(&all, |device| all.for_output(device));
        for given in in_force.given.iter().filter(|given| given.key == key.name) {
            if !matches!(&given.origin, Origin::File { path, .. } if *path == self.path) {
                tell(printable(&format!("{} sets {} to {:?}, which is in force", given.origin, key.name, given.text)));
            }
        }
    }

    fn save(&self) -> CliResult {
        replace_file(&self.path, &self.file.to_bytes()).map_err(cannot_write(&self.path))
    }
}

/// A failure leaves the old file whole. A link, such as a dotfiles manager makes, stays a link.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(real) = path.canonicalize() else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return fs::write(path, bytes);
    };
    let old = real.metadata()?;
    if !old.is_file() || old.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a plain file"));
    }
    let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(real).map(drop).map_err(io::Error::from)
}
