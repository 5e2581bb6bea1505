/* One process of a campaign, with a libFuzzer of its own, and what it shares with the others. */
#ifndef PERMGAME_FUZZ_COMMAND_FUZZER_H
#define PERMGAME_FUZZ_COMMAND_FUZZER_H

#include "fuzz/command/campaign.h"
#include "fuzz/command/server/channel.h"

#define ATTEMPT_TEXTS 6

/* An attempt, without pointers. It is kept whole, as it may never fail in this way again. */
typedef struct shared_failure {
    attempt fields; /* its pointers mean nothing in another process */
    pg_perm cases[GAMES_MAX_CASES];
    pg_winner expected[GAMES_MAX_CASES];
    pg_winner actual[GAMES_MAX_CASES];
    struct {
        size_t size;
        char bytes[2 * CHANNEL_OUTPUT_LIMIT];
    } texts[ATTEMPT_TEXTS];
} shared_failure;

/* Fills in an attempt that is {0} with what a fuzzer has shared. */
void shared_failure_take(const shared_failure *shared, attempt *failed);

/* Lies in shared memory, and starts as zeros. */
typedef struct campaign_state {
    campaign_totals totals;
    atomic_size_t next_start;
    atomic_size_t sampled;
    atomic_bool reached[EDGE_COUNT];  /* by an input that was kept */
    atomic_uchar highest[EDGE_COUNT]; /* the count that one case alone has given an edge */

    atomic_flag claimed; /* by the one fuzzer that may write `failure` or `error` */
    shared_failure failure;
    pg_error error;
    atomic_bool ended; /* one of those two is whole */
} campaign_state;

typedef struct fuzzer_plan {
    const campaign_settings *settings;
    campaign_state *state;
    unsigned number;
    const char *engine_folder; /* through which the libFuzzers share their inputs */
    const char *kept_folder;   /* gets the inputs that reach something new, or fail */
    const char *sample_folder; /* gets those and some others, if the settings ask for that */
} fuzzer_plan;

/* A process_request.function, for a fuzzer_plan. Exits with 0 unless libFuzzer fails. */
int fuzzer_main(void *plan);

#endif
