#include "subject/languages/builder.h"

#include <errno.h>
#include <stdlib.h>

#include "process/temporary.h"
#include "subject/error_line.h"
#include "support/embedded.h"
#include "support/files.h"

#define TOOL_SECONDS 120 /* of CPU time, and of waiting */
#define TOOL_MEMORY (8 * PG_GIB)
#define MEMORY_WITHOUT_LIMIT (4 * PG_GIB)
#define ERROR_LINES 60
#define ERROR_LINE_SIZE 400

extern const embedded_file driver_files[];

/* ---- Files in the build's folder ---------------------------------------------------------- */

void builder_add_path(const builder *b, text *list, const char *name)
{
    WORDS_FORMAT(list, "%s/%s", text_string(&b->built->names.folder), name);
}

static pg_status write_file(const builder *b, const char *name, const text *content,
                            pg_error *error)
{
    text path = {0};
    builder_add_path(b, &path, name);
    char *slash = strrchr(path.bytes, '/');
    *slash = '\0';
    pg_status status = directory_create(path.bytes, error);
    *slash = '/';
    if (status == PG_OK)
        status = file_replace(path.bytes, content, error);
    text_free(&path);
    return status;
}

pg_status builder_write_copy(builder *b, const char *name, const text *content, pg_error *error)
{
    text_clear(&b->built->names.copy);
    text_add(&b->built->names.copy, name);
    return write_file(b, name, content, error);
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

/* ---- Messages ----------------------------------------------------------------------------- */

/* The first mistakes are the ones that matter, and C++ can follow them with thousands of lines. */
static void add_tool_words(text *errors, text *words)
{
    size_t lines = 0;
    for (char *line = words->bytes; line && *line; lines++) {
        const size_t size = strcspn(line, "\n"), visible = strcspn(line, "\r\n");
        for (char *tab = line; (tab = memchr(tab, '\t', (size_t)(line + size - tab)));)
            *tab = ' ';
        if (lines < ERROR_LINES) {
            text_add_printable(errors, line, visible < ERROR_LINE_SIZE ? visible : ERROR_LINE_SIZE);
            text_add(errors, visible > ERROR_LINE_SIZE ? "...\n" : "\n");
        }
        line += size + (line[size] == '\n');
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
    text cause = {0};
    error_line_add_all(&b->run, &cause);
    if (cause.size == 0)
        process_describe(&b->run, &cause);
    pg_error_set(error, PG_SYSTEM, 0, "%s: %.300s", what, text_string(&cause));
    text_free(&cause);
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
    const char **argv = words_array(&b->command), **environment = words_array(variables);
    request.argv = argv;
    request.environment = environment;
    const pg_status status = process_run(&request, &b->run, error);
    free(argv);
    free(environment);
    PG_TRY(status == PG_BAD_INPUT ? PG_SYSTEM
                                  : status); /* a missing tool is no fault of the file */
    build_names_restore(&b->built->names, &b->run.stderr_text);
    return PG_OK;
}

/* A tool that ran out of room removes what it had written, so only its words show the cause. */
static bool tells_of_shortage(const text *words)
{
    for (int code = 1; code <= EDQUOT; code++)
        if (is_shortage(code) && strstr(text_string(words), strerror(code)))
            return true;
    return false;
}

pg_status builder_run(builder *b, const char *directory, pg_error *error)
{
    const process_request request = {.limits = {TOOL_SECONDS, TOOL_SECONDS, TOOL_MEMORY},
                                     .directory = directory};
    PG_TRY(run(b, request, &b->environment, error));
    if (process_succeeded(&b->run))
        return PG_OK;
    PG_TRY(temporary_check_space(error));
    if (tells_of_shortage(&b->run.stderr_text))
        return builder_fail(b, "the toolchain ran out of disk space, memory or open files", error);
    if (b->run.end != PROCESS_EXITED && b->run.end != PROCESS_OUTPUT_LIMIT) {
        text_clear(&b->run.stderr_text);
        text_clear(&b->run.output);
        return builder_fail(b, "the toolchain did not finish", error);
    }
    if (b->errors.size == 0)
        add_tool_words(&b->errors, &b->run.stderr_text);
    return builder_refuse(b, "the toolchain failed, and did not say why");
}

uint64_t builder_memory(const builder *b)
{
    return b->options->limits.memory > 0 ? b->options->limits.memory : MEMORY_WITHOUT_LIMIT;
}

pg_status builder_try(builder *b, const char *input, pg_error *error)
{
    /* Whether the program keeps to its limits is for its real runs to show. */
    const process_limits limits = {.cpu_seconds = 2 * b->options->limits.cpu_seconds + 10,
                                   .memory = 2 * builder_memory(b) + PG_GIB,
                                   .stack = b->built->stack};
    const process_request request = {
        .input = input, .input_size = strlen(input), .limits = limits, .private_directory = true};
    return run(b, request, &b->built->environment, error);
}
