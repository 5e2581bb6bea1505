/* The process runner, on shell commands and on this program itself as the child. */
#include "tests/unit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pool/pool.h"
#include "process/child.h"
#include "process/process.h"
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

/* The process is gone, or a zombie, within a minute. */
static void assert_ends(long pid)
{
    assert_true(pid > 0);
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    for (int tries = 0; pg_kernel_file_read(path, line, sizeof line) && !strstr(line, ") Z");) {
        assert_true(++tries < 6000);
        clock_nap(0.01);
    }
}

static void assert_printed_process_ends(void)
{
    assert_ends(strtol(text_string(&result.output), NULL, 10));
}

static void assert_described_as(const char *expected)
{
    text description = {0};
    process_describe(&result, &description);
    assert_string_equal(text_string(&description), expected);
    text_free(&description);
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
    run_shell("cat; echo complaint >&2; exit 3", (process_limits){0});
    assert_int_equal(result.end, PROCESS_EXITED);
    assert_int_equal(result.code, 3);
    assert_string_equal(text_string(&result.output), "in\n");
    assert_string_equal(text_string(&result.stderr_text), "complaint\n");
}

TEST(keeps_both_ends_of_a_long_stderr)
{
    run_shell("exec >&2; printf first; head -c 3000000 /dev/zero; printf last",
              (process_limits){0});
    const char note[] = "\n[1,951,433 bytes left out]\n";
    const text *kept = &result.stderr_text;
    assert_int_equal(kept->size, 2 * PROCESS_STDERR_KEPT + strlen(note));
    assert_string_equal(kept->bytes, "first");
    assert_string_equal(kept->bytes + PROCESS_STDERR_KEPT, note);
    assert_string_equal(kept->bytes + kept->size - 4, "last");
}

TEST(prefers_output_path_and_removes_it)
{
    run_shell("yes debug | head -c 3000000; printf %s \"$OUTPUT_PATH\" >\"$OUTPUT_PATH\"",
              (process_limits){0});
    assert_true(process_succeeded(&result));
    assert_true(result.output_from_file);
    assert_memory_equal(text_string(&result.stdout_text), "debug\n", 6);
    assert_contains(text_string(&result.output), "/permgame-");
    assert_int_not_equal(access(text_string(&result.output), F_OK), 0);
}

static int echo_or_crash(void *crash)
{
    if (crash)
        raise(SIGUSR1);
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
    const char *const floods[][2] = {
        {"yes", "printed more than 16.0 MiB on stdout"},
        {"head -c 1025 /dev/zero", "printed more than 1.0 KiB on stdout"},
        {"yes >\"$OUTPUT_PATH\"", "wrote more than 1.0 KiB to OUTPUT_PATH"},
        {"echo Bob >\"$OUTPUT_PATH\"; yes", "printed more than 16.0 MiB on stdout"},
        {"yes >&2", "printed more than 64.0 MiB on stderr"},
    };
    const process_limits limits = {.output = PG_KIB};
    for (size_t i = 0; i < PG_COUNT(floods); i++) {
        run_shell(floods[i][0], limits);
        assert_int_equal(result.end, PROCESS_OUTPUT_LIMIT);
        assert_true(result.output.size <= PG_KIB);
        assert_described_as(floods[i][1]);
    }
}

TEST(counts_the_cpu_time_of_a_child_that_nobody_waits_for)
{
    run_shell("(\"$0\" spin &) | cat", (process_limits){0});
    assert_true(result.cpu_seconds > 0.06);
    /* The next run starts from nothing, although the supervisor has reaped all that. */
    run_shell("exec sleep 0.1", (process_limits){0.05, .idle_seconds = 60});
    assert_true(process_succeeded(&result));
}

TEST(counts_and_ends_daemons)
{
    run_shell("setsid -f \"$0\" hog | cat",
              (process_limits){.memory = 64 * PG_MIB, .idle_seconds = 60});
    assert_int_equal(result.end, PROCESS_MEMORY_LIMIT);
    run_shell("setsid -f sh -c 'echo $$; exec sleep 600 >&- 2>&-' | cat", (process_limits){0});
    assert_true(process_succeeded(&result));
    assert_printed_process_ends();
}

TEST(a_program_that_kills_its_supervisor_gets_no_verdict)
{
    const char *const argv[] = {"sh", "-c", "sleep 0.05; kill -KILL $PPID; sleep 600", NULL};
    assert_int_equal(process_run(&(process_request){argv}, &result, NULL), PG_SYSTEM);
    run_shell("true", (process_limits){0});
    assert_true(process_succeeded(&result));
}

static int spin_for_ever(void *unused)
{
    (void)unused;
    for (;;)
        clock();
    return 0;
}

static int take_memory(void *megabytes)
{
    touch(*(const unsigned *)megabytes * PG_MIB);
    return 0;
}

TEST(limits_a_function_but_not_for_what_it_inherits)
{
    process_request request = {.limits = {0.05, 60}, .function = spin_for_ever};
    assert_ok(process_run(&request, &result, NULL));
    assert_int_equal(result.end, PROCESS_CPU_LIMIT);

    void *ours = touch(48 * PG_MIB);
    unsigned megabytes = 1;
    request = (process_request){
        .limits.memory = 32 * PG_MIB, .function = take_memory, .user = &megabytes};
    assert_ok(process_run(&request, &result, NULL));
    assert_true(process_succeeded(&result));
    megabytes = 40;
    assert_ok(process_run(&request, &result, NULL));
    assert_int_equal(result.end, PROCESS_MEMORY_LIMIT);
    munmap(ours, 48 * PG_MIB);
}

static int leave_a_daemon(void *unused)
{
    (void)unused;
    const pid_t daemon = fork();
    if (daemon == 0) {
        setsid();
        return pause();
    }
    while (getsid(daemon) != daemon)
        clock_nap(0.001);
    printf("%d\n", daemon);
    return 0;
}

TEST(ends_a_daemon_that_a_function_leaves)
{
    assert_ok(process_run(&(process_request){.function = leave_a_daemon}, &result, NULL));
    assert_true(process_succeeded(&result));
    assert_printed_process_ends();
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
    return process_succeeded(&own)
               ? PG_OK
               : PG_FAIL(error, PG_SYSTEM, "ended as %d with code %d", own.end, own.code);
}

TEST(does_not_blame_a_starved_child)
{
    pg_pool *pool;
    assert_ok(pg_pool_create(16, &pool, NULL));
    pg_error error = {0};
    pg_pool_run(pool, 16, run_spinner, NULL, &error);
    pg_pool_destroy(pool);
    assert_string_equal(error.message, "");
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

TEST(a_conversation_lasts_until_the_child_ends_or_passes_a_limit)
{
    const char *const argv[] = {"sh", "-c", "read -r a; echo \"<$a>\"; read -r a; eval \"$a\"",
                                NULL};
    const struct {
        const char *line;
        process_limits limits;
        const char *ending;
    } rows[] = {
        {"exit 4\n", {60}, "exited with status 4"},
        {"sleep 600\n", {60, 0.05}, "slept or waited for more than 50.0 ms"},
        {"while :; do :; done\n", {0.05, 60}, "used more than 50.0 ms of CPU time"},
    };
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        watched_child *running;
        assert_ok(
            process_start(&(process_request){argv, .converses = true}, &result, &running, NULL));
        assert_true(process_ask(running, "one\n", (process_limits){60}));
        assert_string_equal(text_string(&result.output), "<one>");
        assert_false(process_ask(running, rows[i].line, rows[i].limits));
        assert_ok(process_finish(&running, NULL));
        assert_described_as(rows[i].ending);
    }
}

/* Exits with the status of a run whose program gets SIGTERM a moment before we do. */
static int run_while_the_job_is_stopped(void *unused)
{
    (void)unused;
    interrupt_catch();
    timer_t timer;
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 200000000}, NULL);
    const char *const argv[] = {"sh", "-c", "kill -TERM $$", NULL};
    process_result own = {0};
    return (int)process_run(&(process_request){argv}, &own, NULL);
}

TEST(a_signal_that_reaches_the_program_first_is_no_crash)
{
    assert_ok(
        process_run(&(process_request){.function = run_while_the_job_is_stopped}, &result, NULL));
    assert_int_equal(result.end, PROCESS_EXITED);
    assert_int_equal(result.code, PG_INTERRUPTED);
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
        cmocka_unit_test(keeps_both_ends_of_a_long_stderr),
        cmocka_unit_test(prefers_output_path_and_removes_it),
        cmocka_unit_test(runs_a_function_like_a_program),
        cmocka_unit_test(sets_the_environment_the_stack_and_a_private_directory),
        cmocka_unit_test(resets_ignored_signals),
        cmocka_unit_test(caps_every_kind_of_output),
        cmocka_unit_test(counts_the_cpu_time_of_a_child_that_nobody_waits_for),
        cmocka_unit_test(counts_and_ends_daemons),
        cmocka_unit_test(a_program_that_kills_its_supervisor_gets_no_verdict),
        cmocka_unit_test(limits_a_function_but_not_for_what_it_inherits),
        cmocka_unit_test(ends_a_daemon_that_a_function_leaves),
        cmocka_unit_test(counts_the_cpu_time_of_grandchildren),
        cmocka_unit_test(kills_sleepers_that_ignore_sigterm_or_leave_the_session),
        cmocka_unit_test(does_not_wait_for_a_grandchild_that_holds_the_pipes),
        cmocka_unit_test(limits_the_memory_of_the_child_and_not_ours),
        cmocka_unit_test(does_not_blame_a_starved_child),
        cmocka_unit_test(refuses_what_cannot_be_run),
        cmocka_unit_test(a_conversation_lasts_until_the_child_ends_or_passes_a_limit),
        cmocka_unit_test(a_signal_that_reaches_the_program_first_is_no_crash),
        cmocka_unit_test(stops_on_an_interrupt),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    process_result_free(&result);
    return failed;
}
