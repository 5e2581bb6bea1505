/* gambit: its parts against the definitions, its answers against simd's, and that it saves work. */
#include <stdatomic.h>

#include "game/perm.h"
#include "solvers/context.h"
#include "system/cpu.h"
#include "system/memory.h"
#include "tests/oracle.h"

#define VECTOR_BITS 64 /* the parts are tested at the width that every architecture has */
#include "solvers/vector/gambit/lanes.h"
#include "solvers/vector/gambit/position.h"
#include "solvers/vector/sliced.h"

#define MOST_CASES 20000
static pg_perm cases[MOST_CASES];
static pg_winner expected[MOST_CASES];
static pg_winner actual[MOST_CASES];

static pg_perm subset_of(const pg_perm *perm, unsigned set)
{
    pg_perm subset = *perm;
    for (unsigned i = perm->n; i-- > 0;)
        if (!(set >> i & 1))
            subset = pg_perm_delete(&subset, i);
    return subset;
}

static bool holds(const pg_perm *perm, const char *words)
{
    const pg_perm pattern = perm_of(words);
    for (unsigned set = 1; set < 1U << perm->n; set++) {
        if (__builtin_popcount(set) != pattern.n)
            continue;
        const pg_perm subset = subset_of(perm, set);
        if (pg_perm_equal(&subset, &pattern))
            return true;
    }
    return false;
}

TEST(both_surveys_find_exactly_the_patterns)
{
    pg_perm perm = pg_perm_identity(6);
    do {
        const bool triple = holds(&perm, "3 2 1");
        const bool quad = holds(&perm, "2 1 4 3") || holds(&perm, "2 4 1 3") ||
                          holds(&perm, "3 1 4 2") || holds(&perm, "3 4 1 2");
        survey found;
        player who;
        pg_survey_take(&perm, &found);
        assert_int_equal(found.has_triple, triple);
        assert_int_equal(found.has_quad, quad);
        assert_int_equal(pg_survey_decides(&found, &who), !triple || !quad);
        assert_true((triple && quad) || as_winner(who, perm.n) == oracle(&perm));

        columns one;
        lanes_survey lanes;
        columns_load(&one, &perm, NULL, 1);
        pg_lanes_survey(&one, &lanes);
        assert_int_equal(lanes.triples[0] > 0, triple);
        assert_int_equal(lanes.quads[0] > 0, quad);
    } while (pg_perm_next(&perm));
}

static bool invert(const pg_perm *perm, unsigned u, unsigned v)
{
    return u != v && (u < v) == (perm->entries[u] > perm->entries[v]);
}

/* The counts that position.c describes, for one entry, straight from their definitions. */
typedef struct counts {
    int degree;
    int quads;
    double chains;
} counts;

static counts counts_of(const pg_perm *perm, unsigned v, double length_weight)
{
    counts found = {0};
    for (unsigned u = 0; u < perm->n; u++) {
        int only[2] = {0};
        for (unsigned w = 0; w < perm->n; w++)
            if (w != u && w != v && invert(perm, u, w) != invert(perm, v, w))
                only[invert(perm, u, w)]++;
        found.quads += only[0] < only[1] ? only[0] : only[1];
        found.degree += invert(perm, u, v);
    }
    for (unsigned set = 1; set < 1U << perm->n; set++) {
        double weight = set >> v & 1;
        for (unsigned u = 0, last = v; u < perm->n; last = set >> u & 1 ? u : last, u++)
            if (set >> u & 1 && set & ((1U << u) - 1))
                weight *= invert(perm, last, u) ? length_weight : 0;
        found.chains += weight;
    }
    return found;
}

TEST(a_survey_ranks_the_entries_by_their_counts)
{
    for (unsigned i = 0; i < 40; i++) {
        pg_perm perm;
        survey found;
        uint8_t order[PG_MAX_N];
        assert_ok(pg_generate(NULL, &(pg_draw){NULL, 9, 3, i}, &perm, NULL));
        pg_survey_take(&perm, &found);
        pg_survey_rank(&found, ODD, order);
        double below = 0;
        for (unsigned k = 0; k < perm.n; k++) {
            const counts own = counts_of(&perm, order[k], 8);
            const double urgency = own.chains + 2000 * (perm.n - own.degree);
            assert_true(urgency > 0.99 * below); /* the scale has seven bits */
            below = urgency;
            assert_int_equal(found.urgency[EVEN][order[k]], 2 * own.quads - own.degree);
        }
        assert_int_equal(found.urgency[ODD][most_urgent(&found, ODD)],
                         found.urgency[ODD][order[8]]);
    }
}

TEST(each_lane_counts_its_own_quads)
{
    for (unsigned c = 0; c < VECTOR_BITS; c++)
        assert_ok(pg_generate(NULL, &(pg_draw){NULL, 8, 3, c}, &cases[c], NULL));
    columns loaded;
    lanes_survey found;
    columns_load(&loaded, cases, NULL, VECTOR_BITS);
    pg_lanes_survey(&loaded, &found);
    for (unsigned c = 0; c < VECTOR_BITS; c++) {
        int quads = 0;
        for (unsigned v = 0; v < cases[c].n; v++)
            quads += counts_of(&cases[c], v, 1).quads;
        assert_int_equal(found.quads[c], quads);
    }
}

static pg_perm without_most_urgent(const pg_perm *perm, player who)
{
    unsigned best = 0;
    double greatest = -1e9;
    for (unsigned k = 0; k < perm->n; k++) {
        const unsigned v = who == ODD ? perm->n - 1 - k : k; /* the order that settles ties */
        const counts own = counts_of(perm, v, 2);
        const double urgency =
            who == ODD ? own.chains - 8 * own.degree : own.quads - (own.degree >> 1);
        best = urgency > greatest ? v : best;
        greatest = urgency > greatest ? urgency : greatest;
    }
    return pg_perm_delete(perm, best);
}

TEST(each_lane_loses_its_own_most_urgent_entries)
{
    for (unsigned c = 0; c < VECTOR_BITS; c++)
        assert_ok(pg_generate(NULL, &(pg_draw){NULL, 9, 3, c}, &cases[c], NULL));
    for (player who = EVEN; who <= ODD; who++) {
        columns shrunk;
        columns_load(&shrunk, cases, NULL, VECTOR_BITS);
        pg_lanes_shrink(&shrunk, 0, (gambit){who, 2});
        assert_int_equal(shrunk.n, 7);
        for (unsigned c = 0; c < VECTOR_BITS; c++) {
            const pg_perm once = without_most_urgent(&cases[c], who);
            const pg_perm twice = without_most_urgent(&once, who);
            for (unsigned i = 0; i < shrunk.n; i++)
                assert_int_equal(((const uint8_t *)&shrunk.at[i])[c], twice.entries[i]);
        }
    }
}

TEST(idle_entries_are_dropped_in_pairs)
{
    const char *const rows[][2] = {
        {"1 3 2 4 6 5", "2 1 4 3"}, {"1 3 2 4 5", "1 3 2"}, {"3 2 1 4", "3 2 1 4"}};
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        pg_perm position = perm_of(rows[i][0]);
        const pg_perm rest = perm_of(rows[i][1]);
        pg_position_drop_idle(&position);
        assert_true(pg_perm_equal(&position, &rest));
    }
}

TEST(the_sliced_kernel_asks_about_every_subset_of_a_size)
{
    const unsigned n = 7;
    pg_context *context = context_with((pg_options){0});
    for (unsigned c = 0; c < VECTOR_BITS; c++)
        cases[c] = drawn(context, n, c);
    pg_context_destroy(context);
    columns loaded;
    columns_load(&loaded, cases, NULL, VECTOR_BITS);
    void *scratch = malloc((size_t)pg_sliced_scratch_size(n));
    for (unsigned size = 2; size <= n; size++) {
        bool wins[VECTOR_BITS];
        pg_sliced_wins_all(&loaded, size, scratch, wins);
        for (unsigned c = 0; c < VECTOR_BITS; c++) {
            bool all = true;
            for (unsigned set = 1; set < 1U << n; set++) {
                const pg_perm subset = subset_of(&cases[c], set);
                all &= subset.n != size || oracle(&subset) == PG_ALICE;
            }
            assert_int_equal(wins[c], all);
        }
    }
    free(scratch);
}

/* A NULL family stands for all in turn. */
static void draw_cases(const char *family, unsigned n, size_t count)
{
    pg_context *simd = context_with((pg_options){pg_solver_find("simd")});
    for (size_t i = 0; i < count; i++) {
        if (family)
            assert_ok(
                pg_generate(simd, &(pg_draw){pg_family_find(family), n, 7, i}, &cases[i], NULL));
        else
            cases[i] = drawn(simd, n, i);
    }
    if (n <= 26)
        assert_ok(pg_solve_batch(simd, cases, count, expected, NULL));
    pg_context_destroy(simd);
}

static pg_status solve(pg_options options, size_t count, size_t at_once)
{
    options.solver = pg_solver_find("gambit");
    pg_context *context = context_with(options);
    pg_status status = PG_OK;
    memset(actual, 0xff, count * sizeof *actual);
    for (size_t i = 0; i < count && status == PG_OK; i += at_once)
        status = pg_solve_batch(context, cases + i, at_once, actual + i, NULL);
    pg_context_destroy(context);
    return status;
}

static void assert_right_at_every_width(pg_options options, size_t count, size_t at_once)
{
    pg_isa levels[PG_WIDTH_COUNT];
    for (size_t k = pg_isa_levels(levels); k-- > 0;) {
        options.isa = levels[k];
        assert_ok(solve(options, count, at_once));
        assert_memory_equal(actual, expected, count * sizeof *actual);
    }
}

TEST(batches_agree_with_simd)
{
    const struct {
        unsigned n;
        size_t count;
    } batches[] = {{6, 3000},  {9, MOST_CASES}, {12, 6001}, {15, 4200},
                   {16, 4096}, {17, 1100},      {20, 300}};
    for (size_t i = 0; i < PG_COUNT(batches); i++) {
        draw_cases(NULL, batches[i].n, batches[i].count);
        assert_right_at_every_width((pg_options){0}, batches[i].count, batches[i].count);
    }
}

TEST(single_cases_agree_with_simd)
{
    for (unsigned n = 1; n <= 23; n++) {
        const size_t count = n <= 18 ? 330 : 66;
        draw_cases(NULL, n, count);
        assert_right_at_every_width((pg_options){0}, count, 1);
    }
}

TEST(threads_share_cases_and_their_layers)
{
    draw_cases(NULL, 25, 33);
    cases[5] = perm_of("25 23 21 19 17 15 13 11 9 7 5 3 1 24 22 20 18 16 14 12 10 8 6 4 2");
    pg_context *simd = context_with((pg_options){pg_solver_find("simd")});
    assert_ok(pg_solve(simd, &cases[5], &expected[5], NULL));
    pg_context_destroy(simd);
    assert_right_at_every_width((pg_options){.threads = 3}, 33, 33);
}

TEST(a_batch_without_room_for_vectors_is_solved_case_by_case)
{
    draw_cases("uniform", 15, 1100);
    assert_right_at_every_width((pg_options){.memory_limit = 16 * PG_KIB}, 1100, 1100);
}

/* The whole game needs 52 MiB at n = 30, and 3 GiB at 36. */
TEST(most_large_cases_need_little_memory)
{
    draw_cases("uniform", 30, 30);
    assert_ok(solve((pg_options){.memory_limit = 8 * PG_MIB}, 30, 30));
    draw_cases("no-increasing-triple", 36, 10);
    assert_ok(solve((pg_options){.memory_limit = PG_MIB}, 10, 10));

    /* One for the search: an opponent who deletes four entries leaves it increasing. */
    cases[0] = perm_of("2 3 4 5 6 7 8 9 10 11 12 1 25 13 14 15 16 17 18 19 20 21 24 23 22 26");
    assert_ok(solve((pg_options){.memory_limit = 64 * PG_KIB}, 1, 1));

    cases[0] = perm_of("25 23 21 19 17 15 13 11 9 7 5 3 1 26 24 22 20 18 16 14 12 10 8 6 4 2");
    assert_int_equal(solve((pg_options){.memory_limit = 2 * PG_MIB}, 1, 1), PG_NO_MEMORY);
}

/* One of Odd's tests is refused before a smaller one of Even's succeeds. */
TEST(a_test_that_does_not_fit_is_passed_over)
{
    cases[0] = perm_of("24 16 23 18 8 17 3 19 15 4 13 6 7 20 5 21 14 22 12 11 2 9 10 1");
    expected[0] = PG_ALICE;
    assert_right_at_every_width((pg_options){.memory_limit = 64 * PG_KIB}, 1, 1);
}

/* With the first K of each size, this case needs over 512 KiB. */
TEST(a_lost_subset_leads_to_a_better_choice)
{
    cases[0] =
        perm_of("4 16 3 5 6 1 20 27 19 18 12 15 25 9 10 7 21 17 28 29 24 8 30 23 22 26 2 11 14 13");
    pg_context *simd = context_with((pg_options){pg_solver_find("simd")});
    assert_ok(pg_solve(simd, &cases[0], &expected[0], NULL));
    pg_context_destroy(simd);
    assert_right_at_every_width((pg_options){.memory_limit = 256 * PG_KIB}, 1, 1);
}

/* A batch polls once for each vector that it tests or solves whole. */
TEST(most_cases_of_a_batch_need_one_test)
{
    const struct {
        const char *family;
        unsigned percent;
    } bounds[] = {{"uniform", 165}, {"nearly-reversed", 60}, {"no-decreasing-triple", 1}};
    const size_t count = 8192;
    for (size_t i = 0; i < PG_COUNT(bounds); i++) {
        atomic_uint polls = 0;
        draw_cases(bounds[i].family, 15, count);
        const pg_options options = {
            .isa = PG_ISA_SCALAR, .should_stop = count_poll, .user = &polls};
        assert_ok(solve(options, count, count));
        assert_in_range(polls * VECTOR_BITS * 100 / count, 0, bounds[i].percent);
    }
}

TEST(a_batch_stops_when_asked)
{
    draw_cases("uniform", 12, 1);
    for (size_t c = 1; c < 1024; c++)
        cases[c] = cases[0];
    atomic_int polls_left = 1; /* so that the kernel starts */
    const pg_options options = {.should_stop = stop_at_zero, .user = &polls_left};
    assert_int_equal(solve(options, 1024, 1024), PG_INTERRUPTED);
}

/* A batch of copies of one case takes the memory of the whole game only if every test fails. */
TEST(batches_prove_most_wins_of_each_player_on_a_smaller_game)
{
    enum {
        N = 15,
        KINDS = 100,
        COPIES = 256
    };
    draw_cases("uniform", N, KINDS);
    pg_perm *copies = cases + KINDS;
    unsigned wins[2] = {0};
    unsigned proved[2] = {0};
    for (size_t i = 0; i < KINDS; i++) {
        for (size_t c = 0; c < COPIES; c++)
            copies[c] = cases[i];
        pg_context *context = context_with((pg_options){pg_solver_find("gambit"), PG_ISA_SCALAR});
        assert_ok(pg_solve_batch(context, copies, COPIES, actual, NULL));
        const player who = expected[i] == as_winner(ODD, N) ? ODD : EVEN;
        wins[who]++;
        proved[who] += context->scratch_size < pg_sliced_scratch_size(N);
        pg_context_destroy(context);
    }
    for (player who = EVEN; who <= ODD; who++)
        assert_in_range(proved[who], wins[who] / 2 + 1, wins[who]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_surveys_find_exactly_the_patterns),
        cmocka_unit_test(a_survey_ranks_the_entries_by_their_counts),
        cmocka_unit_test(each_lane_counts_its_own_quads),
        cmocka_unit_test(each_lane_loses_its_own_most_urgent_entries),
        cmocka_unit_test(idle_entries_are_dropped_in_pairs),
        cmocka_unit_test(the_sliced_kernel_asks_about_every_subset_of_a_size),
        cmocka_unit_test(batches_agree_with_simd),
        cmocka_unit_test(single_cases_agree_with_simd),
        cmocka_unit_test(threads_share_cases_and_their_layers),
        cmocka_unit_test(a_batch_without_room_for_vectors_is_solved_case_by_case),
        cmocka_unit_test(most_large_cases_need_little_memory),
        cmocka_unit_test(a_test_that_does_not_fit_is_passed_over),
        cmocka_unit_test(a_lost_subset_leads_to_a_better_choice),
        cmocka_unit_test(most_cases_of_a_batch_need_one_test),
        cmocka_unit_test(a_batch_stops_when_asked),
        cmocka_unit_test(batches_prove_most_wins_of_each_player_on_a_smaller_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
