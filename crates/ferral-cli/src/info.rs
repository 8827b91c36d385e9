//! `ferral info`: the facts are gathered once, as JSON, and shown as that or as text.

use super::{Result, printable};
use openal::abi::*;
use openal::ffi::client::{self, Device};
use serde_json::{Value, json};
use std::io::{self, Write};

const WIDTH: usize = 100;

const OUTPUT_MODES: [(ALCenum, &str); 8] = [
    (ALC_MONO_SOFT, "mono"),
    (ALC_STEREO_BASIC_SOFT, "stereo"),
    (ALC_STEREO_UHJ_SOFT, "stereo, UHJ"),
    (ALC_STEREO_HRTF_SOFT, "stereo, HRTF"),
    (ALC_QUAD_SOFT, "quad"),
    (ALC_5POINT1_SOFT, "5.1"),
    (ALC_6POINT1_SOFT, "6.1"),
    (ALC_7POINT1_SOFT, "7.1"),
];

/// The lists, by their keys in the JSON and their headings in the text.
const LISTS: [(&str, &str); 5] = [
    ("outputs", "Outputs, the default first"),
    ("inputs", "Inputs, the default first"),
    ("heads", "Heads"),
    ("resamplers", "Resamplers"),
    ("ignored_settings", "Settings that were ignored"),
];
/// Likewise, for lists of single words, which share lines.
const WORDS: [(&str, &str); 2] = [("buffer_formats", "Buffer formats"), ("extensions", "Extensions")];

/// Show the devices, formats, heads, extensions, vector level and settings
///
/// Each setting in force is shown with the file and line, or the variable, that it came from.
#[derive(clap::Args)]
pub struct Options {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn describe(output: &Device) -> Value {
    let mode = output.integer(ALC_OUTPUT_MODE_SOFT) as ALCenum;
    json!({
        "name": output.string(ALC_ALL_DEVICES_SPECIFIER),
        "rate": output.integer(ALC_FREQUENCY),
        "mode": OUTPUT_MODES.iter().find(|known| known.0 == mode).map_or("ambisonic", |known| known.1),
        "head": Some(output.string(ALC_HRTF_SPECIFIER_SOFT)).filter(|head| !head.is_empty()),
        "blocks_per_second": output.integer(ALC_REFRESH),
        "sources": output.integer(ALC_MONO_SOURCES) + output.integer(ALC_STEREO_SOURCES),
        "sends": output.integer(ALC_MAX_AUXILIARY_SENDS),
        "limiter": output.integer(ALC_OUTPUT_LIMITER_SOFT) != 0,
    })
}

fn gather() -> Result<Value> {
    let output = Device::open(None, &[]).ok().map(|output| describe(&output));
    // The rest can be told on a machine that has no sound.
    let device = Device::offline(48_000, &[])?;
    let extensions = device.string(ALC_EXTENSIONS) + " " + &device.context_string(AL_EXTENSIONS);
    let settings = client::list(ALC_SETTINGS_FERRAL);
    let setting = |[key, value, origin]: &[String; 3]| json!({ "key": key, "value": value, "origin": origin });
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "al_version": device.context_string(AL_VERSION),
        "library": super::run::find_library().ok().map(|path| path.display().to_string()),
        "vector_level": client::list(ALC_VECTOR_LEVEL_FERRAL).concat(),
        "default_output": output,
        "outputs": client::list(ALC_ALL_DEVICES_SPECIFIER),
        "inputs": client::list(ALC_CAPTURE_DEVICE_SPECIFIER),
        "heads": device.heads(),
        "resamplers": device.resamplers(),
        "buffer_formats": client::list(ALC_BUFFER_FORMATS_FERRAL),
        "extensions": extensions.split(' ').collect::<Vec<_>>(),
        "settings": settings.as_chunks().0.iter().map(setting).collect::<Vec<_>>(),
        "ignored_settings": client::list(ALC_IGNORED_SETTINGS_FERRAL),
    }))
}

/// A value as a person reads it.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.into(),
        Value::String(text) => printable(text),
        _ => value.to_string(),
    }
}

fn write_section(out: &mut impl Write, heading: &str, lines: &[String]) -> io::Result<()> {
    writeln!(out, "\n{heading}:{}", if lines.is_empty() { " none" } else { "" })?;
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn write_text(out: &mut impl Write, facts: &Value) -> io::Result<()> {
    let items = |key: &str| facts[key].as_array().into_iter().flatten();
    let [version, level, library] = ["version", "vector_level", "library"].map(|key| plain(&facts[key]));
    writeln!(out, "Ferral {version}\nVector level: {level}\nLibrary: {library}")?;

    let keys = ["name", "rate", "mode", "head", "blocks_per_second", "sources", "sends", "limiter"];
    let fields = keys.iter().filter_map(|key| Some((key.replace('_', " "), facts["default_output"].get(key)?)));
    let fields: Vec<_> = fields.map(|(key, value)| format!("{key}: {}", plain(value))).collect();
    write_section(out, "Default output", &fields)?;

    let settings = items("settings").map(|setting| ["key", "value", "origin"].map(|key| plain(&setting[key])));
    let settings: Vec<_> = settings.map(|[key, value, origin]| format!("{key} = {value}  (from {origin})")).collect();
    write_section(out, "Settings that are not defaults", &settings)?;

    for (key, heading) in LISTS {
        write_section(out, heading, &items(key).map(plain).collect::<Vec<_>>())?;
    }
    for (key, heading) in WORDS {
        let mut lines: Vec<String> = Vec::new();
        for word in items(key).map(plain) {
            match lines.last_mut().filter(|line| line.len() + word.len() + 3 <= WIDTH) {
                Some(line) => line.extend([" ", &word]),
                None => lines.push(word),
            }
        }
        write_section(out, heading, &lines)?;
    }
    Ok(())
}

pub fn print(options: &Options) -> Result {
    let (facts, mut out) = (gather()?, io::stdout().lock());
    match if options.json { writeln!(out, "{facts:#}") } else { write_text(&mut out, &facts) } {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}")),
        _ => Ok(()),
    }
}
