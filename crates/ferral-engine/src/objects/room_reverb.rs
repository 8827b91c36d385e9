//! Sets an EAX reverb to sound like the room that was traced.

use crate::geometry::{Bands, RoomAcoustics};
use ferral_dsp::effects::reverb::{EAX, parameters};
use ferral_dsp::effects::{Effect, EffectSettings, Parameter, Setup};
use ferral_dsp::spatial::SPEED_OF_SOUND;

/// -50 dB against the direct sound at 1 m: a room with less has no reverb.
const LEAST_ENERGY: f32 = 1e-5;
/// The mean free path, in metres, of a room that has the reverb's greatest density.
const LARGEST_ROOM: f32 = 12.0;
/// What the reverb itself loses at 4 kHz in the largest room, whatever its settings, as the reciprocal of a decay time in
/// seconds. It loses more in a smaller room.
const OWN_TREBLE_LOSS: f32 = 0.043;
/// The most by which the reverb can make the treble outlast the middle.
const LONGEST_TREBLE: f32 = 1.8;
/// The gains of the reflections and of the late reverb that together return the energy that goes in.
const REFLECTIONS_GAIN: f32 = 0.66;
const LATE_GAIN: f32 = 1.66;

pub(crate) struct RoomReverb {
    pub settings: EffectSettings,
    /// The gain of its effect slot. 0 if there is no reverb.
    pub gain: f32,
    /// The decay times, as far as the reverb can follow them.
    pub decay: Bands,
    /// The metres across the room.
    pub size: f32,
}

impl RoomReverb {
    pub fn build(rate: u32) -> Option<Box<dyn Effect>> {
        (EAX.build)(&Setup { rate, response: None, reverb_gain: 1.0 })
    }

    pub fn of(room: &RoomAcoustics) -> Self {
        let mut settings = EffectSettings::new(&EAX);
        let RoomAcoustics { decay, energy, mean_free_path } = *room;
        if energy[1] < LEAST_ENERGY {
            return Self { settings, gain: 0.0, decay: [0.0; 3], size: 0.0 };
        }
        let mut set = |parameter: Parameter, value: f32| {
            let value = value.clamp(parameter.min, parameter.max);
            settings.vector_mut(parameter)[0] = value;
            value
        };
        // A change of the delays costs the tail some energy, so the size moves in steps of half an octave.
        let flight = ((mean_free_path.log2() * 2.0).round() / 2.0).exp2();
        let size = (flight / LARGEST_ROOM).clamp(0.3, 1.0);

        let middle = set(parameters::DECAY_TIME, decay[1]);
        let low = middle * set(parameters::DECAY_LFRATIO, decay[0] / middle);
        let own_loss = OWN_TREBLE_LOSS / size;
        let ratio = (middle * (decay[2].recip() - own_loss)).max(LONGEST_TREBLE.recip()).recip();
        let high = ((middle * set(parameters::DECAY_HFRATIO, ratio)).recip() + own_loss).recip();
        set(parameters::DECAY_HFLIMIT, 0.0);
        set(parameters::LFREFERENCE, 400.0);
        set(parameters::HFREFERENCE, 4000.0);
        // A band that dies sooner has less energy already, so only the rest is left to the filters.
        set(parameters::GAINLF, (energy[0] / energy[1] * middle / low).sqrt());
        set(parameters::GAINHF, (energy[2] / energy[1] * middle / high).sqrt());
        set(parameters::GAIN, 1.0);
        set(parameters::REFLECTIONS_GAIN, REFLECTIONS_GAIN);
        set(parameters::LATE_REVERB_GAIN, LATE_GAIN);

        set(parameters::DENSITY, size.powi(3));
        set(parameters::REFLECTIONS_DELAY, 0.7 * flight / SPEED_OF_SOUND);
        set(parameters::LATE_REVERB_DELAY, flight / SPEED_OF_SOUND);
        Self { settings, gain: energy[1].sqrt(), decay: [low, middle, high], size: 2.5 * mean_free_path }
    }
}
