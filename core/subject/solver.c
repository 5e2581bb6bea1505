/* Subjects that run in a pg_context: the built-in solvers, the automatic choice, and plug-ins. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "process/process.h"
#include "process/temporary.h"
#include "solvers/solver.h"
#include "subject/build.h"
#include "subject/folder.h"
#include "subject/kind.h"
#include "subject/runs.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/values.h"

/*
 * A user's pg_plugin, wrapped as a row of the solver table. A child process loads it and tells us
 * what it is. It is loaded again only by a process that solves with it.
 */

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
    const char *library_path;
    const pg_plugin *_Atomic exported; /* NULL until this process has loaded it */
} plugin;

#define FILE_LIMIT (256 * PG_MIB)
#define CASES_PER_CALL 4096
#define NO_ANSWER 0xff

/* ---- In a process that runs the plug-in ---------------------------------------------------- */

static pg_status load(plugin *p, pg_error *error)
{
    const char *path = p->library_path;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *cause = dlerror();
        const size_t length = strlen(path);
        if (strncmp(cause, path, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
            cause += length + 2;
        return PG_FAIL(error, PG_BAD_INPUT,
                       "cannot load it as a plug-in (a source, a folder or a .so file): %.200s",
                       cause);
    }
    const pg_plugin *exported = dlsym(library, PLUGIN_SYMBOL);
    if (!exported)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found no symbol " PLUGIN_SYMBOL ", expected 'const pg_plugin " PLUGIN_SYMBOL
                       " = {...};' (a whole solution goes to 'permgame check')");
    PG_TRY(plugin_check_fields(exported->version,
                               exported->name && exported->solve && exported->max_n > 0, error));
    p->exported = exported;
    return PG_OK;
}

static pg_status describe_plugin(void *user, void *result, pg_error *error)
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
        for (size_t i = 0; i < count; i++)
            if (winners[i] != PG_ALICE && winners[i] != PG_BOB)
                return PG_FAIL(error, PG_BAD_INPUT,
                               "the plug-in %.200s set winners[%zu] to neither PG_ALICE nor PG_BOB",
                               p->solver.name, i);
    }
    return PG_OK;
}

/* ---- Opening a plug-in, in our process ------------------------------------------------------- */

static pg_status hash_file(const char *path, uint64_t *hash, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, FILE_LIMIT, &content, error));
    *hash = pg_hash_bytes(*hash + 1, content.bytes, content.size);
    return PG_OK;
}

/*
 * Hashes the code and data that are loaded. The debug information, and the build ID that covers it,
 * name our temporary folder, and so differ from build to build.
 */
static pg_status hash_code(const char *library_path, uint64_t *hash, pg_error *error)
{
    CLEANUP(text_free) text library = {0};
    PG_TRY(file_read(library_path, FILE_LIMIT, &library, error));
    const ElfW(Ehdr) *header = (const void *)library.bytes;
    const ElfW(Shdr) *sections = (const void *)(library.bytes + header->e_shoff);
    for (const ElfW(Shdr) *s = sections; s < sections + header->e_shnum; s++)
        if ((s->sh_flags & SHF_ALLOC) && s->sh_type != SHT_NOTE && s->sh_type != SHT_NOBITS)
            *hash = pg_hash_bytes(*hash + 1, library.bytes + s->sh_offset, s->sh_size);
    return PG_OK;
}

static pg_status compile(plugin *p, const char *path, subject_traits *about, pg_error *error)
{
    CLEANUP(text_free) text errors = {0};
    const build_options options = {.shared_object = true};
    const pg_status status = build_solution(path, &options, &p->built, &errors, error);
    fputs(text_string(&errors), stderr);
    if (about->settings.plugin_errors)
        text_add(about->settings.plugin_errors, text_string(&errors));
    PG_TRY(status);
    about->toolchain = text_string(&p->built->toolchain);
    about->sanitizable = true;
    for (const char *file = NULL;
         is_folder(path) && (file = text_next_item(&p->built->names.sources, file));)
        PG_TRY(hash_file(file, &about->identity, error));
    return temporary_check_executable(p->built->output.bytes, error);
}

static pg_status ask_for_description(plugin *p, process_limits limits, pg_error *error)
{
    const process_call call = {describe_plugin, p, &p->description, sizeof p->description, limits};
    CLEANUP(process_result_free) process_result ending = {0};
    bool returned;
    PG_TRY(process_run_call(&call, &ending, &returned, error));
    if (returned)
        return PG_OK;
    CLEANUP(text_free) text how = {0};
    process_describe(&ending, &how);
    return PG_FAIL(error, PG_BAD_INPUT, "while it was being loaded, the plug-in %s", how.bytes);
}

/*
 * Takes a shared object, or compiles a source or a folder. Loading it must keep to the limits.
 * Solving with it fails with PG_BAD_INPUT if it leaves a case without a valid answer.
 */
static pg_status plugin_open(subject *who, const char *path, pg_error *error)
{
    subject_traits *about = &who->traits;
    plugin *p = who->data = allocate(1, sizeof *p);
    text_add(&who->path, path);
    const language *written_in = build_language(path, NULL, ENTRY_BY_RULE);
    if (written_in && !written_in->sanitizable)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.300s: found %s, expected a plug-in in C or C++, or a .so file", path,
                       written_in->name);
    if (!is_folder(path))
        PG_TRY(hash_file(path, &about->identity, error));
    if (written_in || is_folder(path))
        PG_TRY(compile(p, path, about, error));
    p->library_path = p->built ? p->built->output.bytes : who->path.bytes;
    const pg_status status = ask_for_description(p, about->settings.limits, error);
    if (status != PG_OK) {
        error_in_file(error, path);
        return status;
    }
    if (p->built)
        PG_TRY(hash_code(p->library_path, &about->built_code, error));
    p->kernel = (pg_kernel){solve, scratch_size, p->description.state_size};
    p->solver = (pg_solver){
        .name = p->description.name,
        .method = "a plug-in",
        .max_n = p->description.max_n,
        .cost = pg_solver_find("bottomup")->cost, /* decides only when threads are started */
        .kernels = {&p->kernel},
    };
    who->solver = &p->solver;
    about->threads_hint = "Threads call a plug-in at the same time, so it must keep what it "
                          "writes in `state`, not in static variables.";
    return PG_OK;
}

/* Frees an allocated plugin, whether or not it could be opened. */
static void plugin_close(void *opened)
{
    CLEANUP(free_pointer) plugin *p = opened;
    build_free(p->built);
}

/* ---- Any solver as a subject ----------------------------------------------------------------- */

static pg_status need_context(session *s, pg_error *error)
{
    if (s->context)
        return PG_OK;
    const subject_settings *settings = &s->subject->traits.settings;
    const pg_options options = {
        .solver = s->subject->solver,
        .isa = settings->isa,
        .threads = s->options.threads ? s->options.threads : settings->threads,
        .table_memory = settings->table_memory,
        .sibling = s->options.sibling,
        .should_stop = s->options.ignores_interrupt ? NULL : interrupt_should_stop};
    return pg_context_create(&options, &s->context, error);
}

static pg_status admit(session *s, unsigned n, pg_error *error)
{
    PG_TRY(need_context(s, error));
    return pg_context_admit(s->context, n, error);
}

static pg_status solve_here(session *s, const run_request *asked, pg_winner *winners,
                            pg_error *error)
{
    if (s->context && asked->afresh)
        pg_context_reset(s->context);
    PG_TRY(need_context(s, error));
    return (s->options.validates ? pg_solve_batch : pg_solve_valid)(s->context, asked->cases,
                                                                    asked->count, winners, error);
}

typedef struct child_work {
    session *session;
    const run_request *asked;
} child_work;

static pg_status solve_in_child(void *user, void *winners, pg_error *error)
{
    const child_work *work = user;
    return solve_here(work->session, work->asked, winners, error);
}

static pg_status solve_isolated(session *s, const run_request *asked, pg_error *error)
{
    child_work work = {s, asked};
    process_call call = {solve_in_child, &work, asked->winners, asked->count * sizeof(pg_winner),
                         session_limits(s)};
    if (call.limits.cpu_seconds > 0)
        call.limits.cpu_seconds += subject_allowance(s->subject, asked->cases, asked->count);
    bool returned;
    PG_TRY(process_run_call(&call, &asked->result->process, &returned, error));
    if (!returned)
        run_result_conclude_call(asked->result);
    return PG_OK;
}

static pg_status run(session *s, const run_request *asked, pg_error *error)
{
    /* No child can start after Ctrl-C. */
    const bool isolated =
        s->options.isolated && !(s->options.ignores_interrupt && interrupt_signal());
    pg_error fault = {PG_OK};
    const pg_status status =
        isolated ? solve_isolated(s, asked, &fault) : solve_here(s, asked, asked->winners, &fault);
    if (status == PG_OK)
        return PG_OK;
    /* A plug-in and the solver `moves` report a bad answer by failing with PG_BAD_INPUT. */
    const bool checks_answers =
        !s->subject->traits.reference || s->subject->solver == &moves_solver;
    if (status != PG_BAD_INPUT || !checks_answers) {
        fault.status = status;
        return pg_error_copy(error, &fault);
    }
    asked->result->verdict = VERDICT_BAD_OUTPUT;
    text_add_printable(&asked->result->detail, fault.message, strlen(fault.message));
    return PG_OK;
}

static const subject_kind solver_kind = {run, admit, plugin_close};

static pg_status find_solver(subject *who, const char *name, pg_error *error)
{
    subject_traits *about = &who->traits;
    if (strchr(name, '/'))
        return plugin_open(who, name, error);
    about->reference = true;
    about->settings.limits.memory = 0;
    if (strcmp(name, runs_solver.name) == 0 || strcmp(name, moves_solver.name) == 0) {
        who->solver = strcmp(name, runs_solver.name) == 0 ? &runs_solver : &moves_solver;
        about->needs_few_runs = true;
        return PG_OK;
    }
    if (strcmp(name, SUBJECT_AUTOMATIC) == 0 || parse_solver(name, &who->solver, error) == PG_OK)
        return PG_OK;
    pg_error_append(error, ", " SUBJECT_AUTOMATIC ", or a plug-in's path such as ./mine.c");
    return PG_BAD_INPUT;
}

static void describe(subject *who, const char *name)
{
    subject_traits *about = &who->traits;
    const pg_solver *solver = who->solver;
    about->vectorized = !solver || pg_solver_is_vectorized(solver);
    about->wraps_others = !solver || solver->built_on[0];
    about->splits_case = !solver || solver->splits_case;
    if (solver) {
        about->max_n = solver->max_n;
        about->builds_table = solver->warms_up;
    }
    if (!about->vectorized)
        about->settings.isa = PG_ISA_BEST;

    text_add_printable(&who->name, name, strlen(name));
    text_add_item(&who->traits.operands, name);
    subject_add_label(&who->label, text_string(&who->name), &about->settings);
}

pg_status subject_open_solver(const char *name, const subject_settings *settings, subject **opened,
                              pg_error *error)
{
    *opened = subject_create(&solver_kind, settings);
    const pg_status status = find_solver(*opened, name, error);
    if (status == PG_OK)
        describe(*opened, name);
    return subject_finish(opened, status);
}
