/* One thread's work: make a chunk's cases, run each subject on its share, and compare. */
#ifndef PERMGAME_VERIFY_WORKER_H
#define PERMGAME_VERIFY_WORKER_H

#include "verify/plan/plan.h"
#include "verify/report/tally.h"

/* The first thing that went wrong in a chunk. Who is to blame is settled later. */
typedef struct suspicion {
    verdict verdict; /* VERDICT_PASS for nothing */
    size_t position; /* of the case in the chunk; 0 if a program failed as a whole */
    size_t first;    /* the subject that answered the case first */
    pg_winner first_answer;
    size_t second; /* the one that contradicted it, or failed */
    bool by_facts; /* ... by its answers to related positions */
} suspicion;

/* Plain data, so that it can pass between the ranks of one build; `run` stays NULL there. */
typedef struct chunk_result {
    uint64_t number;
    pg_error error; /* if not PG_OK, the chunk was not finished */
    bool overdue;   /* the error is only that time ran out */
    tally tally;    /* of the cases before the suspicious one */
    suspicion suspicion;
    solution_result *run; /* what a suspicious program did; owned */
} chunk_result;

typedef struct worker worker;

/* All workers of a process should have the same sibling. */
pg_status worker_create(const plan *p, const pg_context *sibling, worker **created,
                        pg_error *error);
void worker_destroy(worker *w);

void worker_run(worker *w, uint64_t number, chunk_result *result);

/* Frees what the result owns. */
void chunk_result_release(chunk_result *result);

#endif
