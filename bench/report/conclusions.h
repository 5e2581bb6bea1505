/* What follows from benchmark results, in sentences. */
#ifndef PERMGAME_BENCH_REPORT_CONCLUSIONS_H
#define PERMGAME_BENCH_REPORT_CONCLUSIONS_H

#include "document/document.h"
#include "report/measurements.h"

/* Adds a section for each of the user's solutions, the fastest in each family, and the headline. */
void conclusions_add(const overview *timed, document *doc);

#endif
