//! Effects.

use crate::audio::Audio;
use crate::group::Group;
use crate::session::{Session, surely};
use crate::sound::Sound;
use ferral_dsp::effects::{self, EffectSettings, Preset};
use ferral_engine::{EffectSlotId, Result, SlotView, refuse};
use parking_lot::Mutex;
use std::sync::Arc;

/// A reverb or another effect, which any number of sources can send to. A clone is another handle on the same one. It
/// fades out when the last clone, and the last source that sends to it, has been dropped.
///
/// ```
/// use ferral::effects::reverb::parameters::DECAY_TIME;
/// use ferral::{Channels, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let cave = audio.reverb("cave")?;
/// cave.set(DECAY_TIME, 4.0)?;
/// let mut clap = audio.source(&audio.sound(&[0.9f32; 48], Channels::Mono, 48_000)?)?;
/// clap.send_to(&cave)?;
/// clap.play()?;
///
/// let mut second = vec![0.0f32; 2 * 48_000];
/// audio.render(&mut second)?;
/// assert!(second[90_000..].iter().any(|sample| sample.abs() > 1e-4), "it still rings");
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EffectSlot(Arc<OwnedSlot>);

#[derive(Debug)]
struct OwnedSlot {
    session: Arc<Session>,
    id: EffectSlotId,
    /// The engine does not delete what a slot uses, so these two are kept until the slot is gone.
    response: Option<Sound>,
    target: Mutex<Option<EffectSlot>>,
}

impl Drop for OwnedSlot {
    fn drop(&mut self) {
        _ = self.session.with(|context| {
            context.delete_effect_slots([self.id].into_iter());
            Ok(())
        });
    }
}

fn settings_of(preset: &str) -> Result<EffectSettings> {
    match Preset::named(preset) {
        Some(preset) => Ok(preset.settings()),
        None => refuse!(InvalidValue, "there is no reverb preset {preset:?}"),
    }
}

/// Effects.
impl Audio {
    fn slot(&self, settings: &EffectSettings, response: Option<Sound>) -> Result<EffectSlot> {
        let id = self.session.with(|context| context.reserve_effect_slots(1).map(|()| context.create_effect_slot()))?;
        let session = Arc::clone(&self.session);
        let slot = EffectSlot(Arc::new(OwnedSlot { session, id, response, target: Mutex::new(None) }));
        if let Some(response) = &slot.0.response {
            let buffer = response.id_in(&self.session)?;
            slot.with(|view| view.set_buffer(Some(buffer)))?;
        }
        slot.set_effect(settings)?;
        Ok(slot)
    }

    /// A reverb from one of [`effects::PRESETS`], such as "cave" or "concert hall". Case and spaces do not count.
    pub fn reverb(&self, preset: &str) -> Result<EffectSlot> {
        self.effect(&settings_of(preset)?)
    }

    /// Any of the [`effects`], such as `EffectSettings::new(&effects::echo::KIND)`.
    pub fn effect(&self, settings: &EffectSettings) -> Result<EffectSlot> {
        self.slot(settings, None)
    }

    /// The reverb of a real room, from a recording of its impulse response that has been loaded.
    pub fn convolution(&self, response: &Sound) -> Result<EffectSlot> {
        self.slot(&EffectSettings::new(&effects::convolution::KIND), Some(response.clone()))
    }
}

impl EffectSlot {
    fn with<T>(&self, work: impl FnOnce(&mut SlotView) -> Result<T>) -> Result<T> {
        self.0.session.with(|context| work(&mut context.effect_slot(self.0.id)?))
    }

    /// Its id, if it is one of this session's.
    pub(crate) fn id_in(&self, session: &Session) -> Result<EffectSlotId> {
        session.check_owns(&self.0.session, "effect").map(|()| self.0.id)
    }

    /// Its type of effect, with all its parameters.
    pub fn effect(&self) -> EffectSettings {
        surely(self.with(|view| Ok(*view.effect())))
    }

    /// Sets [`effect`](Self::effect). With the same type of effect, a tail rings on into the new settings.
    pub fn set_effect(&self, settings: &EffectSettings) -> Result {
        for parameter in settings.kind.parameters {
            ferral_engine::check_parameter(parameter, settings.vector(*parameter))
                .map_err(|error| error.about(format_args!("{}", parameter.name)))?;
        }
        self.with(|view| view.set_effect(settings, 0))
    }

    /// Becomes the reverb of another preset, as when the player walks into another room.
    pub fn set_preset(&self, preset: &str) -> Result {
        self.set_effect(&settings_of(preset)?)
    }

    /// Sets one number of its effect, by a constant of that effect's module in [`effects`].
    pub fn set(&self, parameter: effects::Parameter, value: f32) -> Result {
        self.with(|view| {
            let mut settings = *view.effect();
            let row =
                settings.kind.parameters.iter().find(|row| row.name == parameter.name && row.defaults().len() == 1);
            let Some(row) = row else {
                return refuse!(Unsupported, "the {} has no number {}", settings.kind.name, parameter.name);
            };
            ferral_engine::check_parameter(row, &[value]).map_err(|error| error.about(format_args!("{}", row.name)))?;
            settings.vector_mut(*row)[0] = value;
            view.set_effect(&settings, 0)
        })
    }

    /// Makes it a member of a group, whose gain, filter, pause and stop then act on what it returns, or of none.
    pub fn set_group(&self, group: Option<&Group>) -> Result {
        let id = group.map(|group| group.id_in(&self.0.session)).transpose()?;
        self.with(|view| view.set_group(id))
    }

    /// Plays into another effect in place of the output, or for `None` into the output again.
    pub fn set_target(&self, target: Option<&EffectSlot>) -> Result {
        let id = target.map(|target| target.id_in(&self.0.session)).transpose()?;
        let mut held = self.0.target.lock();
        self.with(|view| view.set_target(id)).map_err(|error| error.about(format_args!("the target")))?;
        *held = target.cloned();
        Ok(())
    }
}

ferral_engine::effect_slot_properties!(handle_properties, EffectSlot);
