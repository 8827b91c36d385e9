//! The keys of OpenAL Soft's files, of today and of older versions, that change nothing in Ferral.

use super::keys::plain_name;

pub struct UnneededKeys {
    /// Between spaces. A `*` at the end of one stands for any ending.
    pub names: &'static str,
    /// Why Ferral has no need of them.
    pub reason: &'static str,
    /// The values that ask for something which Ferral does not do, and so get a warning.
    lacked: &'static [&'static str],
}

const ON: &[&str] = &["true", "on", "yes", "1"];

const fn unneeded(names: &'static str, reason: &'static str) -> UnneededKeys {
    UnneededKeys { names, reason, lacked: &[] }
}

pub const UNNEEDED_KEYS: &[UnneededKeys] = &[
    unneeded("disable-cpu-exts", "It names OpenAL Soft's own routines. `simd` is Ferral's switch."),
    unneeded("hrtf-mode hrtf-size", "They trade quality for speed, and Ferral's HRTF has one mode."),
    unneeded("rt-time-limit", "Ferral leaves the process's limits alone."),
    unneeded("uhj/decode-filter uhj/encode-filter uhj/filter", "UHJ has one kind of filter."),
    unneeded("tsme/encode-filter", "There is no TSME output."),
    unneeded("oss/* solaris/* qsa/* port/* dsound/* winmm/* mmdevapi/*", "Ferral does not have these drivers."),
    UnneededKeys {
        names: "wasapi/spatial-api wasapi/exclusive-mode",
        reason: "WASAPI is always used in its shared mode.",
        lacked: ON,
    },
    unneeded("pipewire/rt-mix jack/rt-mix jack/buffer-size", "The mixer always runs in the server's own cycle."),
    unneeded("pipewire/assume-audio", "The drivers are asked anew each time that a device is opened."),
    UnneededKeys { names: "pulse/spawn-server jack/spawn-server", reason: "Ferral starts no server.", lacked: ON },
    unneeded(
        "pulse/fix-rate pulse/adjust-latency",
        "The rate is the device's by default, and the latency is always set.",
    ),
    unneeded("alsa/mmap", "Frames are always written, which every ALSA device allows."),
    unneeded("alsa/allow-resampler wasapi/allow-resampler", "The output is resampled only if it refuses the rate."),
    UnneededKeys { names: "wave/format", reason: "The `wave` driver writes WAV files.", lacked: &["caf"] },
    UnneededKeys { names: "wave/bformat", reason: "`channels = ambi1` gives an ambisonic file.", lacked: ON },
    unneeded(
        "format refresh stereodup layout* hrtf_tables reverb/emulate-eax decoder/nfc-ref-delay",
        "OpenAL Soft has dropped them too.",
    ),
];

impl UnneededKeys {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = plain_name(name);
        let fits = |listed: &str| match plain_name(listed).strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == plain_name(listed),
        };
        UNNEEDED_KEYS.iter().find(|row| row.names.split(' ').any(fits))
    }

    pub fn lacks(&self, value: &str) -> bool {
        self.lacked.iter().any(|lacked| lacked.eq_ignore_ascii_case(value))
    }
}
