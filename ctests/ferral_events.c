// AL_SOFT_events, with callbacks that call the library, which Ferral allows.
#include "real_time.h"
#include <pthread.h>

typedef struct {
    ALenum type;
    ALuint object, param;
} Event;

static Event events[64];
static int received, taken;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrival = PTHREAD_COND_INITIALIZER;

static const ALenum types[] = {AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT, AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT};

static void AL_APIENTRY note(ALenum type, ALuint object, ALuint param, ALsizei length, const ALchar *text, void *user) {
    EXPECT(user == events && length > 0 && (size_t)length == strlen(text));
    pthread_mutex_lock(&lock);
    events[received++] = (Event){type, object, param};
    pthread_cond_signal(&arrival);
    pthread_mutex_unlock(&lock);
}

static void expect_event(ALenum type, ALuint object, ALuint param) {
    pthread_mutex_lock(&lock);
    while (taken == received) pthread_cond_wait(&arrival, &lock);
    Event event = events[taken++];
    pthread_mutex_unlock(&lock);
    in_case("event %d", taken);
    EXPECT_EQ(event.type, type);
    EXPECT_EQ(event.object, object);
    EXPECT_EQ(event.param, param);
}

static ALuint stream_of_four(void) {
    ALuint source = source_of(0), buffer = buffer_of(silence(1000, 1, RATE));
    alSourceQueueBuffers(source, 4, (ALuint[]){buffer, buffer, buffer, buffer});
    return source;
}

TEST(a_stream_reports_its_states_and_buffers_in_order) {
    OPEN_LOOPBACK();
    ALuint source = stream_of_four();
    alEventCallbackSOFT(note, events);
    alEventControlSOFT(2, types, AL_TRUE);
    EXPECT(alGetPointerSOFT(AL_EVENT_CALLBACK_USER_PARAM_SOFT) == events);
    alSourcePlay(source);
    render(1500);
    alSourcePause(source);
    alSourcePlay(source);
    render(3000);
    expect_event(types[1], source, AL_PLAYING);
    expect_event(types[0], source, 1);
    expect_event(types[1], source, AL_PAUSED);
    expect_event(types[1], source, AL_PLAYING);
    expect_event(types[0], source, 3);
    expect_event(types[1], source, AL_STOPPED);
}

TEST(only_enabled_types_come_and_only_from_then_on) {
    OPEN_LOOPBACK();
    ALuint source = stream_of_four();
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alEventCallbackSOFT(note, events);
    alEventControlSOFT(2, (ALenum[]){types[1], AL_GAIN}, AL_TRUE);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
    alSourcePlay(source);
    render(2500);
    alEventControlSOFT(1, types, AL_TRUE);
    render(3000);
    expect_event(types[0], source, 3);
}

TEST(every_lap_of_a_looping_queue_is_counted) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0), buffer = buffer_of(silence(10, 1, RATE));
    alSourceQueueBuffers(source, 4, (ALuint[]){buffer, 0, buffer, buffer});
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    render(3005);
    alEventCallbackSOFT(note, events);
    alEventControlSOFT(1, types, AL_TRUE);
    render(30);
    expect_event(types[0], source, 4);
    render(3010);
    expect_event(types[0], source, 402);
    alSourcePause(source);
    alSourcePlay(source);
    render(80);
    expect_event(types[0], source, 10);
}

TEST(a_queue_that_stands_between_two_frames_completes_nothing) {
    OPEN_LOOPBACK();
    ALuint source = stream_of_four();
    alEventCallbackSOFT(note, events);
    alEventControlSOFT(2, types, AL_TRUE);
    alSourcef(source, AL_PITCH, 0);
    alSourcedSOFT(source, AL_SAMPLE_OFFSET, 0.1);
    alSourcePlay(source);
    render(100);
    alSourceStop(source);
    expect_event(types[1], source, AL_PLAYING);
    expect_event(types[1], source, AL_STOPPED);
}

static void AL_APIENTRY replay(ALenum type, ALuint source, ALuint state, ALsizei size, const ALchar *text, void *user) {
    alEventCallbackSOFT(NULL, NULL);
    alSourcePlay(source);
    note(type, source, state, size, text, user);
}

TEST(a_callback_may_call_the_library) {
    OPEN_LOOPBACK();
    ALuint source = playing(buffer_of(silence(100, 1, RATE)));
    alEventCallbackSOFT(replay, events);
    alEventControlSOFT(2, types, AL_TRUE);
    render(200);
    expect_event(types[1], source, AL_STOPPED);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
    EXPECT(alGetPointerSOFT(AL_EVENT_CALLBACK_FUNCTION_SOFT) == NULL);
}

static atomic_bool is_called;

static void AL_APIENTRY note_in_turn(ALenum type, ALuint object, ALuint param, ALsizei length, const ALchar *text, void *user) {
    is_called = true;
    note(type, object, param, length, text, user);
}

TEST(a_type_can_be_enabled_under_a_lock_that_the_callback_waits_for) {
    OPEN_LOOPBACK();
    ALuint source = stream_of_four();
    alEventCallbackSOFT(note_in_turn, events);
    alEventControlSOFT(1, &types[1], AL_TRUE);
    pthread_mutex_lock(&lock);
    alSourcePlay(source);
    EVENTUALLY(is_called);
    alEventControlSOFT(1, &types[0], AL_TRUE);
    pthread_mutex_unlock(&lock);
    expect_event(types[1], source, AL_PLAYING);
}
