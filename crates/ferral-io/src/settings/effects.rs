//! The names that players' files give to effects and to reverb presets.

use ferral_dsp::effects::{self, EffectKind, EffectSettings, Preset, chorus, dedicated, reverb};

use super::Settings;
use super::forms::{Form, OneOf, items};

static EFFECT_NAMES: OneOf<&[&EffectKind]> = OneOf(&[
    ("eaxreverb", &[&reverb::EAX]),
    ("reverb", &[&reverb::STANDARD]),
    ("autowah", &[&effects::autowah::KIND]),
    ("chorus", &[&chorus::CHORUS]),
    ("compressor", &[&effects::compressor::KIND]),
    ("convolution", &[&effects::convolution::KIND]),
    ("dedicated", &[&dedicated::DIALOGUE, &dedicated::LOW_FREQUENCY]),
    ("distortion", &[&effects::distortion::KIND]),
    ("echo", &[&effects::echo::KIND]),
    ("equalizer", &[&effects::equalizer::KIND]),
    ("flanger", &[&chorus::FLANGER]),
    ("fshifter", &[&effects::frequency_shifter::KIND]),
    ("modulator", &[&effects::ring_modulator::KIND]),
    ("pshifter", &[&effects::pitch_shifter::KIND]),
    ("vmorpher", &[&effects::vocal_morpher::KIND]),
]);

/// Gives the `name` of each type of effect that is listed.
pub struct EffectList;

impl Form for EffectList {
    type Value = Vec<&'static str>;

    fn parse(&self, text: &str) -> Option<Self::Value> {
        let mut names = Vec::new();
        for item in items(text) {
            names.extend(EFFECT_NAMES.parse(item)?.iter().map(|kind| kind.name));
        }
        Some(names)
    }

    /// The names that are known still hold.
    fn nearest(&self, text: &str) -> Option<String> {
        let known: Vec<_> = items(text).filter(|item| EFFECT_NAMES.parse(item).is_some()).collect();
        (!known.is_empty()).then(|| known.join(","))
    }

    fn describe(&self) -> String {
        format!("{}, between commas", EFFECT_NAMES.describe())
    }
}

/// Gives the `name` of a preset, or `none`.
pub struct PresetName;

impl Form for PresetName {
    type Value = &'static str;

    fn parse(&self, text: &str) -> Option<&'static str> {
        if text.eq_ignore_ascii_case("none") { Some("none") } else { Some(Preset::named(text)?.name) }
    }

    fn describe(&self) -> String {
        "`none`, or a preset of EFX such as `room`, `cave` or `concerthall`".into()
    }
}

impl Settings {
    /// Whether `excludefx` keeps programs from this type of effect.
    pub fn excludes(&self, kind: &EffectKind) -> bool {
        self.excluded_effects.as_ref().is_some_and(|names| names.contains(&kind.name))
    }

    /// Whether `excludefx` silences an effect that EAX or `default-reverb` asks for. Neither can choose the other type
    /// of reverb, as an EFX program would, so a reverb is only silent if both are ruled out.
    pub fn silences(&self, kind: &EffectKind) -> bool {
        self.excludes(kind) && (kind.name != reverb::EAX.name || self.excludes(&reverb::STANDARD))
    }

    /// The reverb that `default-reverb` asks for.
    pub fn default_reverb(&self) -> Option<EffectSettings> {
        Preset::named(self.default_reverb_name?).filter(|_| !self.silences(&reverb::EAX)).map(Preset::settings)
    }
}
