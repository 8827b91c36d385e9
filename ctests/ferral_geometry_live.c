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

// On a busy machine the tracing may be too late for the start of a sound, but it must never let a blip through.
static bool starts_whole_and_together(ALuint *sources) {
    alSourcePlayv(2, sources);
    EVENTUALLY(source_int(sources[0], AL_SOURCE_STATE) == AL_STOPPED);
    Sound sound = tapped((int)meter(ALC_TAP_FRAMES_FERRAL));
    Sound left = channel(sound, 0), right = channel(sound, 1);
    EXPECT_BELOW(peak(right), 0.1);
    return onset(left, 0.4) >= 0 && onset(right, 1e-3) == onset(left, 0.4);
}

// A click behind the wall, and one that goes straight to the left speaker.
static void make_clicks(ALuint *sources) {
    sources[0] = source_of(buffer_of(impulse(0.5, MS(30), RATE)));
    sources[1] = direct(buffer_of(in_channel(impulse(0.5, MS(30), RATE), 0, 2)));
    alSourcefv(sources[0], AL_POSITION, BEHIND);
    alSourcef(sources[0], AL_ROLLOFF_FACTOR, 0);
}

TEST(a_new_sound_has_no_blip_and_starts_with_those_that_it_was_played_with) {
    open_tapped();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint sources[2];
    make_clicks(sources);
    for (int round = 0; round < 10; round++) EVENTUALLY(starts_whole_and_together(sources));
}

// The fewest tiles are still too many for the tracing thread to build by itself.
enum { FEWEST_TILES = 40000, MOST_TILES = 810000 };

// A floor of so many tiles, and a closet in the listener's room.
static ALuint large_mesh(int tiles) {
    enum { SIDE = 900 };
    static ALfloat boxes[MOST_TILES + 6][6];
    for (int i = 0; i < tiles; i++) {
        float x = (float)(i % SIDE - SIDE / 2), z = (float)(i / SIDE - SIDE / 2);
        memcpy(boxes[i], (ALfloat[]){BOX(x, x + 1, -1, 0, z, z + 1)}, sizeof *boxes);
    }
    memcpy(boxes + tiles, (ALfloat[]){SHELL(2, 3, 1, 2, 4, 5)}, 6 * sizeof *boxes);
    return mesh_of(*boxes, tiles + 6, OPAQUE_WALL);
}

// The tiles that take about a second to build. An emulator is dozens of times slower than a processor.
static int tiles_of_a_long_build(void) {
    // The settings are read once, for the first device.
    setenv("FERRAL_DRIVERS", "null", 1);
    OPEN_LOOPBACK();
    double began = now();
    large_mesh(FEWEST_TILES);
    render(1);
    return (int)fmax(FEWEST_TILES, fmin(FEWEST_TILES / (now() - began), MOST_TILES));
}

// A silent source in that closet, which is hidden once the mesh has been built.
static ALuint in_the_closet(void) {
    ALuint source = looping(buffer_of(silence(RATE, 1, RATE)));
    alSource3f(source, AL_POSITION, 2.5f, 1.5f, 4.5f);
    return source;
}

static float heard_gain(ALuint source) {
    ALfloat gains[3];
    alGetSourcefv(source, AL_HEARD_GAIN_FERRAL, gains);
    return gains[0];
}

// False if a busy machine made the tracing late.
static bool start_right(ALuint in_view, ALuint *clicks) {
    bool are_clicks_right = starts_whole_and_together(clicks);
    alSourcePlay(in_view);
    EVENTUALLY(source_int(in_view, AL_SOURCE_STATE) == AL_STOPPED);
    return peak(tapped((int)meter(ALC_TAP_FRAMES_FERRAL))) > 0.2 && are_clicks_right;
}

// False if the build ended before a try went right.
static bool are_right_during_a_build(int tiles, ALuint in_view, ALuint *clicks, ALuint witness) {
    ALuint mesh = large_mesh(tiles);
    EVENTUALLY(start_right(in_view, clicks) || heard_gain(witness) < 1);
    bool is_right = heard_gain(witness) == 1;

    EVENTUALLY(heard_gain(witness) == 0);
    alDeleteMeshesFERRAL(1, &mesh);
    EVENTUALLY(heard_gain(witness) == 1);
    return is_right;
}

TEST(new_sounds_are_right_from_their_first_sample_while_a_large_mesh_is_built) {
    int tiles = tiles_of_a_long_build();
    open_tapped();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint in_view = source_of(buffer_of(impulse(0.5, MS(30), RATE))), witness = in_the_closet(), clicks[2];
    alSource3f(in_view, AL_POSITION, HERE[0], HERE[1], HERE[2] - 1);
    make_clicks(clicks);
    EVENTUALLY(are_right_during_a_build(tiles, in_view, clicks, witness));
}

TEST(a_loopback_device_has_a_large_mesh_in_its_next_render) {
    OPEN_LOOPBACK();
    stand_here();
    ALuint witness = in_the_closet();
    large_mesh(FEWEST_TILES);
    render(64);
    EXPECT_EQ(heard_gain(witness), 0);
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

TEST(a_second_thread_runs_only_during_a_build_which_may_outlast_its_mesh_or_device) {
    int tiles = tiles_of_a_long_build();
    open_tapped();
    ALuint witness = in_the_closet();
    tapped(MS(100));
    int without = threads();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint mesh = large_mesh(tiles);
    EVENTUALLY(threads() == without + 2);
    alDeleteMeshesFERRAL(1, &mesh);
    EVENTUALLY(threads() == without + 1);
    tapped((int)meter(ALC_TAP_FRAMES_FERRAL) + MS(200));
    EXPECT_EQ(heard_gain(witness), 1);

    large_mesh(tiles);
    EVENTUALLY(threads() == without + 2);
    open_tapped();
    tapped(MS(100));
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
