/* What position.h does for one position, for a vector of cases at once, with a byte for each. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_LANES_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_LANES_H

#include "solvers/vector/columns.h"
#include "solvers/vector/gambit/rule.h"

#define pg_lanes_survey KERNEL(pg_lanes_survey)
#define pg_lanes_shrink KERNEL(pg_lanes_shrink)

/* By case. */
typedef struct lanes_survey {
    uint16_t triples[VECTOR_BITS]; /* these two grow with the number of such patterns, from 0 */
    uint16_t quads[VECTOR_BITS];
    uint8_t idle[VECTOR_BITS]; /* the entries that invert with nothing */
} lanes_survey;

void pg_lanes_survey(const columns *cases, lanes_survey *found);

/* Deletes from each case that many idle entries, which it must have, and then K. */
void pg_lanes_shrink(columns *cases, unsigned idle, gambit test);

#endif
