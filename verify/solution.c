#include "verify/solution.h"

#include "pool/pool.h"
#include "support/messages.h"
#include "support/progress.h"
#include "text/table.h"

typedef struct builder {
    const request *asked;
    const char *path;
    solution_builds *opened;
    sanitized_build *sanitized;
    text *build_errors;
} builder;

/* Job 0 is the build that the judge would make, and job 1 the sanitized one. */
static pg_status build_variant(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    const builder *b = user;
    const subject_settings settings = {.limits = b->asked->limits};
    if (index == 0)
        return subject_open_solution(b->path, SUBJECT_AS_JUDGED, &settings, &b->opened->judged,
                                     b->build_errors, error);
    pg_error *own = &b->sanitized->error;
    own->status = b->sanitized->open(b->path, &settings, &b->opened->sanitized,
                                     &b->sanitized->build_errors, own);
    return own->status == PG_INTERRUPTED ? pg_error_copy(error, own) : PG_OK;
}

pg_status solution_open_with(const request *asked, const char *path, sanitized_build *sanitized,
                             solution_builds *opened, text *build_errors, pg_error *error)
{
    const unsigned variants = subject_is_sanitizable(path) ? 2 : 1;
    builder b = {asked, path, opened, sanitized, build_errors};
    pg_pool *pool = NULL;
    if (variants > 1 && asked->threads > 1)
        PG_TRY(pg_pool_create(variants, &pool, error));
    progress_phase("building %s", path);
    const pg_status status = pg_pool_run(pool, variants, build_variant, &b, error);
    progress_end();
    pg_pool_destroy(pool);
    return status;
}

static pg_status open_sanitized(const char *path, const subject_settings *settings,
                                subject **opened, text *build_errors, pg_error *error)
{
    return subject_open_solution(path, SUBJECT_SANITIZED, settings, opened, build_errors, error);
}

pg_status solution_open(const request *asked, const char *path, solution_builds *opened,
                        text *build_errors, text *warnings, pg_error *error)
{
    sanitized_build sanitized = {open_sanitized};
    const pg_status status =
        solution_open_with(asked, path, &sanitized, opened, build_errors, error);
    if (status == PG_OK && sanitized.error.status != PG_OK) {
        text_add(warnings, "memory errors were not looked for: ");
        text_add_plain(warnings, sanitized.error.message);
        text_add_item(warnings, "");
    }
    text_free(&sanitized.build_errors);
    return status;
}

void solution_close(solution_builds *opened)
{
    subject_close(opened->judged);
    subject_close(opened->sanitized);
    *opened = (solution_builds){0};
}

void solution_say_turn(size_t index, size_t count, const char *path, const char *outcome)
{
    text name = {0};
    text_add_plain(&name, path);
    say("%zu of %zu: %s%s%s", index + 1, count, text_string(&name), outcome ? ": " : "",
        outcome ? outcome : "");
    text_free(&name);
}
