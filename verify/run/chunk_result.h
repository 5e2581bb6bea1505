/* What one thread hands in for one chunk. */
#ifndef PERMGAME_VERIFY_CHUNK_RESULT_H
#define PERMGAME_VERIFY_CHUNK_RESULT_H

#include <stdlib.h>

#include "judge/attempt.h"
#include "verify/report/tally.h"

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

/* Plain data but for `attempt`, so that it can pass between the processes of one build. */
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

#endif
