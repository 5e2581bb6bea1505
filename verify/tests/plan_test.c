/* What the default plans promise, checked without running them. */
#include "game/shapes.h"
#include "tests/oracle.h"
#include "verify/plan/planner.h"

static pg_perm cases[MAX_CHUNK];
static uint64_t turns[MAX_CHUNK];

TEST(the_default_plan_gives_every_solver_a_share_of_every_size_it_can_afford)
{
    static plan p;
    const request asked = request_defaults("verify");
    assert_ok(plan_for_solvers(&asked, &p, NULL));
    for (const segment *s = p.segments; s < p.segments + p.segment_count; s++) {
        for (size_t who = 0; s->kind != SEGMENT_FEW_RUNS && who < p.subjects.count; who++) {
            const subject_traits *about = subject_about(p.subjects.items[who]);
            const unsigned max_n = about->needs_few_runs ? 0
                                   : about->max_n < 20   ? about->max_n
                                                         : 20;
            for (unsigned n = s->sizes.min; n <= s->sizes.max && n <= max_n; n++) {
                const uint64_t stride = s->shares[n].strides[who];
                assert_true(n <= 8 ? stride == 1 : stride > 0);
                assert_true(stride == 1 || stride % (n <= 9 ? 2 : pg_family_count()) != 0);
            }
        }
    }
    uint64_t index = 0;
    for (uint64_t number = 0; number < plan_chunk_count(&p); number++) {
        const chunk c = plan_chunk(&p, number);
        assert_int_equal(c.index, index);
        assert_in_range(c.count, 1, MAX_CHUNK);
        index += c.count;
    }
    plan_free(&p);
}

static void open_check_plan(request *asked, plan *p)
{
    asked->out = "no such directory";
    *p = (plan){0};
    assert_ok(plan_for_solution(asked, p, NULL));
}

TEST(the_minimum_for_a_program_is_legal_and_varied)
{
    static plan p;
    request asked = request_defaults("check");
    open_check_plan(&asked, &p);
    pg_context *context = context_with((pg_options){0});
    uint32_t extremes[PG_JUDGE_MAX_N + 1] = {0};
    uint64_t families[PG_JUDGE_MAX_N + 1] = {0};
    uint32_t full_batches = 0;
    unsigned repeats_among_mixed = 0;
    for (uint64_t number = 0; number < p.required_chunks; number++) {
        const chunk c = plan_chunk(&p, number);
        const bool mixed = c.segment->sizes.min < c.segment->sizes.max;
        assert_ok(plan_cases(&p, &c, context, cases, turns, NULL));
        assert_true(c.count <= PG_JUDGE_MAX_CASES);
        full_batches |= (uint32_t)(!mixed && c.count == PG_JUDGE_MAX_CASES) << cases[0].n;
        for (size_t i = 0; i < c.count; i++) {
            const unsigned n = cases[i].n;
            assert_in_range(n, PG_JUDGE_MIN_N, PG_JUDGE_MAX_N);
            assert_false(pg_perm_is_increasing(&cases[i]));
            repeats_among_mixed += mixed && i > 0 && cases[i - 1].n == n;
            if (c.segment->kind == SEGMENT_RANDOM)
                families[n] |= family_of_turn(families_at(c.segment->families, n), turns[i]);
            for (unsigned which = 0; which < PG_EXTREME_COUNT; which++) {
                const pg_perm extreme = pg_extreme(n, which);
                extremes[n] |= (uint32_t)pg_perm_equal(&extreme, &cases[i]) << which;
            }
        }
    }
    for (unsigned n = PG_JUDGE_MIN_N; n <= PG_JUDGE_MAX_N; n++) {
        assert_int_equal(extremes[n], (1U << PG_EXTREME_COUNT) - 1);
        assert_int_equal(families[n], families_at(UINT64_MAX, n));
    }
    assert_int_equal(full_batches >> 14, 3);
    assert_true(repeats_among_mixed > 10);
    pg_context_destroy(context);
    plan_free(&p);
}

TEST(a_time_alone_keeps_the_minimum)
{
    static plan p;
    request asked = request_defaults("check");
    open_check_plan(&asked, &p);
    const uint64_t minimum = p.required_chunks;
    plan_free(&p);

    asked.seconds = 0.001;
    open_check_plan(&asked, &p);
    assert_true(minimum > 0 && p.finish_required && p.seconds == asked.seconds);
    assert_int_equal(p.required_chunks, minimum);
    plan_free(&p);
}

TEST(the_default_check_sends_every_case_of_size_8_once)
{
    static plan p;
    static unsigned char sent[40320];
    request asked = request_defaults("check");
    open_check_plan(&asked, &p);
    for (uint64_t number = 0; number < 600; number++) {
        const chunk c = plan_chunk(&p, number);
        if (c.segment->kind != SEGMENT_RANKS || c.segment->sizes.min != 8)
            continue;
        assert_ok(plan_cases(&p, &c, NULL, cases, turns, NULL));
        unsigned first_entries = 0;
        for (size_t i = 0; i < c.count; i++) {
            uint64_t rank;
            assert_ok(pg_rank(&cases[i], &rank, NULL));
            sent[rank]++;
            first_entries |= 1U << cases[i].entries[0];
        }
        assert_true(__builtin_popcount(first_entries) > 4);
    }
    for (size_t rank = 0; rank < PG_COUNT(sent); rank++)
        assert_int_equal(sent[rank], rank > 0);
    plan_free(&p);
}

TEST(recipes_keep_to_the_sizes_asked_for_and_to_their_seed)
{
    static const size_range ranges[] = {{2, 15}, {2, 2}, {1, 3}, {12, 12}, {13, 17}};
    static plan p;
    pg_context *context = context_with((pg_options){0});
    for (const size_range *sizes = ranges; sizes < ranges + PG_COUNT(ranges); sizes++) {
        request asked = request_defaults("check");
        asked.sizes = *sizes;
        open_check_plan(&asked, &p);
        unsigned made = 0;
        for (uint64_t number = 0; number < 50; number++) {
            const chunk c = plan_chunk(&p, number);
            if (c.segment->kind != SEGMENT_BATCHES)
                continue;
            pg_perm *again = cases + c.count;
            assert_ok(plan_cases(&p, &c, context, cases, turns, NULL));
            assert_ok(plan_cases(&p, &c, context, again, turns, NULL));
            for (size_t i = 0; i < c.count; i++, made++) {
                assert_ok(pg_perm_validate(&cases[i], NULL));
                assert_false(pg_perm_is_increasing(&cases[i]));
                assert_in_range(cases[i].n, sizes->min, sizes->max);
                assert_true(pg_perm_equal(&cases[i], &again[i]));
            }
        }
        assert_true(made > 2000);
        plan_free(&p);
    }
    pg_context_destroy(context);
}

TEST(an_endless_plan_does_not_repeat_its_cases)
{
    static plan p;
    request asked = request_defaults("verify");
    asked.seconds = 1;
    asked.sizes = (size_range){16, 16};
    asked.families = family_bit(pg_family_find("uniform"));
    assert_ok(plan_for_solvers(&asked, &p, NULL));
    assert_int_equal(plan_chunk_count(&p), ENDLESS);
    pg_perm firsts[40];
    for (uint64_t number = 0; number < PG_COUNT(firsts); number++) {
        const chunk c = plan_chunk(&p, number);
        assert_ok(plan_cases(&p, &c, NULL, cases, turns, NULL));
        firsts[number] = cases[0];
        for (uint64_t earlier = 0; earlier < number; earlier++)
            assert_false(pg_perm_equal(&firsts[earlier], &cases[0]));
    }
    plan_free(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_plan_gives_every_solver_a_share_of_every_size_it_can_afford),
        cmocka_unit_test(the_minimum_for_a_program_is_legal_and_varied),
        cmocka_unit_test(a_time_alone_keeps_the_minimum),
        cmocka_unit_test(the_default_check_sends_every_case_of_size_8_once),
        cmocka_unit_test(recipes_keep_to_the_sizes_asked_for_and_to_their_seed),
        cmocka_unit_test(an_endless_plan_does_not_repeat_its_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
