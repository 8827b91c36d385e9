//! Filling one stream's buffers, on its audio thread. Floats in the mixer's own format are rendered in place; anything
//! else goes through a conversion.

use std::sync::Arc;
use std::time::Instant;

use super::convert::{FormatConverter, FrameFormat};
use super::output::OutputShared;
use ferral_dsp::FlushToZero;
use ferral_dsp::kernels::Prefetch;
use ferral_dsp::pcm::{self, Dither, SampleType, duration_of};

/// The time constant, in seconds, with which the step at a pause or a resume dies away.
const STEP_DECAY: f32 = 0.002;

pub struct OutputCallback {
    source: Box<DeviceFrames>,
    sample: SampleType,
    dither: Dither,
    /// A block in the device's rate and channels, on its way to being encoded or split into planes.
    floats: Vec<f32>,
    hints: [Prefetch; 4],
}

impl OutputCallback {
    pub(super) fn new(shared: Arc<OutputShared>, device: FrameFormat, sample: SampleType) -> Result<Self, String> {
        let mixed = FrameFormat::new(shared.format.rate, shared.format.channels);
        let period = shared.format.period as usize;
        let longest_block = period + period / 2;
        let converter = FormatConverter::new(mixed, device)?;
        let conversion = (!converter.changes_nothing()).then(|| OutputConversion {
            block: vec![0.0; converter.input_for(longest_block) * mixed.channels],
            ready: Vec::with_capacity(longest_block * device.channels + converter.surplus()),
            converter,
        });
        let declicker = PauseDeclicker::new(mixed, !shared.has_rendered());
        let source = Box::new(DeviceFrames { shared, device, period, declicker, conversion });
        let [shared, latency, render] = source.shared.hints();
        let hints = [Prefetch::of(&*source), shared, latency, render];
        let floats = vec![0.0; longest_block * device.channels];
        Ok(Self { source, sample, dither: Dither::default(), floats, hints })
    }

    /// Asks the processor for what a fill reads first. Each part leads to the next, so with cold caches it saves time to
    /// ask for them all at once.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.hints.iter().for_each(|hint| hint.fetch());
    }

    /// Fills a buffer of whole interleaved frames, the first of which will be `heard` at that time.
    pub fn fill(&mut self, bytes: &mut [u8], heard: Instant) {
        let _mode = FlushToZero::enter();
        let channels = self.source.device.channels;
        let frame_bytes = channels * self.sample.bytes();
        for block in self.source.blocks(bytes.len() / frame_bytes) {
            let bytes = &mut bytes[block.start * frame_bytes..block.end * frame_bytes];
            if self.sample == SampleType::F32
                && let Ok(floats) = bytemuck::try_cast_slice_mut(bytes)
            {
                self.source.fill(floats, heard, block.end);
            } else {
                let floats = &mut self.floats[..block.len() * channels];
                self.source.fill(floats, heard, block.end);
                self.dither.prepare(self.source.shared.format.dither, self.sample, floats);
                pcm::encode(self.sample, floats, bytes);
            }
        }
    }

    /// The same for floats with a buffer for each channel, all of one length.
    pub fn fill_planar(&mut self, planes: &mut [&mut [f32]], heard: Instant) {
        let _mode = FlushToZero::enter();
        let channels = self.source.device.channels;
        for block in self.source.blocks(planes.first().map_or(0, |plane| plane.len())) {
            let floats = &mut self.floats[..block.len() * channels];
            self.source.fill(floats, heard, block.end);
            for (channel, plane) in planes.iter_mut().enumerate() {
                for (sample, frame) in plane[block.clone()].iter_mut().zip(floats.chunks_exact(channels)) {
                    *sample = frame[channel];
                }
            }
        }
    }
}

/// The mix as floats, in the device's rate and channels.
struct DeviceFrames {
    shared: Arc<OutputShared>,
    device: FrameFormat,
    period: usize,
    declicker: PauseDeclicker,
    conversion: Option<OutputConversion>,
}

struct OutputConversion {
    /// In the mixer's format.
    block: Vec<f32>,
    converter: FormatConverter,
    /// Converted samples that the device has not yet taken.
    ready: Vec<f32>,
}

impl DeviceFrames {
    /// Cuts a buffer into periods. A short remainder joins the last, as each block has a cost of its own.
    fn blocks(&self, frames: usize) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let period = self.period;
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end;
            end = if frames - start > period + period / 2 { start + period } else { frames };
            (start < end).then_some(start..end)
        })
    }

    /// Fills a block that ends `end` frames after the one that is `heard` at that time.
    fn fill(&mut self, out: &mut [f32], heard: Instant, end: usize) {
        let Self { shared, device, declicker, conversion, .. } = self;
        let mut render = |block: &mut [f32]| {
            let clock = shared.render(block);
            let has_sound = clock.is_some() && block.iter().any(|sample| *sample != 0.0);
            if shared.has_rendered() {
                declicker.smooth(block, clock.is_some());
            }
            (clock, has_sound)
        };
        let note = |(clock, has_sound), frames_on: usize| {
            let heard = heard + duration_of(frames_on, device.rate);
            if let Some(clock) = clock {
                shared.latency.note(clock, heard);
            }
            if has_sound {
                shared.note_sound_until(heard);
            }
        };
        let Some(OutputConversion { block, converter, ready }) = conversion else {
            return note(render(out), end);
        };
        let frames = out.len() / device.channels;
        while ready.len() < out.len() {
            let block = &mut block[..converter.input_for(frames) * shared.format.channels.count()];
            let rendered = render(block);
            converter.push(block, |converted| ready.extend_from_slice(converted));
            note(rendered, end - frames + ready.len() / device.channels + converter.delay());
        }
        out.copy_from_slice(&ready[..out.len()]);
        ready.drain(..out.len());
    }
}

/// Takes the click out of a change between sound and silence, by adding the step's opposite and letting it die away.
struct PauseDeclicker {
    is_playing: bool,
    is_decaying: bool,
    last_frame: Vec<f32>,
    step: Vec<f32>,
    decay: f32,
}

impl PauseDeclicker {
    /// Only an output's first stream `is_playing` from the start: a later one comes in on the middle of a sound.
    fn new(format: FrameFormat, is_playing: bool) -> Self {
        let decay = 1.0 - (STEP_DECAY * format.rate as f32).recip();
        let silence = vec![0.0; format.channels];
        Self { is_playing, is_decaying: false, last_frame: silence.clone(), step: silence, decay }
    }

    fn smooth(&mut self, block: &mut [f32], is_playing: bool) {
        let channels = self.step.len();
        if std::mem::replace(&mut self.is_playing, is_playing) != is_playing {
            for ((step, last), first) in self.step.iter_mut().zip(&self.last_frame).zip(&*block) {
                *step = last - first;
            }
            self.is_decaying = true;
        }
        if self.is_decaying {
            for frame in block.chunks_exact_mut(channels) {
                for (sample, step) in frame.iter_mut().zip(&mut self.step) {
                    *sample += *step;
                    *step *= self.decay;
                }
            }
            self.is_decaying = self.step.iter().any(|step| step.abs() > 1e-6);
        }
        self.last_frame.copy_from_slice(&block[block.len() - channels..]);
    }
}
