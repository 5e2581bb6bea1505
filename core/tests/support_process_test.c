/* The process runner, on shell commands and on this program itself as the child. */
#include "tests/unit.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pool/pool.h"
#include "process/process.h"
#include "process/resident.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "system/kernel_file.h"

static const char *self;
static process_result result;

static void run_shell(const char *script, process_limits limits)
{
    const char *const argv[] = {"sh", "-c", script, self, NULL};
    assert_ok(process_run(&(process_request){argv, "in\n", 3, limits}, &result, NULL));
}

/* The process whose id the child printed is gone, or a zombie, within ten seconds. */
static void assert_printed_process_ends(void)
{
    char path[64], line[256];
    const long pid = strtol(text_string(&result.output), NULL, 10);
    assert_true(pid > 0);
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    for (int tries = 0; pg_kernel_file_read(path, line, sizeof line) && !strstr(line, ") Z");) {
        assert_true(++tries < 1000);
        clock_nap(0.01);
    }
}

static void *touch(uint64_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

TEST(gives_input_and_keeps_output_status_and_stderr)
{
    run_shell("cat; head -c 1048576 /dev/zero >&2; echo last >&2; exit 3", (process_limits){0});
    assert_int_equal(result.end, PROCESS_EXITED);
    assert_int_equal(result.code, 3);
    assert_string_equal(text_string(&result.output), "in\n");
    assert_int_equal(result.stderr_tail.size, PROCESS_STDERR_TAIL);
    assert_string_equal(result.stderr_tail.bytes + PROCESS_STDERR_TAIL - 5, "last\n");
}

TEST(prefers_output_path_and_removes_it)
{
    run_shell("echo debug; printf %s \"$OUTPUT_PATH\" >\"$OUTPUT_PATH\"", (process_limits){0});
    assert_true(result.output_from_file);
    assert_contains(text_string(&result.output), "/permgame-");
    assert_int_not_equal(access(text_string(&result.output), F_OK), 0);
}

static int echo_or_crash(void *crash)
{
    if (crash)
        raise(SIGTERM);
    printf("%c %s", getchar(), getenv("COLOUR"));
    return 7;
}

TEST(runs_a_function_like_a_program)
{
    const char *const environment[] = {"COLOUR=red", NULL};
    process_request request = {
        .input = "x", 1, .environment = environment, .function = echo_or_crash};
    printf(" "); /* still in our buffer, and not for the child to print */
    assert_ok(process_run(&request, &result, NULL));
    assert_int_equal(result.code, 7);
    assert_string_equal(text_string(&result.output), "x red");
    request.user = &request;
    assert_ok(process_run(&request, &result, NULL));
    assert_int_equal(result.end, PROCESS_SIGNALLED);
}

TEST(sets_the_environment_the_stack_and_a_private_directory)
{
    const char *const argv[] = {
        "sh", "-c", "echo $HOME $(ulimit -s) $(ls) >&2; mkdir -p a/b; printf %s \"$PWD\"", NULL};
    const char *const environment[] = {"HOME=/nowhere", NULL};
    const process_request request = {argv, .limits = {.stack = 4 * PG_MIB},
                                     .environment = environment, .private_directory = true};
    assert_ok(process_run(&request, &result, NULL));
    assert_string_equal(text_string(&result.stderr_text), "/nowhere 4096\n");
    assert_contains(text_string(&result.output), "/permgame-");
    assert_int_not_equal(access(text_string(&result.output), F_OK), 0);
}

TEST(resets_ignored_signals)
{
    signal(SIGPIPE, SIG_IGN);
    run_shell("kill -PIPE $$", (process_limits){0});
    assert_int_equal(result.end, PROCESS_SIGNALLED);
    assert_int_equal(result.code, SIGPIPE);
}

TEST(caps_every_kind_of_output)
{
    const char *const scripts[] = {"yes", "yes >\"$OUTPUT_PATH\"", "yes >&2"};
    for (size_t i = 0; i < PG_COUNT(scripts); i++) {
        run_shell(scripts[i], (process_limits){.output = 1000});
        assert_int_equal(result.end, PROCESS_OUTPUT_LIMIT);
        assert_true(result.output.size <= 1000);
    }
}

TEST(counts_the_cpu_time_of_grandchildren)
{
    run_shell("while :; do :; done & echo $!; wait", (process_limits){0.1, .idle_seconds = 60});
    assert_int_equal(result.end, PROCESS_CPU_LIMIT);
    assert_printed_process_ends();
}

TEST(kills_sleepers_that_ignore_sigterm_or_leave_the_session)
{
    run_shell("trap '' TERM; setsid sleep 600 & echo $!; wait", (process_limits){60, 0.3});
    assert_int_equal(result.end, PROCESS_IDLE_LIMIT);
    assert_printed_process_ends();
}

TEST(does_not_wait_for_a_grandchild_that_holds_the_pipes)
{
    run_shell("timeout 600 sleep 600 & echo $!", (process_limits){0});
    assert_true(process_succeeded(&result));
    assert_printed_process_ends();
}

TEST(limits_the_memory_of_the_child_and_not_ours)
{
    const process_limits limits = {.memory = 64 * PG_MIB, .idle_seconds = 60};
    void *ours = touch(96 * PG_MIB);
    run_shell("sleep 0.05", limits);
    assert_true(process_succeeded(&result));
    munmap(ours, 96 * PG_MIB);
    run_shell("\"$0\" hog; :", limits);
    assert_int_equal(result.end, PROCESS_MEMORY_LIMIT);
}

static pg_status run_spinner(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    (void)user, (void)index, (void)worker;
    const char *const argv[] = {self, "spin", NULL};
    process_result own = {0};
    PG_TRY(process_run(&(process_request){argv, .limits = {5, 0.25}}, &own, error));
    process_result_free(&own);
    return process_succeeded(&own) ? PG_OK : PG_FAIL(error, PG_SYSTEM, "did not finish");
}

TEST(does_not_blame_a_starved_child)
{
    pg_pool *pool;
    assert_ok(pg_pool_create(16, &pool, NULL));
    assert_ok(pg_pool_run(pool, 16, run_spinner, NULL, NULL));
    pg_pool_destroy(pool);
}

TEST(refuses_what_cannot_be_run)
{
    const char *const programs[] = {"./no such program", "./unit.h", "/"};
    for (size_t i = 0; i < PG_COUNT(programs); i++) {
        const char *const argv[] = {programs[i], NULL};
        pg_error error;
        assert_int_equal(process_run(&(process_request){argv}, &result, &error), PG_BAD_INPUT);
        assert_contains(error.message, programs[i]);
    }
}

TEST(a_resident_answers_until_it_ends_or_stalls)
{
    const char *const argv[] = {"sh", "-c", "read -r a; echo \"<$a>\"; read -r a; $a", NULL};
    const char *const endings[][2] = {{"exit 4\n", "status 4"}, {"sleep 600\n", "sent no line"}};
    for (size_t i = 0; i < PG_COUNT(endings); i++) {
        resident worker;
        pg_error error;
        assert_ok(resident_start(argv, &worker, NULL));
        assert_ok(resident_ask(&worker, "one\n", 60, NULL));
        assert_string_equal(text_string(&worker.reply), "<one>");
        assert_int_equal(resident_ask(&worker, endings[i][0], i ? 0.05 : 60, &error), PG_SYSTEM);
        assert_contains(error.message, endings[i][1]);
        resident_stop(&worker);
    }
}

/* The last test, for the flag stays set. */
TEST(stops_on_an_interrupt)
{
    interrupt_catch();
    const char *const argv[] = {"sh", "-c", "sleep 600 & echo $!; kill -INT $PPID; wait", NULL};
    assert_int_equal(process_run(&(process_request){argv}, &result, NULL), PG_INTERRUPTED);
    assert_printed_process_ends();
}

static int act_as_child(const char *role)
{
    if (strcmp(role, "hog") == 0) {
        touch(80 * PG_MIB);
        pause();
    }
    while (clock() < CLOCKS_PER_SEC / 16)
        continue;
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return act_as_child(argv[1]);
    self = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_input_and_keeps_output_status_and_stderr),
        cmocka_unit_test(prefers_output_path_and_removes_it),
        cmocka_unit_test(runs_a_function_like_a_program),
        cmocka_unit_test(sets_the_environment_the_stack_and_a_private_directory),
        cmocka_unit_test(resets_ignored_signals),
        cmocka_unit_test(caps_every_kind_of_output),
        cmocka_unit_test(counts_the_cpu_time_of_grandchildren),
        cmocka_unit_test(kills_sleepers_that_ignore_sigterm_or_leave_the_session),
        cmocka_unit_test(does_not_wait_for_a_grandchild_that_holds_the_pipes),
        cmocka_unit_test(limits_the_memory_of_the_child_and_not_ours),
        cmocka_unit_test(does_not_blame_a_starved_child),
        cmocka_unit_test(refuses_what_cannot_be_run),
        cmocka_unit_test(a_resident_answers_until_it_ends_or_stalls),
        cmocka_unit_test(stops_on_an_interrupt),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    process_result_free(&result);
    return failed;
}
