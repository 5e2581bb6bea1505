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
    FIELD_FIRST_TIME = 14,
    FIELD_LAST_TIME = 17,
    FIELD_THREADS = 20,
    FIELD_RESIDENT = 24,
};

typedef struct member {
    pid_t pid;
    pid_t parent;
    char state;
    bool threaded;
    uint64_t ticks;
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
        else if (field >= FIELD_FIRST_TIME && field <= FIELD_LAST_TIME)
            found->ticks += value;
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
 * Ids rise, so parents come before their children, and an id below the leader's is dismissed
 * without opening a file. When ids wrap around, the session still tells.
 */
static void find_members(pid_t leader, tree *found)
{
    found->count = 0;
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (pid_t pid; found->count < MAX_MEMBERS && (pid = next_id(processes));) {
        const bool in_session = getsid(pid) == leader;
        member candidate;
        if ((in_session || pid > leader) && read_member(pid, "/proc", &candidate) &&
            (in_session || has_member(found, candidate.parent)))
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

tree_usage tree_measure(pid_t leader)
{
    tree found;
    find_members(leader, &found);
    tree_usage usage = {0};
    for (size_t i = 0; i < found.count; i++) {
        const member *process = &found.members[i];
        usage.cpu_seconds += (double)process->ticks / (double)sysconf(_SC_CLK_TCK);
        usage.resident += process->pages * (uint64_t)sysconf(_SC_PAGESIZE);
        usage.runnable = usage.runnable || is_runnable(process);
    }
    return usage;
}

void tree_kill(pid_t leader)
{
    tree found;
    find_members(leader, &found);
    for (size_t i = 0; i < found.count; i++) {
        kill(-found.members[i].pid, SIGKILL); /* a group that it leads, with any new members */
        kill(found.members[i].pid, SIGKILL);
    }
}
