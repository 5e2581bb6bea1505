/* The solver `runs`, and what the plans promise at the limits, checked without running them. */
#include "game/perm.h"
#include "subject/runs.h"
#include "tests/oracle.h"
#include "text/list.h"
#include "verify/plan/limit_cases.h"
#include "verify/plan/plan.h"
#include "verify/plan/plan_json.h"
#include "verify/plan/planner.h"

/* With that solver and `runs`, or with all of them for NULL. */
static plan open_plan_for(const char *solver, bool thorough)
{
    plan p = {0};
    request asked = request_defaults("verify");
    asked.thorough = thorough;
    if (solver) {
        text_add_item(&asked.solvers, solver);
        text_add_item(&asked.solvers, "runs");
    }
    assert_ok(plan_for_solvers(&asked, &p, NULL));
    text_free(&asked.solvers);
    return p;
}

static plan open_plan(bool thorough)
{
    return open_plan_for(NULL, thorough);
}

/* The first of that name, which has the widest instruction set. */
static size_t index_of(const plan *p, const char *name)
{
    size_t who = 0;
    while (strcmp(subject_about(p->subjects.items[who])->name, name) != 0)
        who++;
    return who;
}

static unsigned largest_size(const plan *p, const char *name)
{
    return plan_largest_size_for(p, index_of(p, name));
}

TEST(runs_agrees_with_the_baseline)
{
    pg_context *baseline = context_with((pg_options){pg_solver_find("bottomup")});
    pg_winner expected;
    for (unsigned n = 1; n <= 7; n++) {
        pg_perm position = pg_perm_identity(n);
        do {
            assert_ok(pg_solve(baseline, &position, &expected, NULL));
            assert_int_equal(runs_winner(&position), expected);
        } while (pg_perm_next(&position));
    }
    for (unsigned turn = 0; turn < 100; turn++) {
        const pg_perm position = few_runs_draw(&(few_runs){8 + turn % 9, 13, 1, turn});
        assert_ok(pg_solve(baseline, &position, &expected, NULL));
        assert_int_equal(runs_winner(&position), expected);
    }
    pg_context_destroy(baseline);
}

TEST(runs_refuses_a_large_position_of_many_runs)
{
    pg_context *context = context_with((pg_options){&runs_solver});
    pg_perm position;
    pg_winner winner;
    assert_ok(pg_generate(NULL, &(pg_draw){NULL, PG_MAX_N}, &position, NULL));
    assert_int_equal(pg_solve(context, &position, &winner, NULL), PG_TOO_LARGE);
    pg_context_destroy(context);
}

TEST(the_default_plan_mixes_every_size_and_has_both_winners_of_the_largest)
{
    static pg_perm cases[MAX_CHUNK];
    static uint64_t turns[MAX_CHUNK];
    plan p = open_plan(false);
    unsigned winners[PG_MAX_N + 1] = {0};
    for (uint64_t number = 0; number < plan_chunk_count(&p); number++) {
        const chunk c = plan_chunk(&p, number);
        if (c.segment->kind != SEGMENT_FEW_RUNS)
            continue;
        assert_ok(plan_cases(&p, &c, NULL, cases, turns, NULL));
        uint64_t sizes = 0;
        for (size_t i = 0; i < c.count; i++) {
            const uint64_t *strides = c.segment->shares[cases[i].n].strides;
            assert_true(strides[index_of(&p, "runs")] == 1 && strides[index_of(&p, "moves")] == 1);
            assert_true(strides[index_of(&p, "auto")] == 1);
            assert_true(cases[i].n > 33 || strides[index_of(&p, "simd")] > 0);
            sizes |= UINT64_C(1) << (cases[i].n - 1);
            winners[cases[i].n] |= 1U << runs_winner(&cases[i]);
        }
        assert_int_equal(sizes, (UINT64_C(1) << PG_MAX_N) - 1);
    }
    for (unsigned n = 4; n <= PG_MAX_N; n++)
        assert_int_equal(winners[n], 3);
    plan_free(&p);
}

TEST(the_thorough_plan_goes_to_the_limits_or_fails)
{
    plan p = open_plan(true);
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        const unsigned max_n = strcmp(solver->name, "bottomup") == 0 ? 31 : solver->max_n;
        if (strcmp(solver->name, "bitmask") != 0)
            assert_int_equal(largest_size(&p, solver->name), max_n);
    }
    for (size_t who = 0; who < p.subjects.count; who++)
        if (strcmp(subject_about(p.subjects.items[who])->name, "simd") == 0)
            assert_true(plan_largest_size_for(&p, who) >= 33);
    assert_int_equal(plan_require_memory(&p, 3 * PG_GIB, NULL), PG_NO_MEMORY);
    plan_free(&p);
}

TEST(simd_is_not_left_with_the_large_cases_that_are_meant_for_gambit)
{
    plan p = open_plan_for("simd", false);
    assert_in_range(largest_size(&p, "simd"), 31, 33);
    plan_free(&p);
    p = open_plan_for("simd", true);
    for (size_t i = 0; i < p.segment_count; i++)
        assert_true(p.segments[i].kind == SEGMENT_FEW_RUNS || p.segments[i].sizes.max <= 30);
    plan_free(&p);
}

TEST(a_stored_thorough_plan_needs_no_option)
{
    plan p = open_plan(true);
    json_t *stored = plan_json(&p);
    plan_free(&p);
    p = open_plan(false);
    const request asked = request_defaults("verify");
    assert_ok(plan_restore(&asked, stored, &p, NULL));
    json_t *again = plan_json(&p);
    assert_true(json_equal(stored, again));
    const subject *table = p.subjects.items[index_of(&p, "table")];
    assert_int_equal(subject_about(table)->settings.table_memory, PG_GIB);
    json_decref(stored);
    json_decref(again);
    plan_free(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_agrees_with_the_baseline),
        cmocka_unit_test(runs_refuses_a_large_position_of_many_runs),
        cmocka_unit_test(the_default_plan_mixes_every_size_and_has_both_winners_of_the_largest),
        cmocka_unit_test(the_thorough_plan_goes_to_the_limits_or_fails),
        cmocka_unit_test(simd_is_not_left_with_the_large_cases_that_are_meant_for_gambit),
        cmocka_unit_test(a_stored_thorough_plan_needs_no_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
