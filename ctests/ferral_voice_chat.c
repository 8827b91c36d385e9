// AL_FERRAL_push_streams, fed as voice chat feeds it: in packets of 20 ms, with a target, in phrases.
#include "ferral.h"

enum { BLOCK = 480, PACKET = 960, TARGET = 3 * PACKET, FADE = RATE / 500 };

static ALuint stream;

static void open_chat(ALenum format, int target) {
    OPEN_LOOPBACK();
    stream = stream_of(format, RATE, 2 * RATE);
    alPushStreamTargetFERRAL(stream, target);
    alSourcePlay(direct(stream));
}

static void send_packet(Sound voice, int packet) {
    Sound part = slice(voice, packet * PACKET, PACKET);
    alPushFramesFERRAL(stream, reading(stream, AL_BITS) == 16 ? (void *)to_16_bits(part) : part.samples, PACKET);
}

// Plays for as long as `voice` lasts. Each packet is up to `jitter` frames late, and none arrives during the stall.
static Sound talk(Sound voice, int jitter, int stall_start, int stall_frames) {
    Sound out = silence(voice.frames, 2, RATE);
    int packet = 0, due = 0;
    for (int now = 0; now < voice.frames; now += BLOCK) {
        bool is_stalled = now >= stall_start && now < stall_start + stall_frames;
        while (!is_stalled && due <= now && packet < voice.frames / PACKET) {
            send_packet(voice, packet++);
            due = packet * PACKET + (int)(jitter * uniform());
        }
        alcRenderSamplesSOFT(device, out.samples + 2 * now, BLOCK);
    }
    return out;
}

static void expect_in_tune(Sound out, double hz, double most_cents) {
    for (int at = 0; at + RATE / 10 <= out.frames; at += RATE / 10) {
        EXPECT_NEAR(1200 * log2(frequency(slice(out, at, RATE / 10)) / hz), 0, most_cents);
    }
}

TEST(every_phrase_starts_in_tune) {
    for (int i = 0; i < 4; i++) {
        bool is_marked = i & 1;
        int jitter = i & 2 ? PACKET : 0;
        open_chat(AL_FORMAT_MONO_FLOAT32, TARGET);
        for (int phrase = 0; phrase < 5; phrase++) {
            in_case("phrase %d, %s, with a jitter of %d", phrase, is_marked ? "marked" : "unmarked", jitter);
            Sound out = talk(tone(1000, 0.5, 3 * RATE, RATE), jitter, 0, 0);
            expect_in_tune(slice(out, RATE / 10, RATE), 1000, 2);
            expect_in_tune(slice(out, RATE, 2 * RATE), 1000, 4);
            if (is_marked) alEndPushStreamFERRAL(stream);
            render(RATE / 2);
        }
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), is_marked ? 0 : 5);
        EXPECT_EQ(reading(stream, AL_PUSH_DROPPED_FERRAL), 0);
    }
}

TEST(the_fill_comes_to_the_target_unheard) {
    open_chat(AL_FORMAT_MONO_FLOAT32, TARGET);
    expect_in_tune(slice(talk(tone(1000, 0.5, 30 * RATE, RATE), 0, 0, 0), RATE, 29 * RATE), 1000, 3);
    // Just before a packet, the fill is half a packet below its mean.
    EXPECT_NEAR(reading(stream, AL_PUSH_BUFFERED_FERRAL) + PACKET / 2, TARGET, RATE / 1000);
}

TEST(after_a_stall_it_catches_up_within_two_seconds_with_no_click) {
    enum { STALL = 600 * RATE / 1000, FRAMES = RATE + STALL + 2 * RATE };
    for (int i = 0; i < 8; i++) {
        double hz = 200 + 31.7 * i;
        in_case("%g Hz", hz);
        open_chat(i % 2 ? AL_FORMAT_MONO16 : AL_FORMAT_MONO_FLOAT32, TARGET);
        Sound out = talk(tone(hz, 0.5, FRAMES, RATE), 0, RATE, STALL);
        EXPECT_NEAR(reading(stream, AL_PUSH_BUFFERED_FERRAL) + PACKET / 2, TARGET, BLOCK);
        EXPECT_NEAR(reading(stream, AL_PUSH_DROPPED_FERRAL), STALL - TARGET, 2 * PACKET);
        EXPECT_NEAR(reading(stream, AL_PUSH_HEARD_FERRAL), FRAMES - reading(stream, AL_PUSH_BUFFERED_FERRAL), 48);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 1);
        EXPECT_BELOW(click_db(slice(out, RATE + STALL + RATE / 10, RATE + RATE / 2)), -70);
        expect_in_tune(slice(out, RATE + STALL + RATE / 10, RATE / 2), hz, 2);
        expect_in_tune(slice(out, FRAMES - RATE / 2, RATE / 2), hz, 2);
    }
}

TEST(nothing_is_dropped_without_a_target_or_before_a_marked_end) {
    for (int is_marked = 0; is_marked < 2; is_marked++) {
        open_chat(AL_FORMAT_STEREO_FLOAT32, is_marked ? TARGET : 0);
        Sound phrase = noise(0.5, 2 * RATE, 2, RATE);
        push(stream, phrase);
        if (is_marked) alEndPushStreamFERRAL(stream);
        EXPECT_BELOW(difference_db(render(2 * RATE - BLOCK), slice(phrase, 0, 2 * RATE - BLOCK)), -120);
        EXPECT_EQ(reading(stream, AL_PUSH_DROPPED_FERRAL), 0);
    }
}

TEST(a_marked_end_plays_out_whole_and_is_no_underrun) {
    const int lengths[] = {1, 50, BLOCK, BLOCK + 1, 2000, 5000};
    for (int i = 0; i < 2 * COUNT(lengths); i++) {
        int length = lengths[i / 2];
        in_case("%d frames", length);
        open_chat(AL_FORMAT_STEREO_FLOAT32, i % 2 ? TARGET : 0);
        Sound phrase = noise(0.5, length, 2, RATE);
        push(stream, phrase);
        alEndPushStreamFERRAL(stream);
        Sound out = render_in_blocks(9600, BLOCK);
        EXPECT_BELOW(difference_db(slice(out, 0, length), phrase), -120);
        EXPECT_EQ(peak(slice(out, length + FADE, 4000)), 0);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
        EXPECT_EQ(reading(stream, AL_PUSH_HEARD_FERRAL), length);
        push(stream, phrase);
        render(9600);
        EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 1);
    }
}

TEST(a_phrase_that_is_cut_off_dies_away) {
    open_chat(AL_FORMAT_MONO_FLOAT32, TARGET);
    push(stream, steady(0.5f, 2000, 1));
    alEndPushStreamFERRAL(stream);
    EXPECT_BELOW(click_db(render(4800)), -60);
}

TEST(a_phrase_that_is_there_in_time_follows_with_no_seam) {
    open_chat(AL_FORMAT_STEREO_FLOAT32, TARGET);
    Sound both = noise(0.5, 9000, 2, RATE);
    push(stream, slice(both, 0, 1000));
    alEndPushStreamFERRAL(stream);
    push(stream, slice(both, 1000, 8000));
    EXPECT_BELOW(difference_db(render(8000), slice(both, 0, 8000)), -120);
    REFUSED(alEndPushStreamFERRAL(buffer_of(both)), AL_INVALID_OPERATION);
}
