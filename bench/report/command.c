/* permgame report. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "report/benchmarks.h"
#include "report/page.h"
#include "subject/folder.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"

static pg_status write_page(const command_line *line, text *out, pg_error *error)
{
    CLEANUP(free_pointer) page_input *inputs = allocate(line->operand_count, sizeof *inputs);
    for (size_t i = 0; i < line->operand_count; i++)
        inputs[i].name = line->operands[i];
    CLEANUP(document_free) document page = {0};
    PG_TRY(page_describe(inputs, line->operand_count, &page, error));
    document_write_page(&page, out);
    return PG_OK;
}

static pg_status write_chart(const command_line *line, text *out, pg_error *error)
{
    if (line->operand_count > 1)
        return PG_FAIL(error, PG_BAD_INPUT, "found %zu files, expected one for a chart",
                       line->operand_count);
    CLEANUP(results_free) results all = {0};
    PG_TRY(results_load(line->operands[0], &all, error));
    if (benchmarks_write_svg(&all, out))
        return PG_OK;
    pg_error_set(error, PG_BAD_INPUT, 0, "expected benchmarks named solve/SOLVER/FAMILY/N");
    error_in_file(error, line->operands[0]);
    return PG_BAD_INPUT;
}

static pg_status report(const char *path, const command_line *line, text *out, pg_error *error)
{
    if (line->operand_count == 0 || !path)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected RESULT.json... -o PAGE.html; see 'permgame report --help'");
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".json") == 0) /* most likely meant as an input */
        return PG_FAIL(error, PG_BAD_INPUT, "-o: found a .json file, expected .html or .svg");
    PG_TRY(outputs_check(&path, 1, line->operands, error));
    if (extension && strcmp(extension, ".svg") == 0)
        PG_TRY(write_chart(line, out, error));
    else
        PG_TRY(write_page(line, out, error));
    if (extension && !strchr(extension, '/') && strcmp(extension, ".svg") != 0 &&
        strncasecmp(extension, ".htm", 4) != 0)
        say("warning: %s holds HTML, whatever its name; for Markdown, give --markdown to the "
            "command that makes the result",
            path);
    return file_replace(path, out, error);
}

static int run(void *path, const command_line *line)
{
    CLEANUP(text_free) text out = {0};
    pg_error error;
    const pg_status status = report(*(const char **)path, line, &out, &error);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int report_command(const char *const *argv)
{
    const char *path = NULL;
    const option options[] = {
        {"output", "FILE", parse_string, &path,
         "the page; a name that ends in .svg gets only bench's chart of time against n", 'o'},
        {0},
    };
    const command_syntax syntax = {
        "report RESULT.json... -o PAGE.html",
        "Makes one HTML page, which works offline, from the --json of check, fuzz, verify,\n"
        "merge, census and compare, and the --benchmark_out of bench. Benchmarks of several\n"
        "commits get a history.\n",
        {options},
        SIZE_MAX,
        .examples = {"report check.json bench.json -o report.html"}};
    return command_run(&syntax, argv, run, &path);
}
