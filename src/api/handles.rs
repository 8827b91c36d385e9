//! What a program holds as a device or a context, and which context is current.
//!
//! A handle is a serial number and a place in a static table of locks. It is checked under the lock, so one that is
//! stale or made up is merely refused, and a device can be closed while other threads call into it.

use super::extensions::Api;
use super::state::{AlDevice, LockedContext};
use crate::abi::{AL_NO_ERROR, ALenum};
use ferral::device::{Client, Device, DeviceLock, DeviceRef};
use ferral_engine::{ContextId, Error, Result};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::Relaxed};

/// The most devices that can be open at once.
const PLACES: usize = 256;
/// Handles are multiples of this, because some languages keep tags in the low bits of a pointer.
const ALIGNMENT: usize = 16;

/// A cache line each, so that threads with a device each do not slow one another.
#[repr(align(64))]
struct DevicePlace {
    is_taken: AtomicBool,
    /// Whether a context of the device may have an unread error. It changes only under the lock.
    has_errors: AtomicBool,
    lock: DeviceLock,
}

static TABLE: [DevicePlace; PLACES] = [const {
    DevicePlace { is_taken: AtomicBool::new(false), has_errors: AtomicBool::new(false), lock: DeviceLock::empty() }
}; PLACES];

/// The process's current context.
static CURRENT: AtomicUsize = AtomicUsize::new(0);
/// Whether any thread has had a context of its own. Until then, calls are spared the look-up of a thread-local.
static THREAD_CONTEXTS_USED: AtomicBool = AtomicBool::new(false);
/// The error of calls that had no device.
static ERROR: AtomicI32 = AtomicI32::new(0);

#[cfg(not(target_family = "wasm"))]
thread_local! {
    /// It has no destructor, so calls from other destructors still find it.
    static THREAD_CONTEXT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}
#[cfg(target_family = "wasm")]
static THREAD_CONTEXT: ferral_io::os::page::ThreadWord = ferral_io::os::page::ThreadWord;

fn new_handle(place: usize) -> usize {
    static SERIAL: AtomicUsize = AtomicUsize::new(0);
    let serial = SERIAL.fetch_add(1, Relaxed) % (usize::MAX / (PLACES * ALIGNMENT)) + 1;
    (serial * PLACES + place) * ALIGNMENT
}

#[inline(always)]
const fn place_of(handle: usize) -> usize {
    handle / ALIGNMENT % PLACES
}

/// The client of a device in the table. Every AL call comes through here, so it is spared a check of the type.
#[inline(always)]
fn own_state(client: &mut dyn Client) -> &mut AlDevice {
    // SAFETY: only `DeviceHandle::open` puts a device into the table, and with an `AlDevice` as its client.
    unsafe { &mut *std::ptr::from_mut(client).cast::<AlDevice>() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceHandle(pub usize);

impl DeviceHandle {
    pub const NULL: Self = Self(0);

    /// Takes a place in the table, and has `open` open a device there with the client that it is given.
    pub(super) fn open(open: impl FnOnce(&DeviceRef, Box<dyn Client>) -> Result) -> Result<Self> {
        let Some(place) = TABLE.iter().position(|place| !place.is_taken.swap(true, Relaxed)) else {
            return refuse!(OutOfMemory, "{PLACES} devices are open already");
        };
        let handle = Self(new_handle(place));
        let opened = open(&handle.device(), Box::new(AlDevice::new(handle.0)));
        opened.inspect_err(|_| TABLE[place].is_taken.store(false, Relaxed)).map(|()| handle)
    }

    /// Closes the device, with any contexts and buffers that it still has.
    pub(super) fn close(self) -> Result {
        for context in self.device().close()? {
            ContextHandle(context.0).retire();
        }
        TABLE[place_of(self.0)].is_taken.store(false, Relaxed);
        Ok(())
    }

    #[inline]
    pub fn device(self) -> DeviceRef {
        DeviceRef::in_table(&TABLE[place_of(self.0)].lock, self.0)
    }

    /// Runs `work` under the device's lock, on this layer's part of it.
    pub(super) fn with<T>(self, work: impl FnOnce(&mut AlDevice) -> T) -> Result<T> {
        self.device().with(|device| Ok(work(own_state(&mut *device.client))))
    }

    /// Runs `work` under the device's lock, with a copy of what `read` gives of this layer's part.
    pub(super) fn with_both<A, T>(self, read: fn(&AlDevice) -> A, work: impl FnOnce(&Device, A) -> T) -> Result<T> {
        self.device().with(|device| {
            let own = read(own_state(&mut *device.client));
            Ok(work(device, own))
        })
    }

    /// Keeps an error for `alcGetError`: on this device if it is open, else with those of calls that had none.
    pub fn record(self, error: &Error) {
        let code = Api::Alc.error_code(error);
        self.with(|device| device.error = code).unwrap_or_else(|_| ERROR.store(code, Relaxed));
    }

    pub fn take_error(self) -> ALenum {
        self.with(|device| std::mem::take(&mut device.error)).unwrap_or_else(|_| ERROR.swap(0, Relaxed))
    }

    pub(super) fn new_context(self) -> ContextHandle {
        ContextHandle(new_handle(place_of(self.0)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextHandle(pub usize);

impl ContextHandle {
    pub const NULL: Self = Self(0);

    #[inline(always)]
    pub fn id(self) -> ContextId {
        ContextId(self.0)
    }

    /// The lock of its device.
    #[inline(always)]
    pub fn lock(self) -> &'static DeviceLock {
        &TABLE[place_of(self.0)].lock
    }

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
        self.with_named(|_| work())
    }

    /// A context that has been destroyed stops being current.
    pub(super) fn retire(self) {
        _ = CURRENT.compare_exchange(self.0, 0, Relaxed, Relaxed);
        if Self::of_thread() == self {
            THREAD_CONTEXT.set(0);
        }
    }

    #[inline(always)]
    fn hold<T>(self, missing: fn(Self) -> Result<T>, work: impl FnOnce(&mut LockedContext) -> Result<T>) -> Result<T> {
        self.lock().hold(
            #[inline(always)]
            move |device| match device.and_then(|device| device.context(self.id())) {
                Some((engine, client)) => work(&mut LockedContext { engine, device: own_state(client) }),
                None => missing(self),
            },
        )
    }

    /// Runs the `work` of an AL call under the device's lock.
    #[inline(always)]
    pub fn with<T>(self, work: impl FnOnce(&mut LockedContext) -> Result<T>) -> Result<T> {
        self.hold(|_| refuse!(InvalidState, "there is no context"), work)
    }

    /// Like `with`, for an ALC call that names the context.
    pub fn with_named<T>(self, work: impl FnOnce(&mut LockedContext) -> T) -> Result<T> {
        self.hold(|handle| refuse!(UnknownObject, "{:#x} is not a context", handle.0), |context| Ok(work(context)))
    }

    /// Keeps the error of `function`, if there is such a context.
    pub fn record(self, function: &str, error: &Error) {
        _ = self.with(|context| {
            TABLE[place_of(self.0)].has_errors.store(true, Relaxed);
            context.record(function, error);
            Ok(())
        });
    }

    /// Many games ask after every call, and so the usual answer takes no lock. The process's context is always alive.
    #[inline(always)]
    pub fn take_error(self) -> Result<ALenum> {
        let has_errors = &TABLE[place_of(self.0)].has_errors;
        if self != Self::NULL && self.0 == CURRENT.load(Relaxed) && !has_errors.load(Relaxed) {
            return Ok(AL_NO_ERROR);
        }
        self.with(|context| {
            let error = std::mem::take(&mut context.own().error);
            has_errors.store(context.device.contexts.iter().any(|own| own.error != AL_NO_ERROR), Relaxed);
            Ok(error)
        })
    }

    pub fn device(self) -> Result<DeviceHandle> {
        self.with_named(|context| DeviceHandle(context.device.handle))
    }
}
