/* One fuzzing run: several processes, each a libFuzzer of its own, with one corpus between them. */
#ifndef PERMGAME_FUZZ_CAMPAIGN_H
#define PERMGAME_FUZZ_CAMPAIGN_H

#include "fuzz/command/fuzzer.h"

typedef struct campaign_result {
    campaign_totals totals;
    double seconds;
    attempt failed; /* the first run that failed; its count is 0 if none did */
} campaign_result;

/*
 * Fuzzes until the time is up or an input fails. `result` starts as {0}, and holds what was done
 * even after an error or an interruption. The caller frees its `failed`.
 */
pg_status campaign_run(const campaign_settings *settings, campaign_result *result, pg_error *error);

#endif
