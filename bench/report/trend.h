/* One benchmark over several commits, as a small chart. */
#ifndef PERMGAME_BENCH_REPORT_TREND_H
#define PERMGAME_BENCH_REPORT_TREND_H

#include "report/spread.h"

typedef struct trend_point {
    bool timed;
    spread time;
    const char *barrier; /* why its time does not compare with the point before; or NULL */
} trend_point;

/* Appends an <svg>. The points are numbered from 1, and a table nearby must name their commits. */
void trend_write(const char *title, const trend_point *points, size_t count, text *out);

/* The percent by which a point's time is above the one before; NaN if they do not compare. */
double trend_change(const trend_point *points, size_t index);

#endif
