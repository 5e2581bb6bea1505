/*
 * The program's three streams and its OUTPUT_PATH are files in memory. Each run inherits the
 * streams from the server, positions included, so we empty and rewind them in between.
 */
#include "fuzz/command/fork_server.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz/command/server/channel.h"
#include "process/child.h"
#include "process/temporary.h"
#include "process/tree.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"

#define CHECK_NANOSECONDS 50000000

typedef enum file {
    FILE_STDIN,
    FILE_STDOUT,
    FILE_STDERR,
    FILE_OUTPUT_PATH,
    FILE_CHANNEL,
    FILE_COUNT,
} file;

struct fork_server {
    const subject *program;
    int files[FILE_COUNT];
    channel *shared;
    text directory;
    child process;
};

static uint64_t size_of(const fork_server *server, file which)
{
    struct stat about;
    return fstat(server->files[which], &about) == 0 ? (uint64_t)about.st_size : 0;
}

static void read_file(const fork_server *server, file which, text *out)
{
    char piece[4096];
    ssize_t size;
    text_clear(out);
    while (out->size < FORK_SERVER_OUTPUT &&
           (size = pread(server->files[which], piece, sizeof piece, (off_t)out->size)) > 0)
        text_add_bytes(out, piece, (size_t)size);
}

static bool printed_too_much(const fork_server *server)
{
    for (file which = FILE_STDOUT; which <= FILE_OUTPUT_PATH; which++)
        if (size_of(server, which) > FORK_SERVER_OUTPUT)
            return true;
    return false;
}

/* Waits a moment for the server's word. */
static bool is_done(fork_server *server)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += CHECK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    return sem_timedwait(&server->shared->done, &until) == 0;
}

static pg_status require_running(const fork_server *server, pg_error *error)
{
    PG_TRY(interrupt_check(error));
    if (!child_has_exited(&server->process))
        return PG_OK;
    text said = {0};
    text shown = {0};
    read_file(server, FILE_STDERR, &said);
    text_add_printable(&shown, text_string(&said), said.size);
    pg_error_set(error, PG_SYSTEM, 0, "the sanitized build ended outside of a run%s%.300s",
                 said.size > 0 ? ": " : "", text_string(&shown));
    text_free(&shown);
    text_free(&said);
    return PG_SYSTEM;
}

static void stop(fork_server *server)
{
    if (server->process.pid == 0)
        return;
    tree_kill((tree_root){server->process.pid});
    child_finish(&server->process, NULL);
}

static pg_status spawn(fork_server *server, const char *const *environment, pg_error *error)
{
    const uint64_t wanted = subject_build(server->program)->stack;
    struct rlimit stack;
    if (wanted > 0 && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = wanted < stack.rlim_max ? wanted : stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
    const int *files = server->files;
    const child_plan plan = {.argv = subject_about(server->program)->command,
                             .streams = {files[FILE_STDIN], files[FILE_STDOUT], files[FILE_STDERR]},
                             .environment = environment,
                             .directory = server->directory.bytes};
    return child_start(&plan, &server->process, error);
}

/* Recording where each block was allocated is slow, and a failing input is run again anyway. */
static void add_build_variables(const subject *program, text *variables)
{
    const text *usual = &subject_build(program)->environment;
    for (const char *variable = NULL; (variable = text_next_item(usual, variable));) {
        const bool for_asan = strncmp(variable, "ASAN_OPTIONS=", strlen("ASAN_OPTIONS=")) == 0;
        WORDS_FORMAT(variables, "%s%s", variable, for_asan ? ":malloc_context_size=0" : "");
    }
}

static pg_status start(fork_server *server, pg_error *error)
{
    if (server->directory.size > 0)
        directory_remove(server->directory.bytes);
    PG_TRY(temporary_directory_create(&server->directory, error));
    sem_init(&server->shared->go, true, 0);
    sem_init(&server->shared->done, true, 0);
    text variables = {0};
    add_build_variables(server->program, &variables);
    WORDS_FORMAT(&variables, "OUTPUT_PATH=/proc/%d/fd/%d", getpid(),
                 server->files[FILE_OUTPUT_PATH]);
    WORDS_FORMAT(&variables, CHANNEL_VARIABLE "=/proc/%d/fd/%d", getpid(),
                 server->files[FILE_CHANNEL]);
    const char **environment = words_array(&variables);
    const pg_status status =
        environment ? spawn(server, environment, error) : PG_FAIL_MEMORY(error);
    free(environment);
    text_free(&variables);
    PG_TRY(status);
    while (!is_done(server))
        PG_TRY(require_running(server, error));
    return PG_OK;
}

pg_status fork_server_open(const subject *program, fork_server **opened, pg_error *error)
{
    fork_server *server = *opened = allocate(1, sizeof *server);
    server->program = program;
    bool created = true;
    for (file which = 0; which < FILE_COUNT; which++) {
        server->files[which] = memfd_create("permgame-fuzz", MFD_CLOEXEC);
        created &= server->files[which] >= 0;
    }
    void *shared = MAP_FAILED;
    if (created && ftruncate(server->files[FILE_CHANNEL], sizeof(channel)) == 0)
        shared = mmap(NULL, sizeof(channel), PROT_READ | PROT_WRITE, MAP_SHARED,
                      server->files[FILE_CHANNEL], 0);
    if (shared == MAP_FAILED)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot share memory with the solution");
    server->shared = shared;
    return PG_OK;
}

void fork_server_close(fork_server *server)
{
    if (!server)
        return;
    stop(server);
    if (server->shared)
        munmap(server->shared, sizeof *server->shared);
    for (file which = 0; which < FILE_COUNT; which++)
        close_descriptor(&server->files[which]);
    text_free(&server->directory);
    free(server);
}

uint8_t *fork_server_counters(fork_server *server)
{
    return server->shared->counters;
}

static pg_status prepare_files(fork_server *server, const text *input, pg_error *error)
{
    bool ready = true;
    for (file which = FILE_STDIN; ready && which <= FILE_OUTPUT_PATH; which++)
        ready = ftruncate(server->files[which], 0) == 0 &&
                lseek(server->files[which], 0, SEEK_SET) == 0;
    if (ready &&
        pwrite(server->files[FILE_STDIN], input->bytes, input->size, 0) == (ssize_t)input->size)
        return PG_OK;
    return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot pass an input to the solution");
}

/* Whether a run left a file for the next to find. */
static bool left_files(const fork_server *server)
{
    DIR *listing = opendir(server->directory.bytes);
    size_t entries = 0;
    while (listing && readdir(listing))
        entries++;
    if (listing)
        closedir(listing);
    return entries > 2;
}

static pg_status wait_for_run(fork_server *server, bool *abandoned, pg_error *error)
{
    const double deadline = clock_now() + FORK_SERVER_SECONDS;
    const uint64_t memory = subject_about(server->program)->settings.limits.memory;
    while (!is_done(server)) {
        PG_TRY(require_running(server, error));
        *abandoned = clock_now() > deadline || printed_too_much(server) ||
                     tree_measure((tree_root){server->process.pid}).resident >
                         memory + FORK_SERVER_EXTRA_MEMORY;
        if (*abandoned) {
            stop(server);
            return PG_OK;
        }
    }
    /* These two signals come from outside, as when the machine runs out of memory. */
    const int status = server->shared->wait_status;
    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *abandoned = signal_number == SIGKILL || signal_number == SIGTERM || printed_too_much(server);
    return PG_OK;
}

static void collect(const fork_server *server, process_result *result)
{
    const int status = server->shared->wait_status;
    result->end = WIFSIGNALED(status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    result->output_from_file = size_of(server, FILE_OUTPUT_PATH) > 0;
    read_file(server, result->output_from_file ? FILE_OUTPUT_PATH : FILE_STDOUT, &result->output);
    read_file(server, FILE_STDERR, &result->stderr_text);
}

pg_status fork_server_run(fork_server *server, const text *input, process_result *result,
                          bool *abandoned, pg_error *error)
{
    PG_TRY(interrupt_check(error));
    PG_TRY(prepare_files(server, input, error));
    if (server->process.pid == 0)
        PG_TRY(start(server, error));
    sem_post(&server->shared->go);
    PG_TRY(wait_for_run(server, abandoned, error));
    if (left_files(server))
        stop(server);
    if (!*abandoned)
        collect(server, result);
    return PG_OK;
}
