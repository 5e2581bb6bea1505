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

static pg_status write_server_files(const char *folder, pg_error *error)
{
    for (const embedded_file *file = server_files; file->name; file++) {
        CLEANUP(text_free) text path = {0};
        text_format(&path, "%s/%s", folder, file->name);
        PG_TRY(file_replace(path.bytes, &(text){(char *)file->bytes, file->size}, error));
    }
    return PG_OK;
}

/* With the solution's own compiler, so this also tells whether that takes the `options`. */
static pg_status compile_server(const language *written_in, const char *folder,
                                const char *const *options, pg_error *error)
{
    CLEANUP(text_free) text compile = {0};
    PG_TRY(words_add_tool(&compile, written_in->tool_variable, written_in->tool, error));
    words_add_array(&compile, options);
    WORDS_ADD(&compile, "-O2", "-x", "c", "-c", "server.c", "-o", "server.o");
    CLEANUP(free_pointer) const char **argv = words_array(&compile);
    CLEANUP(process_result_free) process_result run = {0};
    PG_TRY(process_run(&(process_request){.argv = argv, .directory = folder}, &run, error));
    if (!process_succeeded(&run))
        return PG_FAIL(error, PG_SYSTEM, "%.200s cannot compile our fork server", argv[0]);
    return PG_OK;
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

pg_status builds_open(solution *one, const subject_settings *settings, unsigned threads,
                      pg_error *error)
{
    const language *written_in = build_language(one->path, settings->members, settings->entry);
    /* If the language of a folder is not known, its build says why. */
    if (written_in ? !written_in->sanitizable : !is_folder(one->path))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.300s: expected source files in C or C++; 'permgame check' takes other "
                       "languages, and executables",
                       one->path);
    CLEANUP(text_free) text folder = {0}, flags = {0};
    PG_TRY(temporary_directory_create(&folder, error));
    pg_error no_server = {PG_OK};
    if (written_in)
        no_server.status = list_flags(written_in, folder.bytes, &flags, &no_server);
    CLEANUP(free_pointer) const char **words = words_array(&flags);
    const build_request request = {.sanitized_too = true, words, threads};
    /* If the compiler is missing or does not work, this says so in the usual words. */
    PG_TRY(solution_build(one, settings, &request, error));
    PG_TRY(pg_error_copy(error, &no_server));
    if (one->sanitized)
        return PG_OK;
    CLEANUP(text_free) text why = {0};
    text_add_joined(&why, &one->warnings, " ");
    text_clear(&one->warnings);
    return PG_FAIL(error, PG_SYSTEM,
                   "fuzzing needs a build with sanitizers and coverage, and %.400s",
                   text_string(&why));
}
