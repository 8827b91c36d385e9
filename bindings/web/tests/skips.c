// Skips a C test when it asks for something that Node.js, or any page, cannot give it. The linker sends the calls here.
#include "../../../ctests/harness/harness.h"
#include <pthread.h>
#include <unistd.h>

#pragma clang diagnostic ignored "-Wunused-parameter"

ALCdevice *__wrap_alcOpenDevice(const ALCchar *name) { skip("it needs a real device"); }

pid_t __wrap_fork(void) { skip("it needs a second process"); }

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    skip("it needs a second thread");
}

int __wrap_setenv(const char *name, const char *value, int replaces) { skip("a page has no settings"); }
