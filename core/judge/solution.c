#include "judge/solution.h"

#include "process/process.h"
#include "support/progress.h"

typedef struct opening {
    const char *path;
    const solution_options *options;
    solution *opened;
    text *build_errors;
    pg_error sanitized_error;
} opening;

/* Job 0 is the build that the judge would make, and job 1 the sanitized one. */
static pg_status build_variant(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    opening *o = user;
    const subject_settings *settings = &o->options->settings;
    if (index == 0)
        return subject_open_solution(o->path, &(build_options){0}, settings, &o->opened->judged,
                                     o->build_errors, error);
    const build_options sanitized = {.sanitized = true, .flags = o->options->sanitized_flags};
    o->sanitized_error.status = subject_open_solution(
        o->path, &sanitized, settings, &o->opened->sanitized, NULL, &o->sanitized_error);
    return PG_OK;
}

pg_status solution_open(const char *path, const solution_options *options, solution *opened,
                        text *build_errors, pg_error *error)
{
    const unsigned variants = subject_is_sanitizable(path, &options->settings) ? 2 : 1;
    opening o = {path, options, opened, build_errors};
    progress_phase("building %s", path);
    const pg_status status =
        run_on_threads(options->threads > 1 ? variants : 1, variants, build_variant, &o, error);
    progress_end();
    PG_TRY(status);
    /* A compiler may lack sanitizers. Any other failure is the machine's, and is no pass. */
    if (o.sanitized_error.status != PG_BAD_INPUT)
        return pg_error_copy(error, &o.sanitized_error);
    text_add_plain(&opened->unsanitized, o.sanitized_error.message);
    return PG_OK;
}

void solution_close(solution *opened)
{
    subject_close(opened->judged);
    subject_close(opened->sanitized);
    text_free(&opened->unsanitized);
    *opened = (solution){0};
}
