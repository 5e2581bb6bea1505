/* A census: Alice's and Bob's share of each size. */
#include "report/outcome.h"
#include "report/sections.h"
#include "text/table.h"

static bool read_count(const json_t *size, const char *key, uint64_t *count)
{
    const json_t *value = json_object_get(size, key);
    const double number = member_number(size, key);
    if (!(number >= 0 && number < 0x1p63))
        return false;
    *count = json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
    return (double)*count == number;
}

static bool add_size(const json_t *size, table *grid, text *out)
{
    uint64_t n, cases, alice, bob;
    if (!read_count(size, "n", &n) || !read_count(size, "cases", &cases) ||
        !read_count(size, "alice", &alice) || !read_count(size, "bob", &bob) ||
        alice + bob != cases)
        return false;
    if (cases == 0)
        return true;
    const double share = 100 * (double)alice / (double)cases;
    text_format(out,
                "<span>n = %s</span><div class=\"track\">"
                "<i class=\"alice\" style=\"left:0;width:%.2f%%\"></i>"
                "<i class=\"bob\" style=\"right:0;width:%.2f%%\"></i></div>"
                "<span><span class=\"alice\">%.1f%%</span> / <span class=\"bob\">%.1f%%</span>"
                "</span>\n",
                format_count(n).chars, share, 100 - share, share, 100 - share);
    const uint64_t counts[] = {n, cases, alice, bob};
    for (size_t i = 0; i < PG_COUNT(counts); i++)
        table_add(grid, format_count(counts[i]).chars);
    table_add(grid, json_is_true(json_object_get(size, "exhaustive")) ? "all" : "some");
    return true;
}

pg_status census_section(json_t *document, draft *page, pg_error *error)
{
    text *out = &page->body;
    const json_t *sizes = json_object_get(document, "sizes");
    PG_TRY(outcome_add(document, page, error));
    if (json_array_size(sizes) == 0 && outcome_colour(document) == COLOUR_GOOD)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a census with some \"sizes\"");
    text_add(out, "<p>The share of permutations that <b class=\"alice\">Alice</b> and "
                  "<b class=\"bob\">Bob</b> win.</p>\n<div class=\"bars\">\n");
    table grid = TABLE_OF(0, "n", "Cases", "Alice", "Bob", "Counted");
    size_t done = 0;
    while (done < json_array_size(sizes) && add_size(json_array_get(sizes, done), &grid, out))
        done++;
    text_add(out, "</div>\n");
    table_finish_html(&grid, out);
    if (done < json_array_size(sizes))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "sizes[%zu]: expected \"n\", and counts of \"alice\" and \"bob\" that add "
                       "up to \"cases\"",
                       done);
    return PG_OK;
}
