#include "subject/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/temporary.h"
#include "subject/folder.h"
#include "subject/languages/builder.h"
#include "support/files.h"
#include "support/messages.h"

#define SMALLEST_STACK (8 * PG_MIB)
#define LARGEST_STACK PG_GIB /* the most that the JVM and AddressSanitizer allow for */

typedef pg_status build_step(builder *b, pg_error *error);

/* ---- The user's names for files -------------------------------------------------------------- */

#define BEFORE_A_PATH " \t\n\"'`(["

/* What follows `prefix` in `string`, or NULL if it does not start with that. */
static const char *after(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0 ? string + strlen(prefix) : NULL;
}

static const char *skip(const char *string, const char *prefix)
{
    const char *rest = after(string, prefix);
    return rest ? rest : string;
}

void build_names_add(build_names *names, const char *ours, const char *users)
{
    text_add_item(&names->pairs, ours);
    text_add_item(&names->pairs, users);
}

/* If one of the names starts at `path`, writes what to show for it. Returns what is left. */
static const char *restore_one(const build_names *names, const char *path, text *shown)
{
    const char *inside = names->folder.size > 0 ? after(path, names->folder.bytes) : NULL;
    if (inside && *inside == '/')
        path = skip(inside + 1, COPIES_FOLDER "/");
    const char *users = NULL;
    for (const char *ours; (ours = text_next_item(&names->pairs, users));) {
        users = text_next_item(&names->pairs, ours);
        const char *rest = after(skip(path, "./"), ours);
        if (rest) {
            text_add(shown, users);
            return rest;
        }
    }
    return path;
}

void build_names_restore(const build_names *names, text *output)
{
    if (output->size == 0)
        return;
    text shown = {0};
    for (const char *at = output->bytes, *end = at + output->size; at < end;) {
        at = restore_one(names, at, &shown);
        const size_t word = strcspn(at, BEFORE_A_PATH), size = word + (at + word < end);
        text_add_bytes(&shown, at, size);
        at += size;
    }
    text_free(output);
    *output = shown;
}

/* ---- Building -------------------------------------------------------------------------------- */

uint64_t build_stack_size(const build_options *options)
{
    const uint64_t memory = options->limits.memory;
    if (options->sanitized || memory == 0 || memory > LARGEST_STACK)
        return LARGEST_STACK;
    return memory > SMALLEST_STACK ? memory : SMALLEST_STACK;
}

/* If the stand-in is missing too, we keep the first message, which names both toolchains. */
static pg_status find_tool(builder *b, const language *row, pg_error *error)
{
    pg_error missing = {PG_OK};
    missing.status = builder_use(b, row, &missing);
    if (missing.status == PG_SYSTEM && row->stand_in &&
        builder_use(b, language_named(row->stand_in), &(pg_error){0}) == PG_OK)
        return PG_OK;
    return pg_error_copy(error, &missing);
}

static pg_status prepare_folder(builder *b, pg_error *error)
{
    build *built = b->built;
    PG_TRY(temporary_directory_create(&built->names.folder, error));
    const char *folder = text_string(&built->names.folder), *home = getenv("HOME");
    text_format(&built->output, "%s/a.out", folder);
    WORDS_FORMAT(&b->environment, "TMPDIR=%s", folder);
    if (!getenv("XDG_CACHE_HOME") && (!home || access(home, W_OK) != 0))
        WORDS_FORMAT(&b->environment, "XDG_CACHE_HOME=%s/cache", folder); /* Go must have one */
    for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
        build_names_add(&built->names, text_string(&file->absolute), text_string(&file->name));
        text_add_item(&built->names.sources, text_string(&file->name));
    }
    return PG_OK;
}

/* `steps` is NULL for those of the language. */
static pg_status run_steps(builder *b, build_step *steps, pg_error *error)
{
    const language *row = b->sources.language;
    PG_TRY(prepare_folder(b, error));
    PG_TRY(find_tool(b, row, error));
    PG_TRY(template_expand(b, row->purpose_flags[b->options->purpose], &b->flags, error));
    b->main = b->sources.files;
    words_add_list(&b->built->warnings, &b->sources.warnings);
    steps = steps ? steps : row->own_steps;
    PG_TRY(steps ? steps(b, error) : build_by_templates(b, error));
    if (b->options->purpose != BUILD_TO_DEBUG)
        return PG_OK;
    return template_expand(b, b->built->language->debugger, &b->built->debugger, error);
}

static pg_status build_sources(builder *b, const char *path, build_step *steps, pg_error *error)
{
    pg_status status = source_set_read(path, b->options->members, &b->sources, &b->errors, error);
    const language *row = b->sources.language;
    if (status == PG_OK && b->options->sanitized && !row->sanitizable)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: only C and C++ are built with sanitizers", path);
    if (status == PG_OK && b->options->purpose == BUILD_TO_DEBUG && !row->debugger)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: --debug is for C, C++, Rust and Python, and this is %s", path,
                       row->name);
    if (status == PG_OK)
        status = run_steps(b, steps, error);
    if (status == PG_BAD_INPUT && b->errors.size > 0)
        return PG_FAIL(error, PG_BAD_INPUT, "%s does not build",
                       strcmp(path, ".") == 0 ? "the solution" : path);
    if (status == PG_SYSTEM)
        pg_error_prefix(error, "%s: ", path);
    return status;
}

static pg_status use_executable(const builder *b, pg_error *error)
{
    build *built = b->built;
    const build_options *asked = b->options;
    const char *needs_source = asked->sanitized                   ? "the sanitizers"
                               : asked->entry == ENTRY_FUNCTION   ? "--entry function"
                               : asked->purpose == BUILD_TO_DEBUG ? "--debug"
                                                                  : NULL;
    if (needs_source)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: found an executable, expected a source file for %s",
                       text_string(&built->names.source), needs_source);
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
    source_set_free(&b->sources);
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
    return is_folder(path) ? PG_OK : solution_check_path(path, error);
}

pg_status build_empty(const build *like, const build_options *options, build **built,
                      pg_error *error)
{
    const language *row = like->language;
    const build_options plain = {options->limits, .sanitized = options->sanitized,
                                 .flags = options->flags};
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/Empty%s", text_string(&like->names.folder), row->extensions[0]);
    *built = NULL;
    PG_TRY(file_replace(path.bytes, &(text){(char *)row->empty, strlen(row->empty)}, error));
    builder b;
    pg_status status = start(&b, path.bytes, &plain, error);
    if (status == PG_OK)
        status = build_sources(&b, path.bytes, NULL, error);
    if (status == PG_BAD_INPUT)
        status = builder_fail(&b, "the toolchain cannot build even an empty program", error);
    return finish(&b, status, built, NULL, error);
}

/* A file that was refused is to blame only if an empty program does build. */
static pg_status assign_blame(const builder *b, pg_status status, pg_error *error)
{
    if (status != PG_BAD_INPUT || b->errors.size == 0 || !b->built->language)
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
        status = build_sources(&b, path, build_shared_object, error);
    return finish(&b, assign_blame(&b, status, error), built, errors, error);
}

pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error)
{
    builder b;
    pg_status status = start(&b, path, options, error);
    if (status == PG_OK && (language_of(path) || is_folder(path)))
        status = build_sources(&b, path, NULL, error);
    else if (status == PG_OK)
        status = use_executable(&b, error);
    return finish(&b, assign_blame(&b, status, error), built, errors, error);
}

const language *build_language(const char *path, const text *members)
{
    if (!is_folder(path))
        return language_of(path);
    source_set sources = {0};
    text errors = {0};
    const bool known = source_set_read(path, members, &sources, &errors, NULL) == PG_OK;
    const language *row = known ? sources.language : NULL;
    source_set_free(&sources);
    text_free(&errors);
    return row;
}

void build_free(build *built)
{
    if (!built)
        return;
    if (built->names.folder.size > 0)
        directory_remove(built->names.folder.bytes);
    text_free(&built->names.source);
    text_free(&built->names.folder);
    text_free(&built->names.sources);
    text_free(&built->names.pairs);
    text_free(&built->warnings);
    text_free(&built->output);
    text_free(&built->command);
    text_free(&built->environment);
    text_free(&built->debugger);
    text_free(&built->toolchain);
    free(built);
}

/* ---- Debugging ------------------------------------------------------------------------------- */

#define NOT_FOUND 127 /* the exit status of env, if the program is missing */

static void add_shell_line(const build *built, const char *input_path, const char *output_path,
                           text *line)
{
    CLEANUP(text_free) text words = {0};
    WORDS_ADD(&words, "env");
    WORDS_FORMAT(&words, "OUTPUT_PATH=%s", output_path);
    WORDS_FORMAT(&words, "PERMGAME_INPUT=%s", input_path);
    words_add_list(&words, &built->environment);
    words_add_list(&words, &built->debugger);
    words_add_list(&words, &built->command);
    CLEANUP(free_pointer) const char **argv = words_array(&words);
    text_format(line, "ulimit -S -s %" PRIu64 "; exec ", built->stack / PG_KIB);
    text_add_command(line, argv);
}

pg_status debugger_start(const build *built, const text *input, pg_error *error)
{
    CLEANUP(text_free) text path = {0}, answers_path = {0}, answers = {0}, line = {0};
    text_format(&path, "%s/debugged-input", text_string(&built->names.folder));
    text_format(&answers_path, "%s/debugged-output", text_string(&built->names.folder));
    /* If our stdout is a file, opening it again would empty it. The answers then come last. */
    add_shell_line(built, path.bytes, isatty(STDOUT_FILENO) ? "/dev/stdout" : answers_path.bytes,
                   &line);
    PG_TRY(file_replace(path.bytes, input, error));
    /* Unlike a watched child, it gets the terminal, and Ctrl-C is left to it. */
    const int ended = system(line.bytes); // NOLINT(cert-env33-c)
    if (ended < 0 || (WIFEXITED(ended) && WEXITSTATUS(ended) == NOT_FOUND))
        return PG_FAIL(error, PG_SYSTEM, "cannot start %s: is it installed?",
                       built->debugger.bytes);
    if (file_read(answers_path.bytes, PG_GIB, &answers, NULL) != PG_OK)
        return PG_OK;
    return write_results(text_string(&answers), answers.size, error);
}
