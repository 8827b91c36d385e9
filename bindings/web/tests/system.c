// What the C tests get from the system as WebAssembly. The linker sends their calls of these functions here.
#include "../../../ctests/harness/harness.h"
#include <pthread.h>
#include <unistd.h>

#pragma clang diagnostic ignored "-Wunused-parameter"

// ---- Where a test waits, a page would yield to its event loop, in which the library takes a turn.

void ferral_take_turn(void);
int __real_nanosleep(const struct timespec *time, struct timespec *left);

int __wrap_nanosleep(const struct timespec *time, struct timespec *left) {
    ferral_take_turn();
    return __real_nanosleep(time, left);
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    ferral_take_turn();
    return 0;
}

// ---- A test is skipped when it asks for what it cannot have under Node.js.

ALCdevice *__wrap_alcOpenDevice(const ALCchar *name) { skip("it needs a real device"); }

pid_t __wrap_fork(void) { skip("it needs a second process"); }

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    skip("it needs a second thread");
}

int __wrap_setenv(const char *name, const char *value, int replaces) { skip("it needs an environment variable"); }
