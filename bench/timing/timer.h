/*
 * Timing a user's subject as the judge would run it: a new process for each file of at most 100
 * cases. All its answers are checked.
 */
#ifndef PERMGAME_BENCH_TIMING_TIMER_H
#define PERMGAME_BENCH_TIMING_TIMER_H

#include "judge/attempt.h"
#include "results/statistics.h"

/* Starts as {0}, and may serve one subject after another. */
typedef struct run_timer {
    attempt last;
    bool wrong; /* the last failure was the subject's */
} run_timer;

/* Files of `count` cases. In a round every subject gets the same cases, and in the next new ones.
 */
typedef struct timed_files {
    const subject *who;
    pg_draw first;
    size_t count;
    bool with_startup; /* otherwise each round also times the start-up alone */
    pair_list rounds;  /* CPU seconds: `before` of the start-up, or 0, and `after` of the file */
    uint64_t memory;   /* the peak of any round, in bytes */
} timed_files;

/* One case of the smallest size, whose time is nearly all start-up. */
timed_files startup_files(const subject *who);

/* Times the next file. Fails unless it gets answers, and they are right. */
pg_status timer_add_round(run_timer *timer, timed_files *files, pg_error *error);

/*
 * Sets files->count to the judge's 100 cases, or to fewer if those would take too long, and times
 * the first round. Stores the seconds of a case.
 */
pg_status timer_choose_count(run_timer *timer, timed_files *files, double *case_seconds,
                             pg_error *error);

#endif
