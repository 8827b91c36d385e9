// Every buffer format sounds like the floats that it stands for, wherever its bytes are kept.
#include "harness/harness.h"

typedef enum { U8, I16, I32, F32, F64, MULAW, ALAW, IMA4, MSADPCM, ENCODINGS } Encoding;

// The names of one layout's formats, after AL_FORMAT_, in the order of the encodings.
#define COMMON(name) {name "8", name "16", name "_I32", name "_FLOAT32", name "_DOUBLE_EXT", name "_MULAW_EXT", \
                           name "_ALAW_EXT", name "_IMA4", name "_MSADPCM_SOFT"}
#define SURROUND(name) {name "8", name "16", name "_I32", name "32", NULL, name "_MULAW"}
#define BFORMAT(name) {name "_8", name "_16", name "_I32", name "_FLOAT32", NULL, name "_MULAW"}
#define UHJ(name, ...) {name "8_SOFT", name "16_SOFT", name "_I32_SOFT", name "_FLOAT32_SOFT", NULL, \
                        name "_MULAW_SOFT", name "_ALAW_SOFT", __VA_ARGS__}
static const struct { int channels; const char *names[ENCODINGS]; } LAYOUTS[] = {
    {1, COMMON("MONO")}, {2, COMMON("STEREO")},
    {2, SURROUND("REAR")}, {4, SURROUND("QUAD")},
    {6, SURROUND("51CHN")}, {7, SURROUND("61CHN")}, {8, SURROUND("71CHN")},
    {3, BFORMAT("BFORMAT2D")}, {4, BFORMAT("BFORMAT3D")},
    {2, UHJ("UHJ2CHN", "UHJ2CHN_IMA4_SOFT", "UHJ2CHN_MSADPCM_SOFT")}, {3, UHJ("UHJ3CHN")}, {4, UHJ("UHJ4CHN")},
};

// Bytes in some format, and what they stand for.
typedef struct {
    ALenum format, float_format;
    int alignment, size;
    uint8_t *bytes;
    Sound sound;
} Data;

static int random_below(int limit) { return (int)(uniform() * limit); }
static int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

static void append(Data *data, const void *value, int size) {
    memcpy(data->bytes + data->size, value, size);
    data->size += size;
}

static double append_sample(Data *data, Encoding encoding) {
    int code = random_below(256), wide = random_below(65536) - 32768, sign = code & 128 ? 1 : -1;
    int mu = ~code & 127, a = (code ^ 0x55) & 127;
    switch (encoding) {
    case I16: return append(data, &(int16_t){(int16_t)wide}, 2), wide;
    case I32: return append(data, &(int32_t){wide * 65536}, 4), wide;
    case F32: return append(data, &(float){wide / 32768.0f}, 4), wide;
    case F64: return append(data, &(double){wide / 32768.0}, 8), wide;
    default: data->bytes[data->size++] = (uint8_t)code;
    }
    if (encoding == MULAW) return sign * 4 * (((2 * (mu & 15) + 33) << (mu >> 4)) - 33);
    if (encoding == ALAW) return sign * 8 * (a < 16 ? 2 * a + 1 : (2 * (a & 15) + 33) << ((a >> 4) - 1));
    return (code - 128) * 256;
}

// The step index is kept from 60 to 79.
static void append_ima_block(Data *data, Sound block) {
    static const int steps[] = {2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358,
                                5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899};
    int channels = block.channels, size = channels * (4 + (block.frames - 1) / 2);
    uint8_t *bytes = data->bytes + data->size;
    for (int c = 0; c < channels; c++) {
        int sample = random_below(400) - 200, index = 60 + random_below(12);
        memcpy(bytes + 4 * c, (int16_t[]){(int16_t)sample, (int16_t)index}, 4);
        block.samples[c] = (float)sample;
        for (int i = 0; i < block.frames - 1; i++) {
            int magnitude = index == 60 ? 4 : random_below(index < 72 ? 8 : 4), negative = sample > 0;
            bytes[4 * (channels * (1 + i / 8) + c) + i % 8 / 2] |= (magnitude + 8 * negative) << 4 * (i % 2);
            int step = steps[index - 60], change = step / 8;
            for (int bit = 0; bit < 3; bit++) change += (magnitude >> bit & 1) * (step >> (2 - bit));
            sample += negative ? -change : change;
            index += magnitude < 4 ? -1 : 2 * magnitude - 6;
            block.samples[(i + 1) * channels + c] = (float)sample;
        }
    }
    data->size += size;
}

static void append_ms_block(Data *data, Sound block) {
    static const int growth[] = {230, 230, 230, 230, 307, 409, 512, 614, 768};
    static const int predictors[][2] = {{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}};
    int channels = block.channels;
    uint8_t *bytes = data->bytes + data->size;
    for (int c = 0; c < channels; c++) {
        const int *weights = predictors[bytes[c] = (uint8_t)random_below(7)];
        int16_t header[] = {(int16_t)(16 + random_below(500)), (int16_t)random_below(900), (int16_t)random_below(900)};
        for (int field = 0; field < 3; field++) memcpy(bytes + (1 + 2 * field) * channels + 2 * c, header + field, 2);
        int step = header[0], last = header[1], older = header[2];
        block.samples[c] = (float)older;
        block.samples[channels + c] = (float)last;
        for (int i = 0, at = c; i < block.frames - 2; i++, at += channels) {
            int code = step < 500 ? random_below(16) - 8 : random_below(7) - 3;
            bytes[7 * channels + at / 2] |= (code & 15) << (at % 2 ? 0 : 4);
            int sample = clamp(((last * weights[0] + older * weights[1]) >> 8) + code * step, -32768, 32767);
            older = last;
            block.samples[2 * channels + at] = (float)(last = sample);
            step = clamp(step * growth[abs(code)] / 256, 16, INT32_MAX);
        }
    }
    data->size += channels * (7 + (block.frames - 2) / 2);
}

static ALenum format_named(const char *name) {
    char full[64];
    snprintf(full, sizeof full, "AL_FORMAT_%s", name);
    return alGetEnumValue(full);
}

static Data random_data(int layout, Encoding encoding, int alignment) {
    int block = alignment ? alignment : encoding == IMA4 ? 65 : 64, frames = 6000 / block * block;
    Data data = {format_named(LAYOUTS[layout].names[encoding]), format_named(LAYOUTS[layout].names[F32]), alignment, 0,
                 scratch(8 * 8 * frames), silence(frames, LAYOUTS[layout].channels, 44100)};
    int count = frames * data.sound.channels;
    if (encoding < IMA4)
        for (int i = 0; i < count; i++) data.sound.samples[i] = (float)append_sample(&data, encoding);
    else
        for (int at = 0; at < frames; at += block)
            (encoding == IMA4 ? append_ima_block : append_ms_block)(&data, slice(data.sound, at, block));
    for (int i = 0; i < count; i++) data.sound.samples[i] /= 32768;
    return data;
}

// Puts data into a buffer, and gives a source that holds it.
typedef ALuint Load(ALuint buffer, const Data *data);

static Sound hear(Load *load, const Data *data, float pitch) {
    OPEN_LOOPBACK();
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, data->alignment);
    ALuint source = load(buffer, data);
    alSourcef(source, AL_PITCH, pitch);
    alSourcePlay(source);
    return render_in_blocks(4000, 333);
}

static ALuint as_floats(ALuint buffer, const Data *data) {
    Sound sound = data->sound;
    alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, 0);
    alBufferData(buffer, data->float_format, sound.samples, 4 * sound.frames * sound.channels, sound.rate);
    return source_of(buffer);
}

static void expect_every_format(Load *load) {
    static const int other_alignment[ENCODINGS] = {[IMA4] = 1017, [MSADPCM] = 6};
    OPEN_LOOPBACK();
    for (int layout = 0; layout < COUNT(LAYOUTS); layout++) {
        for (Encoding encoding = 0; encoding < ENCODINGS; encoding++) {
            for (int pass = 0; pass < 2 && LAYOUTS[layout].names[encoding]; pass++) {
                in_case("%s, pass %d", LAYOUTS[layout].names[encoding], pass);
                Data data = random_data(layout, encoding, pass * other_alignment[encoding]);
                float pitch = pass ? 1.3f : 1;
                // ADPCM decoders round differently. So do the resamplers of floats and of integers, and with AVX-512 only
                // the second interpolates between phases, which shows in the top octave of noise.
                double limit = encoding >= IMA4 ? -40 : -64;
                EXPECT_BELOW(difference_db(hear(load, &data, pitch), hear(as_floats, &data, pitch)), limit);
            }
        }
    }
}

static ALuint upload(ALuint buffer, const Data *data) {
    // From an odd address, and overwritten at once: the buffer must have a copy.
    uint8_t *odd = (uint8_t *)scratch(data->size + 1) + 1;
    alBufferData(buffer, data->format, memcpy(odd, data->bytes, data->size), data->size, data->sound.rate);
    memset(odd, 0, data->size);
    return source_of(buffer);
}

// Not every OpenAL exports it.
#define use_in_place ((PFNALBUFFERDATASTATICPROC)alGetProcAddress("alBufferDataStatic"))

static ALuint lend(ALuint buffer, const Data *data) {
    void *own = scratch(data->size);
    use_in_place(buffer, data->format, own, data->size, data->sound.rate);
    memcpy(own, data->bytes, data->size);
    return source_of(buffer);
}

static ALuint overwrite(ALuint buffer, const Data *data) {
    alBufferData(buffer, data->format, NULL, data->size, data->sound.rate);
    ALuint source = source_of(buffer);
    alBufferSubDataSOFT(buffer, data->format, data->bytes, 0, data->size);
    return source;
}

// AL_SOFTX_map_buffer is not in every OpenAL's headers.
static ALuint map(ALuint buffer, const Data *data) {
    enum { WRITE = 2, PERSISTENT = 4 };
    void(AL_APIENTRY * storage)(ALuint, ALenum, const void *, ALsizei, ALsizei, unsigned) =
        alGetProcAddress("alBufferStorageSOFT");
    void *(AL_APIENTRY * map_buffer)(ALuint, ALsizei, ALsizei, unsigned) = alGetProcAddress("alMapBufferSOFT");
    storage(buffer, data->format, NULL, data->size, data->sound.rate, WRITE | PERSISTENT);
    void *mapped = map_buffer(buffer, 0, data->size, WRITE | PERSISTENT);
    EXPECT(mapped);
    ALuint source = source_of(buffer);
    memcpy(mapped, data->bytes, data->size);
    return source;
}

static ALsizei AL_APIENTRY supply(void *user, void *out, ALsizei wanted) {
    Data *left = user;
    int size = wanted < left->size ? wanted : left->size;
    memcpy(out, left->bytes, size);
    left->bytes += size;
    left->size -= size;
    return size;
}

static ALuint call_back(ALuint buffer, const Data *data) {
    alBufferCallbackSOFT(buffer, data->format, data->sound.rate, supply,
                         memcpy(scratch(sizeof *data), data, sizeof *data));
    return source_of(buffer);
}

TEST(uploaded) { expect_every_format(upload); }
TEST(in_the_programs_own_memory) { expect_every_format(lend); }
TEST(written_into_an_attached_buffer) { expect_every_format(overwrite); }
TEST(written_through_a_mapping) { expect_every_format(map); }
TEST(from_a_callback) { expect_every_format(call_back); }

TEST(null_data_is_silence) {
    OPEN_LOOPBACK();
    ferral_only();
    for (Encoding encoding = 0; encoding < ENCODINGS; encoding++) {
        Data data = random_data(0, encoding, 0);
        ALuint source = playing(buffer_from(data.format, NULL, data.size, RATE));
        // A-law has no zero.
        EXPECT_BELOW(peak(render(1000)), encoding == ALAW ? 8 / 32768.0 : 0);
        alSourceStop(source);
        settled();
    }
}

TEST(sub_data_is_heard_by_a_playing_source) {
    OPEN_LOOPBACK();
    Sound old = noise(0.5, 3000, 1, RATE), patch = noise(0.5, 500, 1, RATE);
    ALuint buffer = buffer16_of(old);
    place(playing(buffer), -90, 1);
    render(1000);
    alBufferSubDataSOFT(buffer, AL_FORMAT_MONO16, to_16_bits(patch), 2 * 2000, 2 * 500);
    Sound wanted = join(join(slice(old, 1000, 1000), patch), slice(old, 2500, 500));
    EXPECT_BELOW(difference_db(channel(render(2000), 0), wanted), -60);
}

TEST(floats_that_are_not_numbers_are_silent) {
    OPEN_LOOPBACK();
    ferral_only();
    Load *const loads[] = {upload, lend, overwrite, map, call_back};
    const float wild[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 2 * COUNT(loads); i++) {
        in_case("way %d, %d channels", i / 2, i % 2 + 1);
        Data data = random_data(i % 2, F32, 0);
        for (int at = 0; at < data.size / 4; at += 37) {
            ((float *)data.bytes)[at] = wild[at % 3];
            data.sound.samples[at] = 0;
        }
        EXPECT_BELOW(difference_db(hear(loads[i / 2], &data, 1), hear(as_floats, &data, 1)), -70);
    }
}

TEST(the_programs_memory_may_be_freed_once_its_buffer_is_deleted) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint buffer;
    alGenBuffers(1, &buffer);
    void *own = scratch(9600);
    use_in_place(buffer, AL_FORMAT_MONO16, own, 9600, RATE);
    ALuint source = looping(buffer);
    render(1000);
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
    memset(own, 0x55, 9600);
    EXPECT_EQ(peak(render(1000)), 0);
}
