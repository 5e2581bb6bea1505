/* What was covered, for people: a row for each size, then a line for each subject. */
#include <inttypes.h>
#include <string.h>

#include "verify/report/report.h"

#define WIDTH 100
#define LABEL_WIDTH 14
#define COUNT_WIDTH 12

static bool is(const report *r, const char *name)
{
    return strcmp(r->command, name) == 0;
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

    if (is(r, "census"))
        text_format(out, "; %s solved again by %s", format_count(size->crossed).chars,
                    text_string(&r->subjects[1].name));
    else if (size->crossed < size->cases)
        text_format(out, "; %s by one solver and the facts",
                    format_count(size->cases - size->crossed).chars);
}

static void add_sizes(const report *r, text *out)
{
    const int width = (int)strlen(format_count(tally_cases(&r->tally)).chars) + 2;
    const int column = width < 7 ? 7 : width;
    text_format(out, " n%*s%*s%*s  which\n", column, "cases", column, "Alice", column, "Bob");
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const size_tally *size = &r->tally.sizes[n];
        if (size->cases == 0)
            continue;
        text_format(out, "%2u%*s%*s%*s  ", n, column, format_count(size->cases).chars, column,
                    format_count(size->alice).chars, column,
                    format_count(size->cases - size->alice).chars);
        add_reach(r, n, out);
        text_add(out, "\n");
    }
}

/* Appends an item of a list that began at `line_start`, on a new line if it would not fit. */
static void add_item(text *out, size_t *line_start, int indent, bool first, const char *item)
{
    text_add(out, first ? "" : ",");
    if (!first && out->size - *line_start + strlen(item) + 2 > WIDTH) {
        *line_start = out->size + 1;
        text_format(out, "\n%*s", indent, "");
    }
    text_format(out, " %s", item);
}

static void add_subject(const report *r, size_t who, text *out)
{
    const uint64_t *seen = r->tally.seen[who];
    const size_tally *sizes = r->tally.sizes;
    size_t line_start = out->size;
    report_label(r, who, out);
    text_format(out, " %*s ", LABEL_WIDTH + COUNT_WIDTH - 2 - (int)(out->size - line_start),
                format_count(tally_seen(&r->tally, who)).chars);
    if (tally_seen(&r->tally, who) == 0) {
        text_add(out, " none: they are too large for it\n");
        return;
    }
    bool first = true;
    for (unsigned n = 1, last; n <= PG_MAX_N; n = last + 1) {
        last = n;
        if (seen[n] == 0)
            continue;
        const bool all = seen[n] == sizes[n].cases;
        for (unsigned k = n; all && k <= PG_MAX_N && seen[k] == sizes[k].cases; k++)
            last = seen[k] > 0 ? k : last;
        char item[64];
        const int length =
            snprintf(item, sizeof item, "%s at n=%u", all ? "all" : format_count(seen[n]).chars, n);
        if (last > n)
            snprintf(item + length, sizeof item - (size_t)length, "-%u", last);
        add_item(out, &line_start, LABEL_WIDTH + COUNT_WIDTH, first, item);
        first = false;
    }
    text_add(out, "\n");
}

static void add_subjects(const report *r, text *out)
{
    text_format(out, "\n%-*s%*s  of the cases above\n", LABEL_WIDTH, "solver", COUNT_WIDTH - 1,
                "cases");
    for (size_t who = 0; who < r->subject_count; who++)
        add_subject(r, who, out);
    uint64_t facts = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        facts += r->tally.sizes[n].facts;
    text_format(out, "\nFacts that need no reference were checked on %s case%s.\n",
                format_count(facts).chars, plural(facts));
}

static void add_program(const report *r, text *out)
{
    const tally *t = &r->tally;
    text_format(out,
                "\n%s launch%s. Slowest batch: %s of CPU, limit %s. Peak memory: %s, limit %s.\n",
                format_count(t->launches).chars, t->launches == 1 ? "" : "es",
                format_seconds(t->slowest).chars, format_seconds(r->limits.cpu_seconds).chars,
                t->peak_memory ? pg_format_bytes(t->peak_memory).chars : "too little to see",
                pg_format_bytes(r->limits.memory).chars);
    if (t->saved > 0)
        text_format(out, "%s case%s of earlier findings passed first.\n",
                    format_count(t->saved).chars, plural(t->saved));
}

static void add_families(const report *r, text *out)
{
    size_t line_start = out->size;
    text_format(out, "Random cases, with seed %" PRIu64 ":", r->seed);
    for (size_t i = 0, shown = 0; i < pg_family_count(); i++)
        if (r->tally.families >> i & 1)
            add_item(out, &line_start, 1, shown++ == 0, pg_family_name(pg_family_at(i)));
    text_add(out, ".\n");
}

void report_coverage(const report *r, text *out)
{
    if (tally_cases(&r->tally) == 0)
        return;
    if (r->shard.count > 1)
        text_format(out, "Shard %" PRIu64 " of %" PRIu64 ".\n", r->shard.index, r->shard.count);
    add_sizes(r, out);
    if (is(r, "verify"))
        add_subjects(r, out);
    else if (is(r, "check"))
        add_program(r, out);
    if (r->tally.families != 0)
        add_families(r, out);
    text_add(out, "\n");
}
