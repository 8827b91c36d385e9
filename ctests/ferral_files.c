// AL_FERRAL_files and AL_EXT_vorbis. The files are written by sox and oggenc.
#include "harness/harness.h"

#ifndef _WIN32
#include "files.h"
#include <dirent.h>
#include <unistd.h>

// Writes music.wav and music.ogg, and gives what oggdec makes of the latter.
static Sound encode(Sound sound, const char *tags) {
    write_wav(sound);
    char command[400];
    snprintf(command, sizeof command,
             "oggenc -Q -q 6 %s music.wav && oggdec -Q -o back.wav music.ogg && sox back.wav -t f32 raw", tags);
    SHELL(command);
    return (Sound){contents("raw").bytes, sound.frames, sound.channels, sound.rate};
}

TEST(a_file_plays_whole_from_a_path_or_from_memory) {
    Sound wav = noise(0.4, 100000, 2, RATE), ogg = encode(wav, "");
    for (int way = 0; way < 8; way++) {
        in_case("way %d", way);
        OPEN_LOOPBACK();
        EXPECT(alIsExtensionPresent("AL_FERRAL_files"));
        const char *path = way & 1 ? "music.ogg" : "music.wav";
        ALuint buffer = file_buffer(path, MODES[way >> 2]);
        if (way & 2) {
            Bytes file = contents(path);
            alBufferFileDataFERRAL(buffer, file.bytes, file.size, MODES[way >> 2]);
            memset(file.bytes, 0, file.size);
        }
        EXPECT_EQ(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 100000);
        EXPECT_EQ(buffer_int(buffer, AL_FREQUENCY), RATE);
        EXPECT_EQ(buffer_int(buffer, AL_CHANNELS), 2);
        ALuint source = playing(buffer);
        EXPECT_EQ(source_float(source, AL_SAMPLE_LENGTH_SOFT), 100000);
        EXPECT_BELOW(difference_db(render(100000), way & 1 ? ogg : wav), SAME);
        render(100);
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    }
}

TEST(vorbis_is_a_buffer_format) {
    Sound wanted = encode(noise(0.4, 9000, 2, RATE), "");
    Bytes file = contents("music.ogg");
    OPEN_LOOPBACK();
    EXPECT(alIsExtensionPresent("AL_EXT_vorbis"));
    // The rate that is passed does not count.
    ALuint buffer = buffer_from(AL_FORMAT_VORBIS_EXT, file.bytes, file.size, 1);
    alBufferData(buffer, AL_FORMAT_VORBIS_EXT, file.bytes, 100, RATE);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    playing(buffer);
    EXPECT_BELOW(difference_db(render(9000), wanted), SAME);
}

TEST(a_loop_has_no_gap) {
    const int lengths[] = {30, 5000, 70000};
    for (int i = 0; i < COUNT(lengths); i++) {
        Sound wanted = repeat(encode(noise(0.4, lengths[i], 2, RATE), ""), 210000 / lengths[i]);
        IN_EACH_MODE(mode) {
            OPEN_LOOPBACK();
            ALuint source = looping(file_buffer("music.ogg", *mode));
            EXPECT_BELOW(difference_db(render(200001), slice(wanted, 0, 200001)), SAME);
            EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), 200001 % lengths[i]);
        }
    }
}

TEST(loop_tags_hold_until_the_last_moment_and_then_the_ending_plays) {
    Sound music = encode(noise(0.4, 120000, 2, RATE), "-c LOOPSTART=10000 -c LOOPLENGTH=40000");
    Sound wanted =
        join(join(slice(music, 0, 10000), repeat(slice(music, 10000, 40000), 3)), slice(music, 50000, 70000));
    IN_EACH_MODE(mode) {
        OPEN_LOOPBACK();
        ALuint buffer = file_buffer("music.ogg", *mode), source = playing(buffer);
        ALint points[2];
        alGetBufferiv(buffer, AL_LOOP_POINTS_SOFT, points);
        EXPECT(points[0] == 10000 && points[1] == 50000);
        Sound out = render(49900);
        alSourcei(source, AL_LOOPING, AL_TRUE);
        out = join(out, render(80000));
        EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), 49900);
        alSourcei(source, AL_LOOPING, AL_FALSE);
        out = join(out, render(1000));
        EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), 50900);
        EXPECT_BELOW(difference_db(join(out, render(69100)), wanted), SAME);
        render(100);
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    }
}

TEST(a_program_may_set_its_own_loop_points) {
    Sound music = encode(noise(0.4, 20000, 2, RATE), "");
    IN_EACH_MODE(mode) {
        OPEN_LOOPBACK();
        ALuint buffer = file_buffer("music.ogg", *mode);
        alBufferiv(buffer, AL_LOOP_POINTS_SOFT, (ALint[]){100, 7100});
        looping(buffer);
        EXPECT_BELOW(difference_db(render(35100), join(slice(music, 0, 100), repeat(slice(music, 100, 7000), 5))),
                     SAME);
    }
}

TEST(a_seek_is_exact_in_every_state) {
    Sound music = encode(noise(0.4, 300000, 2, RATE), "-c LOOPSTART=0 -c LOOPEND=250000");
    OPEN_LOOPBACK();
    ALuint source = source_of(file_buffer("music.ogg", AL_STREAM_FERRAL));
    const int targets[] = {123457, 1, 288001, 48000, 249000, 77777};
    for (int i = 0; i < COUNT(targets); i++) {
        in_case("to %d", targets[i]);
        if (i % 3 == 2) alSourcePause(source);
        alSourcei(source, AL_SAMPLE_OFFSET, targets[i]);
        if (source_int(source, AL_SOURCE_STATE) != AL_PLAYING) alSourcePlay(source);
        EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), targets[i]);
        render(1500);
        EXPECT_BELOW(difference_db(render(3000), slice(music, targets[i] + 1500, 3000)), SAME);
        EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), targets[i] + 4500);
    }
    alSourcef(source, AL_SEC_OFFSET, 2.5f);
    EXPECT_EQ(source_int(source, AL_BYTE_OFFSET), 4 * 120000);
    alSourcei(source, AL_SAMPLE_OFFSET, 300000);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
}

// A script of pauses, seeks, pitches and two sources on one buffer, heard from the side.
static Sound performance(ALenum mode) {
    OPEN_LOOPBACK();
    ALuint buffer = file_buffer("music.wav", mode), first = looping(buffer);
    place(first, 40, 2);
    Sound out = render_in_blocks(5120, 256);
    ALuint second = looping(buffer);
    alSourcef(second, AL_PITCH, 30);
    alSourcePause(first);
    out = join(out, render_in_blocks(51200, 256));
    alSourcef(second, AL_PITCH, 2);
    out = join(out, render_in_blocks(1024, 256));
    alSourcePlay(first);
    alSourceStop(second);
    out = join(out, render_in_blocks(5120, 256));
    alSourcei(first, AL_SAMPLE_OFFSET, 60000);
    out = join(out, render_in_blocks(25600, 256));
    alDeleteSources(2, (ALuint[]){first, second});
    alDeleteBuffers(1, &buffer);
    return join(out, render_in_blocks(1024, 256));
}

TEST(a_stream_behaves_as_a_loaded_file_does) {
    encode(noise(0.4, 70000, 1, 44100), "");
    // A stream is floats, and with AVX-512 only 16-bit data is interpolated between phases.
    EXPECT_BELOW(difference_db(performance(AL_STREAM_FERRAL), performance(AL_LOAD_FERRAL)), -64);
}

TEST(surround_vorbis_reaches_the_right_speakers) {
    SHELL("sox -n -r 48000 -c 6 -b 16 six.wav synth 1 sine 300 sine 400 sine 500 sine 60 sine 700 sine 800 vol 0.5 && "
          "oggenc -Q -q 8 six.wav");
    const double hz[] = {300, 400, 500, 60, 700, 800};
    IN_EACH_MODE(mode) {
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_5POINT1_SOFT);
        alSourcei(playing(file_buffer("six.ogg", *mode)), AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        Sound out = render(RATE / 2);
        for (int i = 0; i < COUNT(hz); i++) EXPECT_NEAR(tone_db(channel(out, i), hz[i]), db(0.5), 3);
    }
}

TEST(rifx_wave64_and_padded_24_bit_files_play_as_a_plain_one) {
    Sound sound = noise(0.4, 5000, 2, RATE);
    write_wav(sound);
    SHELL("sox music.wav -B -t wav rifx && sox music.wav -t w64 wave64 && sox music.wav -b 32 -t wavpcm padded && "
          "printf '\\030' | dd of=padded bs=1 seek=34 conv=notrunc 2>/dev/null");
    const char *paths[] = {"rifx", "wave64", "padded"};
    for (int i = 0; i < COUNT(paths); i++) {
        IN_EACH_MODE(mode) {
            OPEN_LOOPBACK();
            playing(file_buffer(paths[i], *mode));
            EXPECT_BELOW(difference_db(render(5000), sound), SAME);
        }
    }
}

TEST(a_bad_file_is_refused_with_its_cause_and_changes_nothing) {
    encode(noise(0.4, 50000, 1, RATE), "");
    SHELL("sox music.wav music.aiff && mkfifo pipe && cp music.ogg hurt.ogg && "
          "printf xxxx | dd of=hurt.ogg bs=1 seek=9000 conv=notrunc 2>/dev/null");
    const struct { const char *path, *cause;
    } cases[] = {{"absent.ogg", "No such file"},
                 {"music.aiff", "AIFF"},
                 {"hurt.ogg", "checksum"},
                 {"pipe", "regular"},
                 {".", "regular"}};
    OPEN_LOOPBACK();
    IN_EACH_MODE(mode) {
        ALuint buffer = file_buffer("music.wav", *mode);
        EXPECT(!*alGetFileErrorFERRAL());
        for (int i = 0; i < COUNT(cases); i++) {
            alBufferFileFERRAL(buffer, cases[i].path, *mode);
            EXPECT_AL_ERROR(AL_INVALID_VALUE);
            EXPECT(strstr(alGetFileErrorFERRAL(), cases[i].cause) && strstr(alGetFileErrorFERRAL(), cases[i].path));
        }
        alBufferFileFERRAL(buffer, NULL, *mode);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        alBufferFileDataFERRAL(buffer, NULL, 100, *mode);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        alBufferFileFERRAL(buffer, "music.ogg", 0);
        EXPECT_AL_ERROR(AL_INVALID_ENUM);
        alBufferFileFERRAL(buffer + 100, "music.ogg", *mode);
        EXPECT_AL_ERROR(AL_INVALID_NAME);
        source_of(buffer);
        alBufferFileFERRAL(buffer, "music.ogg", *mode);
        EXPECT_AL_ERROR(AL_INVALID_OPERATION);
        EXPECT_EQ(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 50000);
    }
}

TEST(a_streamed_buffer_cannot_be_queued_or_written_but_can_be_refilled) {
    Sound sound = noise(0.4, 5000, 2, RATE);
    encode(sound, "");
    OPEN_LOOPBACK();
    ALuint buffer = file_buffer("music.ogg", AL_STREAM_FERRAL);
    alSourceQueueBuffers(source_of(0), 1, &buffer);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    alBufferSubDataSOFT(buffer, AL_FORMAT_STEREO16, sound.samples, 0, 4);
    EXPECT(alGetError() != AL_NO_ERROR);
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, sound.samples, 8 * 3000, RATE);
    playing(buffer);
    EXPECT_BELOW(difference_db(render(3000), slice(sound, 0, 3000)), SAME);
}

TEST(a_file_that_is_cut_while_it_streams_ends_the_sound) {
    encode(noise(0.4, 400000, 2, RATE), "");
    const char *paths[] = {"music.wav", "music.ogg"};
    for (int i = 0; i < COUNT(paths); i++) {
        OPEN_LOOPBACK();
        ALuint source = looping(file_buffer(paths[i], AL_STREAM_FERRAL));
        EXPECT_EQ(truncate(paths[i], 30000), 0);
        EXPECT_ABOVE(peak(render(2000)), 0.1);
        render(400000);
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    }
}

TEST(a_real_time_device_plays_a_stream_unbroken) {
    SHELL("sox -n -r 48000 -c 1 -b 16 tone.wav synth 1.5 sine 200 vol 0.5");
    setenv("FERRAL_DRIVERS", "wave", 1);
    setenv("FERRAL_WAVE_FILE", "heard.wav", 1);
    EXPECT(device = alcOpenDevice(NULL));
    alcMakeContextCurrent(context = alcCreateContext(device, (ALCint[]){ALC_FREQUENCY, RATE, 0}));
    ALuint source = playing(file_buffer("tone.wav", AL_STREAM_FERRAL));
    while (source_int(source, AL_SOURCE_STATE) == AL_PLAYING) usleep(20000);
    close_loopback();
    SHELL("sox -V1 heard.wav -t f32 raw remix 1");
    Bytes raw = contents("raw");
    Sound heard = {raw.bytes, raw.size / 4, 1, RATE};
    EXPECT_BELOW(thd_n_db(slice(heard, onset(heard, 0.01), 70000), 200), -70);
}

#ifdef __GLIBC__
#include <malloc.h>

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static int entries_in(const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count;
}

TEST(an_hour_of_music_streams_in_under_a_megabyte_and_leaves_nothing_open) {
    encode(noise(0.4, 180 * RATE, 2, RATE), "-c LOOPSTART=1000 -c LOOPEND=100000");
    SHELL("for i in $(seq 20); do cat music.ogg; done >hour.ogg");
    OPEN_LOOPBACK();
    static float out[2 * RATE];
    alcRenderSamplesSOFT(device, out, RATE);
    int files = entries_in("/proc/self/fd"), threads = entries_in("/proc/self/task");
    double before = heap_bytes();
    ALuint buffer = file_buffer("hour.ogg", AL_STREAM_FERRAL), source = looping(buffer);
    EXPECT_EQ(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 3600 * RATE);
    for (int second = 0; second < 12; second++) {
        if (second > 4) alSourcef(source, AL_SEC_OFFSET, 300.0f * (float)second - 0.5f);
        alcRenderSamplesSOFT(device, out, RATE);
        EXPECT_ABOVE(peak((Sound){out, RATE, 2, RATE}), 0.1);
        if (second <= 4) EXPECT_BELOW(heap_bytes() - before, 1e6);
    }
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
    settled();
    while (entries_in("/proc/self/fd") > files || entries_in("/proc/self/task") > threads) usleep(10000);
}

TEST(decoding_ends_with_a_stop_though_no_other_call_follows) {
    encode(noise(0.4, RATE, 2, RATE), "");
    setenv("FERRAL_DRIVERS", "null", 1);
    EXPECT(alcMakeContextCurrent(alcCreateContext(alcOpenDevice(NULL), NULL)));
    int threads = entries_in("/proc/self/task");
    ALuint source = looping(file_buffer("music.ogg", AL_STREAM_FERRAL));
    while (source_int(source, AL_SAMPLE_OFFSET) == 0) usleep(1000);
    EXPECT_EQ(entries_in("/proc/self/task"), threads + 1);
    alSourceStop(source);
    while (entries_in("/proc/self/task") > threads) usleep(10000);
}
#endif
#endif
