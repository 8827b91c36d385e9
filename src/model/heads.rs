//! Finds, lists and loads the heads that HRTF can use. Runs on calling threads.

use super::error::check_memory;
use super::strings;
use ferral_dsp::spatial::Hrtf;
use ferral_io::settings;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::error::Error;
use std::ffi::CStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// As OpenAL Soft names its own, so that players' settings carry over.
const BUILT_IN: &CStr = c"Built-In HRTF";
/// What OpenAL Soft's packages install for everyone. Finding these is no sign that the user wants them.
const STOCK: [&CStr; 3] = [c"default-44100", c"default-48000", c"Default HRTF"];
/// What fitting a head takes, and what an honest file takes once it is unpacked.
const FIT_BYTES: usize = 16 << 20;
const BYTES_A_FILE_BYTE: usize = 6;

#[derive(Clone)]
struct Entry {
    name: &'static CStr,
    /// `None` for the built-in head.
    path: Option<PathBuf>,
}

/// The heads as a device last listed them, which is what a program's indices refer to.
#[derive(Clone, Default)]
pub struct HrtfList(Option<Arc<[Entry]>>);

impl HrtfList {
    /// Looks through the folders, and leaves out files that are plainly damaged.
    pub fn find() -> Self {
        let usable = |entry: &Entry| entry.attempt((), |path| Ok(Hrtf::check(&read(path)?)?)).is_some();
        Self(Some(candidates().into_iter().filter(usable).collect()))
    }

    pub fn name(&self, index: usize) -> Option<&'static CStr> {
        Some(self.0.as_ref()?.get(index)?.name)
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |entries| entries.len())
    }

    /// The head at `index`, or if there is none or it will not load, the first that does.
    pub fn load(&self, index: usize) -> (&'static CStr, Arc<Hrtf>) {
        let entries = match &self.0 {
            Some(entries) => entries.clone(),
            // The first that loads is the first that would be listed, so the others need not be opened.
            None if index == 0 => candidates().into(),
            None => return Self::find().load(index),
        };
        let others = entries.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, entry)| entry);
        let load = |entry: &Entry| Some((entry.name, entry.attempt(None, |path| load(path).map(Some))?));
        let (name, head) = entries.get(index).into_iter().chain(others).find_map(load).unwrap_or((BUILT_IN, None));
        (name, head.unwrap_or_else(Hrtf::built_in))
    }
}

impl Entry {
    /// The result of `work` on its file, or `built_in` if it has none. A failure is logged.
    fn attempt<T>(&self, built_in: T, work: impl Fn(&Path) -> Result<T, Box<dyn Error>>) -> Option<T> {
        let Some(path) = &self.path else { return Some(built_in) };
        work(path).inspect_err(|cause| log::warn!("skipped the head {path:?}: {cause}")).ok()
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let size = fs::metadata(path)?.len();
    if size > Hrtf::MAX_FILE_BYTES {
        return Err(format!("it is too large: {size} bytes, and the limit is {} MB", Hrtf::MAX_FILE_BYTES >> 20).into());
    }
    check_memory(1, FIT_BYTES + size as usize * BYTES_A_FILE_BYTE).map_err(|error| error.to_string())?;
    Ok(fs::read(path)?)
}

/// Fitting a head takes some tenths of a second, so the last one is kept for as long as its file stays the same.
fn load(path: &Path) -> Result<Arc<Hrtf>, Box<dyn Error>> {
    type Stamp = (PathBuf, u64, Option<SystemTime>);
    static LAST: Mutex<Option<(Stamp, Arc<Hrtf>)>> = Mutex::new(None);
    let about = fs::metadata(path)?;
    let stamp = (path.to_owned(), about.len(), about.modified().ok());
    if let Some((_, head)) = LAST.lock().as_ref().filter(|(last, _)| *last == stamp) {
        return Ok(head.clone());
    }
    let head = Arc::new(Hrtf::parse(&read(path)?)?);
    *LAST.lock() = Some((stamp, head.clone()));
    Ok(head)
}

fn lasting(name: String) -> &'static CStr {
    CStr::from_bytes_until_nul(strings::kept((name + "\0").into_bytes())).expect("it ends with a terminator")
}

fn is_head(path: &Path) -> bool {
    let named = |kind: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind));
    (named("sofa") || named("mhr")) && path.is_file()
}

/// Every file that is named like a head, and the built-in one. First comes `default-hrtf`, then the user's own.
fn candidates() -> Vec<Entry> {
    let settings = settings::settings();
    let mut paths: Vec<PathBuf> = Vec::new();
    for folder in settings.hrtf_folders() {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let found: BTreeSet<PathBuf> = files.filter(|path| is_head(path) && !paths.contains(path)).collect();
        paths.extend(found);
    }
    let wanted = settings.default_hrtf.as_deref();
    paths.extend(wanted.map(PathBuf::from).filter(|path| path.is_absolute() && is_head(path) && !paths.contains(path)));

    let mut entries = vec![Entry { name: BUILT_IN, path: None }];
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let names = (1..).map(|copy| lasting(if copy == 1 { stem.to_string() } else { format!("{stem} #{copy}") }));
        let name = { names }.find(|name| entries.iter().all(|entry| entry.name != *name));
        entries.extend(name.map(|name| Entry { name, path: Some(path) }));
    }

    let is_wanted = |entry: &Entry| {
        let Some(wanted) = wanted else { return false };
        let by_file = |path: &Path| {
            path == Path::new(wanted) || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
        };
        entry.name.to_bytes().eq_ignore_ascii_case(wanted.as_bytes()) || entry.path.as_deref().is_some_and(by_file)
    };
    if let Some(wanted) = wanted.filter(|_| !entries.iter().any(is_wanted)) {
        log::warn!("default-hrtf is {wanted:?}, but no head has that name");
    }
    let shared = settings::shared_hrtf_folders();
    let is_stock = |name, path: &Path| STOCK.contains(&name) && shared.iter().any(|folder| path.starts_with(folder));
    entries.sort_by_key(|entry| match &entry.path {
        _ if is_wanted(entry) => 0,
        Some(path) if is_stock(entry.name, path) => 3,
        Some(_) => 1,
        None => 2,
    });
    entries
}
