//! What every type of effect owes the mixer, for settings drawn from its whole table.

use super::*;
use crate::kernels::BLOCK;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A place in the range of each number. The ends of a range are where effects break, so they are drawn often.
fn places() -> impl Strategy<Value = [f32; EffectSettings::MOST_NUMBERS]> {
    proptest::array::uniform(prop_oneof![Just(0.0), Just(1.0), 0.0f32..1.0])
}

fn settings(kind: &'static EffectKind, places: &[f32]) -> EffectSettings {
    let (mut settings, mut places) = (EffectSettings::new(kind), places.iter());
    for row in kind.parameters {
        for (value, place) in settings.vector_mut(*row).iter_mut().zip(&mut places) {
            let within = (row.min + place * (row.max - row.min)).min(row.max);
            *value = match row.shape {
                Shape::Float | Shape::Either => within,
                Shape::Integer => within.round(),
                Shape::Vector(_) => 4.0 * place - 2.0,
            };
        }
    }
    settings
}

fn start(settings: &EffectSettings, rate: u32) -> Option<Box<dyn Effect>> {
    let mut effect = (settings.kind.build)(&Setup { rate, reverb_gain: 1.0, response: None })?;
    effect.update(settings);
    Some(effect)
}

/// What the effect returns for a sound from the front left, a frame's channels together.
fn play(effect: &mut dyn Effect, sound: &[f32], block: usize) -> Vec<f32> {
    let (mut input, mut output) = ([Block::SILENT; FIELD_CHANNELS], [Block::SILENT; MAX_RETURNS]);
    let mut heard = Vec::new();
    for samples in sound.chunks(block) {
        for (channel, gain) in input.iter_mut().zip([1.0, 1.0, 0.2, 1.4]) {
            channel.iter_mut().zip(samples).for_each(|(input, sample)| *input = gain * sample);
        }
        effect.process(&input, &mut output, samples.len());
        let returned = &output[..effect.places().len()];
        heard.extend((0..samples.len()).flat_map(|frame| returned.iter().map(move |channel| channel[frame])));
    }
    assert!(heard.iter().chain(output.iter().flat_map(|block| block.iter())).all(|sample| sample.is_finite()));
    heard
}

fn chirp(frames: usize) -> Vec<f32> {
    (0..frames).map(|frame| 0.5 * (0.001 * (frame as f32).powi(2)).sin()).collect()
}

fn peak(sound: &[f32]) -> f32 {
    sound.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn energy(sound: &[f32]) -> f32 {
    sound.iter().map(|sample| sample * sample).sum()
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn any_settings_stay_finite_and_decay(
        first in places(),
        second in places(),
        rate in proptest::sample::select(&[8000, 11_025, 22_050, 48_000, 192_000][..]),
    ) {
        let (burst, silence) = (chirp(rate as usize / 10), vec![0.0; rate as usize * 3 / 2]);
        for kind in KINDS {
            let Some(mut effect) = start(&settings(kind, &first), rate) else { continue };
            play(&mut *effect, &burst, BLOCK);
            effect.update(&settings(kind, &second));
            play(&mut *effect, &burst, BLOCK);
            let [early, late] = [(); 2].map(|()| play(&mut *effect, &silence, BLOCK));
            let fell = peak(&late) < 1e-6 || peak(&late) < peak(&early) || energy(&late) < energy(&early);
            prop_assert!(fell, "the {} goes from {} to {}", kind.name, peak(&early), peak(&late));
        }
    }

    /// These tests run without `FlushToZero`, as WebAssembly does.
    #[test]
    fn every_effect_comes_to_exact_rest_by_itself(places in places()) {
        const RATE: usize = 8000;
        // The lower part of each range, so that no decay takes minutes.
        let places = places.map(|place| 0.1 * place);
        for kind in KINDS {
            for settings in [EffectSettings::new(kind), settings(kind, &places)] {
                let Some(mut effect) = start(&settings, RATE as u32) else { continue };
                play(&mut *effect, &chirp(RATE / 10), BLOCK);
                let mut seconds = (0..60).map(|_| play(&mut *effect, &[0.0; RATE], BLOCK));
                let mut denormals = 0;
                let rests = seconds.any(|second| {
                    denormals += second.iter().filter(|sample| sample.is_subnormal()).count();
                    peak(&second) == 0.0
                });
                prop_assert!(rests, "the {} never comes to rest", kind.name);
                // A fast filter may pass through them within one block.
                prop_assert!(denormals <= FIELD_CHANNELS * BLOCK, "the {} makes {denormals} denormals", kind.name);
            }
        }
    }

    #[test]
    fn no_frequency_grows_in_a_reverb_whose_ends_outlast_its_middle(places in places(), references in 20f32..2000.0) {
        use reverb::parameters::*;
        let mut room = settings(&reverb::EAX, &places);
        let forced = [
            (DECAY_TIME, 0.1 + 0.2 * places[0]),
            (DECAY_HFRATIO, 2.0),
            (DECAY_LFRATIO, 2.0),
            (DECAY_HFLIMIT, 0.0),
            (HFREFERENCE, references.max(1000.0)),
            (LFREFERENCE, references.min(1000.0)),
            (GAIN, 1.0),
            (LATE_REVERB_GAIN, 1.0),
        ];
        forced.into_iter().for_each(|(row, value)| room.vector_mut(row)[0] = value);
        for rate in [8000, 48_000] {
            let mut effect = start(&room, rate).unwrap();
            play(&mut *effect, &chirp(4000), BLOCK);
            let [early, _, late] = [(); 3].map(|()| energy(&play(&mut *effect, &vec![0.0; 2 * rate as usize], BLOCK)));
            prop_assert!(late < 1e-3 * early, "{early} becomes {late} at {rate} Hz");
        }
    }

    #[test]
    fn the_longest_reverb_decays_while_the_room_keeps_changing(rooms in proptest::collection::vec(places(), 2..6)) {
        use reverb::parameters::{DECAY_TIME, GAIN, LATE_REVERB_GAIN};
        let mut rooms: Vec<_> = rooms.iter().map(|places| settings(&reverb::EAX, places)).collect();
        for room in &mut rooms {
            for row in [DECAY_TIME, GAIN, LATE_REVERB_GAIN] {
                room.vector_mut(row)[0] = row.max;
            }
        }
        let mut effect = start(&rooms[0], 8000).unwrap();
        play(&mut *effect, &chirp(4000), BLOCK);
        // Each stretch is three seconds or more, and visits every room equally often.
        let stretches = [(); 4].map(|()| {
            let stay = |room| {
                effect.update(room);
                energy(&play(&mut *effect, &[0.0; BLOCK], BLOCK))
            };
            rooms.iter().cycle().take(120).map(stay).sum::<f32>()
        });
        prop_assert!(stretches[0] > 0.0 && stretches[3] < 0.25 * stretches[0], "{stretches:?}");
    }

    #[test]
    fn the_sound_does_not_depend_on_the_blocks(places in places(), block in 1..BLOCK) {
        let sound = chirp(6000);
        for kind in KINDS {
            let hear = |block| start(&settings(kind, &places), 22_050).map(|mut effect| play(&mut *effect, &sound, block));
            let (Some(whole), Some(cut)) = (hear(BLOCK), hear(block)) else { continue };
            let error: Vec<f32> = whole.iter().zip(&cut).map(|(whole, cut)| whole - cut).collect();
            let (error, all) = (energy(&error), energy(&whole));
            prop_assert!(error <= 1e-6 * all + 1e-9, "the {} differs by {error} in {all}", kind.name);
        }
    }
}
