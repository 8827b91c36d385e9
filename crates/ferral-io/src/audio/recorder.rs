//! A copy of an output in a WAV file. The audio thread fills a ring, and any other thread drains it to the disk.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::output::OutputFormat;
use super::wave::{WaveFile, cannot_write};
use ferral_dsp::pcm::SampleType;

/// For how long the disk may stall before sound is lost.
const RING_SECONDS: usize = 4;
const MOST_FILES: u32 = 1000;

/// Opens the first of `name.ext`, `name-2.ext` and so on that is empty or missing, and that no other writer has.
pub fn claim_file(wanted: &Path) -> Result<(PathBuf, File), String> {
    for number in 1..=MOST_FILES {
        let path = if number == 1 { wanted.into() } else { numbered(wanted, number) };
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(|error| cannot_write(&path, &error))?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if !is_taken && file.metadata().is_ok_and(|about| about.len() == 0) {
            return Ok((path, file));
        }
    }
    Err(format!("{} and its numbered names up to {MOST_FILES} are all taken", wanted.display()))
}

/// `name-2.ext` for `name.ext` and 2.
fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The audio thread's end.
pub struct RecorderInput {
    ring: HeapProd<f32>,
    lost: Arc<AtomicU64>,
}

impl RecorderInput {
    pub fn push(&mut self, block: &[f32]) {
        if self.ring.vacant_len() < block.len() {
            self.lost.fetch_add(block.len() as u64, Relaxed);
        } else {
            self.ring.push_slice(block);
        }
    }
}

/// The end that writes to the disk.
pub struct Recorder {
    wanted: &'static Path,
    format: OutputFormat,
    ring: HeapCons<f32>,
    /// The samples for which the ring had no room.
    lost: Arc<AtomicU64>,
    /// `None` until there is sound, or a second of silence. A launcher that only opens a device then takes no name.
    file: Option<Result<WaveFile, String>>,
}

fn samples_a_second(format: &OutputFormat) -> usize {
    format.rate as usize * format.channels.count()
}

fn ring_for(format: &OutputFormat) -> (HeapProd<f32>, HeapCons<f32>) {
    HeapRb::new(RING_SECONDS * samples_a_second(format)).split()
}

impl Recorder {
    pub fn new(wanted: &'static Path, format: &OutputFormat) -> (Self, RecorderInput) {
        let (input, ring) = ring_for(format);
        let lost = Arc::new(AtomicU64::new(0));
        let format = OutputFormat { sample: SampleType::I16, ..*format };
        (Self { wanted, format, ring, lost: Arc::clone(&lost), file: None }, RecorderInput { ring: input, lost })
    }

    /// A new input, if the last one is gone and `format` suits the file.
    pub fn resume(&mut self, format: &OutputFormat) -> Option<RecorderInput> {
        if self.ring.write_is_held() || (format.rate, format.channels) != (self.format.rate, self.format.channels) {
            return None;
        }
        self.drain();
        let (input, ring) = ring_for(format);
        self.ring = ring;
        Some(RecorderInput { ring: input, lost: Arc::clone(&self.lost) })
    }

    /// Writes what has been played since the last call.
    pub fn drain(&mut self) {
        let (first, second) = self.ring.as_slices();
        let count = first.len() + second.len();
        let is_silent = || first.iter().chain(second).all(|sample| *sample == 0.0);
        if count == 0 || self.file.is_none() && count < samples_a_second(&self.format) && is_silent() {
            return;
        }
        let file = self.file.get_or_insert_with(|| {
            let begun = claim_file(self.wanted).and_then(|(path, file)| WaveFile::begin(path, file, &self.format));
            begun.inspect_err(|cause| log::error!("{cause}"))
        });
        if let Ok(file) = file {
            // Blocks and the ring are whole frames, so both parts are.
            file.append(first);
            file.append(second);
        }
        self.ring.skip(count);
    }

    /// What has been written and lost, in words.
    pub fn outcome(&self) -> Option<String> {
        let lost = self.lost.load(Relaxed) as f64 / samples_a_second(&self.format) as f64;
        Some(match self.file.as_ref()? {
            Ok(file) if lost == 0.0 => file.to_string(),
            Ok(file) => format!("{file}; the disk was too slow for {lost:.1} s more"),
            Err(cause) => cause.clone(),
        })
    }
}
