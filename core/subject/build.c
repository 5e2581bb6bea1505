#include "subject/build.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/temporary.h"
#include "subject/error_line.h"
#include "subject/folder.h"
#include "subject/languages/builder.h"
#include "support/files.h"
#include "support/messages.h"

#define SMALLEST_STACK (8 * PG_MIB)
#define LARGEST_STACK PG_GIB /* the most that the JVM and AddressSanitizer allow for */

/* How a driver says that it cannot do its job: with this status, and a last line on stderr. */
#define NO_VERDICT_STATUS 86
#define DRIVER_SAYS "permgame: "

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

/* If one of our names starts at `path`, returns the user's, and moves *rest past ours. */
static const char *find_users_name(const build_names *names, const char *package, const char *path,
                                   const char **rest)
{
    const char *users = NULL, *found = NULL;
    for (const char *ours; (ours = text_next_item(&names->pairs, users));) {
        users = text_next_item(&names->pairs, ours);
        const char *end = after(ours, package) ? after(path, after(ours, package)) : NULL;
        if (!end || isalnum((unsigned char)*end))
            continue;
        if (found && strcmp(found, users) != 0)
            return NULL; /* it could be either */
        found = users;
        *rest = end;
    }
    return found;
}

/* The working directories of the runs lie beside the folder of the build. */
static const char *skip_working_directory(const build_names *names, const char *path)
{
    const char *folder = text_string(&names->folder);
    const size_t parent = (size_t)(basename(folder) - folder);
    if (parent == 0 || strncmp(path, folder, parent) != 0)
        return path;
    return skip(path + parent + source_word_size(path + parent), "/");
}

/* A JVM gives no folder, but a package: it is "a.b." in a.b.Game.f(Game.java:3). */
static void add_package_of_frame(const char *word, size_t size, text *package)
{
    text_clear(package);
    if (size == 0 || word[size - 1] != '(')
        return;
    for (int dots = 0; size > 0 && (word[size - 1] != '.' || ++dots < 2);)
        size--;
    text_add_bytes(package, word, size);
}

void build_names_restore(const build_names *names, text *output)
{
    if (output->size == 0)
        return;
    text shown = {0};
    CLEANUP(text_free) text package = {0};
    for (const char *at = output->bytes, *end = at + output->size; at < end;) {
        const char *inside = names->folder.size > 0 ? after(at, names->folder.bytes) : NULL, *rest;
        if (inside && *inside == '/')
            at = skip(inside + 1, COPIES_FOLDER "/");
        const char *users = find_users_name(names, text_string(&package), skip(at, "./"), &rest);
        if (!users)
            users = find_users_name(names, "", skip_working_directory(names, at), &rest);
        if (users) {
            text_add(&shown, users);
            at = rest;
        }
        const size_t word = strcspn(at, BEFORE_A_PATH), size = word + (at + word < end);
        text_add_bytes(&shown, at, size);
        add_package_of_frame(at, size, &package);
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

static bool variant_names_tool(const builder *b, const language *row)
{
    const text *variant = b->options->variant;
    return words_find_variable(variant, row->tool_variable) ||
           (row->runner_variable && words_find_variable(variant, row->runner_variable));
}

/* The source decides between Python 2 and 3, and a variant may name the other's interpreter. */
static pg_status check_tool_of_variant(const builder *b, pg_error *error)
{
    const language *used = b->built->language, *row;
    for (size_t i = 0; !variant_names_tool(b, used) && (row = language_at(i)); i++)
        if (row->syntax == used->syntax && !row->sanitizable && variant_names_tool(b, row))
            return PG_FAIL(error, PG_SYSTEM,
                           "this is %s, whose tool is named in %s, and the variant is for %s",
                           used->name, used->tool_variable, row->name);
    return PG_OK;
}

/* If the stand-in is missing too, we keep the first message, which names both toolchains. */
static pg_status find_tool(builder *b, const language *row, pg_error *error)
{
    if (variant_names_tool(b, row))
        return builder_use(b, row, error);
    if (row->stand_in && variant_names_tool(b, language_named(row->stand_in)))
        return builder_use(b, language_named(row->stand_in), error);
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

static pg_status run_steps(builder *b, pg_error *error)
{
    const language *row = b->main->language;
    PG_TRY(prepare_folder(b, error));
    PG_TRY(find_tool(b, row, error));
    PG_TRY(template_expand(b, row->purpose_flags[b->options->purpose], &b->flags, error));
    if (b->built->driven && !source_find_word(text_string(&b->main->code), JUDGE_FUNCTION) &&
        !b->main->has_function)
        return builder_refuse(b, "found no function named " JUDGE_FUNCTION);
    if (b->built->driven && row->imports)
        builder_complete_function(b);
    PG_TRY(row->own_steps ? row->own_steps(b, error) : build_by_templates(b, error));
    PG_TRY(check_tool_of_variant(b, error));
    if (b->options->purpose != BUILD_TO_DEBUG)
        return PG_OK;
    return template_expand(b, b->built->language->debugger, &b->built->debugger, error);
}

static pg_status read_sources(builder *b, const char *path, pg_error *error)
{
    const build_options *options = b->options;
    PG_TRY(source_set_read(path, options->members, options->entry, &b->sources, error));
    b->main = b->sources.files;
    const language *row = b->main->language;
    if (options->sanitized && !row->sanitizable)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: only C and C++ are built with sanitizers", path);
    if (options->purpose == BUILD_TO_DEBUG && !row->debugger)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: --debug is for C, C++, Rust and Python, and this is %s", path,
                       row->name);
    build *built = b->built;
    built->driven = b->sources.driven && !options->shared_object;
    built->has_function = b->sources.has_function && row->has_driver;
    words_add_list(&built->warnings, &b->sources.warnings);
    text_clear(&built->names.source);
    text_add(&built->names.source, b->main->name.bytes);
    return PG_OK;
}

static pg_status build_sources(builder *b, const char *path, pg_error *error)
{
    pg_status status = read_sources(b, path, error);
    if (status == PG_OK)
        status = run_steps(b, error);
    if (status == PG_SYSTEM)
        pg_error_prefix(error, "%s: ", path);
    if (status != PG_BAD_INPUT || b->errors.size == 0)
        return status;
    if (b->built->has_function && b->main->role == ROLE_PROGRAM && !b->built->driven &&
        !b->main->language->is_script)
        text_add(&b->errors, "It has code to read input, so it was built as a whole program. To "
                             "check its function alone, give --entry function.\n");
    return PG_FAIL(error, PG_BAD_INPUT, "%s does not build",
                   strcmp(path, ".") == 0 ? "the solution" : path);
}

static pg_status use_built_file(builder *b, pg_error *error)
{
    build *built = b->built;
    const build_options *asked = b->options;
    const char *needs_source = asked->sanitized                   ? "the sanitizers"
                               : asked->entry == ENTRY_FUNCTION   ? "--entry function"
                               : asked->purpose == BUILD_TO_DEBUG ? "--debug"
                                                                  : NULL;
    const bool is_library = is_shared_object(built->names.source.bytes);
    if (needs_source)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: found %s, expected a source file for %s",
                       built->names.source.bytes, is_library ? "a shared library" : "an executable",
                       needs_source);
    if (is_library) {
        PG_TRY(prepare_folder(b, error));
        return build_loader(b, error);
    }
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
    text_free(&b->objects);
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
    words_add_list(&b->built->environment, options->variant);
    b->built->stack = build_stack_size(options);
    b->built->max_n = PG_MAX_N;
    return is_folder(path) ? PG_OK : solution_check_path(path, error);
}

pg_status build_empty(const build *like, const build_options *options, build **built,
                      pg_error *error)
{
    const language *row = like->language;
    const build_options plain = {options->limits, .variant = options->variant,
                                 .sanitized = options->sanitized,
                                 .final_flags = options->final_flags};
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/Empty%s", text_string(&like->names.folder), row->extensions[0]);
    *built = NULL;
    PG_TRY(file_replace(path.bytes, &(text){(char *)row->empty, strlen(row->empty)}, error));
    builder b;
    pg_status status = start(&b, path.bytes, &plain, error);
    if (status == PG_OK)
        status = build_sources(&b, path.bytes, error);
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

pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error)
{
    builder b;
    pg_status status = start(&b, path, options, error);
    if (status == PG_OK && (language_of(path) || is_folder(path)))
        status = build_sources(&b, path, error);
    else if (status == PG_OK)
        status = use_built_file(&b, error);
    return finish(&b, assign_blame(&b, status, error), built, errors, error);
}

const language *build_language(const char *path, const text *members, solution_entry entry)
{
    if (!is_folder(path))
        return language_of(path);
    CLEANUP(source_set_free) source_set sources = {0};
    const bool known = source_set_read(path, members, entry, &sources, NULL) == PG_OK;
    return known ? sources.files->language : NULL;
}

pg_status plugin_check_fields(unsigned long version, bool all_set, pg_error *error)
{
    if (version != PG_PLUGIN_VERSION)
        return PG_FAIL(error, PG_BAD_INPUT, "found a plug-in of version %lu, expected version %d",
                       version, PG_PLUGIN_VERSION);
    return all_set ? PG_OK
                   : PG_FAIL(error, PG_BAD_INPUT,
                             "expected " PLUGIN_SYMBOL " to set name, max_n and solve");
}

pg_status build_check_driver(const build *built, const process_result *run, pg_error *error)
{
    if (!built->driven || run->end != PROCESS_EXITED || run->code != NO_VERDICT_STATUS)
        return PG_OK;
    CLEANUP(text_free) text line = {0};
    error_line_add_last(&run->stderr_text, &line);
    const char *reason = after(text_string(&line), DRIVER_SAYS);
    return reason ? PG_FAIL(error, PG_SYSTEM, "%s: %s", built->names.source.bytes, reason) : PG_OK;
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
    text_free(&built->crash_hint);
    text_free(&built->layout.links);
    text_free(&built->layout.start);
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
    CLEANUP(text_free) text directory = {0}, start = {0};
    PG_TRY(process_make_directory(&built->layout, &directory, &start, error));
    text_add(&line, "cd ");
    text_add_shell_word(&line, start.bytes);
    text_add(&line, " || exit; ");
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
