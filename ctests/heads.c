// HRTFs from files: where they are found, how they are listed, and each kind of file.
#include "directions.h"

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>

#define KEMAR "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"
#define BUILT_IN "Built-In HRTF"

enum { RINGS = 7, STEPS = 12, DIRECTIONS = RINGS * STEPS, TAPS = 16, HRTF_RATE = 44100 };

static void put(FILE *file, long value, int bytes) {
    for (int k = 0; k < bytes; k++) fputc((int)(value >> 8 * k & 255), file);
}

// How far a direction of the file is toward an ear's side, from -1 to 1.
static double facing(int direction, int ear) {
    return (ear ? 1 : -1) * sin(2 * M_PI * (direction % STEPS) / STEPS) * sin(M_PI * (direction / STEPS) / (RINGS - 1));
}

// An HRTF with no colour. An ear's gain runs from 0.2 to 0.8, and its delay from 20 frames to none. From version 2
// the right ear has half that gain, and there is a nearer field that is silent.
static void write_mhr(const char *path, int version) {
    FILE *file = fopen(path, "wb");
    int ears = version < 2 ? 1 : 2, fields = ears, bytes = version < 3 ? 2 : 3;
    fprintf(file, "MinPHR0%d", version);
    put(file, HRTF_RATE, 4);
    if (version == 0) put(file, DIRECTIONS, 2);
    if (version == 2) put(file, 0, 1);
    if (version >= 2) put(file, 1, 1);
    put(file, TAPS, version ? 1 : 2);
    if (version >= 2) put(file, fields, 1);
    int far = version == 2;
    for (int field = 0; field < fields; field++) {
        if (version >= 2) put(file, field == far ? 1400 : 300, 2);
        put(file, RINGS, 1);
        for (int ring = 0; ring < RINGS; ring++) put(file, version ? STEPS : ring * STEPS, version ? 1 : 2);
    }
    for (int n = 0; n < fields * DIRECTIONS * TAPS * ears; n++) {
        int ear = n % ears, direction = n / ears / TAPS;
        double gain = (0.5 + 0.3 * facing(direction % DIRECTIONS, ear)) / (1 + ear);
        put(file, n / ears % TAPS || direction / DIRECTIONS != far ? 0 : lrint(ldexp(gain, 8 * bytes - 1)), bytes);
    }
    for (int n = 0; n < fields * DIRECTIONS * ears; n++) {
        put(file, lrint((version < 3 ? 10 : 40) * (1 - facing(n / ears % DIRECTIONS, n % ears))), 1);
    }
    fclose(file);
}

static void copy(const char *from, const char *to, long most) {
    FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
    if (!in) skip("needs " KEMAR);
    for (int byte; most-- && (byte = fgetc(in)) != EOF;) fputc(byte, out);
    fclose(in), fclose(out);
}

// Makes the user's own data folder and one for the whole system.
static void use_folders(void) {
    EXPECT_EQ(system("mkdir -p own/openal/hrtf all/openal/hrtf extra"), 0);
    setenv("XDG_DATA_HOME", realpath("own", scratch(4096)), 1);
    setenv("XDG_DATA_DIRS", realpath("all", scratch(4096)), 1);
}

static void open_with_hrtf(int index) {
    OPEN_LOOPBACK(ALC_HRTF_SOFT, ALC_TRUE, ALC_HRTF_ID_SOFT, index);
    ferral_only();
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_TRUE);
}

static void expect_text(const char *text, const char *wanted) {
    in_case("\"%s\" for \"%s\"", text, wanted);
    EXPECT(!strcmp(text, wanted));
}

static void expect_list(const char *wanted) {
    char list[512] = "";
    int count = device_value(ALC_NUM_HRTF_SPECIFIERS_SOFT);
    for (int k = 0; k < count; k++) {
        strcat(strcat(list, k ? ", " : ""), alcGetStringiSOFT(device, ALC_HRTF_SPECIFIER_SOFT, k));
    }
    expect_text(list, wanted);
    EXPECT(!alcGetStringiSOFT(device, ALC_HRTF_SPECIFIER_SOFT, count));
    EXPECT_EQ(alcGetError(device), ALC_INVALID_VALUE);
}

static void expect_hrtf(const char *wanted) { expect_text(alcGetString(device, ALC_HRTF_SPECIFIER_SOFT), wanted); }

TEST(every_version_of_mhr_is_heard_as_it_was_written) {
    use_folders();
    for (int version = 0; version <= 3; version++) {
        char path[64];
        snprintf(path, sizeof path, "own/openal/hrtf/%d.mhr", version);
        write_mhr(path, version);
        open_with_hrtf(version);
        in_case("version %d", version);
        ALuint source = source_of(buffer_of(probe(500)));
        aim(source, 30, 0);
        Sound heard = heard_once(source);
        EXPECT_NEAR(gain_of(heard, 0), 0.35, 0.01);
        EXPECT_NEAR(gain_of(heard, 1), version < 2 ? 0.65 : 0.325, 0.01);
        EXPECT_NEAR(lead(heard, 1, 500) / 360 / 500 * HRTF_RATE, 10, 0.3);
        // A sound inside the head is as loud as the HRTF is on average.
        EXPECT_NEAR(gain_of(heard_once(source_of(buffer_of(probe(500)))), 0), version < 2 ? 0.53 : 0.42, 0.02);
    }
}

TEST(a_sofa_file_loads_as_it_is) {
    use_folders();
    copy(KEMAR, "own/openal/hrtf/Mine.SOFA", -1);
    Sound sound = noise(0.2, 2000, 1, RATE), heard[2];
    for (int k = 0; k < 2; k++) {
        open_with_hrtf(k);
        expect_hrtf(k ? BUILT_IN : "Mine");
        ALuint source = source_of(buffer_of(sound));
        aim(source, -130, 25);
        heard[k] = heard_once(source);
    }
    EXPECT_BELOW(difference_db(heard[0], heard[1]), -35);
}

TEST(own_hrtfs_come_first_and_stock_ones_last) {
    use_folders();
    write_mhr("all/openal/hrtf/default-44100.mhr", 1);
    open_with_hrtf(0);
    expect_hrtf(BUILT_IN);
    write_mhr("all/openal/hrtf/ears.mhr", 1);
    write_mhr("own/openal/hrtf/ears.mhr", 1);
    write_mhr("own/openal/hrtf/notes.txt", 1);
    expect_list("ears, ears #2, " BUILT_IN ", default-44100");
    open_with_hrtf(3);
    expect_hrtf("default-44100");
    open_with_hrtf(4);
    expect_hrtf("ears");
}

TEST(settings_choose_the_folders_and_the_first_hrtf) {
    use_folders();
    write_mhr("extra/a.mhr", 1), write_mhr("extra/b.mhr", 1), write_mhr("own/openal/hrtf/c.mhr", 1);
    setenv("FERRAL_HRTF_PATHS", "extra", 1);
    setenv("FERRAL_DEFAULT_HRTF", "B", 1);
    open_with_hrtf(0);
    expect_hrtf("b");
    expect_list("b, a, " BUILT_IN);
}

TEST(a_game_ships_hrtfs_in_the_folder_that_it_runs_in) {
    use_folders();
    write_mhr("default-48000.mhr", 1);
    copy(KEMAR, "other.sofa", -1);
    open_with_hrtf(0);
    expect_hrtf(BUILT_IN);
    write_mhr("game.mhr", 1), write_mhr("own/openal/hrtf/mine.mhr", 1);
    expect_list("game, mine, " BUILT_IN ", default-48000, other");
    open_with_hrtf(0);
    expect_hrtf("game");
}

TEST(a_game_may_name_another_folder_for_its_hrtfs) {
    use_folders();
    write_mhr("here.mhr", 1), write_mhr("extra/shipped.mhr", 1), write_mhr("own/openal/hrtf/mine.mhr", 1);
    setenv("ALSOFT_LOCAL_PATH", realpath("extra", scratch(4096)), 1);
    open_with_hrtf(0);
    expect_hrtf("shipped");
    expect_list("shipped, mine, " BUILT_IN);
}

TEST(a_relative_path_is_looked_for_beside_the_game_and_in_the_data_folders) {
    use_folders();
    EXPECT_EQ(system("mkdir own/extra all/extra"), 0);
    write_mhr("extra/c.mhr", 1), write_mhr("own/extra/b.mhr", 1), write_mhr("all/extra/a.mhr", 1);
    write_mhr("here.mhr", 1), write_mhr("own/openal/hrtf/usual.mhr", 1);
    setenv("FERRAL_HRTF_PATHS", "extra, ./extra, .", 1);
    open_with_hrtf(0);
    expect_list("here, c, b, a, " BUILT_IN);
}

TEST(a_damaged_or_oversized_file_is_skipped_with_its_cause) {
    use_folders();
    setenv("FERRAL_LOGFILE", "log", 1);
    write_mhr("whole", 3);
    copy("whole", "own/openal/hrtf/cut.mhr", 900);
    copy("whole", "own/openal/hrtf/empty.mhr", 0);
    copy("whole", "own/openal/hrtf/huge.mhr", -1);
    EXPECT_EQ(truncate("own/openal/hrtf/huge.mhr", 300 << 20), 0);
    copy(KEMAR, "own/openal/hrtf/half.sofa", 600000);
    write_mhr("own/openal/hrtf/newer.mhr", 7);
    EXPECT_EQ(mkfifo("own/openal/hrtf/pipe.mhr", 0600), 0);
    open_with_hrtf(0);
    expect_hrtf(BUILT_IN);
    expect_list(BUILT_IN);

    char *log = scratch(1 << 16);
    FILE *file = fopen("log", "r");
    EXPECT(fread(log, 1, (1 << 16) - 1, file));
    fclose(file);
    static const char *const causes[] = {"cut.mhr\": it is cut short", "empty.mhr\": it is empty",
                                         "huge.mhr\": it is too large", "half.sofa\": it is cut short",
                                         "newer.mhr\": it is of .mhr version 07"};
    for (int k = 0; k < COUNT(causes); k++) {
        in_case("%s", causes[k]);
        EXPECT(strstr(log, causes[k]));
    }
}
#endif
