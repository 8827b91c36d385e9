//! Finds the edges that a string catches on when one of its corners is let go.
//!
//! The string runs from `start` by `corner` to `end`, and both legs are clear. Whatever stops it from running straight
//! must cut the triangle of those three points, and it comes to rest on the convex hull of those cuts.

use super::instance::LEAST_MARGIN;
use super::level::Level;
use super::region::Region;
use glam::{Vec2, Vec3A};

/// How many of its mesh's margins a route keeps from an edge.
pub const CLEARANCE: f32 = 6.0;
/// The most bends that take the place of one. A round obstacle is wrapped more loosely until they suffice.
const MOST_BENDS: usize = 3;

/// A point of a route, and the edge that holds it there.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub point: Vec3A,
    /// The unit vector along the edge; zero for a point that nothing holds.
    pub edge: Vec3A,
    /// The unit vector from the edge to the point.
    pub outward: Vec3A,
    /// Where the edge begins and ends, from the point and along `edge`.
    pub span: Vec2,
}

impl Bend {
    pub fn loose(point: Vec3A) -> Self {
        Self { point, edge: Vec3A::ZERO, outward: Vec3A::ZERO, span: Vec2::ZERO }
    }

    pub fn slid(&self, by: f32) -> Self {
        Self { point: self.point + self.edge * by, span: self.span - by, ..*self }
    }

    /// The unit vector, across the edge, in which a string to two neighbours pulls it.
    fn pull(&self, before: Vec3A, after: Vec3A) -> Vec3A {
        let pull = (before - self.point).normalize_or_zero() + (after - self.point).normalize_or_zero();
        pull.reject_from_normalized(self.edge).normalize_or_zero()
    }

    /// Whether a string to two neighbours still presses it against its edge.
    pub fn is_held(&self, before: Vec3A, after: Vec3A) -> bool {
        self.span.x <= 0.0 && self.span.y >= 0.0 && self.pull(before, after).dot(self.outward) < -0.9
    }
}

/// Where an edge of the level passes through the triangle.
#[derive(Clone, Copy)]
struct Cut {
    /// In the triangle's plane: along the line from start to end, and from that toward the corner.
    at: Vec2,
    from: Vec3A,
    to: Vec3A,
}

/// The cuts through one triangle.
pub struct Obstacles {
    start: Vec3A,
    corner: Vec3A,
    end: Vec3A,
    axes: [Vec3A; 2],
    margin: f32,
    cuts: Vec<Cut>,
}

impl Obstacles {
    /// None if the triangle has no area, or nothing cuts it.
    pub fn within(level: &Level, start: Vec3A, corner: Vec3A, end: Vec3A) -> Option<Self> {
        let along = (end - start).try_normalize()?;
        let up = (corner - start).reject_from_normalized(along).try_normalize()?;
        let normal = along.cross(up);
        let flat = |offset: Vec3A| Vec2::new(offset.dot(along), offset.dot(up));
        let (apex, far_end) = (flat(corner - start), flat(end - start));
        let (mut cuts, mut margin) = (Vec::new(), LEAST_MARGIN);
        level.faces(Region::Triangle([start, corner, end]), |face| {
            for (from, to) in face.edges() {
                let (below, above) = (normal.dot(from - start), normal.dot(to - start));
                if (below > 0.0) == (above > 0.0) {
                    continue;
                }
                let at = flat((from - start) + (to - from) * (below / (below - above)));
                // What only its margin puts in the way lies just under the base.
                if at.y > -3.0 * face.margin && apex.perp_dot(at) < 0.0 && (far_end - apex).perp_dot(at - apex) < 0.0 {
                    cuts.push(Cut { at, from, to });
                    margin = margin.max(face.margin);
                }
            }
        });
        (!cuts.is_empty()).then_some(Self { start, corner, end, axes: [along, up], margin, cuts })
    }

    fn point(&self, at: Vec2) -> Vec3A {
        self.start + self.axes[0] * at.x + self.axes[1] * at.y
    }

    fn highest(&self) -> &Cut {
        self.cuts.iter().max_by(|a, b| a.at.y.total_cmp(&b.at.y)).expect("there is a cut")
    }

    /// The bends of the taut string. Each stands off its edge, which may put it into something else.
    pub fn hull(&self) -> Vec<Bend> {
        let far_end = Vec2::new(self.start.distance(self.end), 0.0);
        let (top, mut tolerance, mut hull) = (self.highest(), self.margin, Vec::new());
        loop {
            hull.clear();
            self.add_hull(Vec2::ZERO, top.at, tolerance, MOST_BENDS + 1, &mut hull);
            let index = hull.len();
            self.add_hull(top.at, far_end, tolerance, MOST_BENDS + 1, &mut hull);
            // The highest cut may lie in the middle of a flat top.
            let is_flat =
                index > 0 && index < hull.len() && height(hull[index - 1].at, hull[index].at, top.at) < tolerance;
            if !is_flat {
                hull.insert(index, *top);
            }
            if hull.len() <= MOST_BENDS {
                break;
            }
            tolerance *= 3.0;
        }
        let clearance = CLEARANCE * self.margin + 1.5 * (tolerance - self.margin);
        let at = |index: usize| hull.get(index).map_or(far_end, |cut| cut.at);
        let bend = |(index, cut): (usize, &Cut)| {
            let before = if index == 0 { Vec2::ZERO } else { at(index - 1) };
            let sideways =
                (cut.at - before).normalize_or_zero().perp() + (at(index + 1) - cut.at).normalize_or_zero().perp();
            let mut bend = on_edge(self.point(cut.at), cut);
            let outward = self.axes[0] * sideways.x + self.axes[1] * sideways.y;
            bend.outward = outward.reject_from_normalized(bend.edge).normalize_or_zero();
            bend.point += bend.outward * clearance;
            bend
        };
        hull.iter().enumerate().map(bend).collect()
    }

    /// Adds the cuts of the hull that lie between two of its points, in order. Far from the origin, rounding can make
    /// the same cuts seem to stand out again and again, so it goes only `depth` deep.
    fn add_hull(&self, left: Vec2, right: Vec2, tolerance: f32, depth: usize, hull: &mut Vec<Cut>) {
        let up = (right - left).perp().normalize_or_zero();
        let farthest = self.cuts.iter().max_by(|a, b| up.dot(a.at).total_cmp(&up.dot(b.at))).expect("there is a cut");
        let stands_out = up.dot(farthest.at - left) > tolerance && farthest.at.y > 0.0;
        if stands_out && depth > 0 && hull.len() <= MOST_BENDS {
            self.add_hull(left, farthest.at, tolerance, depth - 1, hull);
            hull.push(*farthest);
            self.add_hull(farthest.at, right, tolerance, depth - 1, hull);
        }
    }

    /// For when the hull is not clear: a point on each leg, such that the line between them passes over every cut.
    /// None if that gains little.
    pub fn cut_corner(&self) -> Option<Vec<Bend>> {
        let top = self.highest();
        let apex_height = self.axes[1].dot(self.corner - self.start);
        let share = (top.at.y + 2.0 * CLEARANCE * self.margin) / apex_height;
        let on_leg = |end: Vec3A| Bend::loose(end.lerp(self.corner, share));
        (share < 0.97).then(|| vec![on_leg(self.start), on_leg(self.end)])
    }
}

/// How far `point` is to the left of the line from `left` to `right`.
fn height(left: Vec2, right: Vec2, point: Vec2) -> f32 {
    (right - left).normalize_or_zero().perp_dot(point - left)
}

fn on_edge(point: Vec3A, cut: &Cut) -> Bend {
    let edge = (cut.to - cut.from).normalize_or_zero();
    let span = Vec2::new(edge.dot(cut.from - point) - 0.001, edge.dot(cut.to - point) + 0.001);
    Bend { point, edge, outward: Vec3A::ZERO, span }
}
