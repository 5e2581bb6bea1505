/* Line charts, as SVG that sits in a page or stands alone. */
#include <math.h>

#include "document/block.h"
#include "document/charts.h"

/* In the units of the view box, which is narrow so that its text stays legible on a phone. */
#define WIDTH 420
#define LEFT 72
#define RIGHT 414
#define TOP 12
#define MARGIN 24 /* between an end of the x axis and its nearest point */
#define LOW_PLOT 110
#define HIGH_PLOT 220
#define TEXT_ROW 20
#define CHARACTER_WIDTH 8.5

#define MOST_Y_STEPS 9
#define MOST_MARKERS 40 /* on a longer line, only the points that stand out get one */
#define LEGEND_COLUMNS 4
#define LEAST_REACH \
    0.1 /* of a linear axis to either side, so that noise does not look like a jump */

/* Okabe and Ito's palette, for readers who confuse red and green, with a darker yellow, and grey
 * for black. Shapes differ as well, for print. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#777777",
                                      "#d55e00", "#cc79a7", "#56b4e9", "#8c7a00"};
static const char *const shapes[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z",
                                     "m0-4l4 7h-8z"};

typedef struct drawing {
    const line_chart *plot;
    size_t first_x, last_x;
    double low, high; /* the ends of the y axis; powers of ten, if it is logarithmic */
    int y_steps;
    double bottom;
    text *out;
} drawing;

static bool has_value(const chart_point *point)
{
    return is_drawable(point->value);
}

static bool is_shown(const chart_point *point)
{
    return has_value(point) || point->outcome != OUTCOME_NONE;
}

static bool has_bar(const chart_point *point)
{
    return has_value(point) && is_drawable(point->low) && is_drawable(point->high);
}

/* Returns false if there is nothing to draw. */
static bool fit_axes(drawing *d)
{
    const line_chart *plot = d->plot;
    d->first_x = plot->size;
    d->low = INFINITY;
    for (size_t x = 0; x < plot->size; x++) {
        for (size_t i = 0; i < plot->count; i++) {
            const chart_point *point = &plot->lines[i].points[x];
            d->first_x = is_shown(point) && x < d->first_x ? x : d->first_x;
            d->last_x = is_shown(point) ? x : d->last_x;
            if (!has_value(point))
                continue;
            d->low = fmin(d->low, fmin(point->value, has_bar(point) ? point->low : HUGE_VAL));
            d->high = fmax(d->high, fmax(point->value, has_bar(point) ? point->high : 0));
        }
    }
    if (d->high == 0)
        return false;
    d->bottom = TOP + (plot->logarithmic ? HIGH_PLOT : LOW_PLOT);
    if (plot->logarithmic) {
        d->low = floor(log10(d->low));
        const double powers = fmax(1, ceil(log10(d->high)) - d->low);
        const double step = ceil(powers / MOST_Y_STEPS);
        d->y_steps = (int)ceil(powers / step);
        d->high = d->low + step * d->y_steps;
    } else {
        const double middle = (d->low + d->high) / 2;
        d->low = fmin(d->low, middle * (1 - LEAST_REACH));
        d->high = fmax(d->high, middle * (1 + LEAST_REACH));
        d->y_steps = 2;
    }
    return true;
}

static double place_x(const drawing *d, size_t x)
{
    const double span = (double)(d->last_x - d->first_x);
    const double share = span > 0 ? ((double)x - (double)d->first_x) / span : 0.5;
    return LEFT + MARGIN + (RIGHT - LEFT - 2 * MARGIN) * share;
}

static double place_y(const drawing *d, double value)
{
    const double y = d->plot->logarithmic ? log10(value) : value;
    return d->bottom - (d->bottom - TOP) * (y - d->low) / (d->high - d->low);
}

static double width_of(const char *words)
{
    return CHARACTER_WIDTH * (double)strlen(words);
}

/* Words that would pass the edge of the chart are drawn narrower. */
static void add_label(text *out, double x, double y, const char *anchor, const char *words)
{
    const double room = strcmp(anchor, "end") == 0     ? x
                        : strcmp(anchor, "start") == 0 ? WIDTH - x
                                                       : 2 * fmin(x, WIDTH - x);
    text_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", x, y, anchor);
    if (width_of(words) > room)
        text_format(out, " textLength=\"%.0f\" lengthAdjust=\"spacingAndGlyphs\"", room - 2);
    text_add(out, ">");
    text_add_markup(out, words);
    text_add(out, "</text>\n");
}

static void add_y_axis(const drawing *d)
{
    for (int step = 0; step <= d->y_steps; step++) {
        const double tick = d->low + (d->high - d->low) * step / d->y_steps;
        const double value = d->plot->logarithmic ? pow(10, tick) : tick, y = place_y(d, value);
        text_format(d->out, "<path class=\"rule\" d=\"M%d %.1fH%d\" stroke=\"#ddd\"/>\n", LEFT, y,
                    RIGHT);
        add_label(d->out, LEFT - 6, y + 4, "end", d->plot->format(value).chars);
    }
}

static pg_label x_label(const drawing *d, size_t x)
{
    return d->plot->x_labels ? d->plot->x_labels[x] : format_count(x);
}

/* Each x gets its label if there is room, and those of notable points go first. */
static void add_x_axis(const drawing *d)
{
    bool taken[WIDTH] = {false};
    for (int notable_only = 1; notable_only >= 0; notable_only--) {
        for (size_t x = d->first_x; x <= d->last_x; x++) {
            bool wanted = false;
            for (size_t i = 0; i < d->plot->count; i++) {
                const chart_point *point = &d->plot->lines[i].points[x];
                wanted |= notable_only ? point->notable || point->outcome : is_shown(point);
            }
            const double middle = place_x(d, x), half = width_of(x_label(d, x).chars) / 2 + 2;
            const size_t from = (size_t)fmax(0, middle - half);
            const size_t width = (size_t)fmin(WIDTH, middle + half) - from;
            if (!wanted || memchr(&taken[from], true, width))
                continue;
            memset(&taken[from], true, width);
            add_label(d->out, middle, d->bottom + TEXT_ROW, "middle", x_label(d, x).chars);
        }
    }
    add_label(d->out, (LEFT + RIGHT) / 2.0, d->bottom + 2 * TEXT_ROW - 2, "middle",
              d->plot->x_name);
}

/* What lies behind a line: the bars of its points, and its barriers. */
static void add_background(const drawing *d, const chart_line *line)
{
    text_add(d->out, "<path class=\"spread\" d=\"");
    for (size_t x = d->first_x; x <= d->last_x; x++)
        if (has_bar(&line->points[x]))
            text_format(d->out, "M%.1f %.1fV%.1f", place_x(d, x), place_y(d, line->points[x].low),
                        place_y(d, line->points[x].high));
    text_add(d->out, "\"/>\n");
    for (size_t x = d->first_x + 1; x <= d->last_x; x++) {
        if (!line->points[x].barrier)
            continue;
        text_format(d->out, "<path class=\"changed\" d=\"M%.1f %dV%.0f\">",
                    (place_x(d, x - 1) + place_x(d, x)) / 2, TOP, d->bottom);
        add_html_element(d->out, "title", line->points[x].barrier);
        text_add(d->out, "</path>\n");
    }
}

/* A point with an outcome gets a ring, or a cross on the x axis if it has no value. */
static void add_marker(const drawing *d, const chart_line *line, size_t x)
{
    const chart_point *point = &line->points[x];
    const char *shape = !has_value(point) ? "m-5-5l10 10m0-10l-10 10"
                        : point->outcome  ? "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"
                                          : shapes[line->style % PG_COUNT(shapes)];
    text_format(d->out, "<path d=\"M%.1f %.1f%s\"", place_x(d, x),
                has_value(point) ? place_y(d, point->value) : d->bottom, shape);
    if (point->outcome)
        text_format(d->out, " class=\"mark %s\"", outcome_class(point->outcome));
    text_add(d->out, "><title>");
    text_add_markup(d->out, x_label(d, x).chars);
    text_format(d->out, ": %s</title></path>\n",
                has_value(point) ? d->plot->format(point->value).chars : "no value");
}

static void add_line(const drawing *d, const chart_line *line)
{
    const char *ink = colours[line->style % PG_COUNT(colours)];
    add_background(d, line);
    text_format(d->out, "<g fill=\"%s\"><polyline fill=\"none\" stroke=\"%s\" ", ink, ink);
    text_add(d->out, "stroke-width=\"1.5\" points=\"");
    size_t count = 0;
    for (size_t x = d->first_x; x <= d->last_x; x++) {
        if (has_value(&line->points[x])) {
            text_format(d->out, "%.1f,%.1f ", place_x(d, x), place_y(d, line->points[x].value));
            count++;
        }
    }
    text_add(d->out, "\"/>\n");
    for (size_t x = d->first_x; x <= d->last_x; x++) {
        const chart_point *point = &line->points[x];
        if (is_shown(point) && (count <= MOST_MARKERS || point->notable || point->outcome))
            add_marker(d, line, x);
    }
    text_add(d->out, "</g>\n");
}

/* Returns the y below it. */
static double add_legend(const drawing *d)
{
    const chart_line *lines = d->plot->lines;
    size_t columns = LEGEND_COLUMNS;
    for (size_t i = 0; i < d->plot->count; i++)
        while (columns > 1 && lines[i].name &&
               (double)columns * (width_of(lines[i].name) + 16) > RIGHT - LEFT)
            columns--;
    double y = d->bottom + 2 * TEXT_ROW;
    for (size_t i = 0; i < d->plot->count && lines[i].name; i++) {
        const double x = LEFT + (double)(i % columns) * (RIGHT - LEFT) / (double)columns;
        y += i % columns == 0 ? TEXT_ROW : 0;
        text_format(d->out, "<path fill=\"%s\" d=\"M%.1f %.1f%s\"/>",
                    colours[lines[i].style % PG_COUNT(colours)], x + 4, y - 4,
                    shapes[lines[i].style % PG_COUNT(shapes)]);
        add_label(d->out, x + 12, y, "start", lines[i].name);
    }
    return y + 6;
}

/* `top` is the y at which the picture starts. Leaves the <svg> element open. */
static bool start_svg(const line_chart *plot, int top, text *out)
{
    CLEANUP(text_free) text body = {0};
    drawing d = {plot, .out = &body};
    if (!fit_axes(&d))
        return false;
    add_y_axis(&d);
    add_x_axis(&d);
    for (size_t i = 0; i < plot->count; i++)
        add_line(&d, &plot->lines[i]);
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"560\" viewBox=\"0 "
                "%d %d %.0f\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n",
                top, WIDTH, add_legend(&d) - top);
    add_html_element(out, "title", plot->title);
    text_format(out, "<rect class=\"paper\" y=\"%d\" width=\"100%%\" height=\"100%%\" ", top);
    text_format(out, "fill=\"#fff\"/>\n%s", text_string(&body));
    return true;
}

void document_lines(document *doc, const line_chart *plot)
{
    CLEANUP(text_free) text svg = {0};
    if (!start_svg(plot, 0, &svg))
        return;
    text *out = &document_add(doc, BLOCK_CHART)->words;
    text_add(out, "<figure class=\"plot\">");
    if (strcmp(plot->title, text_string(&doc->title)) != 0)
        add_html_element(out, "figcaption", plot->title);
    text_format(out, "%s</svg></figure>\n", text_string(&svg));
}

bool line_chart_write_svg(const line_chart *plot, text *out)
{
    if (!start_svg(plot, -TEXT_ROW, out))
        return false;
    text_add(out, "<g font-weight=\"bold\">");
    add_label(out, WIDTH / 2.0, -4, "middle", plot->title);
    text_add(out, "</g></svg>\n");
    return true;
}
