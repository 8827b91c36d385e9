//! Watching a game's processes through `/proc`, on a thread of its own, for why they do not reach Ferral.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The pause between looks grows from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// What was seen of the game and all that it started.
#[derive(Default)]
pub struct Sightings {
    /// The programs and libraries that they had loaded.
    pub files: BTreeSet<PathBuf>,
    /// Whether one of them had a thread of Ferral's, as only a program that uses it has.
    pub has_used_ferral: bool,
    /// For each process, the watched paths that it could not see when it was last looked at. A sandbox hides all of
    /// them for a moment while it is being built.
    hidden: BTreeMap<String, Vec<PathBuf>>,
}

impl Sightings {
    /// Whether a sandbox kept this path, one of those that were watched, from a process.
    pub fn was_hidden(&self, path: &Path) -> bool {
        self.hidden.values().flatten().any(|hidden| hidden == path)
    }

    fn look_at(&mut self, process: &str, watched: &[PathBuf]) {
        let folder = Path::new("/proc").join(process);
        let read = |path: PathBuf| fs::read(path).unwrap_or_default();
        for line in read(folder.join("maps")).split(|byte| *byte == b'\n') {
            let Some(start) = line.iter().position(|byte| *byte == b'/') else { continue };
            // Wine maps the start of a program, and may copy its code.
            let is_code = line[..start].windows(3).any(|flags| flags == b"xp ");
            if is_code || line.to_ascii_lowercase().ends_with(b".exe") {
                self.files.insert(ferral_io::os::path_of(&line[start..]));
            }
        }

        let root = folder.join("root");
        let is_seen = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path)).symlink_metadata().is_ok();
        let hidden = watched.iter().filter(|path| !is_seen(path)).cloned().collect();
        // A process that has ended meanwhile, or is another user's, has no root to look into.
        if root.is_dir() {
            self.hidden.insert(process.into(), hidden);
        }

        for thread in fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
            let is_main = thread.file_name() == process;
            self.has_used_ferral |= !is_main && read(thread.path().join("comm")).starts_with(b"ferral-");
            for child in String::from_utf8_lossy(&read(thread.path().join("children"))).split_whitespace() {
                self.look_at(child, watched);
            }
        }
    }
}

pub struct GameWatcher {
    stop: Sender<()>,
    thread: JoinHandle<Sightings>,
}

impl GameWatcher {
    /// Watches until Ferral is in use. `watched` are the paths that the game must be able to see.
    pub fn start(game: u32, watched: Vec<PathBuf>) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut sightings = Sightings::default();
            let mut pause = FIRST_PAUSE;
            while !sightings.has_used_ferral && stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                sightings.look_at(&game.to_string(), &watched);
                pause = pause.mul_f32(1.25).min(LONGEST_PAUSE);
            }
            sightings
        });
        Self { stop, thread }
    }

    pub fn finish(self) -> Sightings {
        drop(self.stop);
        self.thread.join().unwrap_or_default()
    }
}
