//! MP3 against `mpg123`.

use super::*;

fn lame(channels: usize, frames: usize, options: &str) -> Vec<u8> {
    shell(&format!("lame --quiet {options} in out; cat out"), &wav(channels, frames, "-b 16 -t wav"))
}

fn by_mpg123(file: &[u8]) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(&shell("mpg123 -q -e f32 -s in", file))
}

#[test]
fn lames_files_agree_with_mpg123_and_have_the_length_of_their_source() {
    let cases = [(2, 150_001, "-V 2"), (1, 90_000, "-b 64"), (2, 90_000, "-b 320 -p"), (2, 1, ""), (1, 700, "-V 5")];
    let free = [(2, 90_000, "--freeformat -b 100"), (2, 90_000, "--freeformat -b 640"), (1, 700, "--freeformat -b 70")];
    for (channels, frames, options) in cases.into_iter().chain(free) {
        let file = lame(channels, frames, &format!("--resample 44.1 {options}"));
        let ours = decoded(&file);
        assert_eq!(ours.len(), frames * channels, "{options}");
        assert_close(&ours, &by_mpg123(&file), 0.25, options);
    }
}

#[test]
fn other_rates_layers_and_encoders_agree_with_mpg123() {
    let source = wav(2, 90_000, "-b 16 -t wav");
    let files = [
        lame(2, 90_000, "-t -V 4"),
        lame(2, 90_000, "-t -b 32 --resample 48"),
        lame(2, 200_000, "-b 16 --resample 24"),
        lame(1, 90_000, "-V 6 --resample 22.05"),
        lame(2, 90_000, "-V 6 --resample 8"),
        ffmpeg(&source, "-q:a 3 -f mp3"),
        ffmpeg(&source, "-q:a 3 -f mp3 -"),
        ffmpeg(&source, "-f mp2"),
        ffmpeg(&source, "-ar 16000 -ac 1 -b:a 48k -f mp2"),
    ];
    for (at, file) in files.iter().enumerate() {
        assert_close(&decoded(file), &by_mpg123(file), 0.25, &format!("file {at}"));
    }
    // At the lowest bit rate, the bit reservoir reaches back furthest. mpg123 and ffmpeg differ there.
    let lowest = lame(2, 200_000, "-b 8 --resample 24");
    assert_close(&decoded(&lowest), &decoded(&ffmpeg(&lowest, "-c pcm_f32le -f wav")), 0.25, "8 kbit/s");
    assert!(decoded(&ffmpeg(&files[0], "-c copy -f wav")) == decoded(&files[0]));
}

#[test]
fn tags_covers_and_junk_change_no_sample() {
    let source = wav(2, 30_000, "-b 16 -t wav");
    let plain = lame(2, 30_000, "-V 2");
    let cover = shell(&format!("{COVER}; cat cover.png"), &[]);
    let forms = [
        shell(&format!("{COVER}; lame --quiet -V 2 --tt Title --ti cover.png in out; cat out"), &source),
        [&b"ID3\x03\0\0\0\0\0\x02\0\0"[..], b"ID3\x04\0\0\0\0\0\x01\0", &[0; 999], &plain].concat(),
        [&cover[100..9000], &plain].concat(),
        [&plain[..], b"APETAGEX", &cover, b"LYRICSBEGIN", b"TAG", &[0; 125]].concat(),
        [&plain[..], &[0; 5000]].concat(),
    ];
    for (at, form) in forms.iter().enumerate() {
        assert!(decoded(form) == decoded(&plain), "form {at}");
    }
}

#[test]
fn loop_tags_are_read_from_each_version_of_id3() {
    let source = wav(1, 9000, "-b 16 -t wav");
    let tags = "-metadata LOOPSTART=100 -metadata LoopLength=2000";
    let options = "--ti cover.png --id3v2-utf16 --tv TXXX=LOOPSTART=100 --tv TXXX=LOOP_END=2100";
    let files = [
        ffmpeg(&source, &format!("{tags} -id3v2_version 3 -f mp3")),
        ffmpeg(&source, &format!("{tags} -id3v2_version 4 -f mp3")),
        shell(&format!("{COVER}; lame --quiet {options} in out; cat out"), &source),
        [&b"ID3\x02\0\0\0\0\0\x27TXX\0\0\x0E\0LOOPSTART\x00100TXX\0\0\x0D\0LOOPEND\x002100"[..], &lame(1, 9000, "")]
            .concat(),
    ];
    for (at, file) in files.iter().enumerate() {
        assert_eq!(loop_points(file), Some(100..2100), "file {at}");
    }
}

#[test]
fn the_comment_of_itunes_makes_a_file_gapless_if_it_adds_up() {
    let (gapless, bare) = (lame(2, 30_000, "-b 128"), lame(2, 30_000, "-t -b 128"));
    let padding = decoded(&bare).len() / 2 - 576 - 30_000;
    let tagged = |frames: usize| {
        let text = format!("\0engiTunSMPB\0 00000000 00000240 {padding:08X} {frames:016X}{}\0", " 00000000".repeat(8));
        let field = [&b"COM\0\0"[..], &[text.len() as u8], text.as_bytes()].concat();
        [&b"ID3\x02\0\0\0\0"[..], &[field.len() as u8 >> 7, field.len() as u8 & 0x7F], &field, &bare].concat()
    };
    assert!(decoded(&tagged(30_000)) == decoded(&gapless));
    assert!(decoded(&tagged(29_000)) == decoded(&bare));
}

#[test]
fn files_that_were_cut_or_joined_play() {
    let (file, bare) = (lame(2, 90_000, "-V 2"), lame(2, 90_000, "-t -V 2"));
    let cut = decoded(&file[..file.len() / 2]);
    assert!(cut.len() > 70_000 && decoded(&file).starts_with(&cut));

    let joined_late = decoded(&bare[bare.len() / 2..]);
    assert!(joined_late.len() > 70_000 && decoded(&bare).ends_with(&joined_late[20_000..]));

    let mono = lame(1, 30_000, "-t --tt Title --add-id3v2");
    let both = decoded(&[&bare[..], &mono].concat());
    let doubled: Vec<f32> = decoded(&mono).iter().flat_map(|&sample| [sample; 2]).collect();
    assert_eq!(both.len(), decoded(&bare).len() + doubled.len());
    assert!(both.starts_with(&decoded(&bare)) && both.ends_with(&doubled[9000..]));
}

#[test]
fn damage_is_named() {
    let file = lame(2, 90_000, "-b 128 --resample 48");
    // Each packet has 384 bytes, and its side information follows its header.
    let cases = [
        ([&file[..9000], &[0; 2000], &file[11_000..]].concat(), "MPEG frames are missing at byte 9216"),
        ([&file[..9000], &file[10_000..]].concat(), "MPEG frames are missing"),
        ([&file[..3844], &[0xFF; 32], &file[3876..]].concat(), "frame at byte 3840 cannot be decoded"),
        ([&file[..], &lame(2, 9000, "--resample 32")].concat(), "changes its rate"),
    ];
    for (file, cause) in cases {
        assert!(refusal(&file).contains(cause), "{:?} does not mention {cause:?}", refusal(&file));
    }
}
