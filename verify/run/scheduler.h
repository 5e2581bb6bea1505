/*
 * Hands out chunks, and takes their results back in order, however they arrive. So its totals are
 * always those of a first stretch of the plan, and its failure is the earliest.
 */
#ifndef PERMGAME_VERIFY_SCHEDULER_H
#define PERMGAME_VERIFY_SCHEDULER_H

#include <pthread.h>
#include <stdlib.h>

#include "judge/attempt.h"
#include "verify/plan/plan.h"
#include "verify/report/report.h"
#include "verify/report/tally.h"

/* How many chunks may be handed out past one that is not back yet. */
#define SCHEDULER_WINDOW 16384

#define NO_SUBJECT UINT8_MAX

/* The first thing that went wrong in a chunk. Among solvers, who is at fault is decided later. */
typedef struct failure {
    verdict verdict; /* VERDICT_PASS for nothing */
    size_t position; /* of the case in the chunk; 0 if a run gave no answers */
    size_t first;    /* the subject that answered the case first */
    pg_winner first_answer;
    size_t second;   /* the one that contradicted it, or gave no answers */
    bool by_facts;   /* it contradicted it by its answers to related positions */
    char detail[80]; /* how the pool of solvers ended, if that is all that was seen */
} failure;

/* A run that took far longer than expected, but kept to its limit. */
typedef struct stall {
    double seconds; /* 0 for none */
    size_t subject;
} stall;

/* What one thread hands in for one chunk. Plain data but for `attempt`, so that it can pass between
 * the processes of one build. */
typedef struct chunk_result {
    uint64_t number;
    pg_error error; /* if not PG_OK, the chunk was not finished */
    tally tally;    /* of the cases before the failure */
    failure failure;
    stall stall;
    attempt *attempt; /* the run that failed, if it gave no answers or was a solution's; owned */
} chunk_result;

/* Frees what the result owns. */
static inline void chunk_result_release(chunk_result *result)
{
    if (result->attempt)
        attempt_free(result->attempt);
    free(result->attempt);
    result->attempt = NULL;
}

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
