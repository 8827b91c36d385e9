// AL_FERRAL_geometry on a device that plays in real time, where a thread of its own does the tracing.
#include "level.h"
#include "real_time.h"

static void open_tapped(void) {
    setenv("FERRAL_DRIVERS", "null", 1);
    OPEN_DEVICE(NULL, ALC_FREQUENCY, RATE, ALC_HRTF_SOFT, ALC_FALSE);
    stand_here();
    EXPECT(alcTapFERRAL(device, 10 * RATE));
}

// The frames that follow those that have been read.
static Sound tapped(int frames) {
    Sound sound = silence(frames, 2, RATE);
    int done = 0;
    EVENTUALLY((done += alcReadTapFERRAL(device, sound.samples + 2 * done, frames - done)) == frames);
    return sound;
}

TEST(a_door_and_the_room_are_heard_in_real_time) {
    open_tapped();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint door = MESH_OF(DOOR, OPAQUE_WALL), source = chord_at(BEHIND);
    EXPECT_EQ(peak(tapped(MS(200))), 0);
    shift_mesh(door, 1.2f, 0, 0);
    ALfloat gains[3];
    EVENTUALLY((alGetSourcefv(source, AL_HEARD_GAIN_FERRAL, gains), fabs(db(gains[0]) - round_a_corner(PATH_LENGTH - 6, 0)) < 0.1));
    Sound sound;
    EVENTUALLY((sound = tapped(MS(20)), band_gain(channel(sound, 1), 0) > db(gains[0]) - 1));
    EXPECT_ABOVE(level_db(channel(sound, 1)) - level_db(channel(sound, 0)), 6);

    alListenerf(AL_ROOM_GAIN_FERRAL, 1);
    EVENTUALLY(level_db(channel(tapped(MS(20)), 0)) > level_db(channel(sound, 0)) + 6);
    shift_mesh(door, 0, 0, 0);
    EVENTUALLY(level_db(tapped(MS(20))) < -110);
}

// On a busy machine the tracing may be too late for the start of a sound, but only after that has waited for 50 ms.
static bool starts_whole_and_together(ALuint *sources) {
    tapped((int)meter(ALC_TAP_FRAMES_FERRAL));
    alSourcePlayv(2, sources);
    EVENTUALLY(source_int(sources[0], AL_SOURCE_STATE) == AL_STOPPED);
    Sound sound = tapped((int)meter(ALC_TAP_FRAMES_FERRAL));
    Sound left = channel(sound, 0), right = channel(sound, 1);
    if (peak(right) >= 0.1) {
        EXPECT_ABOVE(onset(right, 0.1), MS(49));
        return false;
    }
    return onset(left, 0.4) >= 0 && onset(right, 1e-3) == onset(left, 0.4);
}

TEST(a_new_sound_has_no_blip_and_starts_with_those_that_it_was_played_with) {
    open_tapped();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint sources[] = {source_of(buffer_of(impulse(0.5, MS(30), RATE))), direct(buffer_of(in_channel(impulse(0.5, MS(30), RATE), 0, 2)))};
    alSourcefv(sources[0], AL_POSITION, BEHIND);
    alSourcef(sources[0], AL_ROLLOFF_FACTOR, 0);
    for (int round = 0; round < 10; round++) EVENTUALLY(starts_whole_and_together(sources));
}

TEST(a_new_sound_is_heard_while_a_large_mesh_is_prepared) {
    enum { SIDE = 700 };
    static ALfloat tiles[SIDE * SIDE][6];
    for (int i = 0; i < SIDE * SIDE; i++) {
        float x = (float)(i % SIDE - SIDE / 2), z = (float)(i / SIDE - SIDE / 2);
        memcpy(tiles[i], (ALfloat[]){BOX(x, x + 1, -1, 0, z, z + 1)}, sizeof *tiles);
    }
    open_tapped();
    ALuint source = source_of(buffer_of(impulse(0.5, MS(10), RATE)));
    alSource3f(source, AL_POSITION, HERE[0], HERE[1], HERE[2] - 1);
    mesh_of(*tiles, SIDE * SIDE, OPAQUE_WALL);
    alSourcePlay(source);
    EVENTUALLY(peak(tapped(MS(20))) > 0.2);
}

#ifdef __linux__
#include "server.h"
#include <dirent.h>

static int threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

TEST(the_thread_runs_only_while_there_is_a_mesh) {
    open_tapped();
    chord_at(BEHIND);
    tapped(MS(100));
    int without = threads();
    ALuint mesh = MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    EVENTUALLY(threads() == without + 1);
    alDeleteMeshesFERRAL(1, &mesh);
    EVENTUALLY(threads() == without);
}

// How often the tracing thread goes to sleep, for each second of a short wait.
static double sleeps_a_second(void) {
    const char *count = "cat $(dirname $(grep -l ferral-geometry /proc/%d/task/*/comm))/status | sed -n 's/^voluntary.*:/ /p' >>sleeps";
    double began = now(), before = 0, after = 0;
    remove("sleeps");
    EXPECT(shell(count, getpid()) && (nap(0.5), shell(count, getpid())));
    EXPECT_EQ(sscanf(read_file("sleeps", NULL), "%lf %lf", &before, &after), 2);
    return (after - before) / (now() - began);
}

TEST(the_thread_rests_while_no_sound_plays_in_the_level) {
    open_tapped();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    // Music is not in the level.
    looping(buffer_of(silence(RATE, 2, RATE)));
    ALfloat decay[3];
    EVENTUALLY((alGetListenerfv(AL_ROOM_DECAY_FERRAL, decay), decay[1] > 0));
    EVENTUALLY(sleeps_a_second() < 15);
    alListener3f(AL_POSITION, 500, 500, 500);
    EVENTUALLY((alGetListenerfv(AL_ROOM_DECAY_FERRAL, decay), decay[1] == 0));
}
#endif
