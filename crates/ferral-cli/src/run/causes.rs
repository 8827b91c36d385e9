//! Why a game went without Ferral, and what the player can do about it.

use super::loader::Preload;
use super::watch::Sightings;
use crate::binary::Binary;
use crate::platform::{OperatingSystem, Platform};
use crate::{builds, shell_word};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How far the search of a game's folder goes: it may be the player's whole home.
const MOST_DEPTH: usize = 4;
const MOST_ENTRIES: usize = 20_000;

/// Where the system's own libraries are.
const SYSTEM_FOLDERS: [&str; 6] = ["/usr/lib", "/usr/lib32", "/usr/lib64", "/lib", "/lib32", "/lib64"];

/// The programs and libraries that the command line names, or that the game was seen to load.
fn binaries(words: &[OsString], sightings: &Sightings) -> Vec<Binary> {
    let named = words.iter().map(PathBuf::from).chain(which::which(&words[0]));
    let paths: BTreeSet<_> = named.chain(sightings.files.clone()).filter_map(|path| path.canonicalize().ok()).collect();
    paths.iter().filter(|path| !builds::is_this_command(path)).filter_map(|path| Binary::read(path)).collect()
}

fn is_the_systems(binary: &Binary) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| binary.path.starts_with(folder))
}

fn advice_to_switch(cause: String, folder: &Path) -> String {
    format!("{cause}. To put Ferral in the game's folder:\n    ferral use {}", shell_word(folder))
}

/// Why a variable cannot reach this file, if it cannot.
fn obstacle_in(binary: &Binary) -> Option<String> {
    let Binary { path, platform, .. } = binary;
    if binary.is_openal() && !binary.is_ferral() {
        return Some(if is_the_systems(binary) {
            format!("it loaded the system's {path:?} by its path, or after clearing LD_PRELOAD")
        } else {
            advice_to_switch(format!("it loaded its own OpenAL, {path:?}"), binary.folder())
        });
    }
    if is_the_systems(binary) && !binary.is_program {
        return None;
    }
    if binary.has_openal_built_in() {
        return Some(format!("{path:?} has OpenAL linked in statically, so no library can take its place"));
    }
    if !binary.is_program || platform.system == Platform::HOST.system && builds::find_build(*platform).is_some() {
        return None;
    }
    if platform.system == Platform::HOST.system {
        return Some(format!("{path:?} is a {platform} program. {}", builds::how_to_get(*platform)));
    }
    // Wine starts programs of its own beside the game.
    let is_wines = is_the_systems(binary) || path.components().any(|part| is_wine_folder(part.as_os_str().as_ref()));
    let cause = format!("{path:?} is a {platform} program, which cannot load this system's libraries");
    (platform.system == OperatingSystem::Windows && !is_wines).then(|| advice_to_switch(cause, binary.folder()))
}

fn is_wine_folder(name: &Path) -> bool {
    ["system32", "syswow64", "x86_64-windows", "i386-windows"].iter().any(|wines| name == Path::new(wines))
}

/// What the game's files show to be in the way, before it has run or after.
pub fn obstacles(words: &[OsString], sightings: &Sightings) -> Vec<String> {
    binaries(words, sightings).iter().filter_map(obstacle_in).collect()
}

fn sandbox(words: &[OsString], sightings: &Sightings, preload: &Preload) -> Option<String> {
    let program = which::which(&words[0]).map(|path| path.canonicalize().unwrap_or(path)).unwrap_or_default();
    // A snap's program is a link to `snap`.
    let kind = match program.file_name().and_then(|name| name.to_str()) {
        Some("flatpak") => "Flatpak's",
        Some("snap") => "Snap's",
        _ if preload.paths().iter().any(|path| sightings.was_hidden(path)) => "a",
        _ => return None,
    };
    Some(format!(
        "it runs in {kind} sandbox, which hides {:?}. Put Ferral where the sandbox can see it, as install.md shows",
        preload.library
    ))
}

fn carried_openal(program: &Path) -> Option<String> {
    let folder = program.parent().filter(|folder| !folder.as_os_str().is_empty())?.canonicalize().ok()?;
    let files = WalkDir::new(&folder).max_depth(MOST_DEPTH).into_iter().flatten().take(MOST_ENTRIES);
    let mut binaries = files.filter(|entry| entry.file_type().is_file()).filter_map(|entry| Binary::read(entry.path()));
    let library = binaries.find(|binary| binary.is_openal() && !binary.is_ferral())?;
    Some(advice_to_switch(format!("it comes with its own OpenAL, {:?}", library.path), library.folder()))
}

/// The causes that there is evidence of. `words` is the game's command line.
pub fn explain(words: &[OsString], sightings: &Sightings, preload: &Preload) -> Vec<String> {
    let mut causes = obstacles(words, sightings);
    causes.extend(sandbox(words, sightings, preload));
    if causes.is_empty() {
        causes.extend(carried_openal(Path::new(&words[0])));
    }
    if causes.is_empty() {
        causes.push("it may not use OpenAL, or be started by a launcher that was already running".into());
    }
    causes
}
