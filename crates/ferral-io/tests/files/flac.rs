//! FLAC against the files that it was made from, which is what `flac -d` gives back.

use super::*;

fn flac(wav: &[u8], options: &str) -> Vec<u8> {
    shell(&format!("flac --totally-silent {options} -o out in; cat out"), wav)
}

#[test]
fn every_sample_comes_back() {
    let cases = [
        (2, 100_001, "-b 16", "-8"),
        (1, 50_000, "-b 16", "-0 --no-seektable --no-padding"),
        (2, 50_000, "-b 24", ""),
        (1, 9000, "-e signed -b 32", ""),
        (2, 9000, "-b 8", "--blocksize 192"),
        (2, 9000, "-b 16 -r 11111", "--lax --blocksize 17"),
        (2, 140_000, "-b 16", "--lax --blocksize 65535 -l 32"),
        (2, 1, "-b 16", ""),
        (2, 50_000, "-b 16", "--ogg"),
        (6, 50_000, "-b 24", "--ogg"),
    ];
    for (channels, frames, form, options) in cases {
        let source = wav(channels, frames, &format!("{form} -t wav"));
        let file = flac(&source, options);
        assert!(decoded(&file) == decoded(&source), "{form} {options}");
        assert_eq!(open(&file).unwrap().info(), open(&source).unwrap().info());
    }
}

#[test]
fn ffmpegs_files_come_back_even_from_a_pipe_which_leaves_no_length() {
    let source = wav(2, 50_001, "-b 16 -t wav");
    for options in ["-f flac", "-f flac -", "-compression_level 12 -f flac -", "-c flac -f ogg"] {
        assert!(decoded(&ffmpeg(&source, options)) == decoded(&source), "{options}");
    }
    assert_eq!(decoded(&ffmpeg(&wav(2, 0, "-b 16 -t wav"), "-f flac")), []);
}

#[test]
fn surround_comes_back_in_the_order_of_its_wav() {
    for channels in 3..=8 {
        let source = wav(channels, 5000, "-b 16 -t wavpcm");
        assert!(decoded(&flac(&source, "--channel-map=none")) == decoded(&source), "{channels} channels");
    }
    // FLAC keeps a layout that is not its usual one in a tag.
    let source = ffmpeg(&wav(3, 5000, "-b 16 -t wavpcm"), "-af channelmap=channel_layout=2.1 -f wav");
    assert!(decoded(&ffmpeg(&source, "-f flac")) == decoded(&source));
    assert!(decoded(&source) != decoded(&wav(3, 5000, "-b 16 -t wavpcm")));
}

#[test]
fn tags_and_covers_change_no_sample() {
    let source = wav(2, 20_000, "-b 16 -t wav");
    let options = "--picture cover.png -T LOOPSTART=100 -T LOOPEND=2100";
    let tagged = shell(&format!("{COVER}; flac --totally-silent {options} -o out in; cat out"), &source);
    assert_eq!(loop_points(&tagged), Some(100..2100));
    assert_eq!(loop_points(&flac(&source, "--ogg -T LOOPSTART=7")), Some(7..20_000));
    let cover = shell(&format!("{COVER}; cat cover.png"), &[]);
    for file in [tagged, ffmpeg(&source, "-f flac -")] {
        let wrapped =
            [&b"ID3\x04\0\0\0\0\x01\x02"[..], &[0; 130], &file, b"APETAGEX", &cover, b"TAG", &[0; 125]].concat();
        assert!(decoded(&wrapped) == decoded(&source));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_plays_its_whole_blocks() {
    let source = wav(2, 3000, "-b 16 -t wav");
    let (file, whole) = (flac(&source, "--no-padding --blocksize 256"), decoded(&source));
    let mut longest = 0;
    for size in (200..file.len()).step_by(7) {
        let cut = read(&mut open(&file[..size]).unwrap(), 3000);
        assert!(whole.starts_with(&cut) && cut.len() >= longest && cut.len().is_multiple_of(512), "cut at {size}");
        longest = cut.len();
    }
    assert_eq!(longest, 2 * 2816);
}

#[test]
fn damage_to_the_last_block_is_never_played() {
    let source = wav(2, 8192, "-b 24 -t wav");
    let (file, whole) = (flac(&source, "--no-padding --blocksize 4096"), decoded(&source));
    for at in (file.len() - 4000..file.len()).step_by(13) {
        let mut damaged = file.clone();
        damaged[at] ^= 1;
        // A block that no longer decodes looks like one that was cut short, and is left out.
        if let Ok(mut damaged) = open(&damaged) {
            assert!(read(&mut damaged, 8192) == whole[..2 * 4096], "damage at byte {at}");
        }
    }
}

#[test]
fn damage_is_refused_when_the_file_is_opened() {
    let source = wav(2, 50_000, "-b 16 -t wav");
    let file = flac(&source, "--no-padding");
    let flipped = |at: usize| [&file[..at], &[!file[at]], &file[at + 1..]].concat();
    let cases = [
        (flipped(9000), "fails its checksum"),
        (flipped(file.len() - 1), "fails its checksum"),
        ([&file[..9000], &file[20_000..]].concat(), "fails its checksum"),
        ([&file[..9000], &[0; 200_000], &file[9000..]].concat(), "fails its checksum"),
        (flipped(4), "no whole STREAMINFO"),
        (file[..60].to_vec(), "ends within its FLAC metadata"),
        (flac(&wav(2, 100, "-e signed -b 32 -t wav"), ""), "stereo FLAC with 32-bit samples"),
    ];
    for (file, cause) in cases {
        let refusal = open(&file).err().expect(cause).to_string();
        assert!(refusal.contains(cause), "{refusal:?} does not mention {cause:?}");
    }
}
