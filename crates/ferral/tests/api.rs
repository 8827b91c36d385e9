//! What the Rust API adds to the engine: handles that clean up, in any order and from any thread.

use ferral::*;
use std::sync::Barrier;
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
        drop(audio.effect(&EffectSettings::new(&effects::NULL)).unwrap());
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
fn batches_of_two_threads_may_overlap() {
    let mut audio = Offline::new(RATE).unwrap();
    let source = audio.play(&steady(&audio, RATE as usize)).unwrap();
    let handle = (*audio).clone();
    let both = Barrier::new(2);
    // The batch that begins first also ends first.
    std::thread::scope(|scope| {
        scope.spawn(|| {
            handle.together(|| {
                both.wait();
                both.wait();
            });
            both.wait();
        });
        both.wait();
        handle.together(|| {
            both.wait();
            both.wait();
            source.set_gain(0.5).unwrap();
            assert_eq!(peak_after(&mut audio, 50), 0.25);
        });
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

#[test]
fn every_handle_can_be_shared_and_printed() {
    fn check<T: Send + Sync + std::fmt::Debug>() {}
    check::<(Audio, Offline, Listener, Sound, Source, EffectSlot, Group, Mesh, SampleStream, Microphone)>();
}

fn b_format(order: u8, periphonic: bool) -> Channels {
    let (ordering, scaling) = (AmbisonicOrdering::Acn, AmbisonicScaling::Sn3d);
    Channels::Ambisonic(Ambisonics { order, periphonic, ordering, scaling })
}

#[test]
fn every_layout_of_channels_plays_on_every_other() {
    use Channels::*;
    let speakers = [Mono, Stereo, Rear, Quad, Surround51, Surround61, Surround71, Surround714, Surround3d71];
    let outputs = [&speakers[..], &[Uhj(2), b_format(1, false), b_format(4, false), b_format(4, true)]].concat();
    let sounds = [&outputs[..], &[Uhj(3), Uhj(4), b_format(14, true)]].concat();
    for output in outputs {
        let mut audio = Offline::with(&Options::new().channels(output)).unwrap();
        for &channels in &sounds {
            let sound = audio.sound(&vec![0.1f32; 480 * channels.count()], channels, RATE).unwrap();
            let _source = audio.play(&sound).unwrap();
            let mut samples = vec![0.0f32; 2000 * output.count()];
            audio.render(&mut samples).unwrap();
            assert!(samples.iter().any(|sample| sample.abs() > 1e-3), "{channels:?} on {output:?}");
        }
    }
}

#[test]
fn channels_that_cannot_be_played_are_refused() {
    let audio = Offline::<f32>::new(RATE).unwrap();
    for channels in [Channels::Uhj(0), Channels::Uhj(1), Channels::Uhj(5), b_format(0, true), b_format(15, true)] {
        let samples = vec![0.0f32; channels.count()];
        assert_eq!(audio.sound(&samples, channels, RATE).unwrap_err().kind(), ErrorKind::InvalidValue);
        assert_eq!(audio.sample_stream::<f32>(channels, RATE, 100).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    for channels in [Channels::Uhj(0), Channels::Uhj(3), b_format(0, true), b_format(5, true)] {
        let options = Options::new().channels(channels);
        assert_eq!(Offline::<f32>::with(&options).unwrap_err().kind(), ErrorKind::InvalidValue);
        assert_eq!(audio.reconfigure(&options).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    assert_eq!(audio.output().channels, Channels::Stereo);
}

#[test]
fn the_latest_time_means_never_even_across_a_pause() {
    let mut audio = Offline::new(RATE).unwrap();
    let group = audio.group().unwrap();
    let sound = steady(&audio, RATE as usize);
    let [playing, waiting] = [(); 2].map(|()| audio.source(&sound).unwrap());
    playing.set_group(Some(&group)).unwrap();
    waiting.set_group(Some(&group)).unwrap();
    playing.play().unwrap();
    playing.stop_at(Duration::MAX);
    playing.ramp(Ramped::Gain, Curve::Linear, 0.0, Duration::ZERO..Duration::MAX).unwrap();
    playing.fire_at_time(&sound, 1.0, 1.0, Duration::MAX).unwrap();
    group.ramp(Ramped::Gain, Curve::EqualPower, 0.0, Duration::MAX..Duration::MAX).unwrap();
    waiting.play_at(Duration::MAX).unwrap();
    for is_paused in [false, true, false] {
        group.set_paused(is_paused).unwrap();
        let level = if is_paused { 0.0 } else { 0.25 };
        assert!((peak_after(&mut audio, 50) - level).abs() < 1e-4);
    }
    assert!(playing.seek(Duration::MAX).is_err());
    assert!(waiting.offset().is_zero());
}
