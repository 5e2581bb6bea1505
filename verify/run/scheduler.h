/*
 * Hands out chunks, and takes their results back in order, however they arrive. So its totals are
 * always those of a first stretch of the plan, and its failure is the earliest.
 */
#ifndef PERMGAME_VERIFY_SCHEDULER_H
#define PERMGAME_VERIFY_SCHEDULER_H

#include <pthread.h>

#include "verify/plan/plan.h"
#include "verify/report/report.h"
#include "verify/run/chunk_result.h"

/* How many chunks may be handed out past one that is not back yet. */
#define SCHEDULER_WINDOW 16384

typedef enum action {
    ACTION_RUN,
    ACTION_WAIT, /* ask again shortly */
    ACTION_STOP,
} action;

typedef struct assignment {
    action action;
    uint64_t chunk;
} assignment;

/* Hands in the last result, if `done` is not NULL, and gets the next assignment. Thread-safe. */
typedef assignment exchange(void *user, chunk_result *done);

typedef struct scheduler {
    pthread_mutex_t lock;
    const plan *plan;
    report *report; /* its totals and its count of chunks grow */
    const char *checkpoint;

    /* These count the chunks of the shard alone. */
    uint64_t total;
    uint64_t required;
    uint64_t issued;
    uint64_t limit; /* none from here on is issued */
    uint64_t resumed_at;
    chunk_result *waiting[SCHEDULER_WINDOW];

    chunk_result *failed; /* the earliest, once all before it are in */
    pg_error trouble;
    uint32_t stalled; /* bit i, once the report warns that subject i has stalled */

    double started_at;
    double seconds; /* after which no more than the required chunks are handed out; or 0 */
    double saved_at;
    double earlier_seconds;
    uint64_t earlier_cases;
} scheduler;

/* Goes on from where the report stands. `checkpoint` may be NULL. */
pg_status scheduler_open(const plan *p, report *so_far, const char *checkpoint, scheduler **opened,
                         pg_error *error);

/* Its `user` is a scheduler. */
exchange scheduler_exchange;

/* When all threads have stopped: saves the checkpoint, and returns the first trouble, if any. */
pg_status scheduler_finish(scheduler *s, pg_error *error);

/* Accepts NULL. */
void scheduler_close(scheduler *s);

#endif
