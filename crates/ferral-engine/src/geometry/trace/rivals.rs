//! The routes to one source that are nearly as short as each other. They are blended, so that the sound does not jump
//! when another becomes the shortest.

use super::level::Level;
use super::route::TautRoute;
use ferral_dsp::spatial::SPEED_OF_SOUND;
use glam::Vec3A;

/// The metres by which a route may be longer than the shortest and still be heard.
pub const RIVALRY: f32 = 1.0;
const MOST_ROUTES: usize = 3;
/// The least seconds in which one route takes the place of another as things move.
const HANDOVER: f32 = 0.3;
/// The rounds of tightening that a new route gets, and a known one each time that it is followed.
const FIRST_ROUNDS: u32 = 8;
const LATER_ROUNDS: u32 = 2;
const BAND_HERTZ: Vec3A = Vec3A::new(250.0, 1000.0, 4000.0);

/// The gain by band of sound that goes `detour` metres out of its way: Maekawa's curve, eased to 0 dB at the edge of
/// the shadow, and limited to 24 dB.
pub fn diffraction(detour: f32) -> Vec3A {
    let fresnel = BAND_HERTZ * (2.0 * detour / SPEED_OF_SOUND);
    let loss = 1.0 + 20.0 * fresnel + (4.0 * fresnel).min(Vec3A::splat(2.0));
    loss.min(Vec3A::splat(251.19)).recip().map(f32::sqrt)
}

struct Rival {
    route: TautRoute,
    /// Its share of what is heard. The shares add up to 1, unless the first route is still fading in.
    share: f32,
    is_taut: bool,
}

/// The routes together.
pub struct Blend {
    /// The sum of their shares: 1, unless the first route is still fading in.
    pub presence: f32,
    pub gain: Vec3A,
    pub detour: f32,
    pub arrival: Vec3A,
    pub departure: Vec3A,
}

/// The shortest comes first.
#[derive(Default)]
pub struct Rivals(Vec<Rival>);

impl Rivals {
    pub fn routes(&self) -> impl Iterator<Item = &TautRoute> {
        self.0.iter().map(|rival| &rival.route)
    }

    pub fn shortest(&self) -> Option<&TautRoute> {
        self.routes().next()
    }

    pub fn are_taut(&self) -> bool {
        self.0.iter().all(|rival| rival.is_taut)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Starts from the straight line between two points in sight of each other.
    pub fn start_straight(&mut self, listener: Vec3A, source: Vec3A) {
        self.0 = vec![Rival { route: TautRoute::by(&[listener, source]), share: 1.0, is_taut: true }];
    }

    pub fn add(&mut self, level: &Level, mut route: TautRoute) {
        route.tighten(level, 1);
        route.drop_needless_bends(level);
        let is_taut = route.tighten(level, FIRST_ROUNDS);
        self.0.push(Rival { route, share: 0.0, is_taut });
        self.rank();
    }

    /// Applies `adjust` to each route, and tightens it. One for which that returns false is lost. Returns whether one
    /// that was heard was lost.
    pub fn follow(&mut self, level: &Level, mut adjust: impl FnMut(&mut TautRoute) -> bool) -> bool {
        let mut lost = false;
        self.0.retain_mut(|rival| {
            if !adjust(&mut rival.route) {
                lost |= rival.share > 0.0;
                return false;
            }
            rival.is_taut = rival.route.tighten(level, LATER_ROUNDS);
            true
        });
        self.rank();
        lost
    }

    /// Sorts them, joins those that have become the same, and drops those that are too long to matter.
    fn rank(&mut self) {
        if self.0.len() < 2 {
            return;
        }
        self.0.sort_by(|a, b| a.route.length().total_cmp(&b.route.length()));
        let longest = self.0[0].route.length() + 1.5 * RIVALRY;
        for index in (1..self.0.len()).rev() {
            let Rival { route, share, .. } = &self.0[index];
            let twin = self.0[..index].iter().position(|other| other.route.is_like(route));
            let is_needless = *share == 0.0 && (route.length() > longest || index >= MOST_ROUTES);
            if twin.is_some() || is_needless || index > MOST_ROUTES {
                self.0[twin.unwrap_or(0)].share += self.0.remove(index).share;
            }
        }
    }

    /// Moves the shares toward what the lengths ask for, by as much as `seconds` allow. Returns whether they got there.
    pub fn share_out(&mut self, seconds: f32) -> bool {
        let Some(best) = self.shortest() else { return true };
        // At the edge of a shadow only the route that is about to be straight may be heard.
        let (shortest, window) = (best.length(), best.detour().clamp(1e-4, RIVALRY));
        let claim = |rival: &Rival| (1.0 - (rival.route.length() - shortest) / window).max(0.0).powi(2);
        let claims: f32 = self.0.iter().map(claim).sum();
        let gap = self.0.iter().map(|rival| (claim(rival) / claims - rival.share).abs()).fold(0.0, f32::max);
        // Routes round something slim differ little, and its shadow is soon crossed.
        let step = seconds / (HANDOVER * (4.0 * window).clamp(0.1, 1.0));
        for rival in &mut self.0 {
            let due = claim(rival) / claims;
            rival.share = if gap <= step { due } else { rival.share + (due - rival.share) * (step / gap) };
        }
        gap <= step
    }

    /// None if no route is heard.
    pub fn blend(&self) -> Option<Blend> {
        let total: f32 = self.0.iter().map(|rival| rival.share).sum();
        if total == 0.0 {
            return None;
        }
        let mut blend =
            Blend { presence: total, gain: Vec3A::ZERO, detour: 0.0, arrival: Vec3A::ZERO, departure: Vec3A::ZERO };
        for Rival { route, share, .. } in &self.0 {
            let detour = route.detour();
            blend.gain += diffraction(detour) * share;
            blend.detour += detour * share / total;
            blend.arrival += route.arrival() * (share / total);
            blend.departure += route.departure() * (share / total);
        }
        Some(blend)
    }
}
