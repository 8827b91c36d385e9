// What Windows games do: keep alsoft.ini beside themselves, load the DLL under names of their own, and unload it.
#include "harness/harness.h"
#ifdef _WIN32
#include "real_time.h"
#include <process.h>
#include <windows.h>

static void copy_module(const char *module, const char *to) {
    char from[MAX_PATH];
    EXPECT(GetModuleFileNameA(GetModuleHandleA(module), from, sizeof from) && CopyFileA(from, to, TRUE));
}

// The test runs again as a copy of its program, in a folder of its own.
TEST(settings_are_read_from_beside_the_game) {
    if (GetModuleHandleA("game.exe")) {
        OPEN_DEVICE(NULL);
        EXPECT_EQ(int_of(device, ALC_FREQUENCY), 22050);
        play_to_the_end(tone(1000, 0.5, MS(100), RATE));
        return;
    }
    EXPECT(CreateDirectoryA("game", NULL));
    copy_module(NULL, "game\\game.exe");
    write_file("game\\alsoft.ini", "[general]\ndrivers = wave\nfrequency = 22050\n[wave]\nfile = game\\out.wav\n");
    EXPECT_EQ(_spawnl(_P_WAIT, "game\\game.exe", "game.exe", "settings_are_read_from_beside_the_game", NULL), 0);
    long size;
    EXPECT(!memcmp(read_file("game\\out.wav", &size), "RIFF", 4));
    EXPECT_ABOVE(size, 2205 * 2 * sizeof(int16_t));
}

#define FROM(library, function) ((__typeof__(&function))(void (*)(void))GetProcAddress(library, #function))

TEST(a_renamed_copy_plays_on_when_it_is_freed) {
    OPEN_LOOPBACK();
    ferral_only();
    setenv("ALSOFT_DRIVERS", "null", 1);
    copy_module("OpenAL32.dll", "soft_oal.dll");
    HMODULE library = LoadLibraryA(".\\soft_oal.dll");
    EXPECT(library);
    ALCdevice *opened = FROM(library, alcOpenDevice)(NULL);
    EXPECT(opened && FROM(library, alcCreateContext)(opened, NULL));
    LPALCGETINTEGER64VSOFT get = FROM(library, alcGetInteger64vSOFT);
    EXPECT(FreeLibrary(library));
    ALCint64SOFT nanoseconds = 0;
    EVENTUALLY((get(opened, ALC_DEVICE_CLOCK_SOFT, 1, &nanoseconds), nanoseconds > 200000000));
}
#endif
