// AL_EXT_debug, and the causes that Ferral gives with its errors.
#include "harness/harness.h"

#define OPEN_FOR_DEBUGGING() OPEN_LOOPBACK(ALC_CONTEXT_FLAGS_EXT, ALC_CONTEXT_DEBUG_BIT_EXT)
#define MINE AL_DEBUG_SOURCE_APPLICATION_EXT
#define MARKER AL_DEBUG_TYPE_MARKER_EXT
#define ANY AL_DONT_CARE_EXT

static char latest[1024];

static void AL_APIENTRY note(ALenum source, ALenum type, ALuint id, ALenum severity, ALsizei length, const ALchar *text,
                             void *user) {
    EXPECT(source == AL_DEBUG_SOURCE_API_EXT && type == AL_DEBUG_TYPE_ERROR_EXT);
    EXPECT(severity == AL_DEBUG_SEVERITY_HIGH_EXT && (size_t)length == strlen(text));
    EXPECT_AL_ERROR(id);
    strcpy(user, text);
}

// Whether a message gets into the log, which is emptied.
static bool passes(ALuint id, ALenum severity) {
    alGetDebugMessageLogEXT(64, 0, NULL, NULL, NULL, NULL, NULL, NULL);
    alDebugMessageInsertEXT(MINE, MARKER, id, severity, -1, "text");
    return alGetInteger(AL_DEBUG_LOGGED_MESSAGES_EXT) == 1;
}

TEST(an_error_comes_with_its_cause_before_the_call_returns) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0);
    alDebugMessageCallbackEXT(note, latest);
    alSourcef(source, AL_PITCH, -1);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    EXPECT(!*latest);
    alEnable(AL_DEBUG_OUTPUT_EXT);
    alSourcef(source, AL_PITCH, -1);
    EXPECT(!strcmp(latest, "alSourcef: source 1: AL_PITCH -1.0 is below 0.0"));
}

TEST(the_log_gives_whole_messages_oldest_first) {
    OPEN_FOR_DEBUGGING();
    EXPECT_EQ(alGetInteger(AL_CONTEXT_FLAGS_EXT), ALC_CONTEXT_DEBUG_BIT_EXT);
    for (int id = 0; id < 100; id++) alDebugMessageInsertEXT(MINE, MARKER, id, AL_DEBUG_SEVERITY_HIGH_EXT, 3, "abcdef");
    EXPECT_EQ(alGetInteger(AL_DEBUG_LOGGED_MESSAGES_EXT), alGetInteger(AL_MAX_DEBUG_LOGGED_MESSAGES_EXT));
    EXPECT_EQ(alGetInteger(AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT), 4);
    ALuint ids[5];
    ALsizei lengths[5];
    char text[11] = "..........";
    EXPECT_EQ(alGetDebugMessageLogEXT(5, sizeof text, NULL, NULL, ids, NULL, lengths, text), 2);
    EXPECT(ids[0] == 0 && ids[1] == 1 && lengths[1] == 4 && !memcmp(text, "abc\0abc\0..", sizeof text));
}

TEST(the_latest_filter_decides_until_its_group_is_popped) {
    OPEN_FOR_DEBUGGING();
    EXPECT(passes(7, AL_DEBUG_SEVERITY_HIGH_EXT) && !passes(7, AL_DEBUG_SEVERITY_LOW_EXT));
    alPushDebugGroupEXT(MINE, 1, -1, "group");
    alDebugMessageControlEXT(ANY, ANY, ANY, 0, NULL, AL_FALSE);
    alDebugMessageControlEXT(MINE, MARKER, ANY, 1, (ALuint[]){8}, AL_TRUE);
    EXPECT(!passes(7, AL_DEBUG_SEVERITY_HIGH_EXT) && passes(8, AL_DEBUG_SEVERITY_LOW_EXT));
    alPopDebugGroupEXT();
    EXPECT(passes(7, AL_DEBUG_SEVERITY_HIGH_EXT) && !passes(8, AL_DEBUG_SEVERITY_LOW_EXT));
    alDebugMessageControlEXT(ANY, MARKER, ANY, 1, (ALuint[]){8}, AL_TRUE);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    alPopDebugGroupEXT();
    EXPECT_AL_ERROR(AL_STACK_UNDERFLOW_EXT);
    for (int depth = 1; depth < alGetInteger(AL_MAX_DEBUG_GROUP_STACK_DEPTH_EXT); depth++) alPushDebugGroupEXT(MINE, 1, 0, "");
    EXPECT_AL_ERROR(AL_NO_ERROR);
    alPushDebugGroupEXT(MINE, 1, 0, "");
    EXPECT_AL_ERROR(AL_STACK_OVERFLOW_EXT);
}

TEST(a_label_is_cut_to_fit_and_ends_with_its_object) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0);
    ALsizei length = -1;
    char text[8] = ".......";
    alObjectLabelEXT(AL_SOURCE_EXT, source, -1, "footsteps");
    alGetObjectLabelEXT(AL_SOURCE_EXT, source, 0, &length, NULL);
    EXPECT_EQ(length, 9);
    alGetObjectLabelEXT(AL_SOURCE_EXT, source, 5, &length, text);
    EXPECT(length == 4 && !memcmp(text, "foot\0..", sizeof text));
    alDeleteSources(1, &source);
    alObjectLabelEXT(AL_SOURCE_EXT, source, -1, "gone");
    EXPECT_AL_ERROR(AL_INVALID_NAME);
    alGetObjectLabelEXT(AL_SOURCE_EXT, source_of(0), sizeof text, &length, text);
    EXPECT(length == 0 && !*text);
}

#ifdef __linux__
#include "real_time.h"

TEST(the_trace_shows_all_attributes_alike_at_either_width) {
    setenv("FERRAL_TRACE", "trace", 1);
    OPEN_LOOPBACK();
    alcGetIntegerv(device, ALC_ALL_ATTRIBUTES, 64, (ALCint[64]){0});
    alcGetInteger64vSOFT(device, ALC_ALL_ATTRIBUTES, 64, (ALCint64SOFT[64]){0});
    long size;
    const char *list = "values={ALC_MAJOR_VERSION: 1, ALC_MINOR_VERSION: 1, ";
    const char *first = strstr(read_file("trace", &size), list);
    EXPECT(first && strstr(first + 1, list));
}
#endif
