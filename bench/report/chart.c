#include "report/chart.h"

#include <math.h>
#include <string.h>

/* In the units of the view box, which is narrow so that its text stays legible on a phone. */
#define WIDTH 560
#define LEFT 76
#define RIGHT 544
#define TOP 44
#define BOTTOM 330
#define LEGEND_TOP 398
#define LEGEND_COLUMNS 4 /* at most */
#define CHARACTER_WIDTH 10
#define LEGEND_ROW 24
#define MIN_TICK_GAP 26
#define MAX_Y_TICKS 9

/* Okabe and Ito's palette, for readers who confuse red and green, with a darker yellow, and grey
 * for black. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#777777",
                                      "#d55e00", "#cc79a7", "#56b4e9", "#8c7a00"};

typedef struct axes {
    unsigned x_min;
    unsigned x_max;
    int y_min; /* powers of ten, if logarithmic */
    int y_max;
    int y_step;
    bool logarithmic;
} axes;

static axes fit_axes(const chart *plot)
{
    axes fit = {.logarithmic = plot->logarithmic};
    double least = INFINITY, most = 0;
    for (unsigned x = 1; x <= MATRIX_MAX_X; x++) {
        for (size_t i = 0; i < plot->values->count; i++) {
            const double value = plot->values->lines[i].values[x];
            if (value <= 0)
                continue;
            fit.x_min = fit.x_min ? fit.x_min : x;
            fit.x_max = x;
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    fit.y_min = fit.logarithmic && most > 0 ? (int)floor(log10(least)) : 0;
    fit.y_max = (int)ceil(fit.logarithmic && most > 0 ? log10(most) : fmin(most, 1e6));
    fit.y_max += fit.y_max == fit.y_min;
    fit.y_step = (fit.y_max - fit.y_min - 1) / MAX_Y_TICKS + 1;
    return fit;
}

static double place_x(const axes *fit, unsigned x)
{
    const double span = fit->x_max - fit->x_min;
    return LEFT + 12 + (RIGHT - LEFT - 24) * (span > 0 ? (x - fit->x_min) / span : 0.5);
}

static double place_y(const axes *fit, double value)
{
    const double y = fit->logarithmic ? log10(value) : value;
    return BOTTOM - (BOTTOM - TOP) * (y - fit->y_min) / (fit->y_max - fit->y_min);
}

/* Words that would pass the edge of the chart are drawn narrower. */
static void add_label(text *out, double x, double y, const char *anchor, const char *words)
{
    const double room = strcmp(anchor, "end") == 0     ? x
                        : strcmp(anchor, "start") == 0 ? WIDTH - x
                                                       : WIDTH;
    text_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", x, y, anchor);
    if (CHARACTER_WIDTH * (double)strlen(words) > room)
        text_format(out, " textLength=\"%.0f\" lengthAdjust=\"spacingAndGlyphs\"", room - 2);
    text_add(out, ">");
    text_add_markup(out, words);
    text_add(out, "</text>\n");
}

static void add_axes(const chart *plot, const axes *fit, text *out)
{
    for (int tick = fit->y_min; tick <= fit->y_max; tick += fit->y_step) {
        const double value = fit->logarithmic ? pow(10, tick) : tick;
        const double y = place_y(fit, value);
        text_format(out, "<path class=\"rule\" d=\"M%d %.1fH%d\" stroke=\"#ddd\"/>\n", LEFT, y,
                    RIGHT);
        add_label(out, LEFT - 6, y + 5, "end", plot->format(value).chars);
    }
    double last = -MIN_TICK_GAP;
    for (unsigned x = fit->x_min; x <= fit->x_max; x++) {
        if (!matrix_has_x(plot->values, x) || place_x(fit, x) - last < MIN_TICK_GAP)
            continue;
        last = place_x(fit, x);
        add_label(out, last, BOTTOM + 20, "middle", format_count(x).chars);
    }
    add_label(out, (LEFT + RIGHT) / 2.0, BOTTOM + 40, "middle", plot->values->x_name);
}

/* Shapes differ as well as colours, for print. */
static void add_marker(text *out, size_t line, double x, double y, const char *tip)
{
    static const char *const shapes[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z",
                                         "m0-5l5 9h-10z"};
    text_format(out, "<path d=\"M%.1f %.1f%s\"><title>", x, y, shapes[line % PG_COUNT(shapes)]);
    text_add_markup(out, tip);
    text_add(out, "</title></path>\n");
}

/* A solver keeps its colour and its marker from chart to chart. */
static size_t style_of(const matrix *values, size_t index)
{
    const pg_solver *solver = pg_solver_find(values->lines[index].name);
    size_t style = 0;
    while (pg_solver_at(style) != solver) /* any other line comes after the solvers */
        style++;
    for (size_t earlier = 0; !solver && earlier < index; earlier++)
        style += !pg_solver_find(values->lines[earlier].name);
    return style;
}

static size_t legend_columns(const matrix *values)
{
    size_t columns = LEGEND_COLUMNS;
    for (size_t i = 0; i < values->count; i++) {
        const size_t width = CHARACTER_WIDTH * (strlen(values->lines[i].name) + 3);
        while (columns > 1 && columns * width > RIGHT - LEFT)
            columns--;
    }
    return columns;
}

static void add_line(const chart *plot, const axes *fit, size_t index, text *out)
{
    const matrix_line *line = &plot->values->lines[index];
    const size_t style = style_of(plot->values, index);
    const char *colour = colours[style % PG_COUNT(colours)];
    text_format(out, "<g fill=\"%s\">\n<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" ",
                colour, colour);
    text_add(out, "points=\"");
    for (unsigned x = fit->x_min; x <= fit->x_max; x++)
        if (line->values[x] > 0)
            text_format(out, "%.1f,%.1f ", place_x(fit, x), place_y(fit, line->values[x]));
    text_add(out, "\"/>\n");
    for (unsigned x = fit->x_min; x <= fit->x_max; x++)
        if (line->values[x] > 0)
            add_marker(out, style, place_x(fit, x), place_y(fit, line->values[x]),
                       plot->format(line->values[x]).chars);

    const size_t columns = legend_columns(plot->values);
    const size_t legend_row = index / columns;
    const double x = LEFT + (double)(index % columns) * (RIGHT - LEFT) / (double)columns;
    const double y = LEGEND_TOP + (double)legend_row * LEGEND_ROW;
    add_marker(out, style, x + 5, y - 5, line->name);
    text_add(out, "</g>\n");
    add_label(out, x + 16, y, "start", line->name);
}

void chart_write(const chart *plot, text *out)
{
    const axes fit = fit_axes(plot);
    const size_t columns = legend_columns(plot->values);
    const size_t legend_rows = (plot->values->count + columns - 1) / columns;
    const size_t height = LEGEND_TOP + legend_rows * LEGEND_ROW - 10;
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" "
                "height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" "
                "font-size=\"14\" fill=\"#222\">\n<title>",
                WIDTH, height, WIDTH, height);
    text_add_markup(out, plot->title);
    text_add(out,
             "</title>\n<rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    text_add(out, "<g font-weight=\"bold\">");
    add_label(out, WIDTH / 2.0, 24, "middle", plot->title);
    text_add(out, "</g>\n");
    add_axes(plot, &fit, out);
    for (size_t i = 0; i < plot->values->count; i++)
        add_line(plot, &fit, i, out);
    text_add(out, "</svg>\n");
}
