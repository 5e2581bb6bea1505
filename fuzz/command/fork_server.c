/* A run's three streams and its OUTPUT_PATH are files in memory, which it opens through /proc. */
#include "fuzz/command/fork_server.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/clock.h"

/* A run is abandoned after this much time, or with this much more memory than its limit. */
#define RUN_SECONDS 5
#define EXTRA_MEMORY PG_GIB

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
    watched_child *running; /* NULL until a run needs it */
    process_result replies;
    bool has_chosen_markers;
};

static pg_label path_of(const fork_server *server, file which)
{
    pg_label path;
    snprintf(path.chars, sizeof path.chars, "/proc/%d/fd/%d", getpid(), server->files[which]);
    return path;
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
    for (file which = FILE_STDIN; which <= FILE_STDERR; which++)
        snprintf(server->shared->streams[which], sizeof server->shared->streams[which], "%s",
                 path_of(server, which).chars);
    return PG_OK;
}

static pg_status start(fork_server *server, pg_error *error)
{
    const build *built = subject_build(server->program);
    CLEANUP(text_free) text variables = {0};
    /* Recording where each block was allocated is slow, and a failing input is run again anyway. */
    for (const char *variable = NULL; (variable = text_next_item(&built->environment, variable));) {
        const bool for_asan = strncmp(variable, "ASAN_OPTIONS=", strlen("ASAN_OPTIONS=")) == 0;
        WORDS_FORMAT(&variables, "%s%s", variable, for_asan ? ":malloc_context_size=0" : "");
    }
    WORDS_FORMAT(&variables, "OUTPUT_PATH=%s", path_of(server, FILE_OUTPUT_PATH).chars);
    WORDS_FORMAT(&variables, CHANNEL_VARIABLE "=%s", path_of(server, FILE_CHANNEL).chars);
    return program_start_server(server->program, &variables, &server->replies, &server->running,
                                error);
}

void fork_server_close(fork_server *server)
{
    process_finish(&server->running, NULL);
    if (server->shared)
        munmap(server->shared, sizeof *server->shared);
    for (file which = 0; which < FILE_COUNT; which++)
        close_descriptor(&server->files[which]);
    process_result_free(&server->replies);
    free(server);
}

const channel *fork_server_channel(const fork_server *server)
{
    return server->shared;
}

void fork_server_retire(fork_server *server, uint16_t edge_number)
{
    server->shared->edges[edge_number].role = EDGE_RETIRED;
}

static pg_status prepare_files(const fork_server *server, const attempt *a, pg_error *error)
{
    CLEANUP(text_free) text input = {0};
    attempt_add_input(a, &input);
    bool ready = true;
    for (file which = FILE_STDIN; ready && which <= FILE_OUTPUT_PATH; which++)
        ready = ftruncate(server->files[which], 0) == 0;
    ready = ready && pwrite(server->files[FILE_STDIN], text_string(&input), input.size, 0) ==
                         (ssize_t)input.size;
    return ready ? PG_OK
                 : PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot pass an input to the solution");
}

static void read_file(const fork_server *server, file which, text *out)
{
    char piece[4096];
    text_clear(out);
    for (ssize_t size;
         (size = pread(server->files[which], piece, sizeof piece, (off_t)out->size)) > 0;)
        text_add_bytes(out, piece, (size_t)size);
}

/* Returns false if the run was cut short by the limit on output, or by a signal from outside. */
static bool collect(const fork_server *server, process_result *result)
{
    const int status = server->shared->wait_status;
    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->end = signal_number ? PROCESS_SIGNALLED : PROCESS_EXITED;
    result->code = signal_number ? signal_number : WEXITSTATUS(status);
    result->cpu_seconds = usage_cpu_seconds(&server->shared->usage);
    result->peak_memory = usage_peak_memory(&server->shared->usage);
    read_file(server, FILE_OUTPUT_PATH, &result->output);
    result->output_from_file = result->output.size > 0 || subject_about(server->program)->driven;
    read_file(server, FILE_STDOUT,
              result->output_from_file ? &result->stdout_text : &result->output);
    read_file(server, FILE_STDERR, &result->stderr_text);
    return !process_was_killed_from_outside(result) && signal_number != SIGTERM &&
           signal_number != SIGXFSZ;
}

/* Whether a run left a file for the next to find. */
static bool left_files(const fork_server *server)
{
    pg_label directory;
    snprintf(directory.chars, sizeof directory.chars, "/proc/%d/cwd", process_id(server->running));
    DIR *listing = opendir(directory.chars);
    size_t entries = 0;
    while (listing && readdir(listing))
        entries++;
    if (listing)
        closedir(listing);
    return entries > 2;
}

static pg_status run_once(fork_server *server, attempt *a, pg_error *error)
{
    run_result *result = &a->run;
    for (size_t i = 0; i < server->shared->seen_count; i++) {
        edge *one = &server->shared->edges[server->shared->seen[i]];
        *one = (edge){one->after_call, one->role};
    }
    PG_TRY(prepare_files(server, a, error));
    if (!server->running)
        PG_TRY(start(server, error));
    const uint64_t memory = subject_about(server->program)->settings.limits.memory;
    const double started_at = clock_now();
    const bool answered = process_ask(
        server->running, "\n", (process_limits){RUN_SECONDS, RUN_SECONDS, memory + EXTRA_MEMORY});
    result->process.wall_seconds = clock_now() - started_at;
    result->verdict = VERDICT_INCOMPLETE;
    if (answered && collect(server, &result->process))
        program_conclude(server->program, a->actual, a->count, result);
    return !answered || left_files(server) ? process_finish(&server->running, error) : PG_OK;
}

/*
 * The markers are the edges that every run so far has passed once for each of its cases. Returns
 * whether the last run has changed them, in which case it may have counted for the wrong cases.
 */
static bool choose_markers(fork_server *server, size_t cases)
{
    bool changed = false;
    for (size_t i = 0; i < server->shared->seen_count; i++) {
        edge *one = &server->shared->edges[server->shared->seen[i]];
        if (server->has_chosen_markers && one->role != EDGE_MARKER)
            continue;
        size_t passes = 0;
        for (size_t k = 0; k < CHANNEL_MAX_CASES; k++)
            passes += one->counts[k];
        const uint8_t role = passes == cases ? EDGE_MARKER : EDGE_PLAIN;
        changed |= role != one->role;
        one->role = role;
    }
    server->has_chosen_markers = true;
    return changed;
}

pg_status fork_server_run(fork_server *server, attempt *a, pg_error *error)
{
    do
        PG_TRY(run_once(server, a, error));
    while (!a->raw && a->run.verdict == VERDICT_PASS && choose_markers(server, a->count) &&
           a->count > 1);
    return PG_OK;
}
