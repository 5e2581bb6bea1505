/* A user's pg_plugin, loaded and wrapped as a row of the solver table. */
#ifndef PERMGAME_SUBJECT_PLUGIN_H
#define PERMGAME_SUBJECT_PLUGIN_H

#include "solvers/solver.h"

typedef struct plugin {
    pg_solver solver; /* comes first, so that its kernel can find the rest */
    pg_kernel kernel;
    const pg_plugin *exported;
    struct build *built; /* NULL if the file was a shared object already */
    void *library;
    uint64_t file_hash;
} plugin;

/*
 * Loads a shared object, or compiles and loads a C file. Solving with it fails with PG_BAD_INPUT
 * if it leaves a case without a valid answer. On failure *loaded is NULL.
 */
pg_status plugin_load(const char *path, plugin **loaded, pg_error *error);

/* Takes a plugin, or NULL. */
void plugin_unload(void *loaded);

#endif
