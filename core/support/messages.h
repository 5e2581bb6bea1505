/* Results on stdout, messages on stderr, and the exit codes. */
#ifndef PERMGAME_SUPPORT_MESSAGES_H
#define PERMGAME_SUPPORT_MESSAGES_H

#include <stdio.h>

#include "support/options.h"

typedef enum exit_code {
    EXIT_PASS = 0,       /* done, and nothing found */
    EXIT_FINDING = 1,    /* a disagreement, a failing program, a regression */
    EXIT_USAGE = 2,      /* bad usage or input, or a request past a fixed limit */
    EXIT_NO_VERDICT = 3, /* out of memory, disk or time; nothing checked; too noisy */
    EXIT_SIGNAL = 128,   /* plus the number of the signal */
} exit_code;

/* Prints "permgame: MESSAGE" on stderr. */
void say(const char *format, ...) PG_PRINTF(1, 2);

/* The same for news of the work in hand and for warnings, which -q silences. */
void say_progress(const char *format, ...) PG_PRINTF(1, 2);

/* How much a command prints. Each level includes those before it. */
typedef enum detail_level {
    DETAIL_QUIET = -1, /* -q: findings and the verdict */
    DETAIL_NORMAL,
    DETAIL_VERBOSE, /* -v */
} detail_level;

/* The options -q and -v, as one of a command's tables, and what they ask for. */
extern const option detail_options[];
detail_level wanted_detail(void);

/* Prints the error and returns the exit code for it. */
int say_error(const pg_error *error);

/* Turns the line and column of an error into "FILE:LINE:COLUMN: " at the head of its message. */
void error_in_file(pg_error *error, const char *file);

/* Writes to stdout and flushes it. A reader that went away counts as an interruption. */
pg_status write_results(const void *bytes, size_t size, pg_error *error);

/* The last step of every command: `code`, unless stdout could not be written. */
int finish_results(int code);

/* Whether stdout is a terminal that has colours, and NO_COLOR is unset. */
bool stdout_takes_colour(void);

#endif
