//! Decodes files that the usual encoders write, and expects what the usual decoders make of them.

#![cfg(unix)]

mod damage;
mod flac;
mod mp3;
mod opus;
mod vorbis;
mod wav;

use ferral_dsp::pcm::Channels;
use ferral_io::files::{FileError, SoundFile};
use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

/// What a shell script prints, run in an empty folder with `input` in the file `in`.
fn shell(script: &str, input: &[u8]) -> Vec<u8> {
    let script = format!(r#"set -e; d=$(mktemp -d); trap 'rm -r "$d"' EXIT; cd "$d"; cat >in; {script}"#);
    let mut child =
        Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{script} failed: the Makefile's TEST_PACKAGES are needed");
    output.stdout
}

/// Each channel has its own tone, and bursts of noise make a Vorbis encoder switch between its block sizes.
fn wav(channels: usize, frames: usize, options: &str) -> Vec<u8> {
    let mut state = 1u32;
    let sample = |at: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (frame, channel) = (at / channels, at % channels);
        let burst = if frame % 5000 < 600 { state as i32 as f32 / 8e9 } else { 0.0 };
        0.4 * (frame as f32 * 0.01 * (channel + 1) as f32).sin() + burst
    };
    let samples: Vec<f32> = (0..frames * channels).map(sample).collect();
    shell(
        &format!("sox -V1 -R -t f32 -r 44100 -c {channels} in {options} out; cat out"),
        bytemuck::cast_slice(&samples),
    )
}

fn ogg(channels: usize, frames: usize, options: &str) -> Vec<u8> {
    shell(&format!("oggenc -Q {options} -o out in; cat out"), &wav(channels, frames, "-b 16 -t wavpcm"))
}

/// What ffmpeg makes of a file. If `options` end in `-`, it writes to a pipe, and cannot go back to the header.
fn ffmpeg(file: &[u8], options: &str) -> Vec<u8> {
    let output = if options.ends_with(" -") { "| cat" } else { "out; cat out" };
    shell(&format!("ffmpeg -v fatal -i in {options} {output}"), file)
}

/// A script that writes `cover.png`: 270 KB of noise, in which anything may seem to be a header.
const COVER: &str = "sox -V1 -R -r 8000 -n -t u8 - synth 270000s whitenoise | \
                     ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 300x300 -i - cover.png";

fn loop_points(file: &[u8]) -> Option<std::ops::Range<u64>> {
    open(file).unwrap().info().loop_points.clone()
}

/// Expects the channels of `source` to be in the same places after lossy coding.
fn assert_same_channels(ours: &[f32], source: &[f32], frames: usize, case: &str) {
    let width = ours.len() / frames;
    // Between the bursts, and but for the LFE channel, which encoders filter.
    let is_full_range = |at: &usize| width < 6 || at % width != 3;
    let calm = |all: &[f32]| (1500 * width..4000 * width).filter(is_full_range).map(|at| all[at]).collect::<Vec<_>>();
    assert_close(&calm(ours), &calm(source), 1500.0, case);
}

fn by_sox(file: &[u8]) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(&shell("sox -V1 -t wav in -t f32 -", file))
}

fn by_oggdec(file: &[u8]) -> Vec<f32> {
    by_sox(&shell("oggdec -Q -o out in; cat out", file))
}

fn open(file: &[u8]) -> Result<SoundFile, FileError> {
    SoundFile::open(Cursor::new(file.to_vec()))
}

fn read(file: &mut SoundFile, frames: usize) -> Vec<f32> {
    let mut samples = vec![9.0; frames * file.info().channels.count()];
    let frames = file.read(&mut samples).unwrap();
    samples.truncate(frames * file.info().channels.count());
    samples
}

/// All the samples, having checked that a load and seeks find the same ones.
fn decoded(file: &[u8]) -> Vec<f32> {
    decoded_with_seeks_within(0.0, file)
}

fn decoded_with_seeks_within(steps_of_16_bits: f32, file: &[u8]) -> Vec<f32> {
    let mut file = open(file).unwrap();
    let (frames, width) = (file.info().frames as usize, file.info().channels.count());
    let all = read(&mut file, frames + 1);
    assert_eq!(all.len(), frames * width);
    let (clip, mut loaded) = (file.load().unwrap(), vec![0.0; frames]);
    for channel in 0..width {
        clip.read(channel, 0, &mut loaded);
        assert_close(&loaded, &all.iter().copied().skip(channel).step_by(width).collect::<Vec<_>>(), 1.0, "a load");
    }
    let mut file = file.fork();
    for target in (0..30).map(|turn| turn * 77_773 % (frames + 1)).chain([frames.saturating_sub(1), frames, 0]) {
        file.seek(target as u64);
        let wanted = &all[target * width..all.len().min((target + 700) * width)];
        assert_close(&read(&mut file, 700), wanted, steps_of_16_bits, &format!("a seek to {target}"));
    }
    all
}

fn assert_close(ours: &[f32], theirs: &[f32], steps_of_16_bits: f32, case: &str) {
    assert_eq!(ours.len(), theirs.len(), "{case}");
    let worst = ours.iter().zip(theirs).map(|(a, b)| 32768.0 * (a - b).abs()).fold(0.0, f32::max);
    assert!(worst <= steps_of_16_bits, "{case}: {worst} steps apart");
}

fn refusal(file: &[u8]) -> String {
    open(file).and_then(|file| file.load()).err().expect("the file should be refused").to_string()
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes()[..], body, &[0][..body.len() % 2]].concat()
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// Cuts an Ogg file into its pages.
fn pages(mut file: &[u8]) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| {
        let lacing = &file.get(27..)?[..file[26].into()];
        file.split_off(..27 + lacing.iter().map(|&size| 1 + usize::from(size)).sum::<usize>()).map(<[u8]>::to_vec)
    })
    .collect()
}

/// Joins pages that were edited, with their checksums made right.
fn sealed(mut pages: Vec<Vec<u8>>) -> Vec<u8> {
    for page in &mut pages {
        page[22..26].fill(0);
        let sum = !crc::Crc::<u32>::new(&crc::CRC_32_CKSUM).checksum(page);
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
    pages.concat()
}

#[test]
fn a_sound_inside_a_pack_is_read_as_it_is_alone() {
    let source = wav(2, 20_000, "-b 16 -t wav");
    let kinds = ["-f wav -", "-f w64", "-f ogg -c libvorbis", "-f opus", "-f flac -", "-f mp3"];
    for (kind, file) in kinds.map(|kind| (kind, ffmpeg(&source, kind))) {
        let pack = [&b"pak"[..], &file, &file, &file].concat();
        let size = file.len() as u64;
        let part = |offset: u64, size: u64| SoundFile::open_range(Cursor::new(pack.clone()), offset, size);
        for offset in [3, 3 + size, 3 + 2 * size] {
            assert!(
                read(&mut part(offset, size).unwrap(), 99_999) == read(&mut open(&file).unwrap(), 99_999),
                "{kind}"
            );
        }
        for (offset, size) in [(4 + 2 * size, size), (u64::MAX, 2), (0, u64::MAX)] {
            assert!(part(offset, size).is_err_and(|error| error.to_string().contains("pass its end")));
        }
    }
}
