//! `ferral play`.

use super::*;

/// Writes a stereo file that has a tone of 1/50 of its rate on both sides, and returns its frames.
fn write_tone(home: &Home, name: &str, rate: u32, frames: u32) -> Vec<[f64; 2]> {
    let spec =
        hound::WavSpec { channels: 2, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::create(home.path(name), spec).unwrap();
    let samples: Vec<_> = (0..frames).map(|at| (8192.0 * (TAU * f64::from(at) / 50.0).cos()) as i16).collect();
    samples.iter().flat_map(|sample| [*sample; 2]).for_each(|sample| writer.write_sample(sample).unwrap());
    samples.iter().map(|sample| [f64::from(*sample) / 32768.0; 2]).collect()
}

fn loudness(frames: &[[f64; 2]], side: usize) -> f64 {
    (frames.iter().map(|frame| frame[side].powi(2)).sum::<f64>() / frames.len() as f64).sqrt()
}

#[test]
fn files_are_rendered_at_their_own_rate_without_a_gap() {
    let home = Home::new();
    let (long, short) = (write_tone(&home, "long one.wav", 44_100, 70_001), write_tone(&home, "b.wav", 44_100, 333));
    home.ferral(&["play", "long one.wav", "b.wav", "long one.wav", "-o", "out.wav"]).expect(0, &["x real time"]);
    let ((rate, frames), wanted) = (home.wave("out.wav"), [&long[..], &short, &long].concat());
    assert_eq!((rate, frames.len()), (44_100, wanted.len()));
    let errors = frames.as_flattened().iter().zip(wanted.as_flattened()).map(|(found, wanted)| (found - wanted).abs());
    let wrong: Vec<_> = errors.enumerate().filter(|(_, error)| *error > 1e-4).map(|(at, _)| at / 2).collect();
    assert_eq!(wrong, [0; 0]);
}

#[test]
fn an_orbit_passes_on_the_right_and_then_on_the_left() {
    let home = Home::new();
    write_tone(&home, "a.wav", 48_000, 6 * 48_000);
    for (option, most_on_the_far_side) in [("--rate=48000", 0.01), ("--hrtf", 0.8)] {
        home.ferral(&["play", "--orbit", option, "a.wav", "-o", "out.wav"]).expect(0, &[]);
        let (_, frames) = home.wave("out.wav");
        for (at, near) in [(72_000, 1), (216_000, 0)] {
            let share = loudness(&frames[at..at + 2000], 1 - near) / loudness(&frames[at..at + 2000], near);
            assert!(share < most_on_the_far_side && (share > 0.1) == (option == "--hrtf"), "{option}: {share}");
        }
    }
}

#[test]
fn a_reverb_is_kept_until_it_has_died_away() {
    let home = Home::new();
    write_tone(&home, "a.wav", 48_000, 9600);
    let tail = |preset| {
        home.ferral(&["play", "--reverb", preset, "a.wav", "-o", "out.wav"]).expect(0, &[]);
        let (_, frames) = home.wave("out.wav");
        assert!(loudness(&frames[9900..12_000], 0) > 1e-3 && loudness(&frames[frames.len() - 4800..], 0) < 1e-4);
        frames.len()
    };
    assert!(tail("Concert-Hall") > 2 * tail("room"));
    home.ferral(&["play", "--reverb", "shed", "a.wav"]).expect(2, &["'shed'", "concerthall"]);
}

#[test]
fn a_bad_file_is_named_and_costs_nothing_else() {
    let home = Home::new();
    write_tone(&home, "a.wav", 48_000, 4800);
    fs::write(home.path("notes.txt"), "not a sound, and long enough to have been one").unwrap();
    home.ferral(&["play", "gone.ogg", "notes.txt", "a.wav", "-o", "out.wav"])
        .expect(1, &["gone.ogg", "notes.txt", "2 of 3"]);
    home.ferral(&["play", "gone.ogg", "-o", "out.wav"]).expect(1, &["nothing to play"]);
    home.ferral(&["play", "out.wav", "-o", "./out.wav"]).expect(1, &["also one of the files"]);
    fs::hard_link(home.path("out.wav"), home.path("link.wav")).unwrap();
    home.ferral(&["play", "out.wav", "-o", "link.wav"]).expect(1, &["also one of the files"]);
    assert_eq!(home.wave("out.wav").1.len(), 4800);
    home.ferral(&["play", "a.wav", "-o", "no/such.wav"]).expect(1, &["cannot write \"no/such.wav\""]);
    home.ferral(&["play", "a.wav", "-o", "/dev/full"]).expect(1, &["No space"]);
    home.ferral(&["play", "a.wav", "--device", "Gramophone"]).expect(1, &["Gramophone"]);
}

#[test]
fn an_output_hears_it_all_and_only_a_terminal_gets_the_bar() {
    let home = Home::new();
    write_tone(&home, "a.wav", 48_000, 24_000);
    let mut on_terminal = home.command("script", &["-qec", "stty cols 80 rows 24; ./ferral play a.wav", "/dev/null"]);
    let ran = Ran::from(on_terminal.env("TERM", "xterm").env("FERRAL_RECORD", "heard.wav").output().unwrap());
    expect_all(&ran.expect(0, &[]).out, &["a.wav", "0:00 / 0:00 [|||||||||||||   ] -12 dB"]);
    let (_, frames) = home.wave("heard.wav");
    assert!((23_000..24_500).contains(&frames.iter().filter(|frame| frame[0].abs() > 0.01).count()));
    assert_eq!(home.ferral(&["play", "a.wav"]).expect(0, &[]).errors, "");
}
