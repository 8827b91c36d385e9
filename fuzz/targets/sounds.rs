//! WAV and Ogg Vorbis files, loaded and streamed, and the same bytes as ADPCM blocks.

#![no_main]

mod budget;

use ferral_dsp::pcm::{Channels, Clip, Encoding, Format};
use ferral_io::files::{FileError, SoundFile};
use symphonia_core::checksum::Crc32;
use symphonia_core::io::Monitor;

/// Makes the checksums of Ogg pages right, or no change would get as far as the decoder.
fn seal(mut file: &mut [u8]) -> Option<()> {
    while file.starts_with(b"OggS") {
        let lacing = file.get(27..)?.get(..file[26].into())?;
        let size = 27 + lacing.iter().map(|&size| 1 + usize::from(size)).sum::<usize>();
        let (page, mut sum) = (file.split_off_mut(..size)?, Crc32::new(0));
        page[22..26].fill(0);
        sum.process_buf_bytes(page);
        page[22..26].copy_from_slice(&sum.crc().to_le_bytes());
    }
    Some(())
}

fn assert_finite(clip: &Clip, first_frame: usize) {
    let mut samples = [0.0f32; 700];
    clip.read(clip.format().channels.count() - 1, first_frame, &mut samples);
    assert!(samples.iter().all(|sample| sample.is_finite()));
}

fn play(mut bytes: Vec<u8>) -> Result<(), FileError> {
    seal(&mut bytes);
    let file = SoundFile::open(std::io::Cursor::new(bytes))?;
    if let Ok(clip) = file.load() {
        assert_eq!(clip.frames() as u64, file.info().frames);
        assert_finite(&clip, 0);
    }
    let (mut stream, mut samples) = (file.fork(), [0.0f32; 2000]);
    for frame in [0, file.info().frames / 2, file.info().frames.saturating_sub(9), 1] {
        stream.seek(frame);
        stream.read(&mut samples)?;
        assert!(samples.iter().all(|sample| sample.is_finite()));
    }
    Ok(())
}

/// The last two bytes choose the format.
fn play_adpcm(bytes: &[u8]) {
    let &[.., kind, length] = bytes else { return };
    let (encoding, alignment) = [(Encoding::Ima4, 1), (Encoding::MsAdpcm, 2)][usize::from(kind & 1)];
    let channels = [Channels::Mono, Channels::Stereo][usize::from(kind >> 1 & 1)];
    let format = Format::new(channels, encoding, alignment + (8 * u32::from(length) << (kind >> 6)), 44100).unwrap();
    let frames = format.frame_at(bytes.len() as u64);
    for make in [Clip::new, Clip::mappable] {
        let clip = make(format, frames as usize, Some(&bytes[..format.byte_at(frames) as usize])).unwrap();
        assert_finite(&clip, frames as usize * usize::from(kind >> 2 & 3) / 4);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| budget::within(|| {
    _ = play(bytes.into());
    play_adpcm(bytes);
}));
