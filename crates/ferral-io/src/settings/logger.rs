//! Where the log goes. Any thread but the mixer's may write to it.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use log::{LevelFilter, Log, Metadata, Record};

/// Writes to a file, or else to standard error.
struct Logger(Option<File>);

impl Log for Logger {
    /// Dependencies log on the audio thread, and of failures that we report with more context.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("ferral") || metadata.target().starts_with("openal")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            // One write a line keeps threads from interleaving.
            let line = format!("[ferral] {}: {}\n", record.level().as_str().to_lowercase(), record.args());
            _ = match self.0.as_ref() {
                Some(mut file) => file.write_all(line.as_bytes()),
                None => std::io::stderr().write_all(line.as_bytes()),
            };
        }
    }

    fn flush(&self) {}
}

/// Starts the log, if the settings ask for one and a Rust program has not installed its own.
pub fn start(level: Option<LevelFilter>, path: Option<&Path>) {
    let level = level.unwrap_or(if path.is_some() { LevelFilter::Info } else { LevelFilter::Off });
    if level == LevelFilter::Off {
        return;
    }
    let (file, failure) = match path.map(File::create).transpose() {
        Ok(file) => (file, None),
        Err(error) => (None, path.zip(Some(error))),
    };
    if log::set_logger(Box::leak(Box::new(Logger(file)))).is_ok() {
        log::set_max_level(level);
    }
    if let Some((path, error)) = failure {
        log::error!("cannot write the log to {}: {error}", path.display());
    }
}
