//! Finds, lists and loads the HRTFs that a device can use. Runs on calling threads.

use super::folders::{FolderKind, hrtf_folders};
use crate::large_stack::on_large_stack;
use crate::settings::Settings;
use ferral_dsp::spatial::{Hrtf, HrtfError};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::panic;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// As OpenAL Soft names its own, so that players' settings carry over.
const BUILT_IN: &str = "Built-In HRTF";
/// OpenAL Soft's own, which its packages install and games ship. Finding these is no sign that they are wanted.
const STOCK: [&str; 3] = ["default-44100", "default-48000", "Default HRTF"];
/// The largest file that is read. Public sets with 16,000 directions are about 50 MB.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone)]
struct ListedHrtf {
    name: String,
    /// `None` for the built-in HRTF.
    path: Option<PathBuf>,
    /// Whether it may be where it is by chance, and so is listed after the built-in one.
    is_incidental: bool,
}

/// The HRTFs as a device last listed them, which is what a program's indices refer to. Cheap to clone.
///
/// The default list has not looked through the folders yet: it is empty, and `load` looks when it is called.
#[derive(Clone, Default)]
pub struct HrtfList(Option<Arc<[ListedHrtf]>>);

impl HrtfList {
    /// Looks through the folders, and leaves out files that are plainly damaged.
    pub fn find(settings: &Settings) -> Self {
        Self(Some(candidates(settings).into_iter().filter(ListedHrtf::seems_usable).collect()))
    }

    pub fn name(&self, index: usize) -> Option<&str> {
        Some(&self.0.as_ref()?.get(index)?.name)
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |entries| entries.len())
    }

    /// The HRTF at `index` and its name. If there is none there, or it will not load, the first that does.
    pub fn load(&self, index: usize, settings: &Settings) -> (String, Arc<Hrtf>) {
        let entries = match &self.0 {
            Some(entries) => entries.clone(),
            // The first that loads is the first that would be listed, so the others need not be opened.
            None if index == 0 => candidates(settings).into(),
            None => return Self::find(settings).load(index, settings),
        };
        let others = entries.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, entry)| entry);
        for entry in entries.get(index).into_iter().chain(others) {
            if let Some(hrtf) = entry.load() {
                return (entry.name.clone(), hrtf);
            }
        }
        (BUILT_IN.into(), Hrtf::built_in())
    }
}

impl ListedHrtf {
    fn seems_usable(&self) -> bool {
        self.path.as_deref().is_none_or(|path| or_warn(path, parse_file(super::check, path)).is_some())
    }

    fn load(&self) -> Option<Arc<Hrtf>> {
        match &self.path {
            Some(path) => or_warn(path, load_cached(path)),
            None => Some(Hrtf::built_in()),
        }
    }

    /// Whether the text of `default-hrtf` is its name, its file's name or its path.
    fn is_called(&self, wanted: &str) -> bool {
        let by_file = |path: &Path| {
            path == Path::new(wanted) || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
        };
        self.name.eq_ignore_ascii_case(wanted) || self.path.as_deref().is_some_and(by_file)
    }
}

/// Unpacking a SOFA file takes more stack than a caller's 64 KB.
fn parse_file<T: Send>(parse: fn(&[u8]) -> Result<T, HrtfError>, path: &Path) -> Result<T, Box<dyn Error>> {
    if cfg!(target_family = "wasm") {
        return Err("a web page has only the built-in HRTF".into());
    }
    let bytes = read(path)?;
    let caught = panic::catch_unwind(|| on_large_stack(|| parse(&bytes)));
    Ok(caught.map_err(|_| "reading it has failed")???)
}

fn or_warn<T>(path: &Path, result: Result<T, Box<dyn Error>>) -> Option<T> {
    result.inspect_err(|cause| log::warn!("skipped the HRTF {path:?}: {cause}")).ok()
}

fn read(path: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let size = fs::metadata(path)?.len();
    if size > MAX_FILE_BYTES {
        return Err(format!("it is too large: {size} bytes, and the limit is {} MB", MAX_FILE_BYTES >> 20).into());
    }
    Ok(fs::read(path)?)
}

/// Fitting an HRTF takes some tenths of a second, so the last one is kept for as long as its file stays the same.
fn load_cached(path: &Path) -> Result<Arc<Hrtf>, Box<dyn Error>> {
    type FileVersion = (PathBuf, u64, Option<SystemTime>);
    static LAST: Mutex<Option<(FileVersion, Arc<Hrtf>)>> = Mutex::new(None);
    let metadata = fs::metadata(path)?;
    let version = (path.to_owned(), metadata.len(), metadata.modified().ok());
    if let Some((_, hrtf)) = LAST.lock().as_ref().filter(|(last, _)| *last == version) {
        return Ok(hrtf.clone());
    }
    let hrtf = Arc::new(parse_file(super::load, path)?);
    *LAST.lock() = Some((version, hrtf.clone()));
    Ok(hrtf)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_hrtf_file(path: &Path) -> bool {
    (has_extension(path, "sofa") || has_extension(path, "mhr")) && path.is_file()
}

/// Every file that is named like an HRTF, and the built-in one. First comes `default-hrtf`, then the
/// game's and the user's own.
fn candidates(settings: &Settings) -> Vec<ListedHrtf> {
    let mut entries = vec![ListedHrtf { name: BUILT_IN.into(), path: None, is_incidental: false }];
    if cfg!(target_family = "wasm") {
        return entries;
    }
    for (folder, kind) in hrtf_folders(settings) {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let paths: BTreeSet<PathBuf> = files.filter(|path| is_hrtf_file(path)).collect();
        paths.into_iter().for_each(|path| add_file(&mut entries, path, kind));
    }
    let wanted = settings.default_hrtf.as_deref();
    if let Some(path) = wanted.map(PathBuf::from).filter(|path| path.is_absolute() && is_hrtf_file(path))
        && entries.iter().all(|entry| entry.path.as_ref() != Some(&path))
    {
        add_file(&mut entries, path, FolderKind::Chosen);
    }

    let is_wanted = |entry: &ListedHrtf| wanted.is_some_and(|wanted| entry.is_called(wanted));
    if let Some(wanted) = wanted.filter(|_| !entries.iter().any(is_wanted)) {
        log::warn!("default-hrtf is {wanted:?}, but no HRTF has that name");
    }
    entries.sort_by_key(|entry| match entry.path {
        _ if is_wanted(entry) => 0,
        Some(_) if entry.is_incidental => 3,
        Some(_) => 1,
        None => 2,
    });
    entries
}

fn add_file(entries: &mut Vec<ListedHrtf>, path: PathBuf, folder: FolderKind) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_stock = STOCK.contains(&&*stem);
    let is_incidental = match folder {
        FolderKind::Chosen => false,
        FolderKind::System => is_stock,
        // OpenAL Soft reads no SOFA, so a game that has one has it for something else.
        FolderKind::Game => is_stock || has_extension(&path, "sofa"),
    };
    entries.push(ListedHrtf { name: unused_name(&stem, entries), path: Some(path), is_incidental });
}

/// `stem`, or if that is taken, `stem #2` and so on.
fn unused_name(stem: &str, taken: &[ListedHrtf]) -> String {
    let mut name = stem.to_owned();
    let mut copy = 1;
    while taken.iter().any(|entry| entry.name == name) {
        copy += 1;
        name = format!("{stem} #{copy}");
    }
    name
}
