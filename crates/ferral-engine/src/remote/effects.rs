//! Sends effects to a remote mixer, and builds them again there.
//!
//! A processor cannot be sent, so the mixer's side builds another from the same settings, which is quick. A convolution
//! is not: its tables are copied from the engine's processor, in pieces, as a buffer's samples are.

use super::message::{Update, Updates};
use super::sounds::{Outgoing, PIECE_BYTES};
use crate::mixer::{MixerHandle, SlotId, SlotRow};
use ferral_dsp::effects::convolution::{ConvolutionEffect, Outline};
use ferral_dsp::effects::{Effect, EffectSettings, KINDS, Setup};
use std::any::Any;

/// Sends the slots that have changed.
pub(super) fn send_slots(handle: &mut MixerHandle, out: &mut Outgoing) {
    handle.pending.slots.drain(|index, dirty, row| {
        let slot = SlotId(index as u16);
        out.add(Update::Slot(slot, row.props));
        if dirty & (SlotRow::SETTINGS | SlotRow::INSTANCE) == 0 {
            return;
        }
        if let Some(mut instance) = row.instance.take()
            && let Some(convolution) = (&mut *instance.effect as &mut dyn Any).downcast_mut()
        {
            send_convolution(convolution, out);
        }
        let settings = &row.settings;
        let kind = KINDS.iter().position(|kind| *kind == settings.kind).unwrap_or_default();
        let numbers: Vec<f32> =
            settings.kind.parameters.iter().flat_map(|row| settings.vector(*row)).copied().collect();
        let numbers = out.message.attach_floats(&numbers);
        out.add(Update::Effect { slot, kind, numbers, is_new: dirty & SlotRow::INSTANCE != 0 });
    });
}

fn send_convolution(convolution: &mut ConvolutionEffect, out: &mut Outgoing) {
    let Outline { places, first_ticks, length } = convolution.outline();
    for (place, first_tick) in places.iter().zip(first_ticks) {
        out.add(Update::Response(*place, *first_tick));
    }
    out.add(Update::BeginConvolution(*length));
    convolution.send_tables(PIECE_BYTES, |table, floats| {
        let piece = out.message.attach_floats(floats);
        out.add(Update::ConvolutionTable(table, piece));
    });
}

/// What the mixer's side has of a convolution that is on its way.
#[derive(Default)]
pub(super) struct ArrivingEffect {
    outline: Outline,
    convolution: Option<Box<ConvolutionEffect>>,
}

impl ArrivingEffect {
    pub fn apply(&mut self, update: &Update, message: &Updates, handle: &mut MixerHandle) {
        let rate = handle.output().rate;
        match *update {
            Update::Response(place, first_tick) => {
                self.outline.places.push(place);
                self.outline.first_ticks.push(first_tick);
            }
            Update::BeginConvolution(length) => {
                let outline = Outline { length, ..std::mem::take(&mut self.outline) };
                self.convolution = ConvolutionEffect::unfilled(outline, rate);
            }
            Update::ConvolutionTable(table, piece) => {
                if let Some(convolution) = &mut self.convolution {
                    convolution.extend_table(table, message.bytes_of(piece));
                }
            }
            Update::Effect { slot, kind, numbers, is_new } => {
                let settings = settings_of(kind, &message.floats_of(numbers));
                if !is_new {
                    return handle.tune(slot, &settings);
                }
                let effect: Option<Box<dyn Effect>> = match self.convolution.take() {
                    Some(convolution) => Some(convolution),
                    None => (settings.kind.build)(&Setup { rate, reverb_gain: 1.0, response: None }),
                };
                handle.load(slot, &settings, effect);
            }
            _ => {}
        }
    }
}

/// The settings of one of `KINDS`, from the numbers of all its parameters.
fn settings_of(kind: usize, mut numbers: &[f32]) -> EffectSettings {
    let mut settings = EffectSettings::new(KINDS[kind]);
    for parameter in settings.kind.parameters {
        let (own, rest) = numbers.split_at(parameter.defaults().len());
        settings.vector_mut(*parameter).copy_from_slice(own);
        numbers = rest;
    }
    settings
}
