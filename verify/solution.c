#include "verify/solution.h"

#include "pool/pool.h"
#include "support/progress.h"
#include "text/table.h"

typedef struct builds {
    request *asked;
    const char *path;
    text *build_errors;
    pg_error sanitizer_error;
} builds;

/* Job 0 is the build that the judge would make, and job 1 the sanitized one. */
static pg_status build_variant(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    builds *b = user;
    request *asked = b->asked;
    const subject_settings settings = {.limits = asked->limits};
    if (index == 0)
        return subject_open_solution(b->path, SUBJECT_AS_JUDGED, &settings, &asked->solution,
                                     b->build_errors, error);
    b->sanitizer_error.status = subject_open_solution(b->path, SUBJECT_SANITIZED, &settings,
                                                      &asked->sanitized, NULL, &b->sanitizer_error);
    return b->sanitizer_error.status == PG_INTERRUPTED ? pg_error_copy(error, &b->sanitizer_error)
                                                       : PG_OK;
}

pg_status solution_open(request *asked, const char *path, text *build_errors, text *warnings,
                        pg_error *error)
{
    const unsigned variants = subject_is_sanitizable(path) ? 2 : 1;
    builds b = {asked, path, build_errors};
    pg_pool *pool = NULL;
    if (variants > 1 && asked->threads > 1)
        PG_TRY(pg_pool_create(variants, &pool, error));
    progress_phase("building %s", path);
    const pg_status status = pg_pool_run(pool, variants, build_variant, &b, error);
    progress_end();
    pg_pool_destroy(pool);
    if (status == PG_OK && b.sanitizer_error.status != PG_OK) {
        text_add(warnings, "memory errors were not looked for: ");
        text_add_plain(warnings, b.sanitizer_error.message);
        text_add_item(warnings, "");
    }
    return status;
}

void solution_close(request *asked)
{
    subject_close(asked->solution);
    subject_close(asked->sanitized);
    asked->solution = asked->sanitized = NULL;
}
