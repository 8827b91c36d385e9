// The table of scenes. Unless a row says otherwise: 256 moving voices of 44.1 kHz 16-bit mono, into 48 kHz stereo.
#include "bench.h"

#define FORMAT(label, constant, count, kind) \
    {"formats", label, .voices = 64, .format = constant, .channels = count, .encoding = kind}
#define EFFECT(label, type) {"effects", label, .voices = 1, .slots = 4, .effect = type, .wet_only = true}
#define COLD(label, ...) {"cold", label, .job = COLD_CPU, .live = true, .block = 800, __VA_ARGS__}
#define STEREO .format = "STEREO16", .channels = 2
#define BFORMAT .format = "BFORMAT3D_16", .channels = 4
#define AVX2 .variable = "FERRAL_SIMD", .value = "avx2"
#define BASELINE .variable = "FERRAL_SIMD", .value = "baseline"
// The level moves the voices. A pitch other than 1 keeps them as dear as those that move by themselves.
#define WORLD(label, level) \
    {"geometry", label, .job = WORLD_MIXING, .world = level, .still = true, .pitch = 1.1, .ferral_only = true}, \
    {"geometry", label ": ready in", .job = WORLD_LOAD, .ferral_only = true}, \
    {"geometry", label ": memory", .job = WORLD_MEMORY, .ferral_only = true}

const Scene SCENES[] = {
    COLD("a menu: 1 stereo stream", .voices = 1, .supply = STREAMS, .buffer_frames = 4410, .still = true, STEREO),
    COLD("32 moving", .voices = 32, .charted = true),
    {"cold", "32 moving: the calls alone", .job = COLD_CALLS},
    COLD("32 filtered, a reverb", .voices = 32, .filtered = true, .slots = 1),
    COLD("32 filtered, a reverb, HRTF", .voices = 32, .filtered = true, .slots = 1, .hrtf = true, .charted = true),
    COLD("32 moving, on PipeWire", .voices = 32, .server = PIPEWIRE),

    {"voices", "none", .voices = NONE},
    {"voices", "none, 16-bit output", .voices = NONE, .shorts = true},
    {"voices", "1", .voices = 1},
    {"voices", "8", .voices = 8},
    {"voices", "64", .voices = 64},
    {"voices", "256 moving", .charted = true},
    {"voices", "256 still", .still = true},
    {"voices", "256 still at the device's rate", .still = true, .data_rate = 48000},
    {"voices", "256 filtered", .filtered = true, .charted = true},
    {"voices", "256 in 8 nested, filtered groups", .groups = 8, .ferral_only = true},
    {"voices", "256 in those groups, fading", .groups = 8, .fading = true, .ferral_only = true},
    {"voices", "1,000", .voices = 1000},
    {"voices", "16,000", .voices = 16000, .charted = true},
    {"voices", "10,000, budget 256, 1,000 move", .voices = 10000, .budget = 256, .movers = 1000, .ferral_only = true},
    {"voices", "4,096 on 512 MB of sounds", .voices = 4096, .sounds = 4096, .buffer_frames = 65536},
    {"voices", "worst block", .job = WORST_BLOCK, .supply = ONE_SHOTS, .filtered = true, .slots = 2},

    {"blocks", "32 frames", .block = 32},
    {"blocks", "32 frames, still 8-bit voices", .block = 32, .still = true, .format = "MONO8", .encoding = U8},
    {"blocks", "32 frames, still stereo floats", .block = 32, .still = true, .voices = 64, .format = "STEREO_FLOAT32",
     .channels = 2, .encoding = F32},
    {"blocks", "100 frames", .block = 100},
    {"blocks", "441 frames", .block = 441},
    {"blocks", "4,096 frames", .block = 4096},

    {"rates", "44.1 kHz device", .rate = 44100},
    {"rates", "96 kHz device", .rate = 96000},
    {"rates", "8 kHz data", .data_rate = 8000},
    {"rates", "22 kHz data", .data_rate = 22050},
    {"rates", "96 kHz data", .data_rate = 96000},
    {"rates", "192 kHz data", .data_rate = 192000},
    {"rates", "pitch 0.1", .pitch = 0.1},
    {"rates", "pitch 2", .pitch = 2},
    {"rates", "pitch 8", .pitch = 8},

    {"resamplers", "nearest", .resampler = "Nearest"},
    {"resamplers", "linear", .resampler = "Linear"},
    {"resamplers", "cubic", .resampler = "Cubic"},
    {"resamplers", "11th order sinc", .resampler = "11th order Sinc"},
    {"resamplers", "23rd order sinc", .resampler = "23rd order Sinc"},
    {"resamplers", "47th order sinc", .resampler = "47th order Sinc", .voices = 64},

    {"supply", "one-shots, 16-bit output", .supply = ONE_SHOTS, .buffer_frames = 12000, .shorts = true},
    {"supply", "loops of 30 frames", .buffer_frames = 30},
    {"supply", "queues of 32-frame buffers", .supply = QUEUES, .voices = 64, .buffer_frames = 32},
    {"supply", "32 stereo streams", .supply = STREAMS, .voices = 32, .buffer_frames = 1024, .still = true, STEREO,
     .charted = true},
    {"supply", "32 stereo push streams", .supply = PUSHES, .voices = 32, .buffer_frames = 1024, .still = true, STEREO},
    {"supply", "1 stereo push stream", .supply = PUSHES, .voices = 1, .buffer_frames = 1024, .still = true, STEREO},
    {"supply", "32 push streams of speech", .supply = PUSHES, .voices = 32, .buffer_frames = 960, .data_rate = 48000},
    {"supply", "callback buffers", .supply = CALLBACKS, .voices = 64},
    {"supply", "static buffers", .supply = STATIC_MEMORY, .voices = 64},
    {"supply", "deferred updates", .deferred = true},
    {"supply", "Direct functions", .direct = true},

    FORMAT("8-bit", "MONO8", 1, U8),
    FORMAT("32-bit", "MONO_I32", 1, I32),
    FORMAT("float", "MONO_FLOAT32", 1, F32),
    FORMAT("double", "MONO_DOUBLE_EXT", 1, F64),
    FORMAT("mu-law", "MONO_MULAW_EXT", 1, MULAW),
    FORMAT("A-law", "MONO_ALAW_EXT", 1, ALAW),
    FORMAT("IMA4", "MONO_IMA4", 1, IMA4),
    FORMAT("MS ADPCM", "MONO_MSADPCM_SOFT", 1, MSADPCM),
    {"formats", "MS ADPCM, blocks of 2,036", .voices = 64, .format = "MONO_MSADPCM_SOFT", .encoding = MSADPCM,
     .adpcm_block = 2036},
    FORMAT("stereo 8-bit", "STEREO8", 2, U8),
    FORMAT("stereo 16-bit", "STEREO16", 2, I16),
    FORMAT("stereo float", "STEREO_FLOAT32", 2, F32),
    FORMAT("stereo IMA4", "STEREO_IMA4", 2, IMA4),
    FORMAT("rear", "REAR16", 2, I16),
    FORMAT("quad", "QUAD16", 4, I16),
    FORMAT("5.1", "51CHN16", 6, I16),
    FORMAT("6.1 mu-law", "61CHN_MULAW", 7, MULAW),
    FORMAT("7.1 float", "71CHN32", 8, F32),
    FORMAT("B-format 2D", "BFORMAT2D_16", 3, I16),
    FORMAT("B-format 3D", "BFORMAT3D_16", 4, I16),
    FORMAT("UHJ, 2 channels", "UHJ2CHN16_SOFT", 2, I16),
    FORMAT("UHJ, 4 channels", "UHJ4CHN16_SOFT", 4, I16),

    {"outputs", "mono", .layout = ALC_MONO_SOFT},
    {"outputs", "quad", .layout = ALC_QUAD_SOFT},
    {"outputs", "5.1", .layout = ALC_5POINT1_SOFT},
    {"outputs", "6.1", .layout = ALC_6POINT1_SOFT},
    {"outputs", "7.1", .layout = ALC_7POINT1_SOFT, .charted = true},
    {"outputs", "B-format, third order", .layout = ALC_BFORMAT3D_SOFT},
    {"outputs", "UHJ", .output_mode = ALC_STEREO_UHJ_SOFT},

    {"HRTF", "1 voice", .hrtf = true, .voices = 1},
    {"HRTF", "8 voices", .hrtf = true, .voices = 8},
    {"HRTF", "256 moving", .hrtf = true, .charted = true},
    {"HRTF", "256 still", .hrtf = true, .still = true},
    {"HRTF", "blocks of 100 frames", .hrtf = true, .block = 100},
    {"HRTF", "B-format voices", .hrtf = true, .voices = 16, BFORMAT},
    {"HRTF", "128 filtered, 4 reverbs", .hrtf = true, .voices = 128, .filtered = true, .slots = 4, .charted = true},

    {"effects", "256 filtered, 2 reverbs", .filtered = true, .slots = 2, .charted = true},
    {"effects", "16 filtered, 4 reverbs, 5.1", .voices = 16, .filtered = true, .slots = 4, .layout = ALC_5POINT1_SOFT},
    {"effects", "reverb set every frame", .voices = 1, .slots = 4, .wet_only = true, .retuned = true},
    {"effects", "64 behind walls, through EFX", .voices = 64, .filtered = true, .slots = 1, .walls = THROUGH_EFX},
    {"effects", "64 behind walls, through EAX", .voices = 64, .walls = THROUGH_EAX, .ferral_only = true},
    EFFECT("EAX reverb", AL_EFFECT_EAXREVERB),
    EFFECT("reverb", AL_EFFECT_REVERB),
    EFFECT("convolution, 1 s", EFFECT_CONVOLUTION),
    EFFECT("chorus", AL_EFFECT_CHORUS),
    EFFECT("distortion", AL_EFFECT_DISTORTION),
    EFFECT("echo", AL_EFFECT_ECHO),
    EFFECT("flanger", AL_EFFECT_FLANGER),
    EFFECT("frequency shifter", AL_EFFECT_FREQUENCY_SHIFTER),
    EFFECT("vocal morpher", AL_EFFECT_VOCAL_MORPHER),
    EFFECT("pitch shifter", AL_EFFECT_PITCH_SHIFTER),
    EFFECT("ring modulator", AL_EFFECT_RING_MODULATOR),
    EFFECT("autowah", AL_EFFECT_AUTOWAH),
    EFFECT("equalizer", AL_EFFECT_EQUALIZER),
    // OpenAL Soft 1.25.2's is silent.
    {"effects", "compressor", .voices = 1, .slots = 4, .effect = AL_EFFECT_COMPRESSOR, .wet_only = true,
     .ferral_only = true},

    {"offline", "one moving sound, to 16-bit", .job = OFFLINE, .voices = 1, .sounds = 1, .shorts = true},
    {"offline", "32 moving, HRTF and a reverb", .job = OFFLINE, .voices = 32, .shorts = true, .hrtf = true, .slots = 1},

    {"calls", "set a position", .job = SETTER, .charted = true},
    {"calls", "set a position, Direct", .job = SETTER, .direct = true},
    {"calls", "get a state", .job = GETTER},
    {"calls", "set and get from four threads", .job = THREADS},
    {"calls", "create, play and delete a source", .job = SOURCE_LIFE},
    {"calls", "upload 1 s of 16-bit", .job = UPLOAD, .voices = 8},
    {"calls", "upload 1 s of float", .job = UPLOAD, .voices = 8, .format = "MONO_FLOAT32", .encoding = F32},
    {"calls", "upload 1 s of IMA4", .job = UPLOAD, .voices = 8, .format = "MONO_IMA4", .encoding = IMA4},
    {"calls", "unqueue, refill and queue 20 ms", .job = REQUEUE, .supply = STREAMS, .voices = 32, .buffer_frames = 960,
     .block = 960, .data_rate = 48000, .still = true},
    {"calls", "load 60 s of Vorbis (or oggdec)", .job = FILE_LOAD, .voices = 8, .file = "noise.ogg",
     .decoder = "exec oggdec -Q -R -o /dev/null noise.ogg"},
    {"calls", "load 60 s of Opus (or opusdec)", .job = FILE_LOAD, .voices = 8, .file = "noise.opus",
     .decoder = "exec opusdec --quiet --no-dither --rate 48000 noise.opus /dev/null"},
    {"calls", "load 60 s of FLAC (or flac)", .job = FILE_LOAD, .voices = 8, .file = "noise.flac",
     .decoder = "exec flac -sdc noise.flac >/dev/null"},
    {"calls", "load 60 s of MP3 (or mpg123)", .job = FILE_LOAD, .voices = 8, .file = "noise.mp3",
     .decoder = "exec mpg123 -qs noise.mp3 >/dev/null"},

    {"start", "dlopen to first sound", .job = FIRST_SOUND, .voices = 1, .sounds = 1},
    {"start", "with HRTF", .job = FIRST_SOUND, .voices = 1, .sounds = 1, .hrtf = true},
    {"start", "with a reverb", .job = FIRST_SOUND, .voices = 1, .sounds = 1, .slots = 1},
    {"start", "with HRTF from a SOFA file", .job = FIRST_SOUND, .voices = 1, .sounds = 1, .hrtf = true,
     .variable = "FERRAL_HRTF_PATHS", .value = "/usr/share/libmysofa", .ferral_only = true},

    {"memory", "a playing source", .job = SOURCE_MEMORY, .voices = 4000, .sounds = 1},
    {"memory", "a buffer of 100 frames", .job = BUFFER_MEMORY, .voices = 8, .sounds = 50000, .buffer_frames = 100},
    {"memory", "a buffer of 1 s", .job = BUFFER_MEMORY, .voices = 8, .sounds = 500},
    {"memory", "a slot with a reverb", .job = SLOT_MEMORY, .voices = 32, .sounds = 1, .slots = 32},

    {"geometry", "none: 256 filtered, 1 reverb", .filtered = true, .slots = 1},
    WORLD("200,000 triangles", ROOMS),
    WORLD("2,000,000 triangles", MANY_ROOMS),
    WORLD("500 chunks of voxels", VOXELS),
    WORLD("terrain", TERRAIN),

    {"PulseAudio", "64 voices: the program", .job = LIVE_CPU, .live = true, .voices = 64, .block = 800},
    {"PulseAudio", "64 voices: its wake-ups", .job = LIVE_WAKE_UPS},
    {"PulseAudio", "64 voices: the server", .job = LIVE_SERVER_CPU},
    {"PulseAudio", "idle: the program", .job = LIVE_CPU, .live = true, .voices = NONE, .block = 48000},
    {"PulseAudio", "idle: its wake-ups", .job = LIVE_WAKE_UPS, .voices = NONE},
    {"PulseAudio", "idle: the server", .job = LIVE_SERVER_CPU, .voices = NONE},
    {"PulseAudio", "dlopen to first sound", .job = LIVE_FIRST_SOUND, .live = true, .voices = 1, .sounds = 1},

    {"PipeWire", "64 voices: the program", .job = LIVE_CPU, .live = true, .server = PIPEWIRE, .voices = 64, .block = 800},
    {"PipeWire", "64 voices: its wake-ups", .job = LIVE_WAKE_UPS},
    {"PipeWire", "64 voices: the server", .job = LIVE_SERVER_CPU},
    {"PipeWire", "a play until it is heard", .job = LIVE_LATENCY, .live = true, .server = PIPEWIRE, .voices = 1, .sounds = 1},
    {"PipeWire", "dlopen to first sound", .job = LIVE_FIRST_SOUND, .live = true, .server = PIPEWIRE, .voices = 1, .sounds = 1},

    {"PipeWire's socket", "64 voices: the program", .job = LIVE_CPU, .live = true, .server = PIPEWIRE_SOCKET, .voices = 64, .block = 800},
    {"PipeWire's socket", "64 voices: its wake-ups", .job = LIVE_WAKE_UPS},
    {"PipeWire's socket", "64 voices: the server", .job = LIVE_SERVER_CPU},
    {"PipeWire's socket", "a play until it is heard", .job = LIVE_LATENCY, .live = true, .server = PIPEWIRE_SOCKET, .voices = 1, .sounds = 1},
    {"PipeWire's socket", "dlopen to first sound", .job = LIVE_FIRST_SOUND, .live = true, .server = PIPEWIRE_SOCKET, .voices = 1, .sounds = 1},

    {"game", "Chromium B.S.U.: audio threads", .job = GAME_CPU},
    {"game", "Chromium B.S.U.: their wake-ups", .job = GAME_WAKE_UPS},

    {"LWJGL 3", "256 moving", .job = JAVA_MIXING},
    {"LWJGL 3", "set a position", .job = JAVA_SETTER},
    {"LWJGL 3", "get a state", .job = JAVA_GETTER},

    {"Rust API", "256 moving", .job = RUST_MIXING, .ferral_only = true},
    {"Rust API", "set a position", .job = RUST_SETTER, .ferral_only = true},
    {"Rust API", "get a state", .job = RUST_GETTER, .ferral_only = true},

    {"without AVX-512", "256 moving", AVX2},
    {"without AVX-512", "256 filtered, 2 reverbs", .filtered = true, .slots = 2, AVX2},
    {"without AVX-512", "HRTF", .hrtf = true, AVX2},

    {"without AVX2", "256 moving", BASELINE},
    {"without AVX2", "256 filtered, 2 reverbs", .filtered = true, .slots = 2, BASELINE},
    {"without AVX2", "float", .format = "MONO_FLOAT32", .encoding = F32, BASELINE},
    {"without AVX2", "stereo", STEREO, BASELINE},
    {"without AVX2", "HRTF", .hrtf = true, BASELINE},
};

const int SCENE_COUNT = sizeof SCENES / sizeof *SCENES;
