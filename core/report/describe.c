/* The document of several solutions, the choice between that and one run's, and JUnit and CSV. */
#include <inttypes.h>

#include "process/words.h"
#include "report/parts.h"
#include "subject/variant.h"
#include "text/junit.h"

#define LEFT_OUT "left-out" /* in place of a verdict */
#define SHOWN_CASES 2
#define CSV_CASES 4 /* a longer input is in the file that the next cell names */
#define SHOWN_LEFT_OUT 20

/* "a.c:12", or nothing. */
static void add_location(const json_t *run, text *out)
{
    const json_t *found = json_object_get(run, "finding");
    const json_t *place = json_object_get(json_is_object(found) ? found : run, "location");
    if (json_is_object(place))
        text_format(out, "%s:%" PRIu64, member_string(place, "file"), count_in(place, "line"));
}

static const char *cause_id(const json_t *found)
{
    return member_string(json_object_get(found, "cause"), "id");
}

/* ---- Several solutions -------------------------------------------------------------------- */

static void add_row(const json_t *run, bool timed, table *grid)
{
    const json_t *program = json_object_get(run, "program");
    const json_t *found = json_object_get(run, "finding");
    const uint64_t rank = count_in(run, "rank"), memory = count_in(program, "peak_memory_bytes");
    const bool passes = run_outcome(run) == OUTCOME_GOOD;
    if (timed)
        table_add(grid, rank ? format_count(rank).chars : "");
    table_add(grid, member_string(run, "name"));
    table_format(grid, "%s%s", member_string(run, "verdict"),
                 !passes                      ? ""
                 : is_function_only(run)      ? " (function only)"
                 : has_items(run, "warnings") ? " (with a warning)"
                                              : "");
    table_mark(grid, passes && has_items(run, "warnings") ? OUTCOME_UNSURE : run_outcome(run));
    if (timed) {
        table_add(grid, rank ? format_seconds(member_number(program, "timed_seconds")).chars : "-");
        table_add(grid, memory ? pg_format_bytes(memory).chars : "-");
    }
    table_add(grid, format_count(count_in(run, "cases")).chars);
    CLEANUP(text_free) text cell = {0};
    finding_write_input(found, SHOWN_CASES, &cell);
    table_add_text(grid, &cell);
    add_location(run, &cell);
    text_format(&cell, "%s%s", cell.size > 0 && cause_id(found)[0] ? ", " : "", cause_id(found));
    table_add_text(grid, &cell);
}

/* `fuzz` measures neither time nor memory. */
static void add_table(const json_t *solutions, bool timed, document *doc)
{
    table grid =
        timed ? TABLE_OF(1U << 1 | 1U << 2 | 1U << 6 | 1U << 7, "rank", "solution", "verdict",
                         "time", "memory", "cases", "smallest failing input", "cause")
              : TABLE_OF(~(1U << 2), "solution", "verdict", "cases", "smallest failing input",
                         "cause");
    grid.links = 1U << timed;
    for (size_t i = 0; i < json_array_size(solutions); i++)
        add_row(json_array_get(solutions, i), timed, &grid);
    document_table(doc, &grid);
    if (count_in(json_array_get(solutions, 0), "rank") > 0)
        document_sentence(doc, "Time is CPU time on the same full batches of random cases. Times "
                               "too close to tell apart share a rank.");
}

static bool has_nothing_to_tell(const json_t *run)
{
    return run_outcome(run) == OUTCOME_GOOD && !has_items(run, "warnings") &&
           !json_object_get(json_object_get(run, "fuzz"), "coverage");
}

static void add_sections(const json_t *solutions, document *doc)
{
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *run = json_array_get(solutions, i);
        doc->detail = run_outcome(run) == OUTCOME_GOOD ? DETAIL_NORMAL : DETAIL_QUIET;
        if (!has_nothing_to_tell(run))
            run_describe(run, true, document_section(doc, "%s", member_string(run, "name")));
    }
    doc->detail = DETAIL_NORMAL;
    document *passed = NULL;
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *run = json_array_get(solutions, i);
        if (!has_nothing_to_tell(run))
            continue;
        passed = passed ? passed : document_fold(doc, "The solutions that passed");
        run_describe(run, true, document_section(passed, "%s", member_string(run, "name")));
    }
}

void describe_left_out(const json_t *left_out, document *doc)
{
    json_auto_t *by_reason = json_object();
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *one = json_array_get(left_out, i);
        const char *reason = member_string(one, "reason");
        if (!json_object_get(by_reason, reason))
            json_object_set_new(by_reason, reason, json_array());
        json_array_append_new(json_object_get(by_reason, reason),
                              json_string(member_string(one, "name")));
    }
    document_paragraph(doc);
    CLEANUP(text_free) text others = {0};
    const char *reason;
    json_t *paths;
    json_object_foreach(by_reason, reason, paths)
    {
        CLEANUP(text_free) text names = {0};
        for (size_t i = 0; i < json_array_size(paths); i++) {
            const char *path = json_string_value(json_array_get(paths, i));
            if (i < SHOWN_LEFT_OUT)
                text_format(&names, "%s%s", i > 0 ? ", " : "", path);
            else
                text_format(&others, "%s: %s\n", path, reason);
        }
        if (json_array_size(paths) > SHOWN_LEFT_OUT)
            text_format(&names, " and %zu more", json_array_size(paths) - SHOWN_LEFT_OUT);
        document_alert(doc, OUTCOME_UNSURE, "Left out: %s: %s", text_string(&names), reason);
    }
    if (others.size > 0)
        document_excerpt(document_fold(doc, "The others that were left out"), "", others.bytes);
}

static void add_headline(const json_t *stored, const json_t *solutions, document *doc)
{
    const size_t count = json_array_size(solutions);
    size_t outcomes[OUTCOME_BAD + 1] = {0}, functions = 0;
    json_auto_t *rewritten = json_object();
    const json_t *raw = NULL; /* all that pass have had the same inputs, unless they were fuzzed */
    for (size_t i = 0; i < count; i++) {
        const json_t *run = json_array_get(solutions, i);
        outcomes[run_outcome(run)]++;
        functions += run_outcome(run) == OUTCOME_GOOD && is_function_only(run);
        run_list_rewritten(run, rewritten);
        if (run_outcome(run) == OUTCOME_GOOD && member_is(stored, "command", "check"))
            raw = json_object_get(run, "raw");
    }
    CLEANUP(text_free) text words = {0};
    text_format(&words, "%zu of %zu solution%s passed", outcomes[OUTCOME_GOOD], count,
                plural(count));
    if (functions > 0)
        text_format(&words, " (for %zu, " FUNCTION_ONLY ")", functions);
    if (outcomes[OUTCOME_BAD] > 0)
        text_format(&words, ", %zu failed", outcomes[OUTCOME_BAD]);
    if (outcomes[OUTCOME_UNSURE] > 0)
        text_format(&words, ", %zu got no verdict", outcomes[OUTCOME_UNSURE]);
    if (has_items(stored, "left_out"))
        text_format(&words, ", %zu left out", json_array_size(json_object_get(stored, "left_out")));
    if (member_number(stored, "seconds") >= 0)
        text_format(&words, ", in %s", format_seconds(member_number(stored, "seconds")).chars);
    write_raw_counts(raw, &words);
    write_rewritten(rewritten, &words);
    document_headline(doc, run_outcome(stored), member_string(stored, "verdict"), "%s",
                      words.bytes);
}

static pg_status describe_several(const json_t *stored, const json_t *solutions, document *doc,
                                  pg_error *error)
{
    PG_TRY(unpack_json(stored, error, "{s:[]}", "solutions"));
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const char *name;
        if (unpack_json(json_array_get(solutions, i), error, "{s:s}", "name", &name) != PG_OK ||
            run_validate(json_array_get(solutions, i), error) != PG_OK) {
            pg_error_prefix(error, "solutions[%zu]: ", i);
            return PG_BAD_INPUT;
        }
    }
    add_headline(stored, solutions, doc);
    add_table(solutions, !member_is(stored, "command", "fuzz"), doc);
    add_sections(solutions, doc);
    describe_left_out(json_object_get(stored, "left_out"), doc);
    return PG_OK;
}

/* ---- Any report --------------------------------------------------------------------------- */

static const char *heading_of(const json_t *stored)
{
    static const char *const headings[][2] = {
        {"check", "Check"}, {"fuzz", "Fuzzing"}, {"verify", "Cross-check"}, {"census", "Census"}};
    for (size_t i = 0; i < PG_COUNT(headings); i++)
        if (member_is(stored, "command", headings[i][0]))
            return headings[i][1];
    return NULL;
}

bool report_is_known(const json_t *stored)
{
    return heading_of(stored) != NULL;
}

/* The solution; how many there are; the plug-ins of a sweep, or else its solvers. */
static void add_subject(const json_t *stored, text *out)
{
    const json_t *solutions = json_object_get(stored, "solutions");
    const json_t *subjects = json_object_get(stored, "subjects");
    CLEANUP(text_free) text plugins = {0};
    for (size_t i = 0; i < json_array_size(subjects); i++)
        if (is_plugin(json_array_get(subjects, i)))
            text_add_new_item(&plugins, member_string(json_array_get(subjects, i), "name"));
    if (solutions)
        text_format(out, "%zu solution%s", json_array_size(solutions),
                    plural(json_array_size(solutions)));
    else if (run_solution_name(stored)[0])
        text_add(out, run_solution_name(stored));
    else if (plugins.size > 0)
        text_add_joined(out, &plugins, NULL);
    else
        text_add(out, member_is(stored, "command", "census") ? "the winners" : "the solvers");
}

static void add_title(const json_t *stored, document *doc)
{
    CLEANUP(text_free) text subject = {0}, facts = {0};
    add_subject(stored, &subject);
    document_title(doc, "%s of %s", heading_of(stored), subject.bytes);
    if (member_string(stored, "date")[0])
        text_add_item(&facts, member_string(stored, "date"));
    if (member_string(stored, "version")[0])
        WORDS_FORMAT(&facts, "permgame %s", member_string(stored, "version"));
    if (member_string(stored, "options")[0])
        text_add_item(&facts, member_string(stored, "options"));
    text_add_joined(&doc->subtitle, &facts, ", ");
}

pg_status report_describe(const json_t *stored, document *doc, pg_error *error)
{
    json_int_t format;
    PG_TRY(unpack_json(stored, error, "{s:I}", "format", &format));
    if (format != REPORT_FORMAT)
        return PG_FAIL(error, PG_BAD_INPUT, "found format %lld, expected %d%s", (long long)format,
                       REPORT_FORMAT,
                       format > REPORT_FORMAT ? ": a newer permgame wrote this" : "");
    if (!report_is_known(stored))
        return malformed("command", "check, fuzz, verify or census", error);
    PG_TRY(run_validate(stored, error));
    add_title(stored, doc);
    const json_t *solutions = json_object_get(stored, "solutions");
    if (solutions)
        return describe_several(stored, solutions, doc, error);
    run_describe(stored, false, doc);
    return PG_OK;
}

/* ---- JUnit and CSV ------------------------------------------------------------------------ */

/* Each of several solutions in turn, or else the one run. NULL after the last. */
static const json_t *run_at(const json_t *stored, size_t index)
{
    const json_t *solutions = json_object_get(stored, "solutions");
    return solutions ? json_array_get(solutions, index) : index == 0 ? stored : NULL;
}

static void add_junit_case(const json_t *run, junit_suite *suite)
{
    static const junit_outcome outcomes[] = {[OUTCOME_GOOD] = JUNIT_PASSED,
                                             [OUTCOME_UNSURE] = JUNIT_ERROR,
                                             [OUTCOME_BAD] = JUNIT_FAILURE};
    CLEANUP(text_free) text name = {0}, printed = {0};
    const char *options = member_string(run, "options"), *solution = run_solution_name(run);
    text_format(&name, "%s%s%s%s%s", member_string(run, "command"), options[0] ? " " : "", options,
                solution[0] ? " " : "", solution);
    const json_t *part = json_object_get(run, "shard");
    if (count_in(part, "count") > 1)
        text_format(&name, " shard %s", format_count(count_in(part, "index")).chars);
    CLEANUP(document_free) document doc = {0};
    run_describe(run, false, &doc);
    document_write_terminal(&doc, DETAIL_VERBOSE, false, &printed);
    junit_add(suite, &(junit_case){text_string(&name), outcomes[run_outcome(run)],
                                   member_string(run, "verdict"), member_string(run, "message"),
                                   text_string(&printed), member_number(run, "seconds"),
                                   text_string(&doc.summary)});
}

void report_write_junit(const json_t *stored, text *out)
{
    junit_suite suite = {0};
    for (size_t i = 0; run_at(stored, i); i++)
        add_junit_case(run_at(stored, i), &suite);
    const json_t *left_out = json_object_get(stored, "left_out");
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *one = json_array_get(left_out, i);
        junit_add(&suite, &(junit_case){member_string(one, "name"), JUNIT_SKIPPED, LEFT_OUT,
                                        member_string(one, "reason"), "",
                                        .summary = member_string(one, "reason")});
    }
    junit_finish(&suite, "permgame", out);
}

static void add_count(table *grid, uint64_t count)
{
    if (count > 0)
        table_format(grid, "%" PRIu64, count);
    else
        table_add(grid, "");
}

static void add_csv_words(const json_t *run, table *grid)
{
    CLEANUP(text_free) text advice = {0}, warnings = {0}, cell = {0};
    if (run_outcome(run) != OUTCOME_GOOD)
        run_write_headline(run, &cell);
    table_add_text(grid, &cell);
    run_list_advice(run, &advice);
    text_add_joined(&cell, &advice, " ");
    table_add_text(grid, &cell);
    list_member(run, "warnings", &warnings);
    text_add_joined(&cell, &warnings, " ");
    table_add_text(grid, &cell);
}

static void add_csv_row(const json_t *run, table *grid)
{
    const json_t *program = json_object_get(run, "program");
    const json_t *found = json_object_get(run, "finding");
    CLEANUP(text_free) text cell = {0};
    add_count(grid, count_in(run, "rank"));
    table_add(grid, run_solution_name(run));
    table_add(grid, member_string(run, "verdict"));
    if (count_in(run, "rank") > 0)
        text_format(&cell, "%.6f", member_number(program, "timed_seconds"));
    table_add_text(grid, &cell);
    add_count(grid, count_in(program, "peak_memory_bytes"));
    table_format(grid, "%" PRIu64, count_in(run, "cases"));
    finding_write_input(found, CSV_CASES, &cell);
    table_add_text(grid, &cell);
    table_add(grid, member_string(found, "input_file"));
    table_add(grid, is_function_only(run) ? FUNCTION_ONLY : "");
    table_add(grid, cause_id(found));
    add_location(run, &cell);
    table_add_text(grid, &cell);
    add_csv_words(run, grid);
}

void report_write_csv(const json_t *stored, text *out)
{
    table grid = TABLE_OF(0, "rank", "solution", "verdict", "timed_seconds", "peak_memory_bytes",
                          "cases", "failing_input", "input_file", "note", "cause", "location",
                          "headline", "advice", "warnings");
    for (size_t i = 0; run_at(stored, i); i++)
        add_csv_row(run_at(stored, i), &grid);
    const json_t *left_out = json_object_get(stored, "left_out");
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *one = json_array_get(left_out, i);
        WORDS_ADD(&grid.cells, "", member_string(one, "name"), LEFT_OUT, "", "", "", "", "",
                  member_string(one, "reason"), "", "", "", "", "");
    }
    table_finish_csv(&grid, out);
}

/* ---- How a solution was built ------------------------------------------------------------- */

static json_t *string_or_null(const char *bytes, size_t size)
{
    return size > 0 ? string_of_bytes(bytes, size) : json_null();
}

json_t *build_json(const text *variant, const char *toolchain)
{
    CLEANUP(text_free) text typed = {0};
    variant_add_text(variant, &typed);
    const char *version = toolchain ? toolchain : "", *end = strstr(version, ": ");
    const char *flags = end ? end + strlen(": ") : "";
    return json_pack("{s:o, s:o, s:o}", "variant", string_or_null(typed.bytes, typed.size),
                     "compiler",
                     string_or_null(version, end ? (size_t)(end - version) : strlen(version)),
                     "flags", string_or_null(flags, strlen(flags)));
}
