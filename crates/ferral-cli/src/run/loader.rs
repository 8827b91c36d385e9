//! The variables that make a game load the library.

use crate::binary::Binary;
use crate::platform::Platform;
use crate::{CliResult, builds};
use object::Architecture;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs};
use tempfile::TempDir;

/// The library that a game is to load.
pub struct Preload {
    pub library: PathBuf,
    /// What the game is told to load: the library, or a link to it.
    file: PathBuf,
    /// Where the loader is to search: the folder of `file`, and that of the other word size's build.
    folders: Vec<PathBuf>,
}

/// Whether a path can stand in the loader's lists and in Java's options, which have no escapes in common.
fn is_plain(path: &Path) -> bool {
    path.to_str().is_some_and(|text| !text.contains(|letter: char| letter.is_whitespace() || ":;$'\"".contains(letter)))
}

/// A private folder, which is removed when this is dropped. Many sandboxes have a `/tmp` of their own, and share the
/// player's home, so it is in the cache folder if it can be.
pub fn scratch_folder() -> CliResult<TempDir> {
    let home_cache = env::var_os("HOME").map(|home| Path::new(&home).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or(home_cache);
    let make_in = |parent: &Path| tempfile::Builder::new().prefix("ferral-").tempdir_in(parent);
    if let Some(cache) = cache.filter(|cache| cache.is_absolute() && is_plain(cache))
        && let Ok(folder) = fs::create_dir_all(&cache).and_then(|()| make_in(&cache))
    {
        return Ok(folder);
    }
    let parent = Some(env::temp_dir()).filter(|folder| cfg!(windows) || is_plain(folder)).unwrap_or("/tmp".into());
    make_in(&parent).map_err(crate::cannot_write(&parent))
}

/// A folder with a plain path that has the library under each of its names. The library's own is best, since a
/// launcher may leave its game running when `scratch` is gone.
fn folder_for(library: &Path, scratch: &Path) -> CliResult<PathBuf> {
    let names = Platform::HOST.library_names();
    let own = library.parent().unwrap_or(library);
    if is_plain(own) && names.iter().all(|name| own.join(name).exists()) {
        return Ok(own.into());
    }
    fs::create_dir_all(scratch).map_err(crate::cannot_write(scratch))?;
    for link in names.map(|name| scratch.join(name)) {
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(library, &link);
        #[cfg(not(unix))]
        let made = fs::copy(library, &link);
        made.map_err(crate::cannot_write(&link))?;
    }
    Ok(scratch.into())
}

/// A variable with `ours` before or after what it holds already.
fn extended(variable: &'static str, ours: &OsStr, separator: &str, is_first: bool) -> (&'static str, OsString) {
    let theirs = env::var_os(variable).unwrap_or_default();
    let parts = if is_first { [ours, &theirs] } else { [&theirs, ours] };
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    (variable, parts.join(separator.as_ref()))
}

impl Preload {
    /// Takes the build that `program` can load. A script does not show which that is, so the loader is also shown the
    /// build of the other word size, and passes over the one that does not fit.
    pub fn new(program: &OsStr, scratch: &Path) -> CliResult<Self> {
        let mut libraries = vec![builds::find_library()?];
        let processor = if cfg!(target_arch = "x86") { Architecture::X86_64 } else { Architecture::I386 };
        if let Some(other) = builds::find_build(Platform { processor, ..Platform::HOST }) {
            let program = which::which(program).ok().and_then(|path| Binary::read(&path));
            let is_wanted = program.is_some_and(|program| program.platform == other.platform);
            libraries.insert(if is_wanted { 0 } else { 1 }, other.path);
        }
        let mut folders = Vec::new();
        for (index, library) in libraries.iter().enumerate() {
            folders.push(folder_for(library, &scratch.join(format!("lib{index}")))?);
        }
        let file = folders[0].join(Platform::HOST.library_names()[0]);
        Ok(Self { library: libraries.swap_remove(0), file, folders })
    }

    /// What the game must be able to see.
    pub fn paths(&self) -> [PathBuf; 2] {
        [self.library.clone(), self.file.clone()]
    }

    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let folders = env::join_paths(&self.folders).unwrap_or_default();
        let property = format!("-Dorg.lwjgl.openal.libname=\"{}\"", self.file.display());
        // Of two values of a property, Java takes the last.
        let mut variables = vec![extended("JAVA_TOOL_OPTIONS", property.as_ref(), " ", false)];
        if cfg!(windows) {
            variables.push(extended("PATH", &folders, ";", true));
        } else if cfg!(target_vendor = "apple") {
            variables.push(extended("DYLD_LIBRARY_PATH", &folders, ":", true));
        } else {
            variables.push(extended("LD_LIBRARY_PATH", &folders, ":", true));
            // After any others: a sanitiser's runtime must come first.
            variables.push(extended("LD_PRELOAD", self.file.as_ref(), ":", false));
        }
        variables
    }
}
