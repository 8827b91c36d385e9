//! Decodes Vorbis packets with lewton, and gives its frames the order and the cuts that the rest expects.

use lewton::VorbisError;
use lewton::audio::{PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};

/// The most frames after a reset that may be silent when they should not be: a quarter of the longest block.
pub(super) const SETTLING: i64 = 2048;

/// For each number of channels, the Vorbis channel at each place of a WAV frame.
const WAV_ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub(super) struct Compact {
    identification: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    previous_block: Option<usize>,
    /// A packet ends at the middle of its block. Before a short block, lewton gives these frames beyond that.
    ahead: Vec<f32>,
}

impl Compact {
    /// For a stream of at most eight channels.
    pub fn new(identification: &[u8], setup: &[u8]) -> Result<Self, VorbisError> {
        let identification = read_header_ident(identification)?;
        let blocks = (identification.blocksize_0, identification.blocksize_1);
        let setup = read_header_setup(setup, identification.audio_channels, blocks)?;
        Ok(Self { identification, setup, overlap: PreviousWindowRight::new(), previous_block: None, ahead: Vec::new() })
    }

    pub fn reset(&mut self) {
        (self.overlap, self.previous_block) = (PreviousWindowRight::new(), None);
        self.ahead.clear();
    }

    pub fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), VorbisError> {
        let (header, order) = (&self.identification, WAV_ORDERS[usize::from(self.identification.audio_channels) - 1]);
        let is_short = 2 * get_decoded_sample_count(header, &self.setup, packet)? == 1 << header.blocksize_0;
        let block = 1 << if is_short { header.blocksize_0 } else { header.blocksize_1 };
        let due = self.previous_block.replace(block).map_or(0, |previous| (previous + block) / 4 * order.len());
        let planes: Vec<Vec<f32>> = read_audio_packet_generic(header, &self.setup, packet, &mut self.overlap)?;

        // The first packet's frames are dropped, even those ahead, which leaves a gap if the second is short.
        let given = planes[0].len() * order.len();
        out.clear();
        out.extend(self.ahead.drain(..).take(SETTLING as usize * order.len()));
        let start = out.len().max(due.saturating_sub(given));
        out.resize(start + given, 0.0);
        for (place, &channel) in order.iter().enumerate() {
            for (frame, &sample) in out[start..].chunks_exact_mut(order.len()).zip(&planes[channel]) {
                frame[place] = sample;
            }
        }
        self.ahead.extend(out.drain(due..));
        Ok(())
    }
}
