// AL_FERRAL_push_streams.
#include "ferral.h"
#include <pthread.h>

enum { BLOCK = 480, FADE = RATE / 500 };

static ALuint stream, source;

static void open_stream(ALenum format, int rate, int frames) {
    OPEN_LOOPBACK();
    source = direct(stream = stream_of(format, rate, frames));
}

// Tops the stream up to `fill` from `sound` before each of so many blocks.
static Sound play_at_fill(Sound sound, int *pushed, int fill, int blocks) {
    Sound out = silence(blocks * BLOCK, 2, RATE);
    for (int block = 0; block < blocks; block++) {
        *pushed += push(stream, slice(sound, *pushed, fill - (int)reading(stream, AL_PUSH_BUFFERED_FERRAL)));
        alcRenderSamplesSOFT(device, out.samples + 2 * block * BLOCK, BLOCK);
    }
    return out;
}

TEST(every_form_of_push_plays_the_same_samples) {
    enum { FRAMES = 5000 };
    Sound sound = noise(0.5, FRAMES, 2, RATE);
    for (int form = 0; form < 4; form++) {
        bool shorts = form & 1, planar = form & 2;
        in_case("%s, %s", shorts ? "16-bit" : "float", planar ? "planar" : "interleaved");
        open_stream(shorts ? AL_FORMAT_STEREO16 : AL_FORMAT_STEREO_FLOAT32, RATE, FRAMES);
        const void *planes[2], *frames = shorts ? (void *)to_16_bits(sound) : sound.samples;
        for (int i = 0; i < 2; i++) planes[i] = shorts ? (void *)to_16_bits(channel(sound, i)) : channel(sound, i).samples;
        EXPECT_EQ(planar ? alPushPlanesFERRAL(stream, planes, FRAMES) : alPushFramesFERRAL(stream, frames, FRAMES), FRAMES);
        alSourcePlay(source);
        EXPECT_BELOW(difference_db(render(4800), slice(sound, 0, 4800)), -120);
    }
}

TEST(a_stream_has_its_own_rate_and_channels) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_5POINT1_SOFT);
    source = direct(stream = stream_of(AL_FORMAT_51CHN32, 22050, 22050));
    push(stream, in_channel(tone(1000, 0.5, 22050, 22050), 2, 6));
    alSourcePlay(source);
    Sound out = settled();
    EXPECT_NEAR(frequency(channel(out, 2)), 1000, 0.01);
    EXPECT_NEAR(tone_db(channel(out, 2), 1000), -6.02, 0.05);
    EXPECT_EQ(peak(channel(out, 0)), 0);
    ALint value;
    alGetBufferi(stream, AL_CHANNELS, &value);
    EXPECT_EQ(value, 6);
    alGetBufferi(stream, AL_FREQUENCY, &value);
    EXPECT_EQ(value, 22050);
}

TEST(it_is_placed_and_filtered_as_a_buffer_is) {
    Sound sound = noise(0.3, RATE, 1, 44100), heard[2];
    for (int pushed = 0; pushed < 2; pushed++) {
        OPEN_LOOPBACK(ALC_HRTF_SOFT, ALC_TRUE);
        source = source_of(pushed ? stream = stream_of(AL_FORMAT_MONO_FLOAT32, 44100, RATE) : buffer_of(sound));
        if (pushed) push(stream, sound);
        ALuint filter;
        alGenFilters(1, &filter);
        alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
        alFilterf(filter, AL_LOWPASS_GAINHF, 0.2f);
        alSourcei(source, AL_DIRECT_FILTER, (ALint)filter);
        alSourcef(source, AL_PITCH, 1.3f);
        place(source, 70, 3);
        alSourcePlay(source);
        heard[pushed] = render(9600);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -100);
}

TEST(a_push_takes_what_there_is_room_for) {
    open_stream(AL_FORMAT_STEREO_FLOAT32, RATE, 1000);
    Sound sound = noise(0.5, 700, 2, RATE);
    EXPECT_EQ(reading(stream, AL_PUSH_ROOM_FERRAL), 1000);
    EXPECT_EQ(push(stream, sound), 700);
    EXPECT_EQ(reading(stream, AL_PUSH_ROOM_FERRAL), 300);
    EXPECT_EQ(reading(stream, AL_PUSH_BUFFERED_FERRAL), 700);
    EXPECT_EQ(push(stream, sound), 300);
    EXPECT_EQ(push(stream, sound), 0);
    EXPECT_EQ(reading(stream, AL_PUSH_REFUSED_FERRAL), 1100);
    alSourcePlay(source);
    render(BLOCK);
    EXPECT_BETWEEN(reading(stream, AL_PUSH_ROOM_FERRAL), BLOCK, BLOCK + 48);
    EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
}

TEST(the_safe_fill_is_enough_and_not_much_more) {
    const int rates[] = {8000, 22050, 44100, 48000, 96000};
    for (int i = 0; i < 2 * COUNT(rates); i++) {
        int rate = rates[i / 2], pushed = 0;
        float pitch = i % 2 ? 1.5f : 1;
        in_case("%d Hz at a pitch of %g", rate, pitch);
        open_stream(AL_FORMAT_MONO_FLOAT32, rate, rate);
        alSourcef(source, AL_PITCH, pitch);
        alSourcePlay(source);
        render(BLOCK);
        int fill = (int)reading(stream, AL_PUSH_SAFE_FILL_FERRAL);
        EXPECT_BETWEEN(1000.0 * fill / rate / pitch, 10, rate < 22050 ? 19 : 15);
        Sound sound = tone(440, 0.5, 4 * rate, rate), out = play_at_fill(sound, &pushed, fill, 100);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
        EXPECT_BELOW(thd_n_db(slice(out, RATE / 2, RATE / 2), 440 * pitch), -65);
        play_at_fill(sound, &pushed, fill / 2, 10);
        EXPECT_ABOVE(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 1);
    }
}

TEST(an_underrun_fades_and_play_resumes_by_itself) {
    Sound sound = tone(200, 0.5, RATE, RATE);
    int16_t *words = to_16_bits(sound);
    for (int length = 1900; length < 2420; length += 13) {
        in_case("after %d frames", length);
        bool shorts = length % 2;
        open_stream(shorts ? AL_FORMAT_MONO16 : AL_FORMAT_MONO_FLOAT32, RATE, RATE);
        alPushFramesFERRAL(stream, shorts ? (void *)words : sound.samples, length);
        alSourcePlay(source);
        Sound out = render_in_blocks(4800, BLOCK);
        EXPECT_EQ(peak(slice(out, length, 4800 - length)), 0);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 1);
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
        alPushFramesFERRAL(stream, shorts ? (void *)(words + length) : sound.samples + length, 9600);
        Sound again = render_in_blocks(4800, BLOCK);
        EXPECT_BETWEEN(onset(again, 0.01), 0, BLOCK);
        EXPECT_NEAR(tone_db(slice(again, BLOCK, 4320), 200), tone_db(slice(out, 0, 1680), 200), 0.05);
        EXPECT_BELOW(click_db(join(out, again)), -60);
    }
}

TEST(pushing_just_what_is_played_soon_runs_smoothly) {
    const int sizes[] = {100, 480, 1024, 4800};
    Sound sound = tone(440, 0.5, 2 * RATE, RATE);
    for (int i = 0; i < COUNT(sizes); i++) {
        in_case("%d frames at a time", sizes[i]);
        open_stream(AL_FORMAT_MONO_FLOAT32, RATE, RATE);
        alSourcePlay(source);
        for (int at = 0; at < RATE; at += sizes[i]) push(stream, slice(sound, at, sizes[i])), render(sizes[i]);
        EXPECT_BETWEEN(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0, 2);
        EXPECT_BELOW(reading(stream, AL_PUSH_BUFFERED_FERRAL), BLOCK);
    }
}

TEST(clearing_fades_the_old_sound_and_frees_the_room) {
    open_stream(AL_FORMAT_MONO_FLOAT32, RATE, RATE);
    push(stream, tone(210, 0.5, RATE, RATE));
    alSourcePlay(source);
    Sound before = render(2000);
    alClearPushStreamFERRAL(stream);
    EXPECT_EQ(reading(stream, AL_PUSH_ROOM_FERRAL), RATE);
    EXPECT_EQ(push(stream, tone(500, 0.5, RATE, RATE)), RATE);
    Sound after = render(BLOCK + 4800);
    EXPECT_BELOW(click_db(join(before, after)), -58);
    EXPECT_BELOW(thd_n_db(slice(after, BLOCK, 4800), 500), -90);
    EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
    EXPECT_BETWEEN(reading(stream, AL_PUSH_HEARD_FERRAL), RATE + 4800, RATE + 4800 + BLOCK);
}

// Each frame holds its own number.
static Sound counting(int frames) {
    Sound sound = silence(frames, 2, RATE);
    for (int i = 0; i < 2 * frames; i++) sound.samples[i] = (float)(i / 2) / (1 << 20);
    return sound;
}

static double last_count(Sound sound) { return sound.samples[2 * sound.frames - 1] * (1 << 20); }

TEST(the_heard_frame_is_true_through_underruns_and_pauses) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    source = direct(stream = stream_of(AL_FORMAT_STEREO_FLOAT32, RATE, RATE));
    Sound sound = counting(RATE);
    EXPECT_EQ(reading(stream, AL_PUSH_HEARD_FERRAL), 0);
    alSourcePlay(source);
    for (int pushed = 0; pushed < RATE; pushed += 6000) {
        push(stream, slice(sound, pushed, 6000));
        double played = last_count(render(1700));
        EXPECT_NEAR(reading(stream, AL_PUSH_HEARD_FERRAL), played + 1, 2);
        alSourcePause(source);
        render(3000);
        EXPECT_NEAR(reading(stream, AL_PUSH_HEARD_FERRAL), played, RATE / 200);
        alSourcePlay(source);
        double resumed = last_count(render(2000));
        EXPECT_NEAR(resumed, played + 2000, 2);
        EXPECT_NEAR(reading(stream, AL_PUSH_HEARD_FERRAL), resumed + 1, 2);
        render(5000);
        EXPECT_EQ(reading(stream, AL_PUSH_HEARD_FERRAL), pushed + 6000);
    }
}

TEST(nothing_old_is_heard_after_a_clearing_in_a_pause) {
    open_stream(AL_FORMAT_MONO_FLOAT32, RATE, RATE);
    push(stream, steady(0.5f, RATE, 1));
    alSourcePlay(source);
    render(BLOCK);
    alSourcePause(source);
    settled();
    alClearPushStreamFERRAL(stream);
    push(stream, steady(-0.5f, RATE, 1));
    alSourcePlay(source);
    Sound out = render(4800);
    for (int i = 0; i < 2 * out.frames; i++) EXPECT_BELOW(out.samples[i], 0);
    EXPECT_ABOVE(peak(out), 0.25);
}

TEST(a_stop_keeps_what_is_buffered) {
    open_stream(AL_FORMAT_STEREO_FLOAT32, RATE, RATE);
    push(stream, counting(RATE));
    alSourcePlay(source);
    render(4800);
    alSourceStop(source);
    EXPECT_EQ(peak(settled()), 0);
    alSourcePlay(source);
    EXPECT_BETWEEN(last_count(render(4800)), 9599, 9599 + 48);
}

// A producer whose clock is off pushes packets of 10 ms for a minute. Returns the last second.
static Sound drift(double error, int target, double *mean_fill) {
    open_stream(AL_FORMAT_MONO_FLOAT32, RATE, RATE / 5);
    alPushStreamTargetFERRAL(stream, target);
    alSourcePlay(source);
    Sound sound = tone(1000, 0.5, BLOCK, RATE), out = silence(RATE, 2, RATE);
    int packets = 0, blocks = 6000;
    *mean_fill = 0;
    for (int block = 0; block < blocks; block++) {
        for (; packets < (block + 1) * (1 + error); packets++) push(stream, sound);
        if (block >= blocks - 1000) *mean_fill += (reading(stream, AL_PUSH_BUFFERED_FERRAL) - BLOCK / 2) / 1000;
        alcRenderSamplesSOFT(device, out.samples + 2 * (block % 100) * BLOCK, BLOCK);
    }
    return out;
}

TEST(drift_correction_holds_the_target_fill) {
    enum { TARGET = RATE / 40 };
    const double errors[] = {-0.005, -0.002, 0, 0.002, 0.005};
    for (int i = 0; i < COUNT(errors); i++) {
        in_case("a clock that is %g off", errors[i]);
        double fill;
        Sound out = drift(errors[i], TARGET, &fill);
        EXPECT_EQ(reading(stream, AL_PUSH_TARGET_FERRAL), TARGET);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
        EXPECT_NEAR(fill, TARGET, RATE / 1000);
        EXPECT_NEAR(frequency(out), 1000 * (1 + errors[i]), 0.6);
        EXPECT_BELOW(click_db(out), -60);
    }
}

TEST(without_correction_a_drift_runs_dry_or_over) {
    double fill;
    drift(-0.005, 0, &fill);
    EXPECT_ABOVE(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 10);
    drift(0.005, 0, &fill);
    EXPECT_ABOVE(reading(stream, AL_PUSH_REFUSED_FERRAL), BLOCK);
}

static void *push_all(void *sound) {
    Sound all = *(Sound *)sound;
    for (int at = 0; at < all.frames; sched_yield()) at += push(stream, slice(all, at, all.frames - at < 333 ? all.frames - at : 333));
    return NULL;
}

TEST(another_thread_pushes_while_it_plays) {
    open_stream(AL_FORMAT_STEREO_FLOAT32, RATE, 3000);
    Sound sound = noise(0.5, 41 * BLOCK, 2, RATE);
    pthread_t pusher;
    pthread_create(&pusher, NULL, push_all, &sound);
    alSourcePlay(source);
    for (int block = 0; block < 40; block++) {
        while (reading(stream, AL_PUSH_BUFFERED_FERRAL) < BLOCK + 2 * FADE) sched_yield();
        EXPECT_BELOW(difference_db(render(BLOCK), slice(sound, block * BLOCK, BLOCK)), -120);
    }
    pthread_join(pusher, NULL);
}

TEST(samples_that_are_not_finite_do_no_harm) {
    open_stream(AL_FORMAT_MONO_FLOAT32, 44100, RATE);
    Sound sound = tone(440, 0.5, RATE, 44100);
    sound.samples[100] = NAN, sound.samples[200] = INFINITY;
    push(stream, sound);
    alSourcePlay(source);
    EXPECT_BELOW(thd_n_db(settled(), 440), -70);
}

TEST(bad_calls_are_refused_and_change_nothing) {
    open_stream(AL_FORMAT_STEREO16, RATE, 1000);
    int16_t frames[20] = {0};
    ALuint plain = buffer_of(tone(440, 0.5, 100, RATE)), other = source_of(0);
    REFUSED(alBufferPushStreamFERRAL(plain, AL_FORMAT_MONO_IMA4, RATE, 1000), AL_INVALID_ENUM);
    REFUSED(alBufferPushStreamFERRAL(plain, AL_FORMAT_MONO16, 0, 1000), AL_INVALID_VALUE);
    REFUSED(alBufferPushStreamFERRAL(plain, AL_FORMAT_MONO16, RATE, 0), AL_INVALID_VALUE);
    REFUSED(alBufferPushStreamFERRAL(plain, AL_FORMAT_MONO16, RATE, INT32_MAX), AL_INVALID_VALUE);
    REFUSED(alBufferPushStreamFERRAL(stream, AL_FORMAT_MONO16, RATE, 1000), AL_INVALID_OPERATION);
    REFUSED(alPushFramesFERRAL(plain, frames, 10), AL_INVALID_OPERATION);
    REFUSED(alPushFramesFERRAL(999, frames, 10), AL_INVALID_NAME);
    REFUSED(alPushFramesFERRAL(stream, NULL, 10), AL_INVALID_VALUE);
    REFUSED(alPushFramesFERRAL(stream, frames, -1), AL_INVALID_VALUE);
    REFUSED(alPushPlanesFERRAL(stream, (const void *[]){frames, NULL}, 10), AL_INVALID_VALUE);
    REFUSED(alPushStreamTargetFERRAL(stream, 1000), AL_INVALID_VALUE);
    REFUSED(alGetPushStreamFERRAL(stream, AL_GAIN), AL_INVALID_ENUM);
    REFUSED(alSourcei(other, AL_BUFFER, (ALint)stream), AL_INVALID_OPERATION);
    EXPECT_EQ(reading(stream, AL_PUSH_BUFFERED_FERRAL), 0);
    alSourcei(source, AL_BUFFER, 0);
    REFUSED(alSourceQueueBuffers(other, 1, &stream), AL_INVALID_OPERATION);
    alBufferData(stream, AL_FORMAT_MONO16, frames, sizeof frames, RATE);
    REFUSED(alPushFramesFERRAL(stream, frames, 10), AL_INVALID_OPERATION);
    alBufferPushStreamFERRAL(stream, AL_FORMAT_MONO16, RATE, 5);
    EXPECT_EQ(alPushFramesFERRAL(stream, frames, 10), 5);
    alDeleteBuffers(1, &stream);
    REFUSED(alPushFramesFERRAL(stream, frames, 10), AL_INVALID_NAME);
}
