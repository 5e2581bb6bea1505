#include "process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"

/* This and fork_function() return 0 or an errno value. */
static int spawn_program(const child_plan *plan, pid_t *pid)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    /* A session, unlike a group, still holds what `timeout` or a shell's job control starts. */
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int code = 0;
    for (int stream = 0; stream < 3 && code == 0; stream++)
        code = posix_spawn_file_actions_adddup2(&actions, plan->streams[stream], stream);
    if (code == 0)
        code = posix_spawnp(pid, plan->executable ? plan->executable : plan->argv[0], &actions,
                            &attributes, (char *const *)plan->argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return code;
}

static void reset_signals(void)
{
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Another thread's pipe, if it stayed open here, would never reach its end. */
static void keep_only_streams(const int streams[3])
{
    int copies[3]; /* first out of the way, for a stream may be 0, 1 or 2 itself */
    for (int stream = 0; stream < 3; stream++)
        copies[stream] = fcntl(streams[stream], F_DUPFD, 3);
    for (int stream = 0; stream < 3; stream++)
        dup2(copies[stream], stream);
    if (syscall(SYS_close_range, 3, ~0U, 0) != 0) /* before Linux 5.9 */
        for (long fd = sysconf(_SC_OPEN_MAX) - 1; fd >= 3; fd--)
            close((int)fd);
    __fpurge(stdin);
    __fpurge(stdout); /* what the parent has yet to flush is not ours to print */
}

static _Noreturn void run_function(const child_plan *plan)
{
    setsid();
    prctl(PR_SET_NAME, program_invocation_short_name); /* its parent may be a supervisor */
    keep_only_streams(plan->streams);
    reset_signals();
    const int status = plan->function(plan->user);
    fflush(stdout);
    _exit(status);
}

static int fork_function(const child_plan *plan, pid_t *pid)
{
    sigset_t all, before; /* so that no handler of ours runs in the child */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *pid = fork();
    if (*pid == 0)
        run_function(plan);
    const int code = *pid < 0 ? errno : 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code;
}

static const char *hint_for(const char *program, int code)
{
    if (code == ENOENT && strchr(program, ' ') && access(program, F_OK) != 0)
        return " (give the program and its arguments as separate words)";
    if (code == ENOEXEC)
        return " (a script needs a #! line, or its interpreter before it)";
    if (code == EACCES)
        return " (expected an executable file: chmod +x, or put its interpreter before it)";
    if (code != ENOENT || access(program, F_OK) != 0)
        return "";
    return strchr(program, '/') ? " (the file exists, but the interpreter that it names does not)"
                                : " (a program in this directory needs ./ before its name)";
}

static pg_status fail_to_start(const char *program, int code, pg_error *error)
{
    const pg_status status = code == EAGAIN || is_shortage(code) ? PG_SYSTEM : PG_BAD_INPUT;
    text name = {0};
    text_add_shell_word(&name, program);
    pg_error_set(error, status, 0, "cannot run %.300s: %s%s", text_string(&name), strerror(code),
                 hint_for(program, code));
    text_free(&name);
    return status;
}

/* If our own parent left SIGCHLD ignored, the kernel would discard every exit status. */
static void keep_exit_statuses(void)
{
    signal(SIGCHLD, SIG_DFL);
}

pg_status child_start(const child_plan *plan, pid_t *started, pg_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_exit_statuses);

    pid_t pid = 0;
    const int code = (plan->function ? fork_function : spawn_program)(plan, &pid);
    if (code != 0 && plan->function)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, code, "cannot start a process");
    if (code != 0)
        return fail_to_start(plan->argv[0], code, error);
    *started = pid;
    return PG_OK;
}

void child_finish(pid_t *running)
{
    kill(-*running, SIGKILL);
    kill(*running, SIGKILL);
    while (waitpid(*running, NULL, 0) < 0 && errno == EINTR)
        continue;
    *running = 0;
}

double usage_cpu_seconds(const struct rusage *usage)
{
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1e-6;
}

uint64_t usage_peak_memory(const struct rusage *usage)
{
    return (uint64_t)usage->ru_maxrss * PG_KIB;
}
