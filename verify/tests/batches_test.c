/* Each recipe gives what it is named for. */
#include <stdlib.h>

#include "judge/batches.h"
#include "tests/oracle.h"

#define COUNT PG_JUDGE_MAX_CASES

static pg_perm cases[COUNT];
static pg_winner winners[COUNT];

static void make(batch_recipe recipe, size_range sizes, uint64_t seed)
{
    case_source source = {context_with((pg_options){0}), {seed}};
    assert_ok(batch_make(&source, recipe, sizes, cases, COUNT));
    assert_ok(pg_solve_batch(source.context, cases, COUNT, winners, NULL));
    pg_context_destroy(source.context);
}

static int inversions(const pg_perm *position)
{
    int count = 0;
    for (unsigned i = 0; i < position->n; i++)
        for (unsigned k = 0; k < i; k++)
            count += position->entries[k] > position->entries[i];
    return count;
}

TEST(close_pairs_differ_in_one_inversion_and_in_their_winner)
{
    make((batch_recipe){BATCH_CLOSE_PAIRS}, (size_range){10, 15}, 1);
    unsigned found = 0;
    for (size_t i = 0; i < COUNT; i += 2) {
        if (pg_perm_equal(&cases[i], &cases[i + 1]))
            continue;
        found++;
        assert_int_not_equal(winners[i], winners[i + 1]);
        assert_int_equal(abs(inversions(&cases[i]) - inversions(&cases[i + 1])), 1);
    }
    assert_true(found >= 40);
}

/* Of the cases that Bob wins, the first moves to which he has just one good reply. */
static unsigned forced_replies(batch_content content)
{
    make((batch_recipe){content}, (size_range){14, 14}, 1);
    pg_context *context = context_with((pg_options){0});
    unsigned forced = 0;
    for (size_t i = 0; i < COUNT; i++) {
        for (unsigned move = 0; winners[i] == PG_BOB && move < cases[i].n; move++) {
            const pg_perm child = pg_perm_delete(&cases[i], move);
            uint64_t replies;
            assert_ok(pg_winning_moves(context, &child, &replies, NULL));
            forced += __builtin_popcountll(replies) == 1;
        }
    }
    pg_context_destroy(context);
    return forced;
}

TEST(narrow_wins_hang_on_single_moves)
{
    const unsigned narrow = forced_replies(BATCH_NARROW_WINS);
    assert_true(narrow > 2 * COUNT);
    assert_true(narrow > 10 * forced_replies(BATCH_UNIFORM));
}

static uint64_t decimal_key(const pg_perm *position, bool joined)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < position->n; i++)
        key = key * (joined && position->entries[i] >= 10 ? 100 : 10) + position->entries[i];
    return key;
}

TEST(rows_with_the_same_digits_collide_in_both_kinds_of_decimal_key)
{
    make((batch_recipe){BATCH_SAME_DIGITS}, (size_range){11, 14}, 1);
    unsigned telling[2] = {0, 0};
    for (size_t i = 0; i < COUNT; i += 2) {
        const bool joined = decimal_key(&cases[i], true) == decimal_key(&cases[i + 1], true);
        assert_true(decimal_key(&cases[i], joined) == decimal_key(&cases[i + 1], joined));
        assert_false(pg_perm_equal(&cases[i], &cases[i + 1]));
        telling[joined] += winners[i] != winners[i + 1];
    }
    assert_true(telling[false] >= 5 && telling[true] >= 5);
}

TEST(either_player_can_have_a_whole_batch)
{
    unsigned seen = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        make((batch_recipe){BATCH_ONE_WINNER}, (size_range){2, 13}, seed);
        for (size_t i = 1; i < COUNT; i++)
            assert_int_equal(winners[i], winners[0]);
        seen |= 1U << winners[0];
    }
    assert_int_equal(seen, 3);
}

TEST(sizes_rise_or_fall_on_request)
{
    make((batch_recipe){BATCH_RELATIVES, BATCH_RISING}, (size_range){2, 15}, 1);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(cases[i - 1].n <= cases[i].n);
    assert_true(cases[0].n < cases[COUNT - 1].n);
    make((batch_recipe){BATCH_RELATIVES, BATCH_FALLING}, (size_range){2, 15}, 1);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(cases[i - 1].n >= cases[i].n);
}

TEST(a_solver_that_fails_ends_any_recipe_with_its_error)
{
    pg_context *context = context_with((pg_options){.solver = pg_solver_find("rules")});
    for (batch_content content = BATCH_CLOSE_PAIRS; content <= BATCH_SAME_DIGITS; content++) {
        case_source source = {context};
        assert_int_equal(
            batch_make(&source, (batch_recipe){content}, (size_range){15, 15}, cases, COUNT),
            PG_TOO_LARGE);
    }
    pg_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(close_pairs_differ_in_one_inversion_and_in_their_winner),
        cmocka_unit_test(narrow_wins_hang_on_single_moves),
        cmocka_unit_test(rows_with_the_same_digits_collide_in_both_kinds_of_decimal_key),
        cmocka_unit_test(either_player_can_have_a_whole_batch),
        cmocka_unit_test(sizes_rise_or_fall_on_request),
        cmocka_unit_test(a_solver_that_fails_ends_any_recipe_with_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
