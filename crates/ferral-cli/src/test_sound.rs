//! The sounds that `ferral heads` and `ferral speakers` play.

use std::f32::consts::{PI, TAU};

pub const RATE: u32 = 48_000;
/// A burst and the pause after it.
pub const BEAT_FRAMES: usize = RATE as usize / 4;
const BURST_FRAMES: usize = BEAT_FRAMES * 3 / 4;
const FADE_FRAMES: usize = 240;

/// One beat of a signal, which is given the number of a frame.
fn beat(mut signal: impl FnMut(usize) -> f32) -> Vec<f32> {
    let mut samples = vec![0.0; BEAT_FRAMES];
    for (frame, sample) in samples[..BURST_FRAMES].iter_mut().enumerate() {
        let from_edge = frame.min(BURST_FRAMES - frame).min(FADE_FRAMES);
        let fade = 0.5 - 0.5 * (PI * from_edge as f32 / FADE_FRAMES as f32).cos();
        *sample = fade * signal(frame);
    }
    samples
}

/// Noise with its treble softened, at about -22 dB. The ear places a sound best if it has onsets and every frequency.
pub fn noise_beat() -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut low = 0.0;
    beat(|_| {
        let white = 2.0 * random.f32() - 1.0;
        low += 0.1 * (white - low);
        0.45 * low + 0.05 * white
    })
}

/// A tone that a subwoofer can play.
pub fn bass_beat() -> Vec<f32> {
    beat(|frame| 0.2 * (TAU * 60.0 * frame as f32 / RATE as f32).sin())
}
