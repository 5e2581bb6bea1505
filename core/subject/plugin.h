/*
 * A user's pg_plugin, wrapped as a row of the solver table. A child process loads it and tells us
 * what it is. It is loaded again only by a process that solves with it.
 */
#ifndef PERMGAME_SUBJECT_PLUGIN_H
#define PERMGAME_SUBJECT_PLUGIN_H

#include "process/process.h"
#include "solvers/solver.h"

/* What a plug-in says about itself. */
typedef struct plugin_description {
    char name[200];
    unsigned max_n;
    size_t state_size;
} plugin_description;

typedef struct plugin {
    pg_solver solver; /* comes first, so that its kernel can find the rest */
    pg_kernel kernel;
    plugin_description description;
    struct build *built; /* NULL if the file was a shared object already */
    text library_path;
    uint64_t file_hash;
    const pg_plugin *_Atomic exported; /* NULL until this process has loaded it */
} plugin;

/*
 * Takes a shared object, or compiles a C file. Loading it must keep to the limits. Solving with it
 * fails with PG_BAD_INPUT if it leaves a case without a valid answer. `p` starts as {0}.
 */
pg_status plugin_open(plugin *p, const char *path, process_limits limits, pg_error *error);

/* Frees an allocated plugin, whether or not it could be opened. */
void plugin_close(void *opened);

#endif
