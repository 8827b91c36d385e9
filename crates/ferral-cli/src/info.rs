//! `ferral info`: the facts are gathered once, as JSON, and shown as that or as text.

use super::{CliResult, printable};
use ferral::{Audio, Channels, OutputInfo, Resampler, system};
use ferral_io::settings::settings;
use ferral_openal::abi::{AL_VERSION, ALC_BUFFER_FORMATS_FERRAL};
use ferral_openal::api::extensions::Api;
use ferral_openal::api::{info, strings};
use serde_json::{Value, json};
use std::io::{self, Write};

const WIDTH: usize = 100;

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
pub struct InfoArguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn mode_of(output: &OutputInfo) -> &'static str {
    match output.channels {
        _ if output.hrtf.is_some() => "stereo, HRTF",
        Channels::Mono => "mono",
        Channels::Stereo => "stereo",
        Channels::Uhj(_) => "stereo, UHJ",
        Channels::Quad => "quad",
        Channels::Surround51 => "5.1",
        Channels::Surround61 => "6.1",
        Channels::Surround71 => "7.1",
        Channels::Surround714 => "7.1.4",
        Channels::Surround3d71 => "3D7.1",
        _ => "ambisonic",
    }
}

fn describe(output: &OutputInfo) -> Value {
    json!({
        "name": output.name,
        "rate": output.rate,
        "mode": mode_of(output),
        "head": output.hrtf,
        "blocks_per_second": output.blocks_per_second,
        "sources": output.sources,
        "sends": output.sends,
        "limiter": output.limiter,
    })
}

fn gather() -> Value {
    // The rest can be told on a machine that has no sound.
    let output = Audio::open().ok().map(|audio| describe(&audio.output()));
    let extensions = Api::Alc.offered_extensions().chain(Api::Al.offered_extensions());
    let resamplers = (0..Resampler::COUNT).filter_map(Resampler::name_of).map(|name| name.to_string_lossy());
    let general = settings().given.iter().cloned();
    let for_outputs = settings().given_for_outputs().into_iter();
    let for_outputs = for_outputs.map(|(output, given)| (format!("[{output}] {}", given.key), given));
    let given = general.map(|given| (given.key.to_owned(), given)).chain(for_outputs);
    let given =
        given.map(|(key, given)| json!({ "key": key, "value": given.text, "origin": given.origin.to_string() }));
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "al_version": strings::al_string(AL_VERSION).ok().map(|text| text.to_string_lossy()),
        "library": crate::builds::find_library().ok().map(|path| path.display().to_string()),
        "vector_level": system::vector_level(),
        "default_output": output,
        "outputs": system::outputs(),
        "inputs": system::inputs(),
        "heads": system::hrtfs(),
        "resamplers": resamplers.collect::<Vec<_>>(),
        "buffer_formats": info::list(ALC_BUFFER_FORMATS_FERRAL),
        "extensions": extensions.collect::<Vec<_>>(),
        "settings": given.collect::<Vec<_>>(),
        "ignored_settings": settings().complaints,
    })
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

pub fn print(options: &InfoArguments) -> CliResult {
    let (facts, mut out) = (gather(), io::stdout().lock());
    match if options.json { writeln!(out, "{facts:#}") } else { write_text(&mut out, &facts) } {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}")),
        _ => Ok(()),
    }
}
