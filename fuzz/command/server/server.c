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
    uint8_t *after_call = __builtin_return_address(0);
    const uint16_t number = (uint16_t)(((uintptr_t)after_call - (uintptr_t)count_edge) / 4);
    edge *passed = &counted->edges[number];
    if (passed->role == EDGE_UNSEEN) {
        passed->role = EDGE_PLAIN;
        passed->after_call = after_call;
        counted->seen[__atomic_fetch_add(&counted->seen_count, 1, __ATOMIC_RELAXED)] = number;
    } else if (passed->role == EDGE_MARKER) {
        current_case = passed->passes++ % CHANNEL_MAX_CASES;
    }
    uint8_t *count = &passed->counts[current_case];
    if (*count < UINT8_MAX)
        ++*count;
}

/*
 * The calls on the edges of a solution's inner loops take more time than the loops do. Once such an
 * edge is retired, its call is replaced with an instruction that does nothing.
 */
static void remove_call(uint8_t *after_call)
{
#ifdef __x86_64__
    static const uint8_t call_opcode = 0xe8, no_operation[] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
    uint8_t *call = after_call - sizeof no_operation;
    uint8_t *page = call - (uintptr_t)call % (uintptr_t)getpagesize();
    int32_t distance;
    __builtin_memcpy(&distance, call + 1, sizeof distance);
    if (*call == call_opcode && (uintptr_t)(after_call + distance) == (uintptr_t)count_edge &&
        mprotect(page, (size_t)(after_call - page), PROT_READ | PROT_WRITE | PROT_EXEC) == 0)
        __builtin_memcpy(call, no_operation, sizeof no_operation);
#else
    (void)after_call;
#endif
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
        for (size_t i = 0; i < shared->seen_count; i++)
            if (shared->edges[shared->seen[i]].role == EDGE_RETIRED)
                remove_call(shared->edges[shared->seen[i]].after_call);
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
