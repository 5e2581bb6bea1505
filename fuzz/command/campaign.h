/* One fuzzing run: several workers, each a libFuzzer of its own, with one corpus between them. */
#ifndef PERMGAME_FUZZ_COMMAND_CAMPAIGN_H
#define PERMGAME_FUZZ_COMMAND_CAMPAIGN_H

#include "fuzz/command/worker.h"

typedef struct campaign_result {
    uint64_t runs;
    uint64_t abandoned_runs; /* only the judged build answered these */
    uint64_t edges;
    uint64_t cases[PG_MAX_N + 1];       /* answered rightly, by size */
    uint64_t alice[PG_MAX_N + 1];       /* those that Alice wins */
    uint64_t unsanitized[PG_MAX_N + 1]; /* those of abandoned runs */
    double seconds;

    games failing; /* the first input that failed; its count is 0 if none did */
    const subject *failed_build;
    pg_winner answers[GAMES_MAX_CASES];
    run_result failure;
} campaign_result;

/*
 * Fuzzes until the time is up or an input fails. `result` starts as {0}, and holds what was done
 * even after an error or an interruption. The caller frees its `failure`.
 */
pg_status campaign_run(const campaign_settings *settings, campaign_result *result, pg_error *error);

#endif
