/* Asking someone's solution of the judge's problem for its answers. */
#ifndef PERMGAME_SUBJECT_SOLUTION_H
#define PERMGAME_SUBJECT_SOLUTION_H

#include "process/process.h"

typedef struct solution {
    const char *const *argv;
    process_limits limits; /* an output limit of zero grows with the number of cases */
} solution;

typedef enum solution_outcome {
    SOLUTION_ANSWERED, /* rightly or wrongly */
    SOLUTION_BAD_OUTPUT,
    SOLUTION_CRASH,
    SOLUTION_TIME_LIMIT,
    SOLUTION_MEMORY_LIMIT,
    SOLUTION_OUTPUT_LIMIT,
} solution_outcome;

/* Starts as {0}, and may serve one run after another. */
typedef struct solution_result {
    solution_outcome outcome;
    text detail;        /* why there are no answers, as one printable line; otherwise empty */
    process_result run; /* the raw output, the end of stderr, the times and the memory */
} solution_result;

/*
 * Runs the program once, on all the cases in the judge's layout. `winners` is of use only after
 * SOLUTION_ANSWERED. Fails as process_run() does, and like it may be called from many threads.
 */
pg_status solution_run(const solution *program, const pg_perm *cases, size_t count,
                       pg_winner *winners, solution_result *result, pg_error *error);

void solution_result_free(solution_result *result);

/* "answered", "bad-output", "crash", "time-limit", "memory-limit" or "output-limit". */
const char *solution_outcome_name(solution_outcome outcome);

/*
 * Reads exactly `count` lines of "Alice" or "Bob" from any bytes. Blank lines, blanks around an
 * answer, CRLF and a byte-order mark are allowed. Otherwise returns false, and appends one
 * printable line to `detail`.
 */
bool solution_parse_output(const void *bytes, size_t size, pg_winner *winners, size_t count,
                           text *detail);

#endif
