//! Decodes one mono or stereo stream of Opus without clipping it.
//!
//! A loud master overshoots full scale once it has been coded, and so do the mixtures of mapping family 3. rusty-opus's
//! `OpusDecoder` clips there, and has no gain. Its decoder of CELT, the mode in which Opus codes music, does not clip,
//! so packets of that mode go straight to it.

use crate::files::speakers::interleave;
use crate::large_stack::on_large_stack;
use rusty_opus::range_coder::RangeCoder;
use rusty_opus::{CeltDecoder, OpusDecoder, modes, repacketizer};
use std::collections::VecDeque;
use std::error::Error;

/// Opus always decodes at this rate, whatever the encoder was given.
pub(super) const RATE: u32 = 48_000;
/// After decoding so many frames, a new decoder is very near the state of one that has decoded the whole stream.
const WARM_UP_FRAMES: usize = 28_800;
/// The most by which the two decoders' samples differ while they are in the same state.
const AGREEMENT: f32 = 1e-3;

/// The bits of a packet's first byte (RFC 6716, section 3.1).
const CELT_ONLY: u8 = 0x80;
const STEREO: u8 = 0x04;
/// The bands that are coded at each of CELT's bandwidths, which the two bits below `CELT_ONLY` give.
const CELT_BANDS: [usize; 4] = [13, 17, 19, 21];

pub(super) struct OpusStreamDecoder {
    channels: usize,
    celt: CeltDecoder,
    /// It knows the modes for speech, and the changes between modes. It is made for the first packet that needs it,
    /// and decodes every packet from then on.
    general: Option<Box<OpusDecoder>>,
    /// Until then, the latest packets are kept to warm it up, each with its length in frames.
    recent: VecDeque<(Vec<u8>, usize)>,
    recent_frames: usize,
    /// One frame of CELT, a channel after the other.
    planes: Vec<f32>,
}

impl OpusStreamDecoder {
    pub fn new(channels: usize) -> Self {
        let celt = CeltDecoder::new(modes::default_mode(), channels);
        Self { channels, celt, general: None, recent: VecDeque::new(), recent_frames: 0, planes: Vec::new() }
    }

    pub fn reset(&mut self) {
        self.celt.reset();
        self.general = None;
        self.recent.clear();
        self.recent_frames = 0;
    }

    /// Fills `out` with the interleaved samples of a packet, which must have just that many.
    pub fn decode(&mut self, packet: &[u8], out: &mut [f32]) -> Result<(), Box<dyn Error>> {
        let frames = out.len() / self.channels;
        if frames_in(packet) != Some(frames) {
            return Err("its streams differ in length".into());
        }
        // A stereo packet of a mono stream has to be mixed down, which the general decoder does.
        let is_celt = packet[0] & CELT_ONLY != 0 && (self.channels == 2 || packet[0] & STEREO == 0);
        let general = match &mut self.general {
            Some(general) => general,
            None if is_celt => {
                self.remember(packet, frames);
                return self.decode_celt(packet, out);
            }
            None => self.general.insert(warmed_up(self.channels, std::mem::take(&mut self.recent))?),
        };
        general.decode(packet, frames, out)?;
        if is_celt {
            return self.restore_overshoots(packet, out);
        }
        self.celt.reset();
        Ok(())
    }

    fn remember(&mut self, packet: &[u8], frames: usize) {
        while self.recent_frames >= WARM_UP_FRAMES
            && let Some((_, oldest_frames)) = self.recent.pop_front()
        {
            self.recent_frames -= oldest_frames;
        }
        self.recent.push_back((packet.to_vec(), frames));
        self.recent_frames += frames;
    }

    fn decode_celt(&mut self, packet: &[u8], out: &mut [f32]) -> Result<(), Box<dyn Error>> {
        let (first_byte, parts, _) = repacketizer::parse_packet(packet, false)?;
        let frames = out.len() / self.channels / parts.len();
        let bands = CELT_BANDS[usize::from(first_byte >> 5 & 3)];
        self.celt.set_stream_channels(if first_byte & STEREO == 0 { 1 } else { 2 });
        self.planes.resize(frames * self.channels, 0.0);
        for ((start, bytes), out) in parts.into_iter().zip(out.chunks_exact_mut(self.planes.len())) {
            let mut coder = RangeCoder::new_decoder(&packet[start..][..bytes]);
            let bits = 8 * bytes as i32;
            self.celt.decode_from_range_coder_with_band_range(&mut coder, bits, frames, &mut self.planes, 0, bands);
            interleave(self.channels, |channel| &self.planes[channel * frames..][..frames], |sample| sample, out);
        }
        Ok(())
    }

    /// Replaces the samples that the general decoder has clipped by the CELT decoder's, if the two agree on all else.
    /// For a few packets after speech they do not.
    fn restore_overshoots(&mut self, packet: &[u8], clipped: &mut [f32]) -> Result<(), Box<dyn Error>> {
        let mut whole = vec![0.0; clipped.len()];
        self.decode_celt(packet, &mut whole)?;
        if whole.iter().zip(&*clipped).all(|(whole, clipped)| (whole.clamp(-1.0, 1.0) - clipped).abs() < AGREEMENT) {
            clipped.iter_mut().zip(whole).filter(|(sample, _)| sample.abs() == 1.0).for_each(|(to, from)| *to = from);
        }
        Ok(())
    }
}

/// A general decoder that has been through `packets`.
fn warmed_up(channels: usize, packets: VecDeque<(Vec<u8>, usize)>) -> Result<Box<OpusDecoder>, Box<dyn Error>> {
    // Making one takes 60 KB of stack. Using one takes far less.
    let mut decoder = on_large_stack(|| OpusDecoder::new(RATE as i32, channels).map(Box::new))??;
    for (packet, frames) in packets {
        decoder.decode(&packet, frames, &mut vec![0.0; frames * channels])?;
    }
    Ok(decoder)
}

/// `None` if the packet has no valid length.
pub(super) fn frames_in(packet: &[u8]) -> Option<usize> {
    /// 120 ms.
    const MOST_FRAMES: i32 = 5760;
    let each = repacketizer::samples_per_frame(*packet.first()?, RATE as i32);
    let frames = each * repacketizer::nb_frames(packet).ok()?;
    (1..=MOST_FRAMES).contains(&frames).then_some(frames as usize)
}
