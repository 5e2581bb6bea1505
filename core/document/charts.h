/* The chart blocks. Only the page draws them, so what they show must also be in words or a table.
 */
#ifndef PERMGAME_DOCUMENT_CHARTS_H
#define PERMGAME_DOCUMENT_CHARTS_H

#include "document/document.h"

/* A value and its interval. A number that is not finite is not drawn. */
typedef struct interval_row {
    const char *name;
    outcome_kind outcome;
    double low;
    double point;
    double high;
    pg_label value; /* shown at the right */
} interval_row;

typedef struct interval_chart {
    const char *caption; /* how to read it */
    double reach;        /* each track runs from -reach to reach, and cuts off what lies beyond */
    double band;         /* from -band to band it is shaded; may be 0 */
    size_t count;
    const interval_row *rows;
} interval_chart;

void document_intervals(document *doc, const interval_chart *plot);

/* A bar for each size n at which alice[n] + bob[n] is not 0, split between the two. */
void document_shares(document *doc, const uint64_t alice[PG_MAX_N + 1],
                     const uint64_t bob[PG_MAX_N + 1]);

/* The plots that document_cases() would give, without its words. */
void document_plots(document *doc, const shown_input *input);

/* The cases of each size that one solver or solution saw. */
typedef struct coverage_row {
    const char *name;
    uint64_t cases[PG_MAX_N + 1];
    uint64_t complete; /* bit n: those are all the cases of size n */
} coverage_row;

/* A box for each row and each size from `smallest` to `largest`. */
void document_coverage(document *doc, const coverage_row *rows, size_t count, unsigned smallest,
                       unsigned largest);

#endif
