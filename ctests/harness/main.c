// Lists a file's tests, or runs one of them. The exit status is 0 for a pass, 77 for a skip.
#include "harness.h"
#include <stdarg.h>

static struct {
    const char *name;
    void (*body)(void);
} tests[1024];
static int test_count;
static char present_case[256];

// Chained, so that all can be freed and a leak checker sees only the library's leaks.
typedef union Allocation {
    union Allocation *previous;
    long double alignment;
} Allocation;
static Allocation *newest;

void add_test(const char *name, void (*body)(void)) {
    EXPECT(test_count < COUNT(tests));
    tests[test_count].name = name;
    tests[test_count++].body = body;
}

void *scratch(size_t bytes) {
    Allocation *allocation = calloc(1, sizeof *allocation + bytes);
    EXPECT(allocation);
    allocation->previous = __atomic_exchange_n(&newest, allocation, __ATOMIC_RELAXED);
    return allocation + 1;
}

void in_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(present_case, sizeof present_case, format, arguments);
    va_end(arguments);
}

void fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    // Some tests divert standard error, to see that the library prints nothing there.
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    printf(*present_case ? " (%s)\n" : "%s\n", present_case);
    exit(1);
}

void skip(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    close_loopback();
    exit(77);
}

void expect_between(const char *file, int line, const char *text, double value, double low, double high) {
    if (!(value >= low && value <= high))
        fail(file, line, "%s is %.10g, not from %.10g to %.10g", text, value, low, high);
}

void expect_near(const char *file, int line, const char *text, double value, double wanted, double tolerance) {
    if (value == wanted || fabs(value - wanted) <= tolerance) return;
    fail(file, line, "%s is %.10g, not %.10g within %g", text, value, wanted, tolerance);
}

static int run(void (*body)(void)) {
    body();
    close_loopback();
    while (newest) {
        Allocation *previous = newest->previous;
        free(newest);
        newest = previous;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        for (int i = 0; i < test_count; i++) puts(tests[i].name);
        return 0;
    }
    for (int i = 0; argc == 2 && i < test_count; i++)
        if (!strcmp(argv[1], tests[i].name)) return run(tests[i].body);
    fprintf(stderr, "usage: %s --list | TEST\n", argv[0]);
    return 2;
}
