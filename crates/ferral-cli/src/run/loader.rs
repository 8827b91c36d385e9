//! Where the library is, and the variables that make a game load it.

use crate::Result;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The names that games ask for. The library's own file has one of them.
const NAMES: &[&str] = if cfg!(windows) {
    &["OpenAL32.dll", "openal.dll"]
} else if cfg!(target_vendor = "apple") {
    &["libopenal.1.dylib", "libopenal.dylib"]
} else {
    &["libopenal.so.1", "libopenal.so"]
};

/// From the command's folder: in a build, an install and a tarball. Never `../lib`, where the system's own may be.
const PLACES: [&str; 4] = [".", "../lib/ferral", "../lib64/ferral", "lib/ferral"];

pub fn find_library() -> Result<PathBuf> {
    let command = env::current_exe().and_then(|path| path.canonicalize());
    let command = command.map_err(|error| format!("cannot tell where this command is: {error}"))?;
    let folder = command.parent().unwrap_or(&command);
    let mut candidates = PLACES.iter().flat_map(|place| NAMES.iter().map(move |name| folder.join(place).join(name)));
    candidates.find_map(|path| path.canonicalize().ok()).ok_or_else(|| {
        format!(
            "cannot find {} in {folder:?} or in ../lib/ferral from there; `make install` puts it in place",
            NAMES[0]
        )
    })
}

/// Whether a path can stand in the loader's lists and in Java's options, which have no escapes in common.
fn is_plain(path: &Path) -> bool {
    path.to_str().is_some_and(|text| !text.contains(|letter: char| letter.is_whitespace() || ":;$'\"".contains(letter)))
}

/// A private folder, which is removed when this is dropped.
pub fn scratch_folder() -> Result<TempDir> {
    let parent = Some(env::temp_dir()).filter(|folder| cfg!(windows) || is_plain(folder)).unwrap_or("/tmp".into());
    tempfile::Builder::new().prefix("ferral-").tempdir_in(&parent).map_err(crate::cannot_write(&parent))
}

/// A folder with a plain path that has the library under each of its names. The library's own is best, since a
/// launcher may leave its game running when `scratch` is gone.
fn folder_for(library: &Path, scratch: &Path) -> Result<PathBuf> {
    let own = library.parent().unwrap_or(library);
    if is_plain(own) && NAMES.iter().all(|name| own.join(name).exists()) {
        return Ok(own.into());
    }
    for link in NAMES.iter().map(|name| scratch.join(name)) {
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(library, &link);
        #[cfg(not(unix))]
        let made = std::fs::copy(library, &link);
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

pub fn variables(library: &Path, scratch: &Path) -> Result<Vec<(&'static str, OsString)>> {
    let folder = folder_for(library, scratch)?;
    let file = folder.join(NAMES[0]);
    let property = format!("-Dorg.lwjgl.openal.libname=\"{}\"", file.display());
    // Of two values of a property, Java takes the last.
    let mut variables = vec![extended("JAVA_TOOL_OPTIONS", property.as_ref(), " ", false)];
    if cfg!(windows) {
        variables.push(extended("PATH", folder.as_ref(), ";", true));
    } else if cfg!(target_vendor = "apple") {
        variables.push(extended("DYLD_LIBRARY_PATH", folder.as_ref(), ":", true));
    } else {
        variables.push(extended("LD_LIBRARY_PATH", folder.as_ref(), ":", true));
        // After any others: a sanitiser's runtime must come first.
        variables.push(extended("LD_PRELOAD", file.as_ref(), ":", false));
    }
    Ok(variables)
}
