/*
 * A user's permutationGame gives the library's answers to any cases within the judge's limits,
 * and no sanitizer objects on the way.
 *
 * Each input runs in a child process, as each file does at the judge. Its cases share the
 * solution's globals and no other input does, so a finding replays; and what the solution leaks
 * goes with the child. The child hands its coverage back through shared memory.
 */
#include <dlfcn.h>
#include <errno.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz/games.h"
#include "fuzz/source/solution.h"
#include "text/text.h"

/* Far above the judge's limits, because sanitizers cost both. */
#define SECONDS_PER_CASE 20
#define MEMORY_KIB (4L << 20)
#define TICKS_PER_SECOND 10

static const games_domain domain = {PG_JUDGE_MIN_N, PG_JUDGE_MAX_N, 8, .legal_only = true};

typedef enum ending {
    ENDED_ABRUPTLY,
    ENDED_WELL,
    ENDED_BY_EXIT,
    ENDED_SLOW,
    ENDED_LARGE,
} ending;

/* What the child leaves for the parent. */
typedef struct outcome {
    ending ending;
    size_t answered;
    fuzzed_call calls[GAMES_MAX_CASES];
    unsigned char counters[];
} outcome;

static const fuzzed_solution *solution;
static size_t counter_count;
static outcome *shared;
static pg_context *reference;
static volatile sig_atomic_t ticks; /* of CPU time, spent on the current case */

/* Before libFuzzer starts, so that it learns of the solution's counters. */
int LLVMFuzzerInitialize(__attribute__((unused)) int *argc, __attribute__((unused)) char ***argv)
{
    void *object = dlopen(FUZZED_SOLUTION_PATH, RTLD_NOW);
    solution = object ? dlsym(object, FUZZED_SOLUTION_SYMBOL) : NULL;
    if (!solution)
        finding("cannot load the solution: %s", dlerror());
    counter_count = (size_t)(solution->counters_end - solution->counters);
    shared = mmap(NULL, sizeof *shared + counter_count, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(shared != MAP_FAILED);
    pg_error error;
    REQUIRE_OK(pg_context_create(NULL, &reference, &error), &error);
    return 0;
}

static _Noreturn void end_child(ending how)
{
    shared->ending = how;
    _exit(0);
}

static void on_exit_call(void)
{
    end_child(ENDED_BY_EXIT);
}

static void on_tick(__attribute__((unused)) int signal_number)
{
    struct rusage usage;
    if (++ticks > SECONDS_PER_CASE * TICKS_PER_SECOND)
        end_child(ENDED_SLOW);
    if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > MEMORY_KIB)
        end_child(ENDED_LARGE);
}

/* libFuzzer's handlers come along through fork(), but only the parent may report. */
static void leave_engine(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    __sanitizer_set_death_callback(NULL);
    signal(SIGABRT, SIG_DFL);
    atexit(on_exit_call);
    REQUIRE(freopen("/dev/null", "w", stdout));

    const struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
    const struct timeval tick = {.tv_usec = 1000000 / TICKS_PER_SECOND};
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

static _Noreturn void answer_all(const games *played)
{
    leave_engine();
    for (size_t i = 0; i < played->count; shared->answered = ++i) {
        ticks = 0;
        shared->calls[i] = (fuzzed_call){played->cases[i].entries, played->cases[i].n};
        solution->ask(&shared->calls[i]);
    }
    memcpy(shared->counters, solution->counters, counter_count);
    end_child(ENDED_WELL);
}

/* Returns the status of wait(). */
static int run_child(const games *played)
{
    memset(shared, 0, sizeof *shared);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0)
        answer_all(played);
    int status;
    while (waitpid(child, &status, 0) < 0)
        REQUIRE(errno == EINTR);
    return status;
}

static void require_right_answer(const games *played, size_t index)
{
    const char *answer = shared->calls[index].answer;
    const bool alice = strcmp(answer, pg_winner_name(PG_ALICE)) == 0;
    if (!alice && strcmp(answer, pg_winner_name(PG_BOB)) != 0) {
        text shown = {0};
        text_add_printable(&shown, answer, strlen(answer));
        finding("case %zu: permutationGame returned '%s', expected Alice or Bob", index + 1,
                text_string(&shown));
    }
    pg_winner expected;
    pg_error error;
    REQUIRE_OK(pg_solve(reference, &played->cases[index], &expected, &error), &error);
    if (alice != (expected == PG_ALICE))
        finding("case %zu: permutationGame says %s, but permgame says %s", index + 1, answer,
                pg_winner_name(expected));
}

static void require_good_ending(int status)
{
    const size_t number = shared->answered + 1;
    switch (shared->ending) {
    case ENDED_WELL:
        return;
    case ENDED_BY_EXIT:
        finding("case %zu: permutationGame called exit(), expected it to return", number);
    case ENDED_SLOW:
        finding("case %zu: permutationGame took more than %d s of CPU time", number,
                SECONDS_PER_CASE);
    case ENDED_LARGE:
        finding("case %zu: permutationGame took more than %ld GiB", number, MEMORY_KIB >> 20);
    case ENDED_ABRUPTLY:
        finding("case %zu: permutationGame did not return: %s", number,
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "a sanitizer stopped it");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const games played = games_take(&domain, data, size);
    const int status = run_child(&played);
    require_good_ending(status);
    for (size_t i = 0; i < played.count; i++)
        require_right_answer(&played, i);
    memcpy(solution->counters, shared->counters, counter_count);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return games_mutate(&domain, data, size, max_size, seed);
}
