/*
 * Linked into a copy of a program, to take its fault from the environment: PERMGAME_FAULT=N fails
 * call N, and N+ every later one of its kind too. The copy says "fault: FUNCTION" on stderr.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/faults/inject.h"

static void announce(const char *function)
{
    fprintf(stderr, "fault: %s\n", function + strlen("wrap_"));
}

static ssize_t write_stdout(__attribute__((unused)) void *cookie, const char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
        if (written < 0)
            break;
        done += (size_t)written;
    }
    return (ssize_t)done;
}

/* --wrap does not reach into shared libraries, so stdio is pointed at our calls. */
__attribute__((constructor)) static void arm_from_environment(void)
{
    const char *wanted = getenv("PERMGAME_FAULT");
    if (!wanted)
        return;
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stdout});
    char *end;
    const uint64_t call = strtoull(wanted, &end, 10);
    fault_arm((fault_plan){call, *end == '+', announce});
}
