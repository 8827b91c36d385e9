//! The `record` and `stats` settings: what they watch, and the thread that writes their files.
//!
//! The audio thread only fills a ring. The files are kept up to date as the program runs, so that
//! they are whole however it ends.

mod summary;

use super::lock::DeviceRef;
use super::state::Device;
use ferral_engine::{Error, ObjectCounts};
use ferral_io::audio::{self, OutputFormat, Recorder, RecorderInput};
use ferral_io::os::{self, ForkBarrier, PerProcess};
use ferral_io::settings;
use parking_lot::Mutex;
use std::fs::File;
use std::io::{Seek, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use summary::Summary;

/// The most sound that is lost if the program is killed.
const RECORDING_TICK: Duration = Duration::from_millis(25);
const SUMMARY_TICK: Duration = Duration::from_secs(1);
/// A program may exit from a signal's handler, in the middle of a call that holds a lock.
const PATIENCE: Duration = Duration::from_millis(20);

/// The summary has a lock of its own, so that a call that fails does not wait for the disk.
#[derive(Default)]
struct Monitor {
    has_started: AtomicBool,
    summary: Mutex<Summary>,
    files: Mutex<MonitorFiles>,
}

#[derive(Default)]
struct MonitorFiles {
    summary: Option<File>,
    recorders: Vec<Recorder>,
}

/// `None` unless a setting asks for it.
fn monitor() -> Option<&'static Monitor> {
    static MONITOR: PerProcess<Monitor> = PerProcess::empty();
    if cfg!(target_family = "wasm") {
        return None;
    }
    let settings = settings::settings();
    (settings.record_file.is_some() || settings.stats_file.is_some()).then(|| MONITOR.get(Monitor::default))
}

impl Monitor {
    fn start(&'static self) {
        if self.has_started.swap(true, Relaxed) {
            return;
        }
        let mut files = self.files.lock();
        let settings = settings::settings();
        let claimed = settings.stats_file.as_deref().map(audio::claim_file).transpose();
        files.summary = claimed.inspect_err(|cause| log::error!("{cause}")).ok().flatten().map(|(_, file)| file);
        os::at_exit(last_flush);
        let tick = if settings.record_file.is_some() { RECORDING_TICK } else { SUMMARY_TICK };
        let running = audio::spawn("monitor", move || {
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

    /// Brings every file up to date. No device's lock is held.
    fn flush(&self) {
        let Some(mut files) = self.files.try_lock_for(SUMMARY_TICK) else { return };
        let MonitorFiles { summary: file, recorders, .. } = &mut *files;
        recorders.iter_mut().for_each(Recorder::drain);
        let Some(file) = file else { return };
        let open = self.summary.try_lock_for(PATIENCE).map(|summary| summary.open_devices()).unwrap_or_default();
        for handle in open {
            let _barrier = ForkBarrier::raise();
            handle.try_visit(PATIENCE, |device| self.summary.lock().observe(&handle, device));
        }
        let Some(mut text) = self.summary.try_lock_for(PATIENCE).map(|summary| summary.to_string()) else { return };
        text.extend(recorders.iter().filter_map(|recorder| Some(format!("recording: {}\n", recorder.outcome()?))));
        _ = file.rewind().and_then(|()| file.write_all(text.as_bytes())).and_then(|()| file.set_len(text.len() as u64));
    }
}

extern "C" fn last_flush() {
    _ = std::panic::catch_unwind(flush);
}

/// Brings the files up to date, after a change that must not be missed. No device's lock is held.
pub(super) fn flush() {
    monitor().inspect(|monitor| monitor.flush());
}

/// Counts an error that `function` has raised, under the name that `code` gives.
pub fn count_error(function: &'static str, code: impl FnOnce() -> &'static str, error: &Error) {
    if let Some(monitor) = monitor() {
        monitor.summary.lock().count_error(function, code(), error);
        // It may be the failure to open a device, after which the program gives up.
        monitor.start();
    }
}

/// No device's lock is held.
pub(super) fn device_opened(handle: &DeviceRef) {
    if let Some(monitor) = monitor() {
        monitor.start();
        monitor.summary.lock().add_device(handle.clone());
        monitor.flush();
    }
}

/// Counts what the program has not deleted from a context that is being destroyed.
pub(super) fn context_ended(counts: ObjectCounts) {
    monitor().inspect(|monitor| monitor.summary.lock().end_context(counts));
}

/// Counts what the program has not deleted from a device that is being closed, its contexts included.
pub(super) fn device_closing(handle: &DeviceRef, device: &Device) {
    monitor().inspect(|monitor| monitor.summary.lock().close_device(handle, device));
}

/// Where a new output's audio thread copies its blocks, if there is to be a recording.
pub(super) fn recording(format: &OutputFormat) -> Option<RecorderInput> {
    let path = settings::settings().record_file.as_deref()?;
    let recorders = &mut monitor()?.files.lock().recorders;
    // Games close their device and open it again to apply a setting: the file goes on.
    recorders.iter_mut().find_map(|recorder| recorder.resume(format)).or_else(|| {
        let (recorder, input) = Recorder::new(path, format);
        recorders.push(recorder);
        Some(input)
    })
}
