#include "verify/report/report_text.h"

#include <inttypes.h>

#include "support/messages.h"
#include "verify/report/report_tables.h"

/* Without `verbose`, the summary of solvers leaves out a longer table of files. */
#define SHOWN_INPUTS 6

/* Cases of several sizes, as one sentence tells of them. */
typedef struct case_range {
    uint64_t count;
    size_range sizes;
} case_range;

/* The sizes must come in rising order. */
static void range_add(case_range *range, unsigned n, uint64_t count)
{
    range->count += count;
    if (count > 0)
        range->sizes = (size_range){range->sizes.min ? range->sizes.min : n, n};
}

static void add_range(const case_range *range, text *out)
{
    text_format(out, "%s case%s with n = %u", format_count(range->count).chars,
                plural(range->count), range->sizes.min);
    if (range->sizes.max > range->sizes.min)
        text_format(out, " to %u", range->sizes.max);
}

static void add_covered(const report *r, text *out)
{
    const unsigned upto = report_exhaustive_size(r);
    const bool any_in_full = upto > (unsigned)r->legal_only;
    case_range others = {0};
    uint64_t distinct = 0;
    for (unsigned n = upto + 1; n <= PG_MAX_N; n++) {
        range_add(&others, n, r->tally.sizes[n].cases);
        distinct += report_distinct(r, n);
    }
    text_add(out, "Covered: ");
    if (any_in_full)
        text_format(out, "every %scase up to n = %u%s", r->legal_only ? "legal " : "", upto,
                    others.count > 0 ? ", and " : "");
    if (others.count > 0)
        add_range(&others, out);
    if (!any_in_full && distinct < others.count)
        text_format(out, ", at most %s different", format_count(distinct).chars);
    if (r->tally.families != 0)
        text_format(out, " (seed %" PRIu64 ")", r->seed);
    text_add(out, ".\n");
}

/* ---- Solvers ------------------------------------------------------------------------------ */

static void add_compared(const report *r, text *out)
{
    text names = {0}, levels = {0};
    size_t name_count = 0;
    unsigned threads = 1;
    for (size_t who = 0; who < r->subject_count; who++) {
        const report_subject *one = &r->subjects[who];
        if (tally_seen(&r->tally, who) == 0)
            continue;
        name_count += text_add_new_item(&names, text_string(&one->name));
        if (one->settings.isa != PG_ISA_BEST)
            text_add_new_item(&levels, pg_isa_name(one->settings.isa));
        threads = one->settings.threads > threads ? one->settings.threads : threads;
    }
    text_add(out, name_count > 1 ? "Compared with one another: " : "Ran one solver: ");
    text_add_joined(out, &names, NULL);
    text_add(out, levels.size > 0 ? ".\nInstruction sets of the vector solvers: " : "");
    text_add_joined(out, &levels, NULL);
    text_free(&names);
    text_free(&levels);
    text_add(out, ".\n");
    if (threads > 1)
        text_format(out, "Threads inside one solver: up to %u.\n", threads);
}

static void add_checks(const report *r, text *out)
{
    case_range crossed = {0}, alone = {0};
    uint64_t facts = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const size_tally *size = &r->tally.sizes[n];
        range_add(&crossed, n, size->crossed);
        range_add(&alone, n, size->cases - size->crossed);
        facts += size->facts;
    }
    if (crossed.count > 0) {
        text_add(out, "Two solvers that share no game logic agreed on ");
        add_range(&crossed, out);
        text_add(out, ".\n");
    }
    if (alone.count > 0) {
        text_add(out, "No independent check: ");
        add_range(&alone, out);
        text_add(out, " had no second, independent solver.\n");
    }
    text_format(out, "Known properties of the game were checked on %s case%s.\n",
                format_count(facts).chars, plural(facts));
}

static void add_not_covered(const report *r, text *out)
{
    unsigned largest = PG_MAX_N;
    while (r->tally.sizes[largest].cases == 0)
        largest--;
    const unsigned upto = report_exhaustive_size(r);
    text_add(out, "Not covered: ");
    if (upto < largest)
        text_format(out, "all other cases with n = %u to %u", upto + 1, largest);
    if (largest < PG_MAX_N)
        text_format(out, "%sany case above n = %u", upto < largest ? ", and " : "", largest);
    text_add(out, ".\n");
}

static void add_solvers(const report *r, bool verbose, text *out)
{
    add_compared(r, out);
    add_covered(r, out);
    add_checks(r, out);
    add_not_covered(r, out);
    bool sampled = false;
    for (size_t who = 0; who < r->subject_count; who++)
        sampled |= tally_seen(&r->tally, who) < tally_cases(&r->tally);
    if (sampled && !verbose)
        text_add(out, "Some solvers saw only a share of the cases; -v prints the tables.\n");
}

/* ---- A solution --------------------------------------------------------------------------- */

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
        text_format(out, "The inputs of earlier findings were run first, and passed (%s case%s).\n",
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
    if (r->shard.count > 1)
        text_format(out, "Shard %" PRIu64 " of %" PRIu64 ".\n", r->shard.index, r->shard.count);
    if (verbose || report_is(r, "census"))
        report_table_of_sizes(r, out);
    if (verbose && report_is(r, "verify"))
        report_table_of_solvers(r, out);
    if (verbose && r->tally.families != 0)
        report_table_of_families(r, out);
    if (report_is(r, "verify") && (verbose || !verdict_is_finding(r->verdict)))
        add_solvers(r, verbose, out);
    if (report_is(r, "check") && (verbose || !r->finding))
        add_solution(r, out);
}

void report_coverage(const report *r, bool verbose, text *out)
{
    const size_t start = out->size;
    if (r->input_count > 0 && (verbose || r->of_solution || r->input_count <= SHOWN_INPUTS))
        report_table_of_inputs(r, out);
    if (tally_cases(&r->tally) > 0)
        add_tallies(r, verbose, out);
    text_add(out, text_string(&r->remarks));
    for (const char *warning = NULL; (warning = text_next_item(&r->warnings, warning));)
        text_format(out, "Warning: %s\n", warning);
    if (out->size > start + 1 && out->bytes[out->size - 2] != '\n')
        text_add(out, "\n");
}

void add_verdict(verdict which, text *out)
{
    const colour shade = which == VERDICT_PASS       ? COLOUR_GOOD
                         : verdict_is_finding(which) ? COLOUR_BAD
                                                     : COLOUR_UNSURE;
    text_format(out, "%s%s%s: ", colour_code(shade), verdict_name(which),
                colour_code(COLOUR_PLAIN));
}

void report_outcome(const report *r, text *out)
{
    text_add(out, text_string(&r->message));
    if (r->verdict != VERDICT_PASS)
        return;
    const uint64_t cases = tally_cases(&r->tally);
    text_format(out, "%s case%s in %s", format_count(cases).chars, plural(cases),
                format_seconds(r->seconds).chars);
    if (report_is_of_function(r))
        text_add(out, ", but " FUNCTION_ONLY ", through our driver");
    size_t idle = 0;
    for (size_t who = 0; report_is(r, "verify") && who < r->subject_count; who++) {
        if (tally_seen(&r->tally, who) == 0) {
            text_add(out, idle++ == 0 ? ", but none was checked with " : ", ");
            subject_add_label(out, text_string(&r->subjects[who].name), &r->subjects[who].settings);
        }
    }
    text_add(out, "\n");
}
