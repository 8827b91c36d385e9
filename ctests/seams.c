// Loops, queues, offsets and the sizes of render calls leave no mark on the sound.
#include "harness/harness.h"

enum { HEARD = 6000 };

typedef struct {
    int rate, channels;
    float pitch;
    ALuint (*upload)(Sound);
} Voice;

static const Voice VOICES[] = {
    {RATE, 1, 1, buffer16_of},   {44100, 1, 1.13f, buffer16_of}, {11025, 1, 1, buffer16_of},
    {44100, 2, 0.8f, buffer16_of}, {44100, 1, 3.3f, buffer_of},  {RATE, 2, 1, buffer_of},
};

// Plays `sound` as a queue that is cut at the frames in `cuts`, which ends with 0.
static Sound hear(Voice voice, Sound sound, const int *cuts, bool loop, int block) {
    in_case("%d Hz, %d channels, pitch %g, blocks of %d", voice.rate, voice.channels, voice.pitch, block);
    OPEN_LOOPBACK();
    ALuint source = source_of(0);
    for (int from = 0, to = 0; to < sound.frames; from = to) {
        to = *cuts ? *cuts++ : sound.frames;
        alSourceQueueBuffers(source, 1, (ALuint[]){voice.upload(slice(sound, from, to - from))});
    }
    alSourcef(source, AL_PITCH, voice.pitch);
    alSourcei(source, AL_LOOPING, loop);
    alSourcePlay(source);
    return render_in_blocks(HEARD, block);
}

static const int UNCUT[] = {0};

TEST(a_queue_sounds_like_one_buffer) {
    for (int i = 0; i < COUNT(VOICES); i++) {
        Sound sound = noise(0.5, 30000, VOICES[i].channels, VOICES[i].rate);
        Sound queued = hear(VOICES[i], sound, (int[]){300, 301, 303, 310, 340, 1111, 4096, 0}, false, 512);
        EXPECT_BELOW(difference_db(queued, hear(VOICES[i], sound, UNCUT, false, 512)), -80);
    }
}

TEST(a_loop_sounds_like_its_repeats) {
    const int lengths[] = {2, 30, 777};
    for (int i = 0; i < COUNT(VOICES); i++) {
        for (int k = 0; k < COUNT(lengths); k++) {
            Sound cycle = noise(0.5, lengths[k], VOICES[i].channels, VOICES[i].rate);
            Sound whole = hear(VOICES[i], repeat(cycle, 30000 / lengths[k]), UNCUT, false, 512);
            EXPECT_BELOW(difference_db(hear(VOICES[i], cycle, UNCUT, true, 512), whole), -80);
            EXPECT_BELOW(difference_db(hear(VOICES[i], cycle, (int[]){1, 0}, true, 512), whole), -80);
        }
    }
}

TEST(the_size_of_a_render_call_is_not_heard) {
    const int blocks[] = {1, 7, 64, 441, 1025};
    for (int i = 0; i < COUNT(VOICES); i++) {
        Sound sound = noise(0.5, 1500, VOICES[i].channels, VOICES[i].rate);
        Sound whole = hear(VOICES[i], sound, UNCUT, true, HEARD);
        for (int k = 0; k < COUNT(blocks); k++)
            EXPECT_BELOW(difference_db(hear(VOICES[i], sound, UNCUT, true, blocks[k]), whole), -80);
    }
}

// At a pitch of 1, long blocks are read by a table of the rates' period, and very short ones are not. The sources start
// one after another, and some of them at another pitch, which leaves them off the table's grid.
static Sound hear_unpitched(Sound sound, int device_rate, int block) {
    in_case("%d Hz at %d Hz, blocks of %d", sound.rate, device_rate, block);
    OPEN_LOOPBACK(ALC_FREQUENCY, device_rate);
    for (int i = 0; i < 16; i++) {
        ALuint source = looping(buffer16_of(slice(i % 2 ? sound : channel(sound, 0), 50 * i, 3000 + i)));
        alSourcef(source, AL_PITCH, i % 4 ? 0.9f + 0.007f * (float)i : 1);
        render(101 + i);
        alSourcef(source, AL_PITCH, 1);
    }
    render(2000);
    return render_in_blocks(HEARD, block);
}

TEST(unpitched_sound_is_the_same_in_long_and_short_blocks) {
    const int rates[][2] = {{44100, 48000}, {22050, 48000}, {48000, 44100}, {22050, 44100}, {32000, 48000}, {44100, 96000}};
    for (int i = 0; i < COUNT(rates); i++) {
        Sound sound = noise(0.05, 4000, 2, rates[i][0]);
        Sound in_short_blocks = hear_unpitched(sound, rates[i][1], 48);
        EXPECT_BELOW(difference_db(hear_unpitched(sound, rates[i][1], 499), in_short_blocks), -120);
    }
}

TEST(a_stream_that_refills_its_buffers_sounds_like_one_buffer) {
    enum { CHUNK = 441, DEPTH = 3 };
    Voice voice = {44100, 2, 1, buffer16_of};
    Sound sound = noise(0.5, 20 * CHUNK, 2, 44100), whole = hear(voice, sound, UNCUT, false, 200);
    OPEN_LOOPBACK();
    ALuint source = source_of(0), buffer;
    int sent = 0;
    for (; sent < DEPTH; sent++)
        alSourceQueueBuffers(source, 1, (ALuint[]){buffer16_of(slice(sound, CHUNK * sent, CHUNK))});
    alSourcePlay(source);
    Sound out = render(200);
    while (out.frames < HEARD) {
        while (source_int(source, AL_BUFFERS_PROCESSED) > 0) {
            alSourceUnqueueBuffers(source, 1, &buffer);
            alBufferData(buffer, AL_FORMAT_STEREO16, to_16_bits(slice(sound, CHUNK * sent++, CHUNK)), 4 * CHUNK, 44100);
            alSourceQueueBuffers(source, 1, &buffer);
        }
        out = join(out, render(200));
    }
    EXPECT_BELOW(difference_db(out, whole), -80);
}

TEST(loop_points_sound_like_the_unrolled_loop) {
    for (int i = 0; i < COUNT(VOICES); i++) {
        Sound sound = noise(0.5, 900, VOICES[i].channels, VOICES[i].rate);
        Sound whole =
            hear(VOICES[i], join(slice(sound, 0, 250), repeat(slice(sound, 250, 333), 90)), UNCUT, false, 512);
        OPEN_LOOPBACK();
        ALuint buffer = VOICES[i].upload(sound);
        alBufferiv(buffer, AL_LOOP_POINTS_SOFT, (ALint[]){250, 583});
        alSourcef(looping(buffer), AL_PITCH, VOICES[i].pitch);
        EXPECT_BELOW(difference_db(render(HEARD), whole), -80);
    }
}

TEST(an_offset_in_any_unit_starts_at_that_frame) {
    Sound sound = noise(0.5, 12000, 2, RATE);
    const struct { ALenum unit; float value; } offsets[] = {
        {AL_SAMPLE_OFFSET, 6000}, {AL_BYTE_OFFSET, 24000}, {AL_SEC_OFFSET, 0.125f}};
    for (int i = 0; i < COUNT(offsets); i++) {
        in_case("unit %#x", offsets[i].unit);
        OPEN_LOOPBACK();
        ALuint source = source_of(buffer16_of(sound));
        alSourcef(source, offsets[i].unit, offsets[i].value);
        alSourcePlay(source);
        render(1500);
        EXPECT_BELOW(difference_db(render(1500), slice(sound, 7500, 1500)), -90);
        EXPECT_NEAR(source_float(source, offsets[i].unit), 1.5 * offsets[i].value, 1e-6);
    }
}

TEST(a_seek_crosses_the_buffers_of_a_queue) {
    OPEN_LOOPBACK();
    Sound sound = noise(0.5, 15000, 2, RATE);
    ALuint source = source_of(0);
    for (int i = 0; i < 5; i++) alSourceQueueBuffers(source, 1, (ALuint[]){buffer16_of(slice(sound, 3000 * i, 3000))});
    alSourcePlay(source);
    const int targets[] = {9500, 100, 6000};
    for (int i = 0; i < COUNT(targets); i++) {
        alSourcei(source, AL_SAMPLE_OFFSET, targets[i]);
        render(1500);
        EXPECT_BELOW(difference_db(render(2000), slice(sound, targets[i] + 1500, 2000)), -90);
        EXPECT_EQ(source_int(source, AL_BUFFERS_PROCESSED), (targets[i] + 3500) / 3000);
    }
}

TEST(a_sound_plays_from_its_first_sample_to_its_last) {
    OPEN_LOOPBACK();
    Sound sound = noise(0.5, 1000, 2, RATE);
    ALuint source = playing(buffer16_of(sound));
    Sound out = render(999);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
    EXPECT_BELOW(difference_db(join(out, render(1)), sound), -90);
    render(1);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    EXPECT_EQ(peak(settled()), 0);
}
