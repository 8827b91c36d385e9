//! WAV and its relatives, against `sox`.

use super::*;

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
fn rifx_and_wave64_hold_what_riff_does() {
    let encodings = ["-b 8", "-b 16", "-b 24", "-e signed -b 32", "-e float -b 32", "-e float -b 64", "-e u-law"];
    for (encoding, channels) in encodings.into_iter().flat_map(|encoding| [1, 6].map(|count| (encoding, count))) {
        let riff = wav(channels, 3001, &format!("{encoding} -t wav"));
        // sox scales the doubles of a Wave64 file wrongly.
        for container in
            ["-B -t wav", "-t w64"].into_iter().filter(|kind| (encoding, *kind) != (encodings[5], "-t w64"))
        {
            let file = shell(&format!("sox -V1 -D -t wav in {container} out; cat out"), &riff);
            assert!(!file.starts_with(b"RIFF"));
            assert_close(&decoded(&file), &decoded(&riff), 0.01, &format!("{encoding} {channels} {container}"));
        }
    }
    for encoding in ["ima-adpcm", "ms-adpcm"] {
        let [little, big] = ["-L", "-B"].map(|order| decoded(&wav(2, 3001, &format!("-e {encoding} {order} -t wav"))));
        assert!(little == big, "{encoding}");
    }
    let riff = wav(6, 3000, "-b 24 -t wav");
    for options in
        ["-c pcm_f64le -f w64", "-c pcm_s24le -f w64", "-c pcm_s24le -f w64 -", "-c pcm_s24le -f wav -rf64 always"]
    {
        assert!(decoded(&ffmpeg(&riff, options)) == decoded(&riff), "{options}");
    }
}

#[test]
fn samples_of_24_bits_in_4_bytes_may_be_at_either_end() {
    for source_bits in [16, 24] {
        let wanted = [vec![0.0; 9000], decoded(&wav(2, 3000, &format!("-b {source_bits} -t wav")))].concat();
        let fmt = chunk(b"fmt ", bytemuck::cast_slice(&[1u16, 2, 8000, 0, 64000, 0, 8, 24]));
        let packings: [fn(i32) -> i32; 3] = [|sample| sample << 8, |sample| sample, |sample| sample & 0xFF_FFFF];
        for pack in packings {
            let words: Vec<i32> = wanted.iter().map(|sample| pack((sample * 8_388_608.0) as i32)).collect();
            assert!(decoded(&riff(&[&fmt, &chunk(b"data", bytemuck::cast_slice(&words))])) == wanted);
        }
    }
}
