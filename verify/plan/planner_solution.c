/* The plans of `permgame check`. A chunk is one launch of the program. */
#include "game/shapes.h"
#include "judge/judge.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/planner.h"

#define DEFAULT_SECONDS 20
#define TINY_N 5
#define DRAWS_PER_FAMILY 2

/* Every case up to this size can be run quickly. In rank order, neighbours are nearly equal. */
#define IN_ORDER_N 7

/* To make one case, a recipe solves dozens of positions. Above this size that is too slow. */
#define RECIPE_MAX_N 20

/* If the options rule out the recipes, a round has this many random cases instead. */
#define PLAIN_ROUND 2500

/* Batches of one kind. Their sizes are for the judge's range, and fit_size() adapts them to --n. */
typedef struct batch_row {
    batch_recipe recipe;
    size_range sizes;
    unsigned launches;
    unsigned cases; /* in each */
} batch_row;

static const batch_row minimum_rows[] = {
    /* Quick in any language, and aimed at a memo that is kept between cases. */
    {{BATCH_SAME_DIGITS, BATCH_AS_MADE}, {11, 12}, 1, 100},
    {{BATCH_RELATIVES, BATCH_AS_MADE}, {9, 12}, 1, 100},
    {{BATCH_CLOSE_PAIRS, BATCH_AS_MADE}, {14, 14}, 1, 100},
    /* The slowest for a memo of patterns, for a memo of sets, and for a search with none. */
    {{BATCH_UNIFORM, BATCH_AS_MADE}, {15, 15}, 1, 100},
    {{BATCH_NARROW_WINS, BATCH_SHUFFLED}, {15, 15}, 1, 100},
    {{BATCH_FAMILIES, BATCH_AS_MADE}, {15, 15}, 1, 100},
};

/* A slow program may not finish one round, so the batches that find most faults come first. */
static const batch_row round_rows[] = {
    {{BATCH_NARROW_WINS, BATCH_SHUFFLED}, {14, 14}, 1, 100},
    {{BATCH_RELATIVES, BATCH_FALLING}, {10, 15}, 1, 100},
    {{BATCH_NARROW_WINS, BATCH_RISING}, {10, 13}, 1, 100},
    {{BATCH_FAMILIES, BATCH_RISING}, {10, 15}, 1, 100},
    {{BATCH_CLOSE_PAIRS, BATCH_AS_MADE}, {15, 15}, 1, 1},
    {{BATCH_FEW_LARGE, BATCH_AS_MADE}, {2, 15}, 2, 100},
    {{BATCH_ONE_WINNER, BATCH_AS_MADE}, {10, 13}, 1, 100},
    {{BATCH_NARROW_WINS, BATCH_SHUFFLED}, {15, 15}, 1, 100},
    {{BATCH_CLOSE_PAIRS, BATCH_SHUFFLED}, {10, 13}, 2, 100},
    {{BATCH_RELATIVES, BATCH_AS_MADE}, {14, 15}, 1, 100},
    {{BATCH_NARROW_WINS, BATCH_AS_MADE}, {14, 15}, 1, 100},
    {{BATCH_RELATIVES, BATCH_AS_MADE}, {2, 15}, 3, 4},
    {{BATCH_RELATIVES, BATCH_RISING}, {2, 12}, 1, 100},
    {{BATCH_SAME_DIGITS, BATCH_AS_MADE}, {11, 15}, 1, 100},
    {{BATCH_CLOSE_PAIRS, BATCH_AS_MADE}, {15, 15}, 1, 100},
    {{BATCH_FAMILIES, BATCH_AS_MADE}, {13, 15}, 1, 100},
    {{BATCH_UNIFORM, BATCH_AS_MADE}, {10, 15}, 1, 100},
    {{BATCH_FAMILIES, BATCH_AS_MADE}, {10, 12}, 2, 100},
};

static void add_batches(plan *p, segment s, uint64_t count)
{
    s.count = count;
    s.chunk_size = PG_JUDGE_MAX_CASES;
    plan_add(p, s);
}

static void add_ranks(plan *p, unsigned from, unsigned to)
{
    for (unsigned n = from; n <= to; n++) {
        const segment ranks = ranks_segment(p, n);
        add_batches(p, ranks, ranks.count);
    }
}

/* A recipe mixes the families and changes their cases, so --family rules it out. */
static bool allows_recipes(const request *asked, size_range sizes)
{
    return asked->families == 0 && sizes.max >= PG_JUDGE_MIN_N && sizes.max <= RECIPE_MAX_N;
}

/*
 * The rows state their sizes for the judge's range, which ends at 15. This shifts such a size into
 * the user's range: with --n 2-20, a size of 14 becomes 19.
 */
static unsigned fit_size(unsigned n, size_range sizes)
{
    const unsigned least = sizes.min > PG_JUDGE_MIN_N ? sizes.min : PG_JUDGE_MIN_N;
    const unsigned below = PG_JUDGE_MAX_N - n;
    return n == PG_JUDGE_MIN_N || least + below > sizes.max ? least : sizes.max - below;
}

static void add_row(plan *p, const batch_row *row, size_range sizes, uint64_t times)
{
    const segment batches = {
        .kind = SEGMENT_BATCHES,
        .sizes = {fit_size(row->sizes.min, sizes), fit_size(row->sizes.max, sizes)},
        .count = times * row->launches * row->cases,
        .chunk_size = row->cases,
        .recipe = row->recipe,
    };
    plan_add(p, batches);
}

/* What even a slow program must finish. */
static void add_minimum(const request *asked, plan *p, segment random)
{
    const uint64_t span = random.sizes.max - random.sizes.min + 1;
    const uint64_t families = (uint64_t)__builtin_popcountll(random.families);
    add_ranks(p, 1, random.sizes.max < TINY_N ? random.sizes.max : TINY_N);
    add_batches(p, random, span * families * DRAWS_PER_FAMILY);

    segment extremes = random;
    extremes.families = family_bit(pg_family_find("extreme"));
    if (random.families & extremes.families)
        add_batches(p, extremes, span * PG_EXTREME_COUNT);

    if (asked->families == 0)
        plan_add_collisions(p, random.sizes);
    if (allows_recipes(asked, random.sizes)) {
        for (size_t i = 0; i < PG_COUNT(minimum_rows); i++)
            add_row(p, &minimum_rows[i], random.sizes, 1);
        return;
    }
    segment full = random;
    full.families = asked->families ? asked->families : family_bit(pg_family_find("uniform"));
    for (unsigned n = random.sizes.max - (span > 1); n <= random.sizes.max; n++) {
        full.sizes = (size_range){n, n};
        add_batches(p, full, PG_JUDGE_MAX_CASES);
    }
}

static void add_rounds(const request *asked, plan *p, segment random, uint64_t rounds)
{
    if (!allows_recipes(asked, random.sizes)) {
        add_batches(p, random, rounds * PLAIN_ROUND);
        return;
    }
    for (size_t i = 0; i < PG_COUNT(round_rows); i++)
        add_row(p, &round_rows[i], random.sizes, rounds);
    add_batches(p, random, rounds * PG_JUDGE_MAX_CASES);
}

/*
 * After the minimum, the plan alternates between every case of the next size and some rounds, and
 * ends with endless rounds. Going through a whole size costs one run for each hundred cases, so
 * each size waits until the rounds have had about as much time.
 */
static void add_timed(const request *asked, plan *p, segment random)
{
    static const struct {
        unsigned n;
        uint64_t rounds_after;
    } stages[] = {{6, 1}, {7, 1}, {8, 10}, {9, 0}};

    add_minimum(asked, p, random);
    p->required_chunks = plan_chunk_count(p);
    p->finish_required = true;
    p->seconds_are_extra = asked->time_follows_minimum;
    p->seconds = asked->seconds > 0 ? asked->seconds : DEFAULT_SECONDS;
    for (size_t i = 0; i < PG_COUNT(stages); i++) {
        if (stages[i].n < random.sizes.min || stages[i].n > random.sizes.max)
            continue;
        segment ranks = ranks_segment(p, stages[i].n);
        ranks.scattered = stages[i].n > IN_ORDER_N;
        add_batches(p, ranks, ranks.count);
        add_rounds(asked, p, random, stages[i].rounds_after);
    }
    const size_t once = p->segment_count;
    add_rounds(asked, p, random, 1);
    p->repeated = p->segment_count - once;
}

static pg_status add_generated(const request *asked, plan *p, pg_error *error)
{
    segment random;
    PG_TRY(random_segment(asked, (size_range){PG_JUDGE_MIN_N, PG_JUDGE_MAX_N}, &random, error));
    const unsigned upto = (unsigned)asked->exhaustive.value;
    const bool draws = asked->random.given || !asked->exhaustive.given;
    PG_TRY(plan_add_saved_findings(
        p, request_out(asked), draws && random.sizes.max > upto ? random.sizes.max : upto, error));

    if (request_is_default(asked) || request_is_endless(asked)) {
        add_timed(asked, p, random);
        return PG_OK;
    }
    add_ranks(p, 1, upto);
    add_batches(p, random, asked->random.value);
    return PG_OK;
}

pg_status plan_for_solution(const request *asked, plan *p, pg_error *error)
{
    p->seed = asked->seed.value;
    p->seconds = asked->seconds;
    p->legal_only = !asked->increasing;
    if (asked->inputs.count > 0)
        PG_TRY(plan_add_inputs(p, &asked->inputs, PG_JUDGE_MAX_CASES, error));
    else
        PG_TRY(add_generated(asked, p, error));
    const unsigned max_n = judge_largest_n();
    if (p->repeated == 0)
        p->required_chunks = plan_chunk_count(p);

    for (size_t i = 0; i < p->segment_count; i++) {
        const segment *s = &p->segments[i];
        if (s->sizes.max > max_n)
            return PG_FAIL(error, PG_TOO_LARGE,
                           "found n = %u, expected at most %u, so that two solvers can confirm an "
                           "answer",
                           s->sizes.max, max_n);
    }
    return PG_OK;
}
