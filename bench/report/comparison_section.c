/* A comparison: each change as a point on its interval, over the band of the threshold. */
#include <math.h>

#include "compare/comparison.h"
#include "profile/profile_rows.h"
#include "report/sections.h"

/* The percent at either end of a track. Past 100, an interval is cut off rather than shrink all. */
static double reach_of(const comparison *result)
{
    double reach = 2 * result->threshold;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        reach = fmax(reach, fmax(fabs(one->change), fmax(fabs(one->low), fabs(one->high))));
    return fmin(1.1 * reach, 100);
}

static const char *class_of(row_status status)
{
    if (status >= ROW_MORE_MEMORY)
        return "bad";
    return status >= ROW_NOISY || status == ROW_ALLOWED ? "unsure"
           : status == ROW_FASTER                       ? "good"
                                                        : "";
}

static void add_intervals(const comparison *result, text *out)
{
    const double reach = reach_of(result);
    text_add(out, "<p>Left of the line is faster, and right is slower. The band is the threshold."
                  "</p>\n<div class=\"bars named\">\n");
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        if (!isfinite(one->change))
            continue;
        text_add(out, "<span>");
        text_add_html(out, text_string(&one->name));
        text_format(out, "</span><div class=\"track %s\">", class_of(one->status));
        add_mark(out, "band", -result->threshold, result->threshold, reach);
        add_mark(out, "zero", 0, 0, reach);
        add_mark(out, "range", one->low, one->high, reach);
        add_mark(out, "point", one->change, one->change, reach);
        text_add(out, "</div>");
        add_element(out, "span", format_change(one->change).chars);
    }
    text_add(out, "</div>\n");
}

static void add_headline(const comparison *result, draft *page)
{
    static const colour colours[] = {
        [EXIT_PASS] = COLOUR_GOOD, [EXIT_FINDING] = COLOUR_BAD, [EXIT_NO_VERDICT] = COLOUR_UNSURE};
    const colour gravity = colours[comparison_exit_code(result)];
    text headline = {0};
    comparison_headline(result, &headline);
    text_format(&page->body, "<p class=\"%s\">", colour_class(gravity));
    add_element(&page->body, "b", text_string(&headline));
    text_add(&page->body, "</p>\n");
    if (gravity != COLOUR_GOOD)
        call_attention(page, gravity, "%s", text_string(&headline));
    text_free(&headline);
}

static void add_rows(const comparison *result, text *out)
{
    add_intervals(result, out);
    table grid = comparison_table(result);
    text_add(out, "<div class=\"named\">");
    table_finish_html(&grid, out);
    text_add(out, "</div>\n");

    text remarks = {0};
    comparison_remarks(result, &remarks);
    text_add(out, "<ul>\n");
    for (const char *remark = NULL; (remark = text_next_item(&remarks, remark));)
        add_element(out, "li", remark);
    text_add(out, "</ul>\n");
    text_free(&remarks);
}

pg_status comparison_section(json_t *document, draft *page, pg_error *error)
{
    comparison result;
    const pg_status status = comparison_read(document, &result, error);
    if (status == PG_OK) {
        add_headline(&result, page);
        add_rows(&result, &page->body);
        profile_write(document, PROFILE_HTML, &page->body);
    }
    comparison_free(&result);
    return status;
}
