// What Ferral's extensions promise of a device that plays in real time, on a private PulseAudio.
#include "ferral.h"
#ifdef __linux__
#include "server.h"
#include <sched.h>

// A tone on the left, and on the right the number of each frame.
static Sound numbered(int first, int frames) {
    static float samples[2 * RATE];
    for (int i = 0; i < frames; i++) {
        samples[2 * i] = (float)(0.5 * sin(2 * M_PI * 1000 * (first + i) / RATE));
        samples[2 * i + 1] = (float)(first + i) / (1 << 23);
    }
    return (Sound){samples, frames, 2, RATE};
}

static double number_of(Sound sound, int frame) { return round(sound.samples[2 * frame + 1] * (1 << 23)); }

// Holds a fill of 15 ms while the output plays a second. Returns whether the tone was unbroken, and
// the heard frame never more than `slack` seconds from the one that the output was playing.
static bool plays_a_second(ALuint stream, int pipe, double slack) {
    static float samples[2 * RATE];
    static int pushed;
    Sound out = {samples, RATE, 2, RATE};
    while (read(pipe, samples, sizeof samples) > 0) {}
    // Each is the time at which frame 0 would have been heard. Delays only ever make the output's seem later.
    double truth = INFINITY, earliest = INFINITY, latest = -INFINITY, underruns = reading(stream, AL_PUSH_UNDERRUNS_FERRAL);
    for (size_t filled = 0; filled < sizeof samples; nap(0.0005)) {
        pushed += push(stream, numbered(pushed, MS(15) - (int)reading(stream, AL_PUSH_BUFFERED_FERRAL)));
        ssize_t count = read(pipe, (char *)samples + filled, sizeof samples - filled);
        double before = now(), heard = reading(stream, AL_PUSH_HEARD_FERRAL) / RATE, after = now();
        earliest = fmin(earliest, after - heard), latest = fmax(latest, before - heard);
        if (count <= 0) continue;
        // The output passes a piece on as it begins to play it.
        truth = fmin(truth, before - number_of(out, (int)(filled / 8)) / RATE);
        filled += (size_t)count;
    }
    if (reading(stream, AL_PUSH_UNDERRUNS_FERRAL) > underruns) return false;
    for (int frame = 1; frame < RATE; frame++)
        if (number_of(out, frame) != number_of(out, 0) + frame) return false;
    EXPECT_BELOW(thd_n_db(out, 1000), -100);
    in_case("the heard frame was from %.1f to %.1f ms late", 1e3 * (earliest - truth), 1e3 * (latest - truth));
    return earliest > truth - slack && latest < truth + slack;
}

static void expect_unbroken(const char *recorder_milliseconds, double slack) {
    // Where it is allowed, other work does not keep the pusher waiting.
    sched_setscheduler(0, SCHED_RR, &(struct sched_param){1});
    start_server();
    setenv("PULSE_LATENCY_MSEC", recorder_milliseconds, true);
    Tap tap = tap_on("alpha");
    take(tap, MS(10));
    int pipe = fileno(tap.pipe);
    fcntl(pipe, F_SETFL, O_NONBLOCK);
    OPEN_DEVICE(NULL);
    ALuint stream = stream_of(AL_FORMAT_STEREO_FLOAT32, RATE, RATE);
    alSourcePlay(direct(stream));
    plays_a_second(stream, pipe, slack);
    EVENTUALLY(plays_a_second(stream, pipe, slack));
    EXPECT_BETWEEN(reading(stream, AL_PUSH_SAFE_FILL_FERRAL), MS(10), MS(50));
    untap(tap);
}

TEST(a_tone_pushed_at_a_fill_of_15_ms_is_unbroken_and_its_position_true) { expect_unbroken("11", 0.005); }

// Out of step with the mixer's blocks, the silent output passes pieces on up to one of its periods before their time.
TEST(it_is_unbroken_too_while_another_program_has_the_output_on_a_shorter_period) { expect_unbroken("10", 0.015); }

static _Atomic ALuint states[8];
static _Atomic int changes;

static void AL_APIENTRY note_state(ALenum type, __attribute__((unused)) ALuint object, ALuint state,
                                   __attribute__((unused)) ALsizei length, __attribute__((unused)) const ALchar *text,
                                   __attribute__((unused)) void *user) {
    EXPECT_EQ(type, AL_EVENT_TYPE_DEVICE_STATE_FERRAL);
    states[changes % 8] = state;
    changes++;
}

static void expect_change(int number, ALCint state) {
    EVENTUALLY(changes == number);
    EXPECT_EQ(states[number - 1], state);
    EXPECT_EQ(int_of(device, ALC_DEVICE_STATE_FERRAL), state);
}

TEST(each_change_of_the_devices_state_is_an_event) {
    forbid_moves();
    start_server();
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, "beta"));
    EXPECT_EQ(int_of(device, ALC_DEVICE_STATE_FERRAL), ALC_RUNNING_FERRAL);
    alEventCallbackSOFT(note_state, NULL);
    alEventControlSOFT(1, (ALenum[]){AL_EVENT_TYPE_DEVICE_STATE_FERRAL}, AL_TRUE);
    alcDevicePauseSOFT(device);
    alcDevicePauseSOFT(device);
    expect_change(1, ALC_SUSPENDED_FERRAL);
    alcDeviceResumeSOFT(device);
    expect_change(2, ALC_RUNNING_FERRAL);
    remove_sink("beta");
    expect_change(3, ALC_DISCONNECTED_FERRAL);
    EXPECT(alcReopenDeviceSOFT(device, NULL, NULL));
    expect_change(4, ALC_RUNNING_FERRAL);
}

TEST(base_and_output_latency_make_up_the_devices) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    alSourcePlay(direct(buffer_of(steady(0.5f, RATE, 2))));
    EXPECT_NEAR(seconds_of(ALC_BASE_LATENCY_FERRAL) * RATE, onset(render(1000), 0.1), 0.01);
    EXPECT_EQ(seconds_of(ALC_OUTPUT_LATENCY_FERRAL), 0);
    EXPECT_EQ(int_of(device, ALC_DEVICE_STATE_FERRAL), ALC_RUNNING_FERRAL);
    sounding();
    EVENTUALLY(seconds_of(ALC_OUTPUT_LATENCY_FERRAL) > 0.01);
    EVENTUALLY(fabs(seconds_of(ALC_BASE_LATENCY_FERRAL) + seconds_of(ALC_OUTPUT_LATENCY_FERRAL) -
                    seconds_of(ALC_DEVICE_LATENCY_SOFT)) < 1e-4);
}

TEST(pausing_the_device_holds_all_that_is_scheduled) {
    enum { START = MS(20), HALF = MS(70), STOP = MS(120) };
    setenv("ALSOFT_DRIVERS", "null", true);
    OPEN_DEVICE(NULL, ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE);
    alcDevicePauseSOFT(device);
    EXPECT(alcTapFERRAL(device, RATE));
    int64_t first = llround(seconds_of(ALC_DEVICE_CLOCK_SOFT) * RATE);
    ALuint source = direct(buffer_of(steady(0.5f, RATE, 2)));
    alSourcePlayAtTimeSOFT(source, at_frame(first + START));
    alSourceRampFERRAL(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0.5f, at_frame(first + START), at_frame(first + STOP));
    alSourceStopAtTimeFERRAL(source, at_frame(first + STOP));
    nap(0.2);
    EXPECT(source_float(source, AL_GAIN) == 1 && source_int(source, AL_SOURCE_STATE) == AL_PLAYING);
    alcDeviceResumeSOFT(device);
    EVENTUALLY(meter(ALC_TAP_FRAMES_FERRAL) > START);
    alcDevicePauseSOFT(device);
    nap(0.2);
    alcDeviceResumeSOFT(device);
    EVENTUALLY(meter(ALC_TAP_FRAMES_FERRAL) > STOP);
    Sound out = silence(STOP + 1, 2, RATE);
    alcReadTapFERRAL(device, out.samples, out.frames);
    EXPECT_EQ(onset(out, 0), START);
    EXPECT_NEAR(out.samples[2 * HALF], 0.375, 1e-4);
    EXPECT_NEAR(out.samples[2 * (STOP - 1)], 0.25, 1e-3);
    EXPECT_EQ(out.samples[2 * STOP], 0);
}

static void expect_silence_from_the_start(void) {
    EVENTUALLY(meter(ALC_TAP_FRAMES_FERRAL) > MS(50));
    Sound out = silence(MS(50), 2, RATE);
    alcReadTapFERRAL(device, out.samples, out.frames);
    EXPECT_BELOW(peak(out), 1e-6);
}

static ALuint humming_unheard(int hrtf) {
    setenv("ALSOFT_DRIVERS", "null", true);
    OPEN_DEVICE(NULL, ALC_HRTF_SOFT, hrtf);
    ALuint source = humming(440);
    place(source, 60, 1);
    EVENTUALLY(meter(ALC_PEAK_LEVEL_FERRAL) > 0.1);
    return source;
}

TEST(a_source_that_was_deleted_during_a_pause_is_not_heard_after_it) {
    for (int hrtf = 0; hrtf < 2; hrtf++) {
        ALuint source = humming_unheard(hrtf);
        alcDevicePauseSOFT(device);
        alDeleteSources(1, &source);
        EXPECT(alcTapFERRAL(device, RATE));
        alcDeviceResumeSOFT(device);
        expect_silence_from_the_start();
    }
}

TEST(a_new_context_does_not_play_the_end_of_the_last) {
    humming_unheard(ALC_FALSE);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    EXPECT(alcTapFERRAL(device, RATE));
    alcMakeContextCurrent(context = alcCreateContext(device, NULL));
    expect_silence_from_the_start();
}

TEST(sources_that_are_paused_together_stop_on_one_frame) {
    static ALuint layers[1000];
    setenv("ALSOFT_DRIVERS", "null", true);
    setenv("FERRAL_PERIOD_SIZE", "64", true);
    OPEN_DEVICE(NULL);
    ALuint buffer = buffer16_of(silence(RATE, 1, RATE)), group;
    alGenGroupsFERRAL(1, &group);
    for (int i = 0; i < COUNT(layers); i++) {
        alSourcei(layers[i] = source_of(buffer), AL_LOOPING, AL_TRUE);
        alSourcei(layers[i], AL_GROUP_FERRAL, (ALint)group);
    }
    alSourcePlayv(COUNT(layers), layers);
    for (double began = now(); now() - began < 1;) {
        nap(0.002 * uniform());
        bool by_group = uniform() < 0.5;
        by_group ? alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_TRUE) : alSourcePausev(COUNT(layers), layers);
        EXPECT_EQ(source_int(layers[COUNT(layers) - 1], AL_SAMPLE_OFFSET), source_int(layers[0], AL_SAMPLE_OFFSET));
        by_group ? alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_FALSE) : alSourcePlayv(COUNT(layers), layers);
    }
}

static _Atomic bool stalling;

static ALsizei AL_APIENTRY stall(__attribute__((unused)) void *user, void *out, ALsizei size) {
    if (stalling) nap(0.2), stalling = false;
    return memset(out, 0, (size_t)size), size;
}

// On a busy machine, one stall may be taken for a stop of the whole process.
static double underruns_before_another_stall(void) {
    nap(0.5);
    stalling = true;
    return meter(ALC_UNDERRUNS_FERRAL);
}

TEST(a_stalled_mixer_shows_as_load_and_as_an_underrun) {
    sounding();
    calling(AL_FORMAT_MONO16, stall, NULL);
    EVENTUALLY(meter(ALC_MIXER_LOAD_FERRAL) > 0);
    double underruns = meter(ALC_UNDERRUNS_FERRAL);
    stalling = true;
    EVENTUALLY(meter(ALC_MIXER_LOAD_FERRAL) > 1);
    EVENTUALLY(underruns_before_another_stall() > underruns);
}
#endif
