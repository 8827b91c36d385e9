//! Decodes Vorbis packets, and keeps a damaged one from taking the process down.

use super::FileError;
use super::compact::Compact;
use ferral_dsp::pcm::tamed;
use lewton::VorbisError;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use symphonia_codec_vorbis::VorbisDecoder;
use symphonia_core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::io::{BitReaderRtl, ReadBitsRtl};
use symphonia_core::packet::PacketRef;
use symphonia_core::units::{Duration, Timestamp};

/// The most values in all the codebooks of a stream. Encoders use a few tens of thousands.
const MAX_CODEBOOK_VALUES: u64 = 1 << 20;

/// Neither decoder serves both needs. Symphonia is half as fast again, but its tables take 1.5 MB: nothing during a
/// load, and too much for each of the streams that a game keeps open.
pub(super) enum PacketDecoder {
    Fast(Box<VorbisDecoder>),
    Compact(Box<Compact>),
}

impl PacketDecoder {
    pub fn new(identification: &[u8], setup: &[u8], is_hurried: bool) -> Result<Self, FileError> {
        contained("header", || {
            if codebook_values(setup)? > MAX_CODEBOOK_VALUES {
                return Err("its codebooks are impossibly large".into());
            }
            if !is_hurried {
                return Ok(Self::Compact(Compact::new(identification, setup).map_err(in_words)?.into()));
            }
            let mut parameters = AudioCodecParameters::new();
            parameters.for_codec(CODEC_ID_VORBIS).with_extra_data([identification, setup].concat().into());
            Ok(Self::Fast(VorbisDecoder::try_new(&parameters, &AudioDecoderOptions::default())?.into()))
        })
    }

    /// The next packet gives no frames, since each overlaps the one before.
    pub fn reset(&mut self) {
        match self {
            Self::Fast(decoder) => decoder.reset(),
            Self::Compact(decoder) => decoder.reset(),
        }
    }

    /// Replaces `out` with a packet's frames, their channels in the order of a WAV file.
    pub fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        // Packets that are empty, or are not audio, are to be ignored.
        if packet.first().is_none_or(|first| first & 1 != 0) {
            out.clear();
            return Ok(());
        }
        contained("packet", || match self {
            Self::Fast(decoder) => {
                let packet = PacketRef::new(0, Timestamp::new(0), Duration::new(0), packet);
                decoder.decode_ref(&packet)?.copy_to_vec_interleaved(out);
                Ok(())
            }
            Self::Compact(decoder) => decoder.decode(packet, out).map_err(in_words),
        })?;
        out.iter_mut().for_each(|sample| *sample = tamed(*sample));
        Ok(())
    }
}

/// Lewton's own description says only which kind of packet failed.
fn in_words(error: VorbisError) -> Box<dyn Error> {
    match error {
        VorbisError::BadHeader(cause) => cause.into(),
        VorbisError::BadAudio(cause) => cause.into(),
    }
}

fn contained<T>(part: &str, work: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, FileError> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("its parts disagree".into()));
    outcome.map_err(|fault| FileError::Damaged(format!("a Vorbis {part} is wrong ({fault})")))
}

/// Counts until the limit is passed. The decoders allocate what a header asks for, and a few damaged bits can ask
/// for gigabytes, which aborts.
fn codebook_values(setup: &[u8]) -> std::io::Result<u64> {
    let mut bits = BitReaderRtl::new(setup.get(7..).unwrap_or_default());
    let mut read = |width: u32| bits.read_bits_leq32(width).map(u64::from);
    let mut total = 0;
    for _ in 0..=read(8)? {
        let (_sync, dimensions, entries) = (read(24)?, read(16)?, read(24)?);
        // A lattice of no dimensions has sides of any length.
        total += if dimensions == 0 { u32::MAX.into() } else { entries * dimensions };
        if total > MAX_CODEBOOK_VALUES {
            break;
        }
        if read(1)? == 1 {
            let (_first_length, mut left) = (read(5)?, entries);
            while left > 0 {
                left = left.saturating_sub(read(left.ilog2() + 1)?);
            }
        } else {
            let is_sparse = read(1)? == 1;
            for _ in 0..entries {
                if !is_sparse || read(1)? == 1 {
                    read(5)?;
                }
            }
        }
        let fits = |side: &u64| side.checked_pow(dimensions as u32).is_some_and(|size| size <= entries);
        let multiplicands = match read(4)? {
            0 => continue,
            1 => (1..).take_while(fits).count() as u64,
            _ => entries * dimensions,
        };
        let (_minimum, _delta, width, _is_sequence) = (read(32)?, read(32)?, read(4)? as u32 + 1, read(1)?);
        for _ in 0..multiplicands {
            read(width)?;
        }
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_header_cannot_ask_for_gigabytes() {
        // Each book has 2^17 entries of 32 values, all of one code length, and a lattice of one multiplicand.
        let book = [
            (0x56_4342, 24),
            (32, 16),
            (1 << 17, 24),
            (1, 1),
            (16, 5),
            (1 << 17, 18),
            (1, 4),
            (0, 32),
            (0, 32),
            (0, 6),
        ];
        let fields = [(255u32, 8)].into_iter().chain(book.repeat(256));
        let bits: Vec<_> =
            fields.flat_map(|(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u8)).collect();
        let bytes = bits.chunks(8).map(|byte| byte.iter().rfold(0, |value, bit| value << 1 | bit));
        let setup: Vec<_> = b"\x05vorbis".iter().copied().chain(bytes).collect();
        assert!(
            PacketDecoder::new(&[], &setup, false).is_err_and(|error| error.to_string().contains("impossibly large"))
        );
    }
}
