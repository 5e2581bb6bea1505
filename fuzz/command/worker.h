/* One process that fuzzes a solution, and what it shares with the others and with their parent. */
#ifndef PERMGAME_FUZZ_COMMAND_WORKER_H
#define PERMGAME_FUZZ_COMMAND_WORKER_H

#include <stdatomic.h>

#include "fuzz/command/fork_server.h"
#include "fuzz/command/libfuzzer.h"
#include "fuzz/command/server/channel.h"
#include "fuzz/games.h"
#include "subject/subject.h"

typedef struct campaign_settings {
    libfuzzer engine;
    const subject *instrumented;
    const subject *judged; /* gets the input of an abandoned run */
    games_domain domain;
    uint64_t seed;
    double seconds; /* after the starting inputs, which always run */
    unsigned workers;
} campaign_settings;

typedef struct shared_text {
    size_t size;
    char bytes[2 * FORK_SERVER_OUTPUT];
} shared_text;

typedef struct shared_failure {
    games input;
    const subject *build;   /* the one that failed; a worker is a copy of its parent */
    process_result process; /* without its texts */
    shared_text output;
    shared_text stderr_text;
} shared_failure;

/* Lies in shared memory, and starts as zeros. */
typedef struct campaign_state {
    atomic_uint_fast64_t runs;
    atomic_uint_fast64_t abandoned_runs;
    atomic_uint_fast64_t edges;
    atomic_uint_fast64_t cases[PG_MAX_N + 1];
    atomic_uint_fast64_t alice[PG_MAX_N + 1];
    atomic_uint_fast64_t unsanitized[PG_MAX_N + 1];
    atomic_bool reached[COUNTER_COUNT];
    atomic_uchar highest[COUNTER_COUNT]; /* the count that one case alone has given an edge */

    atomic_flag claimed; /* by the one worker that may write `failure` or `error` */
    shared_failure failure;
    pg_error error;
    atomic_bool ended; /* one of those two is whole */
} campaign_state;

typedef struct worker_plan {
    const campaign_settings *settings;
    campaign_state *state;
    unsigned number;
    double deadline;
    const char *corpus; /* a directory */
} worker_plan;

/* A child_plan.function, for a worker_plan. Exits with 0 unless it is stopped or libFuzzer fails.
 */
int worker_main(void *plan);

#endif
