//! The `MIN`, `MAX` and `DEFAULT` macros of `efx.h`, from the tables of the filters and effects.

use openal::abi::{self, ALenum};
use openal::effects::{KINDS, Kind, Shape};
use openal::model::FILTER_KINDS;

/// The rest of the first name that has `prefix` and `value`.
fn name_after(prefix: &str, value: ALenum) -> Option<&'static str> {
    let names =
        abi::names().filter(|constant| constant.1 == value).filter_map(|constant| constant.0.strip_prefix(prefix));
    names.into_iter().find(|name| !name.ends_with("_PARAMETER") && *name != "TYPE")
}

fn macros_of(family: &str, kind: &Kind) -> Option<String> {
    let prefix = format!("AL_{}_", name_after(family, kind.name)?);
    let mut text = String::from("\n");
    for row in kind.parameters {
        let name = name_after(&prefix, row.name)?;
        for (limit, value) in [("MIN", row.min), ("MAX", row.max), ("DEFAULT", row.default)] {
            text += &match row.shape {
                Shape::Float | Shape::Either => format!("#define {prefix}{limit}_{name} ({value:?}f)\n"),
                Shape::Integer => format!("#define {prefix}{limit}_{name} ({value})\n"),
                Shape::Vector(_) if limit == "DEFAULT" => format!("#define {prefix}{limit}_{name}_XYZ ({value:?}f)\n"),
                Shape::Vector(_) => String::new(),
            };
        }
    }
    Some(text).filter(|_| !kind.parameters.is_empty())
}

/// An extension's effect, whose parameters are not named after it, has no such macros.
pub fn macros() -> String {
    let families = [("AL_FILTER_", FILTER_KINDS), ("AL_EFFECT_", KINDS)];
    families.iter().flat_map(|(family, kinds)| kinds.iter().filter_map(|kind| macros_of(family, kind))).collect()
}
