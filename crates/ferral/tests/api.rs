//! What the Rust API adds to the engine: handles that clean up, in any order and from any thread.

use ferral::{Channels, ErrorKind, Filter, Offline, Options, Sound, SourceState};
use std::time::Duration;

const RATE: u32 = 48_000;

fn steady(audio: &Offline, frames: usize) -> Sound {
    audio.sound(&vec![0.25f32; 2 * frames], Channels::Stereo, RATE).unwrap()
}

/// The peak of the last 10 ms of so many milliseconds.
fn peak_after(audio: &mut Offline, milliseconds: usize) -> f32 {
    let mut samples = vec![0.0; 2 * 48 * milliseconds];
    audio.render(&mut samples).unwrap();
    samples[samples.len() - 2 * 480..].iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn a_source_keeps_its_sound_and_its_reverb_and_ends_when_it_is_dropped() {
    let mut audio = Offline::new(RATE).unwrap();
    let mut source = audio.source(&steady(&audio, 100)).unwrap();
    source.send_to(&audio.reverb("Concert Hall").unwrap()).unwrap();
    source.set_filter(Filter { gain: 0.0, ..Filter::NONE }).unwrap();
    source.set_looping(true).unwrap();
    source.play().unwrap();
    assert!(peak_after(&mut audio, 300) > 1e-3);
    drop(source);
    assert_eq!(peak_after(&mut audio, 200), 0.0);
}

#[test]
fn handles_that_are_dropped_give_their_places_back() {
    let audio = Offline::new(RATE).unwrap();
    let sound = steady(&audio, 10);
    for _ in 0..3 * audio.output().sources {
        drop(audio.source(&sound).unwrap());
    }
    for _ in 0..200 {
        drop(audio.effect(&ferral::EffectSettings::new(&ferral::effects::NULL)).unwrap());
    }
    let kept = Vec::from_iter((0..audio.output().sources).map(|_| audio.source(&sound).unwrap()));
    assert_eq!(audio.source(&sound).err().map(|error| error.kind()), Some(ErrorKind::OutOfMemory));
    drop(kept);
}

#[test]
fn a_fired_sound_outlives_its_handle_and_a_source_outlives_its_output_s() {
    let mut audio = Offline::new(RATE).unwrap();
    audio.fire(&steady(&audio, 4800)).unwrap();
    assert_eq!(peak_after(&mut audio, 50), 0.25);
    let source = audio.play(&steady(&audio, 4800)).unwrap();
    drop(audio);
    source.set_gain(0.5).unwrap();
    assert_eq!(source.state(), SourceState::Playing);
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let audio = Offline::new(RATE).unwrap();
    let other = Offline::new(RATE).unwrap();
    let mut source = audio.source(&steady(&audio, 10)).unwrap();
    let error = source.set_gain(f32::NAN).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidValue);
    assert!(error.to_string().contains("gain"), "{error}");
    assert_eq!(source.gain(), 1.0);
    assert!(source.set_sound(&steady(&other, 20)).is_err());
    assert!(source.send_to(&other.reverb("cave").unwrap()).is_err());
    assert!(source.set_send(9, None, Filter::NONE).is_err());
    assert_eq!(source.sound().frames(), 10);
    assert!(Offline::<f32>::with(&Options::new().hrtf_named("nobody's")).is_err());
}

#[test]
fn changes_made_together_are_heard_together() {
    let mut audio = Offline::new(RATE).unwrap();
    let source = audio.play(&steady(&audio, RATE as usize)).unwrap();
    let handle = (*audio).clone();
    handle.together(|| {
        source.set_gain(0.5).unwrap();
        assert_eq!(peak_after(&mut audio, 50), 0.25);
    });
    assert_eq!(peak_after(&mut audio, 50), 0.125);
}

#[test]
fn threads_play_while_another_renders() {
    let mut audio = Offline::new(RATE).unwrap();
    let (handle, sound) = ((*audio).clone(), steady(&audio, RATE as usize));
    let play = || {
        let source = (0..200).map(|_| handle.play(&sound).unwrap()).reduce(|_, later| later).unwrap();
        source.set_looping(true).unwrap();
        source
    };
    let sources = std::thread::scope(|scope| {
        let threads = [scope.spawn(play), scope.spawn(play)];
        peak_after(&mut audio, 100);
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(peak_after(&mut audio, 50), 0.5);
    assert!(sources[0].offset() >= Duration::from_millis(50));
}
