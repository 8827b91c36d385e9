// A streamed file keeps up with what is taken from it, sounds as a loaded one does, and keeps no other call waiting.
#include "harness/harness.h"

#ifdef __linux__
#include "files.h"
#include "real_time.h"
#include <sys/syscall.h>
#include <pthread.h>
#include <unistd.h>

TEST(it_plays_unbroken_at_a_high_rate_and_pitch_with_a_long_period) {
    SHELL("sox -n -r 192000 -c 1 -b 16 tone.wav synth 12 sine 50 vol 0.5");
    write_file("alsoft.conf", "drivers = wave\nperiod_size = 8192\n[wave]\nfile = heard.wav\n");
    OPEN_DEVICE(NULL, ALC_FREQUENCY, RATE);
    ALuint source = source_of(file_buffer("tone.wav", AL_STREAM_FERRAL));
    alSourcef(source, AL_PITCH, 6);
    alSourcePlay(source);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    close_loopback();
    SHELL("sox -V1 heard.wav -t f32 raw remix 1");
    Bytes raw = contents("raw");
    Sound heard = {raw.bytes, raw.size / 4, 1, RATE};
    EXPECT_BELOW(thd_n_db(slice(heard, onset(heard, 0.01) + 1000, 90000), 300), -60);
}

TEST(it_keeps_up_with_a_pitch_that_a_group_above_it_is_given_later) {
    SHELL("sox -n -r 192000 -c 1 -b 16 tone.wav synth 14 sine 50 vol 0.5");
    write_file("alsoft.conf", "drivers = wave\nperiod_size = 8192\n[wave]\nfile = heard.wav\n");
    OPEN_DEVICE(NULL, ALC_FREQUENCY, RATE);
    ALuint source = source_of(file_buffer("tone.wav", AL_STREAM_FERRAL)), groups[2];
    alGenGroupsFERRAL(2, groups);
    alGroupiFERRAL(groups[1], AL_GROUP_FERRAL, (ALint)groups[0]);
    alSourcei(source, AL_GROUP_FERRAL, (ALint)groups[1]);
    alSourcePlay(source);
    ALint64SOFT soon = (ALint64SOFT)((seconds_of(ALC_DEVICE_CLOCK_SOFT) + 0.6) * 1e9);
    alGroupRampFERRAL(groups[0], AL_PITCH, AL_RAMP_LINEAR_FERRAL, 8, soon, soon);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    close_loopback();
    SHELL("sox -V1 heard.wav -t f32 raw remix 1");
    Bytes raw = contents("raw");
    Sound heard = {raw.bytes, raw.size / 4, 1, RATE};
    EXPECT_BELOW(thd_n_db(slice(heard, onset(heard, 0.01) + RATE, RATE), 400), -60);
}

// What is heard of a loop that is stopped, or paused and resumed, in its second lap.
static Sound interrupted(ALenum mode, int frames, bool is_paused) {
    OPEN_LOOPBACK();
    ALuint source = looping(file_buffer("music.wav", mode));
    render(frames);
    (is_paused ? alSourcePause : alSourceStop)(source);
    Sound heard = render(1000);
    if (is_paused) alSourcePlay(source);
    return join(heard, render(1000));
}

TEST(a_loop_fades_as_a_loaded_one_does_wherever_it_is_interrupted) {
    enum { LENGTH = 5000 };
    write_wav(noise(0.4, LENGTH, 2, RATE));
    const int moments[] = {LENGTH - 100, LENGTH, LENGTH + 1, 2 * LENGTH};
    for (int i = 0; i < 2 * COUNT(moments); i++) {
        in_case("%s after %d frames", i % 2 ? "paused" : "stopped", moments[i / 2]);
        Sound loaded = interrupted(AL_LOAD_FERRAL, moments[i / 2], i % 2);
        EXPECT_BELOW(difference_db(interrupted(AL_STREAM_FERRAL, moments[i / 2], i % 2), loaded), SAME);
    }
}

// The library reads files with this one, in place of the C library's.
static _Atomic bool holds_next_read, is_held;

ssize_t read(int file, void *bytes, size_t count) {
    if (atomic_exchange(&holds_next_read, false)) {
        is_held = true;
        EVENTUALLY(!is_held);
    }
    return syscall(SYS_read, file, bytes, count);
}

static void *play(void *source) {
    alSourcePlay(*(ALuint *)source);
    return NULL;
}

TEST(other_calls_go_on_while_a_play_waits_for_the_disk) {
    write_wav(noise(0.4, 100000, 2, RATE));
    OPEN_LOOPBACK();
    ALuint streamed = source_of(file_buffer("music.wav", AL_STREAM_FERRAL)), other = source_of(0);
    holds_next_read = true;
    pthread_t player;
    EXPECT(!pthread_create(&player, NULL, play, &streamed));
    EVENTUALLY(is_held);
    alSourcef(other, AL_GAIN, 0.5f);
    EXPECT_EQ(source_float(other, AL_GAIN), 0.5);
    is_held = false;
    pthread_join(player, NULL);
    EXPECT_ABOVE(level_db(render(1000)), -20);
}
#endif
