//! The equalizer: a low shelf, two bells and a high shelf. Run by the mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::kernels::{Corner, Section, StateVariableFilter};
use crate::spatial::FIELD_CHANNELS;

parameters! {
    LOW_GAIN = float(0.126, 7.943, 1.0);
    LOW_CUTOFF = float(50.0, 800.0, 200.0);
    MID1_GAIN = float(0.126, 7.943, 1.0);
    MID1_CENTER = float(200.0, 3000.0, 500.0);
    MID1_WIDTH = float(0.01, 1.0, 1.0);
    MID2_GAIN = float(0.126, 7.943, 1.0);
    MID2_CENTER = float(1000.0, 8000.0, 3000.0);
    MID2_WIDTH = float(0.01, 1.0, 1.0);
    HIGH_GAIN = float(0.126, 7.943, 1.0);
    HIGH_CUTOFF = float(4000.0, 16000.0, 6000.0);
}

pub static KIND: EffectKind =
    EffectKind { name: "equalizer", parameters: PARAMETERS, build: |setup| Equalizer::default().build(setup) };

const SHELF_SLOPE: f64 = 0.75;

#[derive(Clone, Copy, Default)]
struct Equalizer {
    /// A flat band is left out.
    bands: [Option<StateVariableFilter<FIELD_CHANNELS>>; 4],
}

impl Tunable for Equalizer {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let corner = |name| Corner::from(settings.float(name) / rate);
        // A `Section` is designed by its gain at the corner, which is half of the band's gain in decibels.
        let gains = [LOW_GAIN, MID1_GAIN, MID2_GAIN, HIGH_GAIN].map(|name| settings.float(name).sqrt());
        let bell = |gain, centre: Corner, width| Section::peak(gain, centre, centre.damping(settings.float(width)));
        let sections = [
            Section::low_shelf(gains[0], corner(LOW_CUTOFF), SHELF_SLOPE),
            bell(gains[1], corner(MID1_CENTER), MID1_WIDTH),
            bell(gains[2], corner(MID2_CENTER), MID2_WIDTH),
            Section::high_shelf(gains[3], corner(HIGH_CUTOFF), SHELF_SLOPE),
        ];
        for ((band, gain), section) in self.bands.iter_mut().zip(gains).zip(sections) {
            if gain == 1.0 {
                *band = None;
            } else {
                band.get_or_insert_default().tune(section);
            }
        }
    }
}

impl FieldEffect for Equalizer {
    fn process(&mut self, input: &Field, output: &mut Field, [spare, _]: &mut Scratch, frames: usize) {
        let count = self.bands.iter().flatten().count();
        let mut bands = self.bands.iter_mut().flatten();
        let Some(first) = bands.next() else { return field::copy(input, output, frames) };
        // The sound goes to and fro between two fields, and must end in the output.
        let (mut from, mut to) = if count % 2 == 1 { (output, spare) } else { (spare, output) };
        first.run(input, from, 0..frames);
        for band in bands {
            band.run(from, to, 0..frames);
            (from, to) = (to, from);
        }
    }
}
