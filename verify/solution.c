#include "verify/solution.h"

#include "pool/pool.h"
#include "support/messages.h"
#include "support/progress.h"
#include "text/table.h"

typedef struct builder {
    const request *asked;
    const char *path;
    solution_builds *opened;
    text *build_errors;
    pg_error sanitizer_error;
} builder;

/* Job 0 is the build that the judge would make, and job 1 the sanitized one. */
static pg_status build_variant(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    builder *b = user;
    const subject_settings settings = {.limits = b->asked->limits};
    if (index == 0)
        return subject_open_solution(b->path, SUBJECT_AS_JUDGED, &settings, &b->opened->judged,
                                     b->build_errors, error);
    b->sanitizer_error.status = subject_open_solution(
        b->path, SUBJECT_SANITIZED, &settings, &b->opened->sanitized, NULL, &b->sanitizer_error);
    return b->sanitizer_error.status == PG_INTERRUPTED ? pg_error_copy(error, &b->sanitizer_error)
                                                       : PG_OK;
}

pg_status solution_open(const request *asked, const char *path, solution_builds *opened,
                        text *build_errors, text *warnings, pg_error *error)
{
    const unsigned variants = subject_is_sanitizable(path) ? 2 : 1;
    builder b = {asked, path, opened, build_errors};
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
