//! The progress bar and level meter, which are drawn only if standard error is a terminal.

use crate::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::Path;
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(50);
const METER_CELLS: usize = 16;
/// The level of an empty meter, and how far the meter falls from one drawing to the next, in dB.
const FLOOR: f64 = -60.0;
const FALL: f64 = 2.0;

pub struct Display {
    bar: ProgressBar,
    drawn: Option<Instant>,
    /// The greatest magnitude since then.
    peak: f64,
    decibels: f64,
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{prefix:20!} {wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, drawn: None, peak: 0.0, decibels: FLOOR }
    }

    pub fn show(&mut self, path: &Path, place: Duration, length: Duration, peak: f64) {
        self.peak = self.peak.max(peak);
        if self.bar.is_hidden() || self.drawn.is_some_and(|drawn| drawn.elapsed() < REDRAW) {
            return;
        }
        self.drawn = Some(Instant::now());
        self.decibels = (20.0 * std::mem::take(&mut self.peak).log10()).max(self.decibels - FALL).clamp(FLOOR, 0.0);
        let meter = "|".repeat(((1.0 - self.decibels / FLOOR) * METER_CELLS as f64).round() as usize);
        let (name, times) = (path.file_name().unwrap_or_default().to_string_lossy(), [place.min(length), length]);
        self.bar.update(|state| {
            state.set_len(length.as_millis() as u64);
            state.set_pos(place.as_millis() as u64);
        });
        self.bar.set_prefix(printable(&name));
        self.bar.set_message(format!(
            "{} [{meter:METER_CELLS$}] {:3.0} dB",
            times.map(minutes).join(" / "),
            self.decibels
        ));
    }

    /// Takes the bar away while `print` runs.
    pub fn aside(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
