/*
 * Stdin is a file in memory, so writing it can neither block nor raise SIGPIPE. Stdout and stderr
 * are pipes, drained as they fill. The wait ends when the child exits, not when the pipes close,
 * for a grandchild may hold them. Limits are checked at intervals and once more at the end, so a
 * run shorter than one interval never scans /proc.
 *
 * A supervisor starts every child. A program that runs to its end shares the calling thread's with
 * the programs before it; any other child has one to itself.
 */
#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "process/supervisor.h"
#include "process/temporary.h"
#include "process/words.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "system/kernel_file.h"
#include "text/text.h"

#define CHECK_MS 20
#define EXIT_SECONDS 2e-4  /* CPU time that a process may still use after it is seen to end */
#define SPAWN_SECONDS 5e-4 /* wall time that it may take us to start one and to see its end */
#define STDERR_LIMIT (64 * PG_MIB)
#define DEBUG_STDOUT_LIMIT (16 * PG_MIB)

/*
 * A program that ignores SIGCHLD loses the CPU time of each child that ends. If it is never idle
 * either, only the wall clock can stop it: after this many times the idle limit.
 */
#define WALL_PER_IDLE_LIMIT 100

/* Collects what a child prints, in bounded memory. */
typedef struct capture {
    int fd; /* a file, or a pipe that does not block; closed and -1 after its end */
    text *kept;
    uint64_t head;  /* how many bytes of the start to keep */
    uint64_t tail;  /* and of the end */
    uint64_t limit; /* reading stops once `total` is past this */
    uint64_t total;
} capture;

struct watched_child {
    process_request request;
    process_result *result;
    supervisor *supervisor;
    supervisor own_supervisor;
    uint64_t inherited; /* the resident bytes that a function starts with */
    capture out;
    capture err;
    text output_path;       /* empty if it has none */
    text private_directory; /* empty unless it was asked for */
    text start_directory;   /* in that */
    int input;              /* its stdin, unless it converses */
    bool ended;

    /* What it has used since its limits were set. */
    double checked_at;
    double earlier_cpu_seconds; /* before that; INFINITY until the next check has measured it */
    double watched_seconds;     /* wall time, less any that we were suspended for */
    double idle_seconds;
    double glimpsed_idle_seconds; /* the laps at whose end it was idle */
    bool was_idle;                /* at the last check */
};

/* ---- Output ---------------------------------------------------------------------------------- */

static void drop_middle(const capture *c)
{
    text *kept = c->kept;
    memmove(kept->bytes + c->head, kept->bytes + kept->size - c->tail, c->tail + 1);
    kept->size = c->head + c->tail;
}

/* Reads once, and returns whether there may be more to read right now. */
static bool capture_some(capture *c)
{
    if (c->fd < 0 || c->total > c->limit)
        return false;
    char buffer[1 << 16];
    const ssize_t size = read(c->fd, buffer, sizeof buffer);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_descriptor(&c->fd);
    if (size <= 0)
        return false;
    c->total += (size_t)size;
    text_add_bytes(c->kept, buffer, (size_t)size);
    if (c->kept->size > c->head + 2 * c->tail) /* twice, so that a byte is moved only once */
        drop_middle(c);
    return true;
}

/* Reads all that is there. Between a head and a tail, it puts a line on what was left out. */
static void capture_rest(capture *c)
{
    while (capture_some(c))
        continue;
    if (c->tail == 0 || c->total <= c->head + c->tail)
        return;
    text joined = {0};
    text_add_bytes(&joined, c->kept->bytes, c->head);
    text_format(&joined, "\n[%s bytes left out]\n",
                format_count(c->total - c->head - c->tail).chars);
    text_add_bytes(&joined, c->kept->bytes + c->kept->size - c->tail, c->tail);
    text_free(c->kept);
    *c->kept = joined;
}

/* ---- Limits ------------------------------------------------------------------------------- */

void process_renew(watched_child *running, process_limits limits)
{
    if (limits.idle_seconds == 0 && limits.cpu_seconds > 0)
        limits.idle_seconds = 2 * limits.cpu_seconds + 1;
    if (limits.output == 0)
        limits.output = PG_MIB;
    running->result->limits = limits;
    running->out.head = limits.output;
    running->out.limit = limits.output > DEBUG_STDOUT_LIMIT ? limits.output : DEBUG_STDOUT_LIMIT;
    running->out.total = 0;
    running->checked_at = clock_now();
    running->earlier_cpu_seconds = INFINITY;
    running->watched_seconds = running->idle_seconds = 0;
}

static bool within_limits(const watched_child *running)
{
    return running->result->end == PROCESS_EXITED;
}

/* The first limit to be passed is the one reported. */
static void pass_limit(watched_child *running, process_end limit)
{
    if (within_limits(running))
        running->result->end = limit;
}

static void check_size(watched_child *running, process_stream stream, uint64_t size, uint64_t limit)
{
    if (size > limit && within_limits(running)) {
        running->result->end = PROCESS_OUTPUT_LIMIT;
        running->result->too_long = stream;
        running->result->passed_bytes = limit;
    }
}

static void check_pipes(watched_child *running)
{
    check_size(running, PROCESS_STDOUT, running->out.total, running->out.limit);
    check_size(running, PROCESS_STDERR, running->err.total, running->err.limit);
}

static uint64_t output_file_size(const watched_child *running)
{
    struct stat about;
    const bool regular =
        stat(text_string(&running->output_path), &about) == 0 && S_ISREG(about.st_mode);
    return regular ? (uint64_t)about.st_size : 0;
}

static void record_usage(watched_child *running, double cpu_seconds, uint64_t resident)
{
    process_result *result = running->result;
    const uint64_t memory = resident > running->inherited ? resident - running->inherited : 0;
    if (cpu_seconds > result->cpu_seconds)
        result->cpu_seconds = cpu_seconds;
    if (memory > result->peak_memory)
        result->peak_memory = memory;
    if (result->limits.memory > 0 && memory > result->limits.memory)
        pass_limit(running, PROCESS_MEMORY_LIMIT);
    if (result->limits.cpu_seconds > 0 &&
        cpu_seconds - running->earlier_cpu_seconds > result->limits.cpu_seconds)
        pass_limit(running, PROCESS_CPU_LIMIT);
}

static void check_limits(watched_child *running)
{
    const process_limits *limits = &running->result->limits;
    check_size(running, PROCESS_OUTPUT_FILE, output_file_size(running), limits->output);
    const double lap = clock_lap(&running->checked_at);
    running->watched_seconds += lap;
    if (limits->wall_seconds > 0 && running->watched_seconds > limits->wall_seconds)
        pass_limit(running, PROCESS_IDLE_LIMIT);
    if (limits->idle_seconds == 0 && limits->memory == 0)
        return;
    const tree_usage usage = supervisor_measure(running->supervisor);
    if (isinf(running->earlier_cpu_seconds))
        running->earlier_cpu_seconds = usage.cpu_seconds;
    record_usage(running, usage.cpu_seconds, usage.resident);

    /* On a busy machine a lap is long, and one glance at its end says little about it. */
    if (running->was_idle && !usage.runnable)
        running->idle_seconds += lap;
    running->was_idle = !usage.runnable;
    running->glimpsed_idle_seconds += usage.runnable ? 0 : lap;
    const double limit = limits->idle_seconds;
    if (limit > 0 &&
        (running->idle_seconds > limit || running->watched_seconds > WALL_PER_IDLE_LIMIT * limit))
        pass_limit(running, PROCESS_IDLE_LIMIT);
}

/* ---- Starting ----------------------------------------------------------------------------- */

pg_status process_make_directory(const directory_layout *layout, text *made, text *start,
                                 pg_error *error)
{
    PG_TRY(temporary_directory_create(made, error));
    text_format(start, "%s/%s", made->bytes, text_string(&layout->start));
    const char *target = NULL;
    for (const char *name; (name = text_next_item(&layout->links, target));) {
        target = text_next_item(&layout->links, name);
        CLEANUP(text_free) text path = {0};
        text_format(&path, "%s/%.*s", made->bytes, (int)(basename(name) - name), name);
        PG_TRY(directory_create(path.bytes, error));
        text_add(&path, basename(name));
        if (symlink(target, path.bytes) != 0 && errno != EEXIST)
            return file_fail(path.bytes, PG_SYSTEM, errno, "create", error);
    }
    return PG_OK;
}

/* Its time of access starts at 0. Any reading changes that, even by mmap() or through /dev/stdin.
 */
static bool open_input(watched_child *running, int *theirs)
{
    const process_request *request = &running->request;
    const int fd = running->input = memfd_create("input", MFD_CLOEXEC);
    for (size_t done = 0; fd >= 0 && done < request->input_size;) {
        const char *rest = (const char *)request->input + done;
        const ssize_t written = pwrite(fd, rest, request->input_size - done, (off_t)done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    if (fd < 0)
        return false;
    futimens(fd, (const struct timespec[]){{0}, {.tv_nsec = UTIME_OMIT}});
    return (*theirs = fcntl(fd, F_DUPFD_CLOEXEC, 0)) >= 0;
}

static bool is_unread(int input)
{
    struct stat about;
    return fstat(input, &about) == 0 && about.st_atime == 0 && lseek(input, 0, SEEK_CUR) == 0;
}

/* A socket, unlike a pipe, can be written without the risk of SIGPIPE. */
static bool open_channel(bool both_ways, int *ours, int *theirs)
{
    int ends[2];
    if (both_ways ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                  : pipe2(ends, O_CLOEXEC))
        return false;
    *ours = ends[0];
    *theirs = ends[1];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static bool open_streams(watched_child *running, int streams[3])
{
    if (!running->request.converses)
        return open_input(running, &streams[0]) &&
               open_channel(false, &running->out.fd, &streams[1]) &&
               open_channel(false, &running->err.fd, &streams[2]);
    return open_channel(true, &running->out.fd, &streams[0]) &&
           (streams[1] = fcntl(streams[0], F_DUPFD_CLOEXEC, 0)) >= 0 &&
           (streams[2] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0;
}

static pg_status start_child(watched_child *running, pg_error *error)
{
    const process_request *request = &running->request;
    child_plan plan = {
        request->argv, {-1, -1, -1}, .function = request->function, .user = request->user};
    /* Well past our own limit, the kernel's ends a program that spins while we are suspended. */
    const double seconds = request->limits.cpu_seconds;
    child_setting setting = {
        request->private_directory ? running->start_directory.bytes : request->directory,
        .limits = {request->limits.stack, seconds > 0 ? (uint64_t)(2 * seconds) + 2 : 0}};
    if (running->output_path.size > 0)
        WORDS_FORMAT(&setting.variables, "OUTPUT_PATH=%s", running->output_path.bytes);
    words_add_array(&setting.variables, request->environment);
    const pg_status status =
        open_streams(running, plan.streams)
            ? supervisor_start_program(running->supervisor, &plan, &setting, error)
            : PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    for (size_t i = 0; i < PG_COUNT(plan.streams); i++)
        close_descriptor(&plan.streams[i]);
    text_free(&setting.variables);
    return status;
}

static pg_status start(watched_child *running, pg_error *error)
{
    const process_request *request = &running->request;
    PG_TRY(interrupt_check(error));
    if (request->private_directory)
        PG_TRY(process_make_directory(request->layout ? request->layout : &(directory_layout){0},
                                      &running->private_directory, &running->start_directory,
                                      error));
    if (request->function) {
        uint64_t kibibytes = 0;
        pg_kernel_file_number("/proc/self/status", "RssAnon:", &kibibytes);
        running->inherited = kibibytes * PG_KIB;
    } else if (!request->converses) {
        PG_TRY(temporary_file_create(&running->output_path, error));
        running->supervisor = supervisor_of_thread();
    }
    const pg_status status = start_child(running, error);
    if (status == PG_BAD_INPUT)
        PG_TRY(temporary_check_executable(request->argv[0], error));
    PG_TRY(status);
    process_renew(running, request->limits);
    running->earlier_cpu_seconds = 0;
    return PG_OK;
}

static void release(watched_child *running)
{
    supervisor_stop(&running->own_supervisor);
    close_descriptor(&running->out.fd);
    close_descriptor(&running->err.fd);
    if (running->output_path.size > 0)
        remove(running->output_path.bytes);
    if (running->private_directory.size > 0)
        directory_remove(running->private_directory.bytes);
    text_free(&running->output_path);
    text_free(&running->private_directory);
    text_free(&running->start_directory);
    close_descriptor(&running->input);
    free(running);
}

pg_status process_start(const process_request *request, process_result *result,
                        watched_child **started, pg_error *error)
{
    *result = (process_result){.output = result->output,
                               .stdout_text = result->stdout_text,
                               .stderr_text = result->stderr_text};
    text_clear(&result->output);
    text_clear(&result->stdout_text);
    text_clear(&result->stderr_text);
    watched_child *running = allocate(1, sizeof *running);
    *running = (watched_child){*request, result, &running->own_supervisor, .input = -1};
    running->out = (capture){-1, &result->output};
    running->err =
        (capture){-1, &result->stderr_text, PROCESS_STDERR_KEPT, PROCESS_STDERR_KEPT, STDERR_LIMIT};
    const pg_status status = start(running, error);
    *started = status == PG_OK ? running : NULL;
    if (status != PG_OK)
        release(running);
    return status;
}

pid_t process_id(const watched_child *running)
{
    return running->supervisor->tree.leader;
}

/* ---- Watching ----------------------------------------------------------------------------- */

/*
 * The limits are checked before the wait and not after it. If we are suspended in the wait while
 * the child works on, the caller can then renew them before that work is held against it.
 */
bool process_wait(watched_child *running)
{
    if (!running->ended && clock_now() - running->checked_at >= CHECK_MS * 1e-3)
        check_limits(running);
    struct pollfd waits[] = {{running->out.fd, POLLIN},
                             {running->err.fd, POLLIN},
                             {running->supervisor->socket, POLLIN}};
    poll(waits, PG_COUNT(waits), within_limits(running) ? CHECK_MS : 0);
    if (waits[0].revents)
        capture_some(&running->out);
    if (waits[1].revents)
        capture_some(&running->err);
    check_pipes(running);
    progress_tick();
    running->ended |= waits[2].revents != 0;
    return !running->ended && within_limits(running) && !interrupt_signal();
}

bool process_ask(watched_child *running, const char *line, process_limits limits)
{
    text *reply = &running->result->output;
    text_clear(reply);
    process_renew(running, limits);
    /* If it is gone, the wait will show that. */
    send(running->out.fd, line, strlen(line), MSG_NOSIGNAL);
    bool goes_on = true;
    while (reply->size == 0 || reply->bytes[reply->size - 1] != '\n') {
        if (!goes_on)
            return false;
        goes_on = process_wait(running);
    }
    reply->bytes[--reply->size] = '\0';
    return true;
}

/* ---- Ending ------------------------------------------------------------------------------- */

/* The file takes the place of stdout, which moves to `stdout_text`. */
static pg_status read_output_file(watched_child *running, pg_error *error)
{
    process_result *result = running->result;
    const int fd = open(running->output_path.bytes, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot read %s", running->output_path.bytes);
    const text empty = result->stdout_text;
    result->stdout_text = result->output;
    result->output = empty;
    result->output_from_file = true;
    capture file = {fd, &result->output, .head = result->limits.output,
                    .limit = result->limits.output};
    capture_rest(&file);
    close_descriptor(&file.fd);
    check_size(running, PROCESS_OUTPUT_FILE, file.total, file.limit);
    return PG_OK;
}

static pg_status collect_output(watched_child *running, pg_error *error)
{
    capture_rest(&running->out);
    capture_rest(&running->err);
    check_pipes(running);
    if (running->request.writes_output_path || output_file_size(running) > 0)
        return read_output_file(running, error);
    /* Only now is it known that stdout was the output, and not debug text. */
    if (!running->request.function)
        check_size(running, PROCESS_STDOUT, running->out.total, running->result->limits.output);
    return PG_OK;
}

/* A program that could not write its files is not to blame for what came of that. */
static pg_status check_disk(const watched_child *running, pg_error *error)
{
    const process_result *result = running->result;
    if (result->end == PROCESS_SIGNALLED && result->code == SIGXFSZ)
        return PG_FAIL(error, PG_SYSTEM,
                       "a program reached the limit on a file's size (ulimit -f)");
    const bool unaffected =
        process_succeeded(result) && !result->output_from_file && result->output.size > 0;
    if (running->output_path.size == 0 || unaffected || result->end == PROCESS_OUTPUT_LIMIT)
        return PG_OK;
    return temporary_check_space(error);
}

/*
 * The kernel says how long the first thread was kept off a core, but forgets that of other threads
 * and children as they end. So if there were any, only the waiting that a check saw can count.
 */
static double waited_seconds(const watched_child *running, const program_totals *totals)
{
    const double unexplained = totals->wall_seconds - totals->cpu_seconds - totals->queued_seconds;
    const bool alone = totals->first_thread_seconds > 0 &&
                       totals->cpu_seconds - totals->first_thread_seconds < EXIT_SECONDS;
    if (!totals->slept || unexplained < SPAWN_SECONDS)
        return 0;
    return alone ? unexplained : fmin(unexplained, running->glimpsed_idle_seconds);
}

static pg_status complete_result(watched_child *running, pg_error *error)
{
    process_result *result = running->result;
    program_totals totals;
    PG_TRY(supervisor_finish_program(running->supervisor, &totals, error));
    const int status = totals.wait_status;
    record_usage(running, totals.cpu_seconds, totals.peak_memory);
    PG_TRY(collect_output(running, error));
    PG_TRY(interrupt_check_after_child(status, error));
    result->read_nothing = is_unread(running->input);
    result->wall_seconds = totals.wall_seconds;
    result->waited_seconds = waited_seconds(running, &totals);
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (within_limits(running) && WIFSIGNALED(status))
        result->end = PROCESS_SIGNALLED;
    return check_disk(running, error);
}

pg_status process_finish(watched_child **running, pg_error *error)
{
    if (!*running)
        return PG_OK;
    const pg_status status = complete_result(*running, error);
    release(*running);
    *running = NULL;
    return status;
}

pg_status process_run(const process_request *request, process_result *result, pg_error *error)
{
    watched_child *running;
    PG_TRY(process_start(request, result, &running, error));
    while (process_wait(running))
        continue;
    return process_finish(&running, error);
}

/* ---- Calling a function ---------------------------------------------------------------------- */

/* Memory that the child shares with us. */
typedef struct mailbox {
    const process_call *call;
    bool returned;
    pg_error error;
    alignas(max_align_t) unsigned char result[];
} mailbox;

static int call_in_child(void *user)
{
    mailbox *shared = user;
    const process_call *call = shared->call;
    if (call->attend) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        shutdown(CALL_CHANNEL, SHUT_RD); /* it is stdin too, which is empty in any other call */
    }
    shared->error.status = call->function(call->user, shared->result, &shared->error);
    shared->returned = true;
    return 0;
}

pg_status process_run_call(const process_call *call, process_result *ending, bool *returned,
                           pg_error *error)
{
    const size_t size = sizeof(mailbox) + call->result_size;
    mailbox *shared = allocate_shared(size);
    shared->call = call;
    const process_request request = {.function = call_in_child,
                                     .user = shared,
                                     .limits = call->limits,
                                     .converses = call->attend != NULL};
    watched_child *running;
    pg_status status = process_start(&request, ending, &running, error);
    while (running && process_wait(running) && (!call->attend || call->attend(call->user, running)))
        continue;
    if (running)
        status = process_finish(&running, error);
    *returned = status == PG_OK && shared->returned && process_succeeded(ending);
    if (*returned && call->result_size > 0)
        memcpy(call->result, shared->result, call->result_size);
    if (*returned)
        status = pg_error_copy(error, &shared->error);
    free_shared(shared, size);
    return status;
}

/* ---- How it ended ---------------------------------------------------------------------------- */

void process_result_free(process_result *result)
{
    text_free(&result->output);
    text_free(&result->stdout_text);
    text_free(&result->stderr_text);
}

bool process_was_killed_from_outside(const process_result *result)
{
    return result->end == PROCESS_SIGNALLED && result->code == SIGKILL;
}

bool process_succeeded(const process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

void process_describe(const process_result *result, text *out)
{
    static const char *const excesses[][2] = {
        [PROCESS_STDOUT] = {"printed", "on stdout"},
        [PROCESS_STDERR] = {"printed", "on stderr"},
        [PROCESS_OUTPUT_FILE] = {"wrote", "to OUTPUT_PATH"},
    };
    const process_limits set = result->limits;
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
        text_format(out, "%s more than %s %s", excesses[result->too_long][0],
                    pg_format_bytes(result->passed_bytes).chars, excesses[result->too_long][1]);
        break;
    }
}
