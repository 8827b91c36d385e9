// The states of a source, its queue, and changes that take effect together.
#include "harness/harness.h"

#define STATE(source) source_int(source, AL_SOURCE_STATE)
#define OFFSET(source) source_int(source, AL_SAMPLE_OFFSET)
#define PROCESSED(source) source_int(source, AL_BUFFERS_PROCESSED)

// A source with three buffers of 1,000 frames queued.
static ALuint stream(ALuint buffers[3]) {
    ALuint source = source_of(0);
    for (int i = 0; i < 3; i++) buffers[i] = buffer16_of(noise(0.5, 1000, 1, RATE));
    alSourceQueueBuffers(source, 3, buffers);
    return source;
}

TEST(each_command_in_each_state) {
    OPEN_LOOPBACK();
    void (*const commands[])(ALuint) = {alSourceRewind, alSourcePlay, alSourcePause, alSourceStop};
    // By the state before, and the command: the state and the offset after.
    const int after[4][4][2] = {
        {{AL_INITIAL, 0}, {AL_PLAYING, 0}, {AL_INITIAL, 0}, {AL_INITIAL, 0}},
        {{AL_INITIAL, 0}, {AL_PLAYING, 0}, {AL_PAUSED, 500}, {AL_STOPPED, 0}},
        {{AL_INITIAL, 0}, {AL_PLAYING, 500}, {AL_PAUSED, 500}, {AL_STOPPED, 0}},
        {{AL_INITIAL, 0}, {AL_PLAYING, 0}, {AL_STOPPED, 0}, {AL_STOPPED, 0}},
    };
    ALuint buffer = buffer_of(silence(RATE, 1, RATE));
    for (int state = 0; state < 4; state++)
        for (int command = 0; command < 4; command++) {
            in_case("state %d, command %d", state, command);
            ALuint source = playing(buffer);
            render(500);
            if (commands[state] != alSourcePlay) commands[state](source);
            commands[command](source);
            EXPECT_EQ(STATE(source), after[state][command][0]);
            EXPECT_EQ(OFFSET(source), after[state][command][1]);
        }
}

TEST(a_source_with_nothing_to_play_stops_at_once) {
    OPEN_LOOPBACK();
    EXPECT_EQ(STATE(playing(0)), AL_STOPPED);
    EXPECT_EQ(STATE(looping(buffer_from(AL_FORMAT_MONO16, "", 0, RATE))), AL_STOPPED);
}

TEST(a_queue_reports_what_has_been_played) {
    OPEN_LOOPBACK();
    ALuint buffers[3], taken[3], source = stream(buffers);
    EXPECT_EQ(source_int(source, AL_SOURCE_TYPE), AL_STREAMING);
    EXPECT_EQ(source_int(source, AL_BYTE_LENGTH_SOFT), 6000);
    alSourcePlay(source);
    render(1500);
    EXPECT(PROCESSED(source) == 1 && source_int(source, AL_BUFFER) == (ALint)buffers[1]);
    alSourceUnqueueBuffers(source, 2, taken);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alSourceUnqueueBuffers(source, 1, taken);
    EXPECT(taken[0] == buffers[0] && OFFSET(source) == 500);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    render(2000);
    EXPECT(PROCESSED(source) == 0 && OFFSET(source) == 500);
    alSourcei(source, AL_LOOPING, AL_FALSE);
    render(2000);
    EXPECT(STATE(source) == AL_STOPPED && PROCESSED(source) == 2 && source_int(source, AL_BUFFER) == 0);
    alSourceQueueBuffers(source, 1, taken);
    EXPECT_EQ(PROCESSED(source), 3);
}

TEST(a_queue_has_one_format_until_it_is_empty) {
    OPEN_LOOPBACK();
    ALuint buffers[3], source = stream(buffers), stereo = buffer16_of(silence(100, 2, RATE));
    alSourceQueueBuffers(source, 1, &stereo);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    alSourcePlay(source);
    alSourcei(source, AL_BUFFER, stereo);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    alSourceStop(source);
    alSourceUnqueueBuffers(source, 3, buffers);
    alDeleteBuffers(3, buffers);
    alSourceQueueBuffers(source, 1, &stereo);
    EXPECT_EQ(source_int(source, AL_BYTE_LENGTH_SOFT), 400);
    alSourceQueueBuffers(source_of(stereo), 1, &stereo);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
}

TEST(a_byte_offset_moves_by_frames_whatever_the_alignment) {
    OPEN_LOOPBACK();
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, 20);
    alBufferData(buffer, AL_FORMAT_STEREO16, NULL, 4000, RATE);
    ALuint source = playing(buffer);
    alSourcei(source, AL_BYTE_OFFSET, 4 * 33 + 1);
    EXPECT(OFFSET(source) == 33 && source_int(source, AL_BYTE_OFFSET) == 4 * 33);
}

TEST(a_start_time_is_exact_and_the_offset_comes_with_its_clock) {
    OPEN_LOOPBACK();
    ALuint source = source_of(buffer_of(impulse(0.5, RATE, RATE)));
    render(480);
    ((LPALSOURCEPLAYATTIMESOFT)alGetProcAddress("alSourcePlayAtTimeSOFT"))(source, 30000000);
    EXPECT_EQ(STATE(source), AL_PLAYING);
    EXPECT_EQ(onset(render(1920), 0.01), 960);
    ALint64SOFT fixed[2];
    alGetSourcei64vSOFT(source, AL_SAMPLE_OFFSET_CLOCK_SOFT, fixed);
    EXPECT(fixed[0] == 960ll << 32 && fixed[1] == 50000000);
}

TEST(deferred_changes_are_read_at_once_and_heard_together) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer_of(tone(1000, 0.5, RATE, RATE)));
    double full = level_db(settled());
    for (int round = 1; round <= 2; round++) {
        float gain = powf(0.5f, round);
        alDeferUpdatesSOFT();
        alSourcef(source, round == 1 ? AL_GAIN : AL_MAX_GAIN, gain);
        alListenerf(AL_GAIN, gain);
        EXPECT_EQ(source_float(source, round == 1 ? AL_GAIN : AL_MAX_GAIN), gain);
        EXPECT_NEAR(level_db(settled()) - full, -12.04 * (round - 1), 0.05);
        alProcessUpdatesSOFT();
        EXPECT_NEAR(level_db(settled()) - full, -12.04 * round, 0.05);
    }
}

TEST(a_reset_applies_what_was_deferred) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = looping(buffer_of(tone(1000, 0.5, RATE, RATE)));
    alDeferUpdatesSOFT();
    alSourcef(source, AL_PITCH, 2);
    EXPECT(alcResetDeviceSOFT(device, NULL) && alGetBoolean(AL_DEFERRED_UPDATES_SOFT));
    alSourcef(source, AL_PITCH, 3);
    EXPECT_NEAR(frequency(settled()), 2000, 0.1);
}

TEST(a_source_can_be_deleted_or_restarted_while_its_changes_are_deferred) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint buffer = buffer_of(tone(1000, 0.5, RATE, RATE)), doomed = looping(buffer);
    double full = level_db(settled());
    alcSuspendContext(context);
    alSourcef(doomed, AL_PITCH, 2);
    alDeleteSources(1, &doomed);
    ALuint source = looping(buffer);
    alSourcef(source, AL_GAIN, 0.5f);
    alSourcePlay(source);
    EXPECT_NEAR(level_db(settled()) - full, -6.02, 0.05);
    alcProcessContext(context);
    EXPECT_NEAR(frequency(settled()), 1000, 0.1);
}
