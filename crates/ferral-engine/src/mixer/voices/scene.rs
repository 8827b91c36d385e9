//! A context as the mixer holds it, and how its listener hears a source. Runs on the mixer's thread.

use crate::geometry::Arrivals;
use crate::mixer::{Filter, GAIN_LIMIT, ListenerProps, Props};
use ferral_dsp::effects::Room;
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::{
    Aim, Distance, DistanceModel, Medium, Orientation, SPEED_OF_SOUND, Spread, Vec3, doppler_shift,
};

pub(crate) struct Scene {
    pub listener: ListenerProps,
    /// The listener's right, up and back.
    axes: [Vec3; 3],
    /// The listener's velocity along those.
    own_velocity: Vec3,
    /// The axes along which a source's direction is measured, with the reversed ones turned round: first for a source
    /// in the world, then for one that is relative to the listener.
    direction_axes: [[Vec3; 3]; 2],
    /// These two are the listener's values, times its `distance_factor`.
    meters_per_unit: f32,
    doppler_factor: f32,
    change: SceneChange,
}

/// What has happened to a scene since its voices were last routed. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SceneChange {
    None,
    /// Only the listener's position or velocity has changed, which leaves music and the like as they are.
    ListenerMoved,
    /// Its orientation has changed too, which also bears on sound fields.
    ListenerTurned,
    Any,
}

/// What lies between a source and the listener.
#[derive(Clone)]
pub(crate) struct Propagation<'a> {
    pub direction: Vec3,
    pub distance: f32,
    pub axes: &'a [Vec3; 3],
    pub doppler: f32,
    positioned: bool,
    model: DistanceModel,
    attenuation: f32,
    cone_gain: f32,
    cone_gain_hf: f32,
    /// The distance over which the air and a room act on the sound.
    metres: f32,
    listener_gain: f32,
    air_gain_hf: f32,
    /// A radius that stands for several openings being heard at once, or 0.
    pub blur: f32,
}

/// The listener's right, up and back. They are at right angles, whatever was given: many games tilt "at" and leave "up"
/// alone.
#[inline(always)]
pub(crate) fn axes_of(orientation: Orientation) -> [Vec3; 3] {
    let unit = |vector: Vec3| Some(vector.split().0).filter(|unit| *unit != Vec3::ZERO);
    let at = unit(orientation.at).unwrap_or(Vec3::AHEAD);
    let right =
        [orientation.up.split().0, Vec3::UP].into_iter().find_map(|up| unit(at.cross(up))).unwrap_or(Vec3::RIGHT);
    [right, right.cross(at), -at]
}

/// The lesser of the two, or `limit` if `value` is NaN, as extreme but finite properties can make it.
#[inline(always)]
fn at_most(value: f32, limit: f32) -> f32 {
    if value < limit { value } else { limit }
}

impl Scene {
    pub fn new(listener: ListenerProps) -> Self {
        let axes = axes_of(listener.orientation);
        let mut direction_axes = [axes, Vec3::AXES];
        for axes in &mut direction_axes {
            for (axis, is_reversed) in axes.iter_mut().zip(listener.reversed_axes) {
                if is_reversed {
                    *axis = -*axis;
                }
            }
        }
        Self {
            listener,
            axes,
            own_velocity: listener.velocity.along(&axes),
            direction_axes,
            meters_per_unit: at_most(listener.meters_per_unit * listener.distance_factor, f32::MAX),
            doppler_factor: at_most(listener.doppler_factor * listener.distance_factor, f32::MAX),
            change: SceneChange::Any,
        }
    }

    pub fn update(&mut self, listener: ListenerProps) {
        let ListenerProps { position, velocity, orientation, .. } = listener;
        let change = if listener != (ListenerProps { position, velocity, orientation, ..self.listener }) {
            SceneChange::Any
        } else if orientation != self.listener.orientation {
            SceneChange::ListenerTurned
        } else {
            SceneChange::ListenerMoved
        };
        *self = Self { change: change.max(self.change), ..Self::new(listener) };
    }

    /// Asks for all its voices to be routed.
    pub fn invalidate(&mut self) {
        self.change = SceneChange::Any;
    }

    pub fn mark_current(&mut self) {
        self.change = SceneChange::None;
    }

    /// Whether it has had such a change, or a greater one.
    #[inline(always)]
    pub fn has_had(&self, change: SceneChange) -> bool {
        self.change >= change
    }

    /// How a source reaches the listener.
    #[inline(always)]
    pub fn propagate(&self, props: &Props, positioned: bool) -> Propagation<'_> {
        let Self { listener, axes, .. } = self;
        let mut propagation = Propagation {
            direction: Vec3::ZERO,
            distance: Aim::NOWHERE,
            axes: if props.relative { &Vec3::AXES } else { axes },
            doppler: 1.0,
            positioned,
            model: if listener.source_distance_model { props.distance_model } else { listener.distance_model },
            attenuation: 1.0,
            cone_gain: 1.0,
            cone_gain_hf: 1.0,
            metres: 0.0,
            listener_gain: listener.gain,
            air_gain_hf: listener.air_gain_hf,
            blur: 0.0,
        };
        if positioned {
            let mut offset = props.motion.position;
            let mut velocity = props.motion.velocity;
            let mut listener_velocity = listener.velocity;
            if props.relative {
                // The source is carried along, and all is in the listener's own coordinates.
                velocity = velocity + self.own_velocity;
                listener_velocity = self.own_velocity;
            } else {
                offset = offset - listener.position;
            }
            let (to_source, distance) = offset.split();
            let air = Medium {
                speed_of_sound: listener.speed_of_sound * listener.doppler_velocity,
                doppler_factor: self.doppler_factor * props.doppler_factor,
            };
            propagation.direction = to_source.along(&self.direction_axes[usize::from(props.relative)]);
            propagation.distance = distance;
            propagation.doppler = doppler_shift(-to_source, velocity, listener_velocity, air);
            propagation.attenuation = props.distance.gain(propagation.model, distance);
            (propagation.cone_gain, propagation.cone_gain_hf) = props.cone.gains(-to_source);
            propagation.metres = props.distance.travelled(distance) * self.meters_per_unit;
        }
        propagation
    }

    /// How a source reaches the listener by its open path. The Doppler shift stays that of the straight line.
    #[inline(always)]
    pub fn bend<'a>(&self, props: &Props, straight: &Propagation<'a>, arrivals: &Arrivals) -> Propagation<'a> {
        let to_source = (props.motion.position - self.listener.position).split().0;
        let (to_opening, focus) = (to_source + arrivals.arrival_turn).split();
        let distance = straight.distance + arrivals.detour;
        let (cone_gain, cone_gain_hf) = props.cone.gains((arrivals.departure_turn - to_source).split().0);
        Propagation {
            direction: to_opening.along(&self.direction_axes[0]),
            distance,
            attenuation: props.distance.gain(straight.model, distance),
            cone_gain,
            cone_gain_hf,
            metres: props.distance.travelled(distance) * self.meters_per_unit,
            blur: distance * radius_for(focus),
            ..*straight
        }
    }
}

/// The radius, at a distance of 1, of a source whose sound has a mean direction of length `focus`.
#[inline(always)]
fn radius_for(focus: f32) -> f32 {
    // A single direction comes out a little short when the listener has moved since it was traced.
    let cosine = 2.0 * focus / 0.97 - 1.0;
    if cosine >= 1.0 {
        0.0
    } else if cosine >= 0.0 {
        (1.0 - cosine * cosine).sqrt()
    } else {
        std::f32::consts::FRAC_PI_2 / (-cosine).acos().max(0.01)
    }
}

impl Propagation<'_> {
    /// Where the channels of a source with this `spread` are heard.
    #[inline(always)]
    pub fn aim<'a>(&'a self, channels: Channels, spread: &'a Spread) -> Aim<'a> {
        Aim { channels, spread, direction: self.direction, distance: self.distance, axes: self.axes }
    }

    /// What distance and the cone leave of a gain on the direct path.
    #[inline(always)]
    pub fn direct_attenuation(&self) -> f32 {
        self.attenuation * self.cone_gain
    }

    /// The gains of the direct path, for a source whose own gain is `gain`.
    #[inline(always)]
    pub fn direct(&self, props: &Props, gain: f32) -> Filter {
        let cone_hf = if props.direct_gain_hf_auto { self.cone_gain_hf } else { 1.0 };
        self.through(
            props,
            props.direct,
            gain * self.direct_attenuation(),
            1.0,
            cone_hf * self.absorbed(props, self.air_gain_hf),
        )
    }

    /// The gains of a send to a slot. A reverb has a `room`, which adds to the rolloff; if the slot's sends are
    /// `automatic`, the room's air and decay also act on the sound on its way.
    #[inline(always)]
    pub fn send(&self, props: &Props, mut gain: f32, filter: Filter, room: Option<&Room>, automatic: bool) -> Filter {
        let rolloff = props.room_rolloff_factor + room.map_or(0.0, |room| room.rolloff_factor);
        if self.positioned && rolloff != 0.0 {
            gain *= Distance { rolloff, ..props.distance }.gain(self.model, self.distance);
        }
        let mut decay = 1.0;
        let mut gain_hf = if props.send_gain_hf_auto { self.cone_gain_hf } else { 1.0 };
        if props.send_gain_auto {
            gain *= self.cone_gain;
            if let Some(room) = room.filter(|_| automatic && self.metres > 0.0) {
                // 60 dB over the distance that sound covers in the decay time, but never more than the direct path.
                let left = (-1000f32.log2() * self.metres / (room.decay_time * SPEED_OF_SOUND)).exp2();
                decay = self.attenuation + left * (1.0 - self.attenuation);
                gain_hf *= self.absorbed(props, room.air_absorption_gain_hf);
            }
        }
        self.through(props, filter, gain, decay, gain_hf)
    }

    /// The gain with which a source feeds the reverb of a room `room_size` metres across. Anywhere in the room, that is
    /// what it would have at 1 m. Further off, it weakens as the direct sound does.
    #[inline(always)]
    pub fn room_feed(&self, props: &Props, gain: f32, listener: &ListenerProps, room_size: f32) -> f32 {
        let at_one_metre = props.distance.gain(self.model, listener.meters_per_unit.recip());
        let metres_within = at_most(self.distance * listener.meters_per_unit, room_size).max(1.0);
        let cone = if props.send_gain_auto { self.cone_gain } else { 1.0 };
        let gain = gain * at_most(self.attenuation * metres_within, at_one_metre) * cone;
        self.through(props, props.direct, gain, listener.room_gain, 1.0).gain
    }

    /// What the air leaves of the treble.
    #[inline(always)]
    fn absorbed(&self, props: &Props, per_metre: f32) -> f32 {
        if props.air_absorption_factor == 0.0 { 1.0 } else { per_metre.powf(self.metres * props.air_absorption_factor) }
    }

    /// The gains of a path through `filter`. `gain` is kept within the source's bounds, and `unbounded` is not.
    #[inline(always)]
    fn through(&self, props: &Props, filter: Filter, gain: f32, unbounded: f32, gain_hf: f32) -> Filter {
        let bounded = at_most(if gain > props.min_gain { gain } else { props.min_gain }, props.max_gain);
        let gain = bounded * unbounded * filter.gain * self.listener_gain;
        Filter {
            gain: if gain > 0.0 { at_most(gain, GAIN_LIMIT) } else { 0.0 },
            gain_hf: at_most(at_most(gain_hf, 1.0) * filter.gain_hf, Filter::MAX_BAND_GAIN),
            gain_lf: at_most(filter.gain_lf, Filter::MAX_BAND_GAIN),
        }
    }
}
