//! The user's settings. They are read once, from files and the environment, by whichever thread asks first.
//!
//! To add one, add a row to `table.rs`.

mod drivers;
mod effects;
mod file;
mod forms;
mod keys;
mod logger;
mod sound;
mod sources;
mod syntax;
mod table;
mod unneeded;

use std::sync::OnceLock;

use ferral_dsp::kernels;

pub use file::{FileEntry, SettingsFile};
pub use keys::{Given, Key};
pub use sources::{Origin, data_folders, local_path, own_file};
pub use table::*;
pub use unneeded::{UNNEEDED_KEYS, UnneededKeys};

static SETTINGS: OnceLock<Settings> = OnceLock::new();

/// Whether `settings` has been called.
pub fn are_read() -> bool {
    SETTINGS.get().is_some()
}

/// The settings of this process. The first call reads them and starts the log.
pub fn settings() -> &'static Settings {
    SETTINGS.get_or_init(|| {
        // A web page has neither files nor an environment.
        let settings = if cfg!(target_family = "wasm") { Settings::default() } else { Settings::read() };
        logger::start(settings.log_level, settings.log_file.as_deref());
        if let Some(limit) = settings.simd {
            limit.impose();
        }
        log::info!("Ferral {}, mixing with {}", env!("CARGO_PKG_VERSION"), kernels::level_name());
        for Given { key, text, origin } in &settings.given {
            log::info!("{origin}: {key} = {text:?}");
        }
        for (output, Given { key, text, origin }) in settings.given_for_outputs() {
            log::info!("{origin}: {key} = {text:?}, for {output:?}");
        }
        for line in &settings.unneeded {
            log::info!("{line}");
        }
        for complaint in &settings.complaints {
            log::warn!("{complaint}");
        }
        settings
    })
}
