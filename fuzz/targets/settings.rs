//! Settings files.

#![no_main]

mod budget;

use ferral_io::settings::{Settings, SettingsFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| budget::within(|| {
    let mut settings = Settings::default();
    settings.take_file("alsoft.conf".as_ref(), &SettingsFile::parse(bytes));
    assert!(settings.volume_gain().is_normal());
    _ = (settings.driver_order(), settings.output_channels(), settings.hrtf_folders());
}));
