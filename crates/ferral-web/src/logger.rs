//! The log goes to the script. A warning is the cause of a refused call, of which the npm package makes an exception.

use ferral_io::os::page::write_log;
use log::{Level, LevelFilter, Log, Metadata, Record};

struct ScriptLogger;

impl Log for ScriptLogger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("ferral")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            write_log(record.level() == Level::Error, &record.args().to_string());
        }
    }

    fn flush(&self) {}
}

pub fn start() {
    if log::set_logger(&ScriptLogger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
        std::panic::set_hook(Box::new(|panic| write_log(true, &format!("a fault in Ferral: {panic}"))));
    }
}
