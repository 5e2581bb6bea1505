/* permgame report. */
#include <string.h>

#include "commands.h"
#include "report/page.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"

static pg_status write_page(const char *const *paths, text *out, pg_error *error)
{
    page_begin(out);
    for (; *paths; paths++) {
        json_t *document;
        PG_TRY(document_load(*paths, &document, error));
        const char *slash = strrchr(*paths, '/');
        const pg_status status = page_add(document, slash ? slash + 1 : *paths, out, error);
        json_decref(document);
        if (status != PG_OK) {
            error_in_file(error, *paths);
            return status;
        }
    }
    page_end(out);
    return PG_OK;
}

static pg_status write_chart(const command_line *line, text *out, pg_error *error)
{
    if (line->operand_count > 1)
        return PG_FAIL(error, PG_BAD_INPUT, "found %zu files, expected one for a chart",
                       line->operand_count);
    results all;
    pg_status status = results_load(line->operands[0], &all, error);
    if (status == PG_OK && !write_main_chart(&all, out)) {
        status = PG_FAIL(error, PG_BAD_INPUT, "expected benchmarks named solve/SOLVER/FAMILY/N");
        error_in_file(error, line->operands[0]);
    }
    results_free(&all);
    return status;
}

static pg_status report(const char *output, const command_line *line, text *out, pg_error *error)
{
    if (line->operand_count == 0 || !output)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected RESULT.json... -o PAGE.html; see 'permgame report --help'");
    const char *extension = strrchr(output, '.');
    if (extension && strcmp(extension, ".json") == 0) /* most likely one of the inputs */
        return PG_FAIL(error, PG_BAD_INPUT, "-o: found a .json file, expected .html or .svg");
    PG_TRY(file_check_writable(output, error));
    if (extension && strcmp(extension, ".svg") == 0)
        PG_TRY(write_chart(line, out, error));
    else
        PG_TRY(write_page(line->operands, out, error));
    return file_replace(output, out, error);
}

static int run(void *output, const command_line *line)
{
    text out = {0};
    pg_error error;
    const pg_status status = report(*(const char **)output, line, &out, &error);
    text_free(&out);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int report_command(const char *const *argv)
{
    const char *output = NULL;
    const option options[] = {
        {"output", "FILE", parse_string, &output,
         "the page; a name that ends in .svg gets only bench's chart of time against n", 'o'},
        {0},
    };
    const command_syntax syntax = {
        "report RESULT.json... -o PAGE.html",
        "Makes one HTML page, which works offline, from the JSON of bench\n"
        "(--benchmark_out), compare (--json) and census (--json).\n",
        {options},
        SIZE_MAX};
    return command_run(&syntax, argv, run, &output);
}
