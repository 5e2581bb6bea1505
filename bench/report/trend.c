#include "report/trend.h"

#include "report/html.h"

/* In the units of the view box. */
#define WIDTH 360
#define HEIGHT 140
#define LEFT 56
#define TOP 8
#define BOTTOM 118
#define MARGIN 12 /* between an end of the axis and its nearest point */
#define MOST_LABELS 12

#define LEAST_REACH 0.1 /* of the axis to either side, so that noise does not look like a jump */

typedef struct trend {
    const trend_point *points;
    size_t count;
    double low; /* the ends of the axis, in seconds */
    double high;
} trend;

double trend_change(const trend_point *points, size_t index)
{
    for (size_t before = index; points[index].timed && before > 0 && !points[before].barrier;)
        if (points[--before].timed)
            return 100 * (points[index].time.mean / points[before].time.mean - 1);
    return NAN;
}

static void fit_axis(trend *t)
{
    t->low = INFINITY;
    for (size_t i = 0; i < t->count; i++) {
        if (t->points[i].timed) {
            t->low = fmin(t->low, t->points[i].time.fastest);
            t->high = fmax(t->high, t->points[i].time.slowest);
        }
    }
    const double middle = (t->low + t->high) / 2;
    t->low = fmin(t->low, middle * (1 - LEAST_REACH));
    t->high = fmax(t->high, middle * (1 + LEAST_REACH));
}

static double place_x(const trend *t, size_t index)
{
    return LEFT + MARGIN + (WIDTH - LEFT - 2 * MARGIN) * (double)index / (double)(t->count - 1);
}

static double place_y(const trend *t, double seconds)
{
    return BOTTOM - (BOTTOM - TOP) * (seconds - t->low) / (t->high - t->low);
}

/* If not every number fits, those that are shown include the point that rose most. */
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
    size_t steepest = 0;
    for (size_t i = 1; i < t->count; i++)
        if (trend_change(t->points, i) > fmax(trend_change(t->points, steepest), 0))
            steepest = i;
    const size_t step = (t->count - 1) / MOST_LABELS + 1;
    for (size_t i = steepest % step; i < t->count; i += step)
        text_format(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%zu</text>\n",
                    place_x(t, i), HEIGHT - 4, i + 1);
}

static void add_barriers(const trend *t, text *out)
{
    for (size_t i = 1; i < t->count; i++) {
        if (!t->points[i].barrier)
            continue;
        text_format(out, "<path class=\"changed\" d=\"M%.1f %dV%d\">",
                    (place_x(t, i - 1) + place_x(t, i)) / 2, TOP, BOTTOM);
        add_element(out, "title", t->points[i].barrier);
        text_add(out, "</path>\n");
    }
}

static void add_points(const trend *t, text *out)
{
    text line = {0}, dots = {0};
    for (size_t i = 0; i < t->count; i++) {
        const spread *time = &t->points[i].time;
        if (!t->points[i].timed)
            continue;
        const double x = place_x(t, i), y = place_y(t, time->mean);
        text_format(out, "<path class=\"spread\" d=\"M%.1f %.1fV%.1f\"/>\n", x,
                    place_y(t, time->fastest), place_y(t, time->slowest));
        text_format(&line, "%.1f,%.1f ", x, y);
        text_format(&dots, "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/>\n", x, y);
    }
    text_format(out, "<polyline class=\"line\" points=\"%s\"/>\n%s", text_string(&line),
                text_string(&dots));
    text_free(&dots);
    text_free(&line);
}

void trend_write(const char *title, const trend_point *points, size_t count, text *out)
{
    trend t = {points, count};
    fit_axis(&t);
    if (count < 2 || !isfinite(t.low))
        return;
    text_format(out, "<svg class=\"trend\" role=\"img\" viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    add_element(out, "title", title);
    add_axes(&t, out);
    add_barriers(&t, out);
    add_points(&t, out);
    text_add(out, "</svg>\n");
}
