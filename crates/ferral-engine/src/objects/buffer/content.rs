//! What a buffer can hold.

use super::SampleCallback;
use crate::mixer::{PushStream, Trail};
use crate::objects::ids::SourceId;
use crate::{Result, StreamedFile};
use ferral_dsp::pcm::{Clip, Encoding, Format};
use std::ops::Range;
use std::sync::Arc;

const MOST_PUSHED_SAMPLES: u64 = 1 << 26;
/// For more samples than this, allocating is nothing beside copying.
const MOST_SPARE_SAMPLES: usize = 1 << 15;

#[inline(always)]
fn is_worth_sparing(format: &Format, frames: usize) -> bool {
    frames.saturating_mul(format.channels.count()) <= MOST_SPARE_SAMPLES
}

/// The ways in which a buffer's samples may be, or are, mapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MapAccess {
    pub read: bool,
    pub write: bool,
    /// The buffer may play meanwhile.
    pub persistent: bool,
}

/// A clip of the program's own memory. Dropping this is the fence after which the program may free that.
pub(super) struct LentClip(pub Arc<Clip>);

impl Drop for LentClip {
    fn drop(&mut self) {
        if let Some(memory) = self.0.memory() {
            memory.revoke();
        }
    }
}

pub(super) struct PushedSamples {
    pub stream: Arc<PushStream>,
    /// The source of the latest play, and what it has played when.
    pub play: Option<(SourceId, Arc<Trail>)>,
    /// The last frame that was reported as heard, which never goes back.
    pub heard: u64,
}

impl PushedSamples {
    pub fn new(format: Format, frames: usize) -> Result<Self> {
        if !matches!(format.encoding, Encoding::I16 | Encoding::F32) {
            return refuse!(Unsupported, "a push stream is of 16-bit samples or floats, not {:?}", format.encoding);
        }
        if !(1..=MOST_PUSHED_SAMPLES).contains(&(frames as u64).saturating_mul(format.channels.count() as u64)) {
            return refuse!(InvalidValue, "{frames} frames are not 1 to {MOST_PUSHED_SAMPLES} samples");
        }
        let format = Format { block_frames: 1, ..format };
        Ok(Self { stream: Arc::new(PushStream::new(format, frames)?), play: None, heard: 0 })
    }
}

pub(super) enum SampleSupply {
    Unfilled,
    Owned(Arc<Clip>),
    Lent(LentClip),
    Callback(Format, SampleCallback),
    /// Decoded while it plays.
    File(Arc<StreamedFile>),
    Pushed(PushedSamples),
}

/// All that filling a buffer replaces. It is made outside the lock, and so is to be dropped.
pub struct BufferContent {
    pub(super) supply: SampleSupply,
    pub(super) loop_points: Range<u32>,
    pub(super) access: MapAccess,
    /// Whether it came from a file, whose B-format has a layout of its own.
    pub(super) is_from_file: bool,
    /// The samples before these, if they were few and a voice still had them. A voice lets go of a buffer's samples a
    /// block or two after it is unqueued, so a buffer of a stream is refilled in its two clips by turns.
    pub(super) spare: Option<Arc<Clip>>,
}

impl BufferContent {
    pub(super) fn new(supply: SampleSupply, frames: usize) -> Self {
        Self { supply, loop_points: 0..frames as u32, access: MapAccess::default(), is_from_file: false, spare: None }
    }

    /// Replaces the samples in memory that it has already, if it can. Returns whether it did.
    #[inline(always)]
    pub(super) fn refill(&mut self, format: Format, frames: usize, data: Option<&[u8]>) -> Result<bool> {
        let SampleSupply::Owned(clip) = &mut self.supply else { return Ok(false) };
        if Arc::strong_count(clip) == 1 {
            if !Clip::refill(clip, format, frames, data)? {
                return Ok(false);
            }
        } else {
            let Some(spare) = self.spare.as_mut().filter(|_| is_worth_sparing(&format, frames)) else {
                return Ok(false);
            };
            if !Clip::refill(spare, format, frames, data)? {
                return Ok(false);
            }
            std::mem::swap(clip, spare);
        }
        self.loop_points = 0..frames as u32;
        self.access = MapAccess::default();
        Ok(true)
    }

    /// Keeps the samples of the content that it has replaced as its spare, if both look like pieces of a stream.
    pub(super) fn keep_spare(&mut self, old: &Self) {
        if let (SampleSupply::Owned(_), SampleSupply::Owned(clip)) = (&self.supply, &old.supply)
            && Arc::strong_count(clip) > 1
            && is_worth_sparing(clip.format(), clip.frames())
        {
            self.spare = Some(Arc::clone(clip));
        }
    }

    /// A file that has been decoded whole. Any loop points lie within it.
    pub fn loaded(clip: Arc<Clip>, loop_points: Option<Range<u64>>) -> Self {
        Self::of_file(clip.frames(), SampleSupply::Owned(clip), loop_points)
    }

    /// A file that is decoded while it plays.
    pub fn streamed(file: StreamedFile, loop_points: Option<Range<u64>>) -> Result<Self> {
        if file.frames > i32::MAX as u64 {
            return refuse!(BadFile, "a file of {} frames is not supported", file.frames);
        }
        Ok(Self::of_file(file.frames as usize, SampleSupply::File(Arc::new(file)), loop_points))
    }

    fn of_file(frames: usize, supply: SampleSupply, loop_points: Option<Range<u64>>) -> Self {
        let loop_points = loop_points.map_or(0..frames as u32, |points| points.start as u32..points.end as u32);
        Self { loop_points, is_from_file: true, ..Self::new(supply, frames) }
    }
}
