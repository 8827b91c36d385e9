//! Writes the C headers and the page of extensions: `headers EXPANDED.rs FOLDER`, which `make headers` runs.
//!
//! cbindgen turns the crate's expanded source into C declarations. This deals them out to the usual headers, each
//! of which has a frame beside this file, and adds the constants and the limits of the effects from their tables.

mod declarations;
mod limits;

use ferral_openal::api::extensions::Api;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

const HEADERS: [&str; 6] = ["al", "alc", "alext", "efx", "efx-creative", "ferral"];
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The macros of a file of `src/abi`. Values are spelled as they are there, because C lets a program define a macro
/// again only with the same spelling. A comment that is an extension's name becomes its macro.
fn constants(header: &str) -> String {
    let source = fs::read_to_string(format!("{ROOT}/src/abi/{header}.rs")).unwrap_or_default();
    let define = |line: &str| match line.split_once(' ')? {
        ("///", doc) => Some(format!("/* {doc} */\n")),
        ("//", name) if name.starts_with("AL") && !name.contains(' ') => {
            Some(format!("\n#define {} 1\n", name.replace("_SOFTX_", "_SOFT_")))
        }
        (name, rest) => Some(format!("#define {name} {}\n", rest.strip_prefix("= ")?.strip_suffix(';')?)),
    };
    source.lines().map(str::trim).filter_map(define).collect()
}

fn materials() -> String {
    let mut text = String::new();
    for (name, material) in ferral_engine::geometry::Material::STANDARD {
        for (part, [low, middle, high]) in
            [("ABSORPTION", material.absorption()), ("TRANSMISSION", material.transmission())]
        {
            text += &format!("#define AL_{name}_{part}_FERRAL {{{low:?}f, {middle:?}f, {high:?}f}}\n");
        }
    }
    text
}

fn extensions_page(frame: &str) -> String {
    let rows =
        |api: Api| api.extensions().map(|(name, purpose)| format!("| `{name}` | {purpose} |\n")).collect::<String>();
    frame.replace("@ALC@\n", &rows(Api::Alc)).replace("@AL@\n", &rows(Api::Al))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [expanded, folder] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: headers EXPANDED.rs FOLDER".into());
    };
    let declarations = declarations::read(Path::new(expanded))?;
    let limits = limits::macros().map_err(|error| error.to_string())?;
    let frame = |name: &str| fs::read_to_string(format!("{ROOT}/tools/headers/{name}.in"));
    fs::create_dir_all(format!("{folder}/include/AL"))?;
    fs::create_dir_all(format!("{folder}/docs"))?;
    for header in HEADERS {
        let api = if header == "alc" { "ALC" } else { "AL" };
        let mut text =
            frame(&format!("{header}.h"))?.replace("@LINKAGE@\n", &frame("linkage.h")?.replace("@API@", api));
        for part in ["TYPES", "POINTERS", "PROTOTYPES"] {
            let own = declarations.iter().filter(|item| item.header == header && item.part == part);
            text = text.replace(&format!("@{part}@\n"), &own.map(|item| item.text.as_str()).collect::<String>());
        }
        text = text.replace("@CONSTANTS@\n", &constants(header)).replace("@LIMITS@\n", &limits);
        text = text.replace("@MATERIALS@\n", &materials());
        while text.contains("\n\n\n") {
            text = text.replace("\n\n\n", "\n\n");
        }
        fs::write(format!("{folder}/include/AL/{header}.h"), text)?;
    }
    Ok(fs::write(format!("{folder}/docs/extensions.md"), extensions_page(&frame("extensions.md")?))?)
}
