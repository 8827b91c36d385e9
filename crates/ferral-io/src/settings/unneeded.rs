//! The keys of OpenAL Soft's files, of today and of older versions, that change nothing in Ferral.

use super::forms::{Form, Switch};
use super::keys::plain_name;

pub struct UnneededKeys {
    /// Between spaces. A `*` at the end of one stands for any ending.
    pub names: &'static str,
    /// Why Ferral has no need of them.
    pub reason: &'static str,
    /// Whether a value, in lower case, asks for something that Ferral does not do, and so gets a warning.
    lacked: fn(&str) -> bool,
}

const ON: fn(&str) -> bool = |value| Switch.parse(value) == Some(true);

const fn unneeded(names: &'static str, reason: &'static str) -> UnneededKeys {
    UnneededKeys { names, reason, lacked: |_| false }
}

pub const UNNEEDED_KEYS: &[UnneededKeys] = &[
    unneeded("disable-cpu-exts", "It names OpenAL Soft's own routines. `simd` is Ferral's switch."),
    unneeded("hrtf-mode hrtf-size", "They trade quality for speed, and Ferral's HRTF has one mode."),
    unneeded("front-stablizer", "A sound straight ahead is played on the centre speaker anyway."),
    unneeded("rt-time-limit", "Ferral leaves the process's limits alone."),
    unneeded("uhj/decode-filter uhj/encode-filter uhj/filter", "UHJ has one kind of filter."),
    unneeded("eax/trace-commits", "`trace` shows every EAX call."),
    unneeded(
        "tsme/encode-filter",
        "There is no TSME output: `stereo-encoding = tsme` gets a warning, and plain stereo.",
    ),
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
    UnneededKeys {
        names: "alsa/device-prefix-* alsa/capture-prefix-*",
        reason: "All cards have one prefix. `[alsa] custom-devices` lists a card under another.",
        lacked: |value| value != "plughw:",
    },
    unneeded("alsa/mmap", "Frames are always written, which every ALSA device allows."),
    unneeded("alsa/allow-resampler wasapi/allow-resampler", "The output is resampled only if it refuses the rate."),
    UnneededKeys {
        names: "wave/format",
        reason: "The `wave` driver writes WAV files.",
        lacked: |value| value == "caf",
    },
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
        !value.is_empty() && (self.lacked)(&value.to_lowercase())
    }
}
