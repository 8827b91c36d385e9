//! Flies a sound round the listener in a hangar: `cargo run --release -p ferral --example flyby FILE`.

use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a sound file")?;
    let audio = ferral::Audio::open()?;
    let mut plane = audio.source(&audio.load(path)?)?;
    plane.send_to(&audio.reverb("hangar")?)?;
    plane.set_spatialize(ferral::Spatialize::On)?;
    plane.set_looping(true)?;
    plane.play()?;

    while audio.clock() < Duration::from_secs(8) {
        let angle = audio.clock().as_secs_f32() * 1.5;
        plane.set_position([3.0 * angle.sin(), 0.0, -3.0 * angle.cos()])?;
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
