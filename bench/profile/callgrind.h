/* Running a program under Valgrind's callgrind. */
#ifndef PERMGAME_BENCH_CALLGRIND_H
#define PERMGAME_BENCH_CALLGRIND_H

#include "judge/judge.h"
#include "support/cases.h"

#define CALLGRIND_SLOWDOWN 100 /* what to multiply a time limit by */

/* Starts as {0}, but for the first three fields. */
typedef struct callgrind {
    const char *function; /* only what happens within it is counted; NULL for all */
    const char *left_out; /* a pattern of functions within which nothing is counted; or NULL */
    text *profile; /* unless NULL, caches and branches are simulated too, and this gets the file */
    const char **argv; /* the command to run in place of the program */
    text words;
    text directory; /* where each of its processes leaves its files */
} callgrind;

typedef struct instruction_count {
    uint64_t instructions;
    bool partial; /* the program forked, or became another, so this is not its total */
} instruction_count;

/* Sets `argv`. Call callgrind_finish() in any case. */
pg_status callgrind_prepare(callgrind *counter, const char *const *program, pg_error *error);

/* Reads the count and the profile, and removes the files. */
instruction_count callgrind_finish(callgrind *counter);

/* All of that for a solution, which the judge runs on `input` as judge_wrapped() says. */
pg_status callgrind_run(callgrind counter, judge *j, const case_list *input, attempt *a,
                        instruction_count *count, pg_error *error);

#endif
