//! Decodes files that `sox` and `oggenc` write, and expects what `sox` and `oggdec` make of them.

#![cfg(unix)]

use ferral_dsp::pcm::Channels;
use ferral_io::files::{FileError, SoundFile};
use std::io::{Cursor, Write};
use std::process::{Command, Stdio};
use symphonia_core::checksum::Crc32;
use symphonia_core::io::Monitor;

/// What a shell script prints, run in an empty folder with `input` in the file `in`.
fn shell(script: &str, input: &[u8]) -> Vec<u8> {
    let script = format!(r#"set -e; d=$(mktemp -d); trap 'rm -r "$d"' EXIT; cd "$d"; cat >in; {script}"#);
    let mut child =
        Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{script} failed: sox and vorbis-tools are needed");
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
        assert!(read(&mut file, 700) == all[target * width..all.len().min((target + 700) * width)], "at {target}");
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
        let mut sum = Crc32::new(0);
        page[22..26].fill(0);
        sum.process_buf_bytes(page);
        page[22..26].copy_from_slice(&sum.crc().to_le_bytes());
    }
    pages.concat()
}

#[test]
fn wav_of_every_encoding_agrees_with_sox() {
    let encodings =
        ["-b 8", "-b 16", "-b 24", "-e signed -b 32", "-e float -b 32", "-e float -b 64", "-e u-law", "-e a-law"];
    for (encoding, channels) in encodings.into_iter().flat_map(|encoding| [1, 2, 6].map(|count| (encoding, count))) {
        for header in ["wav", "wavpcm"] {
            let file = wav(channels, 9001, &format!("{encoding} -t {header}"));
            assert_close(&decoded(&file), &by_sox(&file), 0.01, &format!("{encoding} {channels} {header}"));
        }
    }
}

#[test]
fn adpcm_wav_agrees_with_sox_and_is_cut_to_its_length() {
    for (encoding, channels) in [("ima-adpcm", 1), ("ima-adpcm", 2), ("ms-adpcm", 1), ("ms-adpcm", 2)] {
        let file = wav(channels, 9001, &format!("-e {encoding} -t wav"));
        assert_close(&decoded(&file), &by_sox(&file)[..9001 * channels], 0.01, encoding);
    }
}

#[test]
fn extra_chunks_and_unset_lengths_change_nothing() {
    let plain = wav(2, 3000, "-b 16 -t wav");
    let (fmt, data, odd) = (&plain[12..36], &plain[36..], chunk(b"LIST", b"odd"));
    let sized = |size: u32| [b"RIFF", &size.to_le_bytes()[..], &plain[8..40], &size.to_le_bytes(), &data[8..]].concat();
    let ds64 = chunk(b"ds64", bytemuck::cast_slice(&[0u64, 12000, 3000]));
    let forms = [
        riff(&[&odd, fmt, &odd, data, &odd]),
        riff(&[fmt, &odd[..11], data]),
        riff(&[data, fmt]),
        [&b"ID3\x04\0\0\0\0\x01\x02"[..], &[0; 130], &plain, b"TAG and more"].concat(),
        [&b"RF64\xFF\xFF\xFF\xFFWAVE"[..], &ds64, &sized(u32::MAX)[12..], &odd].concat(),
        sized(0),
        sized(u32::MAX),
        shell("tail -c +45 in | sox -V1 -t s16 -r 44100 -c 2 - -t wav - | cat", &plain),
    ];
    for (at, form) in forms.iter().enumerate() {
        assert!(decoded(form) == decoded(&plain), "form {at}");
    }
    assert_eq!(decoded(&riff(&[fmt, &chunk(b"data", &[]), &odd])), []);
    assert!(decoded(&plain[..44 + 4003]) == decoded(&plain)[..2000]);
}

#[test]
fn loop_tags_are_read_and_kept_within_the_file() {
    let plain = wav(1, 3000, "-b 16 -t wav");
    let looped = |first: u32, last: u32| {
        let smpl = chunk(b"smpl", bytemuck::cast_slice(&[0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0]));
        open(&riff(&[&plain[12..], &smpl])).unwrap().info().loop_points.clone()
    };
    assert_eq!([looped(10, 99), looped(10, 3000), looped(5000, 6000)], [Some(10..100), Some(10..3000), None]);
    assert_eq!(looped(10, 0), Some(10..3000));
    let picture = format!("-c COVER={} -c LOOPSTART=100 -c LOOPLENGTH=2000", "x".repeat(100_000));
    assert_eq!(open(&ogg(1, 3000, &picture)).unwrap().info().loop_points, Some(100..2100));
}

#[test]
fn an_amb_file_is_b_format() {
    assert!(matches!(open(&wav(4, 100, "-b 16 -t amb")).unwrap().info().channels, Channels::Ambisonic(_)));
}

#[test]
fn vorbis_agrees_with_oggdec() {
    let cases = [(1, 200_000, "-q 4"), (2, 200_000, "-q 10"), (2, 90_000, "-q -1"), (1, 90_000, "--resample 8000")];
    for (channels, frames, options) in cases.into_iter().chain([(2, 1, ""), (1, 700, ""), (2, 30_000, "--skeleton")]) {
        let file = ogg(channels, frames, options);
        assert_close(&decoded(&file), &by_oggdec(&file), 1.0, options);
    }
    assert_eq!(decoded(&ogg(2, 0, "")), []);
}

#[test]
fn surround_vorbis_comes_back_in_the_order_of_its_wav() {
    for channels in 3..=8 {
        let (ours, source) = (decoded(&ogg(channels, 9000, "-q 10")), decoded(&wav(channels, 9000, "-b 16 -t wavpcm")));
        let width = ours.len() / 9000;
        // Between the bursts, and but for the LFE channel, which the encoder filters.
        let calm = |all: &[f32]| {
            (1500 * width..4000 * width).filter(|at| at % width != 3).map(|at| all[at]).collect::<Vec<_>>()
        };
        assert_close(&calm(&ours), &calm(&source), 1500.0, &format!("{channels} channels"));
    }
}

#[test]
fn chained_streams_play_as_one() {
    let parts = [ogg(2, 60_000, "-s 1 -q 8"), ogg(2, 0, "-s 2"), ogg(2, 777, "-s 3 -q 0"), ogg(2, 50_000, "-s 4")];
    let chain = parts.concat();
    assert_close(&decoded(&chain), &by_oggdec(&[&parts[0][..], &parts[2], &parts[3]].concat()), 1.0, "chain");
    let twice = [&parts[0][..], b"TAG Of Other Origin", &parts[0], &[0; 99]].concat();
    assert!(decoded(&twice) == decoded(&parts[0]).repeat(2));
    assert!(refusal(&[ogg(1, 99, ""), ogg(2, 99, "")].concat()).contains("changes its rate or channels"));
}

#[test]
fn a_stream_may_start_late_or_trimmed() {
    let file = ogg(2, 100_000, "-q 8");
    for shift in [1_000_000i64, -300] {
        let mut pages = pages(&file);
        for page in &mut pages[2..] {
            let granule = i64::from_le_bytes(page[6..14].try_into().unwrap()) + shift;
            page[6..14].copy_from_slice(&granule.to_le_bytes());
        }
        assert!(decoded(&sealed(pages)) == decoded(&file)[2 * (-shift).max(0) as usize..], "shifted by {shift}");
    }
    let cut = decoded(&file[..file.len() / 2]);
    assert!(cut.len() > 50_000 && decoded(&file).starts_with(&cut));
}

#[test]
fn a_broadcast_may_be_joined_at_any_page() {
    let file = ogg(2, 100_000, "-q 8");
    let (whole, mut pages) = (decoded(&file), pages(&file));
    pages.drain(2..5);
    let joined = decoded(&pages.concat());
    assert!(joined.len() > 50_000 && whole.ends_with(&joined));

    // The same, where the page starts with the last ten bytes of a packet.
    let page = &mut pages[2];
    let body = 27 + usize::from(page[26]);
    page.splice(body..body, [0; 10]);
    page.insert(27, 10);
    (page[5], page[26]) = (1, page[26] + 1);
    assert!(decoded(&sealed(pages)) == joined);
}

#[test]
fn a_stream_that_is_cut_short_may_be_followed_by_a_tag_or_by_another() {
    let (file, next) = (ogg(2, 100_000, "-s 1 -q 8"), ogg(2, 30_000, "-s 2"));
    let cut = &file[..pages(&file)[..6].concat().len() - 50];
    let alone = decoded(cut);
    assert!(alone.len() > 10_000 && decoded(&[cut, b"TAG", &[0; 125]].concat()) == alone);
    assert!(decoded(&[cut, &next].concat()) == [alone, decoded(&next)].concat());
}

#[test]
fn a_refusal_names_its_cause() {
    let (plain, vorbis) = (wav(1, 100, "-b 16 -t wav"), ogg(2, 100_000, "-q 8"));
    let edited = |edit: &dyn Fn(&mut Vec<Vec<u8>>)| {
        let mut pages = pages(&vorbis);
        edit(&mut pages);
        sealed(pages)
    };
    let cases = [
        (Vec::new(), "empty"),
        (b"<html>".to_vec(), "neither WAV nor Ogg"),
        (wav(1, 100, "-t flac"), "FLAC"),
        (wav(1, 100, "-B -b 16 -t wav"), "big-endian"),
        (wav(1, 100, "-e gsm -t wav"), "WAV format 0x31"),
        (wav(9, 100, "-t wav"), "9 channels"),
        (plain[..30].to_vec(), "no whole `fmt` chunk"),
        (plain[..36].to_vec(), "no `data` chunk"),
        ([&plain[..24], &[0; 4], &plain[28..]].concat(), "0 Hz"),
        (vorbis[..1000].to_vec(), "ends within its Vorbis headers"),
        ([&vorbis[..9000], &[!vorbis[9000]], &vorbis[9001..]].concat(), "checksum"),
        ([&vorbis[..9000], b"!", &vorbis[9000..]].concat(), "page is missing"),
        (edited(&|pages| drop(pages.remove(4))), "page is missing"),
        (edited(&|pages| pages[0][28..36].copy_from_slice(b"OpusHead")), "Ogg Opus"),
        (edited(&|pages| pages[0][39] = 0), "0 channels"),
        (edited(&|pages| pages.last_mut().unwrap()[8] += 9), "frames fewer than it claims"),
        (edited(&|pages| pages.last_mut().unwrap()[10] = 9), "2 GiB"),
    ];
    for (file, cause) in cases {
        assert!(refusal(&file).contains(cause), "{:?} does not mention {cause:?}", refusal(&file));
    }
}

#[test]
fn any_damage_is_played_or_refused() {
    let mut state = 7u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let vorbis = pages(&[ogg(2, 9000, "-s 1"), ogg(2, 3000, "-s 2")].concat());
    let wavs = ["-b 24", "-e ima-adpcm", "-e ms-adpcm", "-e float"].map(|form| wav(2, 3000, &format!("{form} -t wav")));
    let mut refused = 0;
    for turn in 0..2000 {
        let mut parts = if turn % 2 == 0 { vorbis.clone() } else { vec![wavs[below(4)].clone()] };
        for _ in 0..=below(3) {
            let chosen = below(parts.len());
            let reach = parts[chosen].len().min([64, usize::MAX][below(2)]);
            parts[chosen][below(reach)] = [0, 255, below(256) as u8][below(3)];
        }
        let played = open(&if turn % 2 == 0 { sealed(parts) } else { parts.concat() }).and_then(|mut file| {
            if file.info().frames < 100_000 {
                _ = file.load();
            }
            let mut samples = vec![0.0f32; 30_000];
            file.read(&mut samples)?;
            file.seek(file.info().frames / 2);
            file.read(&mut samples[..5000]).map(|_| samples)
        });
        refused += usize::from(played.is_err());
        assert!(played.iter().flatten().all(|sample| sample.is_finite()));
    }
    assert!((200..1800).contains(&refused), "{refused} were refused");
}
