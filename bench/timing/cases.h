/* Drawing or reading the cases of a benchmark. */
#ifndef PERMGAME_BENCH_CASES_H
#define PERMGAME_BENCH_CASES_H

#include "system/error.h"

/* Fills `cases` with draws from `first` on. */
pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error);

/* Reads 1 to `most` cases in the judge's format. Free *cases even after a failure. */
pg_status read_cases(const char *path, size_t most, pg_perm **cases, size_t *count,
                     pg_error *error);

#endif
