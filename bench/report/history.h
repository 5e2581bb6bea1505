/* Benchmark results of several commits, put in order, with a trend for each benchmark. */
#ifndef PERMGAME_BENCH_REPORT_HISTORY_H
#define PERMGAME_BENCH_REPORT_HISTORY_H

#include "results/results.h"

/* One file of results, as a point in time. */
typedef struct dated_run {
    results results;
    const char *commit;
    text changes; /* how its machine and compiler differ from the run before; empty if not at all */
    /* The commit's date and count, the run's date, and its place among the operands. */
    int64_t order[4];

    /* Of its benchmarks, the one that fared worst against the run before; or NULL. */
    const char *worst;
    double change;
} dated_run;

/* Starts as {0}. */
typedef struct history {
    dated_run *runs;
    size_t count;
    bool several_commits;
} history;

/* Ignores any document but benchmark results that name their commit. */
pg_status history_add(history *past, json_t *document, pg_error *error);

/* Sorts the runs and appends their section, if they are of more than one commit. */
void history_write(history *past, text *out);

/* After that: whether the document is part of the section, and not its newest run. */
bool history_supersedes(const history *past, const json_t *document);

void history_free(history *past);

#endif
