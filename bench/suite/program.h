/* Timing a user's program, with its start-up apart from its time per case. */
#ifndef PERMGAME_BENCH_SUITE_PROGRAM_H
#define PERMGAME_BENCH_SUITE_PROGRAM_H

#include "subject/solution.h"

/* Starts with only `program` set. */
typedef struct program_timer {
    solution program;
    solution_result last;
    bool wrong;        /* the last failure was the program's */
    size_t wrong_case; /* then its first wrong answer, or 0 if it gave no answers */
} program_timer;

/* Fails unless the program answers `count` cases from `first` on, and answers them rightly. */
pg_status program_run(program_timer *timer, pg_draw first, size_t count, pg_error *error);

/* The CPU seconds for one case of the smallest size. */
pg_status program_time_startup(program_timer *timer, double *seconds, pg_error *error);

/* The CPU seconds for `count` cases, less those of a start-up just before. */
pg_status program_time_cases(program_timer *timer, pg_draw first, size_t count, double *seconds,
                             pg_error *error);

/*
 * Finds a number of cases whose time stands out from the start-up: past the judge's limit, if the
 * program can take that, and with a message if not. Stores 0 if there is none.
 */
pg_status program_choose_count(program_timer *timer, pg_draw first, size_t *count, pg_error *error);

/* Appends why a run has no answers, and the end of its stderr, as one printable line. */
void describe_failure(const solution_result *result, text *out);

#endif
