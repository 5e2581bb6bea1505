/* The limits that Linux's control groups, version 1 or 2, put on this process. */
#ifndef PERMGAME_SYSTEM_CGROUP_H
#define PERMGAME_SYSTEM_CGROUP_H

#include <stdint.h>

#define PG_CGROUP_MEMBERSHIP "/proc/self/cgroup"
#define PG_CGROUP_ROOT "/sys/fs/cgroup"

/*
 * Each gives the tightest limit of the process's groups and their ancestors, or UINT64_MAX. The
 * arguments are the two paths above, except in tests.
 */
uint64_t pg_cgroup_memory_left(const char *membership, const char *root);
uint64_t pg_cgroup_cpus(const char *membership, const char *root);

#endif
