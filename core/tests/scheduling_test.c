/* What the answers do not show: how a batch is divided, and how memory is claimed and released. */
#include <stdatomic.h>
#include <sys/resource.h>

#include "game/perm.h"
#include "solvers/context.h"
#include "system/memory.h"
#include "tests/oracle.h"

#define MOST_CASES 5000
#define CHEAP 1.0 /* nanoseconds a case */
#define COSTLY 1e7

/* What the kernel was given since the last call of solve(). */
static struct {
    atomic_size_t batches;
    atomic_size_t ragged; /* batches that are not whole vectors */
    atomic_size_t pooled;
    atomic_uint_fast64_t claimed;
    atomic_size_t remembered; /* the earlier batches, as its state counts them */
} seen;

static pg_status spy(const pg_batch *batch, __attribute__((unused)) pg_error *error)
{
    seen.batches++;
    seen.ragged += batch->count % 256 != 0;
    seen.pooled += batch->pool != NULL;
    seen.remembered = (*(size_t *)batch->state)++;
    seen.claimed = batch->siblings->claimed;
    for (size_t i = 0; i < batch->count; i++)
        batch->winners[i] = batch->cases[i].n == batch->n ? PG_ALICE : PG_BOB;
    return PG_OK;
}

/* Nothing up to n = 10, then a mebibyte more for each size, and too much at the last. */
static uint64_t growing(unsigned n)
{
    return n == PG_MAX_N ? PG_GIB << 20 : n > 10 ? (n - 10) * PG_MIB : 0;
}

static const pg_kernel spying = {spy, growing, sizeof(size_t)};

static pg_solver spy_costing(double cost)
{
    return (pg_solver){"spy", "", PG_MAX_N, {cost}, {&spying}};
}

/* The cases take turns over so many sizes, from n up. */
static void solve(pg_context *context, size_t count, unsigned n, unsigned sizes)
{
    static pg_perm cases[MOST_CASES];
    static pg_winner winners[MOST_CASES];
    seen.batches = seen.ragged = seen.pooled = 0;
    for (size_t i = 0; i < count; i++) {
        cases[i] = pg_perm_identity(n + (unsigned)(i % sizes));
        winners[i] = PG_BOB;
    }
    assert_ok(pg_solve_batch(context, cases, count, winners, NULL));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(winners[i], PG_ALICE);
}

TEST(a_cheap_batch_starts_no_thread)
{
    const pg_solver solver = spy_costing(CHEAP);
    pg_context *context = context_with((pg_options){&solver, .threads = 3});
    solve(context, MOST_CASES, 5, 1);
    assert_int_equal(seen.batches, 1);
    assert_null(context->pool);
    pg_context_destroy(context);
}

TEST(a_costly_batch_is_shared_in_whole_vectors)
{
    pg_solver solver = spy_costing(COSTLY);
    solver.lanes = 256;
    pg_context *context = context_with((pg_options){&solver, .threads = 3});
    solve(context, MOST_CASES, 5, 1);
    assert_in_range(seen.batches, 6, 12);
    assert_int_equal(seen.ragged, 1);
    assert_int_equal(seen.pooled, 0);
    solver.lanes = 0;
    solve(context, 70, 5, 1);
    assert_int_equal(seen.batches, 70);
    for (unsigned i = 1; i < 3; i++) {
        assert_ptr_equal(context->helpers[i]->siblings, context->siblings);
        assert_int_equal(context->helpers[i]->options.threads, 1);
    }
    pg_context_destroy(context);
}

TEST(a_costly_case_gets_the_pool_if_its_solver_can_use_it)
{
    pg_solver solver = spy_costing(COSTLY);
    solver.splits_case = true;
    for (unsigned threads = 1; threads <= 2; threads++) {
        pg_context *context = context_with((pg_options){&solver, .threads = threads});
        solve(context, 1, 1, 1);
        assert_int_equal(seen.pooled, threads > 1);
        assert_int_equal(context->pool != NULL, threads > 1);
        pg_context_destroy(context);
    }
}

TEST(threads_share_each_case_that_always_needs_much_memory)
{
    pg_solver solver = spy_costing(COSTLY);
    solver.splits_case = true;
    pg_context *context = context_with((pg_options){&solver, .threads = 2});
    solve(context, 5, 12, 1);
    assert_int_equal(seen.pooled, 5);
    solve(context, 5, 13, 1);
    assert_int_equal(seen.batches, 1);
    assert_int_equal(seen.pooled, 1);
    pg_context_destroy(context);
}

TEST(only_a_solver_with_lanes_has_its_sizes_brought_together)
{
    pg_solver solver = spy_costing(CHEAP);
    pg_context *context = context_with((pg_options){&solver});
    solve(context, 90, 4, 3);
    assert_int_equal(seen.batches, 90);
    solver.lanes = 256;
    solve(context, 90, 4, 1);
    assert_null(context->sorter);
    solve(context, 90, 4, 3);
    assert_int_equal(seen.batches, 3);
    pg_context_destroy(context);
}

TEST(little_scratch_is_kept_and_much_is_claimed_and_released)
{
    const pg_solver solver = spy_costing(CHEAP);
    pg_context *context = context_with((pg_options){&solver});
    const struct {
        unsigned n;
        uint64_t claimed, kept; /* mebibytes */
    } steps[] = {{12, 0, 2}, {13, 3, 3}, {13, 0, 3}, {11, 0, 3}, {26, 16, 16}, {27, 17, 0}};
    for (size_t i = 0; i < PG_COUNT(steps); i++) {
        solve(context, 1, steps[i].n, 1);
        assert_int_equal(seen.claimed, steps[i].claimed * PG_MIB);
        assert_int_equal(context->siblings->claimed, 0);
        assert_int_equal(context->scratch_size, steps[i].kept * PG_MIB);
        assert_int_equal(context->scratch != NULL, steps[i].kept > 0);
    }
    assert_int_equal(pg_context_memory(context), 17 * PG_MIB + spying.state_size);

    const pg_perm too_large = pg_perm_identity(PG_MAX_N);
    pg_winner winner;
    assert_int_equal(pg_context_admit(context, PG_MAX_N, NULL), PG_NO_MEMORY);
    assert_int_equal(pg_solve(context, &too_large, &winner, NULL), PG_NO_MEMORY);
    assert_int_equal(context->siblings->claimed, 0);
    pg_context_destroy(context);
}

static void *claim_a_byte(void *siblings)
{
    return pg_siblings_claim(siblings, 1, NULL) == PG_OK ? siblings : NULL;
}

TEST(a_sibling_waits_until_there_is_room)
{
    pg_siblings *siblings = pg_siblings_join(NULL);
    const uint64_t everything = PG_GIB << 20;
    siblings->claimed = everything;
    pthread_t claimer;
    assert_int_equal(pthread_create(&claimer, NULL, claim_a_byte, siblings), 0);

    /* Time for it to get that far. If it does not, the test proves less, but still passes. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    pthread_mutex_lock(&siblings->lock);
    const uint64_t before = siblings->claimed;
    pthread_mutex_unlock(&siblings->lock);
    pg_siblings_release(siblings, everything);

    void *succeeded;
    assert_int_equal(pthread_join(claimer, &succeeded), 0);
    assert_non_null(succeeded);
    assert_int_equal(before, everything);
    assert_int_equal(siblings->claimed, 1);
    pg_siblings_leave(siblings);
}

TEST(a_small_case_is_admitted_without_asking_the_system)
{
    const pg_solver solver = spy_costing(CHEAP);
    pg_context *context = context_with((pg_options){&solver});
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_DATA, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){1, usual.rlim_max}), 0);
    const pg_status status = pg_context_admit(context, 12, NULL);
    assert_int_equal(setrlimit(RLIMIT_DATA, &usual), 0);
    assert_ok(status);
    pg_context_destroy(context);
}

/* `sliced` polls once a pass. Every case is 2 1. */
static unsigned polls_for(pg_isa isa, size_t count)
{
    pg_perm cases[513];
    pg_winner winners[PG_COUNT(cases)];
    for (size_t i = 0; i < count; i++)
        cases[i] = perm_of("2 1");
    atomic_uint polls = 0;
    pg_context *context = context_with(
        (pg_options){pg_solver_find("sliced"), isa, .should_stop = count_poll, .user = &polls});
    assert_ok(pg_solve_batch(context, cases, count, winners, NULL));
    pg_context_destroy(context);
    return polls;
}

TEST(the_instruction_set_decides_how_many_cases_share_a_pass)
{
    pg_isa levels[PG_WIDTH_COUNT];
    for (size_t level = pg_isa_levels(levels); level-- > 0;) {
        const size_t lanes = (size_t)64 << pg_isa_width(levels[level]);
        const unsigned one_pass = polls_for(levels[level], 1);
        assert_int_equal(polls_for(levels[level], lanes), one_pass);
        assert_int_equal(polls_for(levels[level], lanes + 1), one_pass + 1);
    }
}

TEST(threads_name_the_first_invalid_case_of_a_large_batch)
{
    static pg_perm cases[30000];
    static pg_winner winners[PG_COUNT(cases)];
    for (size_t i = 0; i < PG_COUNT(cases); i++)
        cases[i] = pg_perm_identity(3);
    cases[20000].entries[1] = cases[29999].n = 99;
    pg_error error;
    pg_context *context = context_with((pg_options){.threads = 3});
    assert_int_equal(pg_solve_batch(context, cases, PG_COUNT(cases), winners, &error),
                     PG_BAD_INPUT);
    assert_contains(error.message, "case 20001: found 99 as entry 2");
    pg_context_destroy(context);
}

TEST(a_reset_clears_the_state_of_a_kernel)
{
    const pg_solver solver = spy_costing(CHEAP);
    pg_context *context = context_with((pg_options){&solver});
    solve(context, 3, 4, 3);
    assert_int_equal(seen.remembered, 2);
    pg_context_reset(context);
    solve(context, 1, 4, 1);
    assert_int_equal(seen.remembered, 0);
    pg_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cheap_batch_starts_no_thread),
        cmocka_unit_test(a_costly_batch_is_shared_in_whole_vectors),
        cmocka_unit_test(a_costly_case_gets_the_pool_if_its_solver_can_use_it),
        cmocka_unit_test(threads_share_each_case_that_always_needs_much_memory),
        cmocka_unit_test(only_a_solver_with_lanes_has_its_sizes_brought_together),
        cmocka_unit_test(little_scratch_is_kept_and_much_is_claimed_and_released),
        cmocka_unit_test(a_sibling_waits_until_there_is_room),
        cmocka_unit_test(a_small_case_is_admitted_without_asking_the_system),
        cmocka_unit_test(the_instruction_set_decides_how_many_cases_share_a_pass),
        cmocka_unit_test(threads_name_the_first_invalid_case_of_a_large_batch),
        cmocka_unit_test(a_reset_clears_the_state_of_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
