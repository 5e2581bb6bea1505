/* The check of several solutions: a table in which each row opens on its finding. */
#include <string.h>

#include "report/finding.h"
#include "report/outcome.h"
#include "report/sections.h"

#define MOST_NAMED 5

static pg_status add_solution(const json_t *solution, text *out, pg_error *error)
{
    const char *name;
    const char *word;
    PG_TRY(unpack_json(solution, error, "{s:s, s:s}", "name", &name, "verdict", &word));
    const json_t *program = json_object_get(solution, "program");
    text_add(out, "<details class=\"solution\"><summary class=\"row\"><span>");
    text_add_html(out, name);
    text_format(out, "</span><span class=\"%s\">", colour_class(outcome_colour(solution)));
    add_element(out, "b", word);
    if (strcmp(member_string(program, "entry"), "function") == 0)
        text_add(out, " (function only)");
    text_add(out, "</span><span>");
    finding_write_brief(json_object_get(solution, "finding"), out);
    text_add(out, "</span>");
    add_element(out, "span", count_label(solution, "rank").chars);
    add_element(out, "span", seconds_label(member_number(program, "timed_seconds")).chars);
    add_element(out, "span", bytes_label(member_number(program, "peak_memory_bytes")).chars);
    if (finding_cause(json_object_get(solution, "finding"))[0])
        add_element(out, "small", finding_cause(json_object_get(solution, "finding")));
    text_add(out, "</summary>\n<div>\n");
    PG_TRY(outcome_write(solution, out, error));
    if (json_object_get(solution, "cases"))
        text_format(out, "<p>Cases passed: %s.</p>\n", count_label(solution, "cases").chars);
    text_add(out, "</div></details>\n");
    return PG_OK;
}

static bool fails(const json_t *solution)
{
    return outcome_colour(solution) == COLOUR_BAD;
}

static bool has_no_verdict(const json_t *solution)
{
    return outcome_colour(solution) == COLOUR_UNSURE;
}

static bool has_warning(const json_t *solution)
{
    return json_array_size(json_object_get(solution, "warnings")) > 0;
}

/* One item for all the solutions that `fit`, which names the first few. Returns how many do. */
static size_t call_attention_to(draft *page, const json_t *solutions, bool (*fit)(const json_t *),
                                colour gravity, const char *what)
{
    text names = {0};
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *one = json_array_get(solutions, i);
        if (fit(one) && count++ < MOST_NAMED)
            text_format(&names, "%s%s", count > 1 ? ", " : "", member_string(one, "name"));
    }
    if (count > 0)
        call_attention(page, gravity, "%s %zu of %zu solution%s: %s%s", what, count,
                       json_array_size(solutions), plural(json_array_size(solutions)),
                       text_string(&names), count > MOST_NAMED ? ", ..." : "");
    text_free(&names);
    return count;
}

static void add_left_out(const json_t *files, text *out)
{
    if (json_array_size(files) == 0)
        return;
    text_add(out, "<h3>Left out</h3>\n<ul>\n");
    for (size_t i = 0; i < json_array_size(files); i++) {
        text_add(out, "<li>");
        text_add_html(out, member_string(json_array_get(files, i), "name"));
        text_add(out, ": ");
        text_add_html(out, member_string(json_array_get(files, i), "reason"));
        text_add(out, "</li>\n");
    }
    text_add(out, "</ul>\n");
}

pg_status folder_section(json_t *document, draft *page, pg_error *error)
{
    const json_t *solutions = json_object_get(document, "solutions");
    PG_TRY(outcome_check(document, error));
    PG_TRY(unpack_json(document, error, "{s:[]}", "solutions"));
    text_add(&page->body, "<p>Open a row to see its finding. The time is the CPU time on two "
                          "batches that all the solutions get.</p>\n<div class=\"folder\">\n");
    add_row_headings(&page->body, (const char *const[]){"Solution", "Verdict", "Fails on", "Rank",
                                                        "Time", "Memory", NULL});
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const pg_status status = add_solution(json_array_get(solutions, i), &page->body, error);
        if (status != PG_OK) {
            pg_error_prefix(error, "solutions[%zu]: ", i);
            return status;
        }
    }
    text_add(&page->body, "</div>\n");
    add_left_out(json_object_get(document, "left_out"), &page->body);

    size_t not_passing = call_attention_to(page, solutions, fails, COLOUR_BAD, "a finding in");
    not_passing +=
        call_attention_to(page, solutions, has_no_verdict, COLOUR_UNSURE, "no verdict on");
    call_attention_to(page, solutions, has_warning, COLOUR_UNSURE, "a warning for");
    const json_t *left_out = json_object_get(document, "left_out");
    if (json_array_size(left_out) > 0)
        call_attention(page, COLOUR_UNSURE, "%zu left out: %s%s", json_array_size(left_out),
                       member_string(json_array_get(left_out, 0), "name"),
                       json_array_size(left_out) > 1 ? ", ..." : "");
    if (not_passing == 0 && outcome_colour(document) != COLOUR_GOOD) /* such as an interruption */
        call_attention(page, outcome_colour(document), "%s", member_string(document, "verdict"));
    return PG_OK;
}
