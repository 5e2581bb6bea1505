/* One fuzzing run: several processes, each a libFuzzer of its own, with one corpus between them. */
#ifndef PERMGAME_FUZZ_CAMPAIGN_H
#define PERMGAME_FUZZ_CAMPAIGN_H

#include "fuzz/command/corpus.h"
#include "fuzz/command/fuzzer.h"

typedef struct campaign_result {
    campaign_totals totals;
    double seconds;
    corpus kept;    /* the starting inputs, those that reached something new, and one that failed */
    attempt failed; /* the first run that failed; its count is 0 if none did */
} campaign_result;

/*
 * Fuzzes until the time is up or an input fails. `result` starts as {0}, and holds what was done
 * even after an error or an interruption. The caller frees its `kept` and `failed`.
 */
pg_status campaign_run(const campaign_settings *settings, const corpus *starts,
                       campaign_result *result, pg_error *error);

#endif
