//! `AL_FERRAL_push_streams`. A push must not wait for another thread's call, so it finds its stream by name without
//! the device's lock.

use super::handles::ContextHandle;
use crate::abi::*;
use ferral_engine::mixer::PushStream;
use ferral_engine::{BufferId, Result};
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, Weak};

/// The streams by context and name. Only its buffer keeps a stream alive, so no entry outlasts a deletion or a refill.
static KNOWN: RwLock<BTreeMap<(usize, ALuint), Weak<PushStream>>> = RwLock::new(BTreeMap::new());

impl ContextHandle {
    pub fn push_stream(self, name: ALuint) -> Result<Arc<PushStream>> {
        let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(&(self.0, name)).and_then(Weak::upgrade);
        known.map_or_else(|| self.learn_push_stream(name), Ok)
    }

    #[cold]
    pub fn learn_push_stream(self, name: ALuint) -> Result<Arc<PushStream>> {
        let stream = self.with(|context| context.engine.buffer(BufferId(name))?.push_stream().cloned())?;
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        known.retain(|_, stream| stream.strong_count() > 0);
        known.insert((self.0, name), Arc::downgrade(&stream));
        Ok(stream)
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
            AL_PUSH_DROPPED_FERRAL => stream.dropped(),
            AL_PUSH_TARGET_FERRAL => stream.target().into(),
            AL_PUSH_SAFE_FILL_FERRAL => self.with(|context| context.engine.push_safe_fill(BufferId(name)))?,
            AL_PUSH_HEARD_FERRAL => self.with(|context| context.engine.pushed_frame_heard(BufferId(name)))?,
            _ => return refuse!(Unsupported, "a push stream has no property {reading:#06x}"),
        };
        Ok(value.try_into().unwrap_or(i64::MAX))
    }
}
