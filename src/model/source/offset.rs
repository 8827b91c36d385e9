//! Offsets and lengths, in seconds, samples and bytes. They count from the first buffer that is still queued.

use super::{SourceView, State};
use crate::abi::AL_INVALID_VALUE;
use crate::model::Result;
use ferral_dsp::pcm::Format;
use ferral_engine::mixer::{Position, Sound};
use std::time::Duration;

/// One frame, in the units of `Position::fraction`.
const FRAME: f64 = (1u64 << 32) as f64;
/// The furthest that a negative offset puts a start off, in frames.
const LONGEST_DELAY: f64 = i32::MAX as f64;

#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Seconds,
    Samples,
    Bytes,
}

#[derive(Clone, Copy, Debug)]
pub struct Offset(Unit, f64);

/// The frames and the bytes by which a byte offset moves: an ADPCM block, or one frame of any other encoding.
fn step(format: &Format) -> (f64, f64) {
    let format = Format { block_frames: if format.encoding.is_adpcm() { format.block_frames } else { 1 }, ..*format };
    (format.block_frames.into(), format.block_bytes() as f64)
}

impl Unit {
    /// So many frames in this unit.
    fn measure(self, frames: f64, format: &Format) -> f64 {
        match self {
            Self::Seconds => frames / f64::from(format.rate),
            Self::Samples => frames,
            Self::Bytes => (frames.floor() / step(format).0).trunc() * step(format).1,
        }
    }
}

impl Offset {
    fn frames(self, format: &Format) -> f64 {
        match self {
            Self(Unit::Seconds, seconds) => seconds * f64::from(format.rate),
            Self(Unit::Samples, frames) => frames,
            Self(Unit::Bytes, bytes) => (bytes / step(format).1).floor() * step(format).0,
        }
    }
}

impl SourceView<'_> {
    /// The frames of the queue. A callback has none, however long it goes on.
    fn frames(&self) -> i64 {
        let queue = &self.source.queue;
        match queue.entries.front().map(|entry| &entry.link.sound) {
            Some(Sound::StreamSource(_)) => 0,
            _ => queue.span().end - queue.span().start,
        }
    }

    fn measure(&self, unit: Unit, frames: f64) -> f64 {
        self.source.queue.format.map_or(0.0, |format| unit.measure(frames, &format))
    }

    pub(super) fn length(&mut self, unit: Unit) -> f64 {
        self.measure(unit, self.frames() as f64)
    }

    /// Where the source was last seen, from the start of its queue. One that is not playing or paused is at 0.
    fn place(&self) -> Position {
        match self.source.state {
            State::Playing | State::Paused => {
                Position { frame: self.source.position.frame - self.source.queue.span().start, ..self.source.position }
            }
            State::Initial | State::Stopped => Position::default(),
        }
    }

    fn place_in(&self, unit: Unit) -> f64 {
        let place = self.place();
        self.measure(unit, place.frame as f64 + f64::from(place.fraction) / FRAME)
    }

    pub(super) fn offset(&mut self, unit: Unit) -> f64 {
        self.catch_up();
        self.place_in(unit)
    }

    /// The offset in samples as 32.32 fixed point, and `time` in nanoseconds.
    pub(super) fn samples_with(&self, time: Duration) -> [i64; 2] {
        let place = self.place();
        [place.frame.saturating_mul(1 << 32).saturating_add(place.fraction.into()), time.as_nanos() as i64]
    }

    /// The offset and `time`, in seconds.
    pub(super) fn seconds_with(&self, time: Duration) -> [f64; 2] {
        [self.place_in(Unit::Seconds), time.as_secs_f64()]
    }

    /// Catches up, and returns how long the frame at the source's position will take to be heard.
    pub(super) fn catch_up_with_latency(&mut self) -> Duration {
        self.catch_up();
        self.shared.latency()
    }

    /// The position of an offset that lies before the end of the queue.
    pub(super) fn locate(&self, offset: Offset) -> Option<Position> {
        let frames = offset.frames(&self.source.queue.format?).max(-LONGEST_DELAY);
        (self.frames() > 0 && frames < self.frames() as f64).then(|| Position {
            frame: self.source.queue.span().start + frames.floor() as i64,
            fraction: ((frames - frames.floor()) * FRAME) as u32,
        })
    }

    /// Moves a source that is playing or paused. Any other keeps the offset for its next play.
    pub(super) fn seek(&mut self, unit: Unit, value: f64) -> Result {
        if !self.is_active() {
            self.source.seek = Some(Offset(unit, value));
            return Ok(());
        }
        let Some(position) = self.locate(Offset(unit, value)) else {
            return refuse!(AL_INVALID_VALUE, "{value} is not before the end, at {}", self.length(unit));
        };
        self.source.has_lapped = false;
        match self.source.state {
            State::Playing => self.cue(position, position > Position::at(self.source.queue.span().start)),
            _ => self.source.position = position,
        }
        Ok(())
    }
}
