#include "subject/build.h"

#include <stdlib.h>

#include "process/temporary.h"
#include "subject/language.h"
#include "subject/languages/languages.h"
#include "support/files.h"

#define SMALLEST_STACK (8 * PG_MIB)
#define LARGEST_STACK PG_GIB /* the most that the JVM and AddressSanitizer allow for */

typedef pg_status build_step(builder *b, pg_error *error);

uint64_t build_stack_size(const build_options *options)
{
    const uint64_t memory = options->limits.memory;
    if (options->sanitized || memory == 0 || memory > LARGEST_STACK)
        return LARGEST_STACK;
    return memory > SMALLEST_STACK ? memory : SMALLEST_STACK;
}

/* Asks the tool for its version, which also shows that it is there. */
static pg_status find_tool(builder *b, const language *row, pg_error *error)
{
    PG_TRY(words_add_tool(&b->tool, row->tool_variable, row->tool, error));
    if (row->flags_variable)
        PG_TRY(words_add_variable(&b->flags, row->flags_variable, error));
    WORDS_ADD(builder_start(b), row->version_option);
    pg_status status = builder_run(b, NULL, error);
    if (status == PG_BAD_INPUT)
        status = builder_fail(b, text_string(&b->tool), error);
    if (status == PG_SYSTEM)
        pg_error_prefix(error, "%s needs %s (on Debian, the package %s), or another named in %s: ",
                        row->name, row->tool, row->package, row->tool_variable);
    PG_TRY(status);

    const char *version = text_string(b->run.output.size ? &b->run.output : &b->run.stderr_text);
    text_add_printable(&b->version, version, strcspn(version, "\r\n"));
    builder_describe(b, &(text){0});
    return PG_OK;
}

static pg_status build_source(builder *b, const language *row, build_step *step, pg_error *error)
{
    build *built = b->built;
    const char *path = text_string(&built->names.source);
    PG_TRY(source_read(path, &b->file, error));
    text_add(&built->names.absolute, text_string(&b->file.absolute));
    PG_TRY(temporary_directory_create(&built->names.folder, error));
    text_format(&built->output, "%s/a.out", text_string(&built->names.folder));
    WORDS_FORMAT(&b->environment, "TMPDIR=%s", text_string(&built->names.folder));

    pg_status status = find_tool(b, row, error);
    if (status == PG_OK)
        status = step(b, error);
    if (status == PG_BAD_INPUT && b->errors.size > 0)
        return PG_FAIL(error, PG_BAD_INPUT, "%s does not build", path);
    if (status == PG_SYSTEM)
        pg_error_prefix(error, "%s: ", path);
    return status;
}

static pg_status use_executable(build *built, pg_error *error)
{
    PG_TRY(words_add_path(&built->command, text_string(&built->names.source), error));
    text_add(&built->output, text_string(&built->command));
    return PG_OK;
}

/* Frees the builder, and hands over what it made or why it could not. */
static pg_status finish(builder *b, pg_status status, build **built, text *errors, pg_error *error)
{
    if (status != PG_OK && error)
        error->status = status;
    if (errors) {
        text_clear(errors);
        if (status == PG_BAD_INPUT && b->errors.size > 0)
            text_add(errors, text_string(&b->errors));
    }
    source_free(&b->file);
    text_free(&b->tool);
    text_free(&b->flags);
    text_free(&b->link_flags);
    text_free(&b->version);
    text_free(&b->command);
    text_free(&b->environment);
    text_free(&b->errors);
    process_result_free(&b->run);
    *built = status == PG_OK ? b->built : NULL;
    if (status != PG_OK)
        build_free(b->built);
    return status;
}

static pg_status start(builder *b, const char *path, const build_options *options, pg_error *error)
{
    *b = (builder){options, allocate(1, sizeof *b->built)};
    text_add(&b->built->names.source, path);
    WORDS_ADD(&b->built->environment, "ONLINE_JUDGE=1");
    b->built->stack = build_stack_size(options);
    b->built->max_n = PG_MAX_N;
    return solution_check_path(path, error);
}

pg_status build_empty(const build *like, const build_options *options, build **built,
                      pg_error *error)
{
    const language *row = language_of(text_string(&like->names.source));
    text path = {0};
    text_format(&path, "%s/Empty%s", text_string(&like->names.folder), row->extensions[0]);
    *built = NULL;
    pg_status status =
        file_replace(path.bytes, &(text){(char *)row->empty, strlen(row->empty)}, error);
    if (status == PG_OK) {
        builder b;
        status = start(&b, path.bytes, options, error);
        if (status == PG_OK)
            status = build_source(&b, row, row->build, error);
        if (status == PG_BAD_INPUT)
            status = builder_fail(&b, "the toolchain cannot build even an empty program", error);
        status = finish(&b, status, built, NULL, error);
    }
    text_free(&path);
    return status;
}

/* A file that was refused is to blame only if an empty program does build. */
static pg_status assign_blame(const builder *b, pg_status status, pg_error *error)
{
    if (status != PG_BAD_INPUT || b->errors.size == 0)
        return status;
    build *empty;
    status = build_empty(b->built, b->options, &empty, error);
    build_free(empty);
    if (status == PG_SYSTEM)
        pg_error_prefix(error, "%s: ", text_string(&b->built->names.source));
    return status == PG_OK ? PG_BAD_INPUT : status;
}

pg_status build_plugin(const char *path, build **built, text *errors, pg_error *error)
{
    const build_options options = {0};
    builder b;
    pg_status status = start(&b, path, &options, error);
    if (status == PG_OK)
        status = build_source(&b, language_of(".c"), build_shared_object, error);
    return finish(&b, assign_blame(&b, status, error), built, errors, error);
}

pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error)
{
    const language *row = language_of(path);
    builder b;
    pg_status status = start(&b, path, options, error);
    if (status == PG_OK && options->sanitized && !(row && row->sanitizable))
        status = PG_FAIL(error, PG_BAD_INPUT, "%s: only C and C++ are built with sanitizers", path);
    if (status == PG_OK)
        status = row ? build_source(&b, row, row->build, error) : use_executable(b.built, error);
    return finish(&b, assign_blame(&b, status, error), built, errors, error);
}

void build_free(build *built)
{
    if (!built)
        return;
    if (built->names.folder.size > 0)
        directory_remove(built->names.folder.bytes);
    text_free(&built->names.source);
    text_free(&built->names.folder);
    text_free(&built->names.absolute);
    text_free(&built->names.copy);
    text_free(&built->output);
    text_free(&built->command);
    text_free(&built->environment);
    text_free(&built->toolchain);
    free(built);
}
