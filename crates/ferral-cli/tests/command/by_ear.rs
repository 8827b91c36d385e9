//! `ferral heads` and `ferral speakers`.

use super::*;
use std::io::Write;
use std::process::Stdio;

/// The power of each channel, from `start` to `end` in seconds.
fn powers(home: &Home, name: &str, start: f64, end: f64) -> Vec<f64> {
    let mut reader = hound::WavReader::open(home.path(name)).unwrap();
    let hound::WavSpec { channels, sample_rate, .. } = reader.spec();
    let samples: Vec<_> = reader.samples::<i16>().map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();
    let frames: Vec<_> = samples.chunks(channels.into()).collect();
    let frames = &frames[(start * f64::from(sample_rate)) as usize..(end * f64::from(sample_rate)) as usize];
    let power = |channel: usize| frames.iter().map(|frame| frame[channel].powi(2)).sum::<f64>() / frames.len() as f64;
    (0..channels.into()).map(power).collect()
}

#[test]
fn each_speaker_plays_alone_under_its_name() {
    let home = Home::new();
    home.write(".alsoftrc", "channels = quad\nstereo-encoding = hrtf\n");
    for (layout, names) in [
        (&[][..], "front left,front right,back left,back right"),
        (&["--channels", "mono"], "front center"),
        (&["--channels", "stereo"], "front left,front right"),
        (
            &["--channels", "7.1"],
            "front left,front right,front center,subwoofer,back left,back right,side left,side right",
        ),
    ] {
        let ran = home.ferral(&[&["speakers", "-o", "out.wav"], layout].concat()).expect(0, &["wrote"]);
        let expected: Vec<_> = names.split(',').zip(1..).map(|(name, number)| format!("{number}. {name}")).collect();
        assert_eq!(ran.out.lines().collect::<Vec<_>>(), expected);
        for turn in 0..expected.len() {
            let heard = powers(&home, "out.wav", 1.5 * turn as f64, 1.5 * turn as f64 + 1.4);
            assert_eq!(heard.len(), expected.len());
            for (channel, power) in heard.into_iter().enumerate() {
                assert!(if channel == turn { power > 1e-3 } else { power == 0.0 }, "{names}: {turn}, {channel}");
            }
        }
    }
    home.ferral(&["speakers", "--channels", "ambi1"]).expect(1, &["not those of single speakers"]);
    home.ferral(&["speakers", "--channels", "loud"]).expect(2, &["it takes mono, stereo"]);
}

#[test]
fn an_outputs_speakers_get_no_default_reverb() {
    let home = Home::new();
    home.write(".alsoftrc", "default-reverb = cave\nsample-type = int16\n[wave]\nfile = out.wav\n");
    let ran = Ran::from(home.command("./ferral", &["speakers"]).env("FERRAL_DRIVERS", "wave").output().unwrap());
    expect_all(&ran.expect(0, &[]).out, &[": 2 channels\n1. front left\n2. front right\n"]);
    let (_, frames) = home.wave("out.wav");
    let heard = |side: usize| frames.iter().filter(|frame| frame[side].abs() > 0.001).count();
    assert!(heard(0) > 30_000 && heard(1) > 30_000);
    assert!(frames.iter().all(|frame| frame[0] == 0.0 || frame[1] == 0.0));
}

fn with_a_second_head() -> Home {
    let home = Home::new();
    let sofa = fs::read(format!("{SOURCES}/../../../ferral-io/tests/hrtf/bare.sofa")).unwrap();
    home.write(".local/share/openal/hrtf/Mine #1.sofa", sofa);
    home.write(".alsoftrc", "# Mine\nhrtf-paths = $HOME/.local/share/openal/hrtf\ndefault-hrtf = Built-In HRTF\n");
    home
}

#[test]
fn the_sound_circles_through_each_head() {
    let home = with_a_second_head();
    let ran = home.ferral(&["heads", "-o", "out.wav", "--seconds", "2"]).expect(0, &["5.0 s"]);
    expect_all(&ran.out, &["1. Built-In HRTF  (at 0.0 s)\n2. Mine #1  (at 2.5 s)\nNothing was changed"]);
    let right_over_left = |start| {
        let powers = powers(&home, "out.wav", start, start + 0.5);
        powers[1] / powers[0]
    };
    assert!(right_over_left(0.25) > 2.0 && right_over_left(1.25) < 0.5);
    assert_eq!(powers(&home, "out.wav", 2.2, 2.45), [0.0, 0.0]);
    let [first, second] = [0.25, 2.75].map(|start| powers(&home, "out.wav", start, start + 0.5));
    assert!(second[0] + second[1] > 1e-4 && (first[0] / second[0] - 1.0).abs() > 0.02, "{first:?} {second:?}");

    home.ferral(&["heads", "--sound", "out.wav", "-o", "out.wav"]).expect(1, &["is also one of the files to play"]);
    home.ferral(&["heads", "--sound", "out.wav", "-o", "again.wav", "--seconds", "1"]).expect(0, &["3.0 s"]);
}

#[test]
fn the_head_that_is_chosen_is_the_one_that_games_get() {
    let home = with_a_second_head();
    let mut heads = home.command("./ferral", &["heads", "--seconds", "1"]);
    let mut child = heads.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"9\np 1\n2\n").unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap()).expect(0, &["there is no head \"9\""]);
    assert_eq!(ran.out.matches("1. Built-In HRTF\n").count(), 2, "{ran:?}");
    let first_head = || {
        let facts: serde_json::Value = serde_json::from_str(&home.ferral(&["info", "--json"]).out).unwrap();
        facts["heads"][0].clone()
    };
    assert_eq!(first_head(), "Mine #1");

    home.ferral(&["heads", "--choose", "3"]).expect(1, &["numbered from 1 to 2"]);
    home.ferral(&["heads", "--choose", "built-in hrtf"]).expect(0, &[]);
    assert_eq!(first_head(), "Built-In HRTF");
    assert!(fs::read_to_string(home.path(".alsoftrc")).unwrap().starts_with("# Mine\n"));
}
