// Reading what the `wave` driver wrote.
#pragma once
#include "real_time.h"

static inline uint32_t field(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

// The floats of out.wav, whose header must agree with its length.
static inline Sound written(void) {
    long size;
    char *bytes = read_file("out.wav", &size), *data = bytes + 20 + field(bytes + 16);
    EXPECT(!memcmp(bytes, "RIFF", 4) && !memcmp(data, "data", 4) && bytes[34] == 32);
    EXPECT_EQ(field(bytes + 4), size - 8);
    EXPECT_EQ(field(data + 4), bytes + size - data - 8);
    Sound sound = silence((int)field(data + 4) / (4 * bytes[22]), bytes[22], (int)field(bytes + 24));
    memcpy(sound.samples, data + 8, field(data + 4));
    return sound;
}
