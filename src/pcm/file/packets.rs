//! Decodes Vorbis packets with Symphonia, and keeps a damaged one from taking the process down.

use super::FileError;
use crate::pcm::tamed;
use std::panic::{AssertUnwindSafe, catch_unwind};
use symphonia_codec_vorbis::VorbisDecoder;
use symphonia_core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::errors::Error;
use symphonia_core::io::{BitReaderRtl, ReadBitsRtl};
use symphonia_core::packet::PacketRef;
use symphonia_core::units::{Duration, Timestamp};

/// The most values in all the codebooks of a stream. Encoders use under a tenth of this.
const MAX_CODEBOOK_VALUES: u64 = 1 << 22;

pub(super) struct PacketDecoder(VorbisDecoder);

impl PacketDecoder {
    pub fn new(identification: &[u8], setup: &[u8]) -> Result<Self, FileError> {
        if codebook_values(setup).is_ok_and(|values| values > MAX_CODEBOOK_VALUES) {
            return Err(FileError::damaged("its Vorbis codebooks are impossibly large"));
        }
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_VORBIS).with_extra_data([identification, setup].concat().into());
        contained("header", || VorbisDecoder::try_new(&parameters, &AudioDecoderOptions::default())).map(Self)
    }

    /// The next packet gives no frames, since each overlaps the one before.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Replaces `out` with a packet's frames, their channels in the order of a WAV file.
    pub fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        // Packets that are empty, or are not audio, are to be ignored.
        if packet.first().is_none_or(|first| first & 1 != 0) {
            out.clear();
            return Ok(());
        }
        let packet = PacketRef::new(0, Timestamp::new(0), Duration::new(0), packet);
        contained("packet", || self.0.decode_ref(&packet).map(|frames| frames.copy_to_vec_interleaved(out)))?;
        out.iter_mut().for_each(|sample| *sample = tamed(*sample));
        Ok(())
    }
}

fn contained<T>(part: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, FileError> {
    let fault = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(Error::DecodeError(fault) | Error::Unsupported(fault))) => fault.trim_start_matches("vorbis: "),
        Ok(Err(Error::IoError(_))) => "it ends too soon",
        _ => "its parts disagree",
    };
    Err(FileError::Damaged(format!("a Vorbis {part} is wrong ({fault})")))
}

/// Counts until the limit is passed. Symphonia bounds each codebook, but a few kilobytes of header could still ask
/// for gigabytes in all. An error is left for it to describe.
fn codebook_values(setup: &[u8]) -> std::io::Result<u64> {
    let mut bits = BitReaderRtl::new(setup.get(7..).unwrap_or_default());
    let mut read = |width: u32| bits.read_bits_leq32(width).map(u64::from);
    let mut total = 0;
    for _ in 0..=read(8)? {
        let (_sync, dimensions, entries) = (read(24)?, read(16)?.max(1), read(24)?);
        total += entries * dimensions;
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
        assert!(PacketDecoder::new(&[], &setup).is_err_and(|error| error.to_string().contains("impossibly large")));
    }
}
