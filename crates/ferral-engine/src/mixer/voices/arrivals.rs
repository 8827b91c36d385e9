//! Routes a voice in a context that has a level. Runs on the mixer's thread.
//!
//! Each channel of its data then has two `VoiceChannel`s: the first for what comes round the walls, and the second, once
//! it is needed, for what comes through them. Each has its own direction, distance and tone, and feeds the room's reverb.

use super::channel::{ROOM_PATH, VoiceChannel};
use super::route::{Arrival, PathUse, RoutingContext, SILENCE};
use super::scene::{Propagation, Scene, axes_of};
use super::voice::Voice;
use crate::geometry::{Arrivals, Bands};
use crate::mixer::{Filter, ListenerProps, Props, SceneLevel};
use ferral_dsp::spatial::{FIELD_CHANNELS, Gains, Vec3};
use std::ops::Range;
use std::time::Duration;

/// An arrival that is this much weaker than the other in every band, 24 dB, starts to be left out. By half that gain it
/// is not mixed at all.
const MASKED: f32 = 0.063;
/// The longest that a new sound waits to be traced. After that it runs on in silence, since it may be behind a wall.
const LONGEST_HOLD: Duration = Duration::from_millis(50);

impl Props {
    /// Whether the level affects a source that has a position.
    #[inline(always)]
    pub(crate) fn is_in_level(&self) -> bool {
        self.use_geometry && !self.relative
    }
}

/// Where in the world a source seems to be.
pub(crate) fn heard_position(listener: &ListenerProps, props: &Props, arrivals: &Arrivals) -> Vec3 {
    let position = props.motion.position;
    if props.relative {
        let [right, up, back] = axes_of(listener.orientation);
        return listener.position + right * position.x + up * position.y + back * position.z;
    }
    let (straight, distance) = (position - listener.position).split();
    let length = distance + arrivals.detour;
    if *arrivals == Arrivals::PLAIN_VIEW || arrivals.through[1] * length >= arrivals.round[1] * distance {
        return position;
    }
    listener.position + (straight + arrivals.arrival_turn).split().0 * length
}

/// What the level leaves of one arrival.
#[derive(Clone, Copy)]
struct ArrivalGains {
    /// The gain of its loudest band.
    gain: f32,
    /// The bands against that one.
    tone: Bands,
    /// In place of `gain`, on the way to the room's reverb.
    reverb_feed: f32,
    /// Whether the reverb hears it with that tone.
    is_feed_toned: bool,
}

impl ArrivalGains {
    /// `other` is the other arrival, which may mask this one. Without an `even_feed` for all its bands, the reverb hears
    /// it as the listener does.
    #[inline(always)]
    fn new(bands: Bands, other: Bands, even_feed: Option<f32>) -> Self {
        let is_feed_toned = even_feed.is_none();
        let gain = bands[0].max(bands[1]).max(bands[2]);
        if gain <= 0.0 {
            return Self { gain: 0.0, tone: [1.0; 3], reverb_feed: 0.0, is_feed_toned };
        }
        let against = |band: usize| bands[band] / (MASKED * other[band]).max(1e-9);
        let kept = (2.0 * against(0).max(against(1)).max(against(2)) - 1.0).clamp(0.0, 1.0);
        let tone = [bands[0] / gain, bands[1] / gain, bands[2] / gain];
        Self { gain: gain * kept, tone, reverb_feed: even_feed.unwrap_or(gain) * kept, is_feed_toned }
    }
}

impl Voice {
    /// For a voice that has just begun. If the level affects it, it is silent until it has been traced.
    pub fn await_arrivals(&mut self, scene: &Scene) {
        self.arrivals = if self.is_affected(scene) { None } else { Some(Arrivals::PLAIN_VIEW) };
    }

    /// Moves its channels into `larger`, which has room for two arrivals, and leaves the old memory there.
    pub fn adopt_channels(&mut self, larger: &mut Vec<VoiceChannel>) {
        if larger.capacity() > self.channels.capacity() {
            larger.append(&mut self.channels);
            std::mem::swap(larger, &mut self.channels);
            self.routing.invalidate();
        }
    }

    fn is_affected(&self, scene: &Scene) -> bool {
        scene.listener.level.is_some() && self.routing.is_positioned && self.props.is_in_level()
    }

    /// In place of routing the direct path and the sends once. `straight` is how it would be heard with no level.
    #[inline(never)]
    pub fn route_arrivals(&mut self, context: &RoutingContext, scene: &Scene, straight: &Propagation, snap: bool) {
        let is_affected = self.is_affected(scene);
        if !is_affected {
            // If the level comes to affect it later, it goes on as it is until it has been traced.
            self.arrivals = Some(Arrivals::PLAIN_VIEW);
        }
        self.routing.has_arrivals = true;
        let arrivals = self.arrivals.unwrap_or(Arrivals::SILENT);
        let count = usize::from(self.routing.data_channels);

        let round = ArrivalGains::new(arrivals.round, arrivals.through, Some(arrivals.reverb_feed));
        let mut loudness = if arrivals == Arrivals::PLAIN_VIEW || round.gain == 0.0 {
            self.route_arrival(context, scene, straight, 0..count, round, snap)
        } else {
            self.route_arrival(context, scene, &scene.bend(&self.props, straight, &arrivals), 0..count, round, snap)
        };

        let through = ArrivalGains::new(arrivals.through, arrivals.round, None);
        // A caller has reserved the memory for these channels.
        if through.gain > SILENCE && self.channels.len() == count && self.channels.capacity() >= 2 * count {
            self.channels.resize_with(2 * count, || VoiceChannel::SILENT);
            self.routing.path_use = PathUse::Level;
        }
        if self.channels.len() > count {
            loudness += self.route_arrival(context, scene, straight, count..2 * count, through, snap);
        }
        self.standing.loudness = loudness;
    }

    /// Returns how loud it is.
    #[inline(always)]
    fn route_arrival(
        &mut self,
        context: &RoutingContext,
        scene: &Scene,
        propagation: &Propagation,
        channels: Range<usize>,
        gains: ArrivalGains,
        snap: bool,
    ) -> f32 {
        let ArrivalGains { gain, tone, reverb_feed, is_feed_toned } = gains;
        let arrival = Arrival { channels, gain };
        if arrival.gain > 0.0 && (tone != [1.0; 3] || self.routing.path_use == PathUse::Level) {
            self.routing.path_use = PathUse::Level;
            for channel in &mut self.channels[arrival.channels.clone()] {
                let is_silent = channel.audible_paths(self.routing.send_count.into()) == 0;
                channel.tone.set_target(tone, snap || is_silent);
                channel.untoned_paths = u8::from(!is_feed_toned) << ROOM_PATH;
            }
        }
        // Several openings at once are panned as one wide source.
        let radius = self.props.spread.radius;
        self.props.spread.radius = radius.max(propagation.blur);
        self.route_paths(context, propagation, &arrival, snap);
        self.props.spread.radius = radius;
        self.route_room(context, scene, propagation, Arrival { gain: reverb_feed, ..arrival }, snap);
        self.standing.loudness
    }

    /// The reverb hears the sound through the direct path's filter, and with no direction: as the first channel of its field.
    #[inline(always)]
    fn route_room(
        &mut self,
        context: &RoutingContext,
        scene: &Scene,
        propagation: &Propagation,
        arrival: Arrival,
        snap: bool,
    ) {
        let level = scene.listener.level.filter(|_| self.is_affected(scene)).unwrap_or(SceneLevel::OPEN_AIR);
        let mut feed = 0.0;
        if level.reverb.is_some() && arrival.gain > 0.0 {
            feed =
                arrival.gain * propagation.room_feed(&self.props, self.routing.gain, &scene.listener, level.room_size);
            if let Some(group) = self.props.group {
                feed *= context.groups.direct(group, Filter::NONE, self.routing.frames_to_target(snap)).gain;
            }
        }
        if feed > SILENCE {
            self.routing.path_use = PathUse::Level;
        } else if self.routing.path_use != PathUse::Level {
            return;
        }
        let is_mono = arrival.channels.len() == 1;
        for (index, channel) in self.channels[arrival.channels].iter_mut().enumerate() {
            let Some(slot) = level.reverb.filter(|_| feed > SILENCE && channel.direct.fader.target.mask != 0) else {
                channel.room.fade_out();
                continue;
            };
            let mut share = 1.0;
            if !is_mono {
                let mut field = Gains::<FIELD_CHANNELS>::SILENT;
                propagation.aim(self.layout, &self.props.spread).wet(index, context.panner, &mut field);
                share = field.of(0);
            }
            let [direct_filter, .., room_filter] = &mut channel.filters;
            room_filter.follow(direct_filter, snap || channel.room.mask() == 0);
            channel.room_slot = slot;
            channel.room.target.mask = 1;
            channel.room.target.values[0] = feed * share;
            channel.room.retarget();
        }
    }
}

/// Makes voices that have just begun wait, if one of them has yet to be traced. They wait together, so that sources
/// which were played together still start on one frame. Returns whether they do.
pub(crate) fn hold(begun: &mut [Box<Voice>], now: Duration) -> bool {
    if begun.iter().all(|voice| voice.arrivals.is_some() || voice.timing.start > now) {
        return false;
    }
    for voice in begun.iter_mut().filter(|voice| voice.timing.start <= now) {
        voice.timing.start = now + LONGEST_HOLD;
        voice.timing.is_held = true;
        voice.routing.is_scheduled = true;
    }
    true
}

/// Lets the voices that are held start, once all of them have been traced. Returns whether some are still held.
pub(crate) fn release(voices: &mut [Box<Voice>]) -> bool {
    let is_waiting = |voice: &Voice| voice.timing.is_held && !voice.timing.start.is_zero();
    if voices.iter().any(|voice| is_waiting(voice) && voice.is_playing() && voice.arrivals.is_none()) {
        return true;
    }
    for voice in voices.iter_mut().filter(|voice| is_waiting(voice)) {
        voice.timing.start = Duration::ZERO;
        voice.routing.invalidate();
    }
    false
}
