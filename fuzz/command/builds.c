#include "fuzz/command/builds.h"

#include <stdlib.h>

#include "process/temporary.h"
#include "process/words.h"
#include "subject/build.h"
#include "subject/folder.h"
#include "support/embedded.h"
#include "support/files.h"

/*
 * clang merges nested tests into one branch, which hides how many of them an input passed. gcc
 * leaves them apart when it builds for coverage, and refuses this option.
 */
#define KEEP_BRANCHES "-mllvm", "-simplifycfg-branch-fold-threshold=0"

extern const embedded_file server_files[];

pg_status builds_check_path(const char *path, const subject_settings *settings, pg_error *error)
{
    const language *written_in = build_language(path, settings->members);
    if (written_in ? written_in->sanitizable
                   : is_folder(path)) /* its build will say what is amiss */
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT,
                   "%.300s: expected source files in C or C++; 'permgame check' takes other "
                   "languages, and executables",
                   path);
}

static pg_status write_server_files(const char *folder, pg_error *error)
{
    text path = {0};
    pg_status status = PG_OK;
    for (const embedded_file *file = server_files; status == PG_OK && file->name; file++) {
        text_clear(&path);
        text_format(&path, "%s/%s", folder, file->name);
        status = file_replace(path.bytes, &(text){(char *)file->bytes, file->size}, error);
    }
    text_free(&path);
    return status;
}

/* With the solution's own compiler, so this also tells whether that takes the `options`. */
static pg_status compile_server(const language *written_in, const char *folder,
                                const char *const *options, pg_error *error)
{
    text compile = {0};
    process_result run = {0};
    pg_status status = words_add_tool(&compile, written_in->tool_variable, written_in->tool, error);
    words_add_array(&compile, options);
    WORDS_ADD(&compile, "-O2", "-x", "c", "-c", "server.c", "-o", "server.o");
    const char **argv = words_array(&compile);
    if (status == PG_OK)
        status = process_run(&(process_request){.argv = argv, .directory = folder}, &run, error);
    if (status == PG_OK && !process_succeeded(&run))
        status = PG_FAIL(error, PG_SYSTEM, "%.200s cannot compile our fork server", argv[0]);
    process_result_free(&run);
    free(argv);
    text_free(&compile);
    return status;
}

static pg_status list_flags(const language *written_in, const char *folder, text *flags,
                            pg_error *error)
{
    const char *const keep_branches[] = {KEEP_BRANCHES, NULL};
    PG_TRY(write_server_files(folder, error));
    if (compile_server(written_in, folder, keep_branches, error) == PG_OK)
        words_add_array(flags, keep_branches);
    else
        PG_TRY(compile_server(written_in, folder, NULL, error));
    /* With -z now, the server looks up the libraries' functions once, and no run has to. */
    WORDS_ADD(flags, "-fsanitize-coverage=trace-pc", "-Wl,-z,now");
    WORDS_FORMAT(flags, "%s/server.o", folder);
    return PG_OK;
}

pg_status builds_open(const char *path, solution_options options, solution *opened,
                      text *build_errors, pg_error *error)
{
    text folder = {0};
    text flags = {0};
    PG_TRY(temporary_directory_create(&folder, error));
    pg_error no_server = {PG_OK};
    const language *written_in = build_language(path, options.settings.members);
    if (written_in)
        no_server.status = list_flags(written_in, folder.bytes, &flags, &no_server);
    const char **words = words_array(&flags);
    options.sanitized_flags = words;
    /* If the compiler is missing or does not work, this says so in the usual words. */
    pg_status status = solution_open(path, &options, opened, build_errors, error);
    if (status == PG_OK)
        status = pg_error_copy(error, &no_server);
    if (status == PG_OK && !opened->sanitized)
        status =
            PG_FAIL(error, PG_SYSTEM, "fuzzing needs a build with sanitizers and coverage: %.400s",
                    text_string(&opened->unsanitized));
    free(words);
    text_free(&flags);
    text_free(&folder);
    return status;
}
