//! Every setting, a row each. A row gives the key's field of `Settings`, its variable, its line of the manual and its
//! place in `ferral config`. After a change, run the test below with `UPDATE_DOCS=1`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use ferral_dsp::kernels;
use ferral_dsp::kernels::LevelLimit;
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, SampleType};
use log::LevelFilter;

use super::drivers::DriverList;
use super::effects::{EffectList, PresetName};
use super::forms::*;
use super::keys::settings;
use super::{sound, sources};
use crate::audio::drivers::DriverId;

/// The frames a second that can be mixed.
pub const OUTPUT_RATES: RangeInclusive<u32> = 8_000..=192_000;
/// For each context.
pub const MOST_SOURCES: usize = 1 << 20;

/// How two channels are made to carry direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StereoEncoding {
    Basic,
    Uhj,
    Hrtf,
}

settings! {
    /// The drivers to try, in order. `-name` leaves one out, and a comma at the end adds the usual ones.
    "drivers" => drivers: Vec<DriverId> = DriverList, "the system's own";
    /// The output's sample rate in Hz, unless the program asks for one.
    "frequency" => frequency: u32 = Between(OUTPUT_RATES), "the device's";
    /// The output's speakers or ambisonic order, unless the program asks for a mode.
    "channels" => channels: Channels = CHANNELS, "the device's";
    /// The channel order and scaling of ambisonic output. FuMa has no more than the third order.
    "ambi-format" => ambi_format: (AmbisonicOrdering, AmbisonicScaling) = AMBI_FORMATS, "`ambix`";
    /// The samples that the device is sent.
    "sample-type" => sample_type: SampleType = SAMPLE_TYPES, "`float32`";
    /// The frames mixed at a time. Setting this or `periods` keeps the buffer from growing after underruns.
    "period_size" => period_size: u32 = Between(64..=8192), "10.7 ms";
    /// The output buffer's length, in periods.
    "periods" => periods: u32 = Between(2..=16), "3";
    /// Whether the mixer asks for real-time priority.
    "rt-prio" => rt_prio: bool = Switch, "on";
    /// The most sources that a program can make.
    "sources" => sources: u32 = Between(1..=MOST_SOURCES as u32), "4096, or more on request";
    /// The most effect slots that a program can make.
    "slots" => slots: u32 = Between(1..=4096), "64";
    /// The most effect sends that a source can have.
    "sends" => sends: u32 = Between(0..=64), "as the program asks";
    /// The resampler of sources that do not choose one.
    "resampler" => resampler: u8 = RESAMPLERS, "`ferral`";
    /// Whether loud output is turned down instead of clipped.
    "output-limiter" => output_limiter: bool = Switch, "on, but for float loopback";
    /// Whether noise is added so that quiet sound survives rounding.
    "dither" => dither: bool = Switch, "on";
    /// The bits to dither any output to. 0 means those of its samples, if they have 8 or 16.
    "dither-depth" => dither_bits: i32 = Between(-24..=24), "0";
    /// The [crossfeed](spatial.md#crossfeed) of plain stereo, for headphones. 0 is none.
    "cf_level" => crossfeed_level: usize = Between(0..=6), "0";
    /// A gain on all sources, in decibels.
    "volume-adjust" => volume_adjust: f32 = Between(-96.0..=24.0), "0";
    /// What stereo output is heard on. Headphones turn HRTF on, unless the program or another setting says otherwise.
    "stereo-mode" => headphones: bool = OneOf(&[("speakers", false), ("headphones", true)]), "the device's";
    /// How stereo output carries direction, unless the program asks for another way.
    "stereo-encoding" => stereo_encoding: StereoEncoding = STEREO_ENCODINGS, "as the program asks";
    /// Turns HRTF on or off, where `stereo-encoding` is not set and the program does not choose.
    "hrtf" => hrtf: bool = Switch, "as the program asks";
    /// Turns HRTF on whatever the program and the other settings ask for.
    "force-hrtf" => force_hrtf: bool = Switch, "off";
    /// The HRTF that is listed first, by name or by full path.
    "default-hrtf" => default_hrtf: String = Text, "your own, else the built-in one";
    /// The folders that hold `.sofa` and `.mhr` files. A comma at the end adds the usual ones.
    "hrtf-paths" => hrtf_paths: Vec<PathBuf> = FolderList(sources::usual_hrtf_folders), "`openal/hrtf` in the data folders";
    /// The effects that programs are refused, and that are silent in EAX. There the reverb takes both of its names.
    "excludefx" => excluded_effects: Vec<&'static str> = EffectList, "none";
    /// A reverb for every source whose first send the program does not point at a slot. Loopback devices have none.
    "default-reverb" => default_reverb_name: &'static str = PresetName, "`none`";
    /// `baseline` keeps to the vector instructions that every processor of its kind has, and `avx2` does without AVX-512.
    "simd" => simd: LevelLimit = OneOf(&[("best", LevelLimit::None), ("avx2", LevelLimit::Avx2), ("baseline|sse2|off", LevelLimit::Baseline)]), "`best`";
    /// How much is logged.
    "loglevel" => log_level: LevelFilter = LOG_LEVELS, "`off`, or `info` with a log file";
    /// The file that the log is written to.
    "logfile" => log_file: PathBuf = FilePath, "standard error";
    /// A file to which a line is added for each call, with its arguments and any error.
    "trace" => trace_file: PathBuf = FilePath, "none";
    /// A WAV file that gets a copy of what is played. If the name is taken, a number is added to it.
    "record" => record_file: PathBuf = FilePath, "none";
    /// A file that holds the load, underruns, voices, leaks and errors so far. If the name is taken, a number is added to it.
    "stats" => stats_file: PathBuf = FilePath, "none";
    /// Whether an AL error stops the program in its debugger. With no debugger, `SIGTRAP` ends it, except on Windows.
    "trap-al-error" => trap_al_error: bool = Switch, "off";
    /// The same for an ALC error.
    "trap-alc-error" => trap_alc_error: bool = Switch, "off";
    /// A gain on the output of every reverb, in decibels.
    "reverb/boost" => reverb_boost: f32 = Between(-120.0..=24.0), "0";
    /// An `.ambdec` file with [your own layout](spatial.md#your-own-layout) of speakers, for quad output.
    "decoder/quad" => decoder_quad: PathBuf = FilePath, "none";
    /// The same for 5.1.
    "decoder/surround51" => decoder_51: PathBuf = FilePath, "none";
    /// The same for 6.1.
    "decoder/surround61" => decoder_61: PathBuf = FilePath, "none";
    /// The same for 7.1.
    "decoder/surround71" => decoder_71: PathBuf = FilePath, "none";
    /// The same for 7.1.4.
    "decoder/surround714" => decoder_714: PathBuf = FilePath, "none";
    /// The same for 3D7.1.
    "decoder/3d71" => decoder_3d71: PathBuf = FilePath, "none";
    /// Whether such a file's two bands are used. If not, the high one plays everything.
    "decoder/hq-mode" => decoder_two_bands: bool = Switch, "on";
    /// Whether its nearer speakers are delayed and turned down to match the furthest.
    "decoder/distance-comp" => decoder_distances: bool = Switch, "on";
    /// Near-field compensation, with such a file or on ambisonic output.
    "decoder/nfc" => near_field: bool = Switch, "off";
    /// The metres to the speakers, for `nfc`, where no file gives them.
    "decoder/speaker-dist" => speaker_distance: f32 = Between(sound::SPEAKER_DISTANCES), "none, which leaves `nfc` off";
    /// The file that the `wave` driver writes, replacing what is there.
    "wave/file" => wave_file: PathBuf = FilePath, "none";
    /// The ALSA device that stands for the default output: any name that ALSA can open, such as `plughw:1,0`.
    "alsa/device" => alsa_output: String = Text, "`default`";
    /// The ALSA device that stands for the default input.
    "alsa/capture" => alsa_input: String = Text, "`default`";
    /// More outputs to list, each with the name that ALSA opens it by.
    "alsa/custom-devices" => alsa_custom_outputs: Vec<(String, String)> = CustomDevices, "none";
    /// The same for inputs.
    "alsa/custom-captures" => alsa_custom_inputs: Vec<(String, String)> = CustomDevices, "none";
    /// What a card's output is opened through, such as `dmix:` to share it.
    "alsa/device-prefix" => alsa_output_prefix: String = Text, "`plughw:`";
    /// The same for its input.
    "alsa/capture-prefix" => alsa_input_prefix: String = Text, "`plughw:`";
    /// Whether PulseAudio or PipeWire may move a stream to another device. If not, a named output that goes away is disconnected.
    "pulse/allow-moves" => pulse_allow_moves: bool = Switch, "on";
    /// Whether the `jack` driver connects its ports to the hardware's.
    "jack/connect-ports" => jack_connect_ports: bool = Switch, "on";
    /// More outputs to list, each with a regular expression for the ports that it connects to.
    "jack/custom-devices" => jack_custom_outputs: Vec<(String, String)> = CustomDevices, "none";
    /// Whether programs find EAX and X-RAM.
    "eax/enable" => eax: bool = Switch, "on";
    /// Swaps left and right, for sources that have a position.
    "game_compat/reverse-x" => reverse_x: bool = Switch, "off";
    /// Swaps up and down.
    "game_compat/reverse-y" => reverse_y: bool = Switch, "off";
    /// Swaps front and back.
    "game_compat/reverse-z" => reverse_z: bool = Switch, "off";
    /// What `alGetError` returns when there is no context.
    "game_compat/default-error" => default_error: i32 = Between(0..=0xffff), "`0xA004`, which is `AL_INVALID_OPERATION`";
    /// Offers `AL_SOFT_buffer_sub_data` in place of `AL_EXT_SOURCE_RADIUS`, which has one of its numbers.
    "game_compat/enable-sub-data-ext" => sub_data_extension: bool = Switch, "off";
    /// The metres in a unit of the program's distances, for `[decoder] nfc`.
    "game_compat/nfc-scale" => near_field_scale: f32 = Between(0.0001..=10_000.0), "1";
    /// What a program reads as `AL_VENDOR`.
    "game_compat/vendor-override" => vendor_override: String = Text, "Ferral's own";
    /// What a program reads as `AL_VERSION`.
    "game_compat/version-override" => version_override: String = Text, "Ferral's own";
    /// What a program reads as `AL_RENDERER`.
    "game_compat/renderer-override" => renderer_override: String = Text, "`Ferral (OpenAL Soft compatible)`";
}

/// The keys, and whole sections, that can be set for one output. Read them through `Settings::for_output`.
pub(super) const PER_OUTPUT: &str = "frequency channels ambi-format sample-type period_size periods sources slots sends \
    output-limiter volume-adjust stereo-mode stereo-encoding hrtf force-hrtf default-hrtf hrtf-paths cf_level dither \
    dither-depth decoder/";

const fn ambisonic(order: u8) -> Channels {
    let (ordering, scaling) = (AmbisonicOrdering::Acn, AmbisonicScaling::Sn3d);
    Channels::Ambisonic(Ambisonics { order, periphonic: true, ordering, scaling })
}

const CHANNELS: OneOf<Channels> = OneOf(&[
    ("mono", Channels::Mono),
    ("stereo", Channels::Stereo),
    ("quad", Channels::Quad),
    ("surround51|surround51rear|5.1", Channels::Surround51),
    ("surround61|6.1", Channels::Surround61),
    ("surround71|7.1", Channels::Surround71),
    ("surround714|7.1.4", Channels::Surround714),
    ("3d71|surround3d71", Channels::Surround3d71),
    ("ambi1", ambisonic(1)),
    ("ambi2", ambisonic(2)),
    ("ambi3", ambisonic(3)),
    ("ambi4", ambisonic(4)),
]);

const AMBI_FORMATS: OneOf<(AmbisonicOrdering, AmbisonicScaling)> = OneOf(&[
    ("ambix|acn+sn3d", (AmbisonicOrdering::Acn, AmbisonicScaling::Sn3d)),
    ("acn+n3d", (AmbisonicOrdering::Acn, AmbisonicScaling::N3d)),
    ("acn+fuma", (AmbisonicOrdering::Acn, AmbisonicScaling::FuMa)),
    ("fuma", (AmbisonicOrdering::FuMa, AmbisonicScaling::FuMa)),
]);

const SAMPLE_TYPES: OneOf<SampleType> = OneOf(&[
    ("int8", SampleType::I8),
    ("uint8", SampleType::U8),
    ("int16", SampleType::I16),
    ("uint16", SampleType::U16),
    ("int32", SampleType::I32),
    ("uint32", SampleType::U32),
    ("float32|float", SampleType::F32),
]);

/// By their index in `AL_SOFT_source_resampler`.
const RESAMPLERS: OneOf<u8> = OneOf(&[
    ("point|none|nearest", 0),
    ("linear", 1),
    ("spline|cubic", 2),
    ("gaussian|sinc4|sinc8", 3),
    ("fast_bsinc12", 4),
    ("bsinc12|bsinc", 5),
    ("fast_bsinc24", 6),
    ("bsinc24", 7),
    ("fast_bsinc48", 8),
    ("bsinc48", 9),
    ("ferral", 10),
]);
const _: () = assert!(RESAMPLERS.0.len() == kernels::Resampler::COUNT, "each resampler has a name");

const STEREO_ENCODINGS: OneOf<StereoEncoding> =
    OneOf(&[("basic|panpot", StereoEncoding::Basic), ("uhj", StereoEncoding::Uhj), ("hrtf", StereoEncoding::Hrtf)]);

const LOG_LEVELS: OneOf<LevelFilter> = OneOf(&[
    ("off|0", LevelFilter::Off),
    ("error|1", LevelFilter::Error),
    ("warn|2|warning", LevelFilter::Warn),
    ("info|3|on", LevelFilter::Info),
    ("debug|4|5|trace", LevelFilter::Debug),
]);

/// The layout that the `channels` key takes this name for.
pub fn channels_named(name: &str) -> Result<Channels, String> {
    CHANNELS.parse(name).ok_or_else(|| format!("it takes {}", CHANNELS.describe().replace('`', "")))
}

impl Settings {
    /// The drivers to try, in order.
    pub fn driver_order(&self) -> Vec<DriverId> {
        self.drivers.clone().unwrap_or_else(|| DriverId::usual().collect())
    }

    /// The `channels` setting, in the form that `ambi-format` gives it.
    pub fn output_channels(&self) -> Option<Channels> {
        match (self.channels, self.ambi_format) {
            (Some(Channels::Ambisonic(field)), Some((ordering, scaling))) => {
                let field = Ambisonics { ordering, scaling, ..field };
                let order = if field.is_defined() { field.order } else { Ambisonics::MOST_FUMA_ORDER };
                Some(Channels::Ambisonic(Ambisonics { order, ..field }))
            }
            (channels, _) => channels,
        }
    }

    /// The folders to search for HRTFs, best first.
    pub fn hrtf_folders(&self) -> Vec<PathBuf> {
        self.hrtf_paths.clone().unwrap_or_else(sources::usual_hrtf_folders)
    }

    /// `volume-adjust` as a factor.
    pub fn volume_gain(&self) -> f32 {
        sound::gain_of(self.volume_adjust)
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::super::UNNEEDED_KEYS;
    use super::*;

    /// `[wave] file` for `wave/file`.
    fn as_in_a_file(name: &str) -> String {
        name.split_once('/').map_or(format!("`{name}`"), |(section, name)| format!("`[{section}] {name}`"))
    }

    fn table() -> String {
        let mut table = String::from("| key | variable | values | default | meaning |\n|---|---|---|---|---|\n");
        for key in KEYS {
            let name = as_in_a_file(key.name) + if key.is_per_output() { " †" } else { "" };
            let mut variables = format!("`{}`", key.variable());
            for (variable, _) in sources::ALSOFT_VARIABLES.iter().filter(|(_, name)| *name == key.name) {
                write!(variables, ", `{variable}`").unwrap();
            }
            writeln!(table, "| {name} | {variables} | {} | {} | {} |", (key.values)(), key.default, key.meaning)
                .unwrap();
        }
        table += "\n## OpenAL Soft's other keys\n\nThese are known, and change nothing.\n\n| keys | why |\n|---|---|\n";
        for row in UNNEEDED_KEYS {
            let names: Vec<_> = row.names.split(' ').map(as_in_a_file).collect();
            writeln!(table, "| {} | {} |", names.join(", "), row.reason).unwrap();
        }
        table
    }

    #[test]
    fn the_manual_shows_the_table() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
        let page = std::fs::read_to_string(path).unwrap();
        let (prose, shown) = page.split_at(page.find("| key |").unwrap());
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return std::fs::write(path, format!("{prose}{}", table())).unwrap();
        }
        assert_eq!(shown, table(), "run this test with UPDATE_DOCS=1 to rewrite docs/settings.md");
    }
}
