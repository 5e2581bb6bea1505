#include "fuzz/target.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "io/encoding.h"
#include "text/text.h"

void fail_property(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("finding: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void show_cases(const pg_perm *cases, size_t count)
{
    const char *path = getenv("PERMGAME_FUZZ_SHOW");
    if (!path)
        return;
    CLEANUP(text_free) text shown = {0};
    text_add_cases(&shown, cases, count);
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text_string(&shown), file) != EOF && fclose(file) == 0);
}

static const char *volatile timed;

static void on_cpu_limit(__attribute__((unused)) int signal_number)
{
    const char *const parts[] = {"finding: time-limit: ", timed,
                                 " seems to be in an endless loop\n"};
    for (size_t i = 0; i < PG_COUNT(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    abort();
}

/* Unlike an engine's own timeout, this does not count time lost to a busy machine. */
void limit_cpu_time(const char *what, double seconds)
{
    if (!timed)
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_cpu_limit}, NULL);
    timed = what;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)seconds}, NULL);
}

void require_printable(const char *message)
{
    const size_t size = strlen(message);
    REQUIRE(size > 0);
    CLEANUP(free_pointer) uint32_t *characters = allocate(size, sizeof *characters);
    pg_conversion job = {PG_ENCODING_UTF8,        message,    size,
                         PG_ENCODING_CODE_POINTS, characters, size * sizeof *characters};
    REQUIRE(pg_convert(&job) == 0 && job.read == size);
    for (size_t i = 0; i < job.written / sizeof *characters; i++)
        if (!pg_is_printable(characters[i]))
            fail_property("character %zu of this message is not printable: %s", i + 1, message);
}
