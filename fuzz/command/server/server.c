/*
 * Linked into a user's program, to make it a fork server. permgame-fuzz carries this file as text.
 *
 * The program stops here, before its own constructors, and forks once for each input. Each child
 * goes on to main() as if it had just been started, but has not paid for loading the libraries and
 * the sanitizers. Contest code calls its globals `open`, `read` or `wait`, which would take the
 * place of the C library's, so this file calls nothing with a name so common.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "channel.h"

static channel unshared;
static channel *counted = &unshared;
static uint8_t current_case;

void count_edge(void) __asm__("__sanitizer_cov_trace_pc");

/*
 * -fsanitize-coverage=trace-pc puts a call of this on every edge. A call takes at least four bytes,
 * so edges share a number only past 256 KiB of code. A count that wrapped around would make every
 * long loop look new.
 */
void count_edge(void)
{
    const uintptr_t place = (uintptr_t)__builtin_return_address(0) - (uintptr_t)count_edge;
    const uint16_t number = (uint16_t)(place / 4);
    edge *passed = &counted->edges[number];
    if (__builtin_expect(passed->role != EDGE_PLAIN, 0)) {
        if (passed->role == EDGE_UNSEEN) {
            passed->role = EDGE_PLAIN;
            counted->seen[__atomic_fetch_add(&counted->seen_count, 1, __ATOMIC_RELAXED)] = number;
        } else {
            current_case = passed->passes++ % CHANNEL_MAX_CASES;
        }
    }
    uint8_t *count = &passed->counts[current_case];
    if (*count < UINT8_MAX)
        ++*count;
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

static void prepare_run(channel *shared)
{
    setpgid(0, 0);
    for (int stream = 0; stream < 3; stream++) {
        const long fd =
            syscall(SYS_openat, AT_FDCWD, shared->streams[stream], stream ? O_WRONLY : O_RDONLY);
        if (fd < 0 || dup2((int)fd, stream) < 0)
            give_up(shared->streams[stream]);
        syscall(SYS_close, fd);
    }
    const struct rlimit output = {CHANNEL_OUTPUT_LIMIT, CHANNEL_OUTPUT_LIMIT};
    setrlimit(RLIMIT_FSIZE, &output);
    counted = shared;
}

/*
 * Makes one run for each byte on stdin, and answers with a line feed. Returns only in a child. 101
 * is the earliest priority that a program may take.
 */
__attribute__((constructor(101))) static void serve(void)
{
    const char *path = getenv(CHANNEL_VARIABLE);
    if (!path)
        return;
    channel *shared = map_channel(path);
    unsetenv(CHANNEL_VARIABLE);
    for (char order; syscall(SYS_read, STDIN_FILENO, &order, 1) == 1;) {
        const pid_t run = fork();
        if (run == 0) {
            prepare_run(shared);
            return;
        }
        if (run < 0 || wait4(run, &shared->wait_status, 0, &shared->usage) < 0)
            give_up("fork");
        killpg(run, SIGKILL); /* whatever it has left running */
        syscall(SYS_write, STDOUT_FILENO, "\n", 1);
    }
    _exit(EXIT_SUCCESS);
}
