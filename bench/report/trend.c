#include "report/trend.h"

#include <stdio.h>
#include <string.h>

#include "report/html.h"
#include "report/spread.h"

/* In the units of the view box. */
#define WIDTH 360
#define HEIGHT 140
#define LEFT 56
#define TOP 8
#define BOTTOM 118
#define MARGIN 26 /* between an end of the axis and its nearest run */
#define MIN_LABEL_GAP 56

#define LEAST_REACH 0.1 /* of the axis to either side, so that noise does not look like a cliff */
#define SHORT_COMMIT 7

typedef struct trend {
    const dated_run *runs;
    size_t count;
    const char *benchmark;
    double low; /* the ends of the axis, in seconds */
    double high;
} trend;

static const series *series_at(const trend *t, size_t run)
{
    return results_find(&t->runs[run].results, t->benchmark);
}

/* False if there are too few points for a trend. */
static bool fit_axis(trend *t)
{
    size_t points = 0;
    t->low = INFINITY;
    for (size_t i = 0; i < t->count; i++) {
        spread time;
        if (spread_of(series_at(t, i), &time)) {
            points++;
            t->low = fmin(t->low, time.fastest);
            t->high = fmax(t->high, time.slowest);
        }
    }
    const double middle = (t->low + t->high) / 2;
    t->low = fmin(t->low, middle * (1 - LEAST_REACH));
    t->high = fmax(t->high, middle * (1 + LEAST_REACH));
    return points >= 2;
}

static double place_x(const trend *t, size_t run)
{
    return LEFT + MARGIN + (WIDTH - LEFT - 2 * MARGIN) * (double)run / (double)(t->count - 1);
}

static double place_y(const trend *t, double seconds)
{
    return BOTTOM - (BOTTOM - TOP) * (seconds - t->low) / (t->high - t->low);
}

static void add_axes(const trend *t, text *out)
{
    const double ticks[] = {t->low, (t->low + t->high) / 2, t->high};
    for (size_t i = 0; i < PG_COUNT(ticks); i++) {
        const double y = place_y(t, ticks[i]);
        text_format(out,
                    "<path class=\"rule\" d=\"M%d %.1fH%d\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                    LEFT, y, WIDTH, LEFT - 5, y + 4, format_seconds(ticks[i]).chars);
    }
    double labelled = INFINITY; /* from the right, so that the newest always has its name */
    for (size_t i = t->count; i-- > 0;) {
        if (labelled - place_x(t, i) < MIN_LABEL_GAP)
            continue;
        labelled = place_x(t, i);
        char commit[SHORT_COMMIT + 1];
        snprintf(commit, sizeof commit, "%.*s", SHORT_COMMIT, t->runs[i].commit);
        text_format(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">", labelled, HEIGHT - 4);
        text_add_markup(out, commit);
        text_add(out, "</text>\n");
    }
}

/* Our label starts with a hash of the cases. */
static bool inputs_differ(const series *a, const series *b)
{
    return a && b && strncmp(a->label, LABEL_INPUT, strlen(LABEL_INPUT)) == 0 &&
           strncmp(a->label, b->label, strcspn(a->label, " ")) != 0;
}

static void add_changes(const trend *t, text *out)
{
    for (size_t i = 1; i < t->count; i++) {
        const text *changes = &t->runs[i].changes;
        if (changes->size == 0 && !inputs_differ(series_at(t, i - 1), series_at(t, i)))
            continue;
        text_format(out, "<path class=\"changed\" d=\"M%.1f %dV%d\">",
                    (place_x(t, i - 1) + place_x(t, i)) / 2, TOP, BOTTOM);
        add_element(out, "title", changes->size > 0 ? changes->bytes : "other cases");
        text_add(out, "</path>\n");
    }
}

static void add_points(const trend *t, text *out)
{
    spread time;
    for (size_t i = 0; i < t->count; i++)
        if (spread_of(series_at(t, i), &time))
            text_format(out, "<path class=\"spread\" d=\"M%.1f %.1fV%.1f\"/>\n", place_x(t, i),
                        place_y(t, time.fastest), place_y(t, time.slowest));
    text_add(out, "<polyline class=\"line\" points=\"");
    for (size_t i = 0; i < t->count; i++)
        if (spread_of(series_at(t, i), &time))
            text_format(out, "%.1f,%.1f ", place_x(t, i), place_y(t, time.mean));
    text_add(out, "\"/>\n");
    for (size_t i = 0; i < t->count; i++) {
        if (!spread_of(series_at(t, i), &time))
            continue;
        text_format(out, "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"><title>",
                    place_x(t, i), place_y(t, time.mean));
        text_add_markup(out, t->runs[i].commit);
        text_format(out, ": %s (%s to %s)</title></circle>\n", format_seconds(time.mean).chars,
                    format_seconds(time.fastest).chars, format_seconds(time.slowest).chars);
    }
}

void trend_write(const dated_run *runs, size_t count, const char *benchmark, text *out)
{
    trend t = {runs, count, benchmark};
    if (!fit_axis(&t))
        return;
    text_add(out, "<figure><figcaption><b>");
    text_add_html(out, benchmark);
    text_format(out, "</b></figcaption>\n<svg role=\"img\" viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    add_element(out, "title", benchmark);
    add_axes(&t, out);
    add_changes(&t, out);
    add_points(&t, out);
    text_add(out, "</svg></figure>\n");
}
