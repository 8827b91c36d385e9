// Ramps, filters, chains of slots and push streams make no click, alone or together.
#include "efx.h"
#include "ferral.h"

static const double INAUDIBLE = -60;

static void ramp_gain(ALuint source, ALenum curve, float target, int wait, int frames) {
    ALCint64SOFT now;
    alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_SOFT, 1, &now);
    alSourceRampFERRAL(source, AL_GAIN, curve, target, now + at_frame(wait), now + at_frame(wait + frames));
}

static void filter_source(ALuint source, float treble, float bass) {
    ALuint filter = filter_of(AL_FILTER_BANDPASS);
    alFilterf(filter, AL_BANDPASS_GAINHF, treble);
    alFilterf(filter, AL_BANDPASS_GAINLF, bass);
    alSourcei(source, AL_DIRECT_FILTER, (ALint)filter);
}

static ALuint hum(void) {
    ALuint source = looping(buffer_of(tone(100, 0.5, RATE, RATE)));
    place(source, 60, 1);
    return source;
}

// The last of what is heard before a change, at some phase.
static Sound before_change(void) { return render(9000 + (int)(480 * uniform())), render(600); }

TEST(any_run_of_ramps_and_setters_is_smooth_and_never_overshoots) {
    const float gains[] = {0, 0.005f, 0.05f, 0.3f, 1};
    for (int round = 0; round < 48; round++) {
        int way = round % 4, block = (int[]){48, 256, 512}[round % 3];
        OPEN_LOOPBACK(ALC_HRTF_SOFT, way == 1);
        ALuint source = hum();
        filter_source(source, way == 2 ? 0.25f : 1, way == 3 ? 0.25f : 1);
        Sound heard = before_change();
        double full = peak(heard);
        for (int step = 0; step < 6; step++) {
            in_case("round %d, step %d", round, step);
            if (uniform() < 0.4) alSourcef(source, AL_GAIN, gains[(int)(5 * uniform())]);
            ALenum curve = uniform() < 0.5 ? AL_RAMP_LINEAR_FERRAL : AL_RAMP_EXPONENTIAL_FERRAL;
            int wait = uniform() < 0.5 ? 0 : (int)(3000 * uniform());
            if (uniform() < 0.8) ramp_gain(source, curve, gains[(int)(5 * uniform())], wait, 4800);
            heard = join(slice(heard, heard.frames - 600, 600), render_in_blocks(600 + (int)(9000 * uniform()), block));
            EXPECT_BELOW(click_db(heard), INAUDIBLE + 8);
            // The skirt of a high-pass filter lets more of a tone through while its level moves.
            EXPECT_BELOW(peak(heard), (way == 3 ? 2 : 1.05) * full);
        }
    }
}

TEST(a_ramp_is_held_to_the_greatest_gain_frame_by_frame) {
    const struct { float from, to; int frames; } ramps[] = {{1, 100, 480}, {4, 1, 2400}, {1, 4, 0}, {4, 0, 9600}, {0, 3, 900}};
    for (int i = 0; i < COUNT(ramps); i++) {
        OPEN_LOOPBACK();
        ALuint source = direct(buffer_of(steady(0.5f, RATE, 2)));
        alSourcef(source, AL_GAIN, ramps[i].from);
        alSourcePlay(source);
        render(4800);
        ramp_gain(source, AL_RAMP_LINEAR_FERRAL, ramps[i].to, 700, ramps[i].frames);
        Sound heard = render(14400);
        for (int frame = 0; frame < heard.frames; frame++) {
            in_case("ramp %d, frame %d", i, frame);
            double share = fmax(0, fmin(1, (frame - 700) / fmax(1, ramps[i].frames)));
            EXPECT_NEAR(2 * heard.samples[2 * frame], fmin(1, ramps[i].from + share * (ramps[i].to - ramps[i].from)), 1e-3);
        }
    }
}

TEST(a_fade_ends_on_time_whatever_gain_was_set_before_it) {
    for (int i = 0; i < 6; i++) {
        int frames = 480 << i / 2;
        in_case("%d frames", frames);
        OPEN_LOOPBACK();
        ALuint source = direct(buffer_of(steady(0.5f, RATE, 2)));
        alSourcePlay(source);
        render(4800);
        alSourcef(source, AL_GAIN, i % 2 ? 0.999f : 0.3f);
        ramp_gain(source, AL_RAMP_LINEAR_FERRAL, 0, 0, frames);
        Sound heard = render(frames);
        EXPECT_NEAR(heard.samples[0], 0.5, 0.002);
        EXPECT_BELOW(heard.samples[2 * (frames - 1)], 0.002);
    }
}

static void turn_hrtf_on(ALCint limiter) {
    const ALCint attributes[] = {ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                 ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_HRTF_SOFT, ALC_TRUE,
                                 ALC_OUTPUT_LIMITER_SOFT, limiter, 0};
    EXPECT(alcResetDeviceSOFT(device, attributes));
}

TEST(turning_hrtf_on_is_smooth_through_the_limiter) {
    for (int round = 0; round < 6; round++) {
        OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
        hum();
        Sound before = before_change();
        turn_hrtf_on(ALC_TRUE);
        EXPECT_BELOW(click_db(join(before, render_in_blocks(4800, 480))), INAUDIBLE + 10);
    }
}

TEST(turning_hrtf_on_leaves_no_click_in_an_echo) {
    OPEN_LOOPBACK();
    send_to(hum(), 0, slot_of(effect_of(AL_EFFECT_ECHO)), 0);
    render(3 * RATE + 120);
    turn_hrtf_on(ALC_FALSE);
    // The output dips at once. The first echo of that moment comes after 100 ms.
    render(2400);
    EXPECT_BELOW(click_db(render(RATE / 2)), -80);
}

TEST(a_ramp_that_is_to_come_changes_nothing_yet) {
    OPEN_LOOPBACK();
    ALuint source = hum();
    Sound before = before_change();
    ramp_gain(source, AL_RAMP_LINEAR_FERRAL, 4, RATE, RATE);
    EXPECT_NEAR(peak(render(9600)), peak(before), 1e-4);
}

TEST(a_ramp_that_is_to_come_wins_no_place_in_a_budget) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    ALuint heard = hum(), waiting = hum();
    alSourcef(heard, AL_GAIN, 0.5f);
    alSourcef(waiting, AL_GAIN, 0);
    ramp_gain(waiting, AL_RAMP_LINEAR_FERRAL, 1, 9600, 9600);
    render(12000);
    EXPECT(!source_int(heard, AL_VIRTUAL_FERRAL));
    render(6000);
    EXPECT(!source_int(waiting, AL_VIRTUAL_FERRAL));
}

TEST(a_place_in_a_budget_is_passed_on_within_a_render) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    alSourcef(hum(), AL_GAIN, 0.5f);
    playing(buffer_of(tone(100, 0.5, 4800, RATE)));
    EXPECT_NEAR(peak(slice(render_in_blocks(24000, 24000), 9600, 9600)), 0.25, 0.01);
}

TEST(taking_a_high_pass_filter_away_is_smooth) {
    for (int round = 0; round < 8; round++) {
        OPEN_LOOPBACK();
        ALuint source = hum();
        filter_source(source, 1, round % 2 ? 0.25f : 0.05f);
        Sound before = before_change();
        alSourcei(source, AL_DIRECT_FILTER, AL_FILTER_NULL);
        EXPECT_BELOW(click_db(join(before, render(4800))), INAUDIBLE + 8);
    }
}

TEST(a_slot_moves_smoothly_between_any_targets) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_EQUALIZER), earlier = slot_of(effect), slot = slot_of(effect), later = slot_of(effect);
    alAuxiliaryEffectSlotf(later, AL_EFFECTSLOT_GAIN, 0.3f);
    wet(hum(), slot);
    const ALuint targets[] = {earlier, later, earlier, 0, later, 0};
    for (int i = 0; i < COUNT(targets); i++) {
        in_case("move %d", i);
        Sound before = before_change();
        alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_TARGET_SOFT, (ALint)targets[i]);
        EXPECT_BELOW(click_db(join(before, render(4800))), INAUDIBLE);
    }
}

TEST(a_loop_that_is_paused_at_its_seam_fades_in_again) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer_of(steady(0.5f, 4800, 1)));
    render(4800);
    alSourcePause(source);
    Sound before = before_change();
    alSourcePlay(source);
    EXPECT_BELOW(click_db(join(before, render(4800))), INAUDIBLE);
}

TEST(a_push_stream_that_is_played_again_fades_in_unless_it_was_cleared) {
    OPEN_LOOPBACK();
    ALuint stream = stream_of(AL_FORMAT_STEREO_FLOAT32, RATE, RATE), source = direct(stream);
    push(stream, steady(0.5f, RATE, 2));
    alSourcePlay(source);
    EXPECT_EQ(render(1000).samples[0], 0.5);
    alSourceStop(source);
    render(2000);
    alSourcePlay(source);
    EXPECT_BELOW(render(1000).samples[0], 0.01);
    alSourceStop(source);
    render(2000);
    alClearPushStreamFERRAL(stream);
    push(stream, steady(0.5f, RATE, 2));
    alSourcePlay(source);
    EXPECT_EQ(render(1000).samples[0], 0.5);
}

TEST(a_push_stream_that_is_paused_at_a_low_fill_resumes_without_a_hole) {
    OPEN_LOOPBACK();
    ALuint stream = stream_of(AL_FORMAT_STEREO_FLOAT32, RATE, RATE), source = direct(stream);
    push(stream, steady(0.5f, 720, 2));
    alSourcePlay(source);
    render(480);
    alSourcePause(source);
    render(4800);
    push(stream, steady(0.5f, 4800, 2));
    alSourcePlay(source);
    Sound heard = channel(render(2400), 0);
    for (int frame = 1; frame < heard.frames; frame++) EXPECT_BETWEEN(heard.samples[frame] - heard.samples[frame - 1], -1e-6, 0.002);
    EXPECT_EQ(reading(stream, AL_PUSH_UNDERRUNS_FERRAL), 0);
}
