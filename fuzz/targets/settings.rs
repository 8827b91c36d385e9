//! Settings files, and the speaker layouts that they name.

#![no_main]

mod budget;

use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::{Layout, Panner, SpeakerSetup};
use ferral_io::ambdec;
use ferral_io::settings::{Settings, SettingsFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| budget::within(|| {
    let mut settings = Settings::default();
    settings.take_file("alsoft.conf".as_ref(), &SettingsFile::parse(bytes));
    assert!(settings.volume_gain().is_normal());
    _ = (settings.driver_order(), settings.output_channels(), settings.hrtf_folders());
    assert!(settings.reverb_gain().is_normal());
    _ = (settings.dither_depth(), settings.speaker_setup(Channels::Stereo));

    if let Ok(decoder) = ambdec::parse(bytes, Channels::Surround714) {
        assert!(decoder.feeds.iter().flat_map(|feed| feed.low.iter().chain(&feed.high)).all(|weight| weight.is_finite()));
        let setup = SpeakerSetup { decoder: Some(decoder.into()), ..SpeakerSetup::default() };
        Panner::new(Layout::Channels(Channels::Surround714), &setup, 48_000);
    }
}));
