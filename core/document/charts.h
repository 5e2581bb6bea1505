/* The chart blocks. Only the page draws them, so what they show must also be in words or a table.
 */
#ifndef PERMGAME_DOCUMENT_CHARTS_H
#define PERMGAME_DOCUMENT_CHARTS_H

#include "document/document.h"

/* Whether a chart can show it: above zero, and within all reason. */
static inline bool is_drawable(double value)
{
    return value > 1e-18 && value < 1e18;
}

/* All zeros for an x at which the line has no point. */
typedef struct chart_point {
    double value;
    double low, high;     /* the ends of a bar behind it, or 0 */
    const char *barrier;  /* why it does not compare with the point before; or NULL */
    outcome_kind outcome; /* marks it, even if it has no value */
    bool notable;         /* it is labelled before the others, if not all labels fit */
} chart_point;

typedef struct chart_line {
    const char *name;          /* for the legend; may be NULL if it is the only line */
    size_t style;              /* chooses its colour and its marker */
    const chart_point *points; /* by x */
} chart_line;

typedef pg_label value_format(double value);

typedef struct line_chart {
    const char *title;
    const char *x_name;
    const pg_label *x_labels; /* by x; NULL to show x itself */
    size_t size;              /* x runs from 0 to size - 1 */
    value_format *format;
    bool logarithmic;
    const chart_line *lines;
    size_t count;
} line_chart;

/* Adds nothing if no point has a value. */
void document_lines(document *doc, const line_chart *plot);

/* Appends the chart as a file of its own. False if no point has a value. */
bool line_chart_write_svg(const line_chart *plot, text *out);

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
void document_plots(document *doc, shown_input input);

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
