//! The `record` and `stats` settings: what they watch, and the thread that writes their files.
//!
//! The audio thread only fills a ring and sets atomics. The files are kept up to date as the program runs, so that
//! they are whole however it ends.

mod summary;

use super::device::Device;
use super::{DeviceHandle, Error};
use crate::backend::{self, OutputFormat, Recorder, RecorderInput};
use crate::config;
use crate::mixer::Status;
use crate::os::{self, ForkBarrier, PerProcess};
use parking_lot::Mutex;
use std::fs::File;
use std::io::{Seek, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use summary::{Gauges, Leftovers, Summary};

/// The most sound that is lost if the program is killed.
const RECORDING_TICK: Duration = Duration::from_millis(25);
const SUMMARY_TICK: Duration = Duration::from_secs(1);
/// A program may exit from a signal's handler, in the middle of a call that holds a lock.
const PATIENCE: Duration = Duration::from_millis(20);

/// The summary has a lock of its own, so that a call that fails does not wait for the disk.
#[derive(Default)]
struct Monitor {
    summary: Mutex<Summary>,
    files: Mutex<Files>,
}

#[derive(Default)]
struct Files {
    started: bool,
    summary: Option<File>,
    recorders: Vec<Recorder>,
}

/// `None` unless a setting asks for it.
fn monitor() -> Option<&'static Monitor> {
    static MONITOR: PerProcess<Monitor> = PerProcess::empty();
    let settings = config::settings();
    (settings.record_file.is_some() || settings.stats_file.is_some()).then(|| MONITOR.get(Monitor::default))
}

impl Monitor {
    fn start(&'static self) {
        let mut files = self.files.lock();
        if std::mem::replace(&mut files.started, true) {
            return;
        }
        let settings = config::settings();
        let claimed = settings.stats_file.as_deref().map(backend::claim_file).transpose();
        files.summary = claimed.inspect_err(|cause| log::error!("{cause}")).ok().flatten().map(|(_, file)| file);
        os::at_exit(last_flush);
        let tick = if settings.record_file.is_some() { RECORDING_TICK } else { SUMMARY_TICK };
        let running = backend::spawn("monitor", move || {
            loop {
                for _ in 0..SUMMARY_TICK.as_millis() / tick.as_millis() {
                    std::thread::sleep(tick);
                    self.files.lock().recorders.iter_mut().for_each(Recorder::drain);
                }
                self.flush();
            }
        });
        running.unwrap_or_else(|cause| log::error!("{cause}"));
    }

    /// Brings every file up to date. No device's mutex is held.
    fn flush(&self) {
        let Some(mut files) = self.files.try_lock_for(SUMMARY_TICK) else { return };
        let Files { summary: file, recorders, .. } = &mut *files;
        recorders.iter_mut().for_each(Recorder::drain);
        let Some(file) = file else { return };
        let open = self.summary.try_lock_for(PATIENCE).map(|summary| summary.open_devices()).unwrap_or_default();
        for handle in open {
            let _barrier = ForkBarrier::raise();
            handle.try_visit(PATIENCE, |device| self.summary.lock().observe(device));
        }
        let Some(mut text) = self.summary.try_lock_for(PATIENCE).map(|summary| summary.to_string()) else { return };
        text.extend(recorders.iter().filter_map(|recorder| Some(format!("recording: {}\n", recorder.outcome()?))));
        _ = file.rewind().and_then(|()| file.write_all(text.as_bytes())).and_then(|()| file.set_len(text.len() as u64));
    }
}

extern "C" fn last_flush() {
    _ = std::panic::catch_unwind(flush);
}

/// Brings the files up to date, after a change that must not be missed. No device's mutex is held.
pub(super) fn flush() {
    monitor().inspect(|monitor| monitor.flush());
}

/// Counts an error that `function` has raised.
pub fn count_error(function: &'static str, error: &Error) {
    if let Some(monitor) = monitor() {
        monitor.summary.lock().count_error(function, error);
        // It may be the failure to open a device, after which the program gives up.
        monitor.start();
    }
}

/// No device's mutex is held.
pub(super) fn device_opened(handle: DeviceHandle) {
    if let Some(monitor) = monitor() {
        monitor.start();
        monitor.summary.lock().add_device(handle);
        monitor.flush();
    }
}

/// Counts what the program has not deleted from a context that is being destroyed.
pub(super) fn context_ending(device: &Device, index: usize) {
    monitor().inspect(|monitor| monitor.summary.lock().leaked += Leftovers::of_context(&device.contexts[index]));
}

/// Counts what the program has not deleted from a device that is being closed, its contexts included.
pub(super) fn device_closing(device: &Device) {
    monitor().inspect(|monitor| monitor.summary.lock().close_device(device));
}

/// The audio thread's part, for one output.
pub(super) struct Probe {
    recording: Option<RecorderInput>,
    gauges: Arc<Gauges>,
    status: Arc<Status>,
    samples_a_second: f64,
}

impl Probe {
    /// `None` unless a setting asks for one. The device's earlier output has ended, and its mutex is not held.
    pub fn new(device: DeviceHandle, format: &OutputFormat) -> Option<Self> {
        let monitor = monitor()?;
        let status = device.visit(|device| Some(Arc::clone(device.shared.as_ref()?.desk.status())))??;
        let recording = config::settings().record_file.as_deref().map(|path| {
            let recorders = &mut monitor.files.lock().recorders;
            // Games close their device and open it again to apply a setting: the file goes on.
            recorders.iter_mut().find_map(|recorder| recorder.resume(format)).unwrap_or_else(|| {
                let (recorder, input) = Recorder::new(path, format);
                recorders.push(recorder);
                input
            })
        });
        let gauges = Arc::clone(&monitor.summary.lock().gauges);
        Some(Self { recording, gauges, status, samples_a_second: f64::from(format.rate) * format.channels.count() as f64 })
    }

    /// Takes a block whose mixing `began` then and has just ended.
    pub fn take(&mut self, block: &[f32], began: Instant) {
        let (busy, sound) = (began.elapsed().as_nanos() as f64, 1e9 * block.len() as f64 / self.samples_a_second);
        let Gauges { busy_nanos, sound_nanos, most_busy_nanos, most_voices, most_virtual_voices } = &*self.gauges;
        busy_nanos.fetch_add(busy as u64, Relaxed);
        sound_nanos.fetch_add(sound as u64, Relaxed);
        most_busy_nanos.fetch_max(busy as u64, Relaxed);
        let (real, outside) = self.status.voices();
        most_voices.fetch_max(real + outside, Relaxed);
        most_virtual_voices.fetch_max(outside, Relaxed);
        self.recording.iter_mut().for_each(|recording| recording.push(block));
    }
}
