#include "verify/finding/reduce.h"

#include <math.h>
#include <string.h>

#include "game/perm.h"

/*
 * If a case fails as the second of two copies, the cause is state that is left over from the first,
 * and not its place in the batch.
 */
#define LEAST_PLACE 3

static bool fails_as_copies(trials *t, const pg_perm *position, size_t copies)
{
    t->copies = copies;
    const bool fails = trial_run(t, position, 1) == TRIAL_FAILS;
    t->copies = 0;
    return fails;
}

/*
 * For a case that passes alone: tries it after copies of itself, as many as came before it. If it
 * fails there too, its place is the cause; the earliest such place is found, and the case shrunk.
 */
static void reduce_by_place(trials *t, const shrink_rules *rules)
{
    const attempt *shown = &t->finding->shown;
    const size_t failing = attempt_failing_case(shown);
    pg_perm position = shown->cases[failing];
    size_t fails_at = 0;
    for (size_t i = 0; i <= failing; i++)
        fails_at += shown->run.verdict != VERDICT_WRONG_ANSWER || shown->cases[i].n == position.n;
    if (fails_at < LEAST_PLACE || !fails_as_copies(t, &position, fails_at))
        return;
    for (size_t passes_at = 1; passes_at + 1 < fails_at;) {
        const size_t middle = (passes_at + fails_at) / 2;
        *(fails_as_copies(t, &position, middle) ? &fails_at : &passes_at) = middle;
    }
    if (fails_at < LEAST_PLACE)
        return;
    t->finding->depends_on_place = true;
    t->copies = fails_at;
    shrink(rules, &position, &(size_t){1});
    t->copies = 0;
}

static void shrink_shown(trials *t, const shrink_rules *rules)
{
    finding *f = t->finding;
    size_t count = f->shown.count;
    memcpy(t->scratch, f->shown.cases, count * sizeof(pg_perm));
    f->minimal = shrink(rules, t->scratch, &count);

    /* Run it once more, in case the shrinking was misled by a failure that came by chance. */
    const trial_outcome last = trial_run_anyway(t, t->scratch, count);
    f->flaky = last == TRIAL_PASSES && f->shown.run.verdict != VERDICT_MEMORY_LIMIT;
    f->minimal &= last == TRIAL_FAILS;
}

void reduce_finding(trials *t, const shrink_rules *rules)
{
    finding *f = t->finding;
    const attempt *shown = &f->shown;
    const trial_outcome again = trial_run_anyway(t, shown->cases, shown->count);
    f->flaky = again == TRIAL_PASSES || again == TRIAL_UNCLEAR;
    if (again != TRIAL_FAILS || t->budget == 0)
        return;
    t->spent = 0;

    const bool wrong_answer = shown->run.verdict == VERDICT_WRONG_ANSWER;
    const bool adds_up =
        shown->run.verdict == VERDICT_OUTPUT_LIMIT || shown->run.verdict == VERDICT_MEMORY_LIMIT;
    if (shown->count > 1 && wrong_answer &&
        trial_run(t, &shown->cases[attempt_failing_case(shown)], 1) == TRIAL_PASSES)
        reduce_by_place(t, rules);
    if (!f->depends_on_place)
        shrink_shown(t, rules);
    if (shown->count == 1 || f->flaky || attempt_failing_case(shown) < shown->count - 1 ||
        shown->run.verdict == VERDICT_OUTPUT_LIMIT)
        return;
    /* Without answers, the last case is known to be the failing one only if the others pass. */
    f->passes_alone =
        (wrong_answer || trial_run_anyway(t, shown->cases, shown->count - 1) == TRIAL_PASSES) &&
        trial_run_anyway(t, &shown->cases[shown->count - 1], 1) == TRIAL_PASSES;
    if (f->passes_alone && !wrong_answer && !adds_up)
        reduce_by_place(t, rules);
}

/* ---- A time-limit ---------------------------------------------------------------------------- */

#define MARGIN 1.25         /* of the limit, for a confirmation */
#define AT_THE_LIMIT 0.7    /* of the limit: a run this long passes or fails by chance */
#define FIRST_PROBE 0.1     /* of the limit */
#define SHORTEST_PROBE 0.02 /* of the limit */
#define PROBE_FACTOR 5      /* times as long as a run that is known to be quick */
#define PROBES_PART 0.3     /* of the budget */
#define SHORTEST_LIMIT 0.1  /* seconds: CPU time is not measured finely enough for less */

typedef struct time_shrinker {
    trials *trials;
    const shrink_rules *rules;
    double limit;
} time_shrinker;

static void use_limit(const time_shrinker *s, double seconds, bool probing)
{
    session_set_time_limit(judge_session(s->trials->judge),
                           fmax(seconds, fmin(SHORTEST_LIMIT, s->limit)));
    s->trials->probing = probing;
}

static bool confirm(const time_shrinker *s, const pg_perm *cases, size_t count)
{
    use_limit(s, MARGIN * s->limit, false);
    return trial_run_anyway(s->trials, cases, count) == TRIAL_FAILS;
}

/* The CPU seconds that one case takes, or INFINITY if it outlasts a probe. */
static double probe(const time_shrinker *s, const pg_perm *position)
{
    use_limit(s, FIRST_PROBE * s->limit, true);
    const bool slow = trial_run_anyway(s->trials, position, 1) == TRIAL_FAILS;
    return slow ? INFINITY : s->trials->latest.run.process.cpu_seconds;
}

/*
 * The hardest case for a search without a memo: 4 2 3 1 at the end where its moves are tried last,
 * and sorted entries before it, whose every order of deletion is then tried.
 */
static double probe_hardest(const time_shrinker *s, unsigned n, pg_perm *hardest)
{
    const pg_perm core = {4, {4, 2, 3, 1}};
    double slowest = 0;
    for (unsigned end = 0; end < 2 && n > core.n && n <= PG_JUDGE_MAX_N && isfinite(slowest);
         end++) {
        const pg_perm candidate = pg_perm_pad(&core, end ? 0 : n - core.n, end ? n - core.n : 0);
        const double seconds = probe(s, &candidate);
        if (seconds >= slowest) {
            slowest = seconds;
            *hardest = candidate;
        }
    }
    return slowest;
}

/* Finds the input of an endless loop, which outlasts any limit. */
static bool shrink_by_probes(const time_shrinker *s, size_t count, double quick_seconds)
{
    trials *t = s->trials;
    const size_t before = count;
    const pg_perm first = t->scratch[0];
    const double budget = t->budget;
    use_limit(s, fmax(SHORTEST_PROBE * s->limit, PROBE_FACTOR * quick_seconds), true);
    t->budget = t->spent + PROBES_PART * budget;
    shrink(s->rules, t->scratch, &count);
    t->budget = budget;
    const bool smaller = count < before || !pg_perm_equal(&first, &t->scratch[0]);
    return smaller && confirm(s, t->scratch, count);
}

static bool find_small_input(const time_shrinker *s)
{
    trials *t = s->trials;
    const attempt *shown = &t->finding->shown;
    const pg_perm simplest = {2, {2, 1}};
    const double start_up = probe(s, &simplest);
    if (isinf(start_up))
        return t->finding->minimal = confirm(s, &simplest, 1) && s->rules->legal_only;

    unsigned largest = 0;
    for (size_t i = 0; i < shown->count; i++)
        largest = shown->cases[i].n > largest ? shown->cases[i].n : largest;
    pg_perm hardest;
    const double seconds = probe_hardest(s, largest, &hardest);
    if (isinf(seconds)) {
        t->scratch[0] = hardest;
        return shrink_by_probes(s, 1, start_up) || confirm(s, &hardest, 1);
    }
    const bool adds_up = (seconds - start_up) * (double)shown->count > AT_THE_LIMIT * s->limit;
    memcpy(t->scratch, shown->cases, shown->count * sizeof(pg_perm));
    return !adds_up && shrink_by_probes(s, shown->count, fmax(start_up, seconds));
}

static void note_at_the_limit(const time_shrinker *s, double first_seconds, double second_seconds)
{
    text_format(&s->trials->finding->notes,
                "It is right at the limit of %s: the first run was stopped after %s, and a second "
                "one took %s.\n",
                format_seconds(s->limit).chars, format_seconds(first_seconds).chars,
                format_seconds(second_seconds).chars);
}

void reduce_time_limit(trials *t, const shrink_rules *rules, double limit)
{
    const time_shrinker s = {t, rules, limit};
    finding *f = t->finding;
    if (t->budget > 0 && find_small_input(&s))
        return;

    const double first_seconds = f->shown.run.process.cpu_seconds;
    if (!confirm(&s, f->shown.cases, f->shown.count)) {
        const double seconds = t->latest.run.process.cpu_seconds;
        if (t->trouble.status == PG_OK && seconds >= AT_THE_LIMIT * limit)
            note_at_the_limit(&s, first_seconds, seconds);
        else
            f->flaky = t->trouble.status == PG_OK;
        return;
    }
    size_t count = f->shown.count;
    memcpy(t->scratch, f->shown.cases, count * sizeof(pg_perm));
    shrink(rules, t->scratch, &count);
}
