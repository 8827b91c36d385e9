//! A device whose mixer runs on the thread that asks for samples.

use super::lock::DeviceRef;
use super::plan::MixTarget;
use super::request::OutputRequest;
use super::state::{Client, Device, DeviceIo};
use ferral_dsp::FlushToZero;
use ferral_dsp::pcm::{Channels, SampleType};
use ferral_engine::mixer::Mixer;
use ferral_engine::{Result, Streamer, refuse};
use ferral_io::os::Mixing;
#[cfg(target_family = "wasm")]
use ferral_io::os::page::PageInstant as Instant;
use ferral_io::settings::{OUTPUT_RATES, settings};
#[cfg(not(target_family = "wasm"))]
use std::time::Instant;

/// The most frames that are rendered between two steps of tracing a level.
const LONGEST_UNTRACED: usize = 512;

#[derive(Clone, Copy)]
pub struct RenderFormat {
    pub rate: u32,
    pub channels: Channels,
    pub sample: SampleType,
}

pub(super) struct Loopback {
    /// `None` before the first reset, and while a render has it.
    mixer: Option<Box<Mixer>>,
    sample: SampleType,
}

impl DeviceIo {
    fn loopback(&mut self) -> Result<&mut Loopback> {
        match self {
            Self::Loopback(loopback) => Ok(loopback),
            _ => refuse!(InvalidState, "this is not a loopback device"),
        }
    }
}

impl Device {
    pub fn is_loopback(&self) -> bool {
        matches!(self.io, DeviceIo::Loopback(_))
    }
}

/// A loopback device's mixer, out of the lock for one render. It goes back when this is dropped, even by a panic.
pub struct LoopbackRender<'a> {
    device: &'a DeviceRef,
    mixer: Option<Box<Mixer>>,
    sample: SampleType,
    frame_bytes: usize,
    /// `None` if no file can play in this render.
    streamer: Option<Streamer>,
    /// When it began, if it is timed.
    began: Option<Instant>,
    filled_bytes: usize,
    /// The device has meshes, so the mixer has yet to be handed the changes: they have to be traced first.
    has_levels: bool,
}

impl LoopbackRender<'_> {
    /// It never outruns the decoding of files that stream.
    pub fn fill(mut self, out: &mut [u8]) {
        let _mode = FlushToZero::enter();
        self.filled_bytes = out.len();
        let before_block = || {
            if let Some(streamer) = &self.streamer {
                let _may_wait = Mixing::leave();
                streamer.decode_ahead();
            }
        };
        let Some(mixer) = &mut self.mixer else { return };
        if self.has_levels {
            // A long render is traced as it goes, as a device that plays in real time would be.
            let pieces = out.len().div_ceil(LONGEST_UNTRACED * self.frame_bytes).max(1);
            let piece_frames = (out.len() / self.frame_bytes).div_ceil(pieces).max(1);
            for piece in out.chunks_mut(piece_frames * self.frame_bytes) {
                self.device.trace(|engine| {
                    let _mixing = Mixing::enter();
                    mixer.sync(engine.mixer_mut());
                });
                let _mixing = Mixing::enter();
                mixer.render_prepared(piece, self.sample, &before_block);
            }
        } else {
            let _mixing = Mixing::enter();
            mixer.render_prepared(out, self.sample, &before_block);
        }
        // A stream that is stopped now fades out on what it holds, which must not depend on the decoding thread.
        before_block();
    }
}

impl Drop for LoopbackRender<'_> {
    fn drop(&mut self) {
        let frames = self.filled_bytes / self.frame_bytes;
        let busy = self.began.map(|began| began.elapsed());
        _ = self.device.with(|device| {
            device.io.loopback()?.mixer = self.mixer.take();
            device.note_render(frames, busy, frames);
            let engine = device.engine()?;
            // A page delivers events only in its turns, each of which does this first.
            if cfg!(not(target_family = "wasm")) {
                engine.watch_sources();
            }
            engine.collect_garbage();
            Ok(())
        });
    }
}

impl DeviceRef {
    pub fn open_loopback(&self, client: Box<dyn Client>) {
        self.open(DeviceIo::Loopback(Loopback { mixer: None, sample: SampleType::F32 }), client);
    }

    pub fn check_loopback(&self) -> Result {
        self.with(|device| device.io.loopback().map(drop))
    }

    /// Gives the device an output, while its sources play on.
    pub fn reset_loopback(&self, format: RenderFormat, request: &OutputRequest) -> Result {
        self.check_loopback()?;
        let RenderFormat { rate, channels, sample } = format;
        if !OUTPUT_RATES.contains(&rate) {
            return refuse!(InvalidValue, "the rate {rate} is not in {OUTPUT_RATES:?}");
        }
        let target =
            MixTarget { rate, channels, clips: sample != SampleType::F32, headphones: false, settings: settings() };
        let plan = self.plan_output(&target, request)?;
        self.with(|device| {
            let mixer = device.configure(plan);
            let loopback = device.io.loopback()?;
            loopback.sample = sample;
            if let Some(mixer) = mixer {
                loopback.mixer = Some(Box::new(mixer));
            }
            device.engine()?.set_running(true);
            Ok(())
        })?;
        self.apply_deferred_changes()
    }

    /// Hands the mixer all that has changed, and takes it for a render, unless `room` refuses frames of so many bytes.
    #[inline]
    pub fn begin_render<T>(&self, room: impl FnOnce(usize) -> Result<T>) -> Result<(LoopbackRender<'_>, T)> {
        self.with(|device| {
            let loopback = device.io.loopback()?;
            let (Some(mixer), Some(engine)) = (&mut loopback.mixer, &mut device.engine) else {
                return refuse!(InvalidState, "the device has had no context yet, or is rendering already");
            };
            let sample = loopback.sample;
            let frame_bytes = engine.mixer().output().layout.channels().count() * sample.bytes();
            let room = room(frame_bytes)?;
            let began = device.meters.is_timing.then(Instant::now);
            let has_levels = engine.has_levels();
            if !has_levels {
                let _mixing = Mixing::enter();
                mixer.sync(engine.mixer_mut());
            }
            let mixer = loopback.mixer.take();
            let streamer = (has_levels || engine.streamer().was_used()).then(|| engine.streamer().clone());
            Ok((
                LoopbackRender {
                    device: self,
                    mixer,
                    sample,
                    frame_bytes,
                    streamer,
                    began,
                    filled_bytes: 0,
                    has_levels,
                },
                room,
            ))
        })
    }
}
