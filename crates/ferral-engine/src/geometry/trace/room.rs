//! Measures the listener's surroundings with rays that bounce, and gives the reverb that statistical acoustics expects
//! of such a room. A few hundred rays tell the mean free path and the mean absorption far better than they could tell
//! the decay itself.

use super::emitter::JUMP;
use super::level::Level;
use super::primitive::ray_along;
use super::work::Allowance;
use crate::geometry::RoomAcoustics;
use ferral_dsp::spatial::SPEED_OF_SOUND;
use glam::Vec3A;
use std::f32::consts::{LN_10, PI, TAU};

const PROBES: usize = 192;
/// The flights from one surface to the next that each probe makes.
const FLIGHTS: usize = 8;
/// A ray that goes this many metres has left for the sky.
const HORIZON: f32 = 300.0;
/// The share of its energy that sound loses in a metre of air, by band.
const AIR: Vec3A = Vec3A::new(0.0002, 0.0009, 0.005);
const LONGEST_DECAY: f32 = 20.0;
/// 14 dB over the direct sound at 1 m. A small bare cell really has more, but it would drown a game's mix.
const MOST_ENERGY: f32 = 25.0;
/// The metres that the listener may move before the room is surveyed again.
const ROOM_DRIFT: f32 = 0.25;
/// The least seconds between two changes of the reverb, each of which the mixer has to crossfade.
const ROOM_INTERVAL: f32 = 0.06;
/// The points of the room that are tried for whether they see a source, and those after which a source that has been
/// seen by none is taken to be in another room.
const VIEWPOINTS: usize = 32;
const FIRST_VIEWPOINTS: usize = 12;
/// The shares of those points that a source sees from the next room at the most, and from this room at the least.
const SEEN_FROM_OUTSIDE: f32 = 0.25;
const SEEN_FROM_INSIDE: f32 = 0.55;

/// Keeps the survey of the room up to date, a few probes at a time.
pub struct RoomWatch {
    survey: RoomSurvey,
    allowance: Allowance,
    /// Where the listener was when the probes last fell due.
    origin: Option<Vec3A>,
    /// The probes that are due.
    due: usize,
    /// Some probe is newer than `acoustics`.
    has_news: bool,
    since_news: f32,
    /// The last of the probes that were due was traced in this step.
    pub has_finished: bool,
    pub acoustics: RoomAcoustics,
}

impl Default for RoomWatch {
    fn default() -> Self {
        Self {
            survey: RoomSurvey::default(),
            allowance: Allowance::new(1.0, 2.5),
            origin: None,
            due: 0,
            has_news: false,
            since_news: ROOM_INTERVAL,
            has_finished: false,
            acoustics: RoomAcoustics::OPEN_AIR,
        }
    }
}

impl RoomWatch {
    /// Returns whether there is more to do.
    pub fn advance(&mut self, level: &Level, listener: Vec3A, has_changed: bool, seconds: f32) -> bool {
        self.allowance.earn(seconds);
        self.since_news += seconds;
        let drift = self.origin.map_or(f32::INFINITY, |origin| origin.distance(listener));
        if has_changed || drift > ROOM_DRIFT {
            self.origin = Some(listener);
            self.due = PROBES;
        }
        self.has_finished = false;
        while self.due > 0 && (drift > JUMP || self.allowance.has_some()) {
            let before = level.work.total();
            self.survey.renew_one(level, listener);
            self.allowance.spend(level.work.since(before));
            self.due -= 1;
            self.has_news = true;
            self.has_finished = self.due == 0;
        }
        if self.has_news && self.since_news >= ROOM_INTERVAL {
            let (old, new) = (self.acoustics, self.survey.acoustics());
            let differ = |old: [f32; 3], new: [f32; 3], by: f32| (0..3).any(|n| (old[n] - new[n]).abs() > by * new[n]);
            if differ(old.decay, new.decay, 0.03) || differ(old.energy, new.energy, 0.1) {
                self.acoustics = new;
            }
            self.has_news = false;
            self.since_news = 0.0;
        }
        self.due > 0 || self.has_news
    }

    /// How much of the energy of a source at `point` goes straight into the listener's room: 1 if it sees much of that
    /// room, as from behind a pillar, and 0 if it sees only what a door shows.
    pub fn share_within(&self, level: &Level, point: Vec3A) -> f32 {
        let (mut tried, mut seen) = (0, 0);
        for viewpoint in self.survey.probes.iter().filter_map(|probe| probe.viewpoint).take(VIEWPOINTS) {
            tried += 1;
            seen += usize::from(level.is_clear(point, viewpoint));
            if tried == FIRST_VIEWPOINTS && seen == 0 {
                break;
            }
        }
        let share_seen = seen as f32 / tried.max(1) as f32;
        ((share_seen - SEEN_FROM_OUTSIDE) / (SEEN_FROM_INSIDE - SEEN_FROM_OUTSIDE)).clamp(0.0, 1.0)
    }
}

/// What one ray from the listener met.
#[derive(Clone, Copy, Default)]
struct Probe {
    /// The surfaces that it was reflected by.
    reflections: u8,
    /// The sum of their absorptions.
    absorption: Vec3A,
    /// The lengths of its flights between them.
    flights: [f32; FLIGHTS],
    /// It left for the sky after a reflection.
    escaped: bool,
    /// The middle of the last of those flights. These points fill the room, wherever in it the listener stands.
    viewpoint: Option<Vec3A>,
}

struct RoomSurvey {
    probes: Vec<Probe>,
    /// The oldest probe.
    next: usize,
}

impl Default for RoomSurvey {
    fn default() -> Self {
        Self { probes: vec![Probe::default(); PROBES], next: 0 }
    }
}

impl RoomSurvey {
    /// Traces the oldest probe again. Each always takes the same turns, so a still scene has a steady reverb.
    fn renew_one(&mut self, level: &Level, listener: Vec3A) {
        // A Fibonacci spiral covers the sphere evenly, and a stride through it makes any run of probes do so too.
        let index = (self.next * 73 % PROBES) as f32;
        let mut direction = on_sphere((index + 0.5) / PROBES as f32, index * 0.618_034);
        let mut random = fastrand::Rng::with_seed(self.next as u64);
        let (mut probe, mut point) = (Probe::default(), listener);
        for flight in 0..=FLIGHTS {
            let Some(hit) = level.first_hit(ray_along(point, direction, HORIZON)) else {
                probe.escaped = flight > 0;
                break;
            };
            if hit.distance == 0.0 {
                break;
            }
            if flight > 0 {
                probe.flights[flight - 1] = hit.distance;
                probe.viewpoint = Some(point + direction * (0.5 * hit.distance));
            }
            probe.reflections += 1;
            probe.absorption += Vec3A::from(hit.instance.material.absorption());
            let normal = hit.instance.normal(hit.primitive, point + direction * hit.distance);
            let facing = normal * -normal.dot(direction).signum();
            // It steps back along its own way, which is known to be free even in a corner.
            point += direction * (hit.distance - 4.0 * hit.instance.margin).max(0.5 * hit.distance);
            // A point on a sphere that touches the surface gives Lambert's law.
            direction = (facing + on_sphere(random.f32(), random.f32()) * 0.999).normalize();
        }
        self.probes[self.next] = probe;
        self.next = (self.next + 1) % PROBES;
    }

    fn acoustics(&self) -> RoomAcoustics {
        let flights = || self.probes.iter().flat_map(|probe| probe.flights).filter(|&length| length > 0.0);
        let count = flights().count() as f32;
        if count < 8.0 {
            return RoomAcoustics::OPEN_AIR;
        }
        let mean_free_path = flights().sum::<f32>() / count;
        // In a convex room, the mean fourth power of the flights gives the surface. The limit keeps the rare flight
        // through a door from swaying it.
        let fourth_power = flights().map(|length| (length / mean_free_path).min(5.0).powi(4)).sum::<f32>() / count;
        let surface = 4.0 * PI / 3.0 * fourth_power * mean_free_path * mean_free_path;

        // The sky counts as a surface that absorbs everything.
        let escapes = self.probes.iter().filter(|probe| probe.escaped).count() as f32;
        let kept = count / (count + escapes);
        let reflections: f32 = self.probes.iter().map(|probe| f32::from(probe.reflections)).sum();
        let absorption = self.probes.iter().map(|probe| probe.absorption).sum::<Vec3A>() / reflections;
        let reflected = (Vec3A::ONE - absorption).max(Vec3A::splat(1e-4)) * kept * (-AIR * mean_free_path).exp();

        // Eyring's formula, and the energy of a diffuse field.
        let decay = -6.0 * LN_10 * mean_free_path / SPEED_OF_SOUND / reflected.min(Vec3A::splat(0.9999)).map(f32::ln);
        let energy = 16.0 * PI / surface * reflected / (Vec3A::ONE - reflected).max(Vec3A::splat(1e-4));
        // Outdoors, the flights measure only the nooks, which little of the sound gets into.
        let enclosed = self.probes.iter().filter(|probe| probe.reflections > 0).count() as f32 / PROBES as f32;
        // A space that is too tight to be a room is the inside of a wall.
        let roomy = (2.0 * mean_free_path - 1.0).clamp(0.0, 1.0);
        RoomAcoustics {
            decay: decay.min(Vec3A::splat(LONGEST_DECAY)).into(),
            energy: (energy.min(Vec3A::splat(MOST_ENERGY)) * enclosed * kept * roomy).into(),
            mean_free_path,
        }
    }
}

/// The point of the unit sphere at a share of its height and a number of turns.
fn on_sphere(height: f32, turns: f32) -> Vec3A {
    let y = 2.0 * height - 1.0;
    let (sine, cosine) = (TAU * turns).sin_cos();
    let radius = (1.0 - y * y).sqrt();
    Vec3A::new(radius * cosine, y, radius * sine)
}
