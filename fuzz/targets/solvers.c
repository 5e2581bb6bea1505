/*
 * Every solver gives the winners that a reference does, along every path that `solve` can take: at
 * each instruction-set level, by the automatic choice, one case at a time or in batches, in any
 * lane of a vector, on threads that share a batch or one case, and whatever it solved before.
 *
 * An input is a sequence of cases up to n = 18, or one larger case. Past n = 22 no independent
 * solver is fast enough, so there the paths are compared with one another.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/games.h"
#include "fuzz/target.h"
#include "subject/references.h"
#include "support/clock.h"
#include "system/cpu.h"

#define TABLE_MEMORY PG_MIB /* reaches n = 10; larger cases search down to that */
#define THREADS 3

/* The nanoseconds that a subject may spend on one case and its copies. */
#define BUDGET 3e4
#define HIGH_BUDGET 1e6
#define REFERENCE_BUDGET 3e7

#define MAX_COPIES 64   /* of the sequence in an ordinary batch */
#define FULL_VECTOR 256 /* copies that fill the widest vector */

/* The share of the time for inputs that are a thousand times as slow as the others. */
#define SLOW_SHARE 0.4

enum {
    KNOB_EFFORT, /* odd: in batches. From HIGH_EFFORT: with HIGH_BUDGET */
    KNOB_COPIES, /* from FULL_COPIES, at high effort: also a batch of full vectors */
    KNOB_SPLIT,  /* where a batch is cut in two; the cases past the last full vector */
};

#define HIGH_EFFORT 240
#define FULL_COPIES 128

static const games_domain sequences = {1, 18, 12};
static const games_domain large_cases = {19, 29, 1};

/* Sessions live as long as the process: opening them takes longer than most inputs do. */
static subject_list tested;
static subject_list references;
static session *tested_sessions[MAX_SUBJECTS];
static session *reference_sessions[MAX_SUBJECTS];
static const subject *automatic;

static double seconds_spent[2]; /* on the ordinary inputs, and on the slow ones */

static const subject *add_subject(const char *name, pg_isa isa, unsigned threads)
{
    const subject_settings settings = {isa, threads, TABLE_MEMORY};
    pg_error error;
    REQUIRE_OK(subject_list_open(&tested, name, &settings, &error), &error);
    return tested.items[tested.count - 1];
}

static void open_sessions(const subject_list *list, session **sessions)
{
    for (size_t i = 0; i < list->count; i++)
        sessions[i] = session_open(list->items[i], NULL);
}

static void open_subjects(void)
{
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const char *name = pg_solver_name(pg_solver_at(i));
        const subject_traits *about = subject_about(add_subject(name, levels[0], 1));
        for (size_t level = 1; about->vectorized && level < level_count; level++)
            add_subject(name, levels[level], 1);
        if (about->splits_case)
            add_subject(name, PG_ISA_BEST, THREADS);
    }
    automatic = add_subject(SUBJECT_AUTOMATIC, PG_ISA_BEST, 1);
    add_subject(SUBJECT_AUTOMATIC, PG_ISA_BEST, THREADS);
    references_open(&references);
    open_sessions(&tested, tested_sessions);
    open_sessions(&references, reference_sessions);
}

/* ---- One input ---------------------------------------------------------------------------- */

typedef struct trial {
    games played;
    pg_winner expected[GAMES_MAX_CASES];
    const subject *expected_by[GAMES_MAX_CASES];
} trial;

/* What one subject gets: some of the trial's cases, over and over. */
typedef struct batch {
    size_t distinct;
    size_t origins[GAMES_MAX_CASES]; /* their indices in the trial */
    size_t count;
    pg_perm *cases;
    pg_winner *winners;
} batch;

static const games_domain *domain_of(const uint8_t *data, size_t size)
{
    const unsigned n = size > GAMES_KNOBS ? data[GAMES_KNOBS] : 0;
    return n >= large_cases.min_n && n <= large_cases.max_n ? &large_cases : &sequences;
}

static bool is_slow(const games *played)
{
    return played->cases[0].n >= large_cases.min_n || played->knobs[KNOB_EFFORT] >= HIGH_EFFORT;
}

static void answer(session *s, const pg_perm *cases, size_t count, pg_winner *winners, bool afresh)
{
    const subject *who = session_subject(s);
    if (getenv("PERMGAME_FUZZ_SHOW"))
        fprintf(stderr, "running %s\n", subject_about(who)->label);
    /* Sanitizers and coverage make a solver ten times as slow as the allowance expects. */
    limit_cpu_time(subject_about(who)->label,
                   SECONDS_PER_INPUT + 10 * subject_allowance(who, cases, count));
    CLEANUP(run_result_free) run_result result = {0};
    pg_error error;
    REQUIRE_OK((afresh ? session_run : session_continue)(s, cases, count, winners, &result, &error),
               &error);
    REQUIRE(result.verdict == VERDICT_PASS);
}

/* Independent of the automatic choice is independent of every vector kernel. */
static void learn_winner(trial *t, size_t index)
{
    const pg_perm *position = &t->played.cases[index];
    size_t chosen = cheapest_subject(&references, &(wanted_subject){position->n, 1, automatic});
    if (chosen == references.count ||
        subject_cost(references.items[chosen], position->n, 1) > REFERENCE_BUDGET)
        chosen = cheapest_subject(&references, &(wanted_subject){position->n, 1});
    t->expected_by[index] = references.items[chosen];
    show_cases(position, 1);
    answer(reference_sessions[chosen], position, 1, &t->expected[index], true);
}

static batch affordable_batch(const trial *t, session *s, size_t copies, double budget)
{
    batch b = {0};
    for (size_t i = 0; i < t->played.count; i++) {
        const unsigned n = t->played.cases[i].n;
        if (session_admit(s, n, NULL) == PG_OK &&
            subject_cost(session_subject(s), n, copies) <= budget)
            b.origins[b.distinct++] = i;
    }
    b.count = b.distinct * copies;
    b.cases = allocate(b.count, sizeof *b.cases);
    b.winners = allocate(b.count, sizeof *b.winners);
    for (size_t i = 0; i < b.count; i++)
        b.cases[i] = t->played.cases[b.origins[i % b.distinct]];
    return b;
}

/* Solves the cases from `first` to before `end` in one call. */
static void check_part(const trial *t, session *s, const batch *b, size_t first, size_t end)
{
    /* The cases before these would move them to other lanes, but may be what upsets a cache. */
    const subject_traits *about = subject_about(session_subject(s));
    const size_t shown = about->vectorized ? first : 0;
    if (first == end)
        return;
    show_cases(b->cases + shown, end - shown);
    answer(s, b->cases + first, end - first, b->winners + first, first == 0);
    for (size_t i = first; i < end; i++) {
        const size_t origin = b->origins[i % b->distinct];
        if (b->winners[i] == t->expected[origin])
            continue;
        text row = {0};
        text_add_perm(&row, &b->cases[i]);
        fail_property("case %zu of %zu (%s): %s says %s, but %s says %s", i - shown + 1,
                      end - shown, text_string(&row), about->label, pg_winner_name(b->winners[i]),
                      subject_about(t->expected_by[origin])->label,
                      pg_winner_name(t->expected[origin]));
    }
}

static void free_batch(batch *b)
{
    free(b->cases);
    free(b->winners);
}

static void check_singly(const trial *t, session *s, double budget)
{
    batch b = affordable_batch(t, s, 1, budget);
    for (size_t i = 0; i < b.count; i++)
        check_part(t, s, &b, i, i + 1);
    free_batch(&b);
}

/* `split` is in 256ths of the batch. */
static void check_batches(const trial *t, session *s, double budget, size_t copies, size_t split)
{
    batch b = affordable_batch(t, s, copies, budget);
    const size_t middle = b.count * split / 256;
    check_part(t, s, &b, 0, middle);
    check_part(t, s, &b, middle, b.count);
    free_batch(&b);
}

static double budget_of(const trial *t)
{
    const unsigned n = t->played.cases[0].n;
    if (n < large_cases.min_n)
        return is_slow(&t->played) ? HIGH_BUDGET : BUDGET;
    const size_t cheapest = cheapest_subject(&references, &(wanted_subject){n, 1});
    return 8 * HIGH_BUDGET + subject_cost(references.items[cheapest], n, 1);
}

static bool repeats_reference(const trial *t, const subject_traits *about)
{
    return strcmp(about->name, subject_about(t->expected_by[0])->name) == 0 &&
           about->settings.isa == pg_isa_best() && about->settings.threads == 1;
}

static void check_subject(const trial *t, session *s)
{
    const uint8_t *knobs = t->played.knobs;
    const subject_traits *about = subject_about(session_subject(s));
    const double budget = budget_of(t);
    const bool large = t->played.cases[0].n >= large_cases.min_n;
    if (large ? !repeats_reference(t, about) : knobs[KNOB_EFFORT] % 2 == 0)
        check_singly(t, s, budget);
    if (knobs[KNOB_EFFORT] % 2 == 1)
        check_batches(t, s, budget, 1U + knobs[KNOB_COPIES] % MAX_COPIES, knobs[KNOB_SPLIT]);
    if (knobs[KNOB_EFFORT] >= HIGH_EFFORT && knobs[KNOB_COPIES] >= FULL_COPIES && about->vectorized)
        check_batches(t, s, budget, FULL_VECTOR + knobs[KNOB_SPLIT], 0);
}

void test_input(const uint8_t *data, size_t size)
{
    if (tested.count == 0)
        open_subjects();
    const double started_at = clock_now();
    trial t = {games_decode(domain_of(data, size), (span){data, size})};
    for (size_t i = 0; i < t.played.count; i++)
        learn_winner(&t, i);
    for (size_t i = 0; i < tested.count; i++)
        check_subject(&t, tested_sessions[i]);
    seconds_spent[is_slow(&t.played)] += clock_now() - started_at;
}

/* ---- Mutating ----------------------------------------------------------------------------- */

static void make_slow(games *played, pg_random *random)
{
    played->knobs[KNOB_EFFORT] |= HIGH_EFFORT;
    if (pg_random_below(random, 2))
        return;
    const unsigned sizes = large_cases.max_n - large_cases.min_n + 1;
    const unsigned n = large_cases.min_n + pg_random_below(random, sizes);
    played->count = 1;
    pg_generate(NULL, &(pg_draw){NULL, n, pg_random_next(random)}, played->cases, NULL);
}

/* Coverage would never lead to a large case, and once there the engine would spend all its time. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    const bool minimising = size >= max_size;
    size = games_mutate(domain_of(data, size), data, size, max_size, seed);
    if (minimising || seconds_spent[0] + seconds_spent[1] == 0)
        return size;
    games played = games_decode(domain_of(data, size), (span){data, size});
    if (seconds_spent[1] >= SLOW_SHARE * (seconds_spent[0] + seconds_spent[1])) {
        played = games_decode(&sequences, (span){data, size});
        played.knobs[KNOB_EFFORT] %= HIGH_EFFORT;
    } else if (!is_slow(&played)) {
        make_slow(&played, &(pg_random){~seed});
    }
    return games_encode(&played, data, max_size);
}
