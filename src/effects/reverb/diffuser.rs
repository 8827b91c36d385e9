//! The start of the late reverb: three rounds of delaying and mixing turn each sound into a dense burst, which is
//! heard itself and which feeds the tail. There is no feedback, so nothing here can ring. Run by the mixer.

use super::acoustics::Acoustics;
use super::line::{Line, Rotation, load_all, store, taps};
use crate::abi::{AL_EAXREVERB_LATE_REVERB_DELAY, AL_EAXREVERB_REFLECTIONS_DELAY};
use crate::dsp::{level, vectors};
use fearless_simd::dispatch;

pub const ROUNDS: usize = 3;
/// The seconds by which each round delays each channel, in the largest room.
const TIMES: [[f32; 4]; ROUNDS] =
    [[0.0000, 0.0029, 0.0013, 0.0043], [0.0047, 0.0000, 0.0141, 0.0097], [0.0000, 0.0293, 0.0439, 0.0137]];

#[derive(Clone, Default)]
pub struct Diffuser {
    delays: [[usize; 4]; ROUNDS],
    gains: [[f32; 4]; ROUNDS],
    rotation: Rotation,
}

impl Diffuser {
    /// The lines that each round writes.
    pub fn lines(rate: f32) -> [[Line; 4]; ROUNDS] {
        let next = |round: usize| TIMES.get(round + 1).copied().unwrap_or_default();
        std::array::from_fn(|round| next(round).map(|seconds| Line::new((seconds * rate) as usize + 1)))
    }

    pub fn tune(&mut self, room: &Acoustics) {
        self.rotation = Rotation::new(room.diffusion);
        self.delays = TIMES.map(|round| round.map(|seconds| room.frames(seconds * room.scale)));
        let wait =
            room.settings.float(AL_EAXREVERB_REFLECTIONS_DELAY) + room.settings.float(AL_EAXREVERB_LATE_REVERB_DELAY);
        self.delays[0].iter_mut().for_each(|delay| *delay += room.frames(wait));

        // The burst decays as the room does, and keeps its energy. Channels that are hardly mixed still stand for
        // directions, none of which may be favoured.
        let slope = room.diffusion * room.scale;
        self.gains = TIMES.map(|round| {
            let gains = round.map(|seconds| room.decay(seconds * slope));
            let mean = (gains.iter().map(|gain| gain * gain).sum::<f32>() / 4.0).sqrt();
            gains.map(|gain| gain / (mean * self.rotation.gain()))
        });
    }

    #[inline(never)]
    pub fn run(&self, round: usize, input: &[Line; 4], output: &mut [Line; 4], frames: usize) {
        let (input, output) = (taps(input, self.delays[round], frames), output.each_mut().map(Line::next));
        let (gains, rotation) = (self.gains[round], self.rotation);
        dispatch!(level(), simd => for at in vectors(frames) {
            let [a, b, c, d] = load_all(simd, input, at);
            let mixed = rotation.apply([a * gains[0], b * gains[1], c * gains[2], d * gains[3]]);
            for channel in 0..4 {
                store(output[channel], at, mixed[channel]);
            }
        });
    }
}
