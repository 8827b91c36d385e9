//! Where Ferral's library is: the one that came with this command, and those for other platforms.

use crate::CliResult;
use crate::binary::Binary;
use crate::platform::Platform;
use std::env;
use std::path::{Path, PathBuf};

/// From the command's folder: in a build, an install and a tarball. Never `../lib`, where the system's own may be.
const PLACES: [&str; 4] = [".", "../lib/ferral", "../lib64/ferral", "lib/ferral"];

const IN_PLAYERS_ARCHIVE: [&str; 5] = ["x86_64-linux", "i686-linux", "aarch64-linux", "x86_64-windows", "i686-windows"];

fn command_folder() -> CliResult<PathBuf> {
    let command = env::current_exe().and_then(|path| path.canonicalize());
    let command = command.map_err(|error| format!("cannot tell where this command is: {error}"))?;
    Ok(command.parent().unwrap_or(&command).into())
}

fn libraries_in(folders: &[PathBuf], platform: Platform) -> impl Iterator<Item = PathBuf> {
    let paths = folders.iter().flat_map(move |folder| platform.library_names().map(|name| folder.join(name)));
    paths.filter_map(|path| path.canonicalize().ok())
}

/// The library that came with this command.
pub fn find_library() -> CliResult<PathBuf> {
    let folder = command_folder()?;
    let places = PLACES.map(|place| folder.join(place));
    libraries_in(&places, Platform::HOST).next().ok_or_else(|| {
        let [name, _] = Platform::HOST.library_names();
        format!("cannot find {name} in {folder:?} or in ../lib/ferral from there; `make install` puts it in place")
    })
}

/// Ferral for any platform. The file itself must show that it is that.
pub fn find_build(platform: Platform) -> Option<Binary> {
    let folder = command_folder().ok()?;
    let mut places: Vec<PathBuf> = PLACES.iter().map(|place| folder.join(place)).collect();
    // An install has a folder for each other platform, and the players' archive has one beside the command's.
    for parent in PLACES.iter().chain(&[".."]) {
        places.push(folder.join(parent).join(platform.folder_name()));
    }
    // Cargo puts `target/TARGET/release` beside `target/release`.
    places.push(folder.join("..").join(platform.rust_target()).join(folder.file_name().unwrap_or_default()));
    let mut found = libraries_in(&places, platform).filter_map(|path| Binary::read(&path));
    found.find(|binary| binary.platform == platform && binary.is_ferral())
}

/// Says that a build is missing, and how to get it.
pub fn how_to_get(platform: Platform) -> String {
    let name = platform.folder_name();
    let source = if IN_PLAYERS_ARCHIVE.contains(&name.as_str()) {
        let target = platform.rust_target();
        format!("the players' archive has it, or run `make cross CROSS={target} TASK=all` before `make install`")
    } else {
        "`make install` builds it, on that platform".into()
    };
    format!("Ferral for {platform} ({name}) is not installed: {source}")
}

/// Whether a file is this command, which holds some of the library's text.
pub fn is_this_command(path: &Path) -> bool {
    env::current_exe().is_ok_and(|command| same_file::is_same_file(command, path).unwrap_or(false))
}
