/*
 * Stdin is a file in memory, so writing it can neither block nor raise SIGPIPE. Stdout and stderr
 * are pipes, drained as they fill. The wait ends when the child exits, not when the pipes close,
 * for a grandchild may hold them. Limits are checked at intervals and once more at the end, so a
 * run shorter than one interval never reads /proc.
 */
#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "process/temporary.h"
#include "process/tree.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "system/kernel_file.h"

#define CHECK_MS 20
#define STDERR_LIMIT (64 * PG_MIB)
#define OUTPUT_VARIABLE "OUTPUT_PATH="

/* Ends a program that is never idle and yet hides its CPU time, in children that nobody reaps. */
#define WALL_PER_IDLE_LIMIT 100

typedef struct run {
    process_limits limits;
    process_result *result;
    child program;
    int stdout_fd; /* our ends of the pipes, or -1 after their end */
    int stderr_fd;
    uint64_t stderr_size;
    text output_path;       /* empty for a function */
    text private_directory; /* empty unless it was asked for */
    uint64_t inherited;     /* the resident bytes that a function starts with */
    double started_at;
    double checked_at;
    double idle_seconds;
} run;

static process_limits with_defaults(process_limits limits)
{
    if (limits.idle_seconds == 0 && limits.cpu_seconds > 0)
        limits.idle_seconds = 2 * limits.cpu_seconds + 1;
    if (limits.output == 0)
        limits.output = PG_MIB;
    return limits;
}

/* ---- Starting ----------------------------------------------------------------------------- */

const char *process_temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && directory[0] == '/' ? directory : "/tmp";
}

static bool open_input(const process_request *request, int *fd)
{
    *fd = memfd_create("input", MFD_CLOEXEC);
    for (size_t done = 0; *fd >= 0 && done < request->input_size;) {
        const char *rest = (const char *)request->input + done;
        const ssize_t written = pwrite(*fd, rest, request->input_size - done, (off_t)done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return *fd >= 0;
}

static bool open_pipe(int *ours, int *theirs)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *ours = ends[0];
    *theirs = ends[1];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static pg_status start(run *r, const process_request *request, pg_error *error)
{
    child_plan plan = {request->argv,      {-1, -1, -1},      request->environment,
                       request->directory, request->function, request->user};
    if (request->private_directory) {
        PG_TRY(temporary_directory_create(&r->private_directory, error));
        plan.directory = r->private_directory.bytes;
    }
    char variable[sizeof OUTPUT_VARIABLE + PATH_MAX];
    const char *environment[64] = {variable};
    if (request->function) {
        pg_kernel_file_number("/proc/self/status", "RssAnon:", &r->inherited);
        r->inherited *= PG_KIB;
    } else {
        PG_TRY(temporary_file_create(&r->output_path, error));
        snprintf(variable, sizeof variable, OUTPUT_VARIABLE "%s", r->output_path.bytes);
        for (size_t i = 0; request->environment && request->environment[i] && i < 62; i++)
            environment[i + 1] = request->environment[i];
        plan.environment = environment;
    }
    struct rlimit stack;
    if (r->limits.stack > 0 && !request->function && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = r->limits.stack < stack.rlim_max ? r->limits.stack : stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
    const bool ready = open_input(request, &plan.streams[0]) &&
                       open_pipe(&r->stdout_fd, &plan.streams[1]) &&
                       open_pipe(&r->stderr_fd, &plan.streams[2]);
    r->started_at = r->checked_at = clock_now();
    pg_status status;
    if (ready)
        status = child_start(&plan, &r->program, error);
    else
        status = PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    for (size_t i = 0; i < PG_COUNT(plan.streams); i++)
        close_descriptor(&plan.streams[i]);
    return status;
}

/* ---- Output ------------------------------------------------------------------------------- */

static bool within_limits(const run *r)
{
    return r->result->end == PROCESS_EXITED;
}

/* The first limit to be passed is the one reported. */
static void pass_limit(run *r, process_end limit)
{
    if (within_limits(r))
        r->result->end = limit;
}

/* Returns 0 if there is nothing to read now, and closes *fd if there never will be. */
static size_t read_some(int *fd, char *buffer, size_t capacity)
{
    if (*fd < 0)
        return 0;
    const ssize_t size = read(*fd, buffer, capacity);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_descriptor(fd);
    return size > 0 ? (size_t)size : 0;
}

/* This and the next return whether there may be more to read. */
static bool read_output(run *r, int *fd)
{
    char buffer[1 << 16];
    const size_t size = read_some(fd, buffer, sizeof buffer);
    if (size == 0)
        return false;
    const uint64_t room = r->limits.output - r->result->output.size;
    text_add_bytes(&r->result->output, buffer, size < room ? size : (size_t)room);
    if (size > room)
        pass_limit(r, PROCESS_OUTPUT_LIMIT);
    return size <= room && !r->result->output.failed;
}

static bool read_stderr(run *r)
{
    char buffer[1 << 16];
    const size_t size = read_some(&r->stderr_fd, buffer, sizeof buffer);
    if (size == 0)
        return false;
    if (r->stderr_size < 2 * PROCESS_STDERR_KEPT)
        text_add_bytes(&r->result->stderr_text, buffer, size);
    text *tail = &r->result->stderr_tail;
    text_add_bytes(tail, buffer, size);
    if (tail->size > PROCESS_STDERR_TAIL) {
        const char *kept = tail->bytes + tail->size - PROCESS_STDERR_TAIL;
        memmove(tail->bytes, kept, PROCESS_STDERR_TAIL + 1);
        tail->size = PROCESS_STDERR_TAIL;
    }
    r->stderr_size += size;
    if (r->stderr_size > STDERR_LIMIT)
        pass_limit(r, PROCESS_OUTPUT_LIMIT);
    return r->stderr_size <= STDERR_LIMIT;
}

static void drain_pipes(run *r)
{
    while (read_output(r, &r->stdout_fd))
        continue;
    while (read_stderr(r))
        continue;
}

static uint64_t output_file_size(const run *r)
{
    struct stat about;
    return stat(text_string(&r->output_path), &about) == 0 && S_ISREG(about.st_mode)
               ? (uint64_t)about.st_size
               : 0;
}

static pg_status prefer_output_file(run *r, pg_error *error)
{
    if (output_file_size(r) == 0)
        return PG_OK;
    int fd = open(r->output_path.bytes, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot read %s", r->output_path.bytes);
    text_add_bytes(&r->result->stdout_text, r->result->output.bytes, r->result->output.size);
    text_clear(&r->result->output);
    r->result->output_from_file = true;
    while (read_output(r, &fd))
        continue;
    close_descriptor(&fd);
    return PG_OK;
}

/* ---- Watching ----------------------------------------------------------------------------- */

static void record_usage(run *r, double cpu_seconds, uint64_t memory)
{
    process_result *result = r->result;
    memory = memory > r->inherited ? memory - r->inherited : 0;
    if (cpu_seconds > result->cpu_seconds)
        result->cpu_seconds = cpu_seconds;
    if (memory > result->peak_memory)
        result->peak_memory = memory;
    if (r->limits.memory > 0 && memory > r->limits.memory)
        pass_limit(r, PROCESS_MEMORY_LIMIT);
    if (r->limits.cpu_seconds > 0 && cpu_seconds > r->limits.cpu_seconds)
        pass_limit(r, PROCESS_CPU_LIMIT);
}

static void check_limits(run *r, double now)
{
    if (output_file_size(r) > r->limits.output)
        pass_limit(r, PROCESS_OUTPUT_LIMIT);
    const tree_usage usage = tree_measure(r->program.pid);
    record_usage(r, usage.cpu_seconds, usage.resident);

    /* A long gap means that we were stopped ourselves, and says nothing of the program. */
    const double gap = now - r->checked_at;
    if (!usage.runnable && gap < 1)
        r->idle_seconds += gap;
    r->checked_at = now;
    const double limit = r->limits.idle_seconds;
    if (limit > 0 && (r->idle_seconds > limit || now - r->started_at > WALL_PER_IDLE_LIMIT * limit))
        pass_limit(r, PROCESS_IDLE_LIMIT);
}

/* Should we be killed ourselves, the kernel ends a program that would spin for ever. */
static void set_backstop(const run *r)
{
    const rlim_t seconds = (rlim_t)(2 * r->limits.cpu_seconds) + 2;
    if (r->limits.cpu_seconds > 0)
        prlimit(r->program.pid, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
}

static void watch(run *r)
{
    while (within_limits(r) && !interrupt_signal()) {
        struct pollfd waits[] = {
            {r->stdout_fd, POLLIN}, {r->stderr_fd, POLLIN}, {r->program.exit_fd, POLLIN}};
        poll(waits, PG_COUNT(waits), r->program.exit_fd >= 0 ? CHECK_MS : 1);
        if (waits[0].revents)
            read_output(r, &r->stdout_fd);
        if (waits[1].revents)
            read_stderr(r);
        if (child_has_exited(&r->program))
            return;
        progress_tick();
        const double now = clock_now();
        if (now - r->checked_at >= CHECK_MS * 1e-3)
            check_limits(r, now);
    }
}

/* ---- Ending ------------------------------------------------------------------------------- */

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* A child's peak starts at ours, from before its exec, give or take the kernel's rounding. */
static uint64_t trusted_peak(const struct rusage *usage)
{
    struct rusage ours;
    getrusage(RUSAGE_SELF, &ours);
    const uint64_t peak = (uint64_t)usage->ru_maxrss * PG_KIB;
    return peak > (uint64_t)ours.ru_maxrss * PG_KIB + 4 * PG_MIB ? peak : 0;
}

static void finish(run *r)
{
    process_result *result = r->result;
    result->wall_seconds = clock_now() - r->started_at;
    drain_pipes(r);
    /* Only a brief run whose pipes nobody holds is spared the search for strays. */
    if (r->checked_at > r->started_at || r->stdout_fd >= 0 || r->stderr_fd >= 0)
        tree_kill(r->program.pid);

    struct rusage usage = {0};
    const int status = child_finish(&r->program, &usage);
    record_usage(r, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), trusted_peak(&usage));
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (within_limits(r) && WIFSIGNALED(status))
        result->end = PROCESS_SIGNALLED;
}

static pg_status run_to_end(run *r, const process_request *request, pg_error *error)
{
    PG_TRY(interrupt_check(error));
    PG_TRY(start(r, request, error));
    set_backstop(r);
    watch(r);
    finish(r);
    PG_TRY(interrupt_check(error));
    PG_TRY(prefer_output_file(r, error));
    PG_TRY(text_status(&r->result->output, error));
    return text_status(&r->result->stderr_tail, error);
}

pg_status process_run(const process_request *request, process_result *result, pg_error *error)
{
    *result = (process_result){.output = result->output,
                               .stdout_text = result->stdout_text,
                               .stderr_text = result->stderr_text,
                               .stderr_tail = result->stderr_tail};
    text_clear(&result->stdout_text);
    text_clear(&result->stderr_text);
    text_clear(&result->output);
    text_clear(&result->stderr_tail);
    run r = {with_defaults(request->limits), result, .stdout_fd = -1, .stderr_fd = -1};
    const pg_status status = run_to_end(&r, request, error);
    close_descriptor(&r.stdout_fd);
    close_descriptor(&r.stderr_fd);
    remove(text_string(&r.output_path));
    directory_remove(text_string(&r.private_directory));
    text_free(&r.output_path);
    text_free(&r.private_directory);
    return status;
}

void process_result_free(process_result *result)
{
    text_free(&result->output);
    text_free(&result->stdout_text);
    text_free(&result->stderr_text);
    text_free(&result->stderr_tail);
}

bool process_succeeded(const process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

void process_describe(const process_result *result, const process_limits *limits, text *out)
{
    const process_limits set = with_defaults(*limits);
    switch (result->end) {
    case PROCESS_EXITED:
        text_format(out, "exited with status %d", result->code);
        break;
    case PROCESS_SIGNALLED:
        text_format(out, "was killed by signal %d (%s)", result->code, strsignal(result->code));
        break;
    case PROCESS_CPU_LIMIT:
        text_format(out, "used more than %s of CPU time", format_seconds(set.cpu_seconds).chars);
        break;
    case PROCESS_IDLE_LIMIT:
        text_format(out, "slept or waited for more than %s",
                    format_seconds(set.idle_seconds).chars);
        break;
    case PROCESS_MEMORY_LIMIT:
        text_format(out, "used more than %s of memory", pg_format_bytes(set.memory).chars);
        break;
    case PROCESS_OUTPUT_LIMIT:
        if (result->output.size < set.output)
            text_format(out, "printed more than %s on stderr", pg_format_bytes(STDERR_LIMIT).chars);
        else
            text_format(out, "printed more than %s", pg_format_bytes(set.output).chars);
        break;
    }
}
