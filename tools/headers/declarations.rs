//! Runs cbindgen, and gives each of its declarations a header and OpenAL's linkage macros.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

const SETTINGS: &str = r#"
language = "C"
style = "type"
no_includes = true
line_length = 1000
documentation_style = "c99"
sort_by = "Name"
[export]
item_types = ["typedefs", "opaque", "structs", "functions"]
"#;

pub struct Declaration {
    pub header: &'static str,
    /// The mark in the header's frame that it replaces.
    pub part: &'static str,
    pub text: String,
}

/// The names of the API follow rules by which they can be sorted. `name` is in capitals, less any leading `LP`.
fn header_of(name: &str) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if has(&["FERRAL"]) {
        "ferral"
    } else if name.ends_with("EXT") && !name.ends_with("CONTEXT")
        || has(&["SOFT", "DIRECT", "STATIC", "THREAD", "PROCADDRESS2"])
    {
        "alext"
    } else if has(&["EFFECT", "FILTER"]) {
        "efx"
    } else if is_alc(name) {
        "alc"
    } else {
        "al"
    }
}

/// `name` is in capitals, in which `ALchar` and `alClear…` also start with `ALC`.
fn is_alc(name: &str) -> bool {
    name.starts_with("ALC") && !name.starts_with("ALCHAR") && !name.starts_with("ALCLEAR")
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Takes one declaration of cbindgen's, after any lines of comment.
fn place(item: &str) -> Declaration {
    let (comments, code): (Vec<_>, Vec<_>) = item.lines().map(str::trim).partition(|line| line.starts_with("//"));
    let comment: Vec<_> = comments.iter().map(|line| line.trim_start_matches('/').trim()).collect();
    let comment = if comment.is_empty() { String::new() } else { format!("/* {} */\n", comment.join("\n   ")) };
    let code = code.join(" ");
    let head = match code.strip_prefix("typedef ") {
        Some(rest) => {
            rest.split([')', ';']).next().filter(|_| !rest.contains('{')).unwrap_or(rest.trim_end_matches(';'))
        }
        None => code.split('(').next().unwrap_or_default(),
    };
    let name = last_word(head);
    let capitals = name.trim_start_matches("LP").to_uppercase();
    let api = if is_alc(&capitals) { "ALC" } else { "AL" };
    let (part, code) = if code.starts_with("typedef ") {
        let part = if name.starts_with("LP") { "POINTERS" } else { "TYPES" };
        (part, code.replacen("(*", &format!("({api}_APIENTRY *"), 1))
    } else {
        let code = code.replacen(name, &format!("{api}_APIENTRY {name}"), 1);
        ("PROTOTYPES", format!("{api}_API {} {api}_API_NOEXCEPT;", code.trim_end_matches(';')))
    };
    Declaration { header: header_of(&capitals), part, text: format!("{comment}{code}\n") }
}

/// The text of one of the crate's folders.
fn module<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    let rest = &source[source.find(&format!("\npub mod {name} {{"))?..];
    Some(&rest[..rest.find("\n}\n")? + 3])
}

pub fn read(expanded: &Path) -> Result<Vec<Declaration>, Box<dyn Error>> {
    let source = fs::read_to_string(expanded)?;
    let source = ["abi", "ffi"].map(|name| module(&source, name)).into_iter().collect::<Option<String>>();
    let source = source.ok_or("the expanded source lacks abi or ffi")?;
    // cbindgen leaves out a type that no function uses, unless it is listed.
    let words: Vec<_> = source.split_whitespace().collect();
    let types = words.windows(3).filter(|words| words[..2] == ["pub", "type"]).map(|words| words[2]);
    let types: Vec<_> = types.filter(|name| name.starts_with("AL") || name.starts_with("LPAL")).collect();
    let (input, settings) = (expanded.with_file_name("boundary.rs"), expanded.with_file_name("cbindgen.toml"));
    fs::write(&settings, format!("{SETTINGS}include = {types:?}\n"))?;
    fs::write(&input, &source)?;
    let output = Command::new("cbindgen").arg("--config").args([&settings, &input]).output()?;
    if !output.status.success() {
        return Err(format!("cbindgen failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?.split("\n\n").filter(|item| !item.trim().is_empty()).map(place).collect())
}
