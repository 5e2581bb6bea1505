/* One thread's work: make a chunk's cases, run each subject on its share, and compare. */
#ifndef PERMGAME_VERIFY_WORKER_H
#define PERMGAME_VERIFY_WORKER_H

#include <stdatomic.h>

#include "verify/report/tally.h"
#include "verify/run/attempt.h"

#define NO_SUBJECT UINT8_MAX

/* The first thing that went wrong in a chunk. Who is at fault is decided later. */
typedef struct failure {
    verdict verdict; /* VERDICT_PASS for nothing */
    size_t position; /* of the case in the chunk; 0 if a run gave no answers */
    size_t first;    /* the subject that answered the case first */
    pg_winner first_answer;
    size_t second; /* the one that contradicted it, or gave no answers */
    bool by_facts; /* it contradicted it by its answers to related positions */
} failure;

/* Plain data but for `attempt`, so that it can pass between the processes of one build. */
typedef struct chunk_result {
    uint64_t number;
    pg_error error; /* if not PG_OK, the chunk was not finished */
    bool overdue;   /* the error is only that time ran out */
    tally tally;    /* of the cases before the failure */
    failure failure;
    attempt *attempt; /* the run that failed, if it gave no answers or was a program's; owned */
} chunk_result;

typedef struct worker_options {
    session_options sessions; /* the workers of a process should have the same sibling */
    atomic_uint *running;     /* if not NULL, holds the subject that is at work, or NO_SUBJECT */
} worker_options;

typedef struct worker worker;

/* On failure *created is NULL. */
pg_status worker_create(const plan *p, const worker_options *options, worker **created,
                        pg_error *error);

/* Accepts NULL. */
void worker_destroy(worker *w);

void worker_run(worker *w, uint64_t number, chunk_result *result);

/* Runs one chunk with each run in a process of its own, where a crash or a hang is a failure. */
void worker_run_isolated(const plan *p, uint64_t number, chunk_result *result);

/* Frees what the result owns. */
void chunk_result_release(chunk_result *result);

#endif
