//! What is known of one source: its walls and routes, what has to be traced again, and how it sounds meanwhile.

use super::TracedSource;
use super::footing::in_the_open;
use super::instance::Crossing;
use super::level::Level;
use super::primitive::{cross_box, ray_between};
use super::rivals::Rivals;
use super::room::RoomWatch;
use super::walls::transmission;
use crate::geometry::Arrivals;
use ferral_dsp::spatial::Vec3;
use glam::Vec3A;
use obvhs::aabb::Aabb;

/// The time constant with which the sound follows what is traced, in seconds.
const SMOOTHING: f32 = 0.02;
/// The same for the walls, whose number steps as the straight line moves. Real walls are not heard to step.
const WALL_SMOOTHING: f32 = 0.12;
/// A move of more metres than this at once is not a walk, and its walls are heard at once.
const STRIDE: f32 = 0.6;
/// The longest that a source which has lost its route keeps its sound while another is looked for, in seconds.
const LONGEST_HOLD: f32 = 0.08;
/// A move of this many metres at once is a jump, after which nothing that is known can be trusted.
pub const JUMP: f32 = 3.0;
/// A change of the level that has waited for a second counts as much as a move of this many metres.
const WAITING: f32 = 20.0;
/// The share of a source's energy that comes in from the next room, -12 dB: the area of a door against the absorption
/// of an ordinary room.
const THROUGH_A_DOOR: f32 = 0.063;
/// A route whose bends lie within the first of these lengths passes one opening, and one whose bends are spread over
/// the second passes several, in metres.
const ONE_OPENING: f32 = 1.0;
const SEVERAL_OPENINGS: f32 = 4.0;

/// How badly a source needs a search for new routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SearchNeed {
    None,
    /// Things have moved, and a better route would be faded in.
    Routine,
    /// A way has opened or closed, and what is found is heard at once.
    Urgent,
    /// It is about to be heard for the first time.
    First,
}

/// The two ends of a source's paths.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ends {
    pub listener: Vec3A,
    pub source: Vec3A,
}

impl Ends {
    /// How far both have moved, in metres.
    fn distance(&self, other: &Self) -> f32 {
        self.listener.distance(other.listener) + self.source.distance(other.source)
    }
}

/// `Arrivals` in metres, and in vectors that can be interpolated.
#[derive(Clone, Copy, PartialEq)]
struct MetricArrivals {
    round: Vec3A,
    through: Vec3A,
    reverb_feed: f32,
    arrival_turn: Vec3A,
    departure_turn: Vec3A,
    detour: f32,
}

impl MetricArrivals {
    const PLAIN_VIEW: Self = Self {
        round: Vec3A::ONE,
        through: Vec3A::ZERO,
        reverb_feed: 1.0,
        arrival_turn: Vec3A::ZERO,
        departure_turn: Vec3A::ZERO,
        detour: 0.0,
    };

    /// Goes a `share` of the way to `target`, or all of it if the rest could not be heard.
    fn approach(&mut self, target: &Self, share: f32) {
        if self.round == Vec3A::ZERO {
            *self = Self { round: self.round, through: self.through, reverb_feed: self.reverb_feed, ..*target };
        }
        let is_near = |gain: Vec3A, target: Vec3A| (gain - target).abs().cmple(target * 0.003 + 1e-5).all();
        let has_arrived = is_near(self.round, target.round)
            && is_near(self.through, target.through)
            && (self.reverb_feed - target.reverb_feed).abs() <= target.reverb_feed * 0.01 + 1e-5
            && self.arrival_turn.abs_diff_eq(target.arrival_turn, 0.002)
            && self.departure_turn.abs_diff_eq(target.departure_turn, 0.002)
            && (self.detour - target.detour).abs() < 0.005;
        if has_arrived {
            *self = *target;
            return;
        }
        self.round = self.round.lerp(target.round, share);
        self.through = self.through.lerp(target.through, share);
        self.reverb_feed += (target.reverb_feed - self.reverb_feed) * share;
        self.arrival_turn = self.arrival_turn.lerp(target.arrival_turn, share);
        self.departure_turn = self.departure_turn.lerp(target.departure_turn, share);
        self.detour += (target.detour - self.detour) * share;
    }
}

/// A playing source, as the tracer knows it.
pub struct Emitter {
    pub source: TracedSource,
    /// Nothing has been traced for this play.
    pub is_new: bool,
    pub need: SearchNeed,
    pub rivals: Rivals,
    /// The near flood did not reach it in its last search.
    pub needs_far_flood: bool,
    /// The ends that were last followed, as they were given and as they were lifted out of surfaces.
    followed: Ends,
    pub open: Ends,
    searched: Ends,
    /// The seconds since the last search.
    unsearched: f32,
    /// The gain of the walls on the straight line. None in plain view.
    walls: Option<Vec3A>,
    /// On its way to `walls`.
    eased_walls: Vec3A,
    /// The gain with which its sound gets into the listener's room by open paths, as of the last search.
    into_room: f32,
    /// On its way to `into_room`.
    eased_into_room: f32,
    /// The bounds of the changes that have touched its line or routes since they were followed, and their age.
    touched: Option<(Aabb, f32)>,
    /// The seconds for which the sound is still held, for want of a route.
    hold: f32,
    /// The shares of the routes are to jump to what is due.
    is_sudden: bool,
    /// `target` is out of date.
    is_stale: bool,
    target: MetricArrivals,
    heard: MetricArrivals,
}

impl Emitter {
    pub fn new(source: TracedSource) -> Self {
        Self {
            source,
            is_new: true,
            need: SearchNeed::None,
            rivals: Rivals::default(),
            needs_far_flood: false,
            followed: Ends::default(),
            open: Ends::default(),
            searched: Ends::default(),
            unsearched: 0.0,
            walls: None,
            eased_walls: Vec3A::ZERO,
            into_room: 0.0,
            eased_into_room: 0.0,
            touched: None,
            hold: 0.0,
            is_sudden: true,
            is_stale: true,
            target: MetricArrivals::PLAIN_VIEW,
            heard: MetricArrivals::PLAIN_VIEW,
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.walls.is_some()
    }

    /// Notes a change of the level, if it lies on the straight line or on a route.
    pub fn notice(&mut self, changed: &Aabb) {
        let crosses = |from: Vec3A, to: Vec3A| {
            changed.intersect_aabb(&Aabb::new(from.min(to), from.max(to))) && {
                let (enters, leaves) = cross_box(&ray_between(from, to), changed);
                enters <= leaves
            }
        };
        let is_touched = crosses(self.open.listener, self.open.source)
            || self.rivals.routes().any(|route| route.points().zip(route.points().skip(1)).any(|(a, b)| crosses(a, b)));
        if is_touched {
            let (bounds, age) = self.touched.unwrap_or((*changed, 0.0));
            self.touched = Some((bounds.union(changed), age));
        }
    }

    pub fn ask_for_search(&mut self, need: SearchNeed) {
        if self.is_hidden() {
            self.need = self.need.max(need);
        }
    }

    /// How much an error in its sound would be noticed. A source that is not heard now may be after the next look.
    fn prominence(&self) -> f32 {
        (self.source.loudness * (self.target.round + self.target.through).max_element().max(0.02)).sqrt() + 1e-3
    }

    /// How much following it is worth now; 0 if there is nothing to do.
    pub fn claim_to_follow(&self, now: &Ends) -> f32 {
        let waited = self.touched.map_or(0.0, |(_, age)| WAITING * (age + 0.01));
        let slack = if self.rivals.are_taut() { 0.0 } else { 0.02 };
        (now.distance(&self.followed) + waited + slack) * self.prominence()
    }

    /// The same for a search.
    pub fn claim_to_search(&self) -> f32 {
        (self.unsearched + 0.01) * self.prominence()
    }

    /// Brings the walls and the known routes up to date. `open_listener` is the listener, lifted out of surfaces.
    pub fn follow(&mut self, level: &Level, now: Ends, open_listener: Vec3A, scratch: &mut Vec<Crossing>) {
        let (before, was_hidden) = (self.open, self.is_hidden());
        let touched = self.touched.take().map(|(bounds, _)| bounds);
        let is_lost = self.is_new || now.distance(&self.followed) > JUMP;
        if is_lost || touched.is_some() || now.source != self.followed.source || before.source != now.source {
            self.open.source = in_the_open(level, now.source, open_listener);
        }
        self.open.listener = open_listener;
        self.followed = now;
        self.is_stale = true;
        let Ends { listener, source } = self.open;
        self.walls = transmission(level, listener, source, scratch);
        if !self.is_hidden() {
            self.rivals.clear();
            self.need = SearchNeed::None;
            self.hold = 0.0;
            return;
        }

        if is_lost || !was_hidden || touched.is_some() || self.open.distance(&before) > STRIDE {
            self.eased_walls = self.walls.unwrap_or_default();
        }
        if !was_hidden && !is_lost {
            self.rivals.start_straight(before.listener, before.source);
            self.need = SearchNeed::Routine;
            self.unsearched = 1.0;
        }
        let lost_a_route = self.rivals.follow(level, |route| {
            touched.is_none_or(|bounds| route.mend(level, |point| bounds.contains_point(point)))
                && route.move_ends(level, listener, source)
        });
        if is_lost || lost_a_route {
            self.need = if self.is_new { SearchNeed::First } else { SearchNeed::Urgent };
            self.hold = LONGEST_HOLD;
        }
        // The smaller the obstacle, the sooner another side of it is the nearer.
        let stride = self.rivals.shortest().map_or(0.5, |route| (4.0 * route.detour()).clamp(0.1, 0.5));
        if touched.is_some() || self.open.distance(&self.searched) > stride {
            self.ask_for_search(SearchNeed::Routine);
        }
        self.is_sudden |= touched.is_some() && now == before;
    }

    /// Notes that a search has been made, and its routes added.
    pub fn end_search(&mut self) {
        self.is_sudden |= self.need >= SearchNeed::Urgent;
        self.need = SearchNeed::None;
        self.searched = self.open;
        self.unsearched = 0.0;
        self.hold = 0.0;
        self.is_stale = true;
    }

    /// After a search, estimates how much of its sound gets into the listener's room.
    pub fn measure_into_room(&mut self, level: &Level, room: &RoomWatch) {
        let Some(route) = self.rivals.shortest() else { return };
        let is_next_door = (SEVERAL_OPENINGS - route.length_between_bends()) / (SEVERAL_OPENINGS - ONE_OPENING);
        let from_next_door = THROUGH_A_DOOR * is_next_door.clamp(0.0, 1.0);
        self.into_room = room.share_within(level, self.open.source).max(from_next_door).sqrt();
    }

    /// Lets time pass. Returns whether it sounds different.
    pub fn advance(&mut self, seconds: f32, smoothing: f32) -> bool {
        self.unsearched += seconds;
        if let Some((_, age)) = &mut self.touched {
            *age += seconds;
        }
        self.hold = if self.is_new { 0.0 } else { (self.hold - seconds).max(0.0) };
        if self.is_stale && self.hold == 0.0 {
            let is_sudden = std::mem::take(&mut self.is_sudden);
            let fade_seconds = if is_sudden { f32::INFINITY } else { seconds };
            self.is_stale = !self.rivals.share_out(fade_seconds);
            self.is_stale |= !self.ease_into_room(fade_seconds);
            self.is_stale |= !self.ease_walls(seconds);
            self.retarget();
        }
        if std::mem::take(&mut self.is_new) {
            self.heard = self.target;
            self.need = self.need.min(SearchNeed::Urgent);
            return true;
        }
        let is_changing = self.heard != self.target;
        if is_changing {
            self.heard.approach(&self.target, smoothing);
        }
        is_changing
    }

    /// The share of the way to its target that a sound goes in so many seconds.
    pub fn smoothing(seconds: f32) -> f32 {
        1.0 - (-seconds / SMOOTHING).exp()
    }

    /// Moves `eased_walls` toward `walls`. Returns whether it has arrived.
    fn ease_walls(&mut self, seconds: f32) -> bool {
        let Some(walls) = self.walls else { return true };
        let has_arrived = (self.eased_walls - walls).abs().cmple(walls * 0.02 + 1e-5).all();
        let share = (seconds / WALL_SMOOTHING).min(1.0);
        self.eased_walls = if has_arrived { walls } else { self.eased_walls.lerp(walls, share) };
        has_arrived
    }

    /// Returns whether it has arrived. The estimate rests on a few rays, and so it steps as the walls do.
    fn ease_into_room(&mut self, seconds: f32) -> bool {
        let gap = self.into_room - self.eased_into_room;
        let has_arrived = gap.abs() < 0.01;
        let share = (seconds / WALL_SMOOTHING).min(1.0);
        self.eased_into_room = if has_arrived { self.into_room } else { self.eased_into_room + gap * share };
        has_arrived
    }

    fn retarget(&mut self) {
        if !self.is_hidden() {
            self.target = MetricArrivals::PLAIN_VIEW;
            return;
        }
        let walls = self.eased_walls;
        let Some(blend) = self.rivals.blend() else {
            // What is left of the open path dies away from where it was.
            self.target = MetricArrivals { round: Vec3A::ZERO, through: walls, reverb_feed: 0.0, ..self.target };
            return;
        };
        let straight = (self.open.source - self.open.listener).normalize_or_zero();
        self.target = MetricArrivals {
            round: blend.gain,
            // Toward the edge of a shadow, it rises with the direct sound to that of plain view.
            reverb_feed: (self.eased_into_room.min(1.0) * blend.presence).max(blend.gain.y),
            // The wall passes only the energy that does not go round it, or the edge of a shadow would be louder than
            // plain view.
            through: walls * (1.0 - blend.gain * blend.gain),
            arrival_turn: blend.arrival - straight,
            departure_turn: blend.departure + straight,
            detour: blend.detour,
        };
    }

    pub fn is_followed(&self, now: &Ends) -> bool {
        *now == self.followed && self.touched.is_none()
    }

    /// Whether it has nothing left to do until something moves.
    pub fn is_at_rest(&self, now: &Ends) -> bool {
        let is_traced = self.is_followed(now) && self.rivals.are_taut();
        is_traced && self.need == SearchNeed::None && !self.is_stale && self.heard == self.target
    }

    pub fn arrivals(&self, metres_per_unit: f32) -> Arrivals {
        let MetricArrivals { round, through, reverb_feed, arrival_turn, departure_turn, detour } = self.heard;
        Arrivals {
            round: round.into(),
            through: through.into(),
            reverb_feed,
            detour: (detour / metres_per_unit).min(f32::MAX),
            arrival_turn: Vec3::from(arrival_turn.to_array()),
            departure_turn: Vec3::from(departure_turn.to_array()),
        }
    }
}
