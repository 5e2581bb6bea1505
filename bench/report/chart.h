/* Line charts as SVG that stands alone or sits in a page. */
#ifndef PERMGAME_BENCH_REPORT_CHART_H
#define PERMGAME_BENCH_REPORT_CHART_H

#include "results/matrix.h"

typedef struct chart {
    const char *title;
    const matrix *values; /* with at least one value */
    value_format *format;
    bool logarithmic;
} chart;

void chart_write(const chart *plot, text *out);

#endif
