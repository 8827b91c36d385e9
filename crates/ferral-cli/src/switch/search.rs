//! Finding the places in a game's folder where Ferral belongs.

use super::store::{self, GameFile, UndoStore};
use crate::binary::Binary;
use crate::platform::{OperatingSystem, Platform};
use crate::{CliResult, printable, say, tell};
use object::Architecture;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The name under which Windows programs load OpenAL, whatever their word size.
const WINDOWS_NAME: &str = "OpenAL32.dll";
/// DSOAL is a `dsound.dll` that plays DirectSound through the OpenAL that it finds under this name.
const DSOAL_NAME: &str = "dsoal-aldrv.dll";
/// Programs with one of these in their path come with a game, but are not it.
const INSTALLER_WORDS: [&str; 6] = ["redist", "unins0", "uninstall", "setup.exe", "oalinst", "crashreport"];

/// A file that is to be Ferral.
pub struct SwitchTarget {
    pub file: GameFile,
    pub platform: Platform,
    /// The functions that the game's other files import from the library that is there.
    pub needed: BTreeSet<String>,
}

pub struct GameFolder {
    pub path: PathBuf,
    binaries: Vec<Binary>,
    /// What earlier runs have left.
    pub stores: Vec<UndoStore>,
}

impl GameFolder {
    /// Links to folders are not followed, so nothing outside is ever changed.
    pub fn read(folder: &Path) -> CliResult<Self> {
        let unreadable = |error| format!("cannot read the folder {folder:?}: {error}");
        let path = std::path::absolute(folder).map_err(unreadable)?;
        let real = folder.canonicalize().map_err(unreadable)?;
        let mut game = Self { path, binaries: Vec::new(), stores: Vec::new() };
        let mut entries = WalkDir::new(&game.path).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry.map_err(|error| tell(printable(&error.to_string()))) else { continue };
            if entry.file_type().is_dir() && entry.file_name() == store::FOLDER_NAME {
                game.stores.push(UndoStore::open(entry.path().parent().unwrap_or(&game.path))?);
                entries.skip_current_dir();
                continue;
            }
            // A link to another of the game's files will lead to Ferral once that file is switched.
            if !entry.path_is_symlink() || entry.path().canonicalize().is_ok_and(|target| !target.starts_with(&real)) {
                game.binaries.extend(Binary::read(entry.path()));
            }
        }
        Ok(game)
    }

    /// A path as the player is shown it: from the game's folder.
    pub fn show(&self, path: &Path) -> String {
        printable(&path.strip_prefix(&self.path).unwrap_or(path).display().to_string())
    }

    fn dsoals(&self) -> impl Iterator<Item = &Binary> {
        self.binaries.iter().filter(|binary| binary.file_name() == "dsound.dll" && binary.mentions(&[DSOAL_NAME]))
    }

    pub fn has_dsoal(&self) -> bool {
        self.dsoals().next().is_some() || self.binaries.iter().any(|binary| binary.file_name() == DSOAL_NAME)
    }

    /// Never empty: a game with no place for Ferral is an error that says why.
    pub fn destinations(&self) -> CliResult<Vec<SwitchTarget>> {
        let mut destinations = Vec::new();
        for binary in &self.binaries {
            if binary.is_openal() {
                destinations.push(self.replacing(GameFile::at(&binary.path)?, binary));
            } else if binary.exports_openal() {
                say(format!("Left {} alone: it has OpenAL built in, beside other code", self.show(&binary.path)));
            }
        }
        // A run may have been stopped between moving the game's file away and moving Ferral in.
        for store in &self.stores {
            for file in store.files()?.into_iter().filter(GameFile::is_missing) {
                if let Some(original) = file.original_library() {
                    destinations.push(self.replacing(file, &original));
                }
            }
        }
        let has_its_own = destinations.iter().any(|destination| !destination.file.was_added());
        for (path, platform) in self.additions(has_its_own) {
            if !destinations.iter().any(|destination| destination.file.path() == path) {
                destinations.push(SwitchTarget { file: GameFile::at(&path)?, platform, needed: BTreeSet::new() });
            }
        }
        if destinations.is_empty() { Err(self.why_nothing()) } else { Ok(destinations) }
    }

    fn replacing(&self, file: GameFile, library: &Binary) -> SwitchTarget {
        let users = self.binaries.iter().filter(|binary| binary.platform == library.platform);
        let needed = users.flat_map(|binary| binary.openal_imports.intersection(&library.exports)).cloned().collect();
        SwitchTarget { file, platform: library.platform, needed }
    }

    /// The DLLs to add for Windows programs that would otherwise load the system's OpenAL.
    fn additions(&self, has_its_own: bool) -> BTreeMap<PathBuf, Platform> {
        let mut additions = BTreeMap::new();
        for dsoal in self.dsoals().filter(|dsoal| !has_file(dsoal.folder(), DSOAL_NAME)) {
            additions.insert(dsoal.folder().join(DSOAL_NAME), dsoal.platform);
        }
        for program in self.windows_players(has_its_own || self.has_dsoal()) {
            if has_file(program.folder(), WINDOWS_NAME) {
                continue;
            }
            let chosen = additions.entry(program.folder().join(WINDOWS_NAME)).or_insert(program.platform);
            if *chosen != program.platform {
                chosen.processor = Architecture::X86_64;
                say(format!(
                    "{} is beside a program of the other word size, and one {WINDOWS_NAME} serves the 64-bit one alone",
                    self.show(&program.path)
                ));
            }
        }
        additions
    }

    /// The Windows programs that use `OpenAL32.dll`, by the best evidence that there is.
    fn windows_players(&self, has_its_own: bool) -> Vec<&Binary> {
        let is_candidate = |binary: &&Binary| {
            let path = self.show(&binary.path).to_lowercase();
            binary.platform.system == OperatingSystem::Windows
                && !binary.exports_openal()
                && !INSTALLER_WORDS.iter().any(|word| path.contains(word))
        };
        let candidates: Vec<_> = self.binaries.iter().filter(is_candidate).collect();
        let programs: Vec<_> = candidates.iter().copied().filter(|binary| binary.is_program).collect();
        let programs_of = |is_user: &dyn Fn(&Binary) -> bool| -> Vec<&Binary> {
            let users = candidates.iter().filter(|binary| is_user(binary));
            users.filter_map(|user| loader_of(user, &programs)).collect()
        };
        let is_linked = |binary: &Binary| binary.libraries.iter().any(|name| name.eq_ignore_ascii_case(WINDOWS_NAME));
        let linked = programs_of(&is_linked);
        if has_its_own || !linked.is_empty() {
            return linked;
        }
        let naming = programs_of(&|binary| binary.mentions(&["openal32"]));
        let is_native = |binary: &Binary| binary.is_program && binary.platform.system != OperatingSystem::Windows;
        if !naming.is_empty() || self.binaries.iter().any(is_native) {
            return naming;
        }
        // A packed program shows nothing of what it loads.
        let depth = |program: &Binary| program.path.components().count();
        let top = programs.iter().map(|program| depth(program)).min();
        let mut guessed = programs;
        guessed.retain(|program| Some(depth(program)) == top && !program.has_openal_built_in());
        if !guessed.is_empty() {
            say(format!("No program here shows that it uses OpenAL. One that does not will ignore {WINDOWS_NAME}."));
        }
        guessed
    }

    fn why_nothing(&self) -> String {
        if let Some(binary) = self.binaries.iter().find(|binary| binary.has_openal_built_in()) {
            let name = self.show(&binary.path);
            return format!("{name} has OpenAL linked in statically, so no library can take its place");
        }
        format!("{:?} carries no OpenAL. `ferral run` reaches a game that uses the system's, or LWJGL's", self.path)
    }
}

/// The program that loads a DLL: the nearest one at or above its folder. A program is its own.
fn loader_of<'a>(user: &'a Binary, programs: &[&'a Binary]) -> Option<&'a Binary> {
    if user.is_program {
        return Some(user);
    }
    if has_file(user.folder(), WINDOWS_NAME) {
        return None;
    }
    let can_load = |program: &&Binary| user.is_any_cpu || program.platform == user.platform;
    let program_in = |folder| programs.iter().copied().filter(can_load).find(|program| program.folder() == folder);
    user.folder().ancestors().find_map(program_in)
}

/// As Windows sees it, to which letter case makes no difference.
fn has_file(folder: &Path, name: &str) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| entry.file_name().eq_ignore_ascii_case(name))
}
