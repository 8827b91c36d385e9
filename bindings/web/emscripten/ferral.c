// What joins the library to an Emscripten program: its heap, its threads, its files, and the worklet's module.
// crates/ferral-io/src/os/page has the other side.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void *(*allocate)(size_t size, size_t alignment);
    void (*free)(void *);
    void (*lock)(void);
    void (*unlock)(void);
    size_t *(*thread_word)(void);
} Embedder;

void ferral_start(const Embedder *embedder);

static void *allocate(size_t size, size_t alignment) {
    // An allocator may align a small block no further than its size.
    if (alignment <= 8 && alignment <= size) return malloc(size);
    void *memory;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ? NULL : memory;
}

// In a program without threads, Emscripten's mutexes do nothing.
static pthread_mutex_t calls;

static void lock(void) { pthread_mutex_lock(&calls); }

static void unlock(void) { pthread_mutex_unlock(&calls); }

static size_t *thread_word(void) {
    static _Thread_local size_t word;
    return &word;
}

// Before the program's own constructors, which may open a device.
__attribute__((constructor(101))) static void start(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&calls, &attributes);

    static const Embedder embedder = {allocate, free, lock, unlock, thread_word};
    ferral_start(&embedder);
}

enum { NOT_REGULAR = INT32_MIN };

int ferral_file_open(const char *path, uint64_t *size) {
    struct stat about;
    if (stat(path, &about)) return -errno;
    if (!S_ISREG(about.st_mode)) return NOT_REGULAR;
    *size = about.st_size;
    int file = open(path, O_RDONLY);
    return file < 0 ? -errno : file;
}

ssize_t ferral_file_read(int file, void *bytes, size_t room, uint64_t offset) {
    ssize_t count = pread(file, bytes, room, offset);
    return count < 0 ? -errno : count;
}

// It travels inside the program, so that there is no other file to serve.
static const unsigned char mixer_module[] = {
#embed "mixer.wasm"
};

const unsigned char *ferral_mixer_module(void) { return mixer_module; }

size_t ferral_mixer_module_size(void) { return sizeof mixer_module; }
