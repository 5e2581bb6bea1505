/* A comparison: each change as a point on its interval, over the band of the threshold. */
#include <math.h>
#include <stdlib.h>

#include "compare/comparison.h"
#include "process/words.h"
#include "profile/profile_rows.h"
#include "report/sections.h"
#include "report/trend.h"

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

/* The changes add up only if they are all of one benchmark. */
static bool has_trend(const comparison *result)
{
    const char *name = NULL;
    for (size_t i = 0; i < result->commit_count; i++) {
        const row *one = &result->commits[i].row;
        if (!isfinite(one->change))
            continue;
        if (one->quantity != QUANTITY_SECONDS || (name && strcmp(name, one->name.bytes) != 0))
            return false;
        name = one->name.bytes;
    }
    return name != NULL;
}

/* Each point is the one before times its commit's change. The first is the start of the range. */
static void add_trend(const comparison *result, text *out)
{
    trend_point *points = allocate(result->commit_count + 1, sizeof *points);
    double seconds = NAN;
    size_t working = 0; /* the point that the next commit was compared with */
    for (size_t i = 0; i < result->commit_count; i++) {
        const row *one = &result->commits[i].row;
        if (!is_time(seconds)) {
            seconds = one->values[OLD];
            points[working].time = (spread){seconds, seconds, seconds};
            points[working].timed = spread_is_drawable(&points[working].time);
        }
        const spread time = {seconds * (1 + one->change / 100), seconds * (1 + one->low / 100),
                             seconds * (1 + one->high / 100)};
        points[i + 1] = (trend_point){spread_is_drawable(&time), time};
        seconds = points[i + 1].timed ? time.mean : seconds;
        working = row_is_broken(one) ? working : i + 1;
    }
    text_add(
        out,
        "<p>The chart adds up those changes, and numbers the commits as the table does.</p>\n");
    trend_write("The time of a run at each commit", points, result->commit_count + 1, out);
    free(points);
}

static void add_commits(const comparison *result, text *out)
{
    text_add(out, "<p>Each commit is compared with the one before.</p>\n");
    if (has_trend(result))
        add_trend(result, out);
    table grid =
        TABLE_OF(1 << 0 | 1 << 1 | 1 << 4, "Commit", "Subject", "Change", "Interval", "Result");
    table_format(&grid, "1. %.*s", SHORT_HASH, result->sides[OLD]);
    WORDS_ADD(&grid.cells, "", "", "", "the start of the range");
    for (size_t i = 0; i < result->commit_count; i++) {
        const commit_row *one = &result->commits[i];
        table_format(&grid, "%zu. %.*s", i + 2, SHORT_HASH, text_string(&one->commit));
        WORDS_ADD(&grid.cells, text_string(&one->subject), format_change(one->row.change).chars,
                  row_interval(&one->row).chars, row_status_words(&one->row));
    }
    table_finish_html(&grid, out);
    text_add(out, "<h3>The whole range</h3>\n");
}

static void add_rows(const comparison *result, text *out)
{
    if (result->commit_count > 0)
        add_commits(result, out);
    add_intervals(result, out);
    table grid = comparison_table(result);
    table_finish_html(&grid, out);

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
