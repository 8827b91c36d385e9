//! An open path from the listener to a source, kept taut like a string while they and the level move.
//!
//! Every leg of a route is clear at all times. Two moves shorten it: `rewrap` lets go of a bend and finds the edges that
//! the string then catches on, and `slide` moves all the bends along their edges.

use super::level::Level;
use super::primitive::ray_between;
use super::work;
use super::wrap::{Bend, Obstacles};
use glam::Vec3A;

/// The most points of a route, with its two ends.
const MOST_POINTS: usize = 32;
/// The metres that a bend keeps from a surface that it slides into.
const STAND_OFF: f32 = 0.005;

#[derive(Clone, Debug)]
pub struct TautRoute {
    /// From the listener to the source.
    bends: Vec<Bend>,
}

fn length_of(bends: &[Bend]) -> f32 {
    bends.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum()
}

fn is_open(level: &Level, bends: &[Bend]) -> bool {
    bends.windows(2).all(|leg| level.is_clear(leg[0].point, leg[1].point))
}

impl TautRoute {
    /// Each of the points must be in sight of the next.
    pub fn by(points: &[Vec3A]) -> Self {
        Self { bends: points.iter().copied().map(Bend::loose).collect() }
    }

    /// A route by as few points of a chain as will do. None if the chain is broken.
    pub fn along(level: &Level, chain: &[Vec3A]) -> Option<Self> {
        let (mut at, mut bends) = (0, vec![Bend::loose(chain[0])]);
        while at + 1 < chain.len() {
            let sees = |index: usize| level.is_clear(chain[at], chain[index]);
            // Strides double until one is blocked, and then the gap is halved.
            let (mut seen, mut hidden, mut stride) = (at, chain.len(), 4);
            while hidden - seen > 1 + (seen - at) / 4 {
                let next = if hidden == chain.len() { (at + stride).min(hidden - 1) } else { (seen + hidden) / 2 };
                if sees(next) {
                    seen = next;
                } else {
                    hidden = next;
                }
                stride *= 2;
            }
            if seen == at {
                seen = (at + 2..chain.len().min(at + 8)).find(|&index| sees(index))?;
            }
            at = seen;
            bends.push(Bend::loose(chain[at]));
        }
        (bends.len() <= MOST_POINTS).then_some(Self { bends })
    }

    pub fn points(&self) -> impl DoubleEndedIterator<Item = Vec3A> + ExactSizeIterator + Clone {
        self.bends.iter().map(|bend| bend.point)
    }

    pub fn length(&self) -> f32 {
        length_of(&self.bends)
    }

    /// How much longer it is than the straight line.
    pub fn detour(&self) -> f32 {
        (self.length() - self.bends[0].point.distance(self.bends[self.bends.len() - 1].point)).max(0.0)
    }

    /// The metres from its first bend to its last. Through a single opening, that is the thickness of the wall.
    pub fn length_between_bends(&self) -> f32 {
        length_of(&self.bends[1..self.bends.len() - 1])
    }

    /// The unit vector along the first leg.
    pub fn arrival(&self) -> Vec3A {
        (self.bends[1].point - self.bends[0].point).normalize_or_zero()
    }

    /// The unit vector back along the last leg.
    pub fn departure(&self) -> Vec3A {
        let last = self.bends.len() - 1;
        (self.bends[last - 1].point - self.bends[last].point).normalize_or_zero()
    }

    /// Whether it begins and ends by the same bends as another.
    pub fn is_like(&self, other: &Self) -> bool {
        let outer = |route: &Self| [route.bends[1].point, route.bends[route.bends.len() - 2].point];
        outer(self).into_iter().zip(outer(other)).all(|(a, b)| a.distance(b) < 0.08)
    }

    /// Whether each of its bends is within `reach` of a chain of points.
    pub fn runs_along(&self, chain: &[Vec3A], reach: f32) -> bool {
        let is_near = |point: Vec3A, leg: &[Vec3A]| {
            let (along, offset) = (leg[1] - leg[0], point - leg[0]);
            let share = (offset.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
            offset.distance_squared(along * share) < reach * reach
        };
        self.bends[1..self.bends.len() - 1].iter().all(|bend| chain.windows(2).any(|leg| is_near(bend.point, leg)))
    }

    /// Drags the two ends to new places. False if one of them has gone through a wall.
    pub fn move_ends(&mut self, level: &Level, listener: Vec3A, source: Vec3A) -> bool {
        [listener, source].into_iter().all(|end| {
            let is_moved = self.move_start(level, end);
            self.bends.reverse();
            is_moved
        }) && self.bends.len() <= MOST_POINTS
    }

    fn move_start(&mut self, level: &Level, to: Vec3A) -> bool {
        if to == self.bends[0].point || level.is_clear(to, self.bends[1].point) {
            self.bends[0].point = to;
        } else if level.is_clear(to, self.bends[0].point) {
            self.bends.insert(0, Bend::loose(to));
        } else if self.bends.len() > 2 && level.is_clear(to, self.bends[2].point) {
            self.bends.splice(..2, [Bend::loose(to)]);
        } else {
            return false;
        }
        true
    }

    /// After a change of the level: leads the route round whatever has moved into it, and lets go of the edges for
    /// which `has_changed` holds. False if there is no way nearby.
    pub fn mend(&mut self, level: &Level, has_changed: impl Fn(Vec3A) -> bool) -> bool {
        for bend in self.bends.iter_mut().filter(|bend| has_changed(bend.point)) {
            *bend = Bend::loose(bend.point);
        }
        let mut index = 0;
        while index + 1 < self.bends.len() {
            let from = self.bends[index].point;
            let ray = ray_between(from, self.bends[index + 1].point);
            if let Some(hit) = level.first_hit(ray) {
                // The bends just beyond may have been swallowed too.
                let centre = from + ray.direction * hit.distance;
                let bypass = (index + 1..self.bends.len().min(index + 4)).find_map(|rejoin| {
                    let apexes = ways_round(level, from, self.bends[rejoin].point, centre, 0.04, 1.1).next()?;
                    Some((rejoin, apexes))
                });
                let Some((rejoin, apex)) = bypass else { return false };
                self.bends.splice(index + 1..rejoin, [Bend::loose(apex)]);
                index += 1;
            }
            index += 1;
        }
        self.bends.len() <= MOST_POINTS
    }

    /// Shortens it for up to so many rounds. Returns whether it is taut.
    pub fn tighten(&mut self, level: &Level, rounds: u32) -> bool {
        for _ in 0..rounds {
            let before = self.length();
            // A detour matters by its ratio, and at the edge of a shadow a millimetre can be heard.
            let least_gain = 0.0001 + 0.0005 * self.detour();
            let rewrapped = self.rewrap(level);
            let slid = self.slide(level, least_gain);
            if (!rewrapped && !slid) || before - self.length() < least_gain {
                return true;
            }
        }
        false
    }

    /// Drops each bend whose neighbours are in sight of each other. This frees a route that is caught on the far side
    /// of a post.
    pub fn drop_needless_bends(&mut self, level: &Level) {
        let mut index = 1;
        while index + 1 < self.bends.len() {
            if level.is_clear(self.bends[index - 1].point, self.bends[index + 1].point) {
                self.bends.remove(index);
            } else {
                index += 1;
            }
        }
    }

    /// Replaces each bend that its edge no longer holds. Returns whether any was.
    fn rewrap(&mut self, level: &Level) -> bool {
        self.rewrap_where(level, |bend, before, after| !bend.is_held(before, after))
    }

    /// The same for the bends that `is_loose` picks, by themselves and their neighbours' points.
    fn rewrap_where(&mut self, level: &Level, is_loose: fn(&Bend, Vec3A, Vec3A) -> bool) -> bool {
        let (mut index, mut changed, mut grew) = (1, false, false);
        while index + 1 < self.bends.len() {
            let [before, bend, after] = [self.bends[index - 1], self.bends[index], self.bends[index + 1]];
            if !is_loose(&bend, before.point, after.point) {
                index += 1;
                continue;
            }
            match wrapped(level, [before, bend, after]).filter(|new| self.bends.len() + new.len() <= MOST_POINTS) {
                Some(new) => {
                    let count = new.len();
                    self.bends.splice(index..=index, new);
                    // Without it, the bend before has a new neighbour, and may be loose in turn.
                    index = if count == 0 { (index - 1).max(1) } else { index + count };
                    changed = true;
                    grew |= count > 1;
                }
                None => index += 1,
            }
        }
        if grew {
            self.drop_needless_bends(level);
        }
        changed
    }

    /// Moves the bends along their edges to where the route is shortest. Returns whether that gained `least_gain`
    /// metres.
    fn slide(&mut self, level: &Level, least_gain: f32) -> bool {
        let goal = self.length() - least_gain;
        let Some(beyond) = self.slide_until_blocked(level, least_gain) else { return self.length() < goal };
        // Another edge is in the way, as where a jamb meets a lintel. The string is pulled a little past it, and let go
        // so that it catches there. It may then be able to slide along that edge.
        let mut caught = self.dragged_to(level, &beyond);
        if caught.bends.len() <= MOST_POINTS {
            caught.rewrap_where(level, |bend, _, _| bend.edge == Vec3A::ZERO);
            caught.rewrap(level);
            caught.slide_until_blocked(level, least_gain);
            if caught.length() < self.length() - least_gain {
                *self = caught;
                return true;
            }
        }
        // It rests in a corner. The bends that are not part of that may still have some way to go.
        let mut pinned = 0u64;
        for (index, leg) in beyond.windows(2).enumerate() {
            if !level.is_clear(leg[0].point, leg[1].point) {
                pinned |= 0b11 << index;
            }
        }
        let mut rest = self.bends.clone();
        solve(level, &mut rest, pinned);
        if length_of(&rest) < self.length() - least_gain && is_open(level, &rest) {
            self.bends = rest;
        }
        self.length() < goal
    }

    /// Slides for as long as every leg stays clear. If that is not all the way, returns bends that are a little further.
    fn slide_until_blocked(&mut self, level: &Level, least_gain: f32) -> Option<Vec<Bend>> {
        const PRECISION: f32 = 0.02;
        let mut beyond = self.bends.clone();
        solve(level, &mut beyond, 0);
        if length_of(&beyond) > self.length() - least_gain {
            return None;
        }
        let mut is_clear = is_open(level, &beyond);
        if !is_clear && self.stop_at_surfaces(level, &mut beyond) {
            if length_of(&beyond) > self.length() - least_gain {
                return None;
            }
            is_clear = is_open(level, &beyond);
        }
        if is_clear {
            self.bends = beyond;
            return None;
        }
        // The first step is short, since a route that has stopped here before is still blocked at once.
        let gap = |(near, far): (&Bend, &Bend)| near.edge.dot(far.point - near.point);
        let mut widest = self.bends.iter().zip(&beyond).map(|pair| gap(pair).abs()).fold(0.0, f32::max);
        let mut share = PRECISION / widest;
        while widest > 1.5 * PRECISION {
            let between: Vec<Bend> =
                self.bends.iter().zip(&beyond).map(|pair| pair.0.slid(share * gap(pair))).collect();
            if is_open(level, &between) {
                self.bends = between;
                widest *= 1.0 - share;
            } else {
                beyond = between;
                widest *= share;
            }
            share = 0.5;
        }
        Some(beyond)
    }

    /// Holds back the bend of `slid` that first runs into a surface on its way, solves for the others again, and so on.
    /// Returns whether any was held back.
    fn stop_at_surfaces(&self, level: &Level, slid: &mut [Bend]) -> bool {
        let mut pinned = 0u64;
        loop {
            // The share of its way that the bend gets, its index, and how far that is along its edge.
            let mut first: Option<(f32, usize, f32)> = None;
            for (index, (old, new)) in self.bends.iter().zip(&*slid).enumerate() {
                let ray = ray_between(old.point, new.point);
                if pinned >> index & 1 != 0 || ray.tmax == 0.0 {
                    continue;
                }
                let Some(hit) = level.first_hit(ray) else { continue };
                let share = hit.distance / ray.tmax;
                if first.is_none_or(|first| share < first.0) {
                    let by = (hit.distance - STAND_OFF).max(0.0) * old.edge.dot(ray.direction).signum();
                    first = Some((share, index, by));
                }
            }
            let Some((_, index, by)) = first else { return pinned != 0 };
            slid[index] = self.bends[index].slid(by);
            pinned |= 1 << index;
            solve(level, slid, pinned);
        }
    }

    /// The route by `target`, each of whose bends is in sight of the one that it was. Where a leg is blocked, it goes
    /// back by the old leg, which leaves the string caught on what is in the way.
    fn dragged_to(&self, level: &Level, target: &[Bend]) -> Self {
        let mut bends = vec![target[0]];
        for (old, new) in self.bends.windows(2).zip(target.windows(2)) {
            if !level.is_clear(new[0].point, new[1].point) {
                let moved = old.iter().zip(new).filter(|(old, new)| old.point != new.point);
                bends.extend(moved.map(|(old, _)| Bend::loose(old.point)));
            }
            bends.push(new[1]);
        }
        Self { bends }
    }
}

/// The bends to put in place of the middle one of three. None if there is nothing better.
fn wrapped(level: &Level, corner: [Bend; 3]) -> Option<Vec<Bend>> {
    let [before, bend, after] = corner;
    if level.is_clear(before.point, after.point) {
        return Some(Vec::new());
    }
    let obstacles = Obstacles::within(level, before.point, bend.point, after.point)?;
    let is_better = |bends: &Vec<Bend>| {
        let whole = [&[before], &bends[..], &[after]].concat();
        // Finding the edge is worth a little length, since the bend can then slide.
        let allowed = if bends.len() == 1 { 0.005 } else { 0.0 };
        length_of(&whole) < length_of(&corner) + allowed && is_open(level, &whole)
    };
    Some(obstacles.hull()).filter(is_better).or_else(|| obstacles.cut_corner().filter(is_better))
}

/// Slides the bends along the lines of their edges to where the route is shortest, with no regard for the level. Those
/// with a bit in `pinned` stay.
///
/// Each step treats the legs as springs, whose stiffness is one over their present length. The springs' rest is a
/// tridiagonal system, and is always a shorter route.
fn solve(level: &Level, bends: &mut [Bend], pinned: u64) {
    const STEPS: usize = 12;
    let last = bends.len() - 1;
    for _ in 0..STEPS {
        level.work.add(bends.len() as u32 * work::BEND);
        let edge = |index: usize| if pinned >> index & 1 == 0 { bends[index].edge } else { Vec3A::ZERO };
        let spring = |leg: usize| {
            let along = bends[leg + 1].point - bends[leg].point;
            let stiffness = (along.length() + 0.002).recip();
            (stiffness, along * stiffness, stiffness * edge(leg).dot(edge(leg + 1)))
        };
        // After the sweep, a bend's move is `moves[i] + ratios[i]` times the next one's.
        let (mut moves, mut ratios) = ([0.0; MOST_POINTS], [0.0; MOST_POINTS]);
        let mut behind = spring(0);
        for index in 1..last {
            let ahead = spring(index);
            let stiffness = behind.0 + ahead.0 - behind.2 * ratios[index - 1];
            moves[index] = (edge(index).dot(ahead.1 - behind.1) + behind.2 * moves[index - 1]) / stiffness;
            ratios[index] = ahead.2 / stiffness;
            behind = ahead;
        }
        let mut farthest = 0.0f32;
        for index in (1..last).rev() {
            moves[index] += ratios[index] * moves[index + 1];
            bends[index] = bends[index].slid(moves[index]);
            farthest = farthest.max(moves[index].abs());
        }
        if farthest < 0.002 {
            return;
        }
    }
}

/// Points that are in sight of both `from` and `to`, on rings round `centre` whose radius grows from `least` to
/// `greatest`. There is at most one in each of six directions, and the nearest come first.
pub fn ways_round(
    level: &Level,
    from: Vec3A,
    to: Vec3A,
    centre: Vec3A,
    least: f32,
    greatest: f32,
) -> impl Iterator<Item = Vec3A> {
    const SINE: f32 = 0.866;
    const DIRECTIONS: [(f32, f32); 6] = [(1., 0.), (-1., 0.), (0.5, SINE), (-0.5, -SINE), (-0.5, SINE), (0.5, -SINE)];
    let (u, v) = (to - from).normalize_or(Vec3A::X).any_orthonormal_pair();
    let radii =
        std::iter::successors(Some(least), |radius| Some(radius * 2.2)).take_while(move |&radius| radius <= greatest);
    let mut found = [false; DIRECTIONS.len()];
    radii.flat_map(|radius| (0..DIRECTIONS.len()).map(move |index| (radius, index))).filter_map(
        move |(radius, index)| {
            let apex = centre + (u * DIRECTIONS[index].0 + v * DIRECTIONS[index].1) * radius;
            let is_new = !found[index] && level.is_clear(from, apex) && level.is_clear(apex, to);
            found[index] |= is_new;
            is_new.then_some(apex)
        },
    )
}
