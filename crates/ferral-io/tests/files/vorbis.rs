//! Ogg Vorbis against `oggdec`, and what all Ogg files have in common.

use super::*;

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
fn a_seek_into_a_long_page_finds_the_samples_that_playing_does() {
    // ffmpeg puts a second of sound on each page, and at its lowest quality libvorbis has blocks of 4,096 frames.
    for options in ["-q -1", "-q 6"] {
        let file = ffmpeg(&ogg(2, 150_000, options), "-c copy -f ogg");
        let all = decoded(&file);
        assert_close(&all, &by_oggdec(&file), 1.0, options);
        let file = open(&file).unwrap();
        for target in (0..148_000).step_by(331) {
            let mut reader = file.fork();
            reader.seek(target as u64);
            assert!(read(&mut reader, 1000) == all[2 * target..][..2000], "{options}: a seek to {target}");
        }
    }
}

#[test]
fn surround_vorbis_comes_back_in_the_order_of_its_wav() {
    for channels in 3..=8 {
        let (ours, source) = (decoded(&ogg(channels, 9000, "-q 10")), decoded(&wav(channels, 9000, "-b 16 -t wavpcm")));
        assert_same_channels(&ours, &source, 9000, &format!("{channels} channels"));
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
