//! Ogg Opus against `opusdec`.

use super::*;

/// The samples of `wav`, taken to be at 48 kHz, so that nothing is resampled.
fn source(channels: usize, frames: usize) -> Vec<u8> {
    shell(&format!("sox -V1 -t s16 -r 48000 -c {channels} in -t wav out; cat out"), &wav(channels, frames, "-t s16"))
}

fn opusenc(channels: usize, frames: usize, options: &str) -> Vec<u8> {
    shell(&format!("opusenc --quiet {options} in out; cat out"), &source(channels, frames))
}

fn by_opusdec(file: &[u8]) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(&shell("opusdec --quiet --float --rate 48000 in out; cat out", file))
}

/// The decoder's state after a seek comes near to what it would have been, but is never quite the same.
fn decoded_opus(file: &[u8]) -> Vec<f32> {
    decoded_with_seeks_within(1.0, file)
}

#[test]
fn music_agrees_with_opusdec_and_has_the_length_of_its_source() {
    let cases = [
        (2, 150_001, "--bitrate 128"),
        (1, 100_000, "--bitrate 64 --hard-cbr --framesize 2.5"),
        (2, 100_000, "--bitrate 256 --framesize 60"),
        (2, 1, ""),
        (1, 700, ""),
    ];
    for (channels, frames, options) in cases {
        let file = opusenc(channels, frames, &format!("--music {options}"));
        let ours = decoded_opus(&file);
        assert_eq!(ours.len(), frames * channels, "{options}");
        assert_close(&ours, &by_opusdec(&file), 0.1, options);
    }
    assert_eq!(decoded_opus(&opusenc(2, 0, "")), []);
}

#[test]
fn speech_agrees_with_opusdec() {
    for (channels, options) in [(1, "--bitrate 8 --framesize 60"), (2, "--bitrate 14"), (1, "--bitrate 24")] {
        let file = opusenc(channels, 100_000, &format!("--speech {options}"));
        // Speech is predicted from its last pitch period, so a held tone keeps a trace of where decoding began.
        assert_close(&decoded_with_seeks_within(3000.0, &file), &by_opusdec(&file), 0.1, options);
    }
}

#[test]
fn a_file_from_another_rate_plays_at_48_khz_with_the_gain_of_its_header() {
    let file = shell("opusenc --quiet in out; cat out", &wav(2, 44_100, "-b 16 -t wav"));
    let info = open(&file).unwrap().info().clone();
    assert_eq!((info.rate, info.frames), (48_000, 48_000));
    let mut pages = pages(&file);
    pages[0][44..46].copy_from_slice(&(-6 * 256i16).to_le_bytes());
    let quieter = sealed(pages);
    assert_close(&decoded_opus(&quieter), &by_opusdec(&quieter), 0.1, "gain");
    assert!(decoded_opus(&quieter) != decoded_opus(&file));
}

/// A master that is clipped at full scale, which lossy coding overshoots.
fn loud_opus(channels: usize, options: &str) -> Vec<u8> {
    shell(
        &format!("sox -V1 -R -v 4 -t wav in loud.wav; opusenc --quiet {options} loud.wav -"),
        &source(channels, 96_000),
    )
}

#[test]
fn a_loud_master_keeps_its_overshoots() {
    for (channels, options) in [(2, "--bitrate 128"), (1, "--bitrate 64 --framesize 60")] {
        let mut pages = pages(&loud_opus(channels, &format!("--music {options}")));
        let ours = read(&mut open(&pages.concat()).unwrap(), 96_000);
        assert!(ours.iter().any(|sample| sample.abs() > 1.05), "{options}");
        pages[0][44..46].copy_from_slice(&(-12 * 256i16).to_le_bytes());
        let quieter = sealed(pages);
        // The pitch filter rings on a held tone for longer than a seek's pre-roll.
        assert_close(&decoded_with_seeks_within(4.0, &quieter), &by_opusdec(&quieter), 0.1, options);
    }
}

#[test]
fn a_stream_may_change_between_music_and_speech() {
    // With a page for each packet, music and speech can take turns of 0.7 seconds.
    let paged = |options| pages(&ffmpeg(&loud_opus(1, options), "-c copy -fflags +bitexact -page_duration 1 -f opus"));
    let (mut pages, speech) = (paged("--music --bitrate 64"), paged("--speech --bitrate 8"));
    pages[37..72].clone_from_slice(&speech[37..72]);
    pages[0][44..46].copy_from_slice(&(-12 * 256i16).to_le_bytes());
    let file = sealed(pages);
    let (ours, theirs) = (read(&mut open(&file).unwrap(), 96_000), by_opusdec(&file));
    // The 5 ms that bridge a change are made up by the decoder, and the packet after speech is clipped.
    for part in [0..33_000, 33_600..66_800, 68_000..96_000] {
        assert_close(&ours[part.clone()], &theirs[part.clone()], 0.1, &format!("{part:?}"));
    }
}

#[test]
fn surround_comes_back_in_the_order_of_its_wav() {
    for channels in 3..=8 {
        let (wav, bit_rate) = (source(channels, 9000), 200 * channels);
        // Long packets hold several frames, whose sizes vary or do not.
        let sizes = ["--framesize 20", "--framesize 40", "--framesize 60 --hard-cbr", "--framesize 40 --hard-cbr"];
        let file = opusenc(channels, 9000, &format!("--bitrate {bit_rate} {}", sizes[channels % 4]));
        assert_same_channels(&decoded_opus(&file), &decoded(&wav), 9000, &format!("{channels} channels"));
    }
}

#[test]
fn ffmpegs_own_tables_of_streams_are_followed() {
    let cases =
        [(6, "-channel_layout 5.1"), (7, "-frame_duration 120"), (8, "-frame_duration 60"), (4, "-mapping_family 255")];
    for (channels, options) in cases {
        let wav = source(channels, 9000);
        let file = ffmpeg(&wav, &format!("{options} -b:a {}k -f opus", 200 * channels));
        assert_close(&decoded_opus(&file), &decoded(&ffmpeg(&file, "-c pcm_f32le -f wav")), 4.0, options);
    }
}

#[test]
fn mapping_family_2_is_ambisonic() {
    let discrete = ffmpeg(&source(4, 9000), "-mapping_family 255 -f opus");
    let mut pages = pages(&discrete);
    pages[0][46] = 2;
    let file = sealed(pages);
    assert!(matches!(open(&file).unwrap().info().channels, Channels::Ambisonic(field) if field.order == 1));
    assert!(decoded_opus(&file) == decoded_opus(&discrete));
}

/// Encodes the 48 kHz samples of the file `in` with libopus itself, since neither opusenc nor ffmpeg knows family 3.
/// It writes a page for each packet, without checksums, to `pages`, and what libopus decodes from them to `floats`.
const PROJECTION_CODEC: &str = r#"
import array, ctypes as c, struct, sys
SET_BITRATE, GET_LOOKAHEAD, GET_GAIN, GET_MATRIX_SIZE, GET_MATRIX, AUDIO = 4002, 4027, 6001, 6003, 6005, 2049
opus, channels = c.CDLL("libopus.so.0"), int(sys.argv[1])
streams, stereo, delay, gain, size = (c.c_int() for _ in range(5))
new_encoder, new_decoder = opus.opus_projection_ambisonics_encoder_create, opus.opus_projection_decoder_create
new_encoder.restype = new_decoder.restype = c.c_void_p
control = opus.opus_projection_encoder_ctl
encoder = c.c_void_p(new_encoder(48000, channels, 3, c.byref(streams), c.byref(stereo), AUDIO, None))
control(encoder, SET_BITRATE, 200000 * channels)
for request, value in (GET_LOOKAHEAD, delay), (GET_GAIN, gain), (GET_MATRIX_SIZE, size):
    control(encoder, request, c.byref(value))
matrix, packet = c.create_string_buffer(size.value), c.create_string_buffer(60000)
control(encoder, GET_MATRIX, matrix, size)
fields = struct.pack("<BBHIhBBB", 1, channels, delay.value, 48000, gain.value, 3, streams.value, stereo.value)
decoder = c.c_void_p(new_decoder(48000, channels, streams, stereo, matrix, size, None))
frames, floats = (c.c_float * (960 * channels))(), []
packets, file = [b"OpusHead" + fields + matrix.raw, b"OpusTags" + bytes(8)], open("in", "rb")
while samples := file.read(2 * 960 * channels):
    length = opus.opus_projection_encode(encoder, samples, 960, packet, len(packet))
    packets.append(packet[:length])
    opus.opus_projection_decode_float(decoder, packet, length, frames, 960, 0)
    floats += [sample * 10 ** (gain.value / 256 / 20) for sample in frames]
open("floats", "wb").write(array.array("f", floats[delay.value * channels :]))
pages = open("pages", "wb", buffering=0)
for number, body in enumerate(packets):
    flags, lacing = {0: 2, len(packets) - 1: 4}.get(number, 0), [255] * (len(body) // 255) + [len(body) % 255]
    header = struct.pack("<4sxBqIIIB", b"OggS", flags, 960 * max(number - 1, 0), 1, number, 0, len(lacing))
    pages.write(header + bytes(lacing) + body)
"#;

#[test]
fn mapping_family_3_is_ambisonic_and_agrees_with_libopus() {
    for (order, channels) in [(1, 4), (2, 9), (3, 16)] {
        // The mixtures of these channels pass full scale, though no channel does.
        let source = wav(channels, 9600, "-t s16");
        let made = |name| shell(&format!("/usr/bin/python3 -c '{PROJECTION_CODEC}' {channels}; cat {name}"), &source);
        let mut pages = pages(&made("pages"));
        let file = sealed(pages.clone());
        assert!(matches!(open(&file).unwrap().info().channels, Channels::Ambisonic(field) if field.order == order));
        let theirs: Vec<f32> = bytemuck::pod_collect_to_vec(&made("floats"));
        assert_close(&decoded_opus(&file), &theirs, 1.0, &format!("order {order}"));

        // With one stream more, the header is too short for its matrix.
        let body = 27 + usize::from(pages[0][26]);
        pages[0][body + 19] += 1;
        assert!(refusal(&sealed(pages)).contains("Opus header is wrong"));
    }
}

#[test]
fn chained_streams_join_without_a_gap() {
    let parts =
        [opusenc(2, 30_001, "--music --serial 1"), opusenc(2, 777, "--serial 2"), opusenc(2, 9000, "--serial 3")];
    assert!(decoded_opus(&parts.concat()) == parts.map(|part| decoded_opus(&part)).concat());
}

#[test]
fn loop_tags_are_found_beside_a_cover() {
    let options = "--picture cover.png --comment LOOPSTART=100 --comment LOOPLENGTH=2000";
    let file = shell(&format!("{COVER}; opusenc --quiet {options} in out; cat out"), &source(1, 3000));
    assert_eq!(loop_points(&file), Some(100..2100));
    assert!(decoded_opus(&file) == decoded_opus(&opusenc(1, 3000, "")));
}

#[test]
fn damage_is_named_and_a_cut_file_plays() {
    let file = opusenc(2, 150_000, "--music");
    let cut = decoded_opus(&file[..file.len() / 2]);
    assert!(cut.len() > 90_000 && decoded_opus(&file).starts_with(&cut));
    let edited = |page: usize, at: usize, value: u8| {
        let mut pages = pages(&file);
        let body = 27 + usize::from(pages[page][26]);
        pages[page][body + at..][..2].fill(value);
        sealed(pages)
    };
    let cases = [
        ([&file[..9000], &[!file[9000]], &file[9001..]].concat(), "checksum"),
        (file[..200].to_vec(), "ends within its Opus headers"),
        (edited(0, 8, 3), "Opus header is wrong"),
        (edited(0, 17, 4), "mapping family 4"),
        (edited(3, 0, 0xFF), "an Opus packet is wrong"),
    ];
    for (file, cause) in cases {
        assert!(refusal(&file).contains(cause), "{:?} does not mention {cause:?}", refusal(&file));
    }
}
