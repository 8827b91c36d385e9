//! Holds each dependency to licences under which a closed-source game may link the library, and NOTICES.txt to
//! Cargo.lock. `make notices` writes that file.

use serde_json::Value;
use spdx::{Expression, Licensee, ParseMode};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Where a crate offers a choice, the first of these is taken. MPL-2.0 reaches no further than the crate's own files.
const ACCEPTED: &str = "Apache-2.0 MIT BSD-3-Clause BSD-2-Clause ISC Zlib Unicode-3.0 CC0-1.0 MPL-2.0";

const TARGETS: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "i686-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-gnu",
    "i686-pc-windows-gnu",
    "aarch64-apple-darwin",
];

/// The licences that Ferral takes a crate under, if there are any that it may.
fn chosen(offer: &str) -> Option<Vec<&'static str>> {
    let accepted: Vec<_> = ACCEPTED.split(' ').map(|name| Licensee::parse(name).unwrap()).collect();
    let needed = Expression::parse_mode(offer, ParseMode::LAX).ok()?.minimized_requirements(&accepted).ok()?;
    needed.iter().map(|requirement| Some(requirement.license.id()?.name)).collect()
}

fn cargo(task: &str, target_flag: &str, arguments: &[&str]) -> String {
    let targets = TARGETS.iter().flat_map(|target| [target_flag, target]);
    let output = Command::new(env!("CARGO")).args([task, "--locked"]).args(targets).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// "name version" of each crate whose code is linked in.
fn linked(package: &str) -> BTreeSet<String> {
    let tree = cargo("tree", "--target", &[package, "--edges=normal,no-proc-macro", "--prefix=none"]);
    let crates = tree
        .lines()
        .filter_map(|line| line.split_once(" v"))
        .filter(|(name, _)| !name.starts_with("ferral") && *name != "libopenal");
    crates.map(|(name, rest)| format!("{name} {}", rest.split(' ').next().unwrap())).collect()
}

fn plain(text: &str) -> String {
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// What must be passed on for one licence of a crate: the crate's own copy where that names the copyright holders.
fn texts(package: &Value, licence: &str) -> Vec<String> {
    let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
    let files: BTreeSet<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let named = |start: &'static str| {
        let fits = move |path: &&std::path::PathBuf| {
            path.file_name().unwrap().to_string_lossy().to_uppercase().starts_with(start)
        };
        files.iter().filter(fits).filter_map(|path| fs::read_to_string(path).ok()).map(|text| plain(&text))
    };
    let standard = plain(spdx::license_id(licence).unwrap().text());
    let mark = match licence {
        "Apache-2.0" | "MPL-2.0" | "CC0-1.0" => return named("NOTICE").chain([standard]).collect(),
        "MIT" | "Unicode-3.0" => "Permission is hereby granted",
        "ISC" => "Permission to use, copy",
        "Zlib" => "Altered source versions",
        _ => "Redistribution and use",
    };
    let own = named("LICEN").chain(named("COPYING")).find(|text| text.contains(mark));
    vec![own.unwrap_or_else(|| {
        let authors: Vec<_> = package["authors"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let holders = if authors.is_empty() { "the crate's authors".into() } else { authors.join(", ") };
        standard.replace("<year> <copyright holders>", &holders)
    })]
}

fn notices() -> String {
    let metadata: Value =
        serde_json::from_str(&cargo("metadata", "--filter-platform", &["--format-version=1"])).unwrap();
    let in_library = linked("--package=ferral-openal");
    let (mut library, mut command, mut users) = (String::new(), String::new(), BTreeMap::<_, Vec<_>>::new());
    for title in linked("--workspace") {
        let (name, version) = title.split_once(' ').unwrap();
        let mut packages = metadata["packages"].as_array().unwrap().iter();
        let package = packages.find(|package| package["name"] == name && package["version"] == version).unwrap();
        let offer = package["license"].as_str().unwrap_or("no stated licence");
        let licences = chosen(offer).unwrap_or_else(|| panic!("{title} is under {offer}, which is not accepted"));
        let source = package["repository"].as_str().unwrap_or_default();
        if licences.contains(&"MPL-2.0") {
            assert!(
                name.starts_with("symphonia"),
                "the preface and docs/install.md must say where {title}'s source is"
            );
        }
        let list = if in_library.contains(&title) { &mut library } else { &mut command };
        writeln!(list, "{}", format!("{title:<34}{:<29}{source}", licences.join(" and ")).trim_end()).unwrap();
        for text in licences.iter().flat_map(|licence| texts(package, licence)) {
            users.entry(text).or_default().push(name.to_owned());
        }
    }
    let mut notices = include_str!("../packaging/notices-preface.txt").to_owned();
    write!(notices, "\n\nCRATES IN THE LIBRARY\n\n{library}\n\nFURTHER CRATES IN THE COMMAND\n\n{command}").unwrap();
    for (text, mut names) in users {
        names.dedup();
        write!(notices, "\n\n{}\nFor {}\n\n{text}\n", "=".repeat(80), names.join(", ")).unwrap();
    }
    notices
}

#[test]
fn only_licences_that_leave_a_game_closed_are_accepted() {
    assert_eq!(chosen("MIT/Apache-2.0").unwrap(), ["Apache-2.0"]);
    assert_eq!(chosen("(GPL-3.0-only OR MIT) AND BSD-3-Clause").unwrap(), ["MIT", "BSD-3-Clause"]);
    for refused in ["LGPL-2.1-or-later", "MIT AND GPL-2.0-only", "no stated licence"] {
        assert_eq!(chosen(refused), None, "{refused}");
    }
}

#[test]
fn the_notices_cover_every_dependency() {
    let fresh = notices();
    if env::var_os("WRITE_NOTICES").is_some() {
        fs::write("NOTICES.txt", &fresh).unwrap();
    }
    assert!(fs::read_to_string("NOTICES.txt").unwrap() == fresh, "NOTICES.txt is out of date: run `make notices`");
}
