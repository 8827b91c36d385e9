//! Writes `efx-presets.h` from the table of presets, and fails if the one in `include/` differs.

use ferral_dsp::effects::{PRESETS, Shape};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/AL/efx-presets.h");

/// The name of each parameter in the C structure, in the order of the parameter table.
const FIELDS: &str = "Density Diffusion Gain GainHF GainLF DecayTime DecayHFRatio DecayLFRatio ReflectionsGain \
    ReflectionsDelay ReflectionsPan LateReverbGain LateReverbDelay LateReverbPan EchoTime EchoDepth ModulationTime \
    ModulationDepth AirAbsorptionGainHF HFReference LFReference RoomRolloffFactor DecayHFLimit";

fn field(name: &str, shape: Shape) -> String {
    match shape {
        Shape::Float | Shape::Either => format!("    float fl{name};\n"),
        Shape::Integer => format!("    int i{name};\n"),
        Shape::Vector(values) => format!("    float fl{name}[{}];\n", values.len()),
    }
}

fn initialiser(shape: Shape, values: &[f32]) -> String {
    let floats = values.iter().map(|value| format!("{value:?}f")).collect::<Vec<_>>().join(", ");
    match shape {
        Shape::Float | Shape::Either => floats,
        Shape::Integer => values[0].to_string(),
        Shape::Vector(_) => format!("{{{floats}}}"),
    }
}

fn header() -> String {
    let fields = FIELDS.split_whitespace().zip(PRESETS[0].parameters());
    let fields: String = fields.map(|(name, (row, _))| field(name, row.shape)).collect();
    let presets = PRESETS.iter().map(|preset| {
        let values: Vec<_> = preset.parameters().map(|(row, values)| initialiser(row.shape, values)).collect();
        format!("#define EFX_REVERB_PRESET_{} \\\n    {{{}}}\n", preset.name, values.join(", "))
    });
    let presets: String = presets.collect();
    format!(
        "/* The standard presets of AL_EFFECT_EAXREVERB. Made from its table by `make headers`. */

#ifndef EFX_PRESETS_H
#define EFX_PRESETS_H

#ifndef EFXEAXREVERBPROPERTIES_DEFINED
#define EFXEAXREVERBPROPERTIES_DEFINED
typedef struct {{
{fields}}} EFXEAXREVERBPROPERTIES, *LPEFXEAXREVERBPROPERTIES;
#endif

{presets}
#endif
"
    )
}

#[test]
fn the_header_holds_the_table() {
    if std::env::var_os("WRITE_HEADERS").is_some() {
        std::fs::write(PATH, header()).unwrap();
    }
    let found = std::fs::read_to_string(PATH).unwrap();
    assert!(found.lines().eq(header().lines()), "{PATH} is out of date: run `make headers`");
}
