#include "process/child.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "text/text.h"

/* Our own environment with `variable` set. The caller frees the array, and not the strings. */
static const char **environment_with(const char *variable)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    const char **entries = calloc(count + 2, sizeof *entries);
    if (!entries)
        return NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!variable || strncmp(environ[i], variable, strcspn(variable, "=") + 1) != 0)
            entries[kept++] = environ[i];
    entries[kept] = variable;
    return entries;
}

/* Returns 0 or an errno value. */
static int spawn(const child_plan *plan, const char *const *environment, pid_t *pid)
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
        code = posix_spawnp(pid, plan->argv[0], &actions, &attributes, (char *const *)plan->argv,
                            (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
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
    const bool ours = code == EAGAIN || code == ENOMEM || code == EMFILE || code == ENFILE;
    const pg_status status = ours ? PG_SYSTEM : PG_BAD_INPUT;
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

pg_status child_start(const child_plan *plan, child *started, pg_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_exit_statuses);

    const char **environment = environment_with(plan->variable);
    if (!environment)
        return PG_FAIL_MEMORY(error);
    pid_t pid = 0;
    const int code = spawn(plan, environment, &pid);
    free(environment);
    if (code != 0)
        return fail_to_start(plan->argv[0], code, error);
    *started = (child){pid, (int)syscall(SYS_pidfd_open, pid, 0)};
    return PG_OK;
}

bool child_has_exited(const child *running)
{
    siginfo_t about = {0};
    return waitid(P_PID, (id_t)running->pid, &about, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           about.si_pid != 0;
}

int child_finish(child *running, struct rusage *usage)
{
    int status = 0;
    kill(-running->pid, SIGKILL);
    while (wait4(running->pid, &status, 0, usage) < 0 && errno == EINTR)
        continue;
    close_descriptor(&running->exit_fd);
    running->pid = 0;
    return status;
}

void close_descriptor(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
