#include "verify/report/report_tables.h"

#include <inttypes.h>

#include "text/table.h"

void report_table_of_inputs(const report *r, text *out)
{
    table grid = TABLE_OF(1U | 1U << 2, "file", "cases", "result");
    for (const report_input *input = r->inputs; input < r->inputs + r->input_count; input++) {
        table_add(&grid, input->file.bytes);
        table_add(&grid, format_count(input->cases).chars);
        table_format(&grid, "%s%s", input->result,
                     r->of_solution && !input->exact
                         ? " (not in the judge's exact layout or limits: rewritten for the program)"
                         : "");
    }
    table_finish_plain(&grid, out);
    text_add(out, "\n");
}

static void add_reach(const report *r, unsigned n, text *out)
{
    const size_tally *size = &r->tally.sizes[n];
    const uint64_t others = size->cases - size->ranked;
    if (report_is_exhaustive(r, n))
        text_add(out, r->legal_only ? "every legal one" : "every one");
    else if (size->ranked > 0)
        text_format(out, "%s of %s by rank", format_count(size->ranked).chars,
                    format_count(population(n, r->legal_only)).chars);
    if (others > 0 && size->ranked > 0)
        text_format(out, ", and %s random", format_count(others).chars);
    else if (others > 0)
        text_add(out, r->tally.families ? "random" : "given");
    if (size->ranked == 0 && report_distinct(r, n) < size->cases)
        text_format(out, ", at most %s different", format_count(report_distinct(r, n)).chars);

    if (report_is(r, "census"))
        text_format(out, "; %s solved again by %s", format_count(size->crossed).chars,
                    text_string(&r->subjects[1].name));
    else if (size->crossed < size->cases)
        text_format(out, "; %s by one solver and the facts",
                    format_count(size->cases - size->crossed).chars);
}

void report_table_of_sizes(const report *r, text *out)
{
    table grid = TABLE_OF(1U << 4, "n", "cases", "Alice", "Bob", "which");
    text cell = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const size_tally *size = &r->tally.sizes[n];
        if (size->cases == 0)
            continue;
        table_format(&grid, "%u", n);
        table_add(&grid, format_count(size->cases).chars);
        table_add(&grid, format_count(size->alice).chars);
        table_add(&grid, format_count(size->cases - size->alice).chars);
        add_reach(r, n, &cell);
        table_add_text(&grid, &cell);
    }
    text_free(&cell);
    table_finish_plain(&grid, out);
    text_add(out, "\n");
}

static void add_share(const report *r, size_t who, text *out)
{
    const uint64_t *seen = r->tally.seen[who];
    const size_tally *sizes = r->tally.sizes;
    for (unsigned n = 1, last; n <= PG_MAX_N; n = last + 1) {
        last = n;
        if (seen[n] == 0)
            continue;
        const bool all = seen[n] == sizes[n].cases;
        for (unsigned k = n; all && k <= PG_MAX_N && seen[k] == sizes[k].cases; k++)
            last = seen[k] > 0 ? k : last;
        while (!all && last < PG_MAX_N && seen[last + 1] == seen[n])
            last++;
        text_format(out, "%s%s%s at n=%u", out->size > 0 ? ", " : "",
                    all ? "all" : format_count(seen[n]).chars, !all && last > n ? " each" : "", n);
        if (last > n)
            text_format(out, "-%u", last);
    }
    if (out->size == 0)
        text_add(out, "none: they are too large for it");
}

void report_table_of_solvers(const report *r, text *out)
{
    table grid = TABLE_OF(1U | 1U << 2, "solver", "cases", "of the cases above");
    grid.wrap = true;
    text cell = {0};
    for (size_t who = 0; who < r->subject_count; who++) {
        subject_add_label(&cell, text_string(&r->subjects[who].name), &r->subjects[who].settings);
        table_add_text(&grid, &cell);
        table_add(&grid, format_count(tally_seen(&r->tally, who)).chars);
        add_share(r, who, &cell);
        table_add_text(&grid, &cell);
    }
    text_free(&cell);
    table_finish_plain(&grid, out);
    text_add(out, "\n");
}

void report_table_of_families(const report *r, text *out)
{
    table grid = {.columns = 2, .left = 3, .wrap = true};
    text names = {0};
    table_format(&grid, "Random cases, with seed %" PRIu64 ":", r->seed);
    for (size_t i = 0; i < pg_family_count(); i++)
        if (r->tally.families >> i & 1)
            text_format(&names, "%s%s", names.size > 0 ? ", " : "",
                        pg_family_name(pg_family_at(i)));
    table_add_text(&grid, &names);
    text_free(&names);
    table_finish_plain(&grid, out);
    text_add(out, "\n");
}
