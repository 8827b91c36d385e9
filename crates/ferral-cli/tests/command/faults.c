// Preloaded into the command: from change number FAULT_AT to the disk onwards, FAULT happens.
//   kill    the process dies, before that change
//   full    all that takes space fails
//   once    that one change fails
// With NO_LINKS set, there are no hard links, as on FAT.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fails(bool takes_space) {
    static int count;
    int at = atoi(getenv("FAULT_AT"));
    const char *fault = getenv("FAULT");
    if (++count < at) return false;
    if (!strcmp(fault, "kill")) raise(SIGKILL);
    bool is_full = !strcmp(fault, "full");
    errno = is_full ? ENOSPC : EIO;
    return is_full ? takes_space : count == at;
}

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

ssize_t write(int file, const void *bytes, size_t count) {
    return file > 2 && fails(true) ? -1 : REAL(write)(file, bytes, count);
}
int mkdir(const char *path, mode_t mode) { return fails(true) ? -1 : REAL(mkdir)(path, mode); }
int rename(const char *from, const char *to) { return fails(false) ? -1 : REAL(rename)(from, to); }
int unlink(const char *path) { return fails(false) ? -1 : REAL(unlink)(path); }
int rmdir(const char *path) { return fails(false) ? -1 : REAL(rmdir)(path); }
int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    errno = EPERM;
    return getenv("NO_LINKS") || fails(false) ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}
// These tests run the command hundreds of times, and no power is cut.
int fsync(int file) { return file < 0; }
