// Levels for AL_FERRAL_geometry, in each of which the listener and the voices walk in circles.
#include "bench.h"

enum { CHUNKS_A_SIDE = 10, CHUNKS = 500, CHUNK = 16, TERRAIN_SIDE = 316 };
static const float PITCH = 8, HEIGHT = 3;

static World world;
// Three floats a point: three points a triangle, or two a box.
static float *points;
static int point_count, chunk_starts[CHUNKS + 1];
static ALuint meshes[CHUNKS];

static void add_point(float x, float y, float z) { memcpy(points + 3 * point_count++, (float[]){x, y, z}, sizeof(float[3])); }

static void add_quad(float corners[4][3]) {
    for (int i = 0; i < 6; i++) {
        const float *corner = corners[(int[]){0, 1, 2, 0, 2, 3}[i]];
        add_point(corner[0], corner[1], corner[2]);
    }
}

// As twelve triangles. With `turned`, x and z change places.
static void add_box(bool turned, float x0, float x1, float y0, float y1, float z0, float z1) {
    static const int sides[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    for (int side = 0; side < 6; side++) {
        float corners[4][3];
        for (int i = 0; i < 4; i++) {
            int bits = sides[side][i];
            corners[i][turned ? 2 : 0] = bits & 1 ? x1 : x0;
            corners[i][1] = bits & 2 ? y1 : y0;
            corners[i][turned ? 0 : 2] = bits & 4 ? z1 : z0;
        }
        add_quad(corners);
    }
}

// A square of rooms about the origin, with 2,000 triangles of clutter each, and a doorway in two walls of three.
static void make_rooms(int side) {
    for (int i = -side / 2; i <= side / 2; i++) {
        for (int j = -side / 2; j <= side / 2; j++) {
            float x = PITCH * ((float)i - 0.5f), z = PITCH * ((float)j - 0.5f);
            for (int turned = 0; turned < 2; turned++) {
                float across = turned ? z : x, along = turned ? x : z, door = along + 1 + 4.8f * (float)uniform();
                bool is_home = i == 0 && j == 0, is_outer = abs(turned ? j : i) == side / 2;
                if (is_home) door = -0.6f;
                add_box(turned, across - 0.1f, across + 0.1f, 0, HEIGHT, along, door);
                add_box(turned, across - 0.1f, across + 0.1f, is_home || (!is_outer && uniform() < 0.67) ? 2.1f : 0, HEIGHT, door, door + 1.2f);
                add_box(turned, across - 0.1f, across + 0.1f, 0, HEIGHT, door + 1.2f, along + PITCH);
            }
            if (i == side / 2 || j == side / 2) continue;
            add_box(false, x, x + PITCH, -0.2f, 0, z, z + PITCH);
            add_box(false, x, x + PITCH, HEIGHT, HEIGHT + 0.2f, z, z + PITCH);
            for (int thing = 0; thing < 158; thing++) {
                float u = x + 0.5f + 7 * (float)uniform(), v = z + 0.5f + 7 * (float)uniform(), y = thing % 3 ? 0.4f * (float)(thing % 3) : 2.6f;
                add_box(false, u, u + 0.2f, y, y + 0.2f, v, v + 0.2f);
            }
        }
    }
}

static float ground(float x, float z) { return 4 * sinf(x / 17) * cosf(z / 23) + 1.5f * sinf(x / 5 + z / 7); }

// Hills of 630 m a side, with a rock or a hut every 300 m².
static void make_terrain(void) {
    for (int i = 0; i < TERRAIN_SIDE * TERRAIN_SIDE; i++) {
        float x = (float)(2 * (i % TERRAIN_SIDE) - TERRAIN_SIDE), z = (float)(2 * (i / TERRAIN_SIDE) - TERRAIN_SIDE), corners[4][3];
        for (int k = 0; k < 4; k++) {
            corners[k][0] = x + (k == 1 || k == 2 ? 2 : 0);
            corners[k][2] = z + (k >= 2 ? 2 : 0);
            corners[k][1] = ground(corners[k][0], corners[k][2]);
        }
        add_quad(corners);
        float size = 1 + 4 * (float)uniform();
        if (uniform() < 4.0 / 300 && hypotf(x, z) > 10) add_box(false, x, x + size, -8, ground(x, z) + size, z, z + size);
    }
}

// Hills over caves.
static bool is_solid(int x, int y, int z) {
    float cave = sinf((float)x / 4.1f) + sinf((float)y / 2.3f + (float)x / 9) + sinf((float)z / 4.7f);
    return (float)y < ground((float)x, (float)z) - 0.5f && (y > -5 || cave < 1.2f);
}

// Each run of blocks along x is one box.
static void make_chunks(void) {
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        int left = CHUNK * (chunk % CHUNKS_A_SIDE - 5), back = CHUNK * (chunk / CHUNKS_A_SIDE % CHUNKS_A_SIDE - 5);
        int bottom = CHUNK * (chunk / (CHUNKS_A_SIDE * CHUNKS_A_SIDE) - 4) - 8;
        for (int row = 0; row < CHUNK * CHUNK; row++) {
            int y = bottom + row / CHUNK, z = back + row % CHUNK;
            for (int x = left; x < left + CHUNK; x++) {
                int start = x;
                while (x < left + CHUNK && is_solid(x, y, z)) x++;
                if (x == start) continue;
                add_point((float)start, (float)y, (float)z);
                add_point((float)x, (float)y + 1, (float)z + 1);
            }
        }
        chunk_starts[chunk + 1] = point_count;
    }
}

void prepare_world(World chosen) {
    world = chosen;
    points = malloc(sizeof(float[9]) * 2200000);
    if (world == TERRAIN) make_terrain();
    else if (world == VOXELS) make_chunks();
    else make_rooms(world == ROOMS ? 10 : 32);
}

// Leaves out so many of its last boxes, which are the highest.
static void fill_chunk(int chunk, int mined) {
    int count = (chunk_starts[chunk + 1] - chunk_starts[chunk]) / 2;
    api.alMeshBoxesFERRAL(meshes[chunk], points + 3 * chunk_starts[chunk], count > mined ? count - mined : 0);
}

void build_world(void) {
    api.alGenMeshesFERRAL(world == VOXELS ? CHUNKS : 2, meshes);
    if (world == VOXELS) {
        for (int chunk = 0; chunk < CHUNKS; chunk++) fill_chunk(chunk, 0);
        return;
    }
    api.alMeshTrianglesFERRAL(meshes[0], points, point_count, NULL, point_count / 3);
    if (world != TERRAIN) api.alMeshBoxesFERRAL(meshes[1], (float[]){-0.02f, 0, 0, 0.02f, 2.1f, 1.2f}, 1);
}

// The listener is number -1. The first 40 voices are within a room of it, and the others within five.
static void place_walker(int number, float seconds, float *position) {
    float spread = number < 0 ? 0 : number < 40 ? 1.5f : 4.5f, phase = 1.2f * seconds + (float)number;
    position[0] = PITCH * roundf(spread * sinf(12.9f * (float)number) * 0.99f) + 1.25f * cosf(phase) + sinf((float)number + 1);
    position[2] = PITCH * roundf(spread * sinf(78.2f * (float)number) * 0.99f) + 1.25f * sinf(phase);
    position[1] = 1.6f + (world == TERRAIN || world == VOXELS ? ground(position[0], position[2]) : 0);
}

void change_world(int block, float seconds, int voices) {
    float position[3];
    place_walker(-1, seconds, position);
    api.alListenerfv(AL_POSITION, position);
    for (int voice = 0; voice < voices; voice++) {
        place_walker(voice, seconds, position);
        api.alSource3f(source_of_voice(voice), AL_POSITION, position[0], position[1], position[2]);
    }
    if (!meshes[0] || world == TERRAIN) return;
    // Every chunk has its turn, and the one under the listener every twentieth.
    if (world == VOXELS) return fill_chunk(block % 20 ? block * 7 % CHUNKS : 455, 1 + block / 20 % 5);
    float angle = (float)M_PI_4 * (1 - cosf((float)M_PI * seconds)), c = cosf(angle), s = sinf(angle);
    api.alMeshfvFERRAL(meshes[1], AL_TRANSFORM_FERRAL, (float[]){c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, -PITCH / 2, 0, -0.6f, 1});
}
