#include "fuzz/command/builds.h"

#include <stdlib.h>

#include "pool/pool.h"
#include "process/temporary.h"
#include "process/words.h"
#include "subject/language.h"
#include "subject/program.h"
#include "support/embedded.h"
#include "support/files.h"

/*
 * clang merges nested tests into one branch, which hides how many of them an input passed. gcc
 * leaves them apart when it builds for coverage, and refuses this option.
 */
#define KEEP_BRANCHES "-mllvm", "-simplifycfg-branch-fold-threshold=0"

extern const embedded_file server_files[];

typedef struct job {
    const char *path;
    subject_settings settings;
    builds *opened;
    pg_error errors[2]; /* of the judged build, and of the instrumented one */
    text compiler_words;
} job;

pg_status builds_check_path(const char *path, pg_error *error)
{
    const language *written_in = language_of(path);
    if (written_in && written_in->sanitizable)
        return solution_check_path(path, error);
    return PG_FAIL(error, PG_BAD_INPUT,
                   "%.300s: expected a source file in C or C++; 'permgame check' takes other "
                   "languages, executables and folders",
                   path);
}

static pg_status write_server_files(const char *folder, pg_error *error)
{
    text path = {0};
    pg_status status = PG_OK;
    for (const embedded_file *file = server_files; status == PG_OK && file->name; file++) {
        text_clear(&path);
        text_format(&path, "%s/%s", folder, file->name);
        status = text_status(&path, error);
        if (status == PG_OK)
            status = file_replace(path.bytes, &(text){(char *)file->bytes, file->size}, error);
    }
    text_free(&path);
    return status;
}

/* With the solution's own compiler, so this also tells whether that takes the `options`. */
static pg_status compile_server(const language *written_in, const char *folder,
                                const char *const *options, pg_error *error)
{
    text command = {0};
    process_result run = {0};
    pg_status status = words_add_tool(&command, written_in->tool_variable, written_in->tool, error);
    words_add_array(&command, options);
    WORDS_ADD(&command, "-O2", "-x", "c", "-c", "server.c", "-o", "server.o");
    const char **argv = words_array(&command);
    if (status == PG_OK && !argv)
        status = PG_FAIL_MEMORY(error);
    if (status == PG_OK)
        status = process_run(&(process_request){.argv = argv, .directory = folder}, &run, error);
    if (status == PG_OK && !process_succeeded(&run))
        status = PG_FAIL(error, PG_SYSTEM, "%.200s cannot compile our fork server", argv[0]);
    process_result_free(&run);
    free(argv);
    text_free(&command);
    return status;
}

static pg_status list_flags(const char *path, const char *folder, text *flags, pg_error *error)
{
    const char *const keep_branches[] = {KEEP_BRANCHES, NULL};
    PG_TRY(write_server_files(folder, error));
    if (compile_server(language_of(path), folder, keep_branches, error) == PG_OK)
        words_add_array(flags, keep_branches);
    else
        PG_TRY(compile_server(language_of(path), folder, NULL, error));
    /* With -z now, the server looks up the libraries' functions once, and no run has to. */
    WORDS_ADD(flags, "-fsanitize-coverage=trace-pc", "-Wl,-z,now");
    WORDS_FORMAT(flags, "%s/server.o", folder);
    return PG_OK;
}

static pg_status open_instrumented(job *j, pg_error *error)
{
    text folder = {0};
    text flags = {0};
    pg_status status = temporary_directory_create(&folder, error);
    if (status == PG_OK)
        status = list_flags(j->path, folder.bytes, &flags, error);
    const char **words = words_array(&flags);
    if (status == PG_OK && !words)
        status = PG_FAIL_MEMORY(error);
    if (status == PG_OK)
        status =
            subject_open_build(j->path, &(build_options){.sanitized = true, .flags = words},
                               &j->settings, &j->opened->instrumented, &j->compiler_words, error);
    free(words);
    text_free(&flags);
    text_free(&folder);
    return status;
}

/* Never fails, so that both builds finish and the judged one's error can come first. */
static pg_status open_one(void *user, uint64_t index, __attribute__((unused)) unsigned thread,
                          __attribute__((unused)) pg_error *error)
{
    job *j = user;
    pg_error *own = &j->errors[index];
    own->status = index == 0 ? subject_open_solution(j->path, SUBJECT_AS_JUDGED, &j->settings,
                                                     &j->opened->judged, &j->opened->errors, own)
                             : open_instrumented(j, own);
    return PG_OK;
}

static pg_status first_error(job *j, pg_error *error)
{
    PG_TRY(pg_error_copy(error, &j->errors[0]));
    if (j->compiler_words.size == 0)
        return pg_error_copy(error, &j->errors[1]);
    text_add(&j->opened->errors, j->compiler_words.bytes);
    return PG_FAIL(error, PG_SYSTEM, "%.300s builds, but not with sanitizers and coverage",
                   j->path);
}

pg_status builds_open(const char *path, const process_limits *limits, builds *opened,
                      pg_error *error)
{
    job j = {path, {.limits = *limits}, opened};
    pg_pool *pool;
    PG_TRY(pg_pool_create(PG_COUNT(j.errors), &pool, error));
    pg_status status = pg_pool_run(pool, PG_COUNT(j.errors), open_one, &j, error);
    pg_pool_destroy(pool);
    if (status == PG_OK)
        status = first_error(&j, error);
    text_free(&j.compiler_words);
    return status;
}

void builds_close(builds *opened)
{
    subject_close(opened->judged);
    subject_close(opened->instrumented);
    text_free(&opened->errors);
}
