/* One run of verify, check or fuzz: how it ended, who saw what, and the cases of each size. */
#include <string.h>

#include "report/outcome.h"
#include "report/sections.h"
#include "text/table.h"

static void add_facts(const json_t *report, text *out)
{
    const json_t *program = json_object_get(report, "program");
    const json_t *fuzz = json_object_get(report, "fuzz");
    text_add(out, "<dl>\n");
    add_fact(out, "Cases passed", count_label(report, "cases").chars);
    add_fact(out, "Time taken", seconds_label(member_number(report, "seconds")).chars);
    add_fact(out, "Seed", member_string(report, "seed"));
    if (fuzz) {
        add_fact(out, "Runs", count_label(fuzz, "runs").chars);
        add_fact(out, "Edges covered", count_label(fuzz, "edges").chars);
    }
    if (strcmp(member_string(program, "entry"), "function") == 0)
        add_fact(out, "Checked", "only the function, through our driver");
    if (program) {
        add_fact(out, "Slowest batch",
                 seconds_label(member_number(program, "slowest_batch_seconds")).chars);
        add_fact(out, "Peak memory",
                 bytes_label(member_number(program, "peak_memory_bytes")).chars);
    }
    text_add(out, "</dl>\n");
}

/* Reads one count of each of the "sizes" of a report or of a subject into `cases`, by n. */
static pg_status read_sizes(const json_t *owner, const char *key, uint64_t cases[PG_MAX_N + 1],
                            pg_error *error)
{
    const json_t *sizes = json_object_get(owner, "sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        uint64_t n;
        PG_TRY(member_count(json_array_get(sizes, i), "n", PG_MAX_N, &n, error));
        PG_TRY(member_count(json_array_get(sizes, i), key, INT64_MAX, &cases[n], error));
    }
    return PG_OK;
}

/* What a run could have covered, and the cases that it had. */
typedef struct coverage {
    unsigned smallest;
    unsigned largest;
    uint64_t cases[PG_MAX_N + 1];
    bool exhaustive[PG_MAX_N + 1];
} coverage;

/* Two cells of a row: a box for each size, and the total. */
static void add_boxes(const coverage *run, const uint64_t seen[PG_MAX_N + 1], text *out)
{
    uint64_t total = 0;
    text_add(out, "<div class=\"sizes\">");
    for (unsigned n = run->smallest; n <= run->largest; n++) {
        const bool all = run->exhaustive[n] && seen[n] >= run->cases[n];
        text_format(out, "<i class=\"%s\" title=\"%s of %s\">%u</i>",
                    seen[n] == 0 ? "none"
                    : all        ? "all"
                                 : "some",
                    format_count(seen[n]).chars, format_count(run->cases[n]).chars, n);
        total += seen[n];
    }
    text_add(out, "</div>");
    add_element(out, "span", format_count(total).chars);
}

static pg_status add_subject(const json_t *who, const coverage *run, text *out, pg_error *error)
{
    uint64_t seen[PG_MAX_N + 1] = {0};
    PG_TRY(read_sizes(who, "cases", seen, error));
    text_add(out, "<span>");
    text_add_html(out, member_string(who, "name"));
    text_add(out, "<small>");
    if (strcmp(member_string(who, "isa"), "best") != 0) {
        text_add(out, " ");
        text_add_markup(out, member_string(who, "isa"));
    }
    if (json_object_get(who, "threads"))
        text_format(out, " on %s threads", count_label(who, "threads").chars);
    text_add(out, json_is_true(json_object_get(who, "sanitized")) ? " sanitized" : "");
    text_add(out, "</small></span>");
    add_boxes(run, seen, out);
    return PG_OK;
}

static bool anyone_saw_a_case(const json_t *subjects)
{
    for (size_t i = 0; i < json_array_size(subjects); i++)
        if (member_number(json_array_get(subjects, i), "cases") > 0)
            return true;
    return false;
}

/* A solution is drawn over the judge's sizes, and solvers over all of ours. */
static pg_status read_coverage(const json_t *report, coverage *run, pg_error *error)
{
    const bool of_solution = json_object_get(report, "program") != NULL;
    *run = (coverage){of_solution ? PG_JUDGE_MIN_N : 1, of_solution ? PG_JUDGE_MAX_N : PG_MAX_N};
    PG_TRY(read_sizes(report, "cases", run->cases, error));
    const json_t *sizes = json_object_get(report, "sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const unsigned n = (unsigned)member_number(json_array_get(sizes, i), "n");
        run->exhaustive[n] = json_is_true(json_object_get(json_array_get(sizes, i), "exhaustive"));
        run->smallest = n < run->smallest ? n : run->smallest;
        run->largest = n > run->largest ? n : run->largest;
    }
    return PG_OK;
}

/* Adds the row of the cases on which two independent solvers agreed, and warns of the rest. */
static pg_status add_cross_checks(const json_t *report, const coverage *run, draft *page,
                                  pg_error *error)
{
    uint64_t crossed[PG_MAX_N + 1] = {0}, alone = 0;
    PG_TRY(read_sizes(report, "cross_checked", crossed, error));
    text_add(&page->body, "<b>Cross-checked</b>");
    add_boxes(run, crossed, &page->body);
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        alone += run->cases[n] > crossed[n] ? run->cases[n] - crossed[n] : 0;
    if (alone > 0)
        call_attention(page, COLOUR_UNSURE,
                       "no independent check: %s of %s cases were not answered by two solvers that "
                       "share no game logic",
                       format_count(alone).chars, count_label(report, "cases").chars);
    return PG_OK;
}

static void describe_gaps(const json_t *report, const coverage *run, text *words)
{
    unsigned first_gap = run->smallest, largest = run->largest;
    while (first_gap < run->largest && run->exhaustive[first_gap])
        first_gap++;
    while (largest > 0 && run->cases[largest] == 0)
        largest--;
    if (first_gap <= largest)
        text_format(words, "From n = %u to %u, not every case was run. ", first_gap, largest);
    if (largest < run->largest)
        text_format(words, "No case above n = %u was run. ", largest);
    if (member_number(json_object_get(report, "program"), "full_batches") == 0 &&
        !json_object_get(report, "fuzz") && outcome_colour(report) == COLOUR_GOOD)
        text_format(words, "The time limit was not tested, as no batch had %d cases of n = %d.",
                    PG_JUDGE_MAX_CASES, PG_JUDGE_MAX_N);
}

static void add_gaps(const json_t *report, const coverage *run, text *out)
{
    text words = {0}, families = {0};
    describe_gaps(report, run, &words);
    const json_t *names = json_object_get(report, "families");
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++)
        text_format(&families, "%s%s", i > 0 ? ", " : "",
                    json_string_value(json_array_get(names, i)));
    text_add(out, "<dl>\n");
    add_fact(out, "Not covered", text_string(&words));
    add_fact(out, "Families drawn", text_string(&families));
    text_add(out, "</dl>\n");
    text_free(&families);
    text_free(&words);
}

static pg_status add_subjects(const json_t *report, draft *page, pg_error *error)
{
    const json_t *subjects = json_object_get(report, "subjects");
    coverage run;
    PG_TRY(read_coverage(report, &run, error));
    text_add(&page->body, "<h3>What was covered</h3>\n");
    add_gaps(report, &run, &page->body);
    text_add(&page->body,
             "<p>Each box is one size n. Its colour shows whether <span class=\"all\">every</span> "
             "case of that size was run, <span class=\"some\">some</span> or "
             "<span class=\"none\">none</span>. The total is on the right.</p>\n"
             "<div class=\"bars named coverage\">\n");
    if (strcmp(member_string(report, "command"), "verify") == 0)
        PG_TRY(add_cross_checks(report, &run, page, error));
    for (size_t i = 0; i < json_array_size(subjects); i++) {
        const json_t *who = json_array_get(subjects, i);
        PG_TRY(add_subject(who, &run, &page->body, error));
        if (member_number(who, "cases") == 0 && outcome_colour(report) == COLOUR_GOOD)
            call_attention(page, COLOUR_UNSURE, "%s saw no case", member_string(who, "name"));
    }
    text_add(&page->body, "</div>\n");
    if (strcmp(member_string(report, "command"), "check") == 0 && json_array_size(subjects) > 1)
        text_add(&page->body,
                 "<p>The first row is our solver, which gave the right answers.</p>\n");
    return PG_OK;
}

static void add_sizes(const json_t *sizes, text *out)
{
    table grid = TABLE_OF(0, "n", "Cases", "Alice", "Bob", "Distinct");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const json_t *size = json_array_get(sizes, i);
        static const char *const counts[] = {"n", "cases", "alice", "bob"};
        for (size_t k = 0; k < PG_COUNT(counts); k++)
            table_add(&grid, count_label(size, counts[k]).chars);
        if (json_is_true(json_object_get(size, "exhaustive")))
            table_add(&grid, "every one");
        else
            table_format(&grid, "at most %s", count_label(size, "distinct_at_most").chars);
    }
    text_add(out, "<details><summary>The cases of each size</summary>\n");
    table_finish_html(&grid, out);
    text_add(out, "</details>\n");
}

static void add_inputs(const json_t *files, text *out)
{
    table grid = TABLE_OF(1 << 0 | 1 << 2, "Input", "Cases", "Result");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        table_add(&grid, member_string(file, "file"));
        table_add(&grid, count_label(file, "cases").chars);
        table_add(&grid, member_string(file, "result"));
    }
    table_finish_html(&grid, out);
}

pg_status run_section(json_t *document, draft *page, pg_error *error)
{
    PG_TRY(outcome_add(document, page, error));
    const json_t *shard = json_object_get(document, "shard");
    if (member_number(shard, "count") > 1)
        call_attention(page, COLOUR_UNSURE, "only shard %s of %s; 'permgame merge' joins them",
                       count_label(shard, "index").chars, count_label(shard, "count").chars);
    add_facts(document, &page->body);

    const json_t *inputs = json_object_get(document, "inputs");
    if (json_array_size(inputs) > 0)
        add_inputs(inputs, &page->body);
    if (anyone_saw_a_case(json_object_get(document, "subjects")))
        PG_TRY(add_subjects(document, page, error));
    const json_t *sizes = json_object_get(document, "sizes");
    if (json_array_size(sizes) > 0)
        add_sizes(sizes, &page->body);
    return PG_OK;
}
