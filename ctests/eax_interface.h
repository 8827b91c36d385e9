// EAX as a game declares it. OpenAL's headers have none of this.
#pragma once
#include <AL/al.h>
#include <stdint.h>

typedef struct {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

#define BYTE_OF(digits, index) (uint8_t)((uint64_t)(digits) >> (56 - 8 * (index)))
#define GUID_OF(first, second, third, rest) \
    {first, second, third, {BYTE_OF(rest, 0), BYTE_OF(rest, 1), BYTE_OF(rest, 2), BYTE_OF(rest, 3), \
                            BYTE_OF(rest, 4), BYTE_OF(rest, 5), BYTE_OF(rest, 6), BYTE_OF(rest, 7)}}

typedef ALenum(AL_APIENTRY *EaxFunction)(const Guid *set, ALuint property, ALuint source, void *value, ALuint size);

// By version, from 1. The room of versions 1 to 3 is their listener, and that of the later ones is slot 0.
static const Guid EAX_ROOM[6] = {
    {0},
    GUID_OF(0x4a4e6fc1, 0xc341, 0x11d1, 0xb73a444553540000),
    GUID_OF(0x0306a6a8, 0xb224, 0x11d2, 0x99e50000e8d8c722),
    GUID_OF(0xa8fa6882, 0xb476, 0x11d3, 0xbdb900c0f02ddf87),
    GUID_OF(0xc4d79f1e, 0xf1ac, 0x436b, 0xa81da738e7045469),
    GUID_OF(0x91f9590f, 0xc388, 0x407a, 0x84b01bae0ef71abc),
};
static const Guid EAX_SOURCE[6] = {
    {0},
    GUID_OF(0x4a4e6fc0, 0xc341, 0x11d1, 0xb73a444553540000),
    GUID_OF(0x0306a6a7, 0xb224, 0x11d2, 0x99e50000e8d8c722),
    GUID_OF(0xa8fa6881, 0xb476, 0x11d3, 0xbdb900c0f02ddf87),
    GUID_OF(0x1b86b823, 0x22df, 0x4eae, 0x8b3c1278ce544227),
    GUID_OF(0x5edf82f0, 0x24a7, 0x4f38, 0x8e642f09ca05dee1),
};

#define EAX_DEFERRED 0x80000000u
enum { EAX_COMMIT, EAX_ALL };

// The ids from version 3 on.
enum { ROOM_ENVIRONMENT = 2, ROOM_SIZE = 3, ROOM_LEVEL = 5, ROOM_DECAY_TIME = 8, ROOM_MODULATION_DEPTH = 20 };
enum {
    SOURCE_DIRECT = 5, SOURCE_OBSTRUCTION = 9, SOURCE_OCCLUSION = 11, SOURCE_DOPPLER = 18, SOURCE_ROLLOFF = 19,
    SOURCE_AIR_ABSORPTION = 21, SOURCE_SENDS = 23, SOURCE_ACTIVE_SLOTS = 27,
};
enum { CONTEXT_DISTANCE_FACTOR = 3, CONTEXT_AIR_ABSORPTION = 4, CONTEXT_LAST_ERROR = 6 };
enum { SLOT_LOAD_EFFECT = 0x10002, SLOT_VOLUME = 0x10003 };
