#include "verify/report/report_text.h"

#include <inttypes.h>

#include "text/table.h"

/* ---- Sizes -------------------------------------------------------------------------------- */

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

static void add_sizes(const report *r, text *out)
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

static void add_families(const report *r, text *out)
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
}

static void add_inputs(const report *r, text *out)
{
    table grid = TABLE_OF(1U | 1U << 2, "file", "cases", "result");
    for (size_t i = 0; i < json_array_size(r->inputs); i++) {
        const json_t *input = json_array_get(r->inputs, i);
        table_add(&grid, member_string(input, "file"));
        table_add(&grid, format_count((uint64_t)member_number(input, "cases")).chars);
        const bool noted = r->limits.memory != 0 && json_is_false(json_object_get(input, "exact"));
        table_format(
            &grid, "%s%s", member_string(input, "result"),
            noted ? " (not in the judge's exact layout or limits: rewritten for the program)" : "");
    }
    table_finish_plain(&grid, out);
    text_add(out, "\n");
}

/* ---- Solvers ------------------------------------------------------------------------------ */

static void add_label(const report *r, size_t who, text *out)
{
    subject_add_label(out, text_string(&r->subjects[who].name), &r->subjects[who].settings);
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
        text_format(out, "%s%s at n=%u", out->size > 0 ? ", " : "",
                    all ? "all" : format_count(seen[n]).chars, n);
        if (last > n)
            text_format(out, "-%u", last);
    }
    if (out->size == 0)
        text_add(out, "none: they are too large for it");
}

static void add_solvers(const report *r, text *out)
{
    table grid = TABLE_OF(1U | 1U << 2, "solver", "cases", "of the cases above");
    grid.wrap = true;
    text cell = {0};
    for (size_t who = 0; who < r->subject_count; who++) {
        add_label(r, who, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, format_count(tally_seen(&r->tally, who)).chars);
        add_share(r, who, &cell);
        table_add_text(&grid, &cell);
    }
    text_free(&cell);
    table_finish_plain(&grid, out);
    uint64_t facts = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        facts += r->tally.sizes[n].facts;
    text_format(out, "\nFacts that need no reference were checked on %s case%s.\n",
                format_count(facts).chars, plural(facts));
}

/* ---- A solution --------------------------------------------------------------------------- */

static void add_covered(const report *r, text *out)
{
    unsigned upto = r->legal_only;
    while (upto < PG_MAX_N && report_is_exhaustive(r, upto + 1))
        upto++;
    const bool any_in_full = upto > (unsigned)r->legal_only;
    uint64_t others = 0;
    uint64_t distinct = 0;
    size_range sizes = {0};
    for (unsigned n = upto + 1; n <= PG_MAX_N; n++) {
        others += r->tally.sizes[n].cases;
        distinct += report_distinct(r, n);
        if (r->tally.sizes[n].cases > 0)
            sizes = (size_range){sizes.min ? sizes.min : n, n};
    }
    text_add(out, "Covered: ");
    if (any_in_full)
        text_format(out, "every %scase up to n = %u%s", r->legal_only ? "legal " : "", upto,
                    others > 0 ? ", and " : "");
    if (others > 0)
        text_format(out, "%s case%s with n = %u", format_count(others).chars, plural(others),
                    sizes.min);
    if (sizes.max > sizes.min)
        text_format(out, " to %u", sizes.max);
    if (!any_in_full && distinct < others)
        text_format(out, ", at most %s different", format_count(distinct).chars);
    if (r->tally.families != 0)
        text_format(out, " (seed %" PRIu64 ")", r->seed);
    text_add(out, ".\n");
}

static void add_solution(const report *r, text *out)
{
    const tally *t = &r->tally;
    const size_t last = r->subject_count - 1;
    add_covered(r, out);
    if (r->subjects[last].sanitized)
        text_format(out,
                    "Sanitizers: %s of the cases also passed under AddressSanitizer and UBSan.\n",
                    format_count(tally_seen(t, last)).chars);
    if (t->saved > 0)
        text_format(out, "%s case%s of earlier findings passed first.\n",
                    format_count(t->saved).chars, plural(t->saved));
    text_format(out, "Slowest of %s batch%s: %s of CPU, limit %s. Peak memory: %s, limit %s.\n",
                format_count(t->launches).chars, t->launches == 1 ? "" : "es",
                format_seconds(t->slowest).chars, format_seconds(r->limits.cpu_seconds).chars,
                t->peak_memory ? pg_format_bytes(t->peak_memory).chars : "too little to see",
                pg_format_bytes(r->limits.memory).chars);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void add_tallies(const report *r, bool verbose, text *out)
{
    const bool of_solution = r->limits.memory != 0;
    if (r->shard.count > 1)
        text_format(out, "Shard %" PRIu64 " of %" PRIu64 ".\n", r->shard.index, r->shard.count);
    if (verbose || !of_solution)
        add_sizes(r, out);
    if (report_is(r, "verify"))
        add_solvers(r, out);
    if (r->tally.families != 0 && (verbose || !of_solution))
        add_families(r, out);
    if (report_is(r, "check") && (verbose || !r->finding))
        add_solution(r, out);
}

void report_coverage(const report *r, bool verbose, text *out)
{
    const size_t start = out->size;
    if (r->inputs)
        add_inputs(r, out);
    if (tally_cases(&r->tally) > 0)
        add_tallies(r, verbose, out);
    text_add(out, text_string(&r->remarks));
    for (const char *warning = NULL; (warning = text_next_item(&r->warnings, warning));)
        text_format(out, "Warning: %s\n", warning);
    if (out->size > start + 1 && out->bytes[out->size - 2] != '\n')
        text_add(out, "\n");
}

void report_outcome(const report *r, text *out)
{
    text_add(out, text_string(&r->message));
    if (r->verdict != VERDICT_PASS)
        return;
    const uint64_t cases = tally_cases(&r->tally);
    text_format(out, "%s case%s in %s", format_count(cases).chars, plural(cases),
                format_seconds(r->seconds).chars);
    size_t idle = 0;
    for (size_t who = 0; report_is(r, "verify") && who < r->subject_count; who++) {
        if (tally_seen(&r->tally, who) == 0) {
            text_add(out, idle++ == 0 ? ", but none was checked with " : ", ");
            add_label(r, who, out);
        }
    }
    text_add(out, "\n");
}
