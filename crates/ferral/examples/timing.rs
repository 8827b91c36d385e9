//! The benchmark's usual scene through this API: `cargo run --release -p ferral --example timing`. Prints the microseconds
//! of a block, the nanoseconds of a setter and of a getter, and the level in dB.

use ferral::{Channels, Offline, Options, Result, Source, SourceState};
use std::time::Instant;

const VOICES: usize = 256;
const DATA_RATE: u32 = 44_100;
const BLOCK: usize = 512;

fn main() -> Result {
    let mut audio = Offline::<f32>::with(&Options::new().sources(VOICES))?;
    let sources = populate(&audio)?;
    let mut output = [0.0; 2 * BLOCK];

    let setter = nanoseconds(500, |round| move_all(&sources, round))? / VOICES as f64;
    let getter = nanoseconds(500, |_| {
        assert!(sources.iter().all(|source| source.state() == SourceState::Playing));
        Ok(())
    })? / VOICES as f64;
    let mixing = nanoseconds(25, |block| {
        move_all(&sources, block)?;
        sources.iter().try_for_each(|source| source.set_velocity([3.0, 0.0, 0.0]))?;
        audio.render(&mut output)
    })? / 1e3;
    let energy = output.iter().map(|sample| sample * sample).sum::<f32>() / output.len() as f32;
    println!("{mixing} {setter} {getter} {}", 10.0 * energy.log10());
    Ok(())
}

/// Loops of 24 tones, at pitches up to a major third either way.
fn populate(audio: &Offline) -> Result<Vec<Source>> {
    let tone = |index: u32| {
        let turns = |frame: u32| (frame * (200 + 37 * index) % DATA_RATE) as f32 / DATA_RATE as f32;
        let samples: Vec<i16> =
            (0..DATA_RATE).map(|frame| (8e3 * (std::f32::consts::TAU * turns(frame)).sin()) as i16).collect();
        audio.sound(&samples, Channels::Mono, DATA_RATE)
    };
    let sounds = (0..24).map(tone).collect::<Result<Vec<_>>>()?;
    let voice = |index: usize| {
        let source = audio.source(&sounds[index % sounds.len()])?;
        source.set_looping(true)?;
        source.set_gain(1.0 / 16.0)?;
        source.set_pitch(((2.0 * index as f32 / VOICES as f32 - 1.0) / 3.0).exp2())?;
        source.play()?;
        Ok(source)
    };
    (0..VOICES).map(voice).collect()
}

fn move_all(sources: &[Source], round: u32) -> Result {
    for (index, source) in sources.iter().enumerate() {
        source.set_position([(index % 16) as f32 - 8.0 + 0.03 * round as f32, 2.0, (index / 16) as f32 - 8.0])?;
    }
    Ok(())
}

/// The time of one round, in the best of eight passes.
fn nanoseconds(rounds: u32, mut work: impl FnMut(u32) -> Result) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..8 {
        let began = Instant::now();
        (0..rounds).try_for_each(&mut work)?;
        best = best.min(1e9 * began.elapsed().as_secs_f64() / f64::from(rounds));
    }
    Ok(best)
}
