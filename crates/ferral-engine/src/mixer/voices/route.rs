//! Works out a voice's step, gains and filters from its properties. Runs on the mixer's thread, for what has changed.

use super::scene::{Propagation, Scene};
use super::voice::Voice;
use crate::mixer::slots::slot::Slot;
use crate::mixer::{Filter, Spatialize};
use ferral_dsp::kernels::{BLOCK, Step};
use ferral_dsp::spatial::{Aim, FIELD_CHANNELS, Gains, Panner};
use std::time::Duration;

/// -100 dB: a path below this is not mixed.
pub(crate) const SILENCE: f32 = 1e-5;

/// What all voices are routed by.
pub(crate) struct Setting<'a> {
    pub scenes: &'a [Scene],
    pub slots: &'a [Slot],
    pub panner: &'a Panner,
    pub rate: f64,
    pub ramp: u32,
    pub now: Duration,
}

impl Setting<'_> {
    /// The latest that the next block can end.
    pub fn horizon(&self) -> Duration {
        self.now + Duration::from_secs_f64(BLOCK as f64 / self.rate)
    }
}

impl Voice {
    pub fn route(&mut self, setting: &Setting) {
        // A send that is leaving its slot has to arrive at silence, however often the source moves.
        self.ramp = if std::mem::take(&mut self.switching) { self.ramp } else { setting.ramp };
        self.stale = false;
        let props = &self.props;
        self.positioned = match props.spatialize {
            Spatialize::Off => false,
            Spatialize::On => !Aim::is_direct(self.channels, &props.spread),
            Spatialize::Auto => Aim::is_positioned_by_default(self.channels, &props.spread),
        };
        let hearing = setting.scenes[self.scene as usize].hear(props, self.positioned);
        let snap = self.follow_gain(setting, hearing.direct_attenuation()) || self.fresh;
        if self.props.schedule.pitch.is_some() {
            self.end_pitch_ramp(setting.now);
        }
        self.timed = self.is_scheduled();
        let (props, gain, pitch) = (&self.props, self.gain, self.props.motion.pitch);
        self.speed = f64::from(hearing.doppler) * f64::from(props.group_pitch) * f64::from(self.rate) / setting.rate;
        self.step = Step::of(self.speed * f64::from(pitch));

        let direct = hearing.direct(props, gain);
        let (direction, distance, axes) = (hearing.direction, hearing.distance, hearing.axes);
        let aim = Aim { channels: self.channels, spread: &props.spread, direction, distance, axes };
        let heard = direct.gain > SILENCE && !self.is_virtual;
        // Once a voice has had a filter or a send, their state has to be looked after.
        self.plain &= direct.gain_hf == 1.0 && direct.gain_lf == 1.0;
        for (channel, strand) in self.strands.iter_mut().enumerate() {
            let fader = &mut strand.outlet.fader;
            if !self.plain {
                strand.tones[0].aim(direct, snap || fader.mask() == 0);
            }
            if heard {
                aim.dry(channel, setting.panner, direct.gain, &mut fader.target);
                fader.retarget();
            } else {
                fader.fade_out();
            }
        }
        (self.loudness, self.priority) = (direct.gain, props.priority);
        self.silent &= !heard;
        if self.sends > 0 || props.sends.iter().any(|send| send.slot.is_some()) {
            self.route_sends(setting, &hearing, gain, snap);
        }
        if snap {
            self.strands.iter_mut().for_each(|strand| strand.snap());
        }
    }

    #[inline(never)]
    fn route_sends(&mut self, setting: &Setting, hearing: &Propagation, gain: f32, snap: bool) {
        let mut wanted = [(Filter::NONE, 0); crate::mixer::MAX_SENDS];
        for (index, send) in self.props.sends.iter().enumerate() {
            let Some(id) = send.slot else { continue };
            let Some(intake) = setting.slots.get(usize::from(id.0)).and_then(|slot| slot.intake.as_ref()) else {
                continue;
            };
            (self.sends, self.plain) = (self.sends.max(index as u8 + 1), false);
            if self.slots[index] != id && self.strands.iter().any(|strand| strand.sends[index].mask() != 0) {
                // It fades out of the old slot first.
                (self.stale, self.switching) = (true, true);
                continue;
            }
            if std::mem::replace(&mut self.slots[index], id) != id {
                self.ramp = setting.ramp;
            }
            let filter = hearing.send(&self.props, gain, send.filter, intake.room.as_ref(), intake.automatic);
            self.loudness = self.loudness.max(filter.gain);
            wanted[index] = (filter, if filter.gain > SILENCE && !self.is_virtual { intake.mask } else { 0 });
            self.silent &= wanted[index].1 == 0;
        }
        let (direction, distance, axes) = (hearing.direction, hearing.distance, hearing.axes);
        let aim = Aim { channels: self.channels, spread: &self.props.spread, direction, distance, axes };
        let mut field = Gains::<FIELD_CHANNELS>::SILENT;
        for (channel, strand) in self.strands.iter_mut().enumerate() {
            if !self.silent {
                aim.wet(channel, setting.panner, &mut field);
            }
            for (index, &(filter, mask)) in wanted[..self.sends.into()].iter().enumerate() {
                let fader = &mut strand.sends[index];
                if mask != 0 {
                    strand.tones[1 + index].aim(filter, snap || fader.mask() == 0);
                }
                (fader.target.mask, fader.target.values) =
                    (field.mask & mask, field.values.map(|value| value * filter.gain));
                fader.retarget();
            }
        }
    }
}
