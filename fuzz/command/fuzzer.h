/* One process that fuzzes a solution, and what it shares with the others and with their parent. */
#ifndef PERMGAME_FUZZ_FUZZER_H
#define PERMGAME_FUZZ_FUZZER_H

#include <stdatomic.h>

#include "fuzz/command/libfuzzer.h"
#include "fuzz/command/server/channel.h"
#include "fuzz/games.h"
#include "judge/attempt.h"

typedef struct campaign_settings {
    libfuzzer engine;
    const subject *judged;
    const subject *instrumented;
    games_domain domain;
    uint64_t seed;
    double seconds; /* after the starting inputs, which always run */
    unsigned fuzzers;
} campaign_settings;

typedef struct campaign_totals {
    atomic_uint_fast64_t runs;
    atomic_uint_fast64_t abandoned_runs; /* only the judged build answered these */
    atomic_uint_fast64_t edges;
    atomic_uint_fast64_t cases[PG_MAX_N + 1];       /* answered rightly, by size */
    atomic_uint_fast64_t alice[PG_MAX_N + 1];       /* those that Alice wins */
    atomic_uint_fast64_t unsanitized[PG_MAX_N + 1]; /* those of abandoned runs */
} campaign_totals;

#define RUN_TEXTS 5

/* An attempt, without pointers. It is kept whole, as it may never fail in this way again. */
typedef struct shared_failure {
    games input;
    attempt fields; /* its pointers mean nothing in another process */
    pg_winner expected[GAMES_MAX_CASES];
    pg_winner actual[GAMES_MAX_CASES];
    struct {
        size_t size;
        char bytes[2 * CHANNEL_OUTPUT_LIMIT];
    } texts[RUN_TEXTS];
} shared_failure;

/* Lies in shared memory, and starts as zeros. */
typedef struct campaign_state {
    campaign_totals totals;
    atomic_bool reached[COUNTER_COUNT];
    atomic_uchar highest[COUNTER_COUNT]; /* the count that one case alone has given an edge */

    atomic_flag claimed; /* by the one fuzzer that may write `failure` or `error` */
    shared_failure failure;
    pg_error error;
    atomic_bool ended; /* one of those two is whole */
} campaign_state;

typedef struct fuzzer_plan {
    const campaign_settings *settings;
    campaign_state *state;
    unsigned number;
    double deadline;
    const char *corpus; /* a directory */
} fuzzer_plan;

/* A process_request.function, for a fuzzer_plan. Exits with 0 unless libFuzzer fails. */
int fuzzer_main(void *plan);

/* Fills in an attempt that is {0} with what a fuzzer has shared. */
void shared_failure_take(const shared_failure *shared, attempt *failed);

#endif
