/* Contexts: batches, threads, limits, sharing and stopping. */
#include <stdatomic.h>
#include <sys/mman.h>

#include "game/perm.h"
#include "solvers/solver.h"
#include "system/memory.h"
#include "tests/oracle.h"

TEST(a_batch_is_answered_in_order_on_any_number_of_threads)
{
    enum {
        COUNT = 20000
    }; /* more than is sorted at once */
    static pg_perm cases[COUNT];
    static pg_winner expected[COUNT];
    static pg_winner actual[COUNT];
    pg_context *single = context_with((pg_options){pg_solver_find("simd")});
    for (unsigned i = 0; i < COUNT; i++)
        cases[i] = drawn(single, 1 + i * i % 11, i);
    assert_ok(pg_solve_batch(single, cases, COUNT, expected, NULL));
    pg_context_destroy(single);

    const char *const names[] = {"", "sliced", "table"};
    for (size_t name = 0; name < PG_COUNT(names); name++) {
        for (unsigned threads = 1; threads <= 5; threads += 2) {
            pg_context *context =
                context_with((pg_options){pg_solver_find(names[name]), .threads = threads});
            for (size_t count = COUNT; count > 0; count /= 23) {
                memset(actual, 0xff, sizeof actual);
                assert_ok(pg_solve_batch(context, cases, count, actual, NULL));
                assert_memory_equal(actual, expected, count * sizeof *actual);
                pg_context_reset(context);
            }
            assert_ok(pg_solve_batch(context, NULL, 0, NULL, NULL));
            assert_true(pg_context_memory(context) > 0);
            pg_context_destroy(context);
        }
    }
}

TEST(what_is_no_permutation_is_refused_with_its_place)
{
    const struct {
        pg_perm perm;
        pg_status status;
        const char *message;
    } bad[] = {
        {{0}, PG_BAD_INPUT, "case 2: found n = 0"},
        {{37}, PG_TOO_LARGE, "case 2: found n = 37"},
        {{3, {1, 1, 2}}, PG_BAD_INPUT, "found 1 as entry 2"},
        {{3, {0, 1, 2}}, PG_BAD_INPUT, "found 0 as entry 1"},
        {{3, {1, 2, 4}}, PG_BAD_INPUT, "found 4 as entry 3"},
        {{3, {1, 2, 67}}, PG_BAD_INPUT, "found 67 as entry 3"},
    };
    pg_context *context = context_with((pg_options){0});
    for (size_t i = 0; i < PG_COUNT(bad); i++) {
        const pg_perm cases[] = {perm_of("2 1"), bad[i].perm};
        pg_winner winners[2];
        pg_error error;
        assert_int_equal(pg_solve_batch(context, cases, 2, winners, &error), bad[i].status);
        assert_contains(error.message, bad[i].message);
        assert_int_equal(pg_solve_batch(context, cases, 2, winners, NULL), bad[i].status);
    }
    pg_context_destroy(context);
}

TEST(each_solver_refuses_the_size_past_its_limit)
{
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        assert_ptr_equal(pg_solver_find(pg_solver_name(solver)), solver);
        assert_true(strlen(pg_solver_method(solver)) > 0);
        pg_context *context = context_with((pg_options){solver});
        const unsigned n = pg_solver_max_n(solver) + 1;
        assert_int_equal(pg_context_admit(context, n, NULL), PG_TOO_LARGE);
        assert_ok(pg_context_admit(context, 12, NULL));
        if (n <= PG_MAX_N) {
            const pg_perm perm = pg_perm_identity(n);
            pg_winner winner;
            assert_int_equal(pg_solve(context, &perm, &winner, NULL), PG_TOO_LARGE);
        }
        pg_context_destroy(context);
    }
    assert_null(pg_solver_at(pg_solver_count()));
    assert_null(pg_solver_find("simd "));
}

TEST(a_case_past_the_memory_limit_names_the_amount)
{
    pg_context *context =
        context_with((pg_options){pg_solver_find("bottomup"), .memory_limit = PG_MIB});
    const pg_perm too_large = pg_perm_identity(21);
    const pg_perm small = perm_of("4 2 3 1");
    pg_winner winner;
    pg_error error;
    assert_ok(pg_context_admit(context, 20, NULL));
    assert_int_equal(pg_solve(context, &too_large, &winner, &error), PG_NO_MEMORY);
    assert_string_equal(error.message, "solving n = 21 with bottomup needs 2.0 MiB of memory, but "
                                       "only 1.0 MiB is available");
    assert_ok(pg_solve(context, &small, &winner, NULL));
    assert_int_equal(winner, PG_ALICE);
    pg_context_destroy(context);
}

TEST(the_choice_of_solver_follows_the_batch_and_the_memory)
{
    assert_string_equal(pg_solver_name(pg_solver_fastest(15, 1)), "simd");
    assert_string_equal(pg_solver_name(pg_solver_fastest(15, 256)), "sliced");
    assert_string_equal(pg_solver_name(pg_solver_fastest(11, 100000)), "sliced");
    assert_string_equal(pg_solver_name(pg_solver_fastest(15, 1000)), "gambit");
    assert_string_equal(pg_solver_name(pg_solver_fastest(21, 1)), "gambit");
    assert_true(pg_solver_cost(NULL, 15, 1) < pg_solver_cost(pg_solver_find("sliced"), 15, 1));

    enum {
        COUNT = 256
    };
    pg_perm cases[COUNT];
    pg_winner winners[COUNT];
    pg_context *context = context_with((pg_options){.memory_limit = 64 * PG_KIB});
    for (unsigned i = 0; i < COUNT; i++)
        cases[i] = drawn(context, 15, i);
    assert_ok(pg_solve_batch(context, cases, COUNT, winners, NULL));
    assert_true(pg_context_memory(context) <= 64 * PG_KIB);
    pg_context_destroy(context);
}

static uint64_t table_memory_after(pg_context *context, unsigned n, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const pg_perm perm = drawn(context, n, 11 * i);
        pg_winner winner;
        assert_ok(pg_solve(context, &perm, &winner, NULL));
    }
    return pg_context_memory(context);
}

TEST(tables_grow_on_demand_within_the_limits_and_outlive_their_builder)
{
    const pg_solver *table = pg_solver_find("table");
    pg_context *limited = context_with((pg_options){table, .memory_limit = 100 * PG_KIB});
    assert_in_range(table_memory_after(limited, 11, 30), 40 * PG_KIB, 100 * PG_KIB);
    pg_context_destroy(limited);

    pg_context *first = context_with((pg_options){table, .table_memory = PG_MIB});
    assert_in_range(table_memory_after(first, 9, 1), 40 * PG_KIB, 100 * PG_KIB);
    const uint64_t grown = table_memory_after(first, 12, 1);
    assert_in_range(grown, 400 * PG_KIB, PG_MIB);
    pg_context *second = context_with((pg_options){table, .sibling = first});
    pg_context_destroy(first);
    assert_int_equal(table_memory_after(second, 9, 10), grown);
    pg_context_destroy(second);
}

TEST(every_solver_stops_when_asked)
{
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        const unsigned n = pg_solver_max_n(solver) < 20 ? pg_solver_max_n(solver) : 20;
        atomic_int polls_left = 1; /* so that the kernel starts */
        pg_context *context =
            context_with((pg_options){solver, .should_stop = stop_at_zero, .user = &polls_left});
        pg_perm perm = pg_perm_identity(n);
        pg_perm_reverse(&perm, 0, n);
        pg_winner winner;
        pg_error error;
        assert_int_equal(pg_solve(context, &perm, &winner, &error), PG_INTERRUPTED);
        assert_int_equal(error.status, PG_INTERRUPTED);

        polls_left = INT32_MAX;
        perm = perm_of("5 3 2 1 4");
        assert_ok(pg_solve(context, &perm, &winner, NULL));
        assert_int_equal(winner, PG_BOB);
        pg_context_destroy(context);
    }
}

static pg_status count_batches(const pg_batch *batch, pg_error *error)
{
    (void)error;
    uint8_t *batches = batch->state;
    uint8_t *scratch = batch->scratch;
    batch->winners[0] = ++*batches > 1 && *scratch == 1 ? PG_ALICE : PG_BOB;
    *scratch = 1;
    return PG_OK;
}

static uint64_t one_byte(unsigned n)
{
    return n > 0;
}

TEST(state_lasts_until_a_reset)
{
    const pg_kernel kernel = {count_batches, one_byte, 1};
    const pg_solver counter = {"counter", "", 9, .kernels = {&kernel}};
    pg_context *context = context_with((pg_options){&counter});
    const pg_perm perm = perm_of("1");
    for (unsigned i = 0; i < 4; i++) {
        pg_winner winner;
        assert_ok(pg_solve(context, &perm, &winner, NULL));
        assert_int_equal(winner, i % 2 ? PG_ALICE : PG_BOB);
        if (i % 2)
            pg_context_reset(context);
    }
    pg_context_destroy(context);
}

TEST(impossible_options_are_refused)
{
    pg_context *context;
    const pg_isa foreign = pg_isa_available(PG_ISA_NEON) ? PG_ISA_SSE2 : PG_ISA_NEON;
    assert_int_equal(pg_context_create(&(pg_options){.isa = foreign}, &context, NULL),
                     PG_BAD_INPUT);
    assert_int_equal(pg_context_create(&(pg_options){.isa = 99}, &context, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_context_create(&(pg_options){.threads = 1025}, &context, NULL),
                     PG_TOO_LARGE);
    assert_null(context);
}

/* Solving it takes too long for a test, but its first job must fill a block of the second layer. */
TEST(the_largest_size_is_really_worked_on)
{
    const pg_kernel *kernel = pg_solver_kernel(pg_solver_find("simd"), PG_WIDTH_64);
    const size_t size = (size_t)pg_kernel_memory(kernel, PG_MAX_N);
    uint8_t *scratch = mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (scratch == MAP_FAILED)
        skip();
    pg_perm perm = pg_perm_identity(PG_MAX_N);
    pg_perm_reverse(&perm, 0, PG_MAX_N);
    pg_winner winner;
    atomic_int polls_left = 0;
    const pg_options options = {.should_stop = stop_at_zero, .user = &polls_left};
    const pg_batch batch = {
        PG_MAX_N, &perm, 1, &winner, scratch, calloc(1, kernel->state_size), .options = &options};
    assert_int_equal(kernel->solve(&batch, NULL), PG_INTERRUPTED);
    static const uint8_t untouched[4096];
    assert_memory_not_equal(scratch + sizeof untouched, untouched,
                            sizeof untouched); /* past the first block */
    free(batch.state);
    munmap(scratch, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_is_answered_in_order_on_any_number_of_threads),
        cmocka_unit_test(what_is_no_permutation_is_refused_with_its_place),
        cmocka_unit_test(each_solver_refuses_the_size_past_its_limit),
        cmocka_unit_test(a_case_past_the_memory_limit_names_the_amount),
        cmocka_unit_test(the_choice_of_solver_follows_the_batch_and_the_memory),
        cmocka_unit_test(tables_grow_on_demand_within_the_limits_and_outlive_their_builder),
        cmocka_unit_test(every_solver_stops_when_asked),
        cmocka_unit_test(state_lasts_until_a_reset),
        cmocka_unit_test(impossible_options_are_refused),
        cmocka_unit_test(the_largest_size_is_really_worked_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
