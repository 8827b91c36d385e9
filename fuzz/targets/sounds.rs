//! Sound files of every kind, loaded and streamed, and the same bytes as ADPCM blocks.

#![no_main]

mod budget;

use crc::{CRC_32_CKSUM, Crc};
use ferral_dsp::pcm::{Channels, Clip, Encoding, Format};
use ferral_io::files::{FileError, SoundFile};

/// A few bytes of FLAC or Opus can honestly hold hours of silence. Loading more than this is work, and not a fault.
const MOST_LOADED_SAMPLES: u64 = 1 << 22;

/// Makes the checksums of Ogg pages right, or no change would get as far as the decoder. That also lets changes
/// reach the FLAC decoder, through Ogg FLAC.
fn seal(mut file: &mut [u8]) -> Option<()> {
    static CHECKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_CKSUM);
    while file.starts_with(b"OggS") {
        let lacing = file.get(27..)?.get(..file[26].into())?;
        let size = 27 + lacing.iter().map(|&size| 1 + usize::from(size)).sum::<usize>();
        let page = file.split_off_mut(..size)?;
        page[22..26].fill(0);
        let sum = !CHECKSUM.checksum(page);
        page[22..26].copy_from_slice(&sum.to_le_bytes());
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
    let samples = file.info().frames * file.info().channels.count() as u64;
    // A length that no buffer holds must be refused at once.
    if !(MOST_LOADED_SAMPLES..=1 << 31).contains(&samples)
        && let Ok(clip) = file.load()
    {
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
