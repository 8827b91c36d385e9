//! FLAC in Ogg: each metadata block is a packet, and then each frame.

use super::pages::OggPages;
use super::{OggMapping, PacketDecoder, StreamHeaders};
use crate::files::FileError;
use crate::files::flac::{FlacBlockDecoder, FlacBlockHeader, FlacMetadata};

pub(super) const MAPPING: OggMapping =
    OggMapping { signature: b"\x7FFLAC", read_headers, packets_overlap: false, pre_roll: 0 };

/// The signature, a version, a count of headers and `fLaC` come before the first metadata block.
const PREFIX_BYTES: usize = 13;

fn read_headers(pages: &mut OggPages) -> Result<StreamHeaders, FileError> {
    let first = pages.read_header("FLAC")?;
    let first = first.get(PREFIX_BYTES..).unwrap_or_default();
    let mut metadata = FlacMetadata::new(first)?;
    let mut is_last = FlacMetadata::is_last(first);
    while !is_last {
        let packet = pages.read_header("FLAC")?;
        metadata.add(&packet);
        is_last = FlacMetadata::is_last(&packet);
    }
    let info = metadata.info;
    Ok(StreamHeaders {
        arrangement: metadata.arrangement()?,
        rate: info.rate,
        is_float: info.is_float(),
        pre_skip: 0,
        tags: metadata.tags,
        new_decoder: Box::new(move || Ok(Box::new(FlacBlockDecoder::new(&info)?))),
    })
}

impl PacketDecoder for FlacBlockDecoder {
    fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        // ffmpeg may end a stream with an empty packet.
        if packet.is_empty() {
            out.clear();
            return Ok(());
        }
        self.decode_block(packet, out)
    }

    fn reset(&mut self) {}

    fn frames_in(&self, packet: &[u8]) -> Option<usize> {
        FlacBlockHeader::parse(packet).map(|header| header.frames)
    }
}
