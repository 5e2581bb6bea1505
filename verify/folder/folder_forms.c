#include "verify/folder/folder_forms.h"

#include <inttypes.h>
#include <stdlib.h>

#include "subject/build.h"
#include "subject/folder.h"
#include "support/deliver.h"
#include "text/table.h"
#include "verify/report/report_json.h"
#include "verify/report/report_text.h"

#define LEFT_OUT "left-out" /* in place of a verdict */
#define SHOWN_CASES 2
#define CSV_CASES 4 /* a longer input is in the file that the next cell names */
#define SHOWN_LEFT_OUT 20

/* "3 2 1", or a sequence as "2 1 / 3 2 1". Past `most` cases, only their number. */
static void add_failing_input(const report *r, size_t most, text *out)
{
    const size_t count = r->finding ? r->finding->shown.count : 0;
    if (count > most) {
        text_format(out, "%zu cases", count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        text_add(out, i > 0 ? " / " : "");
        text_add_perm(out, &r->finding->shown.cases[i]);
    }
}

static bool passes_as_function(const report *r)
{
    return r->verdict == VERDICT_PASS && report_is_of_function(r);
}

/*
 * Finds the most useful line of a failed build's message. Our own first line says only that the
 * build failed, and so does a linker's last line.
 */
static const char *telling_line(const char *words)
{
    const char *second = strchr(words, '\n');
    words = second && second[1] ? second + 1 : words;
    static const char *const signs[] = {"undefined reference", "multiple definition", "error"};
    const char *found = NULL;
    for (size_t i = 0; i < PG_COUNT(signs) && !found; i++)
        found = strcasestr(words, signs[i]);
    while (found && found > words && found[-1] != '\n')
        found--;
    return found ? found : words;
}

static table table_of_rows(const folder_report *f)
{
    table grid = TABLE_OF(1U << 1 | 1U << 2 | 1U << 6 | 1U << 7, "rank", "solution", "verdict",
                          "time", "memory", "cases", "smallest failing input", "cause");
    text cell = {0};
    for (const folder_row *row = f->rows; row < f->rows + f->count; row++) {
        const report *r = &row->report;
        table_add(&grid, row->rank ? format_count(row->rank).chars : "");
        table_add(&grid, row->path);
        table_format(&grid, "%s%s", verdict_name(r->verdict),
                     passes_as_function(r) ? " (function only)" : "");
        table_add(&grid, row->rank ? format_seconds(row->timed_seconds).chars : "-");
        table_add(&grid, r->tally.peak_memory ? pg_format_bytes(r->tally.peak_memory).chars : "-");
        table_add(&grid, format_count(tally_cases(&r->tally)).chars);
        add_failing_input(r, SHOWN_CASES, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, r->finding ? text_string(&r->finding->cause_id) : "");
    }
    text_free(&cell);
    return grid;
}

/* The first line of its message and how to see the rest, or with `verbose` all of it. */
static void add_details(const folder_row *row, bool verbose, text *out)
{
    const report *r = &row->report;
    if (r->verdict == VERDICT_PASS && r->warnings.size == 0 && !verbose)
        return;
    text_add(out, "\n");
    text_add_plain(out, row->path);
    text_add(out, verbose ? ":\n" : "\n");
    if (verbose) {
        report_coverage(r, false, out);
        text_format(out, "%s: ", verdict_name(r->verdict));
        report_outcome(r, out);
        return;
    }
    for (const char *warning = NULL; (warning = text_next_item(&r->warnings, warning));)
        text_format(out, "  Warning: %s\n", warning);
    const char *line = text_string(&r->message);
    const char *advice = strstr(line, ADVICE_ON_SEVERAL_FILES);
    if (r->verdict == VERDICT_BUILD_ERROR)
        line = telling_line(line);
    if (line[0])
        text_format(out, "  %.*s\n", (int)strcspn(line, "\n"), line);
    if (advice)
        text_add(out, "  " ADVICE_ON_SEVERAL_FILES "\n");
    if (!r->finding)
        return;
    if (r->finding->complaint.size > 0)
        text_format(out, "  Built with sanitizers, it %s\n", r->finding->complaint.bytes);
    if (r->finding->cause.size > 0)
        text_format(out, "  %s\n", r->finding->cause.bytes);
    growth_describe(r->finding->growth, "  ", out);
    if (r->remarks.size > 0)
        text_format(out, "  %s", r->remarks.bytes);
    if (r->finding->replay.size > 0)
        text_format(out, "  Replay: %s\n", r->finding->replay.bytes);
    if (r->finding->run_debugs)
        text_format(out, "  Debug:  %s\n", r->finding->run_line.bytes);
}

/* Moves on to the next entry that has this reason, and says whether there is one. */
static bool next_with_reason(const text *left_out, const char *reason, left_out_entry *entry)
{
    while (left_out_next(left_out, entry))
        if (strcmp(entry->reason, reason) == 0)
            return true;
    return false;
}

static void add_left_out_for(const text *left_out, const char *reason, size_t most, text *out)
{
    size_t count = 0;
    for (left_out_entry one = {0}; next_with_reason(left_out, reason, &one); count++) {
        if (count < most) {
            text_add(out, count == 0 ? "Left out: " : ", ");
            text_add_plain(out, one.path);
        }
    }
    if (count > most)
        text_format(out, " and %zu more", count - most);
    text_add(out, ": ");
    text_add_plain(out, reason);
    text_add(out, "\n");
}

void folder_left_out(const text *left_out, bool verbose, text *out)
{
    for (left_out_entry one = {0}; left_out_next(left_out, &one);) {
        left_out_entry first = {0};
        if (next_with_reason(left_out, one.reason, &first) && first.path == one.path)
            add_left_out_for(left_out, one.reason, verbose ? SIZE_MAX : SHOWN_LEFT_OUT, out);
    }
}

void folder_count_left_out(const text *left_out, const char *separator, text *out)
{
    size_t count = 0;
    for (left_out_entry one = {0}; left_out_next(left_out, &one);)
        count++;
    if (count > 0)
        text_format(out, "%s%zu left out", separator, count);
}

static void folder_table(const folder_report *f, bool verbose, text *out)
{
    table grid = table_of_rows(f);
    table_finish_plain(&grid, out);
    if (f->rows[0].rank)
        text_add(out, "Time is CPU time on the same full batches of random cases. Times too close "
                      "to tell apart\n"
                      "share a rank.\n");
    for (size_t i = 0; i < f->count; i++)
        add_details(&f->rows[i], verbose, out);
    text_add(out, f->left_out->size > 0 ? "\n" : "");
    folder_left_out(f->left_out, verbose, out);
    text_add(out, "\n");
}

static void folder_outcome(const folder_report *f, text *out)
{
    size_t passed = 0;
    size_t failed = 0;
    size_t functions = 0;
    for (size_t i = 0; i < f->count; i++) {
        passed += f->rows[i].report.verdict == VERDICT_PASS;
        functions += passes_as_function(&f->rows[i].report);
        failed += verdict_is_finding(f->rows[i].report.verdict);
    }
    text_format(out, "%zu of %zu solution%s passed", passed, f->count, plural(f->count));
    if (functions > 0)
        text_format(out, " (for %zu, " FUNCTION_ONLY ")", functions);
    if (failed > 0)
        text_format(out, ", %zu failed", failed);
    if (passed + failed < f->count)
        text_format(out, ", %zu got no verdict", f->count - passed - failed);
    folder_count_left_out(f->left_out, ", ", out);
    text_format(out, ", in %s\n", format_seconds(f->seconds).chars);
}

void folder_csv(const folder_report *f, text *out)
{
    table grid = TABLE_OF(1U << 1 | 1U << 2 | 1U << 6 | 1U << 7 | 1U << 8 | 1U << 9, "rank",
                          "solution", "verdict", "timed_seconds", "peak_memory_bytes", "cases",
                          "failing_input", "input_file", "note", "cause");
    text cell = {0};
    for (const folder_row *row = f->rows; row < f->rows + f->count; row++) {
        const report *r = &row->report;
        if (row->rank)
            text_format(&cell, "%u", row->rank);
        table_add_text(&grid, &cell);
        table_add(&grid, row->path);
        table_add(&grid, verdict_name(r->verdict));
        if (row->rank)
            text_format(&cell, "%.6f", row->timed_seconds);
        table_add_text(&grid, &cell);
        if (r->tally.peak_memory)
            text_format(&cell, "%" PRIu64, r->tally.peak_memory);
        table_add_text(&grid, &cell);
        table_format(&grid, "%" PRIu64, tally_cases(&r->tally));
        add_failing_input(r, CSV_CASES, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, r->finding ? text_string(&r->finding->path) : "");
        table_add(&grid, report_is_of_function(r) ? FUNCTION_ONLY : "");
        table_add(&grid, r->finding ? text_string(&r->finding->cause_id) : "");
    }
    for (left_out_entry one = {0}; f->left_out && left_out_next(f->left_out, &one);) {
        const char *const cells[] = {"", one.path, LEFT_OUT, "", "", "", "", "", one.reason, ""};
        for (size_t i = 0; i < PG_COUNT(cells); i++)
            table_add(&grid, cells[i]);
    }
    text_free(&cell);
    table_finish_csv(&grid, out);
}

static json_t *name_json(const char *path)
{
    return string_of_bytes(path, strlen(path));
}

static json_t *row_json(const folder_row *row)
{
    json_t *json = report_document(&row->report);
    json_t *program = json_object_get(json, "program");
    json_object_set_new(program, "timed_seconds",
                        row->rank ? json_real(row->timed_seconds) : json_null());
    json_object_set_new(json, "name", name_json(row->path));
    json_object_set_new(json, "rank", row->rank ? json_integer(row->rank) : json_null());
    return json;
}

static void folder_json(const folder_report *f, text *out)
{
    json_t *solutions = json_array();
    for (size_t i = 0; i < f->count; i++)
        json_array_append_new(solutions, row_json(&f->rows[i]));
    json_t *left_out = json_array();
    for (left_out_entry one = {0}; left_out_next(f->left_out, &one);)
        json_array_append_new(left_out, json_pack("{s:o, s:o}", "name", name_json(one.path),
                                                  "reason", name_json(one.reason)));
    json_t *json = json_pack("{s:i, s:s, s:s, s:s, s:f, s:o, s:o}", "format", REPORT_FORMAT,
                             "command", f->rows[0].report.command, "version", pg_version(),
                             "verdict", verdict_name(f->verdict), "seconds", f->seconds,
                             "solutions", solutions, "left_out", left_out);
    write_json(json, out);
    json_decref(json);
}

static void folder_junit(const folder_report *f, text *out)
{
    junit_suite suite = {0};
    for (size_t i = 0; i < f->count; i++)
        report_add_junit_case(&f->rows[i].report, &suite);
    for (left_out_entry one = {0}; left_out_next(f->left_out, &one);)
        junit_add(&suite, &(junit_case){one.path, JUNIT_SKIPPED, LEFT_OUT, one.reason, ""});
    junit_finish(&suite, "permgame", out);
}

static void folder_markdown(const folder_report *f, text *out)
{
    text_format(out, "**%s:** ", verdict_name(f->verdict));
    folder_outcome(f, out);
    text_add(out, "\n");
    table grid = table_of_rows(f);
    table_finish_markdown(&grid, out);
    text_add(out, "\n");
    for (left_out_entry one = {0}; left_out_next(f->left_out, &one);) {
        text_add(out, "Left out: ");
        text_add_markdown(out, one.path);
        text_add(out, ": ");
        text_add_markdown(out, one.reason);
        text_add(out, "\n\n");
    }
    for (const folder_row *row = f->rows; row < f->rows + f->count; row++) {
        if (row->report.verdict == VERDICT_PASS && row->report.warnings.size == 0)
            continue;
        text_add(out, "### ");
        text_add_markdown(out, row->path);
        text_add(out, "\n\n");
        report_markdown(&row->report, out);
    }
}

int folder_finish(const folder_report *f, const request *asked)
{
    text summary = {0};
    folder_table(f, asked->verbose, &summary);
    add_verdict(f->verdict, &summary);
    folder_outcome(f, &summary);
    output files[] = {{asked->json}, {asked->junit}, {asked->csv}, {asked->markdown}};
    if (asked->json) /* for many solutions it is large */
        folder_json(f, &files[0].content);
    folder_junit(f, &files[1].content);
    folder_csv(f, &files[2].content);
    folder_markdown(f, &files[3].content);
    return deliver(&summary, files, PG_COUNT(files), verdict_exit_code(f->verdict));
}
