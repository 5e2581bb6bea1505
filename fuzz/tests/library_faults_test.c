/* Each allocation, thread creation and read of the library fails in turn. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/unit.h"

#include "fuzz/faults/inject.h"
#include "system/memory.h"

#define CASES 40

/* Checks its own results if it succeeds, and releases all that it took either way. */
typedef pg_status scenario(const void *user, pg_error *error);

static void fail_each_call(scenario *run, const void *user)
{
    for (int lasting = 0; lasting <= 1; lasting++) {
        unsigned refusals = 0;
        for (uint64_t call = 1;; call++) {
            pg_error error = {0};
            const int64_t live = fault_live_blocks();
            fault_arm((fault_plan){call, lasting});
            const pg_status status = run(user, &error);
            const char *failed = fault_injected();
            fault_disarm();
            assert_int_equal(fault_live_blocks(), live);
            assert_int_equal(fault_held_locks(), 0);
            if (!failed) {
                assert_ok(status);
                break;
            }
            if (status == PG_OK) /* it could do without, as with a file of /proc */
                continue;
            refusals++;
            const bool memory = strstr(failed, "alloc") != NULL;
            assert_int_equal(status, memory ? PG_NO_MEMORY : PG_SYSTEM);
            assert_int_equal(error.status, status);
            assert_contains(error.message, memory ? "memory" : "cannot");
        }
        assert_true(refusals > 0);
    }
}

typedef struct workload {
    pg_options options;
    size_t count;
    pg_perm cases[CASES];
    pg_winner expected[CASES];
} workload;

/* Sizes `n` and `n` - 1 in turn, with their winners from a context that met no fault. */
static workload draw_workload(pg_options options, unsigned n, size_t count)
{
    workload work = {options, count};
    for (unsigned i = 0; i < count; i++) {
        const pg_draw draw = {.n = n - i % 2, .index = i};
        assert_ok(pg_generate(NULL, &draw, &work.cases[i], NULL));
    }
    pg_context *context;
    assert_ok(pg_context_create(NULL, &context, NULL));
    assert_ok(pg_solve_batch(context, work.cases, count, work.expected, NULL));
    pg_context_destroy(context);
    return work;
}

/* After a failure the same context must answer, and rightly. */
static pg_status solve_workload(const void *user, pg_error *error)
{
    const workload *work = user;
    pg_context *context;
    pg_winner winners[CASES];
    PG_TRY(pg_context_create(&work->options, &context, error));
    const pg_status status = pg_solve_batch(context, work->cases, work->count, winners, error);
    if (status != PG_OK) {
        fault_disarm();
        assert_ok(pg_solve_batch(context, work->cases, work->count, winners, NULL));
    }
    assert_memory_equal(winners, work->expected, work->count * sizeof *winners);
    assert_true(pg_context_memory(context) < 32 * PG_MIB);
    pg_context_destroy(context);
    return status;
}

/* The least size, from 8 up, at which the solver takes this many nanoseconds for `count` cases. */
static unsigned size_costing(const pg_solver *solver, size_t count, double cost)
{
    unsigned n = 8;
    while (pg_solver_cost(solver, n, count) < cost)
        n++;
    return n;
}

TEST(every_solver_alone)
{
    for (size_t i = 0; i <= pg_solver_count(); i++) {
        const workload work = draw_workload((pg_options){pg_solver_at(i)}, 8, CASES);
        fail_each_call(solve_workload, &work);
    }
}

TEST(every_solver_on_threads)
{
    for (size_t i = 0; i <= pg_solver_count(); i++) {
        const pg_options options = {pg_solver_at(i), .threads = 3, .table_memory = PG_KIB};
        const unsigned n = size_costing(options.solver, CASES / 2, 2.5e5);
        const workload work = draw_workload(options, n, CASES);
        fail_each_call(solve_workload, &work);
    }
}

TEST(one_large_case_on_threads)
{
    const workload work = draw_workload((pg_options){.threads = 3}, size_costing(NULL, 1, 2e6), 1);
    fail_each_call(solve_workload, &work);
}

static pg_status analyse_and_generate(const void *user, pg_error *error)
{
    const pg_perm *position = user;
    const pg_draw draw = {pg_family_find("balanced"), 9};
    pg_context *context;
    uint64_t moves = 0;
    unsigned best = 0;
    pg_perm drawn;
    PG_TRY(pg_context_create(NULL, &context, error));
    pg_status status = pg_winning_moves(context, position, &moves, error);
    if (status == PG_OK)
        status = pg_best_move(context, position, &best, error);
    if (status == PG_OK)
        status = pg_generate(context, &draw, &drawn, error);
    pg_context_destroy(context);
    if (status == PG_OK) {
        assert_int_equal(moves, 1 << 1 | 1 << 2);
        assert_true(moves >> best & 1);
        assert_ok(pg_perm_validate(&drawn, NULL));
    }
    return status;
}

TEST(moves_and_families)
{
    const pg_perm position = perm_of("4 2 3 1");
    fail_each_call(analyse_and_generate, &position);
}

static int read_one_byte(void *fd, void *buffer, __attribute__((unused)) size_t capacity,
                         size_t *size)
{
    const ssize_t got = read(*(const int *)fd, buffer, 1);
    *size = got > 0;
    return got < 0 ? errno : 0;
}

/* `user` is some spelling of two cases, each 2 1 3. */
static pg_status read_input(const void *user, pg_error *error)
{
    const char *input = user;
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(input, file);
    rewind(file);
    int fd = fileno(file);

    const pg_perm expected = perm_of("2 1 3");
    pg_reader *reader;
    pg_status status = pg_reader_create(&(pg_reader_options){read_one_byte, &fd}, &reader, error);
    size_t total = 0;
    for (size_t count = 1; status == PG_OK && count > 0; total += count) {
        pg_perm perm;
        status = pg_reader_read(reader, &perm, 1, &count, error);
        assert_true(count == 0 || pg_perm_equal(&perm, &expected));
    }
    pg_reader_destroy(reader);
    fclose(file);
    assert_int_equal(status == PG_OK, !fault_injected());
    assert_true(status != PG_OK || total == 2);
    return status;
}

TEST(every_layout_of_input)
{
    fail_each_call(read_input, "2\n3\n2 1 3\n3\n2 1 3\n");
    fail_each_call(read_input, "2 3 2 1 3 3 2 1 3");
    fail_each_call(read_input, "2\r\n3\r\n2\r\n1\r\n3\r\n3\r\n2\r\n1\r\n3\r\n");
    fail_each_call(read_input, "\ufeff2\u2028 3\u00a0 2 1 3\u2028 3\u3000 2 1 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solver_alone),        cmocka_unit_test(every_solver_on_threads),
        cmocka_unit_test(one_large_case_on_threads), cmocka_unit_test(moves_and_families),
        cmocka_unit_test(every_layout_of_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
