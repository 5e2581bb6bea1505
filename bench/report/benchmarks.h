/* The report of benchmark results, ours or anyone's, whether they are fresh or stored. */
#ifndef PERMGAME_BENCH_REPORT_BENCHMARKS_H
#define PERMGAME_BENCH_REPORT_BENCHMARKS_H

#include "document/document.h"
#include "results/results.h"

void benchmarks_describe(const results *all, document *doc);

/* The chart of time against n alone. False if the results have none. */
bool benchmarks_write_svg(const results *all, text *out);

#endif
