//! Plays 1 kHz on the default device, then prints the vector instructions that it was mixed with.

use ferral::{Audio, Channels, SourceState};
use std::f32::consts::TAU;
use std::time::Duration;

fn main() -> ferral::Result {
    let audio = Audio::open()?;
    let tone: Vec<f32> = (0..24_000).map(|frame| 0.5 * (TAU * (frame % 48) as f32 / 48.0).sin()).collect();
    let source = audio.play(&audio.sound(&tone, Channels::Mono, 48_000)?)?;
    while source.state() == SourceState::Playing {
        std::thread::sleep(Duration::from_millis(20));
    }
    println!("{}", ferral::system::vector_level());
    Ok(())
}
