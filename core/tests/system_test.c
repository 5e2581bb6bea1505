/* The pool, and what is read from the system. */
#include <pthread.h>
#include <stdatomic.h>

#include "pool/pool.h"
#include "system/cgroup.h"
#include "system/cpu.h"
#include "system/memory.h"
#include "tests/unit.h"

#define JOBS 1000

typedef struct record {
    unsigned runs[JOBS];
    atomic_int busy[8];
    atomic_bool overlapped;
    uint64_t first_failure;
} record;

static pg_status run_job(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    record *r = user;
    if (atomic_fetch_add(&r->busy[worker], 1) != 0)
        r->overlapped = true;
    r->runs[index]++;
    atomic_fetch_sub(&r->busy[worker], 1);
    return index < r->first_failure ? PG_OK : PG_FAIL(error, PG_SYSTEM, "job %u", (unsigned)index);
}

TEST(the_pool_runs_each_job_once_and_reports_the_first_failure)
{
    for (unsigned workers = 0; workers <= 8; workers += 4) {
        pg_pool *pool = NULL;
        if (workers > 0)
            assert_ok(pg_pool_create(workers, &pool, NULL));
        assert_int_equal(pg_pool_size(pool), workers ? workers : 1);
        for (unsigned round = 0; round < 50; round++) {
            record r = {.first_failure = round % 2 ? JOBS : 300};
            pg_error error;
            assert_int_equal(pg_pool_run(pool, JOBS, run_job, &r, &error),
                             round % 2 ? PG_OK : PG_SYSTEM);
            if (round % 2 == 0)
                assert_string_equal(error.message, "job 300");
            for (unsigned i = 0; i < JOBS; i++)
                assert_in_range(r.runs[i], i < r.first_failure, 1);
            assert_false(r.overlapped);
        }
        pg_pool_destroy(pool);
    }
}

typedef struct nesting {
    pg_pool *pool;
    pthread_barrier_t all_here;
    atomic_uint workers_seen;
} nesting;

static pg_status meet_the_others(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    nesting *n = user;
    n->workers_seen |= 1U << worker;
    pthread_barrier_wait(&n->all_here);
    return index == 2 ? PG_FAIL(error, PG_SYSTEM, "inner job") : PG_OK;
}

static pg_status run_inner_jobs(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    (void)worker;
    nesting *n = user;
    return index == 1 ? pg_pool_run(n->pool, 3, meet_the_others, n, error) : PG_OK;
}

/* The inner jobs end only if every worker takes one. */
TEST(idle_workers_help_a_job_that_runs_the_pool)
{
    nesting n;
    assert_ok(pg_pool_create(3, &n.pool, NULL));
    pthread_barrier_init(&n.all_here, NULL, 3);
    for (unsigned round = 0; round < 20; round++) {
        pg_error error;
        n.workers_seen = 0;
        assert_int_equal(pg_pool_run(n.pool, 2, run_inner_jobs, &n, &error), PG_SYSTEM);
        assert_string_equal(error.message, "inner job");
        assert_int_equal(n.workers_seen, 7);
    }
    pthread_barrier_destroy(&n.all_here);
    pg_pool_destroy(n.pool);
}

TEST(the_tightest_cgroup_counts)
{
    assert_int_equal(pg_cgroup_memory_left("cgroups/v2/membership", "cgroups/v2"), 700);
    assert_int_equal(pg_cgroup_cpus("cgroups/v2/membership", "cgroups/v2"), 3);
    assert_int_equal(pg_cgroup_memory_left("cgroups/v1/membership", "cgroups/v1"), 1500);
    assert_int_equal(pg_cgroup_cpus("cgroups/v1/membership", "cgroups/v1"), 1);
    assert_int_equal(pg_cgroup_memory_left("cgroups/v1/membership", "cgroups/v2/x"), UINT64_MAX);
    assert_int_equal(pg_cgroup_cpus("cgroups/none", "cgroups/v2"), UINT64_MAX);
}

TEST(amounts_of_memory_read_well)
{
    assert_string_equal(pg_format_bytes(1023).chars, "1023 B");
    assert_string_equal(pg_format_bytes(1024).chars, "1.0 KiB");
    assert_string_equal(pg_format_bytes(3 * PG_GIB / 2).chars, "1.5 GiB");
    assert_string_equal(pg_format_bytes(UINT64_MAX).chars, "16.0 EiB");
    assert_ok(pg_memory_require(5, 5, NULL));
    assert_int_equal(pg_memory_require(6, 5, NULL), PG_NO_MEMORY);
}

TEST(instruction_sets_come_widest_first)
{
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t count = pg_isa_levels(levels);
    assert_int_equal(levels[0], pg_isa_best());
    assert_int_equal(levels[count - 1], PG_ISA_SCALAR);
    for (size_t i = 0; i < count; i++) {
        pg_isa parsed;
        assert_true(pg_isa_parse(pg_isa_name(levels[i]), &parsed));
        assert_int_equal(parsed, levels[i]);
        assert_int_equal(pg_isa_width(parsed), count - 1 - i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pool_runs_each_job_once_and_reports_the_first_failure),
        cmocka_unit_test(idle_workers_help_a_job_that_runs_the_pool),
        cmocka_unit_test(the_tightest_cgroup_counts),
        cmocka_unit_test(amounts_of_memory_read_well),
        cmocka_unit_test(instruction_sets_come_widest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
