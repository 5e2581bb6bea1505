/* What has been covered. Tallies add up, in any order, to the same total. */
#ifndef PERMGAME_VERIFY_TALLY_H
#define PERMGAME_VERIFY_TALLY_H

#include "judge/attempt.h"
#include "subject/references.h"

typedef struct size_tally {
    uint64_t cases;
    uint64_t alice;
    uint64_t ranked;  /* taken by rank, and so all different */
    uint64_t crossed; /* answered by two solvers or more; levels of one solver count as one */
    uint64_t facts;   /* tested against the facts that need no reference */
} size_tally;

typedef struct tally {
    size_tally sizes[PG_MAX_N + 1];
    uint64_t seen[MAX_SUBJECTS][PG_MAX_N + 1];
    uint64_t families; /* those that were drawn from, as in a request */
    uint64_t saved;    /* cases of earlier findings, which count nowhere else */

    /* Of an outside program. */
    uint64_t launches;
    uint64_t full_batches; /* launches with as many cases as the judge allows, and as large */
    double cpu_seconds;
    double slowest; /* the CPU seconds of one launch, and its limit */
    double slowest_limit;
    uint64_t peak_memory;

    /* The inputs of --raw that passed. */
    uint64_t raw_checked;   /* legal but for their layout, and answered rightly */
    uint64_t raw_malformed; /* the others, on which no answer is wrong */
} tally;

void tally_add(tally *total, const tally *part);
/* Counts the run of a solution, but not its cases. */
void tally_add_launch(tally *t, const attempt *launch);

/* Counts its cases up to any failure. Its subjects are the reference and the solution's two builds.
 */
void tally_add_passed(tally *t, const attempt *launch, bool passed_sanitized);

uint64_t tally_cases(const tally *t);
uint64_t tally_seen(const tally *t, size_t subject_index);

/* How many different cases of size n there are; UINT64_MAX for more than can be counted. */
uint64_t population(unsigned n, bool legal_only);

#endif
