// Opus, FLAC and MP3 through AL_FERRAL_files, against what opusdec, flac and mpg123 make of the same files.
#include "harness/harness.h"

#ifndef _WIN32
#include "files.h"
#include <pthread.h>

// Each encoder makes `coded` from music.wav, with a loop from frame 10,000 to 50,000 if $LOOP is set. Each decoder
// makes the floats of `raw` from that. No name tells what kind of file it is.
typedef struct {
    const char *name, *encoder, *decoder;
} Codec;

static const Codec CODECS[] = {
    {"Opus", "opusenc --quiet --music ${LOOP:+--comment LOOPSTART=10000 --comment LOOPLENGTH=40000} music.wav coded",
     "opusdec --quiet --float coded raw"},
    {"FLAC", "flac --totally-silent -f --no-seektable ${LOOP:+-T LOOPSTART=10000 -T LOOPEND=50000} -o coded music.wav",
     "flac --totally-silent -dc coded | sox -t wav - -t f32 raw"},
    {"MP3", "lame --quiet -V 3 ${LOOP:+--tv TXXX=LOOPSTART=10000 --tv TXXX=LOOPLENGTH=40000} music.wav coded",
     "mpg123 -q -e f32 -s coded >raw"},
};
#define FOR_EACH_CODEC(codec) for (const Codec *codec = CODECS; codec < CODECS + COUNT(CODECS); codec++)

// Writes `coded`, and gives what the codec's own tool makes of it, which is as long as `sound`.
static Sound encode(const Codec *codec, Sound sound) {
    in_case("%s", codec->name);
    write_wav(sound);
    SHELL(codec->encoder);
    SHELL(codec->decoder);
    Bytes raw = contents("raw");
    EXPECT_EQ(raw.size, 4 * sound.channels * sound.frames);
    return (Sound){raw.bytes, sound.frames, sound.channels, sound.rate};
}

static ALuint coded_buffer(const Codec *codec, ALenum mode) {
    in_case("%s, mode %#x", codec->name, mode);
    OPEN_LOOPBACK();
    return file_buffer("coded", mode);
}

TEST(a_file_has_its_exact_length_and_loops_without_a_gap) {
    FOR_EACH_CODEC(codec) {
        Sound wanted = repeat(encode(codec, noise(0.3, 30011, 2, RATE)), 3);
        IN_EACH_MODE(mode) {
            ALuint buffer = coded_buffer(codec, *mode);
            EXPECT_EQ(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 30011);
            EXPECT_EQ(buffer_int(buffer, AL_FREQUENCY), RATE);
            looping(buffer);
            EXPECT_BELOW(difference_db(render(wanted.frames), wanted), SAME);
        }
    }
}

TEST(the_sound_starts_on_the_frame_that_it_did_before_it_was_encoded) {
    Sound burst = join(join(silence(5000, 1, RATE), tone(1000, 0.5, 4800, RATE)), silence(5000, 1, RATE));
    FOR_EACH_CODEC(codec) {
        encode(codec, in_channel(burst, 0, 2));
        IN_EACH_MODE(mode) {
            playing(coded_buffer(codec, *mode));
            // One frame early or late would be -18 dB.
            EXPECT_BELOW(difference_db(channel(render(burst.frames), 0), burst), -24);
        }
    }
}

TEST(loop_tags_play_the_introduction_once) {
    setenv("LOOP", "1", 1);
    FOR_EACH_CODEC(codec) {
        Sound music = encode(codec, noise(0.3, 70000, 2, RATE));
        Sound wanted = join(slice(music, 0, 10000), repeat(slice(music, 10000, 40000), 3));
        IN_EACH_MODE(mode) {
            looping(coded_buffer(codec, *mode));
            EXPECT_BELOW(difference_db(render(wanted.frames), wanted), SAME);
        }
    }
}

TEST(a_seek_is_exact) {
    const int targets[] = {123457, 1, 288001, 48000, 249000, 77777};
    FOR_EACH_CODEC(codec) {
        Sound music = encode(codec, noise(0.3, 300000, 2, RATE));
        ALuint source = source_of(coded_buffer(codec, AL_STREAM_FERRAL));
        for (int i = 0; i < COUNT(targets); i++) {
            alSourcei(source, AL_SAMPLE_OFFSET, targets[i]);
            if (i == 0) alSourcePlay(source);
            render(1500);
            EXPECT_BELOW(difference_db(render(3000), slice(music, targets[i] + 1500, 3000)), SAME);
        }
    }
}

TEST(surround_reaches_the_right_speakers) {
    SHELL("sox -n -r 48000 -c 6 -b 16 music.wav synth 1 sine 300 sine 400 sine 500 sine 60 sine 700 sine 800 vol 0.5");
    const double hz[] = {300, 400, 500, 60, 700, 800};
    FOR_EACH_CODEC(codec) {
        if (!strcmp(codec->name, "MP3")) continue;
        SHELL(codec->encoder);
        IN_EACH_MODE(mode) {
            OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_5POINT1_SOFT);
            alSourcei(playing(file_buffer("coded", *mode)), AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
            Sound out = render(RATE / 2);
            for (int i = 0; i < COUNT(hz); i++) EXPECT_NEAR(tone_db(channel(out, i), hz[i]), db(0.5), 3);
        }
    }
}

TEST(a_damaged_file_is_refused_with_its_cause) {
    FOR_EACH_CODEC(codec) {
        encode(codec, noise(0.3, 100000, 2, RATE));
        SHELL("dd if=/dev/zero of=coded bs=1000 seek=9 count=3 conv=notrunc 2>/dev/null");
        OPEN_LOOPBACK();
        IN_EACH_MODE(mode) {
            ALuint buffer = file_buffer("music.wav", *mode);
            alBufferFileFERRAL(buffer, "coded", *mode);
            EXPECT_AL_ERROR(AL_INVALID_VALUE);
            EXPECT(strstr(alGetFileErrorFERRAL(), "damaged") && strstr(alGetFileErrorFERRAL(), "at byte"));
            EXPECT_EQ(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 100000);
        }
    }
}

TEST(a_sound_plays_from_inside_a_pack_of_over_4_gib) {
    const ALint64SOFT offset = (5LL << 30) + 3;
    FOR_EACH_CODEC(codec) {
        Sound wanted = repeat(encode(codec, noise(0.3, 20011, 2, RATE)), 2);
        // Another copy follows, which must not be heard. What comes before is a hole, and takes no disk.
        SHELL("rm -f pack && truncate -s $((5 * 1024 * 1024 * 1024 + 3)) pack && cat coded coded >>pack");
        ALint64SOFT size = contents("coded").size;
        IN_EACH_MODE(mode) {
            OPEN_LOOPBACK();
            ALuint buffer = buffer_of(silence(1, 1, RATE));
            alBufferFileRangeFERRAL(buffer, "pack", offset, size, *mode);
            EXPECT_AL_ERROR(AL_NO_ERROR);
            const struct { ALint64SOFT offset, size; const char *cause; } wrong[] = {
                {offset, 2 * size + 1, "pass its end"}, {INT64_MAX, INT64_MAX, "pass its end"}, {-1, size, "negative"},
                {offset, -1, "negative"}, {offset, 0, "empty"}, {0, 1LL << 32, "not WAV"}};
            for (int i = 0; i < COUNT(wrong); i++) {
                alBufferFileRangeFERRAL(buffer, "pack", wrong[i].offset, wrong[i].size, *mode);
                EXPECT_AL_ERROR(AL_INVALID_VALUE);
                EXPECT(strstr(alGetFileErrorFERRAL(), wrong[i].cause) && strstr(alGetFileErrorFERRAL(), "pack"));
            }
            looping(buffer);
            EXPECT_BELOW(difference_db(render(wanted.frames), wanted), SAME);
        }
    }
}

static void *load_and_seek(void *unused) {
    IN_EACH_MODE(mode) {
        ALuint source = playing(file_buffer("coded", *mode));
        alSourcei(source, AL_SAMPLE_OFFSET, 25000);
    }
    return unused;
}

TEST(every_decoder_fits_a_stack_of_64_kb) {
    const char *encoders[] = {CODECS[0].encoder, CODECS[1].encoder, CODECS[2].encoder, "oggenc -Q -o coded music.wav",
                              "opusenc --quiet --speech --bitrate 24 music.wav coded"};
    write_wav(noise(0.3, 30000, 2, RATE));
    for (int i = 0; i < COUNT(encoders); i++) {
        SHELL(encoders[i]);
        OPEN_LOOPBACK();
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        if (pthread_attr_setstacksize(&attributes, 64 << 10)) skip("no stack can be so small here");
        EXPECT_EQ(pthread_create(&thread, &attributes, load_and_seek, NULL), 0);
        pthread_join(thread, NULL);
        EXPECT_ABOVE(peak(render(2000)), 0.01);
    }
}
#endif
