//! The figures of a whole run, and their text: lines of `label: value`, which `ferral run` reads back.

use crate::abi::{self, ALenum};
use crate::model::context::Context;
use crate::model::device::Device;
use crate::model::{DeviceHandle, Error};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// How many kinds of error are listed.
const LISTED_ERRORS: usize = 5;

/// What the audio threads measure, over all playback devices.
#[derive(Default)]
pub struct Gauges {
    pub busy_nanos: AtomicU64,
    pub sound_nanos: AtomicU64,
    /// Of one block.
    pub most_busy_nanos: AtomicU64,
    pub most_voices: AtomicU32,
    pub most_virtual_voices: AtomicU32,
}

/// Counts of objects, in the order of `NOUNS`.
#[derive(Clone, Copy, Default)]
pub struct Leftovers([usize; 6]);

impl Leftovers {
    const NOUNS: [&str; 6] = ["context", "source", "effect slot", "buffer", "effect", "filter"];

    pub fn of_context(context: &Context) -> Self {
        Self([0, context.source_count, context.slots.len(), 0, 0, 0])
    }

    fn of_device(device: &Device) -> Self {
        let Some(shared) = &device.shared else { return Self::default() };
        let (effects, filters) = (shared.efx.effects.names.count(), shared.efx.filters.names.count());
        let mut all = Self([device.contexts.len(), 0, 0, shared.buffers.count(), effects, filters]);
        device.contexts.iter().for_each(|context| all += Self::of_context(context));
        all
    }
}

impl AddAssign for Leftovers {
    fn add_assign(&mut self, more: Self) {
        self.0.iter_mut().zip(more.0).for_each(|(count, more)| *count += more);
    }
}

impl Display for Leftovers {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let found = self.0.iter().zip(Self::NOUNS).filter(|(count, _)| **count > 0);
        let found: Vec<_> = found.map(|(&count, noun)| format!("{count} {noun}{}", ["s", ""][usize::from(count == 1)])).collect();
        out.write_str(&if found.is_empty() { "nothing".into() } else { found.join(", ") })
    }
}

/// An open device, when it was last looked at.
struct Sighting {
    handle: DeviceHandle,
    objects: Leftovers,
    underruns: u64,
}

#[derive(Default)]
pub struct Summary {
    pub gauges: Arc<Gauges>,
    /// What was still there when its context or device ended.
    pub leaked: Leftovers,
    opened: usize,
    open: Vec<Sighting>,
    /// Of the devices that have been closed.
    underruns: u64,
    /// The count and the first cause, by function and code.
    errors: BTreeMap<(&'static str, ALenum), (u64, String)>,
}

impl Summary {
    pub fn add_device(&mut self, handle: DeviceHandle) {
        self.opened += 1;
        self.open.push(Sighting { handle, objects: Leftovers::default(), underruns: 0 });
    }

    pub fn open_devices(&self) -> Vec<DeviceHandle> {
        self.open.iter().map(|seen| seen.handle).collect()
    }

    pub fn observe(&mut self, device: &Device) {
        if let Some(seen) = self.open.iter_mut().find(|seen| seen.handle == device.handle) {
            (seen.objects, seen.underruns) = (Leftovers::of_device(device), device.underruns());
        }
    }

    pub fn close_device(&mut self, device: &Device) {
        self.open.retain(|seen| seen.handle != device.handle);
        self.leaked += Leftovers::of_device(device);
        self.underruns += device.underruns();
    }

    pub fn count_error(&mut self, function: &'static str, error: &Error) {
        self.errors.entry((function, error.code())).or_insert_with(|| (0, error.on_one_line())).0 += 1;
    }

    fn write_gauges(&self, out: &mut Formatter) -> fmt::Result {
        let Gauges { busy_nanos, sound_nanos, most_busy_nanos, most_voices, most_virtual_voices } = &*self.gauges;
        let [busy, sound, longest] = [busy_nanos, sound_nanos, most_busy_nanos].map(|nanos| nanos.load(Relaxed) as f64);
        if sound == 0.0 {
            return writeln!(out, "played: nothing on an output");
        }
        writeln!(out, "played: {:.1} s", sound / 1e9)?;
        writeln!(out, "mixer load: {:.2}% of a core; the longest block took {:.2} ms", 100.0 * busy / sound, longest / 1e6)?;
        writeln!(out, "underruns: {}", self.underruns + self.open.iter().map(|seen| seen.underruns).sum::<u64>())?;
        match (most_voices.load(Relaxed), most_virtual_voices.load(Relaxed)) {
            (voices, 0) => writeln!(out, "peak voices: {voices}"),
            (voices, outside) => writeln!(out, "peak voices: {voices}, with up to {outside} virtual"),
        }
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let program = std::env::current_exe().unwrap_or_default();
        writeln!(out, "program: {:?}, process {}", program.file_name().unwrap_or_default(), std::process::id())?;
        writeln!(out, "devices: {} opened, {} not closed", self.opened, self.open.len())?;
        self.write_gauges(out)?;
        let mut leaked = self.leaked;
        self.open.iter().for_each(|seen| leaked += seen.objects);
        writeln!(out, "leaked: {leaked}")?;
        let mut errors: Vec<_> = self.errors.iter().collect();
        errors.sort_by_key(|(_, (count, _))| Reverse(*count));
        writeln!(out, "errors: {}", errors.iter().map(|(_, (count, _))| count).sum::<u64>())?;
        for ((function, code), (count, cause)) in errors.into_iter().take(LISTED_ERRORS) {
            writeln!(out, "error: {count} x {} in {function}, first: {cause}", abi::error_name(function, *code))?;
        }
        Ok(())
    }
}
