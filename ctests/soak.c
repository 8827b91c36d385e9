// A game that runs for HOURS of sound, rendered at full speed. `make soak` runs 25, which is past 2³² frames.
#include "efx.h"
#include "heap.h"

// A tick of the game, in frames. The lengths of the loop and of the stream's buffers share no factor with it.
enum { TICK = 4096, LOOP = 47111, PIECE = 9001, SHOTS = 4, CHECKS = 25 };

static float output[2 * TICK];
static int64_t rendered, unqueued;
static ALuint exact, resampled, stream, slot, shots[SHOTS], bang;
static Sound hiss;
static int16_t *music;

static void tick(void) {
    alcRenderSamplesSOFT(device, output, TICK);
    rendered += TICK;
    for (ALuint buffer; source_int(stream, AL_BUFFERS_PROCESSED) > 0; unqueued += PIECE) {
        alSourceUnqueueBuffers(stream, 1, &buffer);
        alBufferData(buffer, AL_FORMAT_MONO16, music, 2 * PIECE, RATE);
        alSourceQueueBuffers(stream, 1, &buffer);
    }
}

// A new source about every second, one moved in every tick, and a new room with a sound in it every ten minutes.
static void play_a_tick(void) {
    int64_t number = rendered / TICK;
    ALuint *shot = &shots[number / 12 % SHOTS];
    if (number % 12 == 0) {
        alDeleteSources(1, shot);
        *shot = playing(bang);
        alSourcef(*shot, AL_PITCH, (float)(0.7 + uniform()));
    }
    if (number % 7200 == 0) {
        ALuint effect = effect_of(number / 7200 % 2 ? AL_EFFECT_ECHO : AL_EFFECT_EAXREVERB);
        load(slot, effect);
        alDeleteEffects(1, &effect);
        send_to(*shot, 0, slot, 0);
    }
    place(*shot, 360 * uniform(), 1 + 9 * uniform());
    tick();
}

static double offset_of(ALuint source) {
    ALint64SOFT offset_and_clock[2];
    alGetSourcei64vSOFT(source, AL_SAMPLE_OFFSET_CLOCK_SOFT, offset_and_clock);
    EXPECT(offset_and_clock[1] == rendered * 62500 / 3);
    return ldexp((double)offset_and_clock[0], -32);
}

// Checks the offsets, and then the samples of the two loops alone. Returns the frames that the resampled one is off.
static double expect_no_drift(void) {
    EXPECT_EQ(offset_of(exact), (double)(rendered % LOOP));
    EXPECT_EQ(offset_of(stream), (double)(rendered - unqueued));
    double drift = remainder(offset_of(resampled) - (double)(rendered % RATE) * 44100 / RATE, 44100);
    EXPECT_NEAR(drift, 0, 0.5);

    alSourceStopv(SHOTS, shots);
    alSourcef(stream, AL_GAIN, 0);
    load(slot, 0);
    tick(), tick();
    for (int frame = 0; frame < TICK; frame++) {
        int64_t at = rendered - TICK + frame;
        EXPECT_NEAR(output[2 * frame], hiss.samples[at % LOOP], 1e-4);
        // Half a frame of the data moves this tone by up to 0.036.
        EXPECT_NEAR(output[2 * frame + 1], 0.5 * sin(2 * M_PI * (double)(at % 48) / 48), 0.036);
    }
    alSourcef(stream, AL_GAIN, 1);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    return drift;
}

TEST(a_long_game_neither_drifts_nor_grows) {
    double hours = getenv("HOURS") ? atof(getenv("HOURS")) : 0.05, first_heap = 0;
    OPEN_LOOPBACK();
    ferral_only();
    hiss = noise(0.5, LOOP, 1, RATE), music = to_16_bits(tone(440, 0.2, PIECE, RATE));
    place(exact = looping(buffer16_of(hiss)), -90, 1);
    place(resampled = looping(buffer16_of(tone(1000, 0.5, 44100, 44100))), 90, 1);
    stream = source_of(0), slot = slot_of(0), bang = buffer16_of(noise(0.2, 5000, 1, 22050));
    for (int k = 0; k < 3; k++) alSourceQueueBuffers(stream, 1, (ALuint[]){buffer_from(AL_FORMAT_MONO16, music, 2 * PIECE, RATE)});
    alSourcePlay(stream);
    alGenSources(SHOTS, shots);
    printf("hours      frames  drift  heap\n");
    for (int check = 1; check <= CHECKS; check++) {
        in_case("check %d", check);
        while ((double)rendered < hours * 3600 * RATE * check / CHECKS) play_a_tick();
        double drift = expect_no_drift(), heap = heap_in_use();
        printf("%5.2f %11.0f %6.3f  %.0f\n", (double)rendered / RATE / 3600, (double)rendered, drift, heap);
        first_heap = check == 1 ? heap : first_heap;
        // Spare voices and the allocator's caches come and go.
        EXPECT_BELOW(heap - first_heap, 64 << 10);
    }
}
