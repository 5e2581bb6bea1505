/* Which benchmarks a run holds, made from the tables of solvers and families. */
#ifndef PERMGAME_BENCH_SUITE_CATALOG_H
#define PERMGAME_BENCH_SUITE_CATALOG_H

#include "support/values.h"
#include "text/list.h"

/* Bit i of a set stands for row i of its table. Whatever is 0 was not chosen, and has a default. */
typedef struct selection {
    uint64_t solvers;
    uint64_t families;
    size_range sizes;
    bool with_program; /* only what a judge's solution can be set beside */
} selection;

option_parser parse_solver_set; /* uint64_t */
option_parser parse_family_set; /* uint64_t */

bool selection_has(const selection *chosen, const pg_family *family, unsigned n);

/* Appends the names to a list. */
void catalog_list(const selection *chosen, text *names);

#endif
