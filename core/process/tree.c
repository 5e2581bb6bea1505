#include "process/tree.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/kernel_file.h"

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
