//! Vorbis in Ogg, decoded by lewton.

use super::pages::OggPages;
use super::{OggMapping, PacketDecoder, StreamHeaders, WAV_ORDERS};
use crate::files::FileError;
use crate::files::bytes::little_endian;
use crate::files::error::contained;
use crate::files::speakers::{Arrangement, interleave};
use crate::files::tags::SoundTags;
use ferral_dsp::pcm::tamed;
use lewton::audio::{PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use std::error::Error;
use std::sync::Arc;

pub(super) const MAPPING: OggMapping =
    OggMapping { signature: b"\x01vorbis", read_headers, packets_overlap: true, pre_roll: MAX_AHEAD_FRAMES as i64 };

/// The most frames that lewton gives beyond the end of a packet: a quarter of the longest block.
const MAX_AHEAD_FRAMES: usize = 2048;
/// The most values in all the codebooks of a stream. Encoders use a few tens of thousands.
const MAX_CODEBOOK_VALUES: u64 = 1 << 20;
/// Each header starts with its type and the word `vorbis`.
const SIGNATURE_BYTES: usize = 7;

fn read_headers(pages: &mut OggPages) -> Result<StreamHeaders, FileError> {
    let identification = pages.read_header("Vorbis")?;
    let comments = pages.read_header("Vorbis")?;
    let setup = pages.read_header("Vorbis")?;
    Ok(StreamHeaders {
        // This also holds the channels to the eight that the decoder has an order for.
        arrangement: Arrangement::of(little_endian(&identification, 11, 1) as usize, 0)?,
        rate: little_endian(&identification, 12, 4) as u32,
        is_float: false,
        pre_skip: 0,
        tags: SoundTags::from_vorbis_comments(comments.get(SIGNATURE_BYTES..).unwrap_or_default()),
        new_decoder: Box::new(decoder_factory(identification, setup)),
    })
}

/// The tables that a stream's headers unpack to.
struct VorbisTables {
    identification: IdentHeader,
    setup: SetupHeader,
}

/// Decoders that run at the same time share their tables. A file that is not playing keeps only its headers.
fn decoder_factory(
    identification: Vec<u8>,
    setup: Vec<u8>,
) -> impl Fn() -> Result<Box<dyn PacketDecoder>, FileError> + Send + Sync {
    let in_use = parking_lot::Mutex::new(std::sync::Weak::new());
    move || {
        let mut in_use = in_use.lock();
        let tables = match in_use.upgrade() {
            Some(tables) => tables,
            None => Arc::new(contained("a Vorbis header", || VorbisTables::unpack(&identification, &setup))?),
        };
        *in_use = Arc::downgrade(&tables);
        let overlap = PreviousWindowRight::new();
        Ok(Box::new(VorbisPacketDecoder { tables, overlap, previous_block: None, ahead: Vec::new() }))
    }
}

impl VorbisTables {
    fn unpack(identification: &[u8], setup: &[u8]) -> Result<Self, Box<dyn Error>> {
        if codebook_values(setup).ok_or("it ends within its codebooks")? > MAX_CODEBOOK_VALUES {
            return Err("its codebooks are impossibly large".into());
        }
        let identification = read_header_ident(identification)?;
        let blocks = (identification.blocksize_0, identification.blocksize_1);
        let setup = read_header_setup(setup, identification.audio_channels, blocks)?;
        Ok(Self { identification, setup })
    }
}

struct VorbisPacketDecoder {
    tables: Arc<VorbisTables>,
    overlap: PreviousWindowRight,
    /// The size of the last packet's block.
    previous_block: Option<usize>,
    /// A packet ends at the middle of its block. Before a short block, lewton gives these frames beyond that.
    ahead: Vec<f32>,
}

impl VorbisPacketDecoder {
    fn decode_audio(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), Box<dyn Error>> {
        let VorbisTables { identification, setup } = &*self.tables;
        let channels = usize::from(identification.audio_channels);
        let short_block = 1 << identification.blocksize_0;
        let is_short = 2 * get_decoded_sample_count(identification, setup, packet)? == short_block;
        let block = if is_short { short_block } else { 1 << identification.blocksize_1 };
        let due = self.previous_block.replace(block).map_or(0, |previous| (previous + block) / 4 * channels);
        let planes: Vec<Vec<f32>> = read_audio_packet_generic(identification, setup, packet, &mut self.overlap)?;

        // The first packet's frames are dropped, even those ahead, which leaves a gap if the second is short.
        let given = planes[0].len() * channels;
        out.extend(self.ahead.drain(..).take(MAX_AHEAD_FRAMES * channels));
        let start = out.len().max(due.saturating_sub(given));
        out.resize(start + given, 0.0);
        interleave(channels, |place| &planes[WAV_ORDERS[channels - 1][place]], tamed, &mut out[start..]);
        self.ahead.extend(out.drain(due..));
        Ok(())
    }
}

impl PacketDecoder for VorbisPacketDecoder {
    fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        out.clear();
        // Packets that are empty, or are not audio, are to be ignored.
        if packet.first().is_none_or(|first| first & 1 != 0) {
            return Ok(());
        }
        contained("a Vorbis packet", || self.decode_audio(packet, out))
    }

    fn reset(&mut self) {
        self.overlap = PreviousWindowRight::new();
        self.previous_block = None;
        self.ahead.clear();
    }

    fn frames_in(&self, _packet: &[u8]) -> Option<usize> {
        None
    }
}

/// Counts until the limit is passed. The decoder allocates what a header asks for, and a few damaged bits can ask
/// for gigabytes, which aborts.
fn codebook_values(setup: &[u8]) -> Option<u64> {
    let mut position = 8 * SIGNATURE_BYTES;
    // Vorbis packs each number from its lowest bit up.
    let mut read = |width: u32| {
        let bits = little_endian(setup, position / 8, 5) >> (position % 8);
        position += width as usize;
        (position.div_ceil(8) <= setup.len()).then_some(bits & ((1 << width) - 1))
    };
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
    Some(total)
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
        assert!(VorbisTables::unpack(&[], &setup).is_err_and(|error| error.to_string().contains("impossibly large")));
    }
}
