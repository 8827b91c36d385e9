//! Vorbis in Ogg, decoded by lewton.

use super::pages::OggPages;
use super::{OggMapping, PacketDecoder, StreamHeaders, WAV_ORDERS};
use crate::files::FileError;
use crate::files::bytes::little_endian;
use crate::files::error::contained;
use crate::files::speakers::{Arrangement, interleave};
use crate::files::tags::SoundTags;
use ferral_dsp::pcm::sanitized;
use lewton::audio::{AudioReadError, PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use parking_lot::Mutex;
use std::error::Error;
use std::sync::{Arc, Weak};

pub(super) const MAPPING: OggMapping =
    OggMapping { signature: b"\x01vorbis", read_headers, packets_overlap: true, pre_roll: PRE_ROLL_FRAMES };

const MAX_BLOCK_FRAMES: usize = 8192;
/// The most frames that lewton gives beyond the end of a packet.
const MAX_AHEAD_FRAMES: usize = MAX_BLOCK_FRAMES / 4;
/// The first packet that is decoded after a seek has nothing to overlap, so its frames are lost: up to half a block,
/// and those beyond its end.
const PRE_ROLL_FRAMES: i64 = (MAX_BLOCK_FRAMES / 2 + MAX_AHEAD_FRAMES) as i64;
/// The most values in all the codebooks of a stream. Encoders use a few tens of thousands.
const MAX_CODEBOOK_VALUES: u64 = 1 << 20;
/// Each header starts with its type and the word `vorbis`.
const SIGNATURE_BYTES: usize = 7;
/// An audio packet starts with a bit of 0, and then up to six bits of its mode's number. In this one those are all 1.
const HIGHEST_MODE_PACKET: u8 = 0b0111_1110;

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
        new_decoder: Box::new(decoder_factory(VorbisHeaders { identification, setup })),
    })
}

/// The two headers that a decoder needs, as the file has them.
#[derive(Clone, PartialEq)]
struct VorbisHeaders {
    identification: Vec<u8>,
    setup: Vec<u8>,
}

/// The tables that a stream's headers unpack to.
struct VorbisTables {
    identification: IdentHeader,
    setup: SetupHeader,
    /// The number of its modes is not a power of two, so a packet can name one that it lacks.
    has_unused_mode_numbers: bool,
}

/// Decoders that run at the same time share their tables. A file that is not playing keeps only its headers.
fn decoder_factory(headers: VorbisHeaders) -> impl Fn() -> Result<Box<dyn PacketDecoder>, FileError> + Send + Sync {
    let in_use = Mutex::new(Weak::new());
    move || {
        let mut in_use = in_use.lock();
        let tables = match in_use.upgrade() {
            Some(tables) => tables,
            None => unpack_cached(&headers)?,
        };
        *in_use = Arc::downgrade(&tables);
        let overlap = PreviousWindowRight::new();
        Ok(Box::new(VorbisPacketDecoder { tables, overlap, previous_block: None, ahead: Vec::new() }))
    }
}

/// The last tables are kept, so that a file that is opened and then loaded is unpacked once. So are all of a game's
/// short sounds that were encoded with the same settings, since they have the same headers.
fn unpack_cached(headers: &VorbisHeaders) -> Result<Arc<VorbisTables>, FileError> {
    static LAST: Mutex<Option<(VorbisHeaders, Arc<VorbisTables>)>> = Mutex::new(None);
    /// Encoders write a few thousand. A larger header is not worth keeping in memory.
    const MAX_KEPT_BYTES: usize = 64 << 10;
    if let Some((_, tables)) = LAST.lock().as_ref().filter(|(last, _)| last == headers) {
        return Ok(Arc::clone(tables));
    }
    let VorbisHeaders { identification, setup } = headers;
    let tables = Arc::new(contained("a Vorbis header", || VorbisTables::unpack(identification, setup))?);
    if identification.len() + setup.len() <= MAX_KEPT_BYTES {
        *LAST.lock() = Some((headers.clone(), Arc::clone(&tables)));
    }
    Ok(tables)
}

impl VorbisTables {
    fn unpack(identification: &[u8], setup: &[u8]) -> Result<Self, Box<dyn Error>> {
        if codebook_values(setup).ok_or("it ends within its codebooks")? > MAX_CODEBOOK_VALUES {
            return Err("its codebooks are impossibly large".into());
        }
        let identification = read_header_ident(identification)?;
        let blocks = (identification.blocksize_0, identification.blocksize_1);
        let setup = read_header_setup(setup, identification.audio_channels, blocks)?;
        let mut tables = Self { identification, setup, has_unused_mode_numbers: false };
        tables.has_unused_mode_numbers = tables.check_mode(&[HIGHEST_MODE_PACKET]).is_err();
        Ok(tables)
    }

    /// lewton does not tell how many modes a stream has, and checks a packet's mode only when it decodes it.
    fn check_mode(&self, packet: &[u8]) -> Result<(), AudioReadError> {
        let mut overlap = PreviousWindowRight::new();
        match read_audio_packet_generic::<Vec<Vec<f32>>>(&self.identification, &self.setup, packet, &mut overlap) {
            Err(error @ AudioReadError::AudioBadFormat) => Err(error),
            _ => Ok(()),
        }
    }

    /// The size of a packet's block, which its first bits tell. `None` if it is to be ignored, as one that is empty or
    /// is not audio is.
    fn block_of(&self, packet: &[u8]) -> Result<Option<usize>, FileError> {
        let Self { identification, setup, .. } = self;
        if packet.first().is_none_or(|first| first & 1 != 0) {
            return Ok(None);
        }
        let frames = contained("a Vorbis packet", || {
            // Counting would panic on a mode that the stream lacks, and WebAssembly cannot catch a panic.
            if self.has_unused_mode_numbers {
                self.check_mode(packet)?;
            }
            Ok(get_decoded_sample_count(identification, setup, packet)?)
        })?;
        let short_block = 1 << identification.blocksize_0;
        Ok(Some(if 2 * frames == short_block { short_block } else { 1 << identification.blocksize_1 }))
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
    /// The frames from the middle of the last block to the middle of this next one.
    fn frames_until(&self, block: usize) -> usize {
        self.previous_block.map_or(0, |previous| (previous + block) / 4)
    }

    fn decode_audio(&mut self, packet: &[u8], frames: usize, out: &mut Vec<f32>) -> Result<(), Box<dyn Error>> {
        let VorbisTables { identification, setup, .. } = &*self.tables;
        let channels = usize::from(identification.audio_channels);
        let planes: Vec<Vec<f32>> = read_audio_packet_generic(identification, setup, packet, &mut self.overlap)?;

        // lewton gives nothing of the first packet that it decodes, even ahead. Silence takes the place of that.
        let due = frames * channels;
        let given = planes[0].len() * channels;
        out.extend(self.ahead.drain(..).take(MAX_AHEAD_FRAMES * channels));
        let start = out.len().max(due.saturating_sub(given));
        out.resize(start + given, 0.0);
        interleave(channels, |place| &planes[WAV_ORDERS[channels - 1][place]], sanitized, &mut out[start..]);
        self.ahead.extend(out.drain(due..));
        Ok(())
    }
}

impl PacketDecoder for VorbisPacketDecoder {
    fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        out.clear();
        let Some(block) = self.tables.block_of(packet)? else { return Ok(()) };
        let frames = self.frames_until(block);
        self.previous_block = Some(block);
        contained("a Vorbis packet", || self.decode_audio(packet, frames, out))
    }

    fn reset(&mut self) {
        self.overlap = PreviousWindowRight::new();
        self.previous_block = None;
        self.ahead.clear();
    }

    fn frames_in(&self, packet: &[u8]) -> Option<usize> {
        Some(self.tables.block_of(packet).ok()?.map_or(0, |block| self.frames_until(block)))
    }

    fn skip(&mut self, packet: &[u8]) {
        if let Ok(Some(block)) = self.tables.block_of(packet) {
            self.previous_block = Some(block);
        }
    }
}

/// The values in all the codebooks of a setup header, counted only until they pass the limit. lewton allocates what a
/// header asks for, and a few damaged bits can ask for gigabytes, which aborts.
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

    /// Packs values, each of so many bits.
    fn setup_header(fields: &[(u32, u32)]) -> Vec<u8> {
        let bits_of = |&(value, width): &(u32, u32)| (0..width).map(move |bit| (value >> bit & 1) as u8);
        let bits: Vec<_> = fields.iter().flat_map(bits_of).collect();
        let bytes = bits.chunks(8).map(|byte| byte.iter().rfold(0, |value, bit| value << 1 | bit));
        b"\x05vorbis".iter().copied().chain(bytes).collect()
    }

    #[test]
    fn a_mode_that_the_header_lacks_is_refused_without_a_panic() {
        let identification = [&b"\x01vorbis\0\0\0\0\x01\x80\xBB\0\0"[..], &[0; 12], b"\xB8\x01"].concat();
        let codebook = [(0, 8), (0x56_4342, 24), (1, 16), (2, 24), (0, 16)];
        let floor = [(0, 22), (0, 6), (1, 16), (0, 7), (4, 4)];
        let residue = [(0, 22), (0, 24), (0, 24), (0, 24), (0, 18)];
        let mapping = [(0, 26), (0, 24)];
        let three_short_modes = [vec![(2, 6)], [(0, 17), (0, 24)].repeat(3), vec![(1, 1)]].concat();
        let setup = setup_header(&[&codebook[..], &floor, &residue, &mapping, &three_short_modes].concat());
        let tables = VorbisTables::unpack(&identification, &setup).unwrap();
        assert_eq!(tables.block_of(&[2 << 1, 0]).unwrap(), Some(256));
        let refusal = tables.block_of(&[3 << 1, 0]).unwrap_err().to_string();
        assert!(refusal.contains("Vorbis packet") && !refusal.contains("its parts disagree"), "{refusal}");
    }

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
        let setup = setup_header(&[vec![(255, 8)], book.repeat(256)].concat());
        assert!(VorbisTables::unpack(&[], &setup).is_err_and(|error| error.to_string().contains("impossibly large")));
    }
}
