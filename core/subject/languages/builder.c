#include "subject/languages/builder.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "process/temporary.h"
#include "subject/error_line.h"
#include "support/embedded.h"
#include "support/files.h"

#define TOOL_SECONDS 120 /* of CPU time, and of waiting */
#define TOOL_MEMORY (8 * PG_GIB)
#define MEMORY_WITHOUT_LIMIT (4 * PG_GIB)
#define TRIAL_SECONDS 10 /* at least */
#define ERROR_LINES 60

extern const embedded_file driver_files[];

/* ---- Files in the build's folder ---------------------------------------------------------- */

void builder_add_path(const builder *b, text *list, const char *name)
{
    WORDS_FORMAT(list, "%s/%s", text_string(&b->built->names.folder), name);
}

static pg_status write_file(const builder *b, const char *name, const text *content,
                            pg_error *error)
{
    CLEANUP(text_free) text path = {0};
    builder_add_path(b, &path, name);
    char *slash = strrchr(path.bytes, '/');
    *slash = '\0';
    PG_TRY(directory_create(path.bytes, error));
    *slash = '/';
    return file_replace(path.bytes, content, error);
}

pg_status builder_write_copy(builder *b, const source_file *file, const char *name,
                             const text *content, pg_error *error)
{
    build_names_add(&b->built->names, name, text_string(&file->name));
    CLEANUP(text_free) text path = {0};
    text_format(&path, COPIES_FOLDER "/%s", name);
    return write_file(b, path.bytes, content, error);
}

const char *driver_text(const char *name)
{
    const embedded_file *file = driver_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->bytes;
}

pg_status builder_write(const builder *b, const char *name, const char *content, pg_error *error)
{
    return write_file(b, name, &(text){(char *)content, strlen(content)}, error);
}

pg_status builder_write_driver(const builder *b, const char *name, pg_error *error)
{
    return builder_write(b, name, driver_text(name), error);
}

/* ---- Sources ------------------------------------------------------------------------------ */

#define PACKAGE "^\\s*(@file:[^\n]*\\s*)*package\\s+"
#define PACKAGE_NAME "[^;[:space:]]+"
#define IMPORTS "^(\\s*(package|import|using)\\s[^;\n]*;?)*"

bool builder_takes(const builder *b, const source_file *file)
{
    return file == b->main || !(file->has_main || (file->has_function && b->main->has_function));
}

static bool has_function_outside_braces(const source_file *file)
{
    const char *code = text_string(&file->code);
    const size_t end = source_match_end(code, file->language->syntax->function);
    int depth = 0;
    for (size_t i = 0; i + 1 < end; i++)
        depth += (code[i] == '{') - (code[i] == '}');
    return end > 0 && depth == 0;
}

void builder_complete_function(builder *b)
{
    source_file *file = b->main;
    const language *row = file->language;
    if (row->wrapper && has_function_outside_braces(file)) {
        source_insert(file, source_match_end(file->code.bytes, IMPORTS), row->wrapper);
        source_insert(file, file->code.size, "\n}\n");
    }
    const size_t offset = source_match_end(file->code.bytes, PACKAGE PACKAGE_NAME "( *;)?");
    source_insert(file, offset, row->imports);
    if (offset > 0 && file->code.bytes[offset - 1] != ';')
        source_insert(file, offset, ";");
}

void builder_add_package(const source_file *file, text *out)
{
    const char *code = text_string(&file->code);
    const size_t start = source_match_end(code, PACKAGE);
    const size_t end = source_match_end(code, PACKAGE PACKAGE_NAME);
    if (end > start)
        text_format(out, "%.*s.", (int)(end - start), code + start);
}

/* ---- Messages ----------------------------------------------------------------------------- */

/* The first mistakes are the ones that matter, and C++ can follow them with thousands of lines. */
static void add_tool_words(text *errors, const text *words)
{
    size_t lines = 0;
    for (const char *line = text_string(words); *line; lines++) {
        if (lines < ERROR_LINES)
            add_tool_line(errors, line);
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    if (lines > ERROR_LINES)
        text_format(errors, "(and %zu more line%s)\n", lines - ERROR_LINES,
                    plural(lines - ERROR_LINES));
}

pg_status builder_refuse(builder *b, const char *reason)
{
    if (b->errors.size == 0)
        text_format(&b->errors, "%s\n", reason);
    return PG_BAD_INPUT;
}

pg_status builder_fail(builder *b, const char *what, pg_error *error)
{
    CLEANUP(text_free) text cause = {0};
    error_line_add_all(&b->run, &cause);
    if (cause.size == 0)
        process_describe(&b->run, &cause);
    pg_error_set(error, PG_SYSTEM, 0, "%s: %.300s", what, text_string(&cause));
    return PG_SYSTEM;
}

void builder_describe(builder *b, const text *flags)
{
    text *toolchain = &b->built->toolchain;
    text_clear(toolchain);
    text_add(toolchain, text_string(&b->version));
    for (const char *flag = NULL; (flag = text_next_item(flags, flag));) {
        text_add(toolchain, flag == flags->bytes ? ": " : " ");
        text_add_printable(toolchain, flag, strlen(flag));
    }
}

/* ---- Running ------------------------------------------------------------------------------ */

text *builder_start(builder *b)
{
    text_clear(&b->command);
    words_add_list(&b->command, &b->tool);
    return &b->command;
}

static pg_status run(builder *b, process_request request, const text *variables, pg_error *error)
{
    CLEANUP(free_pointer) const char **argv = words_array(&b->command);
    CLEANUP(free_pointer) const char **environment = words_array(variables);
    request.argv = argv;
    request.environment = environment;
    const pg_status status = process_run(&request, &b->run, error);
    PG_TRY(status == PG_BAD_INPUT ? PG_SYSTEM
                                  : status); /* a missing tool is no fault of the file */
    build_names_restore(&b->built->names, &b->run.stderr_text);
    return PG_OK;
}

pg_status builder_run(builder *b, const char *directory, pg_error *error)
{
    const process_request request = {.limits = {TOOL_SECONDS, TOOL_SECONDS, TOOL_MEMORY},
                                     .directory = directory};
    PG_TRY(run(b, request, &b->environment, error));
    if (process_succeeded(&b->run))
        return PG_OK;
    PG_TRY(temporary_check_space(error));
    if (tells_of_shortage(text_string(&b->run.stderr_text)))
        return builder_fail(b, "the toolchain ran out of disk space, memory or open files", error);
    if (b->run.end != PROCESS_EXITED && b->run.end != PROCESS_OUTPUT_LIMIT) {
        text_clear(&b->run.stderr_text);
        text_clear(&b->run.output);
        return builder_fail(b, "the toolchain did not finish", error);
    }
    if (b->errors.size == 0) {
        build_names_restore(&b->built->names, &b->run.output);
        add_tool_words(&b->errors, &b->run.stderr_text);
        add_tool_words(&b->errors, &b->run.output);
    }
    return builder_refuse(b, "the toolchain failed, and did not say why");
}

pg_status builder_use(builder *b, const language *row, pg_error *error)
{
    b->built->language = row;
    text_clear(&b->tool);
    text_clear(&b->flags);
    text_clear(&b->version);
    WORDS_ADD(&b->tool, b->options->tool);
    if (!b->options->tool)
        PG_TRY(words_add_tool(&b->tool, b->options->variant, row->tool_variable, row->tool, error));
    if (row->flags_variable)
        PG_TRY(words_add_variable(&b->flags, b->options->variant, row->flags_variable, error));
    PG_TRY(template_expand(b, row->build_environment, &b->environment, error));
    words_add_list(&b->environment, b->options->variant);
    WORDS_ADD(builder_start(b), row->version_option);
    pg_status status = builder_run(b, NULL, error);
    text_clear(&b->errors);
    if (status == PG_BAD_INPUT)
        status = builder_fail(b, text_string(&b->tool), error);
    const bool lacks_tool = status == PG_SYSTEM && error && !tells_of_shortage(error->message);
    if (lacks_tool && words_find_variable(b->options->variant, row->tool_variable))
        pg_error_prefix(error, "the variant's %s: ", row->tool_variable);
    else if (lacks_tool)
        pg_error_prefix(error, "%s needs %s (install %s), or another named in %s: ", row->name,
                        row->tool, row->package, row->tool_variable);
    PG_TRY(status);

    const char *version = text_string(b->run.output.size ? &b->run.output : &b->run.stderr_text);
    if (isdigit((unsigned char)version[0]))
        text_format(&b->version, "%s ", row->tool);
    text_add_printable(&b->version, version, strcspn(version, "\r\n"));
    builder_describe(b, &(text){0});
    return PG_OK;
}

uint64_t builder_memory(const builder *b)
{
    return b->options->limits.memory > 0 ? b->options->limits.memory : MEMORY_WITHOUT_LIMIT;
}

pg_status builder_try(builder *b, const char *input, pg_error *error)
{
    /* Whether the program keeps to its limits is for its real runs to show. */
    const process_limits limits = {.cpu_seconds =
                                       fmax(b->options->limits.cpu_seconds, TRIAL_SECONDS),
                                   .memory = 2 * builder_memory(b) + PG_GIB,
                                   .stack = b->built->stack};
    const process_request request = {
        .input = input, .input_size = strlen(input), .limits = limits, .private_directory = true};
    return run(b, request, &b->built->environment, error);
}
