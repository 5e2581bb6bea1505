/*
 * Every solver, at every instruction-set level, gives the same winners as the others: for any
 * sequence of cases, one by one or in a batch, in any lane, and whatever its context solved before.
 */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/games.h"
#include "system/cpu.h"
#include "system/memory.h"

#define TABLE_MEMORY PG_MIB /* reaches n = 10; larger cases search down to that */

/* The nanoseconds that a subject may spend on a case or a batch. Few inputs get the larger. */
#define BUDGET 3e4
#define LARGE_BUDGET 1e6

#define MAX_COPIES 64 /* of the sequence in one batch: enough to fill several vectors */

enum {
    KNOB_EFFORT,
    KNOB_COPIES,
    KNOB_SPLIT
};

static const games_domain domain = {1, 18, 12};

typedef struct subject {
    const pg_solver *solver; /* NULL: the library chooses */
    pg_context *context;
    char name[48];
} subject;

/* Contexts live as long as the process: making them takes longer than most inputs do. */
static subject *subjects;
static size_t subject_count;

static void add_subject(const pg_solver *solver, pg_isa isa, unsigned threads)
{
    subject *added = &subjects[subject_count++];
    const pg_options options = {solver, isa, threads, .table_memory = TABLE_MEMORY};
    pg_error error;
    REQUIRE_OK(pg_context_create(&options, &added->context, &error), &error);
    added->solver = solver;
    snprintf(added->name, sizeof added->name, "%s/%s", solver ? pg_solver_name(solver) : "fastest",
             pg_isa_name(isa));
}

static void add_subjects(void)
{
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    subjects = allocate(pg_solver_count() * level_count + 2, sizeof *subjects);
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        for (size_t level = 0; level < (pg_solver_is_vectorized(solver) ? level_count : 1); level++)
            add_subject(solver, levels[level], 1);
    }
    add_subject(NULL, PG_ISA_BEST, 1);
    add_subject(NULL, PG_ISA_BEST, 3);
}

/* One input, with the first answer that each of its cases got. */
typedef struct contest {
    games played;
    double budget;
    pg_winner winners[GAMES_MAX_CASES];
    const subject *witnesses[GAMES_MAX_CASES];
    bool crossed[GAMES_MAX_CASES]; /* another solver, not just another level, has agreed */
} contest;

static bool affords(const contest *c, const subject *s, unsigned n, size_t count)
{
    return pg_context_admit(s->context, n, NULL) == PG_OK &&
           pg_solver_cost(s->solver, n, count) <= c->budget;
}

static void record(contest *c, const subject *s, size_t index, pg_winner winner)
{
    if (!c->witnesses[index]) {
        c->witnesses[index] = s;
        c->winners[index] = winner;
    }
    const subject *first = c->witnesses[index];
    require_same_winner(&c->played, index, s->name, winner, first->name, c->winners[index]);
    c->crossed[index] |= s->solver && s->solver != first->solver;
}

/* The levels of one kernel share their logic, so a case that only they afforded gets the baseline.
 */
static void ask_baseline(contest *c)
{
    const subject *baseline = subjects;
    while (baseline->solver != pg_solver_find("bottomup"))
        baseline++;
    for (size_t i = 0; i < c->played.count; i++) {
        pg_winner winner;
        pg_error error;
        if (!c->witnesses[i] || c->crossed[i])
            continue;
        REQUIRE_OK(pg_solve(baseline->context, &c->played.cases[i], &winner, &error), &error);
        record(c, baseline, i, winner);
    }
}

static void solve_singly(contest *c, const subject *s)
{
    for (size_t i = 0; i < c->played.count; i++) {
        pg_winner winner;
        pg_error error;
        if (!affords(c, s, c->played.cases[i].n, 1))
            continue;
        REQUIRE_OK(pg_solve(s->context, &c->played.cases[i], &winner, &error), &error);
        record(c, s, i, winner);
    }
}

/* The sequence over and over, as far as each case is affordable, in two batches. */
static void solve_in_batches(contest *c, const subject *s)
{
    size_t origins[MAX_COPIES * GAMES_MAX_CASES];
    size_t count = 0;
    const size_t copies = 1U + c->played.knobs[KNOB_COPIES] % MAX_COPIES;
    for (size_t i = 0; i < c->played.count; i++)
        if (affords(c, s, c->played.cases[i].n, copies))
            origins[count++] = i;
    for (size_t i = count; i < count * copies; i++)
        origins[i] = origins[i - count];
    count *= copies;

    pg_perm *cases = allocate(count, sizeof *cases);
    pg_winner *winners = allocate(count, sizeof *winners);
    for (size_t i = 0; i < count; i++)
        cases[i] = c->played.cases[origins[i]];
    const size_t first = count * c->played.knobs[KNOB_SPLIT] / 256;
    pg_error error;
    REQUIRE_OK(pg_solve_batch(s->context, cases, first, winners, &error), &error);
    REQUIRE_OK(pg_solve_batch(s->context, cases + first, count - first, winners + first, &error),
               &error);
    for (size_t i = 0; i < count; i++)
        record(c, s, origins[i], winners[i]);
    free(winners);
    free(cases);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!subjects)
        add_subjects();
    contest c = {games_take(&domain, data, size)};
    c.budget = c.played.knobs[KNOB_EFFORT] >= 240 ? LARGE_BUDGET : BUDGET;
    for (const subject *s = subjects; s < subjects + subject_count; s++) {
        pg_context_reset(s->context); /* so that a finding needs no earlier input */
        (c.played.knobs[KNOB_EFFORT] % 2 ? solve_in_batches : solve_singly)(&c, s);
    }
    ask_baseline(&c);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return games_mutate(&domain, data, size, max_size, seed);
}
