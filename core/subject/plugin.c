#include "subject/plugin.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "process/call.h"
#include "subject/build.h"
#include "support/files.h"
#include "support/messages.h"

#define SYMBOL "permgame_plugin"
#define FILE_LIMIT (256 * PG_MIB)
#define CASES_PER_CALL 4096
#define NO_ANSWER 0xff

static uint64_t scratch_size(unsigned n)
{
    (void)n;
    return CASES_PER_CALL * sizeof(pg_perm);
}

static pg_status require_answers(const plugin *p, const pg_winner *winners, size_t count,
                                 pg_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (winners[i] != PG_ALICE && winners[i] != PG_BOB)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "the plug-in %.200s set winners[%zu] to neither PG_ALICE nor PG_BOB",
                           p->solver.name, i);
    return PG_OK;
}

/* The plug-in gets a copy of the cases, so that it cannot change what other solvers are given. */
static pg_status solve(const pg_batch *batch, pg_error *error)
{
    const plugin *p = (const plugin *)batch->options->solver;
    for (size_t done = 0; done < batch->count; done += CASES_PER_CALL) {
        const size_t left = batch->count - done;
        const size_t count = left < CASES_PER_CALL ? left : CASES_PER_CALL;
        pg_winner *winners = batch->winners + done;
        PG_TRY(pg_poll(batch->options, error));
        memcpy(batch->scratch, batch->cases + done, count * sizeof(pg_perm));
        memset(winners, NO_ANSWER, count * sizeof *winners);
        p->exported->solve(batch->state, batch->scratch, count, winners);
        PG_TRY(require_answers(p, winners, count, error));
    }
    return PG_OK;
}

static pg_status hash_file(const char *path, uint64_t *hash, pg_error *error)
{
    text content = {0};
    const pg_status status = file_read(path, FILE_LIMIT, &content, error);
    *hash = pg_hash_bytes(1, content.bytes, content.size);
    text_free(&content);
    return status;
}

static pg_status open_in_child(void *path, void *unused, pg_error *error)
{
    (void)unused;
    (void)error;
    dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return PG_OK;
}

/* Loading runs the file's constructors, and a crash in one would end us without a word. */
static pg_status try_loading(const char *path, pg_error *error)
{
    const process_call call = {open_in_child, (char *)path, &(char){0}};
    process_result ending = {0};
    text how = {0};
    bool returned;
    pg_status status = process_run_call(&call, &ending, &returned, error);
    if (status == PG_OK && !returned) {
        process_describe(&ending, &call.limits, &how);
        status = PG_FAIL(error, PG_BAD_INPUT, "while it was being loaded, the plug-in %s",
                         text_string(&how));
    }
    text_free(&how);
    process_result_free(&ending);
    return status;
}

static pg_status open_library(plugin *p, const char *path, pg_error *error)
{
    PG_TRY(try_loading(path, error));
    p->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (p->library)
        return PG_OK;
    const char *cause = dlerror();
    const size_t length = strlen(path);
    if (strncmp(cause, path, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
        cause += length + 2;
    return PG_FAIL(error, PG_BAD_INPUT, "cannot load it as a plug-in (a .c or .so file): %.200s",
                   cause);
}

static pg_status read_exports(plugin *p, pg_error *error)
{
    const pg_plugin *exported = p->exported = dlsym(p->library, SYMBOL);
    if (!exported)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found no symbol " SYMBOL ", expected 'const pg_plugin " SYMBOL
                       " = {...};' (a whole solution goes to 'permgame check')");
    if (exported->version != PG_PLUGIN_VERSION)
        return PG_FAIL(error, PG_BAD_INPUT, "found a plug-in of version %u, expected version %d",
                       exported->version, PG_PLUGIN_VERSION);
    if (!exported->name || !exported->solve || exported->max_n == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "expected " SYMBOL " to set name, max_n and solve");

    p->kernel = (pg_kernel){solve, scratch_size, exported->state_size};
    p->solver = (pg_solver){
        .name = exported->name,
        .method = "a plug-in",
        .max_n = exported->max_n < PG_MAX_N ? exported->max_n : PG_MAX_N,
        .cost = pg_solver_find("bottomup")->cost, /* decides only when threads are started */
        .kernels = {&p->kernel},
    };
    return PG_OK;
}

static pg_status compile(plugin *p, const char *path, pg_error *error)
{
    text errors = {0};
    const pg_status status = build_plugin(path, &p->built, &errors, error);
    fputs(text_string(&errors), stderr);
    text_free(&errors);
    return status;
}

static pg_status load(plugin *p, const char *path, pg_error *error)
{
    PG_TRY(hash_file(path, &p->file_hash, error));
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".c") == 0)
        PG_TRY(compile(p, path, error));
    pg_status status = open_library(p, p->built ? text_string(&p->built->output) : path, error);
    if (status == PG_OK)
        status = read_exports(p, error);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}

pg_status plugin_load(const char *path, plugin **loaded, pg_error *error)
{
    *loaded = allocate(1, sizeof **loaded);
    const pg_status status = load(*loaded, path, error);
    if (status != PG_OK) {
        plugin_unload(*loaded);
        *loaded = NULL;
    }
    return status;
}

void plugin_unload(void *loaded)
{
    plugin *p = loaded;
    if (p && p->library)
        dlclose(p->library);
    if (p)
        build_free(p->built);
    free(p);
}
