//! Ferral's engine: typed objects, and the mixer that plays them. It has no globals, threads, files or clock.
//!
//! An [`Engine`] holds the objects of one device, and a [`ContextView`] reaches those of one listener. The
//! [`Mixer`](mixer::Mixer) takes their changes and renders; it never blocks, allocates or frees. What the engine needs
//! of the world it asks of a [`Host`], and slow work it leaves as [`Task`]s.
//!
//! ```
//! use ferral_dsp::pcm::{Channels, Encoding, SampleType};
//! use ferral_dsp::spatial::Layout;
//! use ferral_engine::mixer::OutputConfig;
//! use ferral_engine::*;
//!
//! let output = OutputConfig::new(48_000, Layout::Channels(Channels::Mono));
//! let (mut engine, mut mixer) = Engine::new(output, EngineConfig::default(), std::sync::Arc::new(NoHost));
//! engine.create_context(ContextId(1))?;
//! let mut context = engine.context(ContextId(1)).unwrap();
//!
//! context.reserve_buffers(1)?;
//! let buffer = context.create_buffer();
//! let storage = Storage::Copy { bytes: 256, data: Some(&[192; 256]) };
//! let upload = Upload { channels: Channels::Mono, encoding: Encoding::U8, rate: 48_000, storage };
//! if let Some(plan) = context.buffer(buffer)?.begin_upload(&upload)? {
//!     context.buffer(buffer)?.install(&mut plan.make(upload.storage)?)?;
//! }
//! context.fire_and_forget(buffer, OneShot { like: None, position: None, gain: 0.5, pitch: 1.0 })?;
//!
//! let mut block = [0.0f32; 128];
//! mixer.sync(engine.mixer_mut());
//! mixer.render(bytemuck::cast_slice_mut(&mut block), SampleType::F32);
//! assert_eq!(block[64], 0.25);
//! # Ok::<(), Error>(())
//! ```

#![forbid(unsafe_code)]

#[macro_use]
mod error;
#[macro_use]
mod pool;
#[macro_use]
pub mod property;

mod engine;
pub mod geometry;
mod host;
pub mod mixer;
mod objects;
#[cfg(target_family = "wasm")]
pub mod remote;
mod streaming;

pub use engine::{Engine, ObjectCounts};
pub use error::{Error, ErrorKind, Result};
pub use host::{Host, NoHost};
pub use mixer::Ramped;
pub use objects::buffer::{
    BufferContent, BufferRecord, MapAccess, SampleCallback, Storage, Upload, UploadPlan, WritePlan,
};
pub use objects::context::ContextView;
pub use objects::events::{DeviceState, Event, EventHandler, EventKind};
pub use objects::group::view::GroupView;
pub use objects::ids::{BufferId, ContextId, EffectSlotId, GroupId, MeshId, SourceId};
pub use objects::mesh::MeshView;
pub use objects::slot::view::SlotView;
pub use objects::source::one_shot::OneShot;
pub use objects::source::queue::SourceType;
pub use objects::source::record::{OffsetUnit, SourceState};
pub use objects::source::transport::Transport;
pub use objects::source::view::SourceView;
pub use objects::state::EngineConfig;
pub use objects::tasks::{PostUnlockTasks, Task};
pub use objects::tracing::TracingJob;
pub use pool::{Id, Pool};
pub use property::check_parameter;
pub use streaming::{DECODE_INTERVAL, FileReader, StreamedFile, Streamer};

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

/// Takes a lock even if a panic has poisoned it: the panic has been reported as an error, and the device goes on.
#[inline(always)]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Like `lock`, but `None` in place of a wait.
#[inline]
pub fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}
