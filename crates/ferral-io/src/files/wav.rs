//! WAV and RF64 files: their chunks, and the samples in them.

use super::{Arrangement, Codec, Contents, FileError, Reader, another, go_to, number, read_at};
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Encoding, Format, decode};
use std::io::Read;
use std::ops::Range;

/// Far more than tools write. It keeps a file of empty chunks from taking minutes.
const MAX_CHUNKS: usize = 10_000;
const EXTENSIBLE: u64 = 0xFFFE;
/// How the subformat of an `.amb` file differs from that of a plain one, from its fifth byte on.
const AMBISONIC_MARK: [u8; 4] = [0x21, 0x07, 0xD3, 0x11];

/// The starts of the chunks that matter, and where the samples are.
#[derive(Default)]
struct Chunks {
    fmt: Vec<u8>,
    fact: Vec<u8>,
    smpl: Vec<u8>,
    ds64: Vec<u8>,
    data: Option<Range<u64>>,
}

fn read_chunks(reader: &mut Reader, file: Range<u64>) -> Result<Chunks, FileError> {
    let riff = read_at(reader, file.start, 12)?;
    if !riff.ends_with(b"WAVE") {
        return Err(FileError::Unsupported("a RIFF file that is not WAV".into()));
    }
    let was_finished = number(&riff, 4, 4) + 8 == file.end - file.start;
    let (mut chunks, mut at) = (Chunks::default(), file.start + 12);
    for _ in 0..MAX_CHUNKS {
        let header = read_at(reader, at, 8)?;
        let Some((name, [_, _, _, _])) = header.split_first_chunk() else { break };
        let (start, mut size) = (at + 8, number(&header, 4, 4));
        match name {
            b"fmt " if chunks.fmt.is_empty() => chunks.fmt = read_at(reader, start, size.min(40))?,
            b"fact" => chunks.fact = read_at(reader, start, size.min(4))?,
            b"smpl" => chunks.smpl = read_at(reader, start, size.min(60))?,
            b"ds64" => chunks.ds64 = read_at(reader, start, size.min(16))?,
            b"data" if chunks.data.is_none() => {
                let rest = file.end.saturating_sub(start);
                size = match size {
                    0xFFFF_FFFF if number(&chunks.ds64, 8, 8) > 0 => number(&chunks.ds64, 8, 8),
                    // A tool that writes to a pipe cannot go back to set the size, and leaves it 0 or huge.
                    0 | 0x7FFF_0000..=0x8000_0000 | 0xFFFF_FFFF if !was_finished => rest,
                    size => size,
                };
                if size > rest {
                    log::warn!("the file is cut short: it has {rest} of its {size} bytes of samples");
                }
                size = size.min(rest);
                chunks.data = Some(start..start + size);
            }
            _ => {}
        }
        at = start + size;
        // An odd chunk is followed by a byte of padding, which some tools leave out. No name starts with such a byte.
        at +=
            u64::from(size % 2 == 1 && read_at(reader, at, 1)?.first().is_some_and(|byte| !byte.is_ascii_alphabetic()));
    }
    Ok(chunks)
}

pub(super) fn open(mut reader: Reader, file: Range<u64>) -> Result<Contents, FileError> {
    let Chunks { fmt, fact, smpl, data, .. } = read_chunks(&mut reader, file)?;
    if fmt.len() < 16 {
        return Err(FileError::damaged("it has no whole `fmt` chunk"));
    }
    let data = data.ok_or(FileError::damaged("it has no `data` chunk"))?;
    let (count, rate) = (number(&fmt, 2, 2) as usize, number(&fmt, 4, 4) as u32);
    let arrangement = match number(&fmt, 0, 2) {
        EXTENSIBLE if fmt.get(28..32) == Some(&AMBISONIC_MARK) => Arrangement::Same(b_format(count)?),
        EXTENSIBLE => Arrangement::of(count, number(&fmt, 20, 4) as u32)?,
        _ => Arrangement::of(count, 0)?,
    };
    let blocks = Blocks::of(&fmt, count)?;
    let mut frames = blocks.frames_in(data.end - data.start);
    // The last block of ADPCM is padded, and `fact` says how much of it is sound.
    if (frames.saturating_sub(blocks.frames - 1)..frames).contains(&number(&fact, 0, 4)) && !fact.is_empty() {
        frames = number(&fact, 0, 4);
    }
    // The end of a loop is its last frame. Some editors write 0 for the file's.
    let has_loop = smpl.len() >= 52 && number(&smpl, 28, 4) > 0;
    let loop_points = has_loop.then(|| match number(&smpl, 48, 4) {
        0 => number(&smpl, 44, 4)..frames,
        last => number(&smpl, 44, 4)..last + 1,
    });
    let is_float = blocks.encoding.is_float();
    let codec = Box::new(Wav { reader, blocks, data, left: 0, raw: Vec::new() });
    Ok(Contents { codec, arrangement, rate, frames, loop_points, is_float })
}

fn b_format(count: usize) -> Result<Channels, FileError> {
    let (ordering, scaling) = (AmbisonicOrdering::FuMa, AmbisonicScaling::FuMa);
    let forms =
        (1..=3).flat_map(|order| [false, true].map(|periphonic| Ambisonics { order, periphonic, ordering, scaling }));
    let found = forms.map(Channels::Ambisonic).find(|channels| channels.count() == count);
    found.ok_or_else(|| FileError::Unsupported(format!("B-format of {count} channels")))
}

/// The unit in which samples are stored: a frame, or a block of ADPCM.
#[derive(Clone, Copy)]
struct Blocks {
    encoding: Encoding,
    /// Whether the samples have only the upper three bytes of `encoding`.
    is_packed: bool,
    channels: u64,
    frames: u64,
    bytes: u64,
}

impl Blocks {
    fn of(fmt: &[u8], channels: usize) -> Result<Self, FileError> {
        let tag = Some(number(fmt, 0, 2)).filter(|&tag| tag != EXTENSIBLE).unwrap_or(number(fmt, 24, 2));
        let (channels, alignment, bits) = (channels as u64, number(fmt, 12, 2), number(fmt, 14, 2));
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
            (0x55, _) => return Err(FileError::Unsupported("MP3 in a WAV file".into())),
            _ => return Err(FileError::Unsupported(format!("WAV format {tag:#x} with {bits}-bit samples"))),
        };
        let mut blocks = Self { encoding, is_packed: width == 3, channels, frames: 1, bytes: width * channels };
        if bits == 4 {
            (blocks.bytes, blocks.frames) = (alignment, blocks.adpcm_frames(alignment));
            if blocks.frames == 0 || blocks.format().block_bytes() != alignment {
                return Err(FileError::Damaged(format!("no ADPCM block has {alignment} bytes")));
            }
        } else if blocks.is_packed && alignment == 4 * channels {
            return Err(FileError::Unsupported("24-bit WAV that is padded to 32 bits without saying so".into()));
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

struct Wav {
    reader: Reader,
    blocks: Blocks,
    data: Range<u64>,
    /// The bytes of `data` that are still to be read.
    left: u64,
    raw: Vec<u8>,
}

impl Codec for Wav {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        let size = (8192u64.div_ceil(self.blocks.bytes) * self.blocks.bytes).min(self.left);
        let count = size.div_ceil(self.blocks.bytes);
        self.raw.resize((count * self.blocks.bytes) as usize, 0);
        self.reader.read_exact(&mut self.raw[..size as usize])?;
        self.left -= size;
        out.resize((count * self.blocks.frames * self.blocks.channels) as usize, 0.0);
        if self.blocks.is_packed {
            for (out, &[low, middle, high]) in out.iter_mut().zip(self.raw.as_chunks().0) {
                *out = ferral_dsp::pcm::from_i32(i32::from_le_bytes([0, low, middle, high]));
            }
        } else {
            decode(&self.blocks.format(), &self.raw, out);
        }
        Ok(())
    }

    fn seek(&mut self, frame: u64) -> Result<u64, FileError> {
        let block = frame / self.blocks.frames;
        let offset = self.data.start + block * self.blocks.bytes;
        go_to(&mut self.reader, offset)?;
        self.left = self.data.end - offset;
        Ok(block * self.blocks.frames)
    }

    fn fork(&self, _is_hurried: bool) -> Box<dyn Codec> {
        Box::new(Self { reader: another(&self.reader), data: self.data.clone(), raw: Vec::new(), ..*self })
    }
}
