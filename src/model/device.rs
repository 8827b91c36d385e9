//! A device: its contexts, and what they share.

use super::buffer::Buffer;
use super::capture::Capture;
use super::chores::PostUnlockTasks;
use super::context::{Context, LockedContext};
use super::device_state::DeviceState;
use super::efx::Efx;
use super::events::Bell;
use super::loopback::Loopback;
use super::meters::Meters;
use super::names::Names;
use super::output::Granted;
use super::output_mode::HrtfStatus;
use super::playback::Playback;
use super::source::Source;
use super::streamer::Streamer;
use super::{Attributes, ContextHandle, DeviceHandle, Result, monitor};
use crate::abi::{ALC_INVALID_DEVICE, ALC_OUT_OF_MEMORY, ALenum};
use ferral_engine::mixer::{MixerHandle, SceneId};
use ferral_io::audio::Latency;
use ferral_io::hrtf::HrtfList;
use ferral_io::settings;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

const MOST_CONTEXTS: usize = 1024;

/// The names that programs pass for the default device, the old Windows ones among them.
const DEFAULT_NAMES: [&str; 8] =
    ["", "Ferral", "OpenAL Soft", "DirectSound3D", "DirectSound", "MMSYSTEM", "Generic Software", "Generic Hardware"];

pub fn means_default(name: &[u8]) -> bool {
    DEFAULT_NAMES.iter().any(|default| default.as_bytes().eq_ignore_ascii_case(name))
}

pub struct Device {
    pub handle: DeviceHandle,
    /// The latest unread ALC error.
    pub error: ALenum,
    /// What the program has asked for, over all its contexts and resets.
    pub asked: Attributes,
    pub state: DeviceState,
    pub contexts: Vec<Context>,
    /// Of all the contexts, so that a source's name gives its row on the desk.
    pub sources: Names<Source>,
    /// `None` until the first context or reset gives the device an output.
    pub shared: Option<Shared>,
    pub heads: HrtfList,
    pub hrtf: HrtfStatus,
    /// A device is one of these three.
    pub loopback: Option<Loopback>,
    pub playback: Option<Playback>,
    pub capture: Option<Capture>,
}

/// What the contexts of a device share.
pub struct Shared {
    pub desk: MixerHandle,
    pub chores: PostUnlockTasks,
    pub buffers: Names<Buffer>,
    pub efx: Efx,
    pub granted: Granted,
    pub connected: bool,
    pub bell: Arc<Bell>,
    /// That of a playback device's output.
    pub output_latency: Option<Latency>,
    pub streamer: Streamer,
    pub meters: Meters,
}

impl Shared {
    pub fn new(device: DeviceHandle, desk: MixerHandle, granted: Granted) -> Self {
        let (chores, bell) = (PostUnlockTasks::default(), Arc::new(Bell::new(device)));
        Self {
            desk,
            chores,
            buffers: Names::new("buffer"),
            efx: Efx::default(),
            granted,
            connected: true,
            bell,
            output_latency: None,
            streamer: Streamer::default(),
            meters: Meters::new(),
        }
    }

    /// The time from the mixing of a frame until it is heard.
    pub fn latency(&self) -> Duration {
        self.desk.latency() + self.latency_of_output()
    }

    /// The part of that which comes after the mixer.
    pub fn latency_of_output(&self) -> Duration {
        self.output_latency.as_ref().map_or(Duration::ZERO, Latency::now)
    }

    /// Frees what the mixer has finished with.
    #[inline]
    pub fn tidy(&mut self) {
        if let Some(litter) = self.desk.tidy() {
            self.chores.discard(litter);
        }
    }
}

impl Device {
    /// A device with no output yet.
    pub fn new(handle: DeviceHandle) -> Self {
        // The first use of the settings starts the log.
        settings::settings();
        let (asked, sources) = (Attributes::default(), Names::new("source"));
        Self {
            handle,
            error: 0,
            asked,
            state: DeviceState::Suspended,
            contexts: Vec::new(),
            sources,
            shared: None,
            loopback: None,
            heads: HrtfList::default(),
            hrtf: HrtfStatus::OFF,
            playback: None,
            capture: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.shared.as_ref().is_none_or(|shared| shared.connected)
    }

    #[inline(always)]
    pub fn index_of(&self, context: ContextHandle) -> Option<usize> {
        // Nearly every program has one context, and is spared the loop.
        if self.contexts.first()?.handle == context {
            return Some(0);
        }
        self.contexts.iter().position(|own| own.handle == context)
    }

    /// The context at an index, with all that its calls can reach.
    #[inline(always)]
    pub fn current(&mut self, index: usize) -> Option<LockedContext<'_>> {
        Some(LockedContext {
            context: self.contexts.get_mut(index)?,
            sources: &mut self.sources,
            shared: self.shared.as_mut()?,
        })
    }

    pub fn each_context(&mut self, mut work: impl FnMut(&mut LockedContext)) {
        for index in 0..self.contexts.len() {
            self.current(index).iter_mut().for_each(&mut work);
        }
    }

    fn add_context(&mut self, attributes: &Attributes) -> ContextHandle {
        let taken: BTreeSet<u32> = self.contexts.iter().map(|context| context.scene.0).collect();
        let scene = SceneId((0..).find(|scene| !taken.contains(scene)).expect("there are fewer contexts than numbers"));
        self.shared.as_mut().expect("a reset came first").desk.add_scene(scene);
        let handle = self.handle.new_context();
        self.contexts.push(Context::new(handle, scene, attributes.context_flags.unwrap_or_default()));
        handle
    }

    fn remove_context(&mut self, index: usize) {
        self.current(index).iter_mut().for_each(LockedContext::clear);
        self.contexts.remove(index).handle.retire();
    }

    /// Ends a device that no handle leads to any more. No lock is held.
    pub fn close(mut self: Box<Self>) {
        self.playback.take().into_iter().for_each(Playback::close);
        while !self.contexts.is_empty() {
            self.remove_context(self.contexts.len() - 1);
        }
        if let Some(shared) = &mut self.shared {
            std::mem::take(&mut shared.chores).run();
            shared.bell.ring();
        }
    }

    /// The output is lost: sources stop, unless their context holds them, and the program is told `reason`.
    pub fn disconnect(&mut self, reason: &str) {
        if self.shared.as_mut().is_some_and(|shared| std::mem::replace(&mut shared.connected, false)) {
            self.each_context(|current| current.disconnect(reason));
            self.update_state(false);
        }
    }
}

impl DeviceHandle {
    pub fn reset(self, attributes: &Attributes) -> Result {
        self.reset_playback(attributes).unwrap_or_else(|| self.reset_loopback(attributes))?;
        // As in OpenAL Soft, the output goes on with all that has been set, deferred or not.
        self.visit(|device| device.each_context(|current| current.apply_drafts()));
        Ok(())
    }

    /// Closes any device but one that records.
    pub fn close_output(self) -> Result {
        if self.visit(|device| device.capture.is_some()) == Some(true) {
            return refuse!(ALC_INVALID_DEVICE, "a capture device is closed by alcCaptureCloseDevice");
        }
        self.close()
    }

    pub fn create_context(self, attributes: &Attributes) -> Result<ContextHandle> {
        if self.visit(|device| device.is_connected()) == Some(false) {
            return refuse!(ALC_INVALID_DEVICE, "the device is disconnected");
        }
        if self.visit(|device| device.contexts.len() >= MOST_CONTEXTS) == Some(true) {
            return refuse!(ALC_OUT_OF_MEMORY, "the device has {MOST_CONTEXTS} contexts already");
        }
        self.reset(attributes)?;
        self.with(|device| Ok(device.add_context(attributes))).inspect(|_| self.follow_contexts())
    }
}

impl ContextHandle {
    pub fn destroy(self) -> Result {
        let device = self.device()?;
        let remove = |device: &mut Device, index| {
            monitor::context_ending(device, index);
            device.remove_context(index);
        };
        self.with_device(remove).inspect(|()| device.follow_contexts())
    }

    pub fn device(self) -> Result<DeviceHandle> {
        self.with_device(|device, _| device.handle)
    }

    /// `alcSuspendContext` and `alcProcessContext`.
    pub fn set_deferring(self, deferring: bool) -> Result {
        self.with_device(|device, index| {
            device.current(index).iter_mut().for_each(|current| current.set_deferring(deferring))
        })
    }
}
