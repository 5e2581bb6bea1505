/* A comparison: each change as a point on its interval, over the band of the threshold. */
#include "report/page.h"

#include <math.h>

#include "compare/comparison.h"

/* The percent at either end of a track. Past 100, an interval is cut off rather than shrink all. */
static double reach_of(const comparison *result)
{
    double reach = 2 * result->threshold;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        reach = fmax(reach, fmax(fabs(one->change), fmax(fabs(one->low), fabs(one->high))));
    return fmin(1.1 * reach, 100);
}

static void add_mark(text *out, const char *kind, double from, double to, double reach)
{
    if (!isfinite(from) || !isfinite(to))
        return;
    const double left = 50 + 50 * fmax(-1, fmin(1, from / reach));
    const double right = 50 + 50 * fmax(-1, fmin(1, to / reach));
    text_format(out, "<i class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\"></i>", kind, left,
                right - left);
}

static const char *class_of(row_status status)
{
    if (status >= ROW_SLOWER)
        return "bad";
    return status >= ROW_NOISY || status == ROW_ALLOWED ? "unsure"
           : status == ROW_FASTER                       ? "good"
                                                        : "";
}

static void add_intervals(const comparison *result, text *out)
{
    const double reach = reach_of(result);
    text_add(out, "<p>Left of the line is faster, and right is slower. The band is the threshold."
                  "</p>\n<div class=\"bars\">\n");
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        if (!isfinite(one->change))
            continue;
        add_element(out, "span", text_string(&one->name));
        text_format(out, "<div class=\"track %s\">", class_of(one->status));
        add_mark(out, "band", -result->threshold, result->threshold, reach);
        add_mark(out, "zero", 0, 0, reach);
        add_mark(out, "range", one->low, one->high, reach);
        add_mark(out, "point", one->change, one->change, reach);
        text_add(out, "</div>");
        add_element(out, "span", format_change(one->change).chars);
    }
    text_add(out, "</div>\n");
}

static void add_comparison(const comparison *result, text *out)
{
    static const char *const classes[] = {
        [EXIT_PASS] = "good", [EXIT_FINDING] = "bad", [EXIT_NO_VERDICT] = "unsure"};
    text_format(out, "<p><b class=\"%s\">", classes[comparison_exit_code(result)]);
    comparison_headline(result, out);
    text_add(out, "</b></p>\n");
    add_intervals(result, out);
    table grid = comparison_table(result);
    table_finish_html(&grid, out);

    text remarks = {0};
    comparison_remarks(result, &remarks);
    text_add(out, "<ul>\n");
    for (const char *remark = NULL; (remark = text_next_item(&remarks, remark));)
        add_element(out, "li", remark);
    text_add(out, "</ul>\n");
    out->failed |= remarks.failed;
    text_free(&remarks);
}

pg_status comparison_section(json_t *document, text *out, pg_error *error)
{
    comparison result;
    const pg_status status = comparison_read(document, &result, error);
    if (status == PG_OK)
        add_comparison(&result, out);
    comparison_free(&result);
    return status;
}
