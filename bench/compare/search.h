/* compare --search: looking for the legal file on which the new side loses most. */
#ifndef PERMGAME_BENCH_COMPARE_SEARCH_H
#define PERMGAME_BENCH_COMPARE_SEARCH_H

#include "compare/runs.h"

/*
 * After compare_runs(): adds the row run/search, with its saved file. Does nothing without
 * options->search_seconds, or if a side has failed already.
 */
pg_status search_worst_file(subject *const sides[SIDES], const method_options *options,
                            comparison *result, pg_error *error);

#endif
