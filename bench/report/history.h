/* The report of benchmark results of several commits: a trend for each benchmark. */
#ifndef PERMGAME_BENCH_REPORT_HISTORY_H
#define PERMGAME_BENCH_REPORT_HISTORY_H

#include "document/document.h"
#include "results/results.h"

/*
 * If the results name more than one commit, gives the document a title and a section on those
 * that name any, and returns the newest. Otherwise returns NULL.
 */
const results *history_describe(const results *runs, size_t count, document *doc);

#endif
