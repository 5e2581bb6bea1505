#include "verify/suite/standard_tests.h"

#include "game/perm.h"
#include "game/shapes.h"
#include "judge/batches.h"
#include "judge/panel.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "verify/plan/plan_inputs.h"
#include "verify/slow/hard_cases.h"

#define TINY_N 4
#define WINS_PER_SIZE 3
#define WINNER_ATTEMPTS 1000

/* ---- Corners ------------------------------------------------------------------------------ */

static void add(test_file *test, pg_perm position)
{
    test->cases[test->count++] = position;
}

static pg_perm draw_won_by(case_source *source, unsigned n, pg_winner winner)
{
    for (unsigned i = 0; i < WINNER_ATTEMPTS; i++) {
        const pg_perm position = source_draw(source, "uniform", n);
        if (source_winner(source, &position) == winner)
            return position;
    }
    if (source->status == PG_OK)
        source->status = PG_FAIL(source->error, PG_SYSTEM,
                                 "found no win for %s at n = %u; run 'permgame verify'",
                                 pg_winner_name(winner), n);
    return pg_extreme(n, 0);
}

static void make_sample(case_source *unused, test_file *test)
{
    (void)unused;
    add(test, (pg_perm){3, {1, 3, 2}});
    add(test, (pg_perm){5, {5, 3, 2, 1, 4}});
}

static void make_smallest(case_source *unused, test_file *test)
{
    (void)unused;
    add(test, (pg_perm){2, {2, 1}});
}

static void make_tiny(case_source *unused, test_file *test)
{
    (void)unused;
    for (unsigned n = PG_JUDGE_MIN_N; n <= TINY_N; n++)
        for (pg_perm next = pg_perm_identity(n); pg_perm_next(&next);)
            add(test, next);
}

static void make_extremes(case_source *unused, test_file *test)
{
    (void)unused;
    static const unsigned sizes[] = {5, 15, 6, 14, 9, 13, 12};
    _Static_assert(PG_COUNT(sizes) * PG_EXTREME_COUNT <= PG_JUDGE_MAX_CASES, "they fit a file");
    for (size_t i = 0; i < PG_COUNT(sizes); i++)
        for (unsigned which = 0; which < PG_EXTREME_COUNT; which++)
            add(test, pg_extreme(sizes[i], which));
}

/* Bob wins no legal case of size 2. The order must not give the answers away. */
static void make_both_winners(case_source *source, test_file *test)
{
    add(test, (pg_perm){2, {2, 1}});
    for (unsigned n = PG_JUDGE_MIN_N + 1; n <= PG_JUDGE_MAX_N; n++) {
        for (unsigned pair = 0; pair < WINS_PER_SIZE; pair++) {
            const pg_winner first = source_below(source, 2) ? PG_ALICE : PG_BOB;
            add(test, draw_won_by(source, n, first));
            add(test, draw_won_by(source, n, opposite(first)));
        }
    }
}

static void make_longest(case_source *source, test_file *test)
{
    while (test->count < PG_JUDGE_MAX_CASES)
        add(test, draw_won_by(source, PG_JUDGE_MAX_N, PG_ALICE));
}

static const struct corner {
    const char *name;
    const char *holds;
    void (*make)(case_source *source, test_file *test);
} corners[] = {
    {"sample", "the statement's sample", make_sample},
    {"smallest", "the smallest legal input", make_smallest},
    {"tiny", "every legal case up to n = 4", make_tiny},
    {"extremes", "reversed, one swap, zigzag and the like", make_extremes},
    {"both-winners", "both winners at every size", make_both_winners},
    {"longest", "the longest input and output", make_longest},
};

static pg_status add_corners(test_list *tests, case_source *source)
{
    for (const struct corner *c = corners; c < corners + PG_COUNT(corners); c++) {
        test_file test = {TEST_ESSENTIAL, c->name, c->holds};
        c->make(source, &test);
        PG_TRY(source->status);
        test_list_add(tests, &test);
    }
    return PG_OK;
}

/* ---- Slips -------------------------------------------------------------------------------- */

/* If there are too many files, these are dropped from the last one back. */
static const struct slip {
    batch_recipe recipe;
    size_range sizes;
    const char *holds;
} slips[] = {
    {{BATCH_NARROW_WINS, BATCH_SHUFFLED}, {15, 15}, "wins with only one good move, at n = 15"},
    {{BATCH_NARROW_WINS, BATCH_SHUFFLED}, {14, 14}, "wins with only one good move, at n = 14"},
    {{BATCH_RELATIVES, BATCH_AS_MADE}, {9, 15}, "near copies of one another"},
    {{BATCH_SAME_DIGITS, BATCH_AS_MADE}, {11, 15}, "pairs that are one number in decimal"},
    {{BATCH_CLOSE_PAIRS, BATCH_AS_MADE}, {12, 15}, "pairs one inversion apart, won by each player"},
    {{BATCH_FEW_LARGE, BATCH_AS_MADE}, {2, 15}, "small cases between a few of the largest"},
    {{BATCH_FAMILIES, BATCH_RISING}, {10, 15}, "every family, in rising sizes"},
    {{BATCH_RELATIVES, BATCH_FALLING}, {6, 15}, "near copies, in falling sizes"},
    {{BATCH_NARROW_WINS, BATCH_RISING}, {6, 13}, "wins with only one good move, in rising sizes"},
};

static pg_status add_slips(test_list *tests, case_source *source, pg_error *error)
{
    for (const struct slip *s = slips; s < slips + PG_COUNT(slips); s++) {
        test_file test = {TEST_OPTIONAL, batch_content_name(s->recipe.content), s->holds,
                          PG_JUDGE_MAX_CASES};
        PG_TRY(batch_make(source, s->recipe, s->sizes, test.cases, test.count));
        test_list_add(tests, &test);
        PG_TRY(interrupt_check(error));
        progress_tick();
    }
    return PG_OK;
}

/* ---- Slow files --------------------------------------------------------------------------- */

static void add_mirrored(test_list *tests, test_file test)
{
    test.holds = "the same, for a search from the right";
    for (size_t i = 0; i < test.count; i++)
        test.cases[i] = hard_case_for_order(&test.cases[i], ORDER_FROM_RIGHT);
    test_list_add(tests, &test);
}

static pg_status add_hard_files(test_list *tests, uint64_t seed, pg_error *error)
{
    for (const hard_file *file = hard_files; file < hard_files + HARD_FILE_COUNT; file++) {
        test_file test = {TEST_ESSENTIAL, file->name, file->purpose, PG_JUDGE_MAX_CASES};
        PG_TRY(hard_cases(&(hard_draw){file, PG_JUDGE_MAX_N, seed}, test.cases, test.count, error));
        test_list_add(tests, &test);
        if (file == hard_files || file->model == MODEL_NO_MEMO)
            add_mirrored(tests, test);
    }
    return PG_OK;
}

/* ---- The whole ---------------------------------------------------------------------------- */

pg_status standard_tests_add(test_list *tests, uint64_t seed, pg_error *error)
{
    case_source source = {.random = {seed}, .error = error};
    PG_TRY(pg_context_create(NULL, &source.context, error));
    progress_phase("making the tests");
    pg_status status = add_corners(tests, &source);
    if (status == PG_OK)
        status = add_slips(tests, &source, error);
    pg_context_destroy(source.context);
    PG_TRY(status);
    PG_TRY(add_hard_files(tests, seed, error));
    test_file hashed = {TEST_ESSENTIAL, "collisions", "rows that have the same hash",
                        PG_JUDGE_MAX_CASES};
    collisions_read(hashed.cases);
    test_list_add(tests, &hashed);
    return PG_OK;
}

static pg_status answer_file(panel *voters, test_file *test, pg_error *error)
{
    for (size_t i = 0; i < test->count; i++) {
        const vote v = panel_vote(voters, &test->cases[i]);
        if (!v.confirmed || v.lead < 2) {
            PG_TRY(pg_error_copy(error, &v.absence));
            return PG_FAIL(error, PG_SYSTEM,
                           "permgame's own solvers disagree; run 'permgame verify'");
        }
        test->answers[i] = v.winner;
    }
    progress_tick();
    return interrupt_check(error);
}

pg_status tests_answer(test_list *tests, pg_error *error)
{
    panel voters = {0};
    progress_phase("confirming the answers");
    panel_open(&voters, NULL, false);
    pg_status status = PG_OK;
    for (size_t i = 0; status == PG_OK && i < tests->count; i++)
        status = answer_file(&voters, &tests->files[i], error);
    panel_close(&voters);
    return status;
}
