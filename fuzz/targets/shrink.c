/*
 * The shrinker, against a bug of a shape that the input chooses. What it returns still fails, is
 * valid, and is no more and no larger than what it was given. It keeps to its rules and to its
 * budget, does the same twice, and calls a result minimal only if nothing smaller fails.
 */
#include <string.h>

#include "fuzz/games.h"
#include "fuzz/target.h"
#include "game/perm.h"
#include "game/random.h"
#include "verify/finding/shrink.h"

#define MOST_RUNS 400
#define MOST_CASES_AT_ONCE 200

enum {
    KNOB_BUG,
    KNOB_RULES,
    KNOB_BUDGET
};

static const games_domain domain = {1, 10, 8};

/* Each shape of bug is fitted to the given cases, so that they fail. */
typedef enum shape {
    LOOKS_ALIKE,   /* some case resembles the last one given */
    IS_AS_LARGE,   /* some case resembles it, and has at least half its size */
    FOLLOWS_ALIKE, /* stale state: one resembles the last, after one that resembles the first */
    COMES_LATE,    /* a counter overflows: there are enough cases before one that resembles it */
    SHAPE_COUNT,
} shape;

typedef struct planted_bug {
    const games *given;
    shape shape;
    unsigned rarity;    /* one case in so many resembles another */
    bool has_other_bug; /* some of the other inputs fail in another way */
    bool legal_only;
    unsigned runs_left;
    bool refused; /* and so must not be asked again */
} planted_bug;

static uint64_t hash_of(const pg_perm *perm)
{
    return pg_hash_bytes(0, perm->entries, perm->n);
}

static bool resembles(const planted_bug *bug, const pg_perm *perm, const pg_perm *model)
{
    return hash_of(perm) % bug->rarity == hash_of(model) % bug->rarity;
}

static bool fails(const planted_bug *bug, const pg_perm *cases, size_t count)
{
    const games *given = bug->given;
    const pg_perm *last = &given->cases[given->count - 1];
    bool state_is_stale = given->count == 1;
    for (size_t i = 0; i < count; i++) {
        const bool conditions[SHAPE_COUNT] = {
            [LOOKS_ALIKE] = true,
            [IS_AS_LARGE] = 2 * cases[i].n >= last->n,
            [FOLLOWS_ALIKE] = state_is_stale,
            [COMES_LATE] = i >= given->count / 2,
        };
        if (conditions[bug->shape] && resembles(bug, &cases[i], last))
            return true;
        state_is_stale |= resembles(bug, &cases[i], &given->cases[0]);
    }
    return false;
}

static void require_allowed(const planted_bug *bug, const pg_perm *cases, size_t count)
{
    REQUIRE(count >= 1);
    for (size_t i = 0; i < count; i++) {
        pg_error error;
        REQUIRE_OK(pg_perm_validate(&cases[i], &error), &error);
        bool allowed = !bug->legal_only || !pg_perm_is_increasing(&cases[i]);
        for (size_t j = 0; !allowed && j < bug->given->count; j++)
            allowed = pg_perm_equal(&cases[i], &bug->given->cases[j]);
        REQUIRE(allowed);
    }
}

static trial_outcome run(void *user, const pg_perm *cases, size_t count)
{
    planted_bug *bug = user;
    require_allowed(bug, cases, count);
    REQUIRE(!bug->refused);
    bug->refused = bug->runs_left == 0;
    if (bug->refused)
        return TRIAL_REFUSED;
    bug->runs_left--;
    if (fails(bug, cases, count))
        return TRIAL_FAILS;
    return bug->has_other_bug && hash_of(&cases[0]) % 7 == 0 ? TRIAL_UNCLEAR : TRIAL_PASSES;
}

static bool affords(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    const planted_bug *bug = user;
    REQUIRE(n >= 1 && n <= domain.max_n);
    return cases <= MOST_CASES_AT_ONCE + runs && runs <= bug->runs_left;
}

static unsigned largest_size(const games *played)
{
    unsigned n = 0;
    for (size_t i = 0; i < played->count; i++)
        n = played->cases[i].n > n ? played->cases[i].n : n;
    return n;
}

/* Steps through all the cases that the rules allow, by size, from a `perm` of {0}. */
static bool next_case(const planted_bug *bug, pg_perm *perm, unsigned below_n)
{
    do {
        if (perm->n == 0 || !pg_perm_next(perm))
            *perm = pg_perm_identity(perm->n + 1U);
    } while (perm->n < below_n && bug->legal_only && pg_perm_is_increasing(perm));
    return perm->n < below_n;
}

static void require_minimal(const planted_bug *bug, const games *result)
{
    const unsigned n = largest_size(result);
    for (pg_perm first = {0}; next_case(bug, &first, n);) {
        REQUIRE(!fails(bug, &first, 1));
        for (pg_perm second = {0}; result->count == 2 && next_case(bug, &second, n);)
            REQUIRE(!fails(bug, (const pg_perm[]){first, second}, 2));
    }
}

static bool shrink_copy(planted_bug bug, games *result)
{
    const shrink_rules rules = {run, affords, &bug, bug.legal_only};
    *result = *bug.given;
    return shrink(&rules, result->cases, &result->count);
}

void test_input(const uint8_t *data, size_t size)
{
    const games given = games_decode(&domain, (span){data, size});
    show_cases(given.cases, given.count);
    const planted_bug bug = {
        .given = &given,
        .shape = given.knobs[KNOB_BUG] % SHAPE_COUNT,
        .rarity = 1U + given.knobs[KNOB_BUG] / SHAPE_COUNT,
        .legal_only = given.knobs[KNOB_RULES] & 1,
        .has_other_bug = given.knobs[KNOB_RULES] & 2,
        .runs_left = MOST_RUNS * (255U - given.knobs[KNOB_BUDGET]) / 255,
    };
    games result;
    const bool minimal = shrink_copy(bug, &result);
    REQUIRE(result.count <= given.count && largest_size(&result) <= largest_size(&given));
    require_allowed(&bug, result.cases, result.count);
    REQUIRE(fails(&bug, result.cases, result.count));
    if (minimal)
        require_minimal(&bug, &result);

    games again;
    REQUIRE(shrink_copy(bug, &again) == minimal && again.count == result.count);
    for (size_t i = 0; i < result.count; i++)
        REQUIRE(pg_perm_equal(&again.cases[i], &result.cases[i]));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return games_mutate(&domain, data, size, max_size, seed);
}
