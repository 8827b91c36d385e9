//! The one way of placing a sound: from a `Place` to a gain for each bus of an output.
//!
//! The buses are the output's channels, then `SHIFTED_BUSES` for UHJ, then on headphones those of the HRTF. A panner
//! is built on a calling thread and used on the mixer's.

use super::ambisonics::{self, Harmonics, MAX_BUFFER_ORDER, MAX_ORDER, SILENCE};
use super::hrtf::{self, Headphones, Hrtf};
use super::ring::Ring;
use super::uhj::{self, Phased};
use super::{FIELD_CHANNELS, Gains, Place, Vec3, place, speakers};
use crate::pcm::{Channels, Speaker};
use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::Arc;

/// Four signals as they are, then the same four to be shifted by 90° and added to them.
const SHIFTED_BUSES: usize = 2 * FIELD_CHANNELS;

/// What an output's channels are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// Loudspeakers, B-format up to the fourth order, or `Channels::Uhj(2)`.
    Channels(Channels),
    Headphones(Arc<Hrtf>),
}

impl Layout {
    pub fn channels(&self) -> Channels {
        match self {
            Self::Channels(channels) => *channels,
            Self::Headphones(_) => Channels::Stereo,
        }
    }
}

enum Law {
    Mono,
    Stereo,
    Surround(Ring),
    Headphones(Headphones),
    /// Each channel's component, and its gain from N3D.
    Ambisonic(Vec<(usize, f32)>),
    Uhj,
}

/// Places sounds on the buses of one output. The output's own channels are the first buses.
pub struct Panner {
    channels: Channels,
    law: Law,
}

impl Panner {
    pub fn new(layout: Layout, rate: u32) -> Self {
        let channels = layout.channels();
        let law = match (layout, channels) {
            (Layout::Headphones(hrtf), _) => {
                Law::Headphones(Headphones::new(hrtf, rate, channels.count() + SHIFTED_BUSES))
            }
            (_, Channels::Mono) => Law::Mono,
            (_, Channels::Stereo | Channels::Rear) => Law::Stereo,
            (_, Channels::Uhj(_)) => Law::Uhj,
            (_, Channels::Ambisonic(form)) => {
                let components = (0..channels.count()).map(|channel| ambisonics::component_of(form, channel));
                let known = components.take_while(|(component, _)| *component < SILENCE.len());
                Law::Ambisonic(known.map(|(component, scale)| (component, scale.recip())).collect())
            }
            _ => Law::Surround(Ring::new(channels)),
        };
        Self { channels, law }
    }

    /// The number of buses.
    pub fn buses(&self) -> usize {
        self.first_shifted_bus() + SHIFTED_BUSES + self.headphones().map_or(0, |_| hrtf::BUSES)
    }

    /// The buses that take the left and the right ear's delayed signal, as masks.
    pub fn ears(&self) -> [u64; 2] {
        self.headphones().map_or([0; 2], Headphones::ears)
    }

    #[inline]
    pub fn headphones(&self) -> Option<&Headphones> {
        if let Law::Headphones(headphones) = &self.law { Some(headphones) } else { None }
    }

    pub fn first_shifted_bus(&self) -> usize {
        self.channels.count()
    }

    /// Where one of the four signals of the shifted buses goes, once its two parts are added.
    pub fn after_shift(&self, signal: u8) -> Gains {
        let mut gains = Gains::SILENT;
        match (&self.law, signal) {
            (Law::Uhj, 0) => gains.add_from(0, &[1.0, 1.0], 1.0),
            (Law::Uhj, 1) => gains.add_from(0, &[1.0, -1.0], 1.0),
            (Law::Uhj, _) => {}
            _ => self.place(&Place::Field(signal), 1.0, &mut gains),
        }
        gains
    }

    /// The gains of `place` on this output, times `gain`.
    #[inline(always)]
    pub fn place(&self, place: &Place, gain: f32, gains: &mut Gains) {
        gains.clear();
        match *place {
            Place::Toward { direction, spread } => self.toward(direction, spread, gain, gains),
            _ => self.fixed(place, gain, gains),
        }
    }

    #[inline(always)]
    fn toward(&self, direction: Vec3, spread: f32, gain: f32, gains: &mut Gains) {
        match &self.law {
            Law::Stereo => {
                let [omni, sharp, ..] = place::blur(spread);
                gains.mask = 3;
                let pair = speakers::stereo_pair(gain * omni, speakers::widen(direction) * (gain * sharp));
                gains.values[..2].copy_from_slice(&pair);
            }
            Law::Surround(ring) => ring.pan(direction, spread, gain, gains),
            Law::Headphones(headphones) => {
                headphones.pan(direction, 1.0 - spread * (1.0 / TAU), headphones.centred(), gain, gains);
            }
            Law::Mono | Law::Ambisonic(_) | Law::Uhj => self.encoded(direction, spread, gain, gains),
        }
    }

    fn encoded(&self, direction: Vec3, spread: f32, gain: f32, gains: &mut Gains) {
        let mut field = SILENCE;
        if self.field_order() > 1 {
            field = ambisonics::harmonics(direction);
        } else {
            field[..FIELD_CHANNELS].copy_from_slice(&ambisonics::first_order(direction));
        }
        if spread > 0.0 {
            for (order, left) in place::blur(spread).into_iter().enumerate() {
                field[order * order..ambisonics::components(order)].iter_mut().for_each(|value| *value *= left);
            }
        }
        self.field(&field, 1, gain, gains);
    }

    /// Every place but `Place::Toward`.
    fn fixed(&self, place: &Place, gain: f32, gains: &mut Gains) {
        let (speaker, direction) = match (*place, &self.law) {
            (Place::Field(channel), _) => {
                let mut field = SILENCE;
                field[usize::from(channel)] = 1.0;
                return self.field(&field, 1, gain, gains);
            }
            (Place::Inside | Place::Speaker(Speaker::FrontCenter), Law::Headphones(headphones)) => {
                return gains.add_from(0, &headphones.centred(), gain);
            }
            // The centre speaker alone is no place for music or for the listener's own sounds.
            (Place::Inside, Law::Surround(ring)) => return gains.add_from(0, &[FRAC_1_SQRT_2; 2], gain * ring.level()),
            (Place::Speaker(side @ (Speaker::FrontLeft | Speaker::FrontRight)), Law::Surround(ring)) => {
                return ring.add_stereo_side(side, gain, gains);
            }
            (Place::Channel { direction, .. }, Law::Headphones(_)) => (None, direction),
            (Place::Channel { speaker, direction }, _) => (speaker, direction),
            (Place::Speaker(speaker), _) => (Some(speaker), speakers::direction(speaker)),
            (Place::Inside | Place::Toward { .. }, _) => (None, Vec3::AHEAD),
        };
        match (speaker.and_then(|speaker| self.channels.index_of(speaker)), &self.law) {
            (Some(bus), Law::Surround(ring)) => gains.add(bus, gain * ring.level()),
            (Some(bus), _) => gains.add(bus, gain),
            (None, _) if speaker == Some(Speaker::Lfe) => {}
            (None, Law::Stereo) => gains.add_from(0, &speakers::stereo_pair(1.0, self.staged(direction)), gain),
            (None, _) => self.toward(direction, 0.0, gain, gains),
        }
    }

    /// Where a channel that was mixed for a speaker in `direction` is put, to sound as it was meant to.
    pub(super) fn staged(&self, direction: Vec3) -> Vec3 {
        if matches!(self.law, Law::Stereo) { speakers::widen_channel(direction) } else { direction }
    }

    /// Whether the output has speakers that a buffer's channels can go straight to.
    pub(super) fn takes_direct_channels(&self) -> bool {
        matches!(self.law, Law::Stereo | Law::Surround(_) | Law::Headphones(_))
    }

    /// Adds a channel to its own speaker. If that is missing, `remix` shares it among others.
    pub(super) fn direct(&self, speaker: Speaker, remix: bool, gain: f32, gains: &mut Gains) {
        let own = [(std::slice::from_ref(&speaker), 1.0)];
        let mut choices = own.iter().chain(if remix { speakers::stand_ins(speaker) } else { &[] });
        if let Some((set, share)) =
            choices.find(|(set, _)| set.iter().all(|one| self.channels.index_of(*one).is_some()))
        {
            set.iter().filter_map(|one| self.channels.index_of(*one)).for_each(|bus| gains.add(bus, gain * share));
        }
    }

    pub(super) fn is_uhj(&self) -> bool {
        matches!(self.law, Law::Uhj)
    }

    /// The highest order of a field that makes a difference.
    pub(super) fn field_order(&self) -> usize {
        match (&self.law, self.channels) {
            (Law::Surround(_) | Law::Headphones(_), _) => MAX_BUFFER_ORDER,
            (_, Channels::Ambisonic(form)) => MAX_ORDER.min(form.order.into()),
            _ => 1,
        }
    }

    /// Adds part of a field that was recorded at `order`, 1 to `MAX_BUFFER_ORDER`.
    pub(super) fn field(&self, field: &Harmonics, order: usize, gain: f32, gains: &mut Gains) {
        match &self.law {
            Law::Mono => gains.add(0, gain * field[0]),
            Law::Stereo => gains.add_from(0, &speakers::stereo_pair(field[0], ambisonics::heading(field)), gain),
            Law::Surround(ring) => ring.decode(field, order, gain, gains),
            Law::Headphones(headphones) => headphones.decode(field, order, gain, gains),
            Law::Ambisonic(channels) => {
                for (bus, (component, scale)) in channels.iter().enumerate() {
                    gains.add(bus, gain * scale * field[*component]);
                }
            }
            Law::Uhj => {
                self.phased(&Phased { plain: ambisonics::first_order_of(field), ..Phased::default() }, gain, gains)
            }
        }
    }

    /// Adds a first-order field that has a part shifted by 90°.
    pub(super) fn phased(&self, field: &Phased, gain: f32, gains: &mut Gains) {
        let signals = if self.is_uhj() { uhj::encode(field) } else { *field };
        gains.add_from(self.first_shifted_bus(), &signals.plain, gain);
        gains.add_from(self.first_shifted_bus() + FIELD_CHANNELS, &signals.shifted, gain);
    }
}
