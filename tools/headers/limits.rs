//! The `MIN`, `MAX` and `DEFAULT` macros of `efx.h`, from the tables of filters, effects and properties.

use ferral_dsp::effects::Shape;
use openal::abi::{self, *};
use openal::model::{Attributes, DeviceHandle, EFFECT_TYPES, EfxType, FILTER_TYPES, Properties, Result};

/// What EFX adds to sources. Those that end in `_AUTO` are flags.
const OF_SOURCES: [ALenum; 6] = [
    AL_AIR_ABSORPTION_FACTOR,
    AL_ROOM_ROLLOFF_FACTOR,
    AL_CONE_OUTER_GAINHF,
    AL_DIRECT_FILTER_GAINHF_AUTO,
    AL_AUXILIARY_SEND_FILTER_GAIN_AUTO,
    AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO,
];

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
fn macros_of_property(mut object: impl Properties, property: ALenum) -> Result<String> {
    let name = name_after("AL_", property).expect("a property has a name");
    let ([min, max], mut default) = (object.range(property).expect("EFX's properties have ranges"), [0.0]);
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
        let (mut text, mut source) = (String::from("\n/* Of sources and the listener. */\n"), 0);
        context.generate_sources(1, |name| source = name)?;
        for property in OF_SOURCES {
            text += &macros_of_property(context.source(source)?, property)?;
        }
        Ok(text + &macros_of_property(context.listener()?, AL_METERS_PER_UNIT)?)
    })
}

/// An extension's effect, whose parameters are not named after it, has no such macros.
pub fn macros() -> Result<String> {
    let families = [("AL_FILTER_", FILTER_TYPES), ("AL_EFFECT_", EFFECT_TYPES)];
    let of_kinds = families.iter().flat_map(|(family, kinds)| kinds.iter().filter_map(|kind| macros_of(family, kind)));
    Ok(of_kinds.collect::<String>() + &macros_of_properties()?)
}
