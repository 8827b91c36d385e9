//! What a program holds as a device or a context, and the one way from there to the model: under its device's mutex.
//!
//! A handle is a serial number and a slot of a static table. It is checked under the lock, so one that is stale or
//! made up is merely refused, and a device can be closed while other threads call into it.

use super::context::LockedContext;
use super::device::Device;
use super::{Error, Result, monitor};
use crate::abi::{AL_INVALID_OPERATION, ALC_INVALID_CONTEXT, ALC_INVALID_DEVICE, ALC_OUT_OF_MEMORY, ALenum};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

/// The most devices that can be open at once.
const SLOTS: usize = 256;
/// Handles are multiples of this, because some languages keep tags in the low bits of a pointer.
const ALIGNMENT: usize = 16;

/// A cache line each, so that threads with a device each do not slow one another.
#[repr(align(64))]
struct Slot {
    taken: AtomicBool,
    /// `std`'s mutex, because its unlock never blocks, and the mixer's thread takes it.
    device: Mutex<Option<Box<Device>>>,
}

static TABLE: [Slot; SLOTS] = [const { Slot { taken: AtomicBool::new(false), device: Mutex::new(None) } }; SLOTS];

/// The process's current context.
static CURRENT: AtomicUsize = AtomicUsize::new(0);
/// Whether any thread has had a context of its own. Until then, calls are spared the look-up of a thread-local.
static THREAD_CONTEXTS_USED: AtomicBool = AtomicBool::new(false);
/// The error of calls that had no device.
static ERROR: AtomicI32 = AtomicI32::new(0);

thread_local! {
    /// It has no destructor, so calls from other destructors still find it.
    static THREAD_CONTEXT: Cell<usize> = const { Cell::new(0) };
}

fn new_handle(slot: usize) -> usize {
    static SERIAL: AtomicUsize = AtomicUsize::new(0);
    let serial = SERIAL.fetch_add(1, Relaxed) % (usize::MAX / (SLOTS * ALIGNMENT)) + 1;
    (serial * SLOTS + slot) * ALIGNMENT
}

#[inline(always)]
const fn slot_of(handle: usize) -> usize {
    handle / ALIGNMENT % SLOTS
}

/// A panic has been reported as an error, and the device goes on.
#[inline(always)]
fn lock(handle: usize) -> MutexGuard<'static, Option<Box<Device>>> {
    TABLE[slot_of(handle)].device.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on the device in a handle's slot, if there is one, and then the chores that it leaves.
#[inline(always)]
fn hold<T>(handle: usize, work: impl FnOnce(&mut Device) -> Option<T>) -> Option<T> {
    let mut guard = lock(handle);
    let device = guard.as_deref_mut()?;
    let outcome = work(device);
    if let Some(shared) = &mut device.shared {
        shared.desk.relay();
        if shared.chores.are_waiting() {
            unlock_for_chores(guard);
        }
    }
    outcome
}

#[cold]
#[inline(never)]
fn unlock_for_chores(mut guard: MutexGuard<Option<Box<Device>>>) {
    let chores =
        guard.as_mut().and_then(|device| device.shared.as_mut()).map(|shared| std::mem::take(&mut shared.chores));
    drop(guard);
    chores.unwrap_or_default().run();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceHandle(pub usize);

impl DeviceHandle {
    pub const NULL: Self = Self(0);

    /// Gives the device that `make` returns a slot.
    pub(super) fn open(make: impl FnOnce(Self) -> Device) -> Result<Self> {
        let Some(slot) = TABLE.iter().position(|slot| !slot.taken.swap(true, Relaxed)) else {
            return refuse!(ALC_OUT_OF_MEMORY, "{SLOTS} devices are open already");
        };
        let handle = Self(new_handle(slot));
        *lock(handle.0) = Some(Box::new(make(handle)));
        monitor::device_opened(handle);
        Ok(handle)
    }

    /// Closes the device, with any contexts and buffers that it still has.
    pub(super) fn close(self) -> Result {
        let device = lock(self.0).take_if(|device| device.handle == self).ok_or_else(|| self.unknown())?;
        TABLE[slot_of(self.0)].taken.store(false, Relaxed);
        monitor::device_closing(&device);
        device.close();
        monitor::flush();
        Ok(())
    }

    /// Runs `work` under the device's mutex. `None` if this is not an open device.
    #[inline]
    pub(super) fn visit<T>(self, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        hold(self.0, |device| (device.handle == self).then(|| work(device)))
    }

    /// Like `visit`, for the audio thread: it tries the mutex for a while but never sleeps, and does no chores.
    pub(super) fn try_visit<T>(self, patience: Duration, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        let began = Instant::now();
        let mut guard = loop {
            match TABLE[slot_of(self.0)].device.try_lock() {
                Ok(guard) => break guard,
                Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                Err(TryLockError::WouldBlock) if began.elapsed() < patience => std::hint::spin_loop(),
                Err(TryLockError::WouldBlock) => return None,
            }
        };
        guard.as_deref_mut().filter(|device| device.handle == self).map(work)
    }

    /// Like `visit`, for a call that needs a device.
    #[inline]
    pub(super) fn with<T>(self, work: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
        self.visit(work).unwrap_or_else(|| Err(self.unknown()))
    }

    #[cold]
    pub(super) fn unknown(self) -> Error {
        Error::new(ALC_INVALID_DEVICE, format_args!("{:#x} is not an open device", self.0))
    }

    /// Keeps an error for `alcGetError`: on this device if it is open, else with those of calls that had none.
    pub fn record(self, error: &Error) {
        self.visit(|device| device.error = error.code()).unwrap_or_else(|| ERROR.store(error.code(), Relaxed));
    }

    pub fn take_error(self) -> ALenum {
        self.visit(|device| std::mem::take(&mut device.error)).unwrap_or_else(|| ERROR.swap(0, Relaxed))
    }

    pub(super) fn new_context(self) -> ContextHandle {
        ContextHandle(new_handle(slot_of(self.0)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextHandle(pub usize);

impl ContextHandle {
    pub const NULL: Self = Self(0);

    /// The thread's own context, or else the process's.
    #[inline(always)]
    pub fn current() -> Self {
        if THREAD_CONTEXTS_USED.load(Relaxed) && Self::of_thread() != Self::NULL {
            return Self::of_thread();
        }
        Self(CURRENT.load(Relaxed))
    }

    #[inline(never)]
    pub fn of_thread() -> Self {
        Self(THREAD_CONTEXT.get())
    }

    /// Makes this context, or none, the process's. The calling thread gives up its own.
    pub fn make_current(self) -> Result {
        self.while_alive(|| {
            CURRENT.store(self.0, Relaxed);
            THREAD_CONTEXT.set(0);
        })
    }

    /// Makes this context, or none, the calling thread's own.
    pub fn give_to_thread(self) -> Result {
        self.while_alive(|| {
            THREAD_CONTEXTS_USED.store(true, Relaxed);
            THREAD_CONTEXT.set(self.0);
        })
    }

    fn while_alive(self, work: impl FnOnce()) -> Result {
        if self == Self::NULL {
            work();
            return Ok(());
        }
        self.with_device(|_, _| work())
    }

    /// A context that is being destroyed stops being current.
    pub(super) fn retire(self) {
        _ = CURRENT.compare_exchange(self.0, 0, Relaxed, Relaxed);
        if Self::of_thread() == self {
            THREAD_CONTEXT.set(0);
        }
    }

    /// Runs the `work` of an AL call under the device's mutex.
    #[inline(always)]
    pub fn with<T>(self, work: impl FnOnce(&mut LockedContext) -> Result<T>) -> Result<T> {
        let outcome = hold(
            self.0,
            #[inline(always)]
            move |device| Some(work(&mut device.current(device.index_of(self)?)?)),
        );
        outcome.unwrap_or_else(|| refuse!(AL_INVALID_OPERATION, "there is no context"))
    }

    /// Runs the `work` of an ALC call on the device and the index of this context in it.
    pub(super) fn with_device<T>(self, work: impl FnOnce(&mut Device, usize) -> T) -> Result<T> {
        match hold(self.0, |device| device.index_of(self).map(|index| work(device, index))) {
            Some(outcome) => Ok(outcome),
            None => refuse!(ALC_INVALID_CONTEXT, "{:#x} is not a context", self.0),
        }
    }
}
