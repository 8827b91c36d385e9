//! The figures of a whole run, and their text: lines of `label: value`, which `ferral run` reads back.

use crate::device::lock::DeviceRef;
use crate::device::meters::MixingWork;
use crate::device::state::Device;
use ferral_engine::{Engine, Error, ObjectCounts};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::AddAssign;

/// How many kinds of error are listed.
const LISTED_ERRORS: usize = 5;

/// Counts of objects, in the order of `NOUNS`.
#[derive(Clone, Copy, Default)]
struct Leftovers([usize; 6]);

impl Leftovers {
    const NOUNS: [&str; 6] = ["context", "source", "effect slot", "buffer", "effect", "filter"];

    fn new(counts: ObjectCounts, [effects, filters]: [usize; 2]) -> Self {
        Self([counts.contexts, counts.sources, counts.effect_slots, counts.buffers, effects, filters])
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
        let found: Vec<_> =
            found.map(|(&count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" })).collect();
        out.write_str(&if found.is_empty() { "nothing".into() } else { found.join(", ") })
    }
}

/// The figures of one device, or of several together.
#[derive(Clone, Copy, Default)]
struct Figures {
    objects: Leftovers,
    work: MixingWork,
    underruns: u64,
    most_voices: [u32; 2],
}

impl Figures {
    fn of(device: &Device) -> Self {
        let counts = device.engine.as_ref().map(Engine::object_counts).unwrap_or_default();
        Self {
            objects: Leftovers::new(counts, device.client.object_counts()),
            work: device.meters.work,
            underruns: device.underruns(),
            most_voices: device.meters.most_voices,
        }
    }

    fn with(mut self, other: &Self) -> Self {
        self.objects += other.objects;
        self.work = MixingWork { busy: self.work.busy + other.work.busy, sound: self.work.sound + other.work.sound };
        self.underruns += other.underruns;
        self.most_voices = [0, 1].map(|kind| self.most_voices[kind].max(other.most_voices[kind]));
        self
    }
}

#[derive(Default)]
pub struct Summary {
    opened: usize,
    /// Each as it was when it was last looked at.
    open: Vec<(DeviceRef, Figures)>,
    /// Of the devices and contexts that are gone.
    past: Figures,
    /// The count and the first cause, by function and code.
    errors: BTreeMap<(&'static str, &'static str), (u64, String)>,
}

impl Summary {
    pub fn add_device(&mut self, handle: DeviceRef) {
        self.opened += 1;
        self.open.push((handle, Figures::default()));
    }

    pub fn open_devices(&self) -> Vec<DeviceRef> {
        self.open.iter().map(|(handle, _)| handle.clone()).collect()
    }

    pub fn observe(&mut self, handle: &DeviceRef, device: &Device) {
        if let Some((_, figures)) = self.open.iter_mut().find(|(open, _)| open == handle) {
            *figures = Figures::of(device);
        }
    }

    pub fn end_context(&mut self, counts: ObjectCounts) {
        self.past.objects += Leftovers::new(counts, [0; 2]);
    }

    pub fn close_device(&mut self, handle: &DeviceRef, device: &Device) {
        self.open.retain(|(open, _)| open != handle);
        self.past = self.past.with(&Figures::of(device));
    }

    pub fn count_error(&mut self, function: &'static str, code: &'static str, error: &Error) {
        self.errors.entry((function, code)).or_insert_with(|| (0, error.on_one_line())).0 += 1;
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let program = std::env::current_exe().unwrap_or_default();
        writeln!(out, "program: {:?}, process {}", program.file_name().unwrap_or_default(), std::process::id())?;
        writeln!(out, "devices: {} opened, {} not closed", self.opened, self.open.len())?;
        let Figures { objects, work: MixingWork { busy, sound }, underruns, most_voices: [voices, outside] } =
            self.open.iter().fold(self.past, |all, (_, figures)| all.with(figures));
        let load = if sound.is_zero() { 0.0 } else { 100.0 * busy.div_duration_f64(sound) };
        writeln!(out, "mixer load: {load:.2}% of a core, over {:.1} s", sound.as_secs_f64())?;
        writeln!(out, "underruns: {underruns}")?;
        let outside = if outside == 0 { String::new() } else { format!(", with up to {outside} virtual") };
        writeln!(out, "peak voices: {voices}{outside}")?;
        writeln!(out, "leaked: {objects}")?;
        let mut errors: Vec<_> = self.errors.iter().collect();
        errors.sort_by_key(|(_, (count, _))| Reverse(*count));
        writeln!(out, "errors: {}", errors.iter().map(|(_, (count, _))| count).sum::<u64>())?;
        for ((function, code), (count, cause)) in errors.into_iter().take(LISTED_ERRORS) {
            writeln!(out, "error: {count} x {code} in {function}, first: {cause}")?;
        }
        Ok(())
    }
}
