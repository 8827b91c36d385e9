//! The folders in which HRTF files are looked for, as OpenAL Soft looks for them.

use crate::settings::{self, Settings};
use std::env;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FolderKind {
    /// The user or the game has put HRTFs there to be used.
    Chosen,
    /// A folder of the whole system, which packages install into.
    System,
    /// The working folder or the program's own, which may hold files for any reason.
    Game,
}

/// Best first: the game's folders, and then those of `hrtf-paths`.
pub fn hrtf_folders(settings: &Settings) -> Vec<(PathBuf, FolderKind)> {
    let working = env::current_dir().ok();
    let program = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let game: Vec<_> = match settings::local_path() {
        Some(named) => vec![(named, FolderKind::Chosen)],
        None => [&working, &program].into_iter().flatten().map(|folder| (folder.clone(), FolderKind::Game)).collect(),
    };
    let (own, system) = settings::data_folders();
    let bases = [settings::local_path(), working, program, own].into_iter().flatten().chain(system.iter().cloned());
    let bases: Vec<PathBuf> = bases.collect();

    let mut named = Vec::new();
    for folder in settings.hrtf_folders() {
        if folder.is_absolute() {
            named.push(folder);
        } else {
            named.extend(bases.iter().map(|base| base.join(&folder)));
        }
    }
    let kind_of = |folder: &PathBuf| {
        let is_system = system.iter().any(|base| folder.starts_with(base.join("openal")));
        if is_system { FolderKind::System } else { FolderKind::Chosen }
    };
    let named = named.iter().map(|folder| (folder.clone(), kind_of(folder)));

    // One folder may be reached in several ways. It is listed once, and naming it makes it a chosen one.
    let mut folders: Vec<(PathBuf, FolderKind)> = Vec::new();
    let mut real_paths = Vec::new();
    for (folder, kind) in game.into_iter().chain(named) {
        let Ok(real_path) = folder.canonicalize() else { continue };
        match real_paths.iter().position(|known| *known == real_path) {
            Some(at) if folders[at].1 == FolderKind::Game => folders[at].1 = kind,
            Some(_) => {}
            None => {
                real_paths.push(real_path);
                folders.push((folder, kind));
            }
        }
    }
    folders
}
