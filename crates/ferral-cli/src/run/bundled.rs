//! Games that load an OpenAL of their own by its path, which no variable can redirect: finding the file, and telling
//! the player what to do. A thread of its own watches the game.

use crate::tell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The pauses between looks grow from the first to the last.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_secs(2)];
/// How far the search of a game's folder goes.
const MOST_DEPTH: usize = 4;
const MOST_ENTRIES: usize = 20_000;

/// LWJGL 2 has `libopenal64.so` and `OpenAL64.dll`; `liblwjgl_openal.so` or `openal_plugin.so` would be no OpenAL.
fn is_openal(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or_default();
    ["openal", "openal32", "openal64", "soft_oal"].contains(&stem.trim_start_matches("lib"))
        && extension.split('.').any(|part| ["so", "dll", "dylib"].contains(&part))
}

/// The OpenALs that a process and its descendants have loaded, where `/proc` tells.
fn note_loaded(process: &str, found: &mut BTreeSet<PathBuf>) {
    let read = |path: PathBuf| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let folder = Path::new("/proc").join(process);
    let maps = read(folder.join("maps"));
    let files = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    found.extend(files.filter(|path| is_openal(path)).map(PathBuf::from));
    for thread in fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
        read(thread.path().join("children")).split_whitespace().for_each(|child| note_loaded(child, found));
    }
}

pub struct Lookout {
    stop: Sender<()>,
    thread: JoinHandle<BTreeSet<PathBuf>>,
}

impl Lookout {
    /// Watches until the folder `summaries` shows that Ferral is in use.
    pub fn start(game: u32, summaries: PathBuf) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let (mut found, mut pause) = (BTreeSet::new(), PAUSES[0]);
            let is_unused = || fs::read_dir(&summaries).is_ok_and(|mut entries| entries.next().is_none());
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) && is_unused() {
                note_loaded(&game.to_string(), &mut found);
                pause = pause.mul_f32(1.25).min(PAUSES[1]);
            }
            found
        });
        Self { stop, thread }
    }

    /// Every OpenAL that was seen, Ferral included.
    pub fn finish(self) -> Vec<PathBuf> {
        drop(self.stop);
        self.thread.join().unwrap_or_default().into_iter().collect()
    }
}

/// The OpenALs in and below a folder.
fn search(folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut level, mut budget) = (Vec::new(), vec![folder.to_owned()], 0..MOST_ENTRIES);
    for _ in 0..MOST_DEPTH {
        let entries = level.iter().flat_map(fs::read_dir).flatten().flatten().zip(&mut budget);
        let (folders, files): (Vec<_>, _) = entries.map(|(entry, _)| entry.path()).partition(|path| path.is_dir());
        found.extend(files.into_iter().filter(|path| is_openal(path)));
        level = folders;
    }
    found
}

/// A path as one word of a POSIX shell.
fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''").replace(char::is_control, "?"))
}

/// Says why a game may have gone without Ferral. `seen` is what it was seen to load.
pub fn advise(seen: &[PathBuf], game: &Path) {
    let Ok(library) = super::find_library() else { return };
    let others = |paths: &[PathBuf]| {
        let real = paths.iter().filter_map(|path| path.canonicalize().ok());
        real.filter(|path| *path != library).collect::<BTreeSet<_>>()
    };
    let (mut verb, mut files) = ("loaded", others(seen));
    if let Some(folder) = game.parent().filter(|folder| files.is_empty() && !folder.as_os_str().is_empty()) {
        (verb, files) = ("comes with", others(&search(folder)));
    }
    if files.is_empty() {
        return tell(
            "it may not use OpenAL, have it built in, be 32-bit, or be started by a launcher that was already running",
        );
    }
    for file in files {
        if cfg!(windows) || file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dll")) {
            tell(format!("it {verb} {file:?}; replace that with Ferral's OpenAL32.dll, under the same name"));
        } else if ["/usr/lib", "/usr/lib64", "/lib"].iter().any(|system| file.starts_with(system)) {
            tell(format!("it {verb} the system's {file:?} by its path, or after clearing LD_PRELOAD"));
        } else {
            tell(format!(
                "it {verb} its own OpenAL. To put Ferral in its place, and keep the old file with a ~ after its name:"
            ));
            tell(format!("    ln -sb {} {}", quoted(&library), quoted(&file)));
        }
    }
}
