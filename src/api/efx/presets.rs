//! The standard reverbs by name, for `alEffectPresetFERRAL`.

use super::EffectId;
use super::param_sets::ParamSets;
use crate::abi::*;
use crate::api::properties::Properties;
use ferral_dsp::effects::Preset;
use ferral_engine::Result;

impl ParamSets<EffectId> {
    /// Makes an effect an EAX reverb with the values of a preset.
    pub fn load_preset(&mut self, id: EffectId, name: &str) -> Result {
        let mut effect = self.view(id)?;
        let Some(preset) = Preset::named(name) else {
            return refuse!(InvalidValue, "there is no reverb preset {name:?}");
        };
        effect.set(AL_EFFECT_TYPE, &[AL_EFFECT_EAXREVERB])?;
        effect.set_settings(preset.settings());
        Ok(())
    }
}
