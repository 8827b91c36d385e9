//! The one list of extensions, which feeds the extension strings and `docs/extensions.md`.

use ferral_io::settings::settings;
use std::ffi::{CStr, CString};
use std::sync::OnceLock;

/// Each extension that works in full, with what it adds.
const EXTENSIONS: &[(&str, &str)] = &[
    ("ALC_ENUMERATE_ALL_EXT", "Lists each output by its own name."),
    ("ALC_ENUMERATION_EXT", "Lists the devices."),
    ("ALC_EXT_CAPTURE", "Records, at any rate and format."),
    ("ALC_EXT_debug", "Contexts that start with debug output on."),
    ("ALC_EXT_DEDICATED", "Effects that play on the centre speaker, for dialogue, or on the subwoofer."),
    ("ALC_EXT_direct_context", "`alcGetProcAddress2`, to look up the `Direct` functions."),
    ("ALC_EXT_EFX", "Filters, auxiliary sends, reverb and eleven other effects."),
    ("ALC_EXT_disconnect", "`ALC_CONNECTED`, which turns false when a device is lost for good."),
    ("ALC_EXT_thread_local_context", "A current context for one thread."),
    ("ALC_FERRAL_device_state", "Whether a device is running, suspended or disconnected, as a value and an event."),
    ("ALC_FERRAL_meters", "The mixer's load, underruns, voices and levels, and a tap on the final mix."),
    ("ALC_FERRAL_info", "The settings in force with their origins, the buffer formats and the vector level."),
    ("ALC_SOFT_device_clock", "The device's clock and latency, and a source's offset on that clock."),
    ("ALC_SOFT_HRTF", "Sound for headphones, through the built-in HRTF or the user's own."),
    ("ALC_SOFT_loopback", "A device that renders into the program's memory, in mono to 7.1 and any sample type."),
    ("ALC_SOFT_loopback_bformat", "Loopback output as B-format, up to the fourth order."),
    ("ALC_SOFT_output_limiter", "Turns the output's limiter on or off."),
    ("ALC_SOFT_output_mode", "Chooses and reports speakers, plain stereo, UHJ or HRTF."),
    ("ALC_SOFT_pause_device", "Stops a device's mixer and clock, and goes on from there."),
    ("ALC_SOFT_reopen_device", "Moves a playing device to another output."),
    ("ALC_SOFT_system_events", "A callback for devices that come and go, and for a new default."),
    ("AL_EXT_ALAW", "A-law buffers."),
    ("AL_EXT_BFORMAT", "First-order B-format buffers, turned by the source's `AL_ORIENTATION`."),
    ("AL_EXT_debug", "Debug messages with the cause of each error, debug groups and object labels."),
    ("AL_EXT_direct_context", "A `Direct` twin of each AL function, which takes its context as an argument."),
    ("AL_EXT_DOUBLE", "64-bit float buffers."),
    ("AL_EXT_EXPONENT_DISTANCE", "The exponential distance models."),
    ("AL_EXT_FLOAT32", "32-bit float buffers."),
    ("AL_EXT_IMA4", "IMA4 ADPCM buffers."),
    ("AL_EXT_LINEAR_DISTANCE", "The linear distance models."),
    ("AL_EXT_MCFORMATS", "Quad, rear, 5.1, 6.1 and 7.1 buffers."),
    ("AL_EXT_MULAW", "µ-law buffers."),
    ("AL_EXT_MULAW_BFORMAT", "µ-law B-format buffers."),
    ("AL_EXT_MULAW_MCFORMATS", "µ-law multichannel buffers."),
    ("AL_EXT_OFFSET", "A source's offset in seconds, samples or bytes."),
    ("AL_EXT_source_distance_model", "A distance model for each source."),
    ("AL_EXT_SOURCE_RADIUS", "Sources that have a size, and surround a listener inside them."),
    ("AL_EXT_STATIC_BUFFER", "Buffers that play the program's own memory, with no copy."),
    ("AL_EXT_STEREO_ANGLES", "The angles at which a stereo source's channels are heard."),
    ("AL_EXT_vorbis", "Ogg Vorbis given to `alBufferData`."),
    ("AL_FERRAL_files", "Loads or streams WAV, Ogg Vorbis, Opus, FLAC and MP3, from a path or from memory."),
    ("AL_FERRAL_geometry", "Meshes, by which sources are muffled, come round corners and ring in rooms."),
    ("AL_FERRAL_push_streams", "Buffers that a program pushes frames into while they play."),
    ("AL_FERRAL_scheduling", "Stops, and ramps of gain and pitch, at times of the device's clock."),
    ("AL_FERRAL_voices", "A budget of voices with priorities, groups, and sounds that are fired and forgotten."),
    ("AL_LOKI_quadriphonic", "Quad buffers under their older names."),
    ("AL_SOFT_bformat_ex", "B-format buffers in ACN order, with SN3D or N3D scaling."),
    ("AL_SOFT_bformat_hoa", "B-format buffers of higher orders."),
    ("AL_SOFT_block_alignment", "The block size of ADPCM data."),
    ("AL_SOFT_buffer_length_query", "A buffer's length in seconds, samples or bytes."),
    ("AL_SOFT_callback_buffer", "Buffers whose samples a callback makes while they play."),
    ("AL_SOFT_deferred_updates", "Holds changes back, so that they are heard on one frame."),
    ("AL_SOFT_direct_channels", "Plays a buffer's channels straight on the matching speakers."),
    ("AL_SOFT_direct_channels_remix", "Mixes direct channels that have no speaker into those that do."),
    ("AL_SOFT_effect_target", "Plays one effect slot into another."),
    ("AL_SOFT_events", "A callback for finished buffers, changes of source state and disconnects."),
    ("AL_SOFT_gain_clamp_ex", "`AL_MIN_GAIN` and `AL_MAX_GAIN` above 1."),
    ("AL_SOFT_loop_points", "The part of a buffer that loops."),
    ("AL_SOFT_MSADPCM", "Microsoft ADPCM buffers."),
    ("AL_SOFT_source_latency", "A source's offset with the output's latency; double and 64-bit variants."),
    ("AL_SOFT_source_length", "The length of a source's queue."),
    ("AL_SOFT_source_resampler", "A resampler for each source: the usual ten, and Ferral's own as the eleventh."),
    ("AL_SOFT_source_spatialize", "Positions a multichannel source, or leaves a mono one unpositioned."),
    ("AL_SOFT_source_start_delay", "Starts sources at a time of the device's clock, exact to the frame."),
    ("AL_SOFT_UHJ", "UHJ buffers, and Super Stereo."),
    ("AL_SOFT_UHJ_ex", "UHJ buffers in µ-law, A-law and ADPCM."),
    ("AL_SOFTX_convolution_effect", "An effect that convolves with the impulse response in its slot's buffer."),
    ("AL_SOFTX_hold_on_disconnect", "Keeps sources playing through a disconnect, to go on after a reopen."),
    ("AL_SOFTX_map_buffer", "Maps a buffer's samples, to read or write them in place, even while they play."),
    ("AL_SOFTX_source_panning", "A left-right balance for a source."),
    ("EAX", "EAX 1: a choice of rooms."),
    ("EAX2.0", "A room's own properties, and occlusion and obstruction for each source."),
    ("EAX3.0", "Reflections that are panned, echo and modulation, and exclusion."),
    ("EAX4.0", "Four effect slots, and eleven more effects."),
    ("EAX5.0", "Four sends for each source, and occlusion for each slot."),
    ("EAX-RAM", "The storage modes of X-RAM."),
];

/// Whether the user has asked for `AL_SOFT_buffer_sub_data`. It then takes the place of `AL_EXT_SOURCE_RADIUS`, since
/// the two give one number to different properties.
pub(super) fn offers_sub_data() -> bool {
    settings().sub_data_extension == Some(true)
}

/// What does not work in a web page, whose mixer shares no memory with the program and whose devices the browser keeps.
const NOT_IN_A_PAGE: [&str; 3] = ["ALC_SOFT_system_events", "AL_SOFT_callback_buffer", "AL_SOFTX_map_buffer"];

/// The two halves of OpenAL, each with its own extension string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Al,
    Alc,
}

impl Api {
    pub fn extensions(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_built = |name: &str| name != "AL_FERRAL_geometry" || ferral_engine::geometry::IS_BUILT;
        let is_own = move |name: &str| name.starts_with("ALC_") == (self == Self::Alc);
        let works = |name| cfg!(not(target_family = "wasm")) || !NOT_IN_A_PAGE.contains(&name);
        EXTENSIONS.iter().copied().filter(move |(name, _)| is_own(name) && is_built(name) && works(*name))
    }

    /// The names that a program is told.
    pub fn offered_extensions(self) -> impl Iterator<Item = &'static str> {
        let is_withdrawn = |name: &str| name.starts_with("EAX") && !crate::eax::is_enabled();
        self.extensions().filter(move |(name, _)| !is_withdrawn(name)).map(|(name, _)| match name {
            "AL_EXT_SOURCE_RADIUS" if offers_sub_data() => "AL_SOFT_buffer_sub_data",
            _ => name,
        })
    }

    pub fn has_extension(self, wanted: &[u8]) -> bool {
        self.offered_extensions().any(|name| name.as_bytes().eq_ignore_ascii_case(wanted))
    }

    pub(super) fn extension_string(self) -> &'static CStr {
        static STRINGS: [OnceLock<CString>; 2] = [const { OnceLock::new() }; 2];
        STRINGS[self as usize].get_or_init(|| {
            let names: Vec<_> = self.offered_extensions().collect();
            CString::new(names.join(" ")).unwrap_or_default()
        })
    }
}
