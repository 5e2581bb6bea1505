/* The hard cases are hard for a search that shares no code with their model. */
#include "game/perm.h"
#include "tests/unit.h"
#include "verify/slow/hard_cases.h"

#define N 10
#define COUNT 30

typedef struct counter {
    move_order order;
    bool seen[1 << N];
    bool won[1 << N];
    pg_perm perm;
    unsigned visited;
} counter;

static unsigned entry_to_try(const counter *c, unsigned turn)
{
    const bool backwards = c->order == ORDER_FROM_RIGHT || c->order == ORDER_FROM_LARGEST;
    const unsigned k = backwards ? N - 1 - turn : turn;
    return c->order <= ORDER_FROM_RIGHT ? k : pg_perm_inverse(&c->perm).entries[k] - 1U;
}

static bool wins(counter *c, unsigned set)
{
    if (c->seen[set])
        return c->won[set];
    c->seen[set] = true;
    c->visited++;
    bool sorted = true;
    for (unsigned i = 0, last = 0; i < N; i++) {
        if (set >> i & 1) {
            sorted &= c->perm.entries[i] > last;
            last = c->perm.entries[i];
        }
    }
    for (unsigned turn = 0; turn < N && !sorted && !c->won[set]; turn++) {
        const unsigned entry = 1U << entry_to_try(c, turn);
        c->won[set] = (set & entry) && !wins(c, set ^ entry);
    }
    return c->won[set];
}

static unsigned sets_visited(pg_perm perm, move_order order)
{
    counter c = {order, .perm = perm};
    wins(&c, (1U << N) - 1);
    return c.visited;
}

TEST(they_make_a_search_visit_more_sets_than_uniform_cases_do)
{
    unsigned uniform = 0;
    for (uint64_t i = 0; i < COUNT; i++) {
        pg_perm perm;
        assert_ok(pg_generate(NULL, &(pg_draw){NULL, N, 1, i}, &perm, NULL));
        uniform += sets_visited(perm, ORDER_FROM_LEFT);
    }
    for (const hard_file *file = hard_files; file < hard_files + HARD_FILE_COUNT; file++) {
        pg_perm cases[COUNT];
        unsigned hard = 0;
        assert_ok(hard_cases(&(hard_draw){file, N, 1}, cases, COUNT, NULL));
        for (size_t i = 0; i < COUNT; i++)
            hard += sets_visited(cases[i], ORDER_FROM_LEFT);
        assert_true(file->tries == 0 || 2 * hard > 3 * uniform);
        assert_int_equal(pg_perm_equal(&cases[0], &cases[COUNT - 1]), file->copies);
    }
}

TEST(a_case_is_equally_hard_in_each_order)
{
    pg_perm hard;
    assert_ok(hard_cases(&(hard_draw){hard_files, N, 2}, &hard, 1, NULL));
    for (move_order order = 0; order < MOVE_ORDERS; order++)
        assert_int_equal(sets_visited(hard_case_for_order(&hard, order), order),
                         sets_visited(hard, ORDER_FROM_LEFT));
}

TEST(they_are_legal_at_the_smallest_and_the_largest_size)
{
    static const unsigned sizes[] = {PG_JUDGE_MIN_N, 3, PG_JUDGE_MAX_N};
    for (size_t i = 0; i < HARD_FILE_COUNT * PG_COUNT(sizes); i++) {
        pg_perm made;
        const hard_draw draw = {&hard_files[i % HARD_FILE_COUNT], sizes[i / HARD_FILE_COUNT], i};
        assert_ok(hard_cases(&draw, &made, 1, NULL));
        assert_ok(pg_perm_validate(&made, NULL));
        assert_int_equal(made.n, draw.n);
        assert_false(pg_perm_is_increasing(&made));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_make_a_search_visit_more_sets_than_uniform_cases_do),
        cmocka_unit_test(a_case_is_equally_hard_in_each_order),
        cmocka_unit_test(they_are_legal_at_the_smallest_and_the_largest_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
