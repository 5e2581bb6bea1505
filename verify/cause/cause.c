#include "verify/cause/cause.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game/perm.h"
#include "support/cases.h"
#include "support/clock.h"
#include "support/progress.h"
#include "text/growth.h"
#include "verify/cause/wrong_ideas.h"
#include "verify/plan/plan_inputs.h"

#define SMALL_N 6          /* up to here, every case is asked */
#define LEAST_SMALL_N 5    /* if the budget ends sooner, no idea is named */
#define FULL_BATCH_N 10    /* up to here, a full batch of random cases of each size is asked */
#define FEW_CASES 20       /* at the finding's size, if that is larger */
#define LARGER_SECONDS 0.5 /* for each of those batches, and for all but the last together */
#define RUNS_ALONE 6       /* time is kept for so many, to confirm a contradiction */
#define MOST_CASES 1500

/* An idea must explain this many wrong answers, or else it might fit them by chance. */
#define LEAST_EXPLAINED 8

/* What the suspect has answered. The finding's case is the first. */
typedef struct evidence {
    pg_perm cases[MOST_CASES];
    pg_winner answers[MOST_CASES];
    size_t count;
    size_t pending;      /* cases after those, not yet asked */
    unsigned complete_n; /* every case up to this size is among them */
    size_t complete_count;
    double deadline;
} evidence;

/* ---- Asking -------------------------------------------------------------------------------- */

static void add_pending(evidence *e, pg_perm position)
{
    if (!pg_perm_is_increasing(&position))
        e->cases[e->count + e->pending++] = position;
}

/* False if the time is up, or if a run gives no answers. */
static bool ask_pending(trials *t, evidence *e, double seconds)
{
    while (e->pending > 0) {
        const size_t count = e->pending < PG_JUDGE_MAX_CASES ? e->pending : PG_JUDGE_MAX_CASES;
        const double left = e->deadline - clock_now();
        if (left <= t->quickest_run ||
            !trial_probe(t, e->cases + e->count, count, fmin(left, seconds)))
            break;
        memcpy(e->answers + e->count, t->latest.actual, count * sizeof(pg_winner));
        e->count += count;
        e->pending -= count;
    }
    const bool asked = e->pending == 0;
    e->pending = 0;
    return asked;
}

static bool ask_every_case(trials *t, evidence *e, unsigned largest)
{
    for (unsigned n = e->complete_n + 1; n <= largest; n++)
        for (pg_perm position = pg_perm_identity(n); pg_perm_next(&position);)
            add_pending(e, position);
    if (!ask_pending(t, e, INFINITY))
        return false;
    e->complete_n = largest;
    e->complete_count = e->count - 1;
    return true;
}

/* Random cases of the next sizes, and then what is near the finding's case. */
static void ask_larger_cases(trials *t, evidence *e)
{
    const pg_perm *failing = &e->cases[0];
    const double limit = LARGER_SECONDS + 2 * t->quickest_run;
    for (unsigned i = 0; failing->n > SMALL_N + 1 && i < failing->n; i++)
        add_pending(e, pg_perm_delete(failing, i));
    double stop_at = clock_now() + LARGER_SECONDS;
    for (unsigned n = SMALL_N + 1; ask_pending(t, e, limit) && n <= VARIANT_MAX_N; n++) {
        stop_at += t->quickest_run;
        if (clock_now() < stop_at && (n <= FULL_BATCH_N || n == failing->n)) {
            e->pending = n <= FULL_BATCH_N ? PG_JUDGE_MAX_CASES : FEW_CASES;
            draw_cases((pg_draw){.n = n}, e->cases + e->count, e->pending, NULL);
        }
    }
}

/* ---- A wrong idea -------------------------------------------------------------------------- */

static bool fits(const variant *rules, const void *user)
{
    const evidence *e = user;
    for (size_t i = 1; i <= e->count; i++) /* the first may be large, so it comes last */
        if (variant_winner(rules, &e->cases[i % e->count]) != e->answers[i % e->count])
            return false;
    return true;
}

static bool has_enough_wrong_answers(const evidence *e)
{
    size_t wrong = 0;
    for (size_t i = 1; i < e->count && wrong < LEAST_EXPLAINED; i++)
        wrong += variant_winner(&(variant){0}, &e->cases[i]) != e->answers[i];
    return wrong == LEAST_EXPLAINED;
}

static bool name_idea(const evidence *e, finding *f)
{
    wrong_idea idea;
    if (e->complete_n < LEAST_SMALL_N || !has_enough_wrong_answers(e) ||
        !wrong_idea_find(fits, e, &idea))
        return false;
    const size_t larger = e->count - 1 - e->complete_count;
    f->cause_id = idea.id;
    text_format(&f->cause,
                "It answers exactly like a solver that %s, on all %zu cases up to n = %u",
                idea.words.bytes, e->complete_count, e->complete_n);
    text_format(&f->cause, larger > 0 ? " and on %zu larger ones." : ".", larger);
    text_free(&idea.words);
    return true;
}

/* ---- A contradiction ----------------------------------------------------------------------- */

static bool answered(const evidence *e, const pg_perm *position, pg_winner winner)
{
    for (size_t i = 0; i < e->count; i++)
        if (pg_perm_equal(&e->cases[i], position))
            return e->answers[i] == winner;
    return false;
}

/*
 * Whether the answer disagrees with those after each move. If it is that Bob wins, `move` gets the
 * place of an entry whose deletion refutes that.
 */
static bool is_contradicted(const evidence *e, size_t index, unsigned *move)
{
    const pg_perm *position = &e->cases[index];
    const bool won = e->answers[index] == PG_ALICE;
    for (*move = 0; *move < position->n; ++*move) {
        const pg_perm after = pg_perm_delete(position, *move);
        if (won ? !answered(e, &after, PG_ALICE) : answered(e, &after, PG_BOB))
            return !won;
    }
    return won;
}

static bool answers_alone(trials *t, const evidence *e, pg_perm position, pg_winner winner)
{
    const double left = e->deadline - clock_now();
    return left > 0 && trial_probe(t, &position, 1, left) && t->latest.actual[0] == winner;
}

/*
 * State that is left over from one case can change the next answer, so we ask each case again
 * alone.
 */
static bool holds_alone(trials *t, const evidence *e, size_t index, unsigned move)
{
    const pg_perm *position = &e->cases[index];
    const pg_winner winner = e->answers[index];
    bool holds = index == 0 || answers_alone(t, e, *position, winner);
    for (unsigned i = 0; holds && i < position->n; i++)
        if (winner == PG_ALICE || i == move)
            holds = answers_alone(t, e, pg_perm_delete(position, i), winner);
    return holds;
}

static void name_contradiction(trials *t, const evidence *e)
{
    size_t index = 0;
    unsigned move = 0;
    while (index < e->count && !is_contradicted(e, index, &move))
        index++;
    if (index == e->count || !holds_alone(t, e, index, move))
        return;
    const pg_perm *position = &e->cases[index];
    text *out = &t->finding->cause;
    text_add(&t->finding->cause_id, "contradiction");
    text_add(out, "It contradicts itself: it calls ");
    text_add_perm(out, position);
    if (e->answers[index] == PG_ALICE) {
        text_add(out, " won for the player to move, yet by its own answers every move leaves a "
                      "position that is won for the other player.");
        return;
    }
    const pg_perm after = pg_perm_delete(position, move);
    text_format(out,
                " lost for the player to move, yet by its own answer deleting %u wins, for it "
                "calls what is left, ",
                position->entries[move]);
    text_add_perm(out, &after);
    text_add(out, " when renumbered, lost too.");
}

void find_cause(trials *t)
{
    finding *f = t->finding;
    if (f->shown.cases[0].n > VARIANT_MAX_N)
        return;
    progress_phase("looking for the cause");
    CLEANUP(free_pointer) evidence *e = allocate(1, sizeof *e);
    e->cases[0] = f->shown.cases[0];
    e->answers[e->count++] = f->shown.actual[0];
    const double deadline = e->deadline = clock_now() + t->budget - t->spent;
    if (ask_every_case(t, e, LEAST_SMALL_N)) {
        e->deadline -= RUNS_ALONE * t->quickest_run;
        if (ask_every_case(t, e, SMALL_N))
            ask_larger_cases(t, e);
    }
    e->deadline = deadline;
    if (!name_idea(e, f))
        name_contradiction(t, e);
}

/* ---- A hashed memo --------------------------------------------------------------------------- */

/* Whether it answers the last of these cases, and rightly or wrongly as `rightly` says. */
static bool answers_last(trials *t, const pg_perm *cases, size_t count, bool rightly)
{
    const pg_winner winner = variant_winner(&(variant){0}, &cases[count - 1]);
    return trial_probe(t, cases, count, 0) && (t->latest.actual[count - 1] == winner) == rightly;
}

/*
 * Whether it fails on the cases, but not when the first is replaced by either mirror image. Those
 * have the same winner and the same game tree, and other hashes.
 */
static bool fails_unless_mirrored(trials *t, pg_perm *cases, size_t count)
{
    const pg_perm first = cases[0];
    if (!answers_last(t, cases, count, false))
        return false;
    cases[0] = pg_perm_inverse(&first);
    if (!answers_last(t, cases, count, true))
        return false;
    cases[0] = pg_perm_reverse_complement(&first);
    return answers_last(t, cases, count, true);
}

static bool name_colliding_pair(trials *t, const pg_perm pair[2])
{
    if (!fails_unless_mirrored(t, (pg_perm[]){pair[0], pair[1]}, 2) ||
        !fails_unless_mirrored(t, (pg_perm[]){pair[1], pair[0]}, 2))
        return false;
    text_add(&t->finding->cause,
             "These two rows share a hash, and its memo takes them for one row: whichever comes "
             "second gets the answer of the first, but not after a mirror image of the first. Key "
             "the memo by the row itself.");
    return true;
}

/* A case may also fail a memo that it was not built for, so any group will do. */
static bool fails_a_whole_group(trials *t, const pg_perm built[COLLISION_SINGLES])
{
    for (const pg_perm *group = built; group < built + COLLISION_SINGLES;
         group += COLLISION_GROUP) {
        size_t failed = 0;
        while (failed < COLLISION_GROUP && fails_unless_mirrored(t, (pg_perm[]){group[failed]}, 1))
            failed++;
        if (failed == COLLISION_GROUP)
            return true;
    }
    return false;
}

static bool name_collision_within(trials *t, pg_perm failing, const pg_perm *built)
{
    if (!fails_unless_mirrored(t, &failing, 1) || !fails_a_whole_group(t, built))
        return false;
    text_format(&t->finding->cause,
                "Two rows that arise in this game share a hash, and its memo takes them for one "
                "row: it fails all %d cases that were built for a collision of Java's hashCode, "
                "and none of their mirror images. Key the memo by the row itself.",
                COLLISION_GROUP);
    return true;
}

bool find_hashed_memo(trials *t)
{
    const attempt *shown = &t->finding->shown;
    const pg_perm *failing = &shown->cases[attempt_failing_case(shown)];
    pg_perm built[PG_JUDGE_MAX_CASES];
    collisions_read(built);
    size_t at = 0;
    while (at < PG_COUNT(built) && !pg_perm_equal(&built[at], failing))
        at++;
    if (at == PG_COUNT(built))
        return false;
    progress_phase("looking for the cause");
    const bool alone = at < COLLISION_SINGLES;
    const pg_perm pair[] = {built[at ^ 1], built[at]};
    if (alone ? !name_collision_within(t, built[at], built) : !name_colliding_pair(t, pair))
        return false;
    text_add(&t->finding->cause_id, "hash-collision");
    trial_run_anyway(t, alone ? &built[at] : pair, alone ? 1 : 2);
    return true;
}

/* ---- How its time grows ---------------------------------------------------------------------- */

#define FIRST_N 5
#define PROBE_SECONDS 1
#define NOISE_SECONDS 0.004 /* with half of the start-up, what a batch must take to be measured */

/*
 * On random cases, solutions with a memo grow by 1.7 to 3.3 and those without one by 2.8 or more,
 * so that growth can only rule a missing memo out. On slowest_without_memo(), a memo grows by about
 * 2, and a search without one by about the number of sorted entries.
 */
#define SUSPECT_GROWTH 2.5
#define GROWTH_WITHOUT_MEMO 5

/* Sorted but for one pair. A search that tries that pair last goes through every order of the rest.
 */
static pg_perm slowest_without_memo(unsigned n, bool sorted_first)
{
    return pg_perm_pad(&(pg_perm){2, {2, 1}}, sorted_first ? n - 2 : 0, sorted_first ? 0 : n - 2);
}

typedef enum growth_input {
    RANDOM_BATCH,
    SORTED_ENTRIES_FIRST,
    SORTED_ENTRIES_LAST,
} growth_input;

/* The CPU seconds of a run on cases of that size, or NAN. */
static double run_seconds(trials *t, growth_input input, unsigned n, double limit)
{
    pg_perm cases[PG_JUDGE_MAX_CASES];
    const size_t count = input == RANDOM_BATCH ? PG_COUNT(cases) : 1;
    if (input == RANDOM_BATCH)
        draw_cases((pg_draw){.n = n}, cases, count, NULL);
    else
        cases[0] = slowest_without_memo(n, input == SORTED_ENTRIES_FIRST);
    return trial_probe(t, cases, count, limit) ? t->latest.run.process.cpu_seconds : (double)NAN;
}

static growth measure_growth(trials *t, growth_input input, double start_up)
{
    double seconds[PG_MAX_N + 1] = {0};
    for (unsigned n = FIRST_N; isfinite(start_up) && n <= PG_JUDGE_MAX_N; n++) {
        const double own = run_seconds(t, input, n, PROBE_SECONDS + 2 * start_up) - start_up;
        if (isnan(own))
            break;
        seconds[n] = own > NOISE_SECONDS + start_up / 2 ? own : 0;
        if (own > PROBE_SECONDS / 5.0 && seconds[n - 2] > 0)
            break;
    }
    return growth_of(seconds);
}

static bool name_missing_memo(trials *t, growth_input input, double start_up)
{
    const growth measured = measure_growth(t, input, start_up);
    if (measured.factor < GROWTH_WITHOUT_MEMO)
        return false;
    const pg_perm example = slowest_without_memo(measured.to_n, input == SORTED_ENTRIES_FIRST);
    text *out = &t->finding->cause;
    text_add(&t->finding->cause_id, "no-memo");
    text_add(out, "It is as slow as a search that solves the same positions again and again: on "
                  "a single case such as ");
    text_add_perm(out, &example);
    text_format(
        out,
        ", each further entry multiplies its time by %.1f. A memo that keeps every position "
        "would give about 2.",
        measured.factor);
    return true;
}

void find_growth(trials *t)
{
    progress_phase("measuring how its time grows");
    const double start_up = run_seconds(t, RANDOM_BATCH, 2, PROBE_SECONDS + 2 * t->quickest_run);
    t->finding->growth = measure_growth(t, RANDOM_BATCH, start_up);
    if (t->finding->growth.factor >= SUSPECT_GROWTH &&
        !name_missing_memo(t, SORTED_ENTRIES_FIRST, start_up))
        name_missing_memo(t, SORTED_ENTRIES_LAST, start_up);
}
