#include "process/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "system/kernel_file.h"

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
    CLEANUP(text_free) text name = {0};
    text_add_shell_word(&name, program);
    pg_error_set(error, status, 0, "cannot run %.300s: %s%s", text_string(&name), strerror(code),
                 hint_for(program, code));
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

/* ---- Its descendants, found by a scan of /proc ----------------------------------------------- */

#define MAX_MEMBERS 1024

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
    FIELD_PARENT = 4,
    FIELD_USER_TIME = 14,
    FIELD_SYSTEM_TIME = 15,
    FIELD_CHILDREN_USER_TIME = 16,
    FIELD_CHILDREN_SYSTEM_TIME = 17,
    FIELD_THREADS = 20,
    FIELD_RESIDENT = 24,
};

typedef struct member {
    pid_t pid;
    pid_t parent;
    char state;
    bool threaded;
    uint64_t ticks;
    uint64_t children_ticks; /* of those that it has waited for */
    uint64_t pages;
} member;

typedef struct tree {
    member members[MAX_MEMBERS];
    size_t count;
} tree;

static bool read_member(pid_t pid, const char *directory, member *found)
{
    char path[64], line[1024];
    snprintf(path, sizeof path, "%s/%d/stat", directory, pid);
    if (!pg_kernel_file_read(path, line, sizeof line))
        return false;
    char *next = strrchr(line, ')'); /* the name before it may hold anything */
    if (!next || strlen(next) < 4)
        return false;
    *found = (member){.pid = pid, .state = next[2]};
    next += 3;
    for (int field = FIELD_PARENT; field <= FIELD_RESIDENT; field++) {
        const uint64_t value = strtoull(next, &next, 10);
        if (field == FIELD_PARENT)
            found->parent = (pid_t)value;
        else if (field == FIELD_USER_TIME || field == FIELD_SYSTEM_TIME)
            found->ticks += value;
        else if (field == FIELD_CHILDREN_USER_TIME || field == FIELD_CHILDREN_SYSTEM_TIME)
            found->children_ticks += value;
        else if (field == FIELD_THREADS)
            found->threaded = value > 1;
        else if (field == FIELD_RESIDENT)
            found->pages = value;
    }
    return true;
}

/* The next entry that is a number, or 0 at the end. */
static pid_t next_id(DIR *directory)
{
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            return (pid_t)strtol(entry->d_name, NULL, 10);
    return 0;
}

static bool has_member(const tree *found, pid_t pid)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->members[i].pid == pid)
            return true;
    return false;
}

/*
 * /proc lists ids in rising order, which puts a parent before its children. To save reading every
 * process, an id below the leader's counts only if it is in the session. So after ids wrap around,
 * a daemon may be missed; a root without a leader reads them all, and misses no child of the
 * reaper.
 */
static void find_members(tree_root root, tree *found)
{
    found->count = 0;
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (pid_t pid; found->count < MAX_MEMBERS && (pid = next_id(processes));) {
        const bool in_session = root.leader != 0 && getsid(pid) == root.leader;
        member candidate;
        if (!(in_session || pid > root.leader) || !read_member(pid, "/proc", &candidate))
            continue;
        const bool adopted = root.reaper != 0 && candidate.parent == root.reaper;
        if (in_session || adopted || has_member(found, candidate.parent))
            found->members[found->count++] = candidate;
    }
    closedir(processes);
}

/* A process's own state is its first thread's, which in Java only waits for the others. */
static bool is_runnable(const member *process)
{
    if (process->state == 'R' || !process->threaded)
        return process->state == 'R';
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process->pid);
    DIR *threads = opendir(path);
    if (!threads)
        return false;
    bool runnable = false;
    member thread;
    for (pid_t id; !runnable && (id = next_id(threads));)
        runnable = read_member(id, path, &thread) && thread.state == 'R';
    closedir(threads);
    return runnable;
}

tree_usage tree_measure(tree_root root)
{
    /* The reaper is read first, so that a child that it reaps meanwhile is not counted twice. */
    member reaper = {0};
    if (root.reaper != 0)
        read_member(root.reaper, "/proc", &reaper);
    uint64_t ticks = reaper.children_ticks;
    tree found;
    find_members(root, &found);
    /* While the reaper waits for a CPU to report a program's end, that program is not idle. */
    tree_usage usage = {.runnable = reaper.state == 'R'};
    for (size_t i = 0; i < found.count; i++) {
        const member *process = &found.members[i];
        ticks += process->ticks + process->children_ticks;
        usage.resident += process->pages * (uint64_t)sysconf(_SC_PAGESIZE);
        usage.runnable = usage.runnable || is_runnable(process);
    }
    usage.cpu_seconds = (double)ticks / (double)sysconf(_SC_CLK_TCK);
    return usage;
}

void tree_kill(tree_root root)
{
    tree found;
    find_members(root, &found);
    for (size_t i = 0; i < found.count; i++) {
        kill(-found.members[i].pid, SIGKILL); /* a group that it leads, with any new members */
        kill(found.members[i].pid, SIGKILL);
    }
}
