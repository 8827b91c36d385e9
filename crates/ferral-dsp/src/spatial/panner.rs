//! The one way of placing a sound: from a `Place` to a gain for each bus of an output.
//!
//! The buses are the output's channels, then `SHIFTED_BUSES` for UHJ, then those that the law needs of its own (for an
//! HRTF, for the components of a decoder, or round a crossfeed), and last those of near-field compensation. A panner is
//! built on a calling thread and used on the mixer's.

use super::ambisonics::{self, Harmonics, MAX_BUFFER_ORDER, MAX_ORDER, SILENCE};
use super::dome::Dome;
use super::hrtf::{self, Headphones, Hrtf};
use super::ring::Ring;
use super::uhj::{self, Phased};
use super::{
    Crossfeed, FIELD_CHANNELS, Gains, NearFieldPanner, Place, SpeakerDecoder, SpeakerSetup, Vec3, place, speakers,
};
use crate::pcm::{Channels, Speaker};
use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::Arc;

/// The phase shifter's inputs: four buses that keep their phase, then four that are shifted by 90° and added to them.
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

/// Sounds are panned into a field, which the output stage decodes.
struct DecodedField {
    decoder: Arc<SpeakerDecoder>,
    /// The ambisonic component on each of the law's own buses.
    components: Vec<usize>,
    /// For fields of the first order and up, the gain that makes up for the components that they lack.
    make_up: [f32; MAX_BUFFER_ORDER],
}

impl DecodedField {
    fn new(decoder: Arc<SpeakerDecoder>) -> Self {
        const MOST_MAKE_UP: f32 = 2.0;
        let whole = decoder.power(MAX_BUFFER_ORDER);
        let make_up = |order| (whole / decoder.power(order).max(f32::MIN_POSITIVE)).sqrt().clamp(1.0, MOST_MAKE_UP);
        Self { components: decoder.components(), make_up: std::array::from_fn(|index| make_up(index + 1)), decoder }
    }
}

enum PanLaw {
    Mono,
    Stereo,
    Surround(Ring),
    Dome(Box<Dome>),
    Decoded(DecodedField),
    Headphones(Headphones),
    /// Each channel's component, and its gain from N3D.
    Ambisonic(Vec<(usize, f32)>),
    Uhj,
}

/// Places sounds on the buses of one output. The output's own channels are the first buses.
pub struct Panner {
    channels: Channels,
    law: PanLaw,
    crossfeed: Option<Crossfeed>,
    near_field: Option<NearFieldPanner>,
}

impl Panner {
    pub fn new(layout: Layout, setup: &SpeakerSetup, rate: u32) -> Self {
        let channels = layout.channels();
        let law = match (layout, channels, &setup.decoder) {
            (Layout::Headphones(hrtf), ..) => {
                PanLaw::Headphones(Headphones::new(hrtf, rate, channels.count() + SHIFTED_BUSES))
            }
            (_, Channels::Mono, _) => PanLaw::Mono,
            (_, Channels::Stereo | Channels::Rear, _) => PanLaw::Stereo,
            (_, Channels::Uhj(_), _) => PanLaw::Uhj,
            (_, Channels::Ambisonic(form), _) => {
                let components = (0..channels.count()).map(|channel| ambisonics::component_of(form, channel));
                let known = components.take_while(|(component, _)| *component < SILENCE.len());
                PanLaw::Ambisonic(known.map(|(component, scale)| (component, scale.recip())).collect())
            }
            (.., Some(decoder)) => PanLaw::Decoded(DecodedField::new(decoder.clone())),
            (_, Channels::Surround3d71, None) => {
                PanLaw::Decoded(DecodedField::new(SpeakerDecoder::octahedron().into()))
            }
            (_, Channels::Surround714, None) => PanLaw::Dome(Box::new(Dome::new())),
            _ => PanLaw::Surround(Ring::new(channels)),
        };
        let crossfeed = setup.crossfeed.filter(|_| matches!(law, PanLaw::Stereo));
        let mut panner = Self { channels, law, crossfeed, near_field: None };
        let carried: Vec<(usize, usize)> = match &panner.law {
            PanLaw::Ambisonic(channels) => channels.iter().map(|(component, _)| *component).enumerate().collect(),
            PanLaw::Decoded(field) => (panner.first_own_bus()..).zip(field.components.iter().copied()).collect(),
            _ => return panner,
        };
        panner.near_field = setup.near_field.map(|setup| NearFieldPanner::new(setup, &carried, panner.buses()));
        panner
    }

    /// The number of buses.
    pub fn buses(&self) -> usize {
        let own = match &self.law {
            PanLaw::Headphones(_) => hrtf::BUSES,
            PanLaw::Decoded(field) => field.components.len(),
            _ if self.crossfeed.is_some() => self.channels.count(),
            _ => 0,
        };
        self.first_own_bus() + own + self.near_field.as_ref().map_or(0, NearFieldPanner::buses)
    }

    /// The first of the buses that the law needs of its own.
    pub fn first_own_bus(&self) -> usize {
        self.first_shifted_bus() + SHIFTED_BUSES
    }

    pub fn channels(&self) -> Channels {
        self.channels
    }

    /// The crossfeed that the output stage applies to the two channels. Direct channels bypass it, on the law's own
    /// buses.
    pub fn crossfeed(&self) -> Option<Crossfeed> {
        self.crossfeed
    }

    /// What the output stage is to apply to the law's own buses.
    pub fn decoder(&self) -> Option<&SpeakerDecoder> {
        if let PanLaw::Decoded(field) = &self.law { Some(&field.decoder) } else { None }
    }

    #[inline(always)]
    pub fn near_field(&self) -> Option<&NearFieldPanner> {
        self.near_field.as_ref()
    }

    /// The speakers on the horizon, if sounds are panned straight to them.
    fn ring(&self) -> Option<&Ring> {
        match &self.law {
            PanLaw::Surround(ring) => Some(ring),
            PanLaw::Dome(dome) => Some(&dome.lower),
            _ => None,
        }
    }

    /// The channel of a speaker that the output has, in about its usual place.
    fn bus_of(&self, speaker: Speaker) -> Option<usize> {
        let is_moved =
            self.channels == Channels::Surround3d71 && matches!(speaker, Speaker::BackLeft | Speaker::BackRight);
        self.channels.index_of(speaker).filter(|_| !is_moved)
    }

    /// The buses that take the left and the right ear's delayed signal, as masks.
    pub fn ears(&self) -> [u64; 2] {
        self.headphones().map_or([0; 2], Headphones::ears)
    }

    #[inline]
    pub fn headphones(&self) -> Option<&Headphones> {
        if let PanLaw::Headphones(headphones) = &self.law { Some(headphones) } else { None }
    }

    pub fn first_shifted_bus(&self) -> usize {
        self.channels.count()
    }

    /// Where one of the four signals of the shifted buses goes, once its two parts are added.
    pub fn after_shift(&self, signal: u8) -> Gains {
        let mut gains = Gains::SILENT;
        match (&self.law, signal) {
            (PanLaw::Uhj, 0) => gains.add_from(0, &[1.0, 1.0], 1.0),
            (PanLaw::Uhj, 1) => gains.add_from(0, &[1.0, -1.0], 1.0),
            (PanLaw::Uhj, _) => {}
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
            PanLaw::Stereo => {
                let [omni, sharp, ..] = place::blur(spread);
                gains.mask = 3;
                let pair = speakers::stereo_pair(gain * omni, speakers::widen(direction) * (gain * sharp));
                gains.values[..2].copy_from_slice(&pair);
            }
            PanLaw::Surround(ring) => ring.pan(direction, spread, gain, gains),
            PanLaw::Headphones(headphones) => {
                headphones.pan(direction, 1.0 - spread * (1.0 / TAU), headphones.centred(), gain, gains);
            }
            PanLaw::Dome(dome) => dome.pan(direction, spread, gain, gains),
            PanLaw::Mono | PanLaw::Ambisonic(_) | PanLaw::Decoded(_) | PanLaw::Uhj => {
                self.encoded(direction, spread, gain, gains)
            }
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
        self.field(&field, MAX_BUFFER_ORDER, gain, gains);
    }

    /// Every place but `Place::Toward`.
    fn fixed(&self, place: &Place, gain: f32, gains: &mut Gains) {
        let (speaker, direction) = match (*place, &self.law) {
            (Place::Field(channel), _) => {
                let mut field = SILENCE;
                field[usize::from(channel)] = 1.0;
                return self.field(&field, 1, gain, gains);
            }
            (Place::Inside | Place::Speaker(Speaker::FrontCenter), PanLaw::Headphones(headphones)) => {
                return gains.add_from(0, &headphones.centred(), gain);
            }
            // The centre speaker alone is no place for music or for the listener's own sounds.
            (Place::Inside, _) if let Some(ring) = self.ring() => {
                return gains.add_from(0, &[FRAC_1_SQRT_2; 2], gain * ring.level());
            }
            (Place::Speaker(side @ (Speaker::FrontLeft | Speaker::FrontRight)), _) if let Some(ring) = self.ring() => {
                return ring.add_stereo_side(side, gain, gains);
            }
            // A decoder's speakers may stand anywhere, so only dialogue and the LFE channel go straight to theirs.
            (Place::Speaker(speaker @ (Speaker::FrontLeft | Speaker::FrontRight)), PanLaw::Decoded(_)) => {
                (None, speakers::direction(speaker))
            }
            (Place::Channel { direction, .. }, PanLaw::Headphones(_) | PanLaw::Decoded(_)) => (None, direction),
            (Place::Channel { speaker, direction }, _) => (speaker, direction),
            (Place::Speaker(speaker), _) => (Some(speaker), speakers::direction(speaker)),
            (Place::Inside | Place::Toward { .. }, _) => (None, Vec3::AHEAD),
        };
        match (speaker.and_then(|speaker| self.bus_of(speaker)), &self.law) {
            (Some(bus), _) => gains.add(bus, gain * self.ring().map_or(1.0, Ring::level)),
            (None, _) if speaker == Some(Speaker::Lfe) => {}
            (None, PanLaw::Stereo) => gains.add_from(0, &speakers::stereo_pair(1.0, self.staged(direction)), gain),
            (None, _) => self.toward(direction, 0.0, gain, gains),
        }
    }

    /// Where to pan a channel that was mixed for a speaker in `direction`. Stereo widens it, so that 30° is one speaker.
    pub(super) fn staged(&self, direction: Vec3) -> Vec3 {
        if matches!(self.law, PanLaw::Stereo) { speakers::widen_channel(direction) } else { direction }
    }

    /// Whether the output has speakers that a buffer's channels can go straight to.
    pub(super) fn takes_direct_channels(&self) -> bool {
        !matches!(self.law, PanLaw::Mono | PanLaw::Ambisonic(_) | PanLaw::Uhj)
    }

    /// Adds a channel of `layout` to its own speaker. If that is missing, `remix` shares it among others.
    pub(super) fn direct(&self, layout: Channels, speaker: Speaker, remix: bool, gain: f32, gains: &mut Gains) {
        let first = if self.crossfeed.is_some() { self.first_own_bus() } else { 0 };
        let bus_of = |one: &Speaker| if layout == self.channels { layout.index_of(*one) } else { self.bus_of(*one) };
        let own = [(std::slice::from_ref(&speaker), 1.0)];
        let mut choices = own.iter().chain(if remix { speakers::stand_ins(speaker) } else { &[] });
        if let Some((set, share)) = choices.find(|(set, _)| set.iter().all(|one| bus_of(one).is_some())) {
            set.iter().filter_map(bus_of).for_each(|bus| gains.add(first + bus, gain * share));
        }
    }

    pub(super) fn is_uhj(&self) -> bool {
        matches!(self.law, PanLaw::Uhj)
    }

    /// The highest order of a field that makes a difference.
    pub(super) fn field_order(&self) -> usize {
        match (&self.law, self.channels) {
            (PanLaw::Surround(_) | PanLaw::Dome(_) | PanLaw::Decoded(_) | PanLaw::Headphones(_), _) => MAX_BUFFER_ORDER,
            (_, Channels::Ambisonic(form)) => MAX_ORDER.min(form.order.into()),
            _ => 1,
        }
    }

    /// Adds part of a field that was recorded at `order`, 1 to `MAX_BUFFER_ORDER`.
    pub(super) fn field(&self, field: &Harmonics, order: usize, gain: f32, gains: &mut Gains) {
        match &self.law {
            PanLaw::Mono => gains.add(0, gain * field[0]),
            PanLaw::Stereo => gains.add_from(0, &speakers::stereo_pair(field[0], ambisonics::heading(field)), gain),
            PanLaw::Surround(ring) => ring.fields.decode(field, order, gain, gains),
            PanLaw::Dome(dome) => dome.fields.decode(field, order, gain, gains),
            PanLaw::Decoded(DecodedField { components, make_up, .. }) => {
                for (bus, component) in (self.first_own_bus()..).zip(components) {
                    gains.add(bus, gain * make_up[order - 1] * field[*component]);
                }
            }
            PanLaw::Headphones(headphones) => headphones.decode(field, order, gain, gains),
            PanLaw::Ambisonic(channels) => {
                for (bus, (component, scale)) in channels.iter().enumerate() {
                    gains.add(bus, gain * scale * field[*component]);
                }
            }
            PanLaw::Uhj => {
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
