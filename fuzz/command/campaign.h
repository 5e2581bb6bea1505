/* One fuzzing run: several processes, each a libFuzzer of its own, with one corpus between them. */
#ifndef PERMGAME_FUZZ_CAMPAIGN_H
#define PERMGAME_FUZZ_CAMPAIGN_H

#include <stdatomic.h>

#include "fuzz/command/corpus.h"
#include "fuzz/command/libfuzzer.h"
#include "judge/attempt.h"

typedef struct campaign_settings {
    libfuzzer engine;
    const subject *judged;
    const subject *instrumented;
    games_domain domain;
    bool raw;
    bool keeps_sample;
    const corpus *starts;
    size_t stored; /* how many of those, from the first on, came from the user's corpus */
    uint64_t seed;
    double seconds; /* after the starting inputs, which always run */
    unsigned fuzzers;
} campaign_settings;

typedef struct campaign_totals {
    atomic_uint_fast64_t runs;
    atomic_uint_fast64_t abandoned_runs; /* only the judged build answered these */
    atomic_uint_fast64_t edges;
    atomic_uint_fast64_t raw_checked; /* these two are as in a tally */
    atomic_uint_fast64_t raw_malformed;
    atomic_uint_fast64_t cases[PG_MAX_N + 1];    /* answered rightly, by size */
    atomic_uint_fast64_t alice[PG_MAX_N + 1];    /* those that Alice wins */
    atomic_uint_fast64_t ordinary[PG_MAX_N + 1]; /* those that each build answered */
    atomic_uint_fast64_t sanitized[PG_MAX_N + 1];
} campaign_totals;

typedef struct campaign_result {
    campaign_totals totals;
    double seconds;
    corpus kept;    /* the inputs that reached something new, and one that failed */
    corpus sample;  /* if it is asked for: those, and some of the others */
    attempt failed; /* the first run that failed; its verdict is a pass if none did */
} campaign_result;

/*
 * Fuzzes until the time is up or an input fails. `result` starts as {0}, and holds what was done
 * even after an error or an interruption. The caller frees its corpora and `failed`.
 */
pg_status campaign_run(const campaign_settings *settings, campaign_result *result, pg_error *error);

#endif
