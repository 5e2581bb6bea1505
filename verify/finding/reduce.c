#include "verify/finding/reduce.h"

#include <string.h>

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
