//! Offsets and lengths, in seconds, frames and bytes. They count from the first buffer that is still queued.

use super::record::{OffsetUnit, SourceState};
use super::view::SourceView;
use crate::Result;
use crate::mixer::{NodeSound, Position};
use ferral_dsp::pcm::Format;
use std::time::Duration;

/// One frame, in the units of `Position::fraction`.
const FRAME: f64 = (1u64 << 32) as f64;
/// The furthest that a negative offset puts a start off, in frames.
const LONGEST_DELAY: f64 = i32::MAX as f64;

/// The frames and the bytes by which a byte offset moves: an ADPCM block, or one frame of any other encoding.
fn byte_step(format: &Format) -> (f64, f64) {
    let format = Format { block_frames: if format.encoding.is_adpcm() { format.block_frames } else { 1 }, ..*format };
    (format.block_frames.into(), format.block_bytes() as f64)
}

impl OffsetUnit {
    /// So many frames in this unit.
    fn measure(self, frames: f64, format: &Format) -> f64 {
        match self {
            Self::Seconds => frames / f64::from(format.rate),
            Self::Frames => frames,
            Self::Bytes => {
                let (step_frames, step_bytes) = byte_step(format);
                (frames.floor() / step_frames).trunc() * step_bytes
            }
        }
    }

    /// So much of this unit in frames.
    fn frames(self, amount: f64, format: &Format) -> f64 {
        match self {
            Self::Seconds => amount * f64::from(format.rate),
            Self::Frames => amount,
            Self::Bytes => {
                let (step_frames, step_bytes) = byte_step(format);
                (amount / step_bytes).floor() * step_frames
            }
        }
    }
}

impl SourceView<'_> {
    /// The frames of the queue. A callback has none, however long it goes on.
    fn frames(&self) -> i64 {
        let queue = &self.source.queue;
        match queue.entries.front().map(|entry| &entry.node.sound) {
            Some(NodeSound::StreamSource(_)) => 0,
            _ => queue.span().end - queue.span().start,
        }
    }

    fn measure_frames(&self, unit: OffsetUnit, frames: f64) -> f64 {
        self.source.queue.format.map_or(0.0, |format| unit.measure(frames, &format))
    }

    /// A place in the queue, such as `place_with_clock` gives, in a unit.
    pub fn measure(&self, unit: OffsetUnit, place: Position) -> f64 {
        self.measure_frames(unit, place.frame as f64 + f64::from(place.fraction) / FRAME)
    }

    /// The length of all that is queued.
    pub fn length(&self, unit: OffsetUnit) -> f64 {
        self.measure_frames(unit, self.frames() as f64)
    }

    /// Where the source was last seen, from the start of its queue. One that is not playing or paused is at 0.
    fn place(&self) -> Position {
        match self.source.state {
            SourceState::Playing | SourceState::Paused => {
                Position { frame: self.source.position.frame - self.source.queue.span().start, ..self.source.position }
            }
            SourceState::Initial | SourceState::Stopped => Position::default(),
        }
    }

    /// The next frame to be mixed.
    pub fn offset(&mut self, unit: OffsetUnit) -> f64 {
        self.catch_up();
        self.measure(unit, self.place())
    }

    /// The next frame to be mixed, and how long it will take to be heard.
    pub fn place_with_latency(&mut self) -> (Position, Duration) {
        let (place, clock) = self.place_with_clock();
        (place, self.shared.latency_at(clock))
    }

    /// The next frame to be mixed, and the time on the device's clock at which that is.
    pub fn place_with_clock(&mut self) -> (Position, Duration) {
        let mixer = &self.shared.mixer;
        let (progress, clock) = mixer.status().with_clock(|| mixer.progress(self.id.row()));
        self.follow(progress);
        (self.place(), clock)
    }

    /// The position of an offset that lies before the end of the queue.
    pub(super) fn locate(&self, unit: OffsetUnit, amount: f64) -> Option<Position> {
        let frames = unit.frames(amount, &self.source.queue.format?).max(-LONGEST_DELAY);
        (self.frames() > 0 && frames < self.frames() as f64).then(|| Position {
            frame: self.source.queue.span().start + frames.floor() as i64,
            fraction: ((frames - frames.floor()) * FRAME) as u32,
        })
    }

    /// Moves a source that is playing or paused. Any other keeps the offset for its next play. A negative offset puts
    /// the start off.
    pub fn seek(&mut self, unit: OffsetUnit, amount: f64) -> Result {
        if !amount.is_finite() {
            return refuse!(InvalidValue, "{amount} is not finite");
        }
        if !self.is_active() {
            self.source.seek = Some((unit, amount));
            return Ok(());
        }
        let Some(position) = self.locate(unit, amount) else {
            return refuse!(InvalidValue, "{amount} is not before the end, at {}", self.length(unit));
        };
        self.source.has_lapped = false;
        if self.source.state == SourceState::Playing {
            self.cue(position, position > Position::at(self.source.queue.span().start));
        } else {
            self.source.position = position;
        }
        Ok(())
    }
}
