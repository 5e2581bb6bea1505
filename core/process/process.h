/* Running a program or a function within limits. Any number of threads may do so at once. */
#ifndef PERMGAME_PROCESS_PROCESS_H
#define PERMGAME_PROCESS_PROCESS_H

#include <sys/types.h>

#include "pool/pool.h"
#include "text/text.h"

/* Of a longer stderr, this much of the start and this much of the end are kept. */
#define PROCESS_STDERR_KEPT (512 * PG_KIB)

/* Each covers the program and all that it starts. Zero is no limit, except where stated. */
typedef struct process_limits {
    double cpu_seconds;
    /*
     * Wall time in which no thread wants a CPU, so a busy machine does not count against the
     * program. Zero is twice cpu_seconds and one second more, if cpu_seconds is set.
     */
    double idle_seconds;
    uint64_t memory; /* resident bytes */
    /*
     * Bytes of process_result.output; zero is 1 MiB. Stderr may take 64 MiB, and stdout 16 MiB when
     * it is not the output.
     */
    uint64_t output;
    uint64_t stack;      /* bytes, within the hard limit, for a program; zero is the same as ours */
    double wall_seconds; /* busy or not; passing it is PROCESS_IDLE_LIMIT too */
} process_limits;

/* What a private directory holds at the start. {0} is nothing. */
typedef struct directory_layout {
    text links; /* a list: the relative path of a symbolic link, and then its target */
    text start; /* the folder in it where the program starts, which holds one of the links */
} directory_layout;

/* Makes a temporary directory, `made`, and gives the path of the folder to start in. */
pg_status process_make_directory(const directory_layout *layout, text *made, text *start,
                                 pg_error *error);

typedef struct process_request {
    const char *const *argv; /* NULL-terminated; argv[0] is looked up on the PATH */
    const void *input;       /* all of its stdin */
    size_t input_size;
    process_limits limits;
    const char *const *environment; /* NULL-terminated "NAME=value", added to ours; or NULL */
    /* Where it starts; NULL for our working directory. Relative paths in `argv` start there too. */
    const char *directory;
    bool private_directory;         /* instead, a new one that is removed afterwards */
    const directory_layout *layout; /* of that; NULL for an empty one */
    bool writes_output_path; /* its stdout is not its output, even if it leaves that file empty */
    /* Its stdin and stdout are one socket to us, it has no OUTPUT_PATH, and its stderr is ours. */
    bool converses;

    /*
     * In place of `argv`: see child_plan. It has no OUTPUT_PATH, and the memory that it inherits
     * from us is not counted.
     */
    int (*function)(void *user);
    void *user;
} process_request;

/* A limit that was passed takes precedence over an exit or a signal. */
typedef enum process_end {
    PROCESS_EXITED,    /* `code` is the exit status */
    PROCESS_SIGNALLED, /* `code` is the signal */
    PROCESS_CPU_LIMIT,
    PROCESS_IDLE_LIMIT,
    PROCESS_MEMORY_LIMIT,
    PROCESS_OUTPUT_LIMIT,
} process_end;

typedef enum process_stream {
    PROCESS_STDOUT,
    PROCESS_STDERR,
    PROCESS_OUTPUT_FILE,
} process_stream;

/* Starts as {0}, and may serve one run after another. */
typedef struct process_result {
    process_end end;
    int code;
    process_limits limits; /* those that held at its end */
    double cpu_seconds;
    double wall_seconds;
    /*
     * In which it wanted no CPU: it slept, or waited for something else than its own threads and
     * children. If it has any of those, this is known only to a fiftieth of a second.
     */
    double waited_seconds;
    uint64_t peak_memory; /* for a tiny program, up to 4 MiB too high, or 0 if we run under a
                             sanitizer */
    text output;          /* the file at OUTPUT_PATH if that is not empty, otherwise stdout */
    bool output_from_file;
    bool read_nothing; /* of its input, by any means */
    text stdout_text;  /* the start of stdout if `output` is the file, otherwise empty */
    text stderr_text;  /* all of it, or its two ends around a line that says what is left out */
    process_stream too_long; /* which one, with PROCESS_OUTPUT_LIMIT */
    uint64_t passed_bytes;   /* and the limit that it passed */
} process_result;

/*
 * PG_OK however the program ended; PG_BAD_INPUT if it is missing or not executable; PG_SYSTEM if a
 * full disk may have spoilt the run; PG_INTERRUPTED soon after interrupt_signal() is set. Leaves no
 * file and no process behind.
 */
pg_status process_run(const process_request *request, process_result *result, pg_error *error);

void process_result_free(process_result *result);

/* ---- The steps of process_run(), for a caller that has work to do meanwhile ---------------- */

typedef struct watched_child watched_child;

/* `result` gains what the child prints, as that comes. On failure *started is NULL. */
pg_status process_start(const process_request *request, process_result *result,
                        watched_child **started, pg_error *error);

/*
 * Waits until the child prints something, or for a fiftieth of a second. False once it has ended
 * or passed a limit, or we are interrupted.
 */
bool process_wait(watched_child *running);

/* From now on these limits hold, and the time and the output so far are forgotten. */
void process_renew(watched_child *running, process_limits limits);

/*
 * For a child that converses: sends it a line, and waits within those limits for a line in return,
 * which becomes the result's output, without its line feed. False as for process_wait().
 */
bool process_ask(watched_child *running, const char *line, process_limits limits);

pid_t process_id(const watched_child *running);

/* Kills the child if it still runs, and completes the result. *running may be NULL, and ends so. */
pg_status process_finish(watched_child **running, pg_error *error);

/* ---- Calling a function in a child, so that its crash or endless loop spares us -------------- */

typedef struct process_call {
    pg_status (*function)(void *user, void *result, pg_error *error);
    void *user;
    void *result; /* gets the `result_size` bytes that the function wrote, if it returned */
    size_t result_size;
    process_limits limits;
    /*
     * If not NULL, this is called in our process after each process_wait(), and may end the child
     * by returning false. What the child prints then goes to our stderr, and what it writes to
     * CALL_CHANNEL is the output that we get.
     */
    bool (*attend)(void *user, watched_child *running);
} process_call;

#define CALL_CHANNEL 0

/*
 * If the function returned within its limits, this returns its status. If not, `ending` says how
 * the child ended, and the status is that of process_run().
 */
pg_status process_run_call(const process_call *call, process_result *ending, bool *returned,
                           pg_error *error);

/* ---- How it ended -------------------------------------------------------------------------- */

/* Whether it exited with status 0, within its limits. */
bool process_succeeded(const process_result *result);

/*
 * Whether it got a SIGKILL that we did not send. That is the doing of the machine or of a user, and
 * no fault of the program, unless the same input brings it again.
 */
bool process_was_killed_from_outside(const process_result *result);

/* Appends how it ended, such as "exited with status 3" or "used more than 1.00 s of CPU time". */
void process_describe(const process_result *result, text *out);

/* ---- Without a child ------------------------------------------------------------------------- */

/* Runs the jobs in our own process, on a pool that lasts only as long as they do. */
static inline pg_status run_on_threads(unsigned threads, uint64_t count, pg_job *job, void *user,
                                       pg_error *error)
{
    pg_pool *pool;
    PG_TRY(pg_pool_create(threads, &pool, error));
    const pg_status status = pg_pool_run(pool, count, job, user, error);
    pg_pool_destroy(pool);
    return status;
}

#endif
