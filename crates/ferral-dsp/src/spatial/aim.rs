//! Where each channel of a source's buffer is heard. Runs on the mixer's thread.

use super::ambisonics::{self, Harmonics, MAX_BUFFER_ORDER, Rotation, SILENCE};
use super::uhj::{self, Phased};
use super::{FIELD_CHANNELS, Gains, Orientation, Panner, Place, Vec3, speakers};
use crate::pcm::{Ambisonics, Channels, Speaker};
use std::f32::consts::{FRAC_1_PI, FRAC_PI_6, TAU};

const STEREO_ANGLES: [f32; 2] = [FRAC_PI_6, -FRAC_PI_6];

/// On headphones, a source nearer than this loses its direction by degrees, so that it can pass through the head.
const NEAR_HEAD: f32 = 0.25;

/// `AL_DIRECT_CHANNELS_SOFT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectChannels {
    Off,
    DropUnmatched,
    RemixUnmatched,
}

/// The properties of a source that say how its channels are laid out around its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub radius: f32,
    pub direct_channels: DirectChannels,
    pub super_stereo: bool,
    pub panning_enabled: bool,
    pub pan: f32,
    pub super_stereo_width: f32,
    /// Radians, anticlockwise from ahead.
    pub stereo_angles: [f32; 2],
    pub orientation: Orientation,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            radius: 0.0,
            direct_channels: DirectChannels::Off,
            super_stereo: false,
            panning_enabled: false,
            pan: 0.0,
            super_stereo_width: 0.46,
            stereo_angles: STEREO_ANGLES,
            orientation: Orientation::default(),
        }
    }
}

/// Where a source is relative to the listener. The panning gains of each of its channels are worked out from this.
pub struct Aim<'a> {
    pub channels: Channels,
    pub spread: &'a Spread,
    /// A unit vector, or zero if the source is at the listener or is not spatialised.
    pub direction: Vec3,
    /// `Aim::NOWHERE` if the source is not spatialised.
    pub distance: f32,
    /// The listener's right, up and back in the source's coordinates.
    pub axes: &'a [Vec3; 3],
}

/// What one channel of a buffer carries.
enum ChannelSignal {
    /// The feed of a speaker of a layout.
    Speaker(Speaker),
    /// The feeds of both speakers of a stereo pair.
    Pair,
    /// One component of a B-format field.
    Component(Ambisonics),
    /// A channel of UHJ or Super Stereo, as the first-order field that it decodes to.
    Matrixed(Phased),
}

impl Aim<'_> {
    /// The most channels of a buffer that are heard.
    pub const MAX_CHANNELS: usize = ambisonics::components(MAX_BUFFER_ORDER);
    /// The distance of a source that is not spatialised.
    pub const NOWHERE: f32 = f32::INFINITY;

    /// Whether the source is one point, and so is spatialised unless the program says otherwise.
    #[inline(always)]
    pub fn is_positioned_by_default(channels: Channels, spread: &Spread) -> bool {
        matches!(channels, Channels::Mono) && !spread.panning_enabled
    }

    /// Whether the channels make up a sound field, which turns with the listener even if it is not spatialised.
    #[inline(always)]
    pub fn is_field(channels: Channels, spread: &Spread) -> bool {
        matches!(channels, Channels::Ambisonic(_) | Channels::Uhj(_)) || spread.super_stereo
    }

    /// Whether the channels go straight to speakers, and so are never spatialised.
    #[inline(always)]
    pub fn is_direct(channels: Channels, spread: &Spread) -> bool {
        spread.direct_channels != DirectChannels::Off
            && match channels {
                Channels::Mono => spread.panning_enabled,
                Channels::Stereo => !spread.super_stereo,
                _ => !channels.speakers().is_empty(),
            }
    }

    /// The gains of one channel on the output, times `gain`.
    #[inline(always)]
    pub fn dry(&self, channel: usize, panner: &Panner, gain: f32, gains: &mut Gains) {
        if Self::is_positioned_by_default(self.channels, self.spread) {
            panner.place(&self.point(self.focus_on(panner)), gain, gains);
        } else {
            self.dry_channel(channel, panner, gain, gains);
        }
        if let Some(near_field) = panner.near_field() {
            if self.direction != Vec3::ZERO {
                near_field.add(self.distance, gains);
            } else if matches!(self.channels, Channels::Ambisonic(_)) {
                // A recorded field is made of plane waves.
                near_field.add(f32::INFINITY, gains);
            }
        }
    }

    /// The gains of one channel in an effect's input field, at unit gain.
    #[inline(always)]
    pub fn wet(&self, channel: usize, panner: &Panner, gains: &mut Gains<FIELD_CHANNELS>) {
        if Self::is_positioned_by_default(self.channels, self.spread) {
            self.point(self.focus()).encode(1.0, gains);
        } else {
            self.wet_channel(channel, panner, gains);
        }
    }

    fn dry_channel(&self, channel: usize, panner: &Panner, gain: f32, gains: &mut Gains) {
        gains.clear();
        let focus = self.focus_on(panner);
        match self.signal(channel, panner) {
            ChannelSignal::Speaker(speaker) => self.dry_feed(speaker, panner, gain, gains),
            ChannelSignal::Pair => both_sides(gains, |speaker, gains| self.dry_feed(speaker, panner, gain, gains)),
            ChannelSignal::Component(form) => {
                let order = usize::from(form.order).clamp(1, MAX_BUFFER_ORDER);
                let field = self.component(form, channel, order.min(panner.field_order()), focus);
                panner.field(&field, order, gain, gains);
            }
            ChannelSignal::Matrixed(Phased { plain, shifted }) => {
                let [plain, shifted] = [plain, shifted].map(|part| self.first_order(part, focus));
                panner.phased(&Phased { plain, shifted }, gain, gains);
            }
        }
    }

    fn wet_channel(&self, channel: usize, panner: &Panner, gains: &mut Gains<FIELD_CHANNELS>) {
        let focus = self.focus();
        let feed = |speaker, gains: &mut Gains<FIELD_CHANNELS>| {
            if speaker != Speaker::Lfe {
                let direction = panner.staged(self.feed_direction(speaker, focus));
                Place::Toward { direction, spread: 0.0 }.encode(self.balance(speaker), gains);
            }
        };
        gains.clear();
        match self.signal(channel, panner) {
            ChannelSignal::Speaker(speaker) => feed(speaker, gains),
            ChannelSignal::Pair => both_sides(gains, feed),
            ChannelSignal::Component(form) => {
                gains.add_from(0, &ambisonics::first_order_of(&self.component(form, channel, 1, focus)), 1.0);
            }
            // An effect has no phase shifter before it. The plain part has nearly all of the level and the width.
            ChannelSignal::Matrixed(field) => gains.add_from(0, &self.first_order(field.plain, focus), 1.0),
        }
    }

    fn signal(&self, channel: usize, panner: &Panner) -> ChannelSignal {
        match self.channels {
            Channels::Mono => ChannelSignal::Pair,
            Channels::Stereo if self.spread.super_stereo => {
                ChannelSignal::Matrixed(uhj::super_stereo(channel, self.spread.super_stereo_width))
            }
            Channels::Uhj(2) if !panner.is_uhj() => ChannelSignal::Matrixed(uhj::sharpen(uhj::decode(channel))),
            Channels::Uhj(_) => ChannelSignal::Matrixed(uhj::decode(channel)),
            Channels::Ambisonic(form) => ChannelSignal::Component(form),
            layout => ChannelSignal::Speaker(layout.speakers()[channel]),
        }
    }

    /// 1 for a point, 0.5 at the surface of a source with a radius, and 0 for one that is all round the listener.
    #[inline(always)]
    fn focus(&self) -> f32 {
        let radius = self.spread.radius;
        if self.direction == Vec3::ZERO {
            0.0
        } else if radius == 0.0 {
            1.0
        } else if radius < self.distance {
            1.0 - (radius / self.distance).asin() * FRAC_1_PI
        } else {
            0.5 * self.distance / radius
        }
    }

    #[inline(always)]
    fn focus_on(&self, panner: &Panner) -> f32 {
        if panner.headphones().is_some() && self.distance < NEAR_HEAD {
            self.focus().min(self.distance * (1.0 / NEAR_HEAD))
        } else {
            self.focus()
        }
    }

    #[inline(always)]
    fn point(&self, focus: f32) -> Place {
        if self.direction != Vec3::ZERO {
            Place::Toward { direction: self.direction, spread: TAU * (1.0 - focus) }
        } else if self.spread.radius > self.distance {
            Place::Toward { direction: Vec3::AHEAD, spread: TAU }
        } else {
            Place::Inside
        }
    }

    fn is_pair(&self) -> bool {
        matches!(self.channels, Channels::Mono | Channels::Stereo)
    }

    /// The angle that the program gave to a side of a stereo pair, unless it is the usual one.
    fn moved_angle(&self, speaker: Speaker) -> Option<f32> {
        let side = usize::from(speaker == Speaker::FrontRight);
        let angle = self.spread.stereo_angles[side];
        (self.is_pair() && (angle - STEREO_ANGLES[side]).abs() > 1e-3).then_some(angle)
    }

    /// Where a speaker's feed comes from: its own place, drawn toward the source's by `focus`.
    fn feed_direction(&self, speaker: Speaker, focus: f32) -> Vec3 {
        let own = match self.moved_angle(speaker).map(f32::sin_cos) {
            Some((sine, cosine)) => speakers::on_horizon(-sine, cosine),
            None => speakers::direction_in(self.channels, speaker),
        };
        if focus == 0.0 {
            return own;
        }
        let (between, _) = (own * (1.0 - focus) + self.direction * focus).split();
        if between == Vec3::ZERO { self.direction } else { between }
    }

    /// The gain of a speaker's feed under `AL_PAN_SOFT`.
    fn balance(&self, speaker: Speaker) -> f32 {
        let pan = if self.spread.panning_enabled { self.spread.pan } else { 0.0 };
        let side = speakers::direction(speaker).x;
        1.0 - if side == 0.0 { pan.abs() } else { (-side.signum() * pan).max(0.0) }
    }

    fn dry_feed(&self, speaker: Speaker, panner: &Panner, gain: f32, gains: &mut Gains) {
        let (gain, focus) = (gain * self.balance(speaker), self.focus_on(panner));
        if Self::is_direct(self.channels, self.spread) && panner.takes_direct_channels() {
            return panner.direct(
                self.channels,
                speaker,
                self.spread.direct_channels == DirectChannels::RemixUnmatched,
                gain,
                gains,
            );
        }
        let usual = self.moved_angle(speaker).is_none();
        if speaker == Speaker::Lfe || (self.is_pair() && usual && focus == 0.0) {
            return panner.place(&Place::Speaker(speaker), gain, gains);
        }
        match panner.headphones() {
            // Spatialised music turns into plain stereo as it nears the head.
            Some(headphones) if self.is_pair() && usual => {
                let plain = if speaker == Speaker::FrontLeft { [1.0, 0.0] } else { [0.0, 1.0] };
                headphones.pan(self.feed_direction(speaker, self.focus()), focus, plain, gain, gains);
            }
            _ => {
                let direction = self.feed_direction(speaker, focus);
                let speaker = (usual && focus == 0.0).then_some(speaker);
                panner.place(&Place::Channel { speaker, direction }, gain, gains);
            }
        }
    }

    /// What a channel of B-format adds to the listener's field, up to `order`.
    fn component(&self, form: Ambisonics, channel: usize, order: usize, focus: f32) -> Harmonics {
        let (component, scale) = ambisonics::component_of(form, channel);
        let implied = ambisonics::implied_by(component).filter(|_| !form.periphonic);
        let parts = [(component, 1.0)].into_iter().chain(implied).map(|(part, weight)| (part, weight * scale));
        self.turned(parts.filter(|(part, _)| ambisonics::order_of(*part) <= order), focus)
    }

    fn first_order(&self, field: [f32; FIELD_CHANNELS], focus: f32) -> [f32; FIELD_CHANNELS] {
        ambisonics::first_order_of(&self.turned(field.into_iter().enumerate(), focus))
    }

    /// Turns weighted components into the listener's frame. With `focus`, the field shrinks to a point at the source.
    fn turned(&self, parts: impl Iterator<Item = (usize, f32)>, focus: f32) -> Harmonics {
        let rotation = Rotation::new(self.spread.orientation, self.axes);
        let mut field = SILENCE;
        for (component, weight) in parts {
            rotation.add(component, weight * (1.0 - focus), &mut field);
            if component == 0 && focus > 0.0 {
                let point = ambisonics::harmonics(self.direction);
                field.iter_mut().zip(point).for_each(|(value, part)| *value += weight * focus * part);
            }
        }
        field
    }
}

/// The sum of the gains of the left and the right feed.
fn both_sides<const BUSES: usize>(gains: &mut Gains<BUSES>, feed: impl Fn(Speaker, &mut Gains<BUSES>)) {
    let mut right = Gains::SILENT;
    feed(Speaker::FrontLeft, gains);
    feed(Speaker::FrontRight, &mut right);
    (0..BUSES).for_each(|bus| gains.add(bus, right.of(bus)));
    gains.delays = [0, 1].map(|ear| 0.5 * (gains.delays[ear] + right.delays[ear]));
}
