// The memory that the process has taken from malloc.
#pragma once
#include "harness/harness.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

// In bytes, or 0 where the C library does not say.
static inline double heap_in_use(void) {
#if defined __GLIBC__ && __GLIBC_MINOR__ >= 33
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}
