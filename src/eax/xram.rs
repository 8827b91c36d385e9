//! X-RAM, the memory of an X-Fi sound card. It is only bookkeeping: games ask how much is free before they load.

use crate::abi::*;
use crate::api::properties::forms::EnumMap;
use crate::api::state::AlDevice;
use crate::api::{ContextHandle, LockedContext};
use ferral_engine::{BufferId, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const SIZE: u64 = 64 << 20;

/// Whether any program has put a buffer in hardware. Until then, an upload is spared looking.
static IS_USED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq)]
enum StorageMode {
    Automatic,
    Hardware,
    Accessible,
}

const MODES: EnumMap<StorageMode> = EnumMap(&[
    (AL_STORAGE_AUTOMATIC, StorageMode::Automatic),
    (AL_STORAGE_HARDWARE, StorageMode::Hardware),
    (AL_STORAGE_ACCESSIBLE, StorageMode::Accessible),
]);

#[derive(Default)]
pub struct Xram {
    /// The buffers that are not automatic, each with the bytes that it takes.
    buffers: BTreeMap<ALuint, (StorageMode, u64)>,
    used: u64,
}

impl Xram {
    pub fn free(&self) -> u64 {
        SIZE.saturating_sub(self.used)
    }

    fn mode(&self, name: ALuint) -> StorageMode {
        self.buffers.get(&name).map_or(StorageMode::Automatic, |booked| booked.0)
    }

    fn taken_by(&self, name: ALuint) -> u64 {
        self.buffers.get(&name).map_or(0, |booked| booked.1)
    }

    fn check_room(&self, given_back: u64, wanted: u64) -> Result {
        if wanted > self.free() + given_back {
            return refuse!(OutOfMemory, "{wanted} bytes do not fit in the {} of X-RAM that are free", self.free());
        }
        Ok(())
    }

    fn book(&mut self, name: ALuint, mode: StorageMode, bytes: u64) {
        self.forget(&[name]);
        if mode != StorageMode::Automatic {
            let taken = if mode == StorageMode::Hardware { bytes } else { 0 };
            self.buffers.insert(name, (mode, taken));
            self.used += taken;
        }
    }

    pub fn forget(&mut self, names: &[ALuint]) {
        for name in names {
            self.used -= self.buffers.remove(name).map_or(0, |booked| booked.1);
        }
    }
}

impl AlDevice {
    pub fn free_xram(&self) -> u64 {
        self.eax.as_ref().map_or(SIZE, |eax| eax.xram.free())
    }
}

impl LockedContext<'_> {
    fn xram(&mut self) -> &mut Xram {
        &mut self.device.eax.get_or_insert_default().xram
    }

    /// Sets the mode of all the buffers but 0, or of none.
    pub fn set_storage_mode(&mut self, names: &[ALuint], mode: ALenum) -> Result {
        let mode = MODES.known("storage mode", mode)?;
        let names: BTreeSet<ALuint> = names.iter().copied().filter(|name| *name != 0).collect();
        let sizes: Result<Vec<u64>> =
            names.iter().map(|name| Ok(self.engine.buffer(BufferId(*name))?.bytes())).collect();
        let (sizes, xram) = (sizes?, self.xram());
        if mode == StorageMode::Hardware {
            xram.check_room(names.iter().map(|name| xram.taken_by(*name)).sum(), sizes.iter().sum())?;
            IS_USED.store(true, Relaxed);
        }
        names.into_iter().zip(sizes).for_each(|(name, bytes)| xram.book(name, mode, bytes));
        Ok(())
    }

    pub fn storage_mode(&mut self, name: ALuint) -> Result<ALenum> {
        self.engine.buffer(BufferId(name))?;
        Ok(MODES.name(self.xram().mode(name)).unwrap_or_default())
    }
}

impl ContextHandle {
    /// Has `fill` give a buffer `bytes` of samples, unless it is in hardware and they would not fit there.
    #[inline(always)]
    pub fn fill_within_xram(self, name: ALuint, bytes: usize, fill: impl FnOnce() -> Result) -> Result {
        let is_in_hardware = IS_USED.load(Relaxed) && self.check_xram(name, bytes as u64)?;
        fill()?;
        if is_in_hardware { self.book_xram(name) } else { Ok(()) }
    }

    /// Whether the buffer is in hardware.
    #[cold]
    fn check_xram(self, name: ALuint, bytes: u64) -> Result<bool> {
        self.with(|context| match context.device.eax.as_ref().map(|eax| &eax.xram) {
            Some(xram) if xram.mode(name) == StorageMode::Hardware => {
                xram.check_room(xram.taken_by(name), bytes).map(|()| true)
            }
            _ => Ok(false),
        })
    }

    #[cold]
    fn book_xram(self, name: ALuint) -> Result {
        self.with(|context| {
            let bytes = context.engine.buffer(BufferId(name))?.bytes();
            let mode = context.xram().mode(name);
            context.xram().book(name, mode, bytes);
            Ok(())
        })
    }
}
