//! The one way to a device: under its lock, after which the call does the tasks that the engine has left.

use super::monitor;
use super::state::{Client, Device, DeviceIo};
use ferral_dsp::NoTraps;
use ferral_engine::{ContextId, ContextView, Error, ErrorKind, Result, Task, refuse};
use ferral_io::os::{Mixing, other_threads_are_killed};
use spin::mutex::{SpinMutex, SpinMutexGuard};
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A waiting thread tries the lock so many times, for a few microseconds in all, between one sleep and the next.
const TRIES: u32 = 100;
/// Its sleeps start at the first of these, and double up to the second.
const SLEEPS: [Duration; 2] = [Duration::from_micros(20), Duration::from_micros(500)];

type DeviceGuard<'a> = SpinMutexGuard<'a, Option<Box<Device>>>;

/// A place for one device at a time. The lock outlives it, so a device can be closed while other threads call into it.
///
/// A thread that waits wakes itself, so letting go is a plain store. With an ordinary mutex it is a second atomic
/// exchange, a third of the time of most calls, and may be a system call, which the audio thread should not make.
#[derive(Default)]
pub struct DeviceLock(SpinMutex<Option<Box<Device>>>);

impl DeviceLock {
    pub const fn empty() -> Self {
        Self(SpinMutex::new(None))
    }

    /// `None` only while the process exits.
    #[inline(always)]
    fn lock(&self) -> Option<DeviceGuard<'_>> {
        self.0.try_lock().or_else(|| self.wait())
    }

    #[cold]
    #[inline(never)]
    fn wait(&self) -> Option<DeviceGuard<'_>> {
        let mut sleep = SLEEPS[0];
        // A program that calls from a DLL's destructor must not wait for a thread that died with the lock.
        while !other_threads_are_killed() {
            for _ in 0..TRIES {
                if let Some(guard) = self.try_again() {
                    return Some(guard);
                }
            }
            std::thread::sleep(sleep);
            sleep = SLEEPS[1].min(2 * sleep);
        }
        None
    }

    /// One try of many. It only reads a lock that is held, so that the holder keeps the cache line.
    fn try_again(&self) -> Option<DeviceGuard<'_>> {
        std::hint::spin_loop();
        if self.0.is_locked() { None } else { self.0.try_lock() }
    }

    /// Runs `work` on the device that is here, if one is, and then the tasks that it leaves.
    #[inline(always)]
    pub fn hold<T>(&self, work: impl FnOnce(Option<&mut Device>) -> Result<T>) -> Result<T> {
        let Some(mut guard) = self.lock() else { return work(None) };
        let outcome = work(guard.as_deref_mut());
        if let Some(engine) = guard.as_mut().and_then(|device| device.engine.as_mut()) {
            engine.mixer_mut().relay();
            if engine.tasks().are_waiting() {
                self.unlock_for_tasks(guard)?;
            }
        }
        outcome
    }

    /// Runs `work` on one of the device's contexts. No two contexts that a lock holds have the same id.
    #[inline]
    pub fn with_context<T>(&self, id: ContextId, work: impl FnOnce(&mut ContextView) -> Result<T>) -> Result<T> {
        self.hold(|device| match device.and_then(|device| device.context(id)) {
            Some((mut context, _)) => work(&mut context),
            None => refuse!(InvalidState, "there is no context"),
        })
    }

    #[cold]
    #[inline(never)]
    fn unlock_for_tasks(&self, mut guard: DeviceGuard) -> Result {
        let Some(Device { engine: Some(engine), serial, .. }) = guard.as_deref_mut() else { return Ok(()) };
        let (tasks, serial) = (engine.tasks().take(), *serial);
        drop(guard);
        if other_threads_are_killed() {
            // They may wait for the mixer or the decoder, and the process is about to lose all its memory anyway.
            std::mem::forget(tasks);
            return Ok(());
        }
        let _mode = NoTraps::enter();
        let mut outcome = Ok(());
        for task in tasks {
            outcome = outcome.and(self.run(task, serial));
        }
        outcome
    }

    fn run(&self, task: Task, serial: usize) -> Result {
        match task {
            Task::Run(work) => work(),
            Task::CloseStream(stream) if Mixing::is_here() => stream.close_from_mixer(),
            Task::CloseStream(stream) => stream.close(),
            Task::Prepare(order) => {
                let mut prepared = order.prepare()?;
                self.hold(|device| {
                    let engine = device.filter(|device| device.serial == serial).and_then(|own| own.engine.as_mut());
                    engine.map_or(Ok(()), |engine| engine.install(&mut prepared))
                })?;
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
enum LockPlace {
    Static(&'static DeviceLock),
    Counted(Arc<DeviceLock>),
}

impl Deref for LockPlace {
    type Target = DeviceLock;

    #[inline]
    fn deref(&self) -> &DeviceLock {
        match self {
            Self::Static(lock) => lock,
            Self::Counted(lock) => lock,
        }
    }
}

/// Leads to one device for as long as that is open. It is checked under the lock, so a stale one is merely refused.
#[derive(Clone)]
pub struct DeviceRef {
    lock: LockPlace,
    pub(super) serial: usize,
}

impl Deref for DeviceRef {
    type Target = DeviceLock;

    #[inline]
    fn deref(&self) -> &DeviceLock {
        &self.lock
    }
}

impl PartialEq for DeviceRef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.lock, &*other.lock) && self.serial == other.serial
    }
}

impl DeviceRef {
    /// For a device that is yet to be opened, with a lock of its own.
    pub fn with_own_lock() -> Self {
        Self { lock: LockPlace::Counted(Arc::default()), serial: 0 }
    }

    /// For the device `serial` of a lock that is used for one after another.
    #[inline]
    pub fn in_table(lock: &'static DeviceLock, serial: usize) -> Self {
        Self { lock: LockPlace::Static(lock), serial }
    }

    pub(super) fn open(&self, io: DeviceIo, client: Box<dyn Client>) {
        // The first use of the settings starts the log.
        ferral_io::settings::settings();
        let Some(mut place) = self.lock.lock() else { return };
        *place = Some(Box::new(Device::new(self.serial, io, client)));
        drop(place);
        monitor::device_opened(self);
    }

    /// Closes the device with all that it still has, and returns the contexts that were among that.
    pub fn close(&self) -> Result<Vec<ContextId>> {
        if other_threads_are_killed() {
            return Ok(Vec::new());
        }
        let device = self.lock.lock().and_then(|mut place| place.take_if(|device| device.serial == self.serial));
        let mut device = device.ok_or_else(not_open)?;
        monitor::device_closing(self, &device);
        if let DeviceIo::Playback(playback) = &device.io {
            playback.close();
        }
        let mut contexts = Vec::new();
        if let Some(engine) = &mut device.engine {
            contexts.extend(engine.context_ids());
            contexts.iter().rev().for_each(|id| _ = engine.destroy_context(*id));
            engine.tasks().take().into_iter().for_each(|task| _ = self.lock.run(task, self.serial));
        }
        device.host.end_events();
        drop(device);
        monitor::flush();
        Ok(contexts)
    }

    /// Runs `work` under the device's lock.
    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
        self.lock.hold(|device| work(device.filter(|device| device.serial == self.serial).ok_or_else(not_open)?))
    }

    /// Like `with`, for work that cannot fail. `None` if the device is not open.
    #[inline]
    pub fn visit<T>(&self, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        self.with(|device| Ok(work(device))).ok()
    }

    /// Like `visit`, for the audio thread: it tries the lock for a while but never sleeps, and does no tasks.
    pub(super) fn try_visit<T>(&self, patience: Duration, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        let mut began = None;
        let mut guard = loop {
            if let Some(guard) = self.lock.try_again() {
                break guard;
            }
            if began.get_or_insert_with(Instant::now).elapsed() >= patience {
                return None;
            }
        };
        guard.as_deref_mut().filter(|device| device.serial == self.serial).map(work)
    }
}

#[cold]
fn not_open() -> Error {
    Error::new(ErrorKind::InvalidState, format_args!("this is not an open device"))
}
