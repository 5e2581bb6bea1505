/* Timing a user's subject in a process of its own for each run, and checking all its answers. */
#ifndef PERMGAME_BENCH_TIMING_TIMER_H
#define PERMGAME_BENCH_TIMING_TIMER_H

#include "judge/attempt.h"

/* Starts as {0}, and may serve one subject after another. */
typedef struct run_timer {
    attempt last;
    bool wrong; /* the last failure was the subject's */
} run_timer;

/* `count` cases from `first` on. */
typedef struct timed_run {
    const subject *who;
    pg_draw first;
    size_t count;
} timed_run;

/* One case of the smallest size, whose time is nearly all start-up. */
timed_run startup_run(const subject *who);

/* Stores the CPU seconds of the run. Fails unless it has answers, and they are right. */
pg_status timer_run(run_timer *timer, const timed_run *run, double *seconds, pg_error *error);

/* The same, less the seconds of a start-up just before. */
pg_status timer_run_cases(run_timer *timer, const timed_run *run, double *seconds, pg_error *error);

/*
 * Sets run->count to a number of cases whose time stands out from the start-up, or to 0 if there is
 * none, and stores the seconds a case. If a program fails only on files past the judge's limit, the
 * count stays below that, and `remark` says so.
 */
pg_status timer_choose_count(run_timer *timer, timed_run *run, double *case_seconds, text *remark,
                             pg_error *error);

#endif
