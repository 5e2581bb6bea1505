#include "subject/plugin.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "process/call.h"
#include "process/temporary.h"
#include "subject/build.h"
#include "support/files.h"
#include "support/messages.h"

#define SYMBOL "permgame_plugin"
#define FILE_LIMIT (256 * PG_MIB)
#define CASES_PER_CALL 4096
#define NO_ANSWER 0xff

/* ---- In a process that runs the plug-in ---------------------------------------------------- */

static pg_status load(plugin *p, pg_error *error)
{
    const char *path = p->library_path.bytes;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        const size_t length = strlen(path);
        if (strncmp(cause, path, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
            cause += length + 2;
        return PG_FAIL(error, PG_BAD_INPUT,
                       "cannot load it as a plug-in (a .c or .so file): %.200s", cause);
    }
    const pg_plugin *exported = dlsym(library, SYMBOL);
    if (!exported)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found no symbol " SYMBOL ", expected 'const pg_plugin " SYMBOL
                       " = {...};' (a whole solution goes to 'permgame check')");
    if (exported->version != PG_PLUGIN_VERSION)
        return PG_FAIL(error, PG_BAD_INPUT, "found a plug-in of version %u, expected version %d",
                       exported->version, PG_PLUGIN_VERSION);
    if (!exported->name || !exported->solve || exported->max_n == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "expected " SYMBOL " to set name, max_n and solve");
    p->exported = exported;
    return PG_OK;
}

static pg_status describe(void *user, void *result, pg_error *error)
{
    plugin *p = user;
    plugin_description *description = result;
    PG_TRY(load(p, error));
    const pg_plugin *exported = p->exported;
    snprintf(description->name, sizeof description->name, "%s", exported->name);
    description->max_n = exported->max_n < PG_MAX_N ? exported->max_n : PG_MAX_N;
    description->state_size = exported->state_size;
    return PG_OK;
}

/* Several threads may do this at once, for dlopen() gives each the same library. */
static pg_status load_to_solve(plugin *p, pg_error *error)
{
    pg_error cause;
    if (p->exported || load(p, &cause) == PG_OK)
        return PG_OK;
    /* It did load before, so this is no fault of its answers. */
    return PG_FAIL(error, PG_SYSTEM, "%.100s: %.300s", p->solver.name, cause.message);
}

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
    plugin *p = (plugin *)batch->options->solver;
    PG_TRY(load_to_solve(p, error));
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

/* ---- In ours ------------------------------------------------------------------------------- */

static pg_status hash_file(const char *path, uint64_t *hash, pg_error *error)
{
    text content = {0};
    const pg_status status = file_read(path, FILE_LIMIT, &content, error);
    *hash = pg_hash_bytes(1, content.bytes, content.size);
    text_free(&content);
    return status;
}

static pg_status compile(plugin *p, const char *path, pg_error *error)
{
    text errors = {0};
    const pg_status status = build_plugin(path, &p->built, &errors, error);
    fputs(text_string(&errors), stderr);
    text_free(&errors);
    return status == PG_OK ? temporary_check_executable(p->built->output.bytes, error) : status;
}

static pg_status ask_for_description(plugin *p, process_limits limits, pg_error *error)
{
    const process_call call = {describe, p, &p->description, sizeof p->description, limits};
    process_result ending = {0};
    text how = {0};
    bool returned;
    pg_status status = process_run_call(&call, &ending, &returned, error);
    if (status == PG_OK && !returned) {
        process_describe(&ending, &how);
        status =
            PG_FAIL(error, PG_BAD_INPUT, "while it was being loaded, the plug-in %s", how.bytes);
    }
    text_free(&how);
    process_result_free(&ending);
    return status;
}

pg_status plugin_open(plugin *p, const char *path, process_limits limits, pg_error *error)
{
    PG_TRY(hash_file(path, &p->file_hash, error));
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".c") == 0)
        PG_TRY(compile(p, path, error));
    text_add(&p->library_path, p->built ? p->built->output.bytes : path);
    const pg_status status = ask_for_description(p, limits, error);
    if (status != PG_OK) {
        error_in_file(error, path);
        return status;
    }
    p->kernel = (pg_kernel){solve, scratch_size, p->description.state_size};
    p->solver = (pg_solver){
        .name = p->description.name,
        .method = "a plug-in",
        .max_n = p->description.max_n,
        .cost = pg_solver_find("bottomup")->cost, /* decides only when threads are started */
        .kernels = {&p->kernel},
    };
    return PG_OK;
}

void plugin_close(void *opened)
{
    plugin *p = opened;
    build_free(p->built);
    text_free(&p->library_path);
    free(p);
}
