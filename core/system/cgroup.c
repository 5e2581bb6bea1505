#include "system/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system/kernel_file.h"

/* The limit that one group's directory sets, or UINT64_MAX. */
typedef uint64_t group_limit(const char *group);

static bool path_in(char path[PATH_MAX], const char *group, const char *file)
{
    return snprintf(path, PATH_MAX, "%s/%s", group, file) < PATH_MAX;
}

static bool number_in(const char *group, const char *file, const char *key, uint64_t *value)
{
    char path[PATH_MAX];
    return path_in(path, group, file) && pg_kernel_file_number(path, key, value);
}

static uint64_t memory_left(const char *group)
{
    uint64_t limit = 0;
    uint64_t used = 0;
    uint64_t inactive = 0;
    uint64_t active = 0;
    if (number_in(group, "memory.max", "", &limit)) {
        number_in(group, "memory.current", "", &used);
        number_in(group, "memory.stat", "inactive_file ", &inactive);
        number_in(group, "memory.stat", "active_file ", &active);
    } else if (number_in(group, "memory.limit_in_bytes", "", &limit)) {
        number_in(group, "memory.usage_in_bytes", "", &used);
        number_in(group, "memory.stat", "total_inactive_file ", &inactive);
        number_in(group, "memory.stat", "total_active_file ", &active);
    } else {
        return UINT64_MAX;
    }
    /* Cached files count as used, but the kernel drops them before it kills anything. */
    used = used > inactive + active ? used - inactive - active : 0;
    return limit > used ? limit - used : 0;
}

static uint64_t cpus(const char *group)
{
    uint64_t quota = 0;
    uint64_t period = 0;
    char path[PATH_MAX];
    char text[64];
    if (path_in(path, group, "cpu.max") && pg_kernel_file_read(path, text, sizeof text)) {
        char *rest;
        quota = strtoull(text, &rest, 10); /* 0 for "max" */
        period = strtoull(rest, NULL, 10);
    } else if (number_in(group, "cpu.cfs_quota_us", "", &quota)) {
        number_in(group, "cpu.cfs_period_us", "", &period);
    }
    return quota && period ? (quota + period - 1) / period : UINT64_MAX;
}

/* Walks from the group up to the mount, which in a container may be all that is visible. */
static uint64_t tightest_above(char *group, size_t mount_length, group_limit *limit_of)
{
    uint64_t tightest = UINT64_MAX;
    for (;;) {
        const uint64_t limit = limit_of(group);
        if (limit < tightest)
            tightest = limit;
        char *slash = strrchr(group + mount_length, '/');
        if (!slash)
            return tightest;
        *slash = '\0';
    }
}

static bool lists(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ",")) != NULL;)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

static uint64_t tightest_of_all(const char *membership, const char *root, const char *controller,
                                group_limit *limit_of)
{
    uint64_t tightest = UINT64_MAX;
    char text[8192];
    if (!pg_kernel_file_read(membership, text, sizeof text))
        return tightest;

    /* A line is "id:controllers:path". Version 2 lists no controllers. */
    char *lines = text;
    for (char *line; (line = strsep(&lines, "\n")) != NULL;) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        const char *mount = controllers[0] ? controller : "";
        if (controllers[0] && !lists(controllers, controller))
            continue;
        char group[PATH_MAX];
        if (snprintf(group, sizeof group, "%s/%s%s", root, mount, line) >= PATH_MAX)
            continue;
        const uint64_t limit = tightest_above(group, strlen(root) + 1 + strlen(mount), limit_of);
        if (limit < tightest)
            tightest = limit;
    }
    return tightest;
}

uint64_t pg_cgroup_memory_left(const char *membership, const char *root)
{
    return tightest_of_all(membership, root, "memory", memory_left);
}

uint64_t pg_cgroup_cpus(const char *membership, const char *root)
{
    return tightest_of_all(membership, root, "cpu", cpus);
}
