//! The start of the late reverb: three rounds of delaying and mixing turn each sound into a dense *burst*, which is
//! heard itself and which feeds the tail. There is no feedback, so nothing here can ring. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::DelayLine;
use super::parameters;
use super::scatter::Scatter;

pub const ROUNDS: usize = 3;
/// The seconds by which each round delays each channel, in the largest room.
const TIMES: [[f32; 4]; ROUNDS] =
    [[0.0000, 0.0029, 0.0013, 0.0043], [0.0047, 0.0000, 0.0141, 0.0097], [0.0000, 0.0293, 0.0439, 0.0137]];

#[derive(Clone, Copy, Default)]
pub struct Diffuser {
    pub rounds: [Scatter; ROUNDS],
    /// The energy of the burst, relative to that of the input.
    pub energy: f32,
}

impl Diffuser {
    /// The lines that each round writes.
    pub fn lines(rate: f32) -> [[DelayLine; 4]; ROUNDS] {
        let next = |round: usize| TIMES.get(round + 1).copied().unwrap_or_default();
        std::array::from_fn(|round| next(round).map(|seconds| DelayLine::new((seconds * rate) as usize + 1)))
    }

    pub fn new(room: &Acoustics) -> Self {
        let mut rounds = TIMES.map(|seconds| Scatter::new(room, seconds));
        let wait =
            room.settings.float(parameters::REFLECTIONS_DELAY) + room.settings.float(parameters::LATE_REVERB_DELAY);
        rounds[0].postpone(room.frames(wait));
        Self { energy: rounds.iter().map(|round| round.energy).product(), rounds }
    }
}
