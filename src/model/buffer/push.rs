//! `AL_FERRAL_push_streams`: buffers that a program pushes frames into while they play.
//!
//! A push must not wait for another thread's call, so it finds its stream without the device's mutex.

use super::{Buffer, Content};
use crate::abi::*;
use crate::model::{ContextHandle, LockedContext, Result};
use ferral_dsp::pcm::{Encoding, Format};
use ferral_engine::mixer::{PushStream, StreamSource, Trail};
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, Weak};

const MOST_SAMPLES: u64 = 1 << 26;

/// The streams by context and name. Only its buffer keeps a stream alive, so no entry outlasts a deletion or a refill.
static KNOWN: RwLock<BTreeMap<(usize, ALuint), Weak<PushStream>>> = RwLock::new(BTreeMap::new());

pub struct Pushed {
    pub stream: Arc<PushStream>,
    /// The source of the latest play, and what it has played when.
    play: Option<(ALuint, Arc<Trail>)>,
    /// The last answer to `AL_PUSH_HEARD_FERRAL`, which never goes back.
    heard: u64,
}

impl Pushed {
    pub(super) fn new(format: Format, frames: usize) -> Result<Self> {
        if !matches!(format.encoding, Encoding::I16 | Encoding::F32) {
            return refuse!(AL_INVALID_ENUM, "a push stream is of 16-bit samples or floats, not {:?}", format.encoding);
        }
        if !(1..=MOST_SAMPLES).contains(&(frames as u64 * format.channels.count() as u64)) {
            return refuse!(AL_INVALID_VALUE, "{frames} frames are not 1 to {MOST_SAMPLES} samples");
        }
        let format = Format { block_frames: 1, ..format };
        Ok(Self { stream: Arc::new(PushStream::new(format, frames)?), play: None, heard: 0 })
    }

    pub(super) fn start(&mut self, source: ALuint) -> StreamSource {
        let (feed, trail) = self.stream.start();
        self.play = Some((source, trail));
        feed
    }
}

impl Buffer {
    pub fn push_stream(&self) -> Option<&PushStream> {
        if let Content::Pushed(pushed) = &self.content { Some(&pushed.stream) } else { None }
    }
}

impl LockedContext<'_> {
    fn pushed(&mut self, name: ALuint) -> Result<&mut Pushed> {
        match &mut self.shared.buffers.get_mut(name)?.content {
            Content::Pushed(pushed) => Ok(pushed),
            _ => refuse!(AL_INVALID_OPERATION, "buffer {name} is not a push stream"),
        }
    }

    fn heard_frame(&mut self, name: ALuint) -> Result<u64> {
        let play = self.pushed(name)?.play.clone();
        let frame = play.and_then(|(source, trail)| Some(trail.frame_at(self.player_of(name, source)?.heard_frame()?)));
        let pushed = self.pushed(name)?;
        pushed.heard = pushed.heard.max(frame.unwrap_or_else(|| pushed.stream.taken()));
        Ok(pushed.heard)
    }

    fn safe_fill(&mut self, name: ALuint) -> Result<u64> {
        let pushed = self.pushed(name)?;
        let (source, rate, reserve) =
            (pushed.play.as_ref().map_or(0, |play| play.0), pushed.stream.format().rate, pushed.stream.reserve());
        let pitch = self.player_of(name, source).map_or(1.0, |source| source.pitch_in_force());
        let burst = self.shared.meters.burst() as f64 / f64::from(self.shared.desk.output().rate);
        Ok(((burst * f64::from(rate) * pitch).ceil() as u64).saturating_add(reserve as u64))
    }
}

impl ContextHandle {
    pub fn push_stream(self, name: ALuint) -> Result<Arc<PushStream>> {
        let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(&(self.0, name)).and_then(Weak::upgrade);
        known.map_or_else(|| self.learn_push_stream(name), Ok)
    }

    #[cold]
    pub fn learn_push_stream(self, name: ALuint) -> Result<Arc<PushStream>> {
        let stream = self.with(|current| Ok(Arc::clone(&current.pushed(name)?.stream)))?;
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        known.retain(|_, stream| stream.strong_count() > 0);
        known.insert((self.0, name), Arc::downgrade(&stream));
        Ok(stream)
    }

    pub fn set_push_target(self, name: ALuint, frames: ALsizei) -> Result {
        let stream = self.push_stream(name)?;
        if !usize::try_from(frames).is_ok_and(|frames| frames < stream.length()) {
            return refuse!(AL_INVALID_VALUE, "the target {frames} is not from 0 to below {}", stream.length());
        }
        stream.set_target(frames as u32);
        Ok(())
    }

    pub fn push_reading(self, name: ALuint, reading: ALenum) -> Result<i64> {
        let stream = self.push_stream(name)?;
        let value = match reading {
            AL_CHANNELS => stream.format().channels.count() as u64,
            AL_BITS => stream.format().encoding.bits().into(),
            AL_PUSH_ROOM_FERRAL => stream.room() as u64,
            AL_PUSH_BUFFERED_FERRAL => stream.buffered() as u64,
            AL_PUSH_UNDERRUNS_FERRAL => stream.underruns(),
            AL_PUSH_REFUSED_FERRAL => stream.refused(),
            AL_PUSH_TARGET_FERRAL => stream.target().into(),
            AL_PUSH_SAFE_FILL_FERRAL => self.with(|current| current.safe_fill(name))?,
            AL_PUSH_HEARD_FERRAL => self.with(|current| current.heard_frame(name))?,
            _ => return refuse!(AL_INVALID_ENUM, "a push stream has no property {reading:#06x}"),
        };
        Ok(value.try_into().unwrap_or(i64::MAX))
    }
}
