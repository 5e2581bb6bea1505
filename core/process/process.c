/*
 * Stdin is a file in memory, so writing it can neither block nor raise SIGPIPE. Stdout and stderr
 * are pipes, drained as they fill. The wait ends when the child exits, not when the pipes close,
 * for a grandchild may hold them. Limits are checked at intervals and once more at the end, so a
 * run shorter than one interval never scans /proc.
 *
 * A program is started by the calling thread's supervisor. A function needs our memory as it is
 * now, so it is our own child.
 */
#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/capture.h"
#include "process/supervisor.h"
#include "process/temporary.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "system/kernel_file.h"

#define CHECK_MS 20
#define STDERR_LIMIT (64 * PG_MIB)
#define DEBUG_STDOUT_LIMIT (16 * PG_MIB)

/*
 * A program that ignores SIGCHLD loses the CPU time of each child that ends. If it is never idle
 * either, only the wall clock can stop it: after this many times the idle limit.
 */
#define WALL_PER_IDLE_LIMIT 100

typedef struct run {
    process_limits limits;
    process_result *result;
    supervisor *supervisor; /* NULL for a function */
    child function;
    uint64_t inherited; /* the resident bytes that a function starts with */
    capture out;
    capture err;
    text output_path;       /* empty for a function */
    text private_directory; /* empty unless it was asked for */
    double checked_at;
    double watched_seconds; /* wall time up to then, less any that we were suspended for */
    double idle_seconds;
    bool was_idle; /* at the last check */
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

static pg_status start_function(run *r, const child_plan *plan, pg_error *error)
{
    uint64_t kibibytes = 0;
    pg_kernel_file_number("/proc/self/status", "RssAnon:", &kibibytes);
    r->inherited = kibibytes * PG_KIB;
    r->checked_at = clock_now();
    return child_start(plan, &r->function, error);
}

static pg_status start_program(run *r, child_plan plan, pg_error *error)
{
    PG_TRY(temporary_file_create(&r->output_path, error));
    size_t count = 0;
    while (plan.environment && plan.environment[count])
        count++;
    text variable = {0};
    text_format(&variable, "OUTPUT_PATH=%s", r->output_path.bytes);
    const char **environment = allocate(count + 2, sizeof *environment);
    pg_status status = PG_OK;
    if (status == PG_OK) {
        environment[0] = variable.bytes;
        for (size_t i = 0; i < count; i++)
            environment[i + 1] = plan.environment[i];
        plan.environment = environment;
        /* Well past our own limit, the kernel's ends a program that spins while we are suspended.
         */
        const double seconds = r->limits.cpu_seconds;
        const kernel_limits limits = {r->limits.stack,
                                      seconds > 0 ? (uint64_t)(2 * seconds) + 2 : 0};
        r->supervisor = supervisor_of_thread();
        status = supervisor_start_program(r->supervisor, &plan, limits, error);
        r->checked_at = clock_now();
    }
    free(environment);
    text_free(&variable);
    return status;
}

static pg_status start(run *r, const process_request *request, pg_error *error)
{
    child_plan plan = {request->argv,      {-1, -1, -1},      request->environment,
                       request->directory, request->function, request->user};
    if (request->private_directory) {
        PG_TRY(temporary_directory_create(&r->private_directory, error));
        plan.directory = r->private_directory.bytes;
    }
    pg_status status;
    if (!open_input(request, &plan.streams[0]))
        status = PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot store a program's input");
    else if (!open_pipe(&r->out.fd, &plan.streams[1]) || !open_pipe(&r->err.fd, &plan.streams[2]))
        status = PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    else
        status = plan.function ? start_function(r, &plan, error) : start_program(r, plan, error);
    for (size_t i = 0; i < PG_COUNT(plan.streams); i++)
        close_descriptor(&plan.streams[i]);
    return status;
}

/* ---- Limits ------------------------------------------------------------------------------- */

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

static void check_size(run *r, process_stream stream, uint64_t size, uint64_t limit)
{
    if (size > limit && within_limits(r)) {
        r->result->end = PROCESS_OUTPUT_LIMIT;
        r->result->too_long = stream;
    }
}

static void check_pipes(run *r)
{
    check_size(r, PROCESS_STDOUT, r->out.total, r->out.limit);
    check_size(r, PROCESS_STDERR, r->err.total, r->err.limit);
}

static uint64_t output_file_size(const run *r)
{
    struct stat about;
    const bool regular = stat(text_string(&r->output_path), &about) == 0 && S_ISREG(about.st_mode);
    return regular ? (uint64_t)about.st_size : 0;
}

static void record_usage(run *r, double cpu_seconds, uint64_t resident)
{
    process_result *result = r->result;
    const uint64_t memory = resident > r->inherited ? resident - r->inherited : 0;
    if (cpu_seconds > result->cpu_seconds)
        result->cpu_seconds = cpu_seconds;
    if (memory > result->peak_memory)
        result->peak_memory = memory;
    if (r->limits.memory > 0 && memory > r->limits.memory)
        pass_limit(r, PROCESS_MEMORY_LIMIT);
    if (r->limits.cpu_seconds > 0 && cpu_seconds > r->limits.cpu_seconds)
        pass_limit(r, PROCESS_CPU_LIMIT);
}

static void check_limits(run *r)
{
    check_size(r, PROCESS_OUTPUT_FILE, output_file_size(r), r->limits.output);
    const tree_usage usage = r->supervisor ? supervisor_measure(r->supervisor)
                                           : tree_measure((tree_root){r->function.pid});
    record_usage(r, usage.cpu_seconds, usage.resident);

    const double lap = clock_lap(&r->checked_at);
    r->watched_seconds += lap;
    /* On a busy machine a lap is long, and one glance at its end says little about it. */
    if (r->was_idle && !usage.runnable)
        r->idle_seconds += lap;
    r->was_idle = !usage.runnable;
    const double limit = r->limits.idle_seconds;
    if (limit > 0 && (r->idle_seconds > limit || r->watched_seconds > WALL_PER_IDLE_LIMIT * limit))
        pass_limit(r, PROCESS_IDLE_LIMIT);
}

/* Returns when the child has ended, a limit is passed or we are interrupted. */
static void watch(run *r)
{
    const int end_fd = r->supervisor ? r->supervisor->socket : r->function.exit_fd;
    while (within_limits(r) && !interrupt_signal()) {
        struct pollfd waits[] = {{r->out.fd, POLLIN}, {r->err.fd, POLLIN}, {end_fd, POLLIN}};
        poll(waits, PG_COUNT(waits), end_fd >= 0 ? CHECK_MS : 1);
        if (waits[0].revents)
            capture_some(&r->out);
        if (waits[1].revents)
            capture_some(&r->err);
        check_pipes(r);
        progress_tick();
        if (end_fd >= 0 ? waits[2].revents != 0 : child_has_exited(&r->function))
            return;
        if (clock_now() - r->checked_at >= CHECK_MS * 1e-3)
            check_limits(r);
    }
}

/* ---- Ending ------------------------------------------------------------------------------- */

static program_totals finish_function(run *r)
{
    const double wall_seconds = r->watched_seconds + clock_lap(&r->checked_at);
    if (r->watched_seconds > 0) /* after a brief run, killing its process group is enough */
        tree_kill((tree_root){r->function.pid});
    struct rusage usage = {0};
    const int status = child_finish(&r->function, &usage);
    return (program_totals){status, usage_cpu_seconds(&usage), wall_seconds,
                            usage_peak_memory(&usage)};
}

/* The file takes the place of stdout, which moves to `stdout_text`. */
static pg_status read_output_file(run *r, pg_error *error)
{
    process_result *result = r->result;
    const int fd = open(r->output_path.bytes, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot read %s", r->output_path.bytes);
    const text empty = result->stdout_text;
    result->stdout_text = result->output;
    result->output = empty;
    result->output_from_file = true;
    capture file = {fd, &result->output, .head = r->limits.output, .limit = r->limits.output};
    capture_rest(&file);
    close_descriptor(&file.fd);
    check_size(r, PROCESS_OUTPUT_FILE, file.total, file.limit);
    return PG_OK;
}

static pg_status collect_output(run *r, pg_error *error)
{
    capture_rest(&r->out);
    capture_rest(&r->err);
    check_pipes(r);
    if (output_file_size(r) > 0)
        PG_TRY(read_output_file(r, error));
    else /* only now is it known that stdout was the output, and not debug text */
        check_size(r, PROCESS_STDOUT, r->out.total, r->limits.output);
    return PG_OK;
}

/* A program that could not write its files is not to blame for what came of that. */
static pg_status check_disk(const run *r, pg_error *error)
{
    const process_result *result = r->result;
    if (result->end == PROCESS_SIGNALLED && result->code == SIGXFSZ)
        return PG_FAIL(error, PG_SYSTEM,
                       "a program reached the limit on a file's size (ulimit -f)");
    const bool unaffected =
        process_succeeded(result) && !result->output_from_file && result->output.size > 0;
    if (!r->supervisor || unaffected || result->end == PROCESS_OUTPUT_LIMIT)
        return PG_OK;
    return temporary_check_space(error);
}

static pg_status run_to_end(run *r, const process_request *request, pg_error *error)
{
    PG_TRY(interrupt_check(error));
    PG_TRY(start(r, request, error));
    watch(r);

    program_totals totals;
    if (r->supervisor)
        PG_TRY(supervisor_finish_program(r->supervisor, &totals, error));
    else
        totals = finish_function(r);
    const int status = totals.wait_status;
    record_usage(r, totals.cpu_seconds, totals.peak_memory);
    PG_TRY(collect_output(r, error));
    PG_TRY(interrupt_check_after_child(status, error));

    process_result *result = r->result;
    result->wall_seconds = totals.wall_seconds;
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (within_limits(r) && WIFSIGNALED(status))
        result->end = PROCESS_SIGNALLED;
    return check_disk(r, error);
}

pg_status process_run(const process_request *request, process_result *result, pg_error *error)
{
    *result = (process_result){.output = result->output,
                               .stdout_text = result->stdout_text,
                               .stderr_text = result->stderr_text};
    text_clear(&result->output);
    text_clear(&result->stdout_text);
    text_clear(&result->stderr_text);

    run r = {with_defaults(request->limits), result};
    const uint64_t output = r.limits.output;
    const bool may_be_debug_text = !request->function && output < DEBUG_STDOUT_LIMIT;
    r.out =
        (capture){-1, &result->output, output, 0, may_be_debug_text ? DEBUG_STDOUT_LIMIT : output};
    r.err =
        (capture){-1, &result->stderr_text, PROCESS_STDERR_KEPT, PROCESS_STDERR_KEPT, STDERR_LIMIT};
    const pg_status status = run_to_end(&r, request, error);

    close_descriptor(&r.out.fd);
    close_descriptor(&r.err.fd);
    if (r.output_path.size > 0)
        remove(r.output_path.bytes);
    if (r.private_directory.size > 0)
        directory_remove(r.private_directory.bytes);
    text_free(&r.output_path);
    text_free(&r.private_directory);
    return status;
}

void process_result_free(process_result *result)
{
    text_free(&result->output);
    text_free(&result->stdout_text);
    text_free(&result->stderr_text);
}

bool process_succeeded(const process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

static void describe_output_limit(const process_result *result, uint64_t limit, text *out)
{
    if (result->too_long == PROCESS_OUTPUT_FILE) {
        text_format(out, "wrote more than %s to OUTPUT_PATH", pg_format_bytes(limit).chars);
    } else if (result->too_long == PROCESS_STDERR) {
        text_format(out, "printed more than %s on stderr", pg_format_bytes(STDERR_LIMIT).chars);
    } else {
        if (result->output_from_file && limit < DEBUG_STDOUT_LIMIT)
            limit = DEBUG_STDOUT_LIMIT;
        text_format(out, "printed more than %s on stdout", pg_format_bytes(limit).chars);
    }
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
        describe_output_limit(result, set.output, out);
        break;
    }
}
