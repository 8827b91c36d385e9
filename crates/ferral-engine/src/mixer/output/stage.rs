//! The output stage: from buses to a device's samples. It is built on a calling thread, then is the mixer's.

use super::decoder::BusDecoder;
use crate::mixer::Status;
use crate::mixer::dry_path::DryBuses;
use crate::mixer::handover::intrusive_stack::{IntrusiveStack, Stackable};
use crate::mixer::voices::shelf_pair;
use fearless_simd::prelude::*;
use ferral_dsp::dispatch;
use ferral_dsp::kernels::{
    BLOCK, Block, Corner, Floats, Glide, InstructionSet, Limiter, Prefetch, level, outlined, peak, vectors,
};
use ferral_dsp::pcm::{Dither, DitherDepth, SampleType, encode, encode_silence};
use ferral_dsp::spatial::{Layout, Panner, SpeakerSetup};
use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};
use std::sync::atomic::Ordering;

/// A change of gain takes 10 ms: too slow to click, too fast to be heard as a fade.
const RAMPS_A_SECOND: u32 = 100;

/// What a device renders to.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputConfig {
    pub rate: u32,
    pub layout: Layout,
    pub limiter: bool,
    /// Applied before the limiter.
    pub gain: f32,
    pub dither: DitherDepth,
    pub speakers: SpeakerSetup,
}

pub(crate) struct OutputStage {
    pub panner: Panner,
    pub dry: DryBuses,
    pub corners: [Corner; 2],
    pub rate: u32,
    pub channels: usize,
    /// The frames that a change of gain takes.
    pub ramp: u32,
    decoder: BusDecoder,
    limiter: Option<Limiter>,
    gain: f32,
    dither: Dither,
    dither_depth: DitherDepth,
    /// What is left of the output as it fades out.
    fade: f32,
    /// Once another stage is waiting, the frames until this one has faded out.
    pub closing: Option<u32>,
    /// Interleaved: the frames that the limiter's look-ahead holds back, then the block.
    samples: Box<[f32]>,
    /// The frames until all that is held back is silence.
    sounding: usize,
    below: IntrusiveStack<Self>,
}

impl Stackable for OutputStage {
    fn below(&mut self) -> &mut IntrusiveStack<Self> {
        &mut self.below
    }
}

impl OutputStage {
    pub fn new(output: &OutputConfig) -> Box<Self> {
        let OutputConfig { rate, gain, .. } = *output;
        let panner = Panner::new(output.layout.clone(), &output.speakers, rate);
        let channels = panner.channels().count();
        let limiter = output.limiter.then(|| Limiter::new(rate));
        Box::new(Self {
            dry: DryBuses::new(&panner, rate),
            corners: shelf_pair::corners(rate),
            rate,
            channels,
            ramp: rate / RAMPS_A_SECOND,
            decoder: BusDecoder::new(&panner, rate),
            samples: vec![0.0; (limiter.as_ref().map_or(0, Limiter::latency) + BLOCK) * channels].into(),
            panner,
            limiter,
            gain,
            dither: Dither::default(),
            dither_depth: output.dither,
            fade: 1.0,
            closing: None,
            sounding: 0,
            below: IntrusiveStack::default(),
        })
    }

    /// Asks the processor for its own fields.
    #[inline(always)]
    pub fn prefetch(&self) {
        Prefetch::of(&self.dry).fetch_ends();
        Prefetch::of(&self.corners).fetch_ends();
        Prefetch::of(&self.limiter).fetch_ends();
        Prefetch::of(&self.ramp).fetch_ends();
    }

    /// Asks for the start of each block that a stereo mix goes through. The processor fetches the rest by itself.
    #[inline(always)]
    pub fn prefetch_blocks(&self, frames: usize) {
        self.dry.prefetch(frames);
        Prefetch::of(&*self.samples).fetch();
    }

    fn held(&self) -> usize {
        self.limiter.as_ref().map_or(0, Limiter::latency)
    }

    /// The frames by which it delays.
    pub fn latency(&self) -> usize {
        self.decoder.latency() + self.held()
    }

    pub fn is_silent(&self) -> bool {
        self.sounding == 0 && self.limiter.as_ref().is_none_or(Limiter::is_idle)
    }

    /// Throws away the sound that its filters and its limiter still hold. It allocates, so runs on a calling thread.
    pub fn drain(&mut self) {
        if !self.is_silent() {
            let (mut out, unread) = (vec![0; BLOCK * self.channels], Status::default());
            dispatch!(level(), simd => self.finish(simd, BLOCK, &mut out, SampleType::I8, &unread, None));
        }
    }

    /// Turns the buses into `frames` of `out`, and clears them.
    #[inline(always)]
    pub fn finish<S: InstructionSet>(
        &mut self,
        simd: S,
        frames: usize,
        out: &mut [u8],
        sample: SampleType,
        status: &Status,
        tap: Option<&mut HeapProd<f32>>,
    ) {
        self.decoder.process(&mut self.dry, frames);
        let channels = self.channels;
        let count = frames * channels;
        let held = self.held() * channels;
        let live = self.dry.buses.live & !(u64::MAX << channels) != 0;
        let closing = self.closing.as_mut().map(|left| Glide::take(left, frames));
        let fade = self.fade;
        closing.inspect(|glide| glide.advance(&mut self.fade, 0.0));
        if !live && self.is_silent() && tap.is_none() {
            encode_silence(sample, out);
            self.dither.skip(count);
            if let Some(limiter) = &mut self.limiter {
                limiter.skip(frames);
            }
            return self.dry.buses.clear(frames);
        }
        self.sounding = if live { self.held() + 1 } else { self.sounding.saturating_sub(frames) };

        interleave(simd, &self.dry.buses.blocks[..channels], self.gain, frames, &mut self.samples[held..]);
        self.dry.buses.clear(frames);
        let mut loudest = peak(simd, &self.samples[held..held + count]);
        if !loudest.is_finite() {
            silence_non_finite(&mut self.samples);
            loudest = peak(simd, &self.samples[held..held + count]);
        }
        let mut reduction = 1.0;
        if let Some(limiter) = &mut self.limiter {
            reduction = limiter.limit(&mut self.samples, channels, frames, loudest).recip();
            loudest = if reduction > 1.0 { peak(simd, &self.samples[..count]) } else { loudest };
        }
        // The fade comes last, so that it ends in silence whatever the limiter and the filters still hold.
        if let Some(glide) = closing {
            fade_out(&mut self.samples[..count], channels, fade, glide);
        }
        status.meter(loudest, reduction);
        if let Some(tap) = tap {
            let kept = frames.min(tap.vacant_len() / channels);
            tap.push_slice(&self.samples[..kept * channels]);
            status.tap_dropped.fetch_add((frames - kept) as u64, Ordering::Relaxed);
        }
        self.dither.prepare(self.dither_depth, sample, &mut self.samples[..count]);
        let samples = &self.samples[..count];
        if sample == SampleType::F32 {
            encode(SampleType::F32, samples, out);
        } else {
            outlined(
                simd,
                #[inline(always)]
                || encode(sample, samples, out),
            );
        }
        self.samples.copy_within(count..count + held, 0);
    }
}

/// Takes interleaved samples from a gain of `from` toward 0.
#[cold]
fn fade_out(samples: &mut [f32], channels: usize, from: f32, glide: Glide) {
    for (elapsed, frame) in (1u16..).zip(samples.chunks_exact_mut(channels)) {
        let gain = from * (1.0 - glide.slope * f32::from(elapsed));
        frame.iter_mut().for_each(|sample| *sample *= gain);
    }
}

#[cold]
fn silence_non_finite(samples: &mut [f32]) {
    samples.iter_mut().filter(|sample| !sample.is_finite()).for_each(|sample| *sample = 0.0);
}

/// Interleaves the channels at a gain.
#[inline(always)]
fn interleave<S: InstructionSet>(simd: S, channels: &[Block], gain: f32, frames: usize, out: &mut [f32]) {
    if let [left, right] = channels {
        let out = &mut out[..2 * BLOCK];
        for at in vectors(simd, frames) {
            let (first, second) = (left.load(simd, at) * gain).interleave(right.load(simd, at) * gain);
            first.store(out, 2 * at);
            second.store(out, 2 * at + S::LANES);
        }
        return;
    }
    for (channel, block) in channels.iter().enumerate() {
        for (frame, sample) in out.chunks_exact_mut(channels.len()).zip(&block[..frames]) {
            frame[channel] = sample * gain;
        }
    }
}
