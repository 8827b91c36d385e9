// No call keeps the mixer waiting, and costs grow in step with sizes. `make load` sets MEASURE, for the timed tests.
#include "efx.h"
#include "heap.h"
#include "real_time.h"
#include <AL/ferral.h>

#ifdef __linux__
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIZE = 100 << 20, PAGE = 1 << 16, MANY = 1 << 18 };

static char *memory;
static ALuint buffer;
static _Atomic int blocks, stalls;
static _Atomic double longest_wait;

static ALsizei AL_APIENTRY count_block(void *user, void *samples, ALsizei bytes) {
    static double last;
    (void)user;
    if (blocks++ && now() - last > longest_wait) longest_wait = now() - last;
    last = now();
    memset(samples, 0, (size_t)bytes);
    return bytes;
}

// Starts a device whose blocks are counted, and makes a WAV file of SIZE bytes in `memory`.
static void start_counting(void) {
    setenv("FERRAL_DRIVERS", "null", 1);
    OPEN_DEVICE(NULL, ALC_MONO_SOURCES, 2 * MANY);
    calling(AL_FORMAT_MONO16, count_block, NULL);
    alGenBuffers(1, &buffer);
    memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(memory != MAP_FAILED);
    memcpy(memory, "RIFF\0\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xBB\0\0\0\0\0\0\2\0\x10\0data\0\0\0\0", 44);
    EVENTUALLY(blocks > 0);
}

static void upload(void) { alBufferData(buffer, AL_FORMAT_MONO16, memory, SIZE, RATE); }
static void load_a_file(void) { alBufferFileDataFERRAL(buffer, memory, SIZE, AL_LOAD_FERRAL); }
static void grow_the_tables(void) { alGenSources(MANY, (ALuint *)(memory + 64)), looping(buffer); }
static void change_the_head(void) { EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_HRTF_SOFT, ALC_TRUE, 0})); }
static void rest(void) { nap(1); }

static const struct {
    const char *name;
    void (*make)(void);
} heavy_calls[] = {{"an upload of 100 MB", upload}, {"a file of 100 MB", load_a_file}, {"262,144 new sources", grow_the_tables},
                   {"a new head from a SOFA file", change_the_head}, {"no call", rest}};

// The call has touched a page that it may not, and is held there until the mixer has made more blocks.
static void hold_the_call(int signal) {
    (void)signal;
    int before = blocks;
    EVENTUALLY(blocks > before + 5);
    stalls++;
    mprotect(memory + PAGE, PAGE, PROT_READ | PROT_WRITE);
}

// The names of new sources are written under the device's mutex, so that one stands for any call that holds it.
TEST(the_mixer_goes_on_while_a_call_is_stuck) {
    start_counting();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = hold_the_call}, NULL);
    for (int k = 0; k < 3; k++) {
        in_case("%s", heavy_calls[k].name);
        EXPECT(!mprotect(memory + PAGE, PAGE, PROT_NONE));
        heavy_calls[k].make();
        EXPECT_EQ(stalls, k + 1);
    }
}

static void attach_meanwhile(__attribute__((unused)) int signal) {
    source_of(buffer);
    mprotect(memory + PAGE, PAGE, PROT_READ | PROT_WRITE);
}

// As another thread might, while the new samples are being copied.
TEST(a_buffer_that_is_attached_during_an_upload_keeps_its_old_samples) {
    start_counting();
    alBufferData(buffer, AL_FORMAT_MONO16, memory, 1000, RATE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = attach_meanwhile}, NULL);
    EXPECT(!mprotect(memory + PAGE, PAGE, PROT_NONE));
    upload();
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    ALint size = 0;
    alGetBufferi(buffer, AL_SIZE, &size);
    EXPECT_EQ(size, 1000);
}

static void ask_meanwhile(__attribute__((unused)) int signal) {
    stalls += alIsBuffer(buffer);
    mprotect(memory + PAGE, PAGE, PROT_READ | PROT_WRITE);
}

TEST(other_calls_go_on_during_a_long_write) {
    start_counting();
    alBufferData(buffer, AL_FORMAT_MONO16, NULL, SIZE, RATE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = ask_meanwhile}, NULL);
    EXPECT(!mprotect(memory + PAGE, PAGE, PROT_NONE));
    alarm(10);
    alBufferSubDataSOFT(buffer, AL_FORMAT_MONO16, memory, 0, SIZE);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT_EQ(stalls, 1);
}

TEST(a_long_write_arrives_whole_or_is_refused_whole) {
    enum { FRAMES = 400001, FIRST = 7 };
    Sound sound = noise(0.5, FRAMES, 2, RATE), wanted = join(silence(FIRST, 2, RATE), sound);
    for (int plays = 0; plays < 2; plays++) {
        in_case(plays ? "while it plays" : "before it plays");
        OPEN_LOOPBACK();
        buffer = buffer_of(silence(FIRST + FRAMES, 2, RATE));
        ALuint source = plays ? playing(buffer) : 0;
        alBufferSubDataSOFT(buffer, AL_FORMAT_STEREO_FLOAT32, sound.samples, 8 * FIRST, 8 * FRAMES);
        alBufferSubDataSOFT(buffer, AL_FORMAT_STEREO_FLOAT32, sound.samples, 8 * (FIRST + 1), 8 * FRAMES);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        alBufferSubDataSOFT(buffer, AL_FORMAT_STEREO_FLOAT32, sound.samples, 0, 8 * FRAMES - 1);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        if (!source) playing(buffer);
        EXPECT_BELOW(difference_db(render(FIRST + FRAMES), wanted), -100);
    }
}

TEST(a_stopped_stream_that_is_refilled_for_ever_does_not_grow) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0), piece = buffer16_of(tone(440, 0.5, 1000, RATE));
    alSourceQueueBuffers(source, 3, (ALuint[]){piece, piece, piece});
    alSourcePlay(source);
    render(100);
    alSourceStop(source);
    double heap = heap_in_use();
    for (int k = 0; k < 20000; k++) alSourceUnqueueBuffers(source, 1, &piece), alSourceQueueBuffers(source, 1, &piece);
    EXPECT_BELOW(heap_in_use() - heap, 50000);
    render(1000);
    alSourcePlay(source);
    EXPECT_ABOVE(level_db(slice(render(3000), 2000, 1000)), -20);
}

TEST(blocks_stay_on_time_through_heavy_calls) {
    if (!getenv("MEASURE")) skip("it is timed: make load");
    setenv("FERRAL_DEFAULT_HRTF", "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa", 1);
    start_counting();
    for (int k = 0; k < COUNT(heavy_calls); k++) {
        double began = now();
        longest_wait = 0;
        heavy_calls[k].make();
        double took = now() - began;
        nap(0.1);
        printf("%-28s %4.0f ms; at most %.1f ms from block to block\n", heavy_calls[k].name, 1e3 * took, 1e3 * longest_wait);
        // The output's buffer is three blocks of 10 ms.
        EXPECT_BELOW(longest_wait, 0.03);
    }
}

static ALuint names[200000];

static void play_sources(int count) {
    ALuint sound = buffer16_of(tone(440, 0.1, 4410, 44100));
    for (int k = 0; k < count; k++) place(looping(sound), k, 2);
    render(4800);
}

static void fill_buffers(int count) {
    for (int k = 0; k < count; k++) buffer_from(AL_FORMAT_MONO16, names, 2000, RATE);
}

static void play_a_queue(int count) {
    ALuint source = source_of(0), piece = buffer_from(AL_FORMAT_MONO16, (short[16]){0}, 32, RATE);
    for (int k = 0; k < count; k++) alSourceQueueBuffers(source, 1, &piece);
    alSourcePlay(source);
    for (float block[2 * 480]; source_int(source, AL_BUFFERS_PROCESSED) < count;) alcRenderSamplesSOFT(device, block, 480);
}

static void loop_past_empty_buffers(int count) {
    static const ALuint none[200000];
    ALuint source = source_of(0), piece = buffer_from(AL_FORMAT_MONO16, (short[16]){0}, 32, RATE);
    alSourceQueueBuffers(source, 1, &piece);
    alSourceQueueBuffers(source, count, none);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    for (float block[2 * 480]; (count -= 100) > 0;) alcRenderSamplesSOFT(device, block, 480);
}

static void set_groups(int count) {
    ALuint sound = buffer16_of(tone(440, 0.1, 4410, 44100));
    alGenGroupsFERRAL(count, names);
    for (int k = 0; k < count; k++) alSourcei(looping(sound), AL_GROUP_FERRAL, (ALint)names[k]);
    for (int k = 0; k < count; k++) alGroupfFERRAL(names[k], AL_GAIN, 0.5f);
}

static void bend_a_groups_pitch(int count) {
    ALuint group;
    alGenGroupsFERRAL(1, &group);
    alGenSources(count, names);
    for (int k = 0; k < count; k++) alSourcei(names[k], AL_GROUP_FERRAL, (ALint)group);
    for (int k = 0; k < count; k++) alGroupfFERRAL(group, AL_PITCH, (float)(1 + k % 2));
}

static void delete_beside_fired_sounds(int count) {
    ALuint sound = buffer16_of(tone(440, 0.1, 4410, 44100));
    for (int k = 0; k < count; k++) alFireAndForgetFERRAL(sound, 0, NULL, 1, 1);
    for (int k = 0; k < count; k++) alDeleteBuffers(1, (ALuint[]){buffer_from(AL_FORMAT_MONO16, names, 2, RATE)});
}

static void AL_APIENTRY ignore_event(ALenum type, ALuint object, ALuint value, ALsizei length, const ALchar *text, void *user) {
    (void)type, (void)object, (void)value, (void)length, (void)text, (void)user;
}

static void watch_beside_idle_sources(int count) {
    alGenSources(count, names);
    alEventCallbackSOFT(ignore_event, NULL);
    alEventControlSOFT(1, (ALenum[]){AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT}, AL_TRUE);
    ALuint source = source_of(buffer_from(AL_FORMAT_MONO16, names, 32, RATE));
    for (float block[2 * 64]; (count -= 10) > 0; alcRenderSamplesSOFT(device, block, 64)) alSourcePlay(source);
}

static void store(int megabytes) { buffer_from(AL_FORMAT_MONO8, NULL, megabytes << 20, RATE); }

TEST(ten_times_the_size_costs_about_ten_times_as_much) {
    if (!getenv("MEASURE")) skip("it is timed: make load");
    struct {
        const char *name;
        void (*run)(int);
        int size;
    } jobs[] = {
        // First, or the smaller size would get pages that an earlier job had mapped, and the larger one new pages.
        {"MB in a buffer", store, 50},
        {"sources", play_sources, 4096},
        {"buffers", fill_buffers, 10000},
        {"queued buffers", play_a_queue, 20000},
        {"empty buffers in a loop", loop_past_empty_buffers, 20000},
        {"groups", set_groups, 2000},
        {"changes of pitch of a group of as many sources", bend_a_groups_pitch, 4000},
        {"buffers deleted beside as many fired sounds", delete_beside_fired_sounds, 2000},
        {"idle sources beside events", watch_beside_idle_sources, 4000},
    };
    for (int k = 0; k < COUNT(jobs); k++) {
        double seconds[2] = {INFINITY, INFINITY}, bytes[2];
        for (int turn = 0; turn < 6; turn++) {
            OPEN_LOOPBACK(ALC_MONO_SOURCES, 50000);
            double heap = heap_in_use(), began = (double)clock();
            jobs[k].run(jobs[k].size * (turn % 2 ? 10 : 1));
            seconds[turn % 2] = fmin(seconds[turn % 2], ((double)clock() - began) / CLOCKS_PER_SEC);
            bytes[turn % 2] = heap_in_use() - heap;
        }
        printf("%d %s: %.1f ms, %.1f MB; ten times: %.1f ms, %.1f MB\n", jobs[k].size, jobs[k].name, 1e3 * seconds[0],
               1e-6 * bytes[0], 1e3 * seconds[1], 1e-6 * bytes[1]);
        // Tables double, and large ones fall out of the caches. A square would be 100.
        EXPECT_BELOW(bytes[1], 20 * bytes[0]);
        EXPECT_BELOW(seconds[1], 40 * seconds[0]);
    }
}
#endif
