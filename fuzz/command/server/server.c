/*
 * Linked into a user's program, to make it a fork server. permgame-fuzz carries this file as text.
 *
 * The program stops here, before its own constructors, and forks once for each input. Each child
 * goes on to main() as if it had just been started, but has not paid for loading the libraries and
 * the sanitizers. Contest code calls its globals `open`, `read` or `wait`, which would take the
 * place of the C library's, so this file calls nothing with a name so common.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "channel.h"

static uint8_t unshared_counters[COUNTER_COUNT];
static uint8_t *counters = unshared_counters;

void count_edge(void) __asm__("__sanitizer_cov_trace_pc");

/*
 * -fsanitize-coverage=trace-pc puts a call of this on every edge. A call takes at least four bytes,
 * so edges share a counter only past 256 KiB of code. A counter that wrapped around would make
 * every long loop look new to libFuzzer.
 */
void count_edge(void)
{
    const uintptr_t place = (uintptr_t)__builtin_return_address(0) - (uintptr_t)count_edge;
    uint8_t *counter = &counters[place / 4 % COUNTER_COUNT];
    if (*counter < UINT8_MAX)
        ++*counter;
}

static _Noreturn void give_up(const char *what)
{
    perror(what);
    _exit(EXIT_FAILURE);
}

static channel *map_channel(const char *path)
{
    FILE *file = fopen(path, "r+");
    if (!file)
        give_up(path);
    channel *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    if (shared == MAP_FAILED)
        give_up("mmap");
    fclose(file);
    return shared;
}

/* Returns only in a child. 101 is the earliest priority that a program may take. */
__attribute__((constructor(101))) static void serve(void)
{
    const char *path = getenv(CHANNEL_VARIABLE);
    if (!path)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    channel *shared = map_channel(path);
    unsetenv(CHANNEL_VARIABLE);
    for (;;) {
        sem_post(&shared->done);
        while (sem_wait(&shared->go) != 0)
            continue;
        const pid_t run = fork();
        if (run == 0)
            break;
        if (run < 0 || waitpid(run, &shared->wait_status, 0) < 0)
            give_up("fork");
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    counters = shared->counters;
}
