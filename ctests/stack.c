// Old 32-bit Linux games call with a stack that is aligned to 4 bytes, where compilers now expect 16.
#include "harness/harness.h"
#if defined(__i386__) && defined(__linux__)
#include "real_time.h"

// Calls a function of up to four words, with the stack `skew` bytes from where it should be.
__attribute__((naked)) static void call_skewed(__attribute__((unused)) int skew, __attribute__((unused)) void *function, ...) {
    __asm__("push %ebp; mov %esp, %ebp; and $-16, %esp; sub 8(%ebp), %esp;"
            "push 28(%ebp); push 24(%ebp); push 20(%ebp); push 16(%ebp); call *12(%ebp); leave; ret");
}

static int calls;

static ALsizei AL_APIENTRY check_the_stack(__attribute__((unused)) void *user, void *samples, ALsizei size) {
    EXPECT_EQ(((uintptr_t)__builtin_frame_address(0) + 8) % 16, 0);
    calls++;
    memset(samples, 0, (size_t)size);
    return size;
}

TEST(a_call_with_any_alignment_works_on_an_aligned_stack) {
    static float out[2 * 4800];
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = calling(AL_FORMAT_MONO16, check_the_stack, NULL);
    for (int skew = 0; skew < 16; skew += 4) {
        in_case("a skew of %d", skew);
        calls = 0;
        call_skewed(skew, alcRenderSamplesSOFT, device, out, 4800);
        call_skewed(skew, alcGetProcAddress(NULL, "alcRenderSamplesSOFT"), device, out, 4800);
        EXPECT_ABOVE(calls, 2);
        call_skewed(skew, alSourcefv, source, AL_POSITION, (float[]){1, 2, (float)skew});
        float position[3];
        call_skewed(skew, alGetSourcefv, source, AL_POSITION, position);
        EXPECT_EQ(position[2], skew);
    }
}
#endif
