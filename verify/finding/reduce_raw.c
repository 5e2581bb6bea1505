/*
 * Shrinking an input that was sent as raw bytes.
 *
 * Malformed bytes only lose ranges of bytes. A legal file in an unusual layout must stay legal, and
 * hardly any deletion leaves it so. So we first put as much of it as we can in the judge's layout.
 * Then we shrink its cases, and write each candidate with the unusual gaps that were left.
 */
#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/progress.h"
#include "verify/finding/reduce.h"

#define PROBE_PART 0.02    /* of the time limit, for the trials of a time-limit */
#define SHORTEST_PROBE 0.1 /* seconds */
#define LAYOUT_TRIALS 3

/* A gap is the spaces, tabs and line ends between two numbers, or at either end of the file. */
typedef enum gap_place {
    AT_START,
    AFTER_COUNT,
    AFTER_SIZE,
    IN_ROW,
    AFTER_ROW,
    AT_END,
    GAP_PLACES,
} gap_place;

static const char *const usual_gaps[GAP_PLACES] = {"", "\n", "\n", " ", "\n", "\n"};

/* The count, and then each case's size and entries; and one more gap after the last. */
#define MOST_GAPS (2 + PG_JUDGE_MAX_CASES * (PG_JUDGE_MAX_N + 1))

/* A legal file is gap 0, number 0, gap 1, and so on. The last gap has no number. */
typedef struct numbers {
    size_t gap_count;
    gap_place places[MOST_GAPS];
    size_t values[MOST_GAPS];
} numbers;

typedef struct byte_shrinker {
    trials *trials;
    double deadline;
    attempt best;           /* only its input: the smallest that has failed */
    text style[GAP_PLACES]; /* the gaps with which other cases are written */
} byte_shrinker;

/* ---- Trials ------------------------------------------------------------------------------- */

/* A small overrun crashes the ordinary build only by chance, but the sanitized build every time. */
static trial_outcome run_bytes(trials *t, const text *bytes)
{
    if (t->trouble.status == PG_OK)
        t->trouble.status = judge_raw(t->judge, bytes, &t->latest, &t->trouble);
    if (t->trouble.status == PG_OK && t->finding->shown.run.verdict == VERDICT_CRASH)
        t->trouble.status = judge_sanitized(t->judge, &t->latest, &(bool){false}, &t->trouble);
    if (t->trouble.status != PG_OK)
        return TRIAL_REFUSED;
    if (t->latest.run.verdict == t->finding->shown.run.verdict)
        return TRIAL_FAILS;
    return t->latest.run.verdict == VERDICT_PASS ? TRIAL_PASSES : TRIAL_UNCLEAR;
}

static bool has_time(const byte_shrinker *s)
{
    return clock_now() < s->deadline && s->trials->trouble.status == PG_OK;
}

/* Bytes that fail become the best. */
static trial_outcome try_bytes(byte_shrinker *s, const text *bytes)
{
    if (!has_time(s))
        return TRIAL_REFUSED;
    CLEANUP(case_list_free) case_list held = {0};
    if (s->best.count > 0 && (parse_raw_input(bytes, &held, NULL) != PG_OK || held.count == 0))
        return TRIAL_UNCLEAR;
    progress_phase("shrinking: %zu byte%s", s->best.bytes.size, plural(s->best.bytes.size));
    const trial_outcome outcome = run_bytes(s->trials, bytes);
    if (outcome != TRIAL_FAILS)
        return outcome;
    attempt *latest = &s->trials->latest;
    attempt_copy_input(&s->best, latest);
    if (latest->run.verdict != VERDICT_TIME_LIMIT) /* so that Ctrl-C keeps what has been gained */
        attempt_swap(&s->trials->finding->shown, latest);
    return outcome;
}

/* In a legal file, a line end that is left half or missing would hide what the fault needs. */
static bool joins_lines(const text *file, size_t first, size_t end)
{
    return first > 0 && file->bytes[first - 1] != '\n' && file->bytes[end] != '\n' &&
           memchr(file->bytes + first, '\n', end - first);
}

/* Tries to delete all of the bytes, then each half, and so on, until no single byte can go. */
static void delete_bytes(byte_shrinker *s)
{
    const text *best = &s->best.bytes;
    for (size_t length = best->size; length > 0 && has_time(s);) {
        const size_t before = best->size;
        for (size_t end = best->size; end > 0 && has_time(s);) {
            const size_t first = end > length ? end - length : 0;
            CLEANUP(text_free) text rest = {0};
            text_add_bytes(&rest, best->bytes, first);
            text_add_bytes(&rest, best->bytes + end, best->size - end);
            if (s->best.count == 0 || !joins_lines(best, first, end))
                try_bytes(s, &rest);
            end = first;
        }
        if (length == 1 && best->size == before)
            return;
        length = (length + 1) / 2;
    }
}

/* ---- A legal file in another layout ------------------------------------------------------- */

static void add_number(numbers *all, gap_place before, size_t value)
{
    all->places[all->gap_count] = before;
    all->values[all->gap_count++] = value;
}

static void list_numbers(const pg_perm *cases, size_t count, numbers *all)
{
    all->gap_count = 0;
    add_number(all, AT_START, count);
    for (size_t i = 0; i < count; i++) {
        add_number(all, i == 0 ? AFTER_COUNT : AFTER_ROW, cases[i].n);
        for (unsigned k = 0; k < cases[i].n; k++)
            add_number(all, k == 0 ? AFTER_SIZE : IN_ROW, cases[i].entries[k]);
    }
    add_number(all, AT_END, 0);
}

/* Appends the gap at *rest, and moves past it and the next number. */
static void take_gap(const char **rest, text *gap)
{
    const size_t length = strspn(*rest, LAYOUT_CHARACTERS);
    text_add_bytes(gap, *rest, length);
    *rest += length + strcspn(*rest + length, LAYOUT_CHARACTERS);
}

/* Writes the best file with the judge's gaps in place of those from `first` up to `end`. */
static void add_tidied(const byte_shrinker *s, const numbers *all, size_t first, size_t end,
                       text *out)
{
    const char *rest = s->best.bytes.bytes;
    CLEANUP(text_free) text dropped = {0};
    for (size_t i = 0; i < all->gap_count; i++) {
        const bool tidies = i >= first && i < end;
        take_gap(&rest, tidies ? &dropped : out);
        text_add(out, tidies ? usual_gaps[all->places[i]] : "");
        if (all->places[i] != AT_END)
            text_format(out, "%zu", all->values[i]);
    }
}

static void tidy_gaps(byte_shrinker *s)
{
    numbers all;
    list_numbers(s->best.cases, s->best.count, &all);
    for (size_t length = all.gap_count; length > 1;) {
        length = (length + 1) / 2;
        for (size_t first = 0; first < all.gap_count && has_time(s); first += length) {
            CLEANUP(text_free) text tidied = {0};
            add_tidied(s, &all, first, first + length, &tidied);
            if (strcmp(tidied.bytes, s->best.bytes.bytes) != 0)
                try_bytes(s, &tidied);
        }
    }
}

/* For each place, takes an unusual gap if the best file has one there. */
static void learn_style(byte_shrinker *s)
{
    numbers all;
    list_numbers(s->best.cases, s->best.count, &all);
    for (size_t place = 0; place < GAP_PLACES; place++)
        text_add(&s->style[place], usual_gaps[place]);
    const char *rest = s->best.bytes.bytes;
    for (size_t i = 0; i < all.gap_count; i++) {
        CLEANUP(text_free) text gap = {0};
        take_gap(&rest, &gap);
        if (strcmp(text_string(&gap), usual_gaps[all.places[i]]) == 0)
            continue;
        text_clear(&s->style[all.places[i]]);
        text_add(&s->style[all.places[i]], text_string(&gap));
    }
}

static trial_outcome try_cases_in_style(void *user, const pg_perm *cases, size_t count)
{
    byte_shrinker *s = user;
    numbers all;
    list_numbers(cases, count, &all);
    CLEANUP(text_free) text file = {0};
    for (size_t i = 0; i < all.gap_count && file.size <= RAW_INPUT_LIMIT; i++) {
        text_add(&file, text_string(&s->style[all.places[i]]));
        if (all.places[i] != AT_END)
            text_format(&file, "%zu", all.values[i]);
    }
    return try_bytes(s, &file);
}

static bool affords_small_sizes(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    return n <= ALONE_N && cases == runs && has_time(user);
}

static void shrink_cases(byte_shrinker *s)
{
    pg_perm *cases = s->trials->scratch;
    size_t count = s->best.count;
    memcpy(cases, s->best.cases, count * sizeof *cases);
    learn_style(s);
    shrink(&(shrink_rules){try_cases_in_style, affords_small_sizes, s, .legal_only = true}, cases,
           &count);
    for (size_t place = 0; place < GAP_PLACES; place++)
        text_free(&s->style[place]);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void shrink_bytes(byte_shrinker *s)
{
    const run_result *failed = &s->trials->finding->shown.run;
    const double limit = failed->process.limits.cpu_seconds;
    session *runs = judge_session(s->trials->judge);
    if (failed->verdict == VERDICT_TIME_LIMIT)
        session_set_time_limit(runs, fmin(limit, fmax(SHORTEST_PROBE, PROBE_PART * limit)));
    if (s->best.count > 0) {
        tidy_gaps(s);
        shrink_cases(s);
        tidy_gaps(s);
    }
    delete_bytes(s);
    session_set_time_limit(runs, 0);
}

/* Several times over, so that a failure that comes by chance is not put down to the layout. */
static bool layout_is_the_cause(trials *t)
{
    const attempt *shown = &t->finding->shown;
    if (shown->count == 0 || shown->run.verdict == VERDICT_TIME_LIMIT)
        return false;
    CLEANUP(text_free) text usual = {0};
    text_add_cases(&usual, shown->cases, shown->count);
    for (unsigned i = 0; i < LAYOUT_TRIALS; i++)
        if (run_bytes(t, &usual) != TRIAL_PASSES || run_bytes(t, &shown->bytes) != TRIAL_FAILS)
            return false;
    return true;
}

void reduce_raw(trials *t, double budget)
{
    finding *f = t->finding;
    attempt *shown = &f->shown;
    if (budget > 0 && shown->count > 0 &&
        trial_run_anyway(t, shown->cases, shown->count) == TRIAL_FAILS)
        return;
    byte_shrinker s = {t, clock_now() + budget};
    attempt_copy_input(&s.best, shown);
    CLEANUP(attempt_free) attempt original = {0};
    attempt_copy_input(&original, shown);
    shrink_bytes(&s);

    /* The trials may have met a failure that came by chance, or had a shorter time limit. */
    trial_outcome again = run_bytes(t, &s.best.bytes);
    if (again != TRIAL_FAILS && budget > 0)
        again = run_bytes(t, &original.bytes);
    attempt_free(&s.best);
    f->flaky = again == TRIAL_PASSES || again == TRIAL_UNCLEAR;
    if (again != TRIAL_FAILS)
        return;
    attempt_swap(shown, &t->latest);
    if (budget > 0 && layout_is_the_cause(t)) {
        text_clear(&shown->run.hint); /* that was written before the cause was known */
        text_add(&f->cause_id, CAUSE_LAYOUT);
        text_add(&f->cause, "It passes the same cases in the judge's exact layout, so look at how "
                            "it reads spaces, tabs and line ends.");
    }
}
