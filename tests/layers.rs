//! Holds the shape of the source tree: which folder may import which, and which may use the operating system.

use std::fs;
use std::path::Path;

/// A folder imports only from those after it. Any may read `config`.
const LAYERS: [&str; 10] = ["ffi", "model", "backend", "mixer", "effects", "spatial", "pcm", "dsp", "os", "abi"];

/// These could run where there are no files, threads or clocks.
const PURE: [&str; 5] = ["mixer", "effects", "spatial", "pcm", "dsp"];
const SERVICES: [&str; 5] = ["env", "fs", "net", "process", "thread"];

/// Each file under `path` with its code, less comments and unit tests.
fn sources(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    vec![(path.display().to_string(), lines.flat_map(|line| [line.split("//").next().unwrap(), " "]).collect())]
}

/// The first name of each path after `root`, which for `root{a::{b, c}, d}` is `a` and `d`.
fn children<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let name = |path: &'a str| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut names = Vec::new();
    for path in code.split(root).skip(1) {
        names.push(name(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Each use, in the files of `folder`, of one of `names` after one of `roots`.
fn uses(folder: &str, roots: &[&str], names: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for (file, code) in sources(&Path::new("src").join(folder)) {
        let used = roots.iter().flat_map(|root| children(&code, root));
        found.extend(used.filter(|name| names.contains(name)).map(|name| format!("{file} uses {name}")));
    }
    found
}

#[test]
fn paths_are_found_in_every_form() {
    let code = "use crate::{a::{b, c}, d}; use crate::e; fn f() { crate::g::h(i, j) }";
    assert_eq!(children(code, "crate::"), ["a", "d", "e", "g"]);
}

#[test]
fn every_folder_has_a_place() {
    for entry in fs::read_dir("src").unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
        let name = entry.file_name().into_string().unwrap();
        let is_known = ["bin", "config"].iter().chain(&LAYERS).any(|known| *known == name);
        assert!(is_known, "src/{name} is not among the layers");
    }
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    let upward = (0..LAYERS.len()).flat_map(|at| uses(LAYERS[at], &["crate::", "super::super::"], &LAYERS[..at]));
    assert_eq!(upward.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_signal_path_uses_no_service_of_the_operating_system() {
    assert_eq!(PURE.map(|folder| uses(folder, &["std::"], &SERVICES)).concat(), [""; 0]);
}
