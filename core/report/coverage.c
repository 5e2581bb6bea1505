/* What a run covered and what it did not: in sentences, as a chart, and in tables. */
#include <inttypes.h>

#include "document/charts.h"
#include "report/parts.h"

typedef uint64_t by_size[PG_MAX_N + 1];

/* The "sizes" of a run. */
typedef struct coverage {
    const json_t *run;
    const json_t *subjects;
    bool legal_only;
    bool drawn; /* some cases were random */
    by_size cases, alice, bob, ranked, crossed, facts, distinct;
    uint64_t exhaustive; /* bit n: every case of size n passed */
} coverage;

static void read_sizes(const json_t *owner, const char *key, by_size counts)
{
    const json_t *sizes = json_object_get(owner, "sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const uint64_t n = count_in(json_array_get(sizes, i), "n");
        if (n >= 1 && n <= PG_MAX_N)
            counts[n] = count_in(json_array_get(sizes, i), key);
    }
}

pg_status coverage_validate(const json_t *run, pg_error *error)
{
    const json_t *sizes = json_object_get(run, "sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const json_t *size = json_array_get(sizes, i);
        if (count_in(size, "n") < 1 || count_in(size, "n") > PG_MAX_N ||
            count_in(size, "alice") + count_in(size, "bob") != count_in(size, "cases"))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "sizes[%zu]: expected \"n\" from 1 to %d, and counts of \"alice\" and "
                           "\"bob\" that add up to \"cases\"",
                           i, PG_MAX_N);
    }
    return PG_OK;
}

static coverage read_coverage(const json_t *run)
{
    coverage c = {run, json_object_get(run, "subjects"), member_is_true(run, "legal_only"),
                  has_items(run, "families")};
    read_sizes(run, "cases", c.cases);
    read_sizes(run, "alice", c.alice);
    read_sizes(run, "bob", c.bob);
    read_sizes(run, "ranked", c.ranked);
    read_sizes(run, "cross_checked", c.crossed);
    read_sizes(run, "facts_checked", c.facts);
    read_sizes(run, "distinct_at_most", c.distinct);
    const json_t *sizes = json_object_get(run, "sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const json_t *size = json_array_get(sizes, i);
        c.exhaustive |= (uint64_t)member_is_true(size, "exhaustive") << count_in(size, "n");
    }
    return c;
}

static uint64_t total_of(const by_size counts)
{
    uint64_t total = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        total += counts[n];
    return total;
}

/* ---- Who saw what ------------------------------------------------------------------------- */

/* "simd/avx2", "a.c (sanitized)". */
static void add_label(const json_t *who, text *out)
{
    text_add(out, member_string(who, "name"));
    if (member_string(who, "isa")[0] && !member_is(who, "isa", "best"))
        text_format(out, "/%s", member_string(who, "isa"));
    if (count_in(who, "threads") > 1)
        text_format(out, "/%" PRIu64 "-threads", count_in(who, "threads"));
    text_add(out, member_is_true(who, "sanitized") ? " (sanitized)" : "");
}

/* The part of the run that `key` counts in the "sizes" of `owner`. */
static coverage_row share_of(const coverage *c, const json_t *owner, const char *key)
{
    coverage_row share = {owner == c->run ? "" : member_string(owner, "name")};
    read_sizes(owner, key, share.cases);
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        if (share.cases[n] >= c->cases[n])
            share.complete |= c->exhaustive & UINT64_C(1) << n;
    return share;
}

/* ---- Sentences ---------------------------------------------------------------------------- */

/* "40 cases with n = 6 to 9", of the sizes above `above`. Returns their number. */
static uint64_t add_range(const by_size counts, unsigned above, text *out)
{
    uint64_t total = 0;
    unsigned smallest = 0, largest = 0;
    for (unsigned n = above + 1; n <= PG_MAX_N; n++) {
        total += counts[n];
        largest = counts[n] > 0 ? n : largest;
        smallest = smallest ? smallest : largest;
    }
    if (total > 0)
        text_format(out, "%s case%s with n = %u", format_count(total).chars, plural(total),
                    smallest);
    if (largest > smallest)
        text_format(out, " to %u", largest);
    return total;
}

/* The size up to which it has every case. n = 1 has no legal case. */
static unsigned complete_up_to(const coverage *c, const coverage_row *share)
{
    unsigned n = c->legal_only;
    while (share->complete >> (n + 1) & 1)
        n++;
    return n;
}

static void add_covered(const coverage *c, const coverage_row *share, const char *label,
                        document *doc)
{
    CLEANUP(text_free) text others = {0}, words = {0};
    const bool any_in_full = complete_up_to(c, share) > (unsigned)c->legal_only;
    const unsigned upto = any_in_full ? complete_up_to(c, share) : 0;
    const uint64_t count = add_range(share->cases, upto, &others);
    if (any_in_full)
        text_format(&words, "every %scase up to n = %u%s", c->legal_only ? "legal " : "", upto,
                    count > 0 ? ", and " : "");
    text_add(&words, any_in_full || count > 0 ? text_string(&others) : "no case");
    if (!any_in_full && total_of(c->distinct) < count)
        text_format(&words, ", at most %s different", format_count(total_of(c->distinct)).chars);
    if (c->drawn)
        text_format(&words, " (seed %s)", member_string(c->run, "seed"));
    document_sentence(doc, "%s%s%s: %s.", label, share->name[0] ? " by " : "", share->name,
                      words.bytes);
}

static void add_not_covered(const coverage *c, const coverage_row *share, document *doc)
{
    unsigned largest = PG_MAX_N;
    while (largest > 0 && share->cases[largest] == 0)
        largest--;
    const unsigned upto = complete_up_to(c, share);
    CLEANUP(text_free) text words = {0};
    if (upto < largest)
        text_format(&words, "all other cases with n = %u", upto + 1);
    if (upto + 1 < largest)
        text_format(&words, " to %u", largest);
    if (largest < PG_MAX_N)
        text_format(&words, "%sany case above n = %u", upto < largest ? ", and " : "", largest);
    if (largest > 0)
        document_sentence(doc, "Not covered%s%s: %s.", share->name[0] ? " by " : "", share->name,
                          text_string(&words));
}

static void add_compared(const coverage *c, document *doc)
{
    CLEANUP(text_free) text names = {0}, levels = {0}, words = {0};
    size_t name_count = 0;
    uint64_t threads = 1;
    for (size_t i = 0; i < json_array_size(c->subjects); i++) {
        const json_t *who = json_array_get(c->subjects, i);
        if (count_in(who, "cases") == 0)
            continue;
        name_count += text_add_new_item(&names, member_string(who, "name"));
        if (!member_is(who, "isa", "best"))
            text_add_new_item(&levels, member_string(who, "isa"));
        threads = count_in(who, "threads") > threads ? count_in(who, "threads") : threads;
    }
    text_add_joined(&words, &names, NULL);
    document_sentence(doc, "%s: %s.",
                      name_count > 1 ? "Compared with one another" : "Ran one solver",
                      text_string(&words));
    text_clear(&words);
    text_add_joined(&words, &levels, NULL);
    if (words.size > 0)
        document_sentence(doc, "Instruction sets of the vector solvers: %s.", words.bytes);
    if (threads > 1)
        document_sentence(doc, "Threads inside one solver: up to %" PRIu64 ".", threads);
}

static void add_cross_checks(const coverage *c, document *doc)
{
    CLEANUP(text_free) text crossed = {0}, unchecked = {0};
    by_size alone = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        alone[n] = c->cases[n] > c->crossed[n] ? c->cases[n] - c->crossed[n] : 0;
    if (add_range(c->crossed, 0, &crossed) > 0)
        document_sentence(doc, "Two solvers that share no game logic agreed on %s.", crossed.bytes);
    if (add_range(alone, 0, &unchecked) > 0)
        document_alert(doc, OUTCOME_UNSURE,
                       "No independent check: %s had no second, independent solver.",
                       unchecked.bytes);
    document_sentence(doc, "Known properties of the game were checked on %s case%s.",
                      format_count(total_of(c->facts)).chars, plural(total_of(c->facts)));
}

/* Whoever gives a plug-in asks about that, so it is credited only with the cases that it saw. */
static void add_solvers(const coverage *c, document *doc)
{
    add_compared(c, doc);
    bool any_plugin = false, sampled = false;
    for (size_t i = 0; i < json_array_size(c->subjects); i++) {
        const json_t *who = json_array_get(c->subjects, i);
        sampled |= !is_plugin(who) && count_in(who, "cases") < total_of(c->cases);
        if (!is_plugin(who))
            continue;
        any_plugin = true;
        const coverage_row share = share_of(c, who, "cases");
        add_covered(c, &share, "Covered", doc);
        add_not_covered(c, &share, doc);
    }
    if (!any_plugin) {
        const coverage_row all = share_of(c, c->run, "cases");
        add_covered(c, &all, "Covered", doc);
        add_not_covered(c, &all, doc);
    }
    add_cross_checks(c, doc);
    if (sampled)
        document_sentence(doc, "Some solvers saw only a share of the cases.");
}

static void add_resources(const json_t *program, document *doc)
{
    const uint64_t batches = count_in(program, "launches");
    const uint64_t saved = count_in(program, "saved_cases");
    const uint64_t memory = count_in(program, "peak_memory_bytes");
    if (saved > 0)
        document_sentence(doc,
                          "The inputs of earlier findings were run first, and passed (%s case%s).",
                          format_count(saved).chars, plural(saved));
    if (batches > 0)
        document_sentence(doc,
                          "Slowest of %s batch%s: %s of CPU, limit %s. Peak memory: %s, limit %s.",
                          format_count(batches).chars, batches == 1 ? "" : "es",
                          format_seconds(member_number(program, "slowest_batch_seconds")).chars,
                          format_seconds(member_number(program, "time_limit_seconds")).chars,
                          memory ? pg_format_bytes(memory).chars : "too little to see",
                          pg_format_bytes(count_in(program, "memory_limit_bytes")).chars);
}

static void add_gaps_of_check(const coverage *c, const coverage_row *all, document *doc)
{
    const unsigned first_gap = complete_up_to(c, all) + 1;
    CLEANUP(text_free) text limit = {0};
    if (member_number(json_object_get(c->run, "program"), "full_batches") == 0)
        text_format(&limit, "; and the time limit, as no batch had %d cases of n = %d",
                    PG_JUDGE_MAX_CASES, PG_JUDGE_MAX_N);
    document_sentence(doc, "Not covered: all other cases with n = %u or more%s.",
                      first_gap > PG_JUDGE_MIN_N ? first_gap : PG_JUDGE_MIN_N, text_string(&limit));
    document_command(doc, "For a longer run", member_string(c->run, "longer_run"));
}

static void add_solution(const coverage *c, document *doc)
{
    const coverage_row all = share_of(c, c->run, "cases");
    add_covered(c, &all, "Covered", doc);
    const json_t *last = json_array_get(c->subjects, json_array_size(c->subjects) - 1);
    const bool fuzzed = json_object_get(c->run, "fuzz") != NULL;
    if (member_is_true(last, "sanitized") && !fuzzed)
        document_sentence(
            doc, "Sanitizers: %s of the cases also passed under AddressSanitizer and UBSan.",
            format_count(count_in(last, "cases")).chars);
    add_resources(json_object_get(c->run, "program"), doc);
    const json_t *slowest = json_object_get(c->run, "slowest_file");
    if (slowest)
        document_sentence(doc, "Slowest file found: %s, saved as %s.",
                          format_seconds(member_number(slowest, "seconds")).chars,
                          member_string(slowest, "file"));
    if (!fuzzed && run_outcome(c->run) == OUTCOME_GOOD)
        add_gaps_of_check(c, &all, doc);
}

/* ---- The chart and the tables ------------------------------------------------------------- */

/* A solution is drawn over the judge's sizes, and solvers over all of ours. */
static void add_chart(const coverage *c, document *doc)
{
    const bool of_solution = json_object_get(c->run, "program") != NULL;
    unsigned smallest = of_solution ? PG_JUDGE_MIN_N : 1, largest = PG_MAX_N;
    smallest = c->cases[1] > 0 ? 1 : smallest;
    while (of_solution && largest > PG_JUDGE_MAX_N && c->cases[largest] == 0)
        largest--;
    const size_t count = of_solution ? 1 : 1 + json_array_size(c->subjects);
    CLEANUP(free_pointer) coverage_row *rows = allocate(count, sizeof *rows);
    CLEANUP(text_free) text labels = {0};
    rows[0] = share_of(c, c->run, of_solution ? "cases" : "cross_checked");
    text_add_item(&labels, of_solution ? run_solution_name(c->run) : "Cross-checked");
    for (size_t i = 1; i < count; i++) {
        rows[i] = share_of(c, json_array_get(c->subjects, i - 1), "cases");
        add_label(json_array_get(c->subjects, i - 1), &labels);
        text_add_item(&labels, "");
    }
    for (size_t i = 0; i < count; i++)
        rows[i].name = text_next_item(&labels, i > 0 ? rows[i - 1].name : NULL);
    document_coverage(doc, rows, count, smallest, largest);
}

static void add_which(const coverage *c, unsigned n, text *out)
{
    const uint64_t others = c->cases[n] - c->ranked[n];
    if (c->exhaustive >> n & 1)
        text_add(out, c->legal_only ? "every legal one" : "every one");
    else if (c->ranked[n] > 0 && n <= PG_MAX_RANK_N)
        text_format(out, "%s of %s by rank", format_count(c->ranked[n]).chars,
                    format_count(pg_factorial(n) - c->legal_only).chars);
    if (others > 0 && c->ranked[n] > 0)
        text_format(out, ", and %s random", format_count(others).chars);
    else if (out->size == 0)
        text_add(out, c->drawn ? "random" : json_object_get(c->run, "fuzz") ? "fuzzed" : "given");
    if (c->ranked[n] == 0 && c->distinct[n] > 0 && c->distinct[n] < c->cases[n])
        text_format(out, ", at most %s different", format_count(c->distinct[n]).chars);

    if (member_is(c->run, "command", "census") && c->crossed[n] > 0)
        text_format(out, "; %s solved again by %s", format_count(c->crossed[n]).chars,
                    member_string(json_array_get(c->subjects, 1), "name"));
    else if (member_is(c->run, "command", "verify") && c->crossed[n] < c->cases[n])
        text_format(out, "; %s by one solver and the facts",
                    format_count(c->cases[n] - c->crossed[n]).chars);
}

static void add_table_of_sizes(const coverage *c, document *doc)
{
    table grid = TABLE_OF(1U << 4, "n", "cases", "Alice", "Bob", "which");
    CLEANUP(text_free) text cell = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        if (c->cases[n] == 0)
            continue;
        table_format(&grid, "%u", n);
        table_add(&grid, format_count(c->cases[n]).chars);
        table_add(&grid, format_count(c->alice[n]).chars);
        table_add(&grid, format_count(c->bob[n]).chars);
        add_which(c, n, &cell);
        table_add_text(&grid, &cell);
    }
    document_table(doc, &grid);
}

/* "all at n=1-9, 40 each at n=10-12". */
static void add_share(const coverage *c, const by_size seen, text *out)
{
    for (unsigned n = 1, last; n <= PG_MAX_N; n = last + 1) {
        last = n;
        if (seen[n] == 0)
            continue;
        const bool all = seen[n] == c->cases[n];
        for (unsigned k = n; all && k <= PG_MAX_N && seen[k] == c->cases[k]; k++)
            last = seen[k] > 0 ? k : last;
        while (!all && last < PG_MAX_N && seen[last + 1] == seen[n])
            last++;
        text_format(out, "%s%s%s at n=%u", out->size > 0 ? ", " : "",
                    all ? "all" : format_count(seen[n]).chars, !all && last > n ? " each" : "", n);
        if (last > n)
            text_format(out, "-%u", last);
    }
    text_add(out, out->size > 0 ? "" : "none");
}

static void add_table_of_solvers(const coverage *c, document *doc)
{
    table grid = TABLE_OF(1U | 1U << 2, "solver", "cases", "of the cases above");
    grid.wrap = true;
    CLEANUP(text_free) text cell = {0};
    for (size_t i = 0; i < json_array_size(c->subjects); i++) {
        const json_t *who = json_array_get(c->subjects, i);
        add_label(who, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, format_count(count_in(who, "cases")).chars);
        add_share(c, share_of(c, who, "cases").cases, &cell);
        table_add_text(&grid, &cell);
    }
    document_table(doc, &grid);
}

static void add_tables(const coverage *c, document *doc)
{
    add_table_of_sizes(c, doc);
    if (member_is(c->run, "command", "verify"))
        add_table_of_solvers(c, doc);
    CLEANUP(text_free) text families = {0}, words = {0};
    list_member(c->run, "families", &families);
    text_add_joined(&words, &families, ", ");
    if (c->drawn)
        document_sentence(doc, "The random cases came from these families: %s.",
                          text_string(&words));
}

/* ---- The whole ---------------------------------------------------------------------------- */

/* These cases say nothing of the finding, whose input may have been shrunk to any size. */
static void add_before_finding(const coverage *c, bool in_full, document *doc)
{
    const coverage_row passed = share_of(c, c->run, "cases");
    document *before = document_fold(doc, "Before the finding");
    if (total_of(c->cases) > 0)
        add_covered(c, &passed, "Passed", before);
    add_resources(json_object_get(c->run, "program"), before);
    document_sentence(before, "The whole run took %s.%s",
                      format_seconds(json_number_value(json_object_get(c->run, "seconds"))).chars,
                      is_function_only(c->run) ? " It called the function through our driver."
                                               : "");
    if (in_full && total_of(c->cases) > 0)
        add_tables(c, before);
}

void coverage_describe(const json_t *run, bool in_full, document *doc)
{
    const coverage c = read_coverage(run);
    if (json_is_object(json_object_get(run, "finding"))) {
        add_before_finding(&c, in_full, doc);
        return;
    }
    if (total_of(c.cases) == 0)
        return;
    if (member_is(run, "command", "census")) {
        document_shares(doc, c.alice, c.bob);
        add_table_of_sizes(&c, doc);
        return;
    }
    if (member_is(run, "command", "verify"))
        add_solvers(&c, doc);
    else
        add_solution(&c, doc);
    if (in_full) {
        add_chart(&c, doc);
        add_tables(&c, document_fold(doc, "The cases of each size"));
    }
}

void write_raw_counts(const json_t *raw, text *out)
{
    const uint64_t checked = count_in(raw, "checked"), malformed = count_in(raw, "malformed");
    if (checked > 0 && malformed == 0)
        text_add(out, "; all answers were checked");
    else if (checked > 0)
        text_format(out, "; answers were checked on %s input%s, and not on the %s that %s",
                    format_count(checked).chars, plural(checked), format_count(malformed).chars,
                    malformed == 1 ? "is not a legal file" : "are not legal files");
    else if (malformed > 0)
        text_add(out, "; no answers were checked, as no input is a legal file");
}

bool coverage_write_summary(const json_t *run, text *out)
{
    const json_t *raw = json_object_get(run, "raw");
    const uint64_t cases = count_in(run, "cases");
    const uint64_t count = raw ? count_in(raw, "checked") + count_in(raw, "malformed") : cases;
    text_format(out, "%s %s%s in %s", format_count(count).chars, raw ? "raw input" : "case",
                plural(count),
                format_seconds(json_number_value(json_object_get(run, "seconds"))).chars);
    write_raw_counts(raw, out);
    if (is_function_only(run))
        text_add(out, ", but " FUNCTION_ONLY ", through our driver");
    const bool of_solvers = member_is(run, "command", "verify");
    const json_t *subjects = json_object_get(run, "subjects");
    for (size_t i = 0; i < json_array_size(subjects); i++) {
        const json_t *who = json_array_get(subjects, i);
        const uint64_t seen = count_in(who, "cases");
        if (of_solvers && is_plugin(who) && seen > 0 && seen < cases)
            text_format(out, ", of which %s saw %s", member_string(who, "name"),
                        format_count(seen).chars);
        if (count_in(who, "max_n") > 0 && !member_is_true(who, "sanitized"))
            text_format(out, "; %s stops at n = %" PRIu64 ", short of the judge's %d",
                        member_string(who, "name"), count_in(who, "max_n"), PG_JUDGE_MAX_N);
    }
    size_t idle = 0;
    for (size_t i = 0; of_solvers && i < json_array_size(subjects); i++) {
        if (count_in(json_array_get(subjects, i), "cases") == 0) {
            text_add(out, idle++ == 0 ? ", but none was checked with " : ", ");
            add_label(json_array_get(subjects, i), out);
        }
    }
    return idle == 0;
}
