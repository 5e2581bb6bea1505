/*
 * Shrinking a time-limit step by step would cost the whole limit for each step. So a small input
 * is first sought with probes, which are runs under a much lower limit, and only then confirmed.
 * A confirmation must be well over the real limit, or the input would fail only now and then.
 */
#include <math.h>
#include <string.h>

#include "game/perm.h"
#include "verify/finding/reduce.h"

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
