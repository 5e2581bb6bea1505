/* The plans of `permgame verify`. */
#include <math.h>
#include <string.h>

#include "subject/runs.h"
#include "system/cpu.h"
#include "text/list.h"
#include "verify/plan/limit_cases.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/planner.h"
#include "verify/plan/shares.h"

#define DEFAULT_EXHAUSTIVE_N 9
#define DEFAULT_LARGEST_N 30
#define SOLVER_THREADS 2
#define SECOND_SOLVER "simd" /* it takes every size */

/* Nanoseconds. What each solver may spend on one size... */
#define RANKS_ALLOWANCE 1.5e9
#define ASKED_ALLOWANCE 5e8
#define DEFAULT_ALLOWANCE 8e7

/* ... and what the fastest spends on it where the request gives no count. */
#define SIZE_COST 4e7
#define MOST_OF_A_SIZE 131072
#define FEWEST_OF_A_SIZE 2

/* An endless plan goes round in short rounds, so that a short run meets every size. */
#define ROUNDS_PER_DEFAULT 16

/* Once, or once for each instruction set that was asked for. */
static pg_status add_solver(const request *asked, plan *p, const char *name, pg_error *error)
{
    pg_isa levels[PG_WIDTH_COUNT] = {asked->isa.level};
    const bool all = asked->isa.given ? asked->isa.all : request_is_default(asked);
    const size_t level_count = all ? pg_isa_levels(levels) : 1;
    subject_settings settings = solver_settings(asked, p);
    settings.threads = asked->solver_threads;
    for (size_t level = 0; level < level_count; level++) {
        settings.isa = levels[level];
        PG_TRY(subject_list_open(&p->subjects, name, &settings, error));
        if (!subject_about(p->subjects.items[p->subjects.count - 1])->vectorized)
            break;
    }
    return PG_OK;
}

/* What `solve` runs: the automatic choice on threads, and each kernel that splits a case. */
static pg_status add_threaded(const request *asked, plan *p, pg_error *error)
{
    subject_settings settings = solver_settings(asked, p);
    settings.threads = SOLVER_THREADS;
    const size_t count = p->subjects.count;
    const char *previous = "";
    for (size_t i = 0; i < count; i++) {
        const subject_traits *about = subject_about(p->subjects.items[i]);
        if (about->splits_case && !about->wraps_others && strcmp(about->name, previous) != 0)
            PG_TRY(subject_list_open(&p->subjects, about->name, &settings, error));
        previous = about->name;
    }
    return subject_list_open(&p->subjects, SUBJECT_AUTOMATIC, &settings, error);
}

static pg_status add_subjects(const request *asked, plan *p, pg_error *error)
{
    for (const char *name = NULL; (name = text_next_item(&asked->solvers, name));)
        PG_TRY(add_solver(asked, p, name, error));
    if (asked->solvers.size > 0)
        return PG_OK;
    for (size_t i = 0; i < pg_solver_count(); i++)
        PG_TRY(add_solver(asked, p, pg_solver_name(pg_solver_at(i)), error));
    const bool on_threads_already = asked->solver_threads > 1;
    return request_is_default(asked) && !on_threads_already ? add_threaded(asked, p, error) : PG_OK;
}

static bool has_few_runs_solver(const plan *p)
{
    for (size_t i = 0; i < p->subjects.count; i++)
        if (subject_about(p->subjects.items[i])->needs_few_runs)
            return true;
    return false;
}

/* `moves` tests the whole library, and so is left out if the user named some solvers. */
static pg_status add_few_runs_solvers(const request *asked, plan *p, pg_error *error)
{
    const subject_settings settings = solver_settings(asked, p);
    if (asked->solvers.size == 0 || p->thorough)
        PG_TRY(subject_list_open(&p->subjects, runs_solver.name, &settings, error));
    if (asked->solvers.size == 0)
        PG_TRY(subject_list_open(&p->subjects, moves_solver.name, &settings, error));
    return PG_OK;
}

static double allowance_for(const request *asked, segment_kind kind)
{
    if (asked->solvers.size > 0 && !request_is_default(asked))
        return INFINITY;
    if (request_is_endless(asked))
        return 0;
    if (kind == SEGMENT_RANKS)
        return RANKS_ALLOWANCE;
    return request_is_default(asked) ? DEFAULT_ALLOWANCE : ASKED_ALLOWANCE;
}

static pg_status add_segment(const request *asked, plan *p, segment added, pg_error *error)
{
    segment *s = plan_add(p, added);
    if (!s)
        return PG_OK;
    const unsigned span = s->sizes.max - s->sizes.min + 1;
    for (unsigned n = s->sizes.min; n <= s->sizes.max; n++) {
        const unsigned families = (unsigned)__builtin_popcountll(families_at(s->families, n));
        const demand wanted = {n,
                               (s->count - 1) / span + 1,
                               families ? families : RANKS_CYCLE,
                               allowance_for(asked, s->kind),
                               request_is_endless(asked),
                               .has_few_runs = !request_is_default(asked)};
        PG_TRY(share_out(p, &wanted, &s->shares[n], error));
    }
    s->chunk_size = chunk_size_for(p, s);
    return PG_OK;
}

static uint64_t count_by_cost(const request *asked, const plan *p, unsigned n)
{
    const subject *fastest = leading_subject(p, n, MOST_OF_A_SIZE);
    uint64_t count = MOST_OF_A_SIZE;
    while (fastest && count > FEWEST_OF_A_SIZE && subject_cost(fastest, n, count) > SIZE_COST)
        count /= 2;
    return request_is_endless(asked) ? (count - 1) / ROUNDS_PER_DEFAULT + 1 : count;
}

/* The judge's sizes are mixed in one segment. Each larger size, being slow, has its own. */
static pg_status add_random(const request *asked, plan *p, segment all, pg_error *error)
{
    const unsigned span = all.sizes.max - all.sizes.min + 1;
    const unsigned judged_max = all.sizes.max < PG_JUDGE_MAX_N ? all.sizes.max : PG_JUDGE_MAX_N;
    uint64_t spare = asked->random.value % span;
    for (unsigned min = all.sizes.min, max; min <= all.sizes.max; min = max + 1) {
        max = min < judged_max ? judged_max : min;
        const unsigned sizes = max - min + 1;
        const uint64_t extra = spare < sizes ? spare : sizes;
        spare -= extra;

        segment part = all;
        part.sizes = (size_range){min, max};
        part.count = asked->random.given ? asked->random.value / span * sizes + extra
                                         : count_by_cost(asked, p, max) * sizes;
        PG_TRY(add_segment(asked, p, part, error));
    }
    return PG_OK;
}

static pg_status add_ranks(const request *asked, plan *p, unsigned upto, pg_error *error)
{
    for (unsigned n = 1; n <= upto; n++)
        PG_TRY(add_segment(asked, p, ranks_segment(p, n), error));
    return PG_OK;
}

static pg_status add_inputs(const request *asked, plan *p, pg_error *error)
{
    PG_TRY(plan_add_inputs(p, &asked->inputs, MAX_CHUNK, error));
    uint64_t counts[PG_MAX_N + 1] = {0};
    for (size_t i = 0; i < p->listed.count; i++)
        counts[p->listed.cases[i].n]++;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const demand wanted = {n, counts[n], 1, allowance_for(asked, SEGMENT_LISTED),
                               .has_few_runs = true};
        share shared = {0};
        if (counts[n] > 0)
            PG_TRY(share_out(p, &wanted, &shared, error));
        for (size_t i = 0; i < p->segment_count; i++)
            if (n >= p->segments[i].sizes.min && n <= p->segments[i].sizes.max)
                p->segments[i].shares[n] = shared;
    }
    return PG_OK;
}

/* Random cases start where the exhaustive sizes, which hold every family, end. */
static size_range default_sizes(const plan *p)
{
    size_range sizes = {DEFAULT_EXHAUSTIVE_N + 1, DEFAULT_LARGEST_N};
    for (; sizes.max > sizes.min; sizes.max--) {
        const subject *fastest = leading_subject(p, sizes.max, 1);
        if (fastest && subject_cost(fastest, sizes.max, 1) < SIZE_COST)
            break;
    }
    return sizes;
}

/* If only plug-ins were named, one of our solvers gets all their cases, and adds none. */
static pg_status add_second_solver(const request *asked, plan *p, pg_error *error)
{
    const size_t second = p->subjects.count;
    const subject_settings settings = solver_settings(asked, p);
    PG_TRY(subject_list_open(&p->subjects, SECOND_SOLVER, &settings, error));
    for (segment *s = p->segments; s && s < p->segments + p->segment_count; s++)
        for (unsigned n = s->sizes.min; n <= s->sizes.max && s->kind != SEGMENT_FEW_RUNS; n++)
            for (size_t who = 0; who < second; who++)
                s->shares[n].strides[second] |= s->shares[n].strides[who] > 0;
    return PG_OK;
}

pg_status plan_for_solvers(const request *asked, plan *p, pg_error *error)
{
    const bool by_default = request_is_default(asked);
    p->seed = asked->seed.value;
    p->seconds = asked->seconds;
    p->thorough = asked->thorough;
    PG_TRY(add_subjects(asked, p, error));
    bool only_plugins = true;
    unsigned largest = 1; /* that the plan may choose by itself */
    for (size_t i = 0; i < p->subjects.count; i++) {
        const subject_traits *about = subject_about(p->subjects.items[i]);
        only_plugins &= !about->reference;
        largest = (unsigned)fmax(largest, about->reference ? PG_MAX_N : about->max_n);
    }
    const bool to_the_limits = by_default && asked->sizes.min == 0 && asked->families == 0;
    if (to_the_limits && !has_few_runs_solver(p))
        PG_TRY(add_few_runs_solvers(asked, p, error));
    const bool every_size = by_default && has_few_runs_solver(p);
    if (every_size && (!to_the_limits || !leading_subject(p, 1, 1)))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "in the default plan, runs and moves need another solver beside them, and "
                       "no --n or --family; or give them --exhaustive, --random or --input");

    segment random;
    const size_range judged = {PG_JUDGE_MIN_N, PG_JUDGE_MAX_N};
    size_range usual = by_default ? default_sizes(p) : judged;
    usual = (size_range){(unsigned)fmin(usual.min, largest), (unsigned)fmin(usual.max, largest)};
    PG_TRY(random_segment(asked, usual, &random, error));
    PG_TRY(add_inputs(asked, p, error));
    if (p->thorough)
        PG_TRY(plan_add_thorough_cases(p, error));
    const unsigned usual_ranks = (unsigned)fmin(DEFAULT_EXHAUSTIVE_N, largest);
    PG_TRY(
        add_ranks(asked, p, by_default ? usual_ranks : (unsigned)asked->exhaustive.value, error));
    if (every_size)
        PG_TRY(plan_add_every_size(p, error));
    if (by_default || asked->random.given || request_is_endless(asked))
        PG_TRY(add_random(asked, p, random, error));
    if (only_plugins)
        PG_TRY(add_second_solver(asked, p, error));

    if (request_is_endless(asked))
        p->repeated = p->segment_count;
    else
        p->required_chunks = plan_chunk_count(p);
    return PG_OK;
}
