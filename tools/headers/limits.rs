//! The `MIN`, `MAX` and `DEFAULT` macros of `efx.h`, from the tables of filters, effects and properties.

use ferral_dsp::effects::Shape;
use ferral_engine::{ContextView, Result, SourceView};
use ferral_openal::abi::{self, *};
use ferral_openal::api::DeviceHandle;
use ferral_openal::api::attributes::Attributes;
use ferral_openal::api::efx::types::{EFFECT_TYPES, EfxType, FILTER_TYPES};
use ferral_openal::api::properties::Properties;

/// What EFX adds to sources, each with the engine's name for it. Those that end in `_AUTO` are flags.
const OF_SOURCES: [(ALenum, &str); 6] = [
    (AL_AIR_ABSORPTION_FACTOR, "air_absorption_factor"),
    (AL_ROOM_ROLLOFF_FACTOR, "room_rolloff_factor"),
    (AL_CONE_OUTER_GAINHF, "cone_outer_gain_hf"),
    (AL_DIRECT_FILTER_GAINHF_AUTO, "direct_gain_hf_auto"),
    (AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, "send_gain_auto"),
    (AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO, "send_gain_hf_auto"),
];

/// The least and the greatest value of a float or a flag.
fn range_in(ranges: &[(&str, Option<[f32; 2]>)], name: &str) -> [f32; 2] {
    ranges.iter().find(|row| row.0 == name).expect("the engine has this property").1.unwrap_or([0.0, 1.0])
}

/// The rest of the first name that has `prefix` and `value`.
fn name_after(prefix: &str, value: ALenum) -> Option<&'static str> {
    abi::name_of(value, prefix)?.strip_prefix(prefix)
}

fn macros_of(family: &str, kind: &EfxType) -> Option<String> {
    let prefix = format!("AL_{}_", name_after(family, kind.name)?);
    let mut text = String::from("\n");
    for (parameter, row) in kind.parameters() {
        let name = name_after(&prefix, parameter)?;
        for (limit, value) in [("MIN", row.min), ("MAX", row.max), ("DEFAULT", row.default)] {
            text += &match row.shape {
                Shape::Float | Shape::Either => format!("#define {prefix}{limit}_{name} ({value:?}f)\n"),
                Shape::Integer => format!("#define {prefix}{limit}_{name} ({value})\n"),
                Shape::Vector(_) if limit == "DEFAULT" => format!("#define {prefix}{limit}_{name}_XYZ ({value:?}f)\n"),
                Shape::Vector(_) => String::new(),
            };
        }
    }
    Some(text).filter(|_| !kind.kind.parameters.is_empty())
}

/// The macros of one property of a new object, in the spelling of the usual header.
fn macros_of_property(mut object: impl Properties, property: ALenum, [min, max]: [f32; 2]) -> Result<String> {
    let name = name_after("AL_", property).expect("a property has a name");
    let mut default = [0.0];
    object.get(property, &mut default)?;
    let spelled = |value: f32| match value {
        f32::MIN_POSITIVE => "FLT_MIN".into(),
        f32::MAX => "FLT_MAX".into(),
        _ if name.ends_with("_AUTO") => if value == 0.0 { "AL_FALSE" } else { "AL_TRUE" }.into(),
        _ => format!("{value:?}f"),
    };
    let limits = [("MIN", min), ("MAX", max), ("DEFAULT", default[0])];
    Ok(limits.map(|(limit, value)| format!("#define AL_{limit}_{name} ({})\n", spelled(value))).concat())
}

fn macros_of_properties() -> Result<String> {
    let format =
        [(ALC_FREQUENCY, 48_000), (ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT), (ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT)];
    DeviceHandle::open_loopback(b"")?.create_context(&Attributes::from_iter(format))?.with(|context| {
        let mut text = String::from("\n/* Of sources and the listener. */\n");
        context.engine.reserve_sources(1)?;
        let source = context.engine.create_source().0;
        for (property, name) in OF_SOURCES {
            text += &macros_of_property(context.source(source)?, property, range_in(SourceView::RANGES, name))?;
        }
        let range = range_in(ContextView::RANGES, "meters_per_unit");
        Ok(text + &macros_of_property(context.listener()?, AL_METERS_PER_UNIT, range)?)
    })
}

/// An extension's effect, whose parameters are not named after it, has no such macros.
pub fn macros() -> Result<String> {
    let families = [("AL_FILTER_", FILTER_TYPES), ("AL_EFFECT_", EFFECT_TYPES)];
    let of_kinds = families.iter().flat_map(|(family, kinds)| kinds.iter().filter_map(|kind| macros_of(family, kind)));
    Ok(of_kinds.collect::<String>() + &macros_of_properties()?)
}
