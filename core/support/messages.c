#include "support/messages.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/interrupt.h"
#include "support/progress.h"

static bool quiet, verbose;

const option detail_options[] = {
    {"quiet", NULL, NULL, &quiet, "print only findings and the verdict", 'q'},
    {"verbose", NULL, NULL, &verbose, "print every table and detail too", 'v'},
    {0},
};

detail_level wanted_detail(void)
{
    return quiet ? DETAIL_QUIET : verbose ? DETAIL_VERBOSE : DETAIL_NORMAL;
}

PG_PRINTF(1, 0) static void say_list(const char *format, va_list arguments)
{
    progress_pause();
    fputs("permgame: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    progress_resume();
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void say_progress(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        say_list(format, arguments);
    va_end(arguments);
}

int say_error(const pg_error *error)
{
    progress_end();
    if (error->status == PG_INTERRUPTED) {
        const int signal_number = interrupt_signal();
        if (signal_number != SIGPIPE)
            say("interrupted");
        return EXIT_SIGNAL + (signal_number ? signal_number : SIGINT);
    }
    if (error->line != 0) /* the place comes first, where editors look for it */
        fprintf(stderr, "%s\n", error->message);
    else
        say("%s", error->message);
    const bool refused = error->status == PG_BAD_INPUT || error->status == PG_TOO_LARGE;
    return refused ? EXIT_USAGE : EXIT_NO_VERDICT;
}

void error_in_file(pg_error *error, const char *file)
{
    if (!error)
        return;
    /* A long path loses its start, to leave room for the cause. */
    const size_t room = sizeof error->message / 2 - 32;
    const size_t length = strlen(file);
    const char *dots = length > room ? "..." : "";
    file += length > room ? length - room : 0;
    if (error->line != 0)
        pg_error_prefix(error, "%s%s:%" PRIu64 ":%" PRIu64 ": ", dots, file, error->line,
                        error->column);
    else
        pg_error_prefix(error, "%s%s: ", dots, file);
}

pg_status write_results(const void *bytes, size_t size, pg_error *error)
{
    progress_pause();
    errno = 0;
    const bool written =
        fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0 && !ferror(stdout);
    const int code = errno;
    progress_resume();
    if (written)
        return PG_OK;
    clearerr(stdout); /* so that finish_results() does not report it again */
    if (code == EPIPE) {
        interrupt_record(SIGPIPE);
        return PG_FAIL(error, PG_INTERRUPTED, "the reader of stdout went away");
    }
    return PG_FAIL_ERRNO(error, PG_SYSTEM, code, "cannot write to stdout");
}

int finish_results(int code)
{
    progress_end();
    pg_error error;
    return write_results("", 0, &error) == PG_OK ? code : say_error(&error);
}

bool stdout_takes_colour(void)
{
    const char *refused = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    const bool plain = (refused && refused[0]) || (terminal && strcmp(terminal, "dumb") == 0);
    return !plain && isatty(STDOUT_FILENO);
}
