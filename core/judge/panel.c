#include "judge/panel.h"

#include <string.h>

#include "judge/options.h"
#include "subject/runs.h"
#include "system/cpu.h"

/*
 * In nanoseconds a case. We never ask a solver that is slower than the first of these, and prefer
 * another to one that is slower than the second.
 */
#define TOO_SLOW 6e10
#define SLOW 1e8

/* Above this size a second solver takes long, and is asked only about a disputed answer. */
#define QUICKLY_CONFIRMED_N 20

void panel_open(panel *voters, const subject *suspect, bool isolated)
{
    subject_list *members = &voters->members;
    voters->suspect = suspect;
    references_open(members);
    subject_list_open(members, runs_solver.name, NULL, NULL);
    voters->reference_count = members->count;

    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    for (size_t i = 0; i < voters->reference_count; i++) {
        const subject_traits *about = subject_about(members->items[i]);
        for (size_t level = 1; about->vectorized && level < level_count; level++)
            subject_list_open(members, about->name, &(subject_settings){levels[level]}, NULL);
    }
    const session_options options = {.isolated = isolated, .ignores_interrupt = true};
    for (size_t i = 0; i < members->count; i++) {
        voters->sessions[i] = session_open(members->items[i], &options);
        session_set_time_limit(voters->sessions[i], DEFAULT_CPU_SECONDS);
    }
}

void panel_close(panel *voters)
{
    for (size_t i = 0; i < voters->members.count; i++)
        session_close(voters->sessions[i]);
    subject_list_close(&voters->members);
    run_result_free(&voters->run);
}

static uint32_t references_of(const panel *voters)
{
    return (UINT32_C(1) << voters->reference_count) - 1;
}

/* The member `runs` if the position is one for it, and otherwise members.count. */
static size_t choose_runs(const panel *voters, const pg_perm *position)
{
    const bool fits = position->n > QUICKLY_CONFIRMED_N && runs_can_answer(position);
    return fits ? voters->reference_count - 1 : voters->members.count;
}

/* The cheapest member that is wanted and not too slow; members.count for none. */
static size_t choose(const panel *voters, wanted_subject wanted)
{
    for (size_t i = 0; i < voters->members.count; i++)
        if (subject_cost(voters->members.items[i], wanted.n, 1) > TOO_SLOW)
            wanted.left_out |= UINT32_C(1) << i;
    return cheapest_subject(&voters->members, &wanted);
}

/* A solver that crashes is treated like one that lacks memory: it has no vote. */
static pg_status ask(panel *voters, size_t who, const pg_perm *cases, size_t count,
                     pg_winner *winners, pg_error *error)
{
    PG_TRY(session_continue(voters->sessions[who], cases, count, winners, &voters->run, error));
    if (voters->run.verdict == VERDICT_PASS)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM, "%s %.300s", subject_about(voters->members.items[who])->label,
                   text_string(&voters->run.detail));
}

static vote hold_vote(panel *voters, const pg_perm *position)
{
    const size_t nobody = voters->members.count;
    const uint32_t references = references_of(voters);
    const size_t runs = choose_runs(voters, position);
    vote v = {0};
    uint32_t votes[2] = {0, 0};
    uint32_t asked = 0;
    int lead = 0;
    while (lead > -2 && lead < 2) {
        size_t who =
            asked == 0 && runs != nobody
                ? runs
                : choose(voters, (wanted_subject){position->n, 1, NULL, asked | ~references});
        if (who == nobody && __builtin_popcount(asked & references) < 2)
            who = choose(voters, (wanted_subject){position->n, 1, NULL, asked});
        if (who == nobody)
            break;
        asked |= UINT32_C(1) << who;
        pg_winner answer;
        if (ask(voters, who, position, 1, &answer, &v.absence) == PG_OK) {
            votes[v.winner = answer] |= UINT32_C(1) << who;
            lead += answer == PG_ALICE ? 1 : -1;
        }
    }
    if (lead == 0 && runs != nobody)
        lead = (int)(votes[PG_ALICE] >> runs & 1) - (int)(votes[PG_BOB] >> runs & 1);
    if (lead != 0)
        v.winner = lead > 0 ? PG_ALICE : PG_BOB;
    v.lead = (unsigned)(lead > 0 ? lead : -lead);
    v.agreeing = votes[v.winner];
    v.confirmed = __builtin_popcount(v.agreeing & references) >= 2;
    return v;
}

vote panel_vote(panel *voters, const pg_perm *position)
{
    if (!pg_perm_equal(position, &voters->last_voted_on))
        voters->last_vote = hold_vote(voters, position);
    voters->last_voted_on = *position;
    return voters->last_vote;
}

static size_t choose_reference(const panel *voters)
{
    return cheapest_subject(&voters->members,
                            &(wanted_subject){PG_MAX_N, 1, NULL, ~references_of(voters)});
}

const subject *panel_reference(const panel *voters)
{
    return voters->members.items[choose_reference(voters)];
}

static size_t choose_second_opinion(const panel *voters, unsigned n, size_t count)
{
    const subject_list *members = &voters->members;
    if (!subject_about(voters->suspect)->reference)
        return choose_reference(voters);
    const size_t independent = choose(voters, (wanted_subject){n, count, voters->suspect});
    if (independent < members->count && subject_cost(members->items[independent], n, 1) < SLOW)
        return independent;
    uint32_t others = UINT32_MAX;
    for (size_t i = 0; i < members->count; i++)
        for (size_t k = 0; k < voters->confirmers.count; k++)
            others &= ~((uint32_t)(members->items[i] == voters->confirmers.items[k]) << i);
    const size_t confirming = choose(voters, (wanted_subject){n, count, NULL, others});
    return confirming < members->count ? confirming : independent;
}

const subject *panel_second_opinion(const panel *voters, unsigned n, size_t count)
{
    const size_t who = choose_second_opinion(voters, n, count);
    return who < voters->members.count ? voters->members.items[who] : NULL;
}

pg_status panel_answer(panel *voters, attempt *a, pg_error *error)
{
    a->has_expected = false;
    for (size_t first = 0, end; first < a->count; first = end) {
        /* One solver takes a whole stretch of small cases, whatever their sizes. */
        unsigned n = a->cases[first].n;
        size_t who = choose_runs(voters, &a->cases[first]);
        if (who < voters->members.count && subject_solver(voters->suspect) != &runs_solver) {
            end = first + 1;
        } else {
            for (end = first;
                 end < a->count && (a->cases[end].n == n ||
                                    (n <= PG_JUDGE_MAX_N && a->cases[end].n <= PG_JUDGE_MAX_N));
                 end++)
                n = a->cases[end].n > n ? a->cases[end].n : n;
            who = choose_second_opinion(voters, n, end - first);
        }
        if (who == voters->members.count)
            return PG_OK;
        PG_TRY(ask(voters, who, a->cases + first, end - first, a->expected + first, error));
        a->expected_cost += 1e-9 * subject_cost(voters->members.items[who], n, end - first);
    }
    a->has_expected = true;
    return PG_OK;
}

static bool is_same_solver(const subject *a, const subject *b)
{
    const subject_traits *x = subject_about(a);
    const subject_traits *y = subject_about(b);
    const pg_isa x_level = x->settings.isa == PG_ISA_BEST ? pg_isa_best() : x->settings.isa;
    const pg_isa y_level = y->settings.isa == PG_ISA_BEST ? pg_isa_best() : y->settings.isa;
    return x->reference && y->reference && strcmp(x->name, y->name) == 0 && x_level == y_level;
}

static pg_status require_agreement(const subject *suspect, const vote *v, pg_winner expected,
                                   pg_error *error)
{
    /* A lead of one vote is enough to blame one of our own solvers, but not a user's. */
    const bool enough = subject_about(suspect)->reference ? v->lead > 0
                        : v->absence.status == PG_OK      ? v->lead >= 2
                                                          : v->confirmed;
    if (enough && v->winner == expected)
        return PG_OK;
    PG_TRY(pg_error_copy(error, &v->absence));
    return PG_FAIL(error, PG_SYSTEM, "permgame's own solvers disagree; run 'permgame verify'");
}

pg_status panel_confirm(panel *voters, const attempt *shown, pg_error *error)
{
    subject_list *confirmers = &voters->confirmers;
    const size_t failing = attempt_failing_case(shown);
    const bool disputed = shown->run.verdict == VERDICT_WRONG_ANSWER;
    confirmers->count = 0;
    if (shown->fact || !shown->has_expected)
        return PG_OK;
    for (size_t i = 0; i < shown->count; i++) {
        const bool quick = shown->cases[i].n <= QUICKLY_CONFIRMED_N;
        if (i == failing ? !quick && !disputed : !quick || shown->count > PG_JUDGE_MAX_CASES)
            continue;
        const vote v = panel_vote(voters, &shown->cases[i]);
        PG_TRY(require_agreement(voters->suspect, &v, shown->expected[i], error));
        for (size_t who = 0; i == failing && who < voters->members.count; who++)
            if ((v.agreeing >> who & 1) &&
                !is_same_solver(voters->members.items[who], voters->suspect))
                confirmers->items[confirmers->count++] = voters->members.items[who];
    }
    return PG_OK;
}
