//! Opus in Ogg (RFC 7845). A packet holds one part for each of the mono and stereo streams that carry the channels.

use super::opus_stream::{self, OpusStreamDecoder, RATE};
use super::pages::OggPages;
use super::{OggMapping, PacketDecoder, StreamHeaders, WAV_ORDERS};
use crate::files::FileError;
use crate::files::bytes::little_endian;
use crate::files::error::contained;
use crate::files::speakers::Arrangement;
use crate::files::tags::SoundTags;
use crate::large_stack::on_large_stack;
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, sanitized};

/// The RFC asks for a pre-roll of 80 ms. But each 20 ms only halves the error in a band's level, so it takes 400 ms
/// for a seek, or the seam of a loop, to give the samples that playing from the start does.
pub(super) const MAPPING: OggMapping =
    OggMapping { signature: b"OpusHead", read_headers, packets_overlap: false, pre_roll: 19_200 };

/// In a header's table, a channel that no stream feeds.
const SILENT: u8 = 255;

#[derive(Clone)]
struct OpusLayout {
    streams: usize,
    /// The first so many streams are stereo.
    stereo_streams: usize,
    /// For each channel of a decoded frame, which of the streams' channels it is, counting through them in order.
    sources: Vec<u8>,
    /// In mapping family 3, the decoded channels are mixtures of the file's, and this matrix separates them. It has a
    /// column for each decoded channel, one after another. In other families they are in the order of a WAV frame.
    demixing: Option<Vec<f32>>,
    /// In 256ths of a decibel.
    gain: i16,
}

impl OpusLayout {
    /// From the table that ends a header, if that is valid.
    fn parse(family: u8, channels: usize, table: &[u8], gain: i16) -> Option<Self> {
        let (streams, stereo_streams, mapping) = match (family, table) {
            (0, _) if channels <= 2 => (1, channels - 1, &[0, 1][..]),
            (1.., [streams, stereo, mapping @ ..]) => (usize::from(*streams), usize::from(*stereo), mapping),
            _ => return None,
        };
        if !(1..=channels).contains(&streams) || stereo_streams > streams {
            return None;
        }
        let stream_channels = streams + stereo_streams;
        if family == 3 {
            let weights = mapping.as_chunks().0.get(..channels * stream_channels)?;
            let demixing = weights.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) / 32768.0).collect();
            let sources = (0..stream_channels as u8).collect();
            return Some(Self { streams, stereo_streams, sources, demixing: Some(demixing), gain });
        }
        let mapping = mapping.get(..channels)?;
        let sources = match family {
            1 => WAV_ORDERS[channels - 1].iter().map(|&channel| mapping[channel]).collect(),
            _ => mapping.to_vec(),
        };
        let is_valid = mapping.iter().all(|&source| source == SILENT || usize::from(source) < stream_channels);
        is_valid.then_some(Self { streams, stereo_streams, sources, demixing: None, gain })
    }
}

fn read_headers(pages: &mut OggPages) -> Result<StreamHeaders, FileError> {
    let header = pages.read_header("Opus")?;
    let comments = pages.read_header("Opus")?;
    let wrong = || FileError::damaged("its Opus header is wrong");
    let Some((&[.., version, count, _, _, _, _, _, _, _, _, family], table)) = header.split_first_chunk::<19>() else {
        return Err(wrong());
    };
    if version > 15 {
        return Err(FileError::Unsupported(format!("Ogg Opus of version {version}")));
    }
    let channels = usize::from(count);
    let arrangement = match family {
        0 | 1 | 255 => Arrangement::of(channels, 0)?,
        2 | 3 => Arrangement::Same(ambisonic(channels)?),
        _ => return Err(FileError::Unsupported(format!("Opus of channel mapping family {family}"))),
    };
    let gain = little_endian(&header, 16, 2) as i16;
    let layout = OpusLayout::parse(family, channels, table, gain).ok_or_else(wrong)?;
    Ok(StreamHeaders {
        arrangement,
        rate: RATE,
        is_float: false,
        pre_skip: little_endian(&header, 10, 2) as i64,
        tags: SoundTags::from_vorbis_comments(comments.strip_prefix(b"OpusTags").ok_or_else(wrong)?),
        new_decoder: Box::new(move || Ok(Box::new(OpusPacketDecoder::new(layout.clone())?))),
    })
}

/// The AmbiX field that has so many channels (RFC 8486).
fn ambisonic(channels: usize) -> Result<Channels, FileError> {
    let field = |order| Ambisonics {
        order,
        periphonic: true,
        ordering: AmbisonicOrdering::Acn,
        scaling: AmbisonicScaling::Sn3d,
    };
    let found = (1..=3).map(field).map(Channels::Ambisonic).find(|layout| layout.count() == channels);
    found.ok_or_else(|| FileError::Unsupported(format!("ambisonic Opus of {channels} channels")))
}

/// The library's own multistream decoder knows only the tables that `opusenc` writes, and ffmpeg writes others.
struct OpusPacketDecoder {
    layout: OpusLayout,
    decoders: Vec<OpusStreamDecoder>,
    /// One stream's part of a packet, and its samples.
    part: Vec<u8>,
    samples: Vec<f32>,
}

impl OpusPacketDecoder {
    fn new(layout: OpusLayout) -> Result<Self, FileError> {
        let new = |stream| OpusStreamDecoder::new(if stream < layout.stereo_streams { 2 } else { 1 });
        // The first decoder of a process builds the library's tables.
        let decoders = on_large_stack(|| (0..layout.streams).map(new).collect())?;
        Ok(Self { layout, decoders, part: Vec::new(), samples: Vec::new() })
    }

    fn decode_streams(&mut self, mut packet: &[u8], out: &mut Vec<f32>) -> Result<(), Box<dyn std::error::Error>> {
        let frames = self.frames_in(packet).ok_or("its length is wrong")?;
        let OpusLayout { streams, stereo_streams, sources, demixing, gain } = &self.layout;
        let gain = 10f32.powf(f32::from(*gain) / (20.0 * 256.0));
        out.resize(frames * sources.len(), 0.0);
        let mut first_source = 0;
        for (stream, decoder) in self.decoders.iter_mut().enumerate() {
            let mut part = packet;
            if stream + 1 < *streams {
                packet = split_part(packet, &mut self.part).ok_or("it ends within one of its streams")?;
                part = &self.part;
            }
            let width = if stream < *stereo_streams { 2 } else { 1 };
            self.samples.resize(frames * width, 0.0);
            decoder.decode(part, &mut self.samples)?;
            self.samples.iter_mut().for_each(|sample| *sample = sanitized(*sample * gain));
            if *streams == 1 && sources[..] == [0, 1][..width] {
                std::mem::swap(out, &mut self.samples);
                break;
            }
            for (place, &source) in sources.iter().enumerate() {
                let Some(channel) = usize::from(source).checked_sub(first_source).filter(|&at| at < width) else {
                    continue;
                };
                for (frame, from) in out.chunks_exact_mut(sources.len()).zip(self.samples.chunks_exact(width)) {
                    frame[place] = from[channel];
                }
            }
            first_source += width;
        }
        if let Some(matrix) = demixing {
            std::mem::swap(out, &mut self.samples);
            demix(matrix, sources.len(), &self.samples, out);
        }
        Ok(())
    }
}

/// Replaces `out` with the product of `matrix` and each frame of `decoded`, which has a channel for each column.
fn demix(matrix: &[f32], columns: usize, decoded: &[f32], out: &mut Vec<f32>) {
    let channels = matrix.len() / columns;
    out.clear();
    out.resize(decoded.len() / columns * channels, 0.0);
    for (frame, mixtures) in out.chunks_exact_mut(channels).zip(decoded.chunks_exact(columns)) {
        for (mixture, column) in mixtures.iter().zip(matrix.chunks_exact(channels)) {
            frame.iter_mut().zip(column).for_each(|(sample, weight)| *sample += weight * mixture);
        }
    }
}

impl PacketDecoder for OpusPacketDecoder {
    fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        out.clear();
        if packet.is_empty() {
            return Ok(());
        }
        contained("an Opus packet", || self.decode_streams(packet, out))
    }

    fn reset(&mut self) {
        self.decoders.iter_mut().for_each(OpusStreamDecoder::reset);
    }

    fn frames_in(&self, packet: &[u8]) -> Option<usize> {
        opus_stream::frames_in(packet)
    }
}

/// Takes one stream's part off the front of `packet`, and returns the rest.
///
/// Each part but the last is self-delimiting (RFC 6716, appendix B): its header ends with one length more than usual,
/// of the last frame or of each. Without that length it is an ordinary packet, which is what `part` is set to.
fn split_part<'a>(packet: &'a [u8], part: &mut Vec<u8>) -> Option<&'a [u8]> {
    const VARIABLE_SIZES: u8 = 0x80;
    const PADDED: u8 = 0x40;
    fn take_byte(rest: &mut &[u8]) -> Option<u8> {
        rest.split_off_first().copied()
    }
    fn take_length(rest: &mut &[u8]) -> Option<usize> {
        match usize::from(take_byte(rest)?) {
            short @ ..252 => Some(short),
            long => Some(long + 4 * usize::from(take_byte(rest)?)),
        }
    }
    let mut rest = packet;
    // The bytes that the usual header accounts for, and the number of frames that have the extra length.
    let mut known_bytes = 0usize;
    let mut other_frames = 1;
    match take_byte(&mut rest)? & 3 {
        0 => {}
        1 => other_frames = 2,
        2 => known_bytes = take_length(&mut rest)?,
        _ => {
            let flags = take_byte(&mut rest)?;
            let frames = usize::from(flags & 0x3F);
            let mut has_more_padding = flags & PADDED != 0;
            while has_more_padding {
                let padding = take_byte(&mut rest)?;
                known_bytes = known_bytes.checked_add(padding.min(254).into())?;
                has_more_padding = padding == 255;
            }
            if flags & VARIABLE_SIZES == 0 {
                other_frames = frames;
            } else {
                for _ in 1..frames {
                    known_bytes = known_bytes.checked_add(take_length(&mut rest)?)?;
                }
            }
        }
    }
    let header = &packet[..packet.len() - rest.len()];
    let body_bytes = known_bytes.checked_add(other_frames * take_length(&mut rest)?)?;
    let (body, after) = rest.split_at_checked(body_bytes)?;
    part.clear();
    part.extend_from_slice(header);
    part.extend_from_slice(body);
    Some(after)
}
