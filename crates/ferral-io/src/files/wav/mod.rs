//! WAV files, with RF64, RIFX and Wave64: how their samples are stored.

mod chunks;

pub(super) use chunks::WavContainer;

use super::speakers::Arrangement;
use super::{Codec, FileBytes, FileError, OpenedFile};
use chunks::WavChunks;
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Encoding, Format, decode, from_i32};
use std::ops::Range;

const EXTENSIBLE: u64 = 0xFFFE;
const MPEG_TAGS: [u64; 2] = [0x50, 0x55];
/// How the subformat of an `.amb` file ends, unlike that of a plain one.
const AMBISONIC_GUID_END: [u8; 8] = [0x86, 0x44, 0xC8, 0xC1, 0xCA, 0, 0, 0];
/// About how much is decoded at a time.
const PIECE_BYTES: u64 = 8192;

/// The fields of a `fmt` chunk.
struct WavFormat {
    /// Of an extensible chunk, that of its subformat.
    tag: u64,
    channels: usize,
    rate: u32,
    block_bytes: u64,
    bits: u64,
    speaker_mask: u32,
    is_ambisonic: bool,
}

impl WavFormat {
    fn parse(fmt: &[u8], container: WavContainer) -> Result<Self, FileError> {
        if fmt.len() < 16 {
            return Err(FileError::damaged("it has no whole `fmt` chunk"));
        }
        let number = |at, width| container.number(fmt, at, width);
        let is_extensible = number(0, 2) == EXTENSIBLE;
        Ok(Self {
            // Writers of RIFX disagree on which half of the subformat's first field holds the tag. The other is 0.
            tag: if is_extensible { number(24, 2) | number(26, 2) } else { number(0, 2) },
            channels: number(2, 2) as usize,
            rate: number(4, 4) as u32,
            block_bytes: number(12, 2),
            bits: number(14, 2),
            speaker_mask: if is_extensible { number(20, 4) as u32 } else { 0 },
            is_ambisonic: is_extensible && fmt.ends_with(&AMBISONIC_GUID_END),
        })
    }

    fn arrangement(&self) -> Result<Arrangement, FileError> {
        if !self.is_ambisonic {
            return Arrangement::of(self.channels, self.speaker_mask);
        }
        let (ordering, scaling) = (AmbisonicOrdering::FuMa, AmbisonicScaling::FuMa);
        let forms = (1..=3)
            .flat_map(|order| [false, true].map(|periphonic| Ambisonics { order, periphonic, ordering, scaling }));
        let found = forms.map(Channels::Ambisonic).find(|channels| channels.count() == self.channels);
        found
            .map(Arrangement::Same)
            .ok_or_else(|| FileError::Unsupported(format!("B-format of {} channels", self.channels)))
    }
}

pub(super) fn open(mut file: FileBytes, container: WavContainer) -> Result<OpenedFile, FileError> {
    let WavChunks { fmt, fact, smpl, data, .. } = WavChunks::read(&mut file, container)?;
    let format = WavFormat::parse(&fmt, container)?;
    let mut data = file.part(data.ok_or(FileError::damaged("it has no `data` chunk"))?);
    let loop_points = first_loop(&smpl, container);
    if MPEG_TAGS.contains(&format.tag) {
        let opened = super::open_mpeg(data, &Default::default())?;
        let opened = opened.ok_or(FileError::Unsupported("MPEG audio of this kind".into()))?;
        return Ok(OpenedFile { loop_points, ..opened });
    }
    let arrangement = format.arrangement()?;
    let blocks = WavBlocks::of(&format, container, &mut data)?;
    let mut frames = blocks.frames_in(data.size());
    // The last block of ADPCM is padded, and `fact` says how much of it is sound.
    let stated = container.number(&fact, 0, 4);
    if (frames.saturating_sub(blocks.frames - 1)..frames).contains(&stated) && !fact.is_empty() {
        frames = stated;
    }
    let codec = WavCodec::boxed(data.fork(), blocks);
    Ok(OpenedFile { codec, arrangement, rate: format.rate, frames, loop_points, is_float: blocks.encoding.is_float() })
}

/// A `smpl` chunk gives the last frame of a loop. Some editors write 0 for the file's.
fn first_loop(smpl: &[u8], container: WavContainer) -> Option<Range<u64>> {
    let number = |at| container.number(smpl, at, 4);
    let has_loop = smpl.len() >= 52 && number(28) > 0;
    has_loop.then(|| number(44)..if number(48) == 0 { u64::MAX } else { number(48) + 1 })
}

/// Where a sample is within the bytes that it takes up.
#[derive(Clone, Copy)]
enum SamplePacking {
    /// As `Encoding` has it.
    Plain,
    /// Only the upper three bytes of a 32-bit integer are stored.
    ThreeBytes,
    /// A 32-bit integer that must be shifted up by so many bits.
    LowBits(u32),
}

/// The unit in which samples are stored: a frame, or a block of ADPCM.
#[derive(Clone, Copy)]
struct WavBlocks {
    encoding: Encoding,
    packing: SamplePacking,
    is_big_endian: bool,
    channels: u64,
    frames: u64,
    bytes: u64,
}

impl WavBlocks {
    fn of(format: &WavFormat, container: WavContainer, data: &mut FileBytes) -> Result<Self, FileError> {
        let WavFormat { tag, bits, block_bytes, .. } = *format;
        let channels = format.channels as u64;
        let width = bits.div_ceil(8);
        let encoding = match (tag, width) {
            (1, 1) => Encoding::U8,
            (1, 2) => Encoding::I16,
            (1, 3 | 4) => Encoding::I32,
            (3, 4) => Encoding::F32,
            (3, 8) => Encoding::F64,
            (6, 1) => Encoding::ALaw,
            (7, 1) => Encoding::MuLaw,
            (2, _) if bits == 4 && channels <= 2 => Encoding::MsAdpcm,
            (0x11, _) if bits == 4 && channels <= 2 => Encoding::Ima4,
            _ => return Err(FileError::Unsupported(format!("WAV format {tag:#x} with {bits}-bit samples"))),
        };
        // Blocks of ADPCM are the same in every container.
        let is_big_endian = container == WavContainer::Rifx && !encoding.is_adpcm();
        let packing = SamplePacking::Plain;
        let mut blocks = Self { encoding, packing, is_big_endian, channels, frames: 1, bytes: width * channels };
        if encoding.is_adpcm() {
            blocks.bytes = block_bytes;
            blocks.frames = blocks.adpcm_frames(block_bytes);
            if blocks.frames == 0 || blocks.format().block_bytes() != block_bytes {
                return Err(FileError::Damaged(format!("no ADPCM block has {block_bytes} bytes")));
            }
        } else if width == 3 && block_bytes == 4 * channels {
            blocks.bytes = block_bytes;
            if has_only_low_bits(data, container, bits as u32)? {
                blocks.packing = SamplePacking::LowBits(32 - bits as u32);
            }
        } else if width == 3 {
            blocks.packing = SamplePacking::ThreeBytes;
        }
        Ok(blocks)
    }

    /// The frames in a block, or the start of one, of so many bytes.
    fn adpcm_frames(&self, bytes: u64) -> u64 {
        match self.encoding {
            Encoding::Ima4 => (bytes / (4 * self.channels)).checked_sub(1).map_or(0, |groups| 1 + 8 * groups),
            Encoding::MsAdpcm => (bytes / self.channels).checked_sub(7).map_or(0, |pairs| 2 + 2 * pairs),
            _ => 0,
        }
    }

    fn frames_in(&self, bytes: u64) -> u64 {
        bytes / self.bytes * self.frames + self.adpcm_frames(bytes % self.bytes)
    }

    /// For decoding, in which only ADPCM cares how many channels there are, and nothing for the rate.
    fn format(&self) -> Format {
        let channels = if self.channels == 1 { Channels::Mono } else { Channels::Stereo };
        Format { channels, encoding: self.encoding, block_frames: self.frames as u32, rate: 0 }
    }
}

/// Samples of `bits` that take up four bytes belong at the top of them, but `arecord` puts them at the bottom, and
/// the header is the same. They are at the bottom if the bits above are never more than a sign.
fn has_only_low_bits(data: &mut FileBytes, container: WavContainer, bits: u32) -> Result<bool, FileError> {
    /// So many samples that use the lowest bits, which would be padding, spare reading the rest.
    const ENOUGH: usize = 1000;
    let mut seen = 0;
    for offset in (0..data.size()).step_by(PIECE_BYTES as usize) {
        for word in data.get(offset, PIECE_BYTES as usize)?.as_chunks::<4>().0 {
            let word = container.number(word, 0, 4) as i32;
            if word >> bits != 0 && word >> (bits - 1) != -1 {
                return Ok(false);
            }
            seen += usize::from(word << bits != 0);
        }
        if seen >= ENOUGH {
            break;
        }
    }
    Ok(true)
}

struct WavCodec {
    data: FileBytes,
    blocks: WavBlocks,
    /// Of the next block.
    offset: u64,
    raw: Vec<u8>,
}

impl WavCodec {
    fn boxed(data: FileBytes, blocks: WavBlocks) -> Box<dyn Codec> {
        Box::new(Self { data, blocks, offset: 0, raw: Vec::new() })
    }
}

impl Codec for WavCodec {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        let WavBlocks { packing, is_big_endian, channels, frames, bytes, .. } = self.blocks;
        self.raw.clear();
        self.raw.extend_from_slice(self.data.get(self.offset, PIECE_BYTES.next_multiple_of(bytes) as usize)?);
        self.offset += self.raw.len() as u64;
        // The last block of ADPCM may be short.
        let count = (self.raw.len() as u64).div_ceil(bytes);
        self.raw.resize((count * bytes) as usize, 0);
        if is_big_endian {
            self.raw.chunks_exact_mut((bytes / channels) as usize).for_each(<[u8]>::reverse);
        }
        out.resize((count * frames * channels) as usize, 0.0);
        match packing {
            SamplePacking::Plain => decode(&self.blocks.format(), &self.raw, out),
            SamplePacking::ThreeBytes => {
                for (out, &[low, middle, high]) in out.iter_mut().zip(self.raw.as_chunks().0) {
                    *out = from_i32(i32::from_le_bytes([0, low, middle, high]));
                }
            }
            SamplePacking::LowBits(shift) => {
                for (out, word) in out.iter_mut().zip(self.raw.as_chunks().0) {
                    *out = from_i32(i32::from_le_bytes(*word) << shift);
                }
            }
        }
        Ok(())
    }

    fn seek(&mut self, frame: u64) -> Result<u64, FileError> {
        let block = frame / self.blocks.frames;
        self.offset = block * self.blocks.bytes;
        Ok(block * self.blocks.frames)
    }

    fn fork(&self) -> Box<dyn Codec> {
        Self::boxed(self.data.fork(), self.blocks)
    }
}
