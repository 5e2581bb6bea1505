/* The document of one run of check, fuzz, verify, merge or census. */
#include <inttypes.h>

#include "report/parts.h"
#include "subject/error_line.h"
#include "subject/verdict.h"

/* A sweep of solvers folds a longer table of files away. */
#define SHOWN_INPUTS 6
#define BUILD_LINES 12 /* of a toolchain's output, in a row of several solutions */
#define LINES_BEFORE_ERROR 4
#define SHOWN_LINES 40 /* that the fuzzer did not reach */

pg_status run_validate(const json_t *run, pg_error *error)
{
    const char *word;
    PG_TRY(unpack_json(run, error, "{s:s}", "verdict", &word));
    if (member_is(run, "command", "census") && run_outcome(run) == OUTCOME_GOOD &&
        json_array_size(json_object_get(run, "sizes")) == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a census with some \"sizes\"");
    PG_TRY(coverage_validate(run, error));
    return finding_validate(json_object_get(run, "finding"), error);
}

outcome_kind run_outcome(const json_t *run)
{
    verdict which;
    if (!verdict_parse(member_string(run, "verdict"), &which) || verdict_is_finding(which))
        return OUTCOME_BAD;
    return which == VERDICT_PASS ? OUTCOME_GOOD : OUTCOME_UNSURE;
}

const char *run_solution_name(const json_t *run)
{
    const json_t *subjects = json_object_get(run, "subjects");
    if (member_string(run, "name")[0] || !json_object_get(run, "program"))
        return member_string(run, "name");
    return member_string(json_array_get(subjects, json_array_size(subjects) - 1), "name");
}

/* ---- Why it did not pass ------------------------------------------------------------------ */

/*
 * Releases up to 0.3.0 stored only "message": the headline, and below it a finding in words or a
 * toolchain's output.
 */
static const char *stored_headline(const json_t *run)
{
    const json_t *found = json_object_get(run, "finding");
    return member_string(json_is_object(found) ? found : run, "headline");
}

void run_write_headline(const json_t *run, text *out)
{
    const char *message = member_string(run, "message");
    if (stored_headline(run)[0])
        text_add(out, stored_headline(run));
    else if (message[0])
        text_add_bytes(out, message, strcspn(message, "\n"));
    else
        text_add(out, "the report gives no details");
}

static const char *lines_below_headline(const json_t *run)
{
    if (stored_headline(run)[0])
        return member_string(run, "build_output");
    const char *rest = strchrnul(member_string(run, "message"), '\n');
    return rest + strspn(rest, "\n");
}

void run_list_rewritten(const json_t *run, json_t *files)
{
    const json_t *inputs = json_object_get(run, "inputs");
    for (size_t i = 0; i < json_array_size(inputs) && !is_function_only(run); i++) {
        const json_t *one = json_array_get(inputs, i);
        if (member_is_true(one, "rewritten") && !member_is(one, "result", "not reached"))
            json_object_set_new(files, member_string(one, "file"), json_true());
    }
}

void write_rewritten(json_t *files, text *out)
{
    if (json_object_size(files) == 1)
        text_format(out, " (%s was " REWRITTEN ")", json_object_iter_key(json_object_iter(files)));
    else if (json_object_size(files) > 1)
        text_format(out, " (%zu files were " REWRITTEN ")", json_object_size(files));
}

static void add_headline(const json_t *run, document *doc)
{
    CLEANUP(text_free) text summary = {0};
    outcome_kind outcome = run_outcome(run);
    if (outcome != OUTCOME_GOOD)
        run_write_headline(run, &summary);
    else if (!coverage_write_summary(run, &summary))
        outcome = OUTCOME_UNSURE;
    json_auto_t *rewritten = json_object();
    run_list_rewritten(run, rewritten);
    write_rewritten(rewritten, &summary);
    document_headline(doc, outcome, member_string(run, "verdict"), "%s", text_string(&summary));
}

/* Appends the lines of a failed build, or those round its first error. Returns whether that is all.
 */
static bool add_build_error(const char *printed, text *out)
{
    CLEANUP(text_free) text lines = {0};
    text_add_lines(&lines, printed);
    size_t count = 0, error_at = SIZE_MAX;
    for (const char *line = NULL; (line = text_next_item(&lines, line)); count++)
        if (error_at == SIZE_MAX && error_line_of_build(line))
            error_at = count;
    const bool whole = count <= BUILD_LINES;
    const size_t first = whole || error_at == SIZE_MAX || error_at < LINES_BEFORE_ERROR
                             ? 0
                             : error_at - LINES_BEFORE_ERROR;
    size_t at = 0;
    for (const char *line = NULL; (line = text_next_item(&lines, line)); at++)
        if (at >= first && at < first + BUILD_LINES)
            text_format(out, "%s\n", line);
    return whole;
}

void run_list_advice(const json_t *run, text *sentences)
{
    const json_t *found = json_object_get(run, "finding");
    CLEANUP(text_free) text lines = {0};
    if (json_is_object(found))
        finding_list_diagnosis(found, sentences);
    else
        add_build_error(lines_below_headline(run), &lines);
    text_add_lines(sentences, text_string(&lines));
}

/* What comes right after the headline. */
static void add_explanation(const json_t *run, bool as_row, document *doc)
{
    const json_t *found = json_object_get(run, "finding");
    const char *rest = lines_below_headline(run);
    CLEANUP(text_free) text words = {0};
    if (finding_is_self_contained(found)) {
        finding_list_diagnosis(found, &words);
        document_sentences(doc, &words);
    } else if (as_row && !json_is_object(found) && !add_build_error(rest, &words)) {
        document_excerpt(doc, "", text_string(&words));
        document_excerpt(document_fold(doc, "All that the build printed"), "", rest);
    } else {
        finding_add_plots(found, doc);
        document_excerpt(doc, "", rest);
    }
}

/* ---- What was run ------------------------------------------------------------------------- */

static void add_warnings(const json_t *run, document *doc)
{
    CLEANUP(text_free) text warnings = {0};
    list_member(run, "warnings", &warnings);
    for (const char *warning = NULL; (warning = text_next_item(&warnings, warning));)
        document_alert(doc, OUTCOME_UNSURE, "Warning: %s", warning);
    const json_t *part = json_object_get(run, "shard");
    if (count_in(part, "count") > 1)
        document_alert(doc, OUTCOME_UNSURE,
                       "Shard %" PRIu64 " of %" PRIu64 ". 'permgame merge' joins the shards.",
                       count_in(part, "index"), count_in(part, "count"));
}

/* Releases up to 0.3.0 stored only "exact". */
static const char *remark_on_input(const json_t *file)
{
    if (member_is_true(file, "malformed"))
        return " (not a legal file, so no answers were checked)";
    if (json_object_get(file, "rewritten"))
        return member_is_true(file, "rewritten") ? " (rewritten in the judge's layout)" : "";
    return member_is_true(file, "exact")
               ? ""
               : " (not in the judge's exact layout or limits: rewritten for the program)";
}

static void add_inputs(const json_t *run, bool as_row, document *doc)
{
    const json_t *files = json_object_get(run, "inputs");
    const bool of_solution = json_object_get(run, "program") != NULL;
    if (json_array_size(files) == 0)
        return;
    table grid = TABLE_OF(1U | 1U << 2, "file", "cases", "result");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        table_add(&grid, member_string(file, "file"));
        table_add(&grid, format_count(count_in(file, "cases")).chars);
        table_format(&grid, "%s%s", member_string(file, "result"),
                     of_solution ? remark_on_input(file) : "");
    }
    const bool folded = as_row || (!of_solution && json_array_size(files) > SHOWN_INPUTS);
    document_table(folded ? document_fold(doc, "The input files") : doc, &grid);
}

static void add_line_coverage(const json_t *counts, document *doc)
{
    const uint64_t left_out = count_in(counts, "inputs_left_out");
    if (left_out > 0)
        document_sentence(
            doc,
            "Coverage leaves out %" PRIu64
            " input%s on which it ended without saving its counts, as after a crash, so a line "
            "below may have been reached there.",
            left_out, plural(left_out));
    const json_t *unreached = json_object_get(counts, "unreached");
    CLEANUP(text_free) text shown = {0}, others = {0};
    for (size_t i = 0; i < json_array_size(unreached); i++) {
        const json_t *one = json_array_get(unreached, i);
        text_format(i < SHOWN_LINES ? &shown : &others, "%s:%" PRIu64 ": %s\n",
                    member_string(one, "file"), count_in(one, "line"),
                    member_string(one, "source"));
    }
    if (others.size > 0)
        text_format(&shown, "and %zu more\n", json_array_size(unreached) - SHOWN_LINES);
    document_sentence(doc, "The inputs reached %" PRIu64 " of %" PRIu64 " lines.%s",
                      count_in(counts, "reached"), count_in(counts, "lines"),
                      shown.size > 0 ? " None reached:" : "");
    document_excerpt(doc, "", text_string(&shown));
    if (others.size > 0)
        document_excerpt(document_fold(doc, "The other lines that none reached"), "", others.bytes);
}

static void add_fuzzing(const json_t *run, document *doc)
{
    const json_t *fuzz = json_object_get(run, "fuzz");
    const uint64_t runs = count_in(fuzz, "runs"), edges = count_in(fuzz, "edges");
    if (!fuzz)
        return;
    document_sentence(doc, "Fuzzed with seed %s: %s run%s reached %s edge%s.",
                      member_string(run, "seed"), format_count(runs).chars, plural(runs),
                      format_count(edges).chars, plural(edges));
    if (count_in(fuzz, "unsanitized_runs") > 0)
        document_sentence(
            doc,
            "The sanitized build was too slow, too large or wrote too much on %s of them, so only "
            "the ordinary build answered there.",
            format_count(count_in(fuzz, "unsanitized_runs")).chars);
    if (json_object_get(fuzz, "coverage"))
        add_line_coverage(json_object_get(fuzz, "coverage"), doc);
}

static void add_notes(const json_t *run, document *doc)
{
    CLEANUP(text_free) text notes = {0};
    list_member(run, "notes", &notes);
    document_sentences(doc, &notes);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void describe_failure(const json_t *run, bool as_row, document *doc)
{
    const json_t *found = json_object_get(run, "finding");
    doc->headline_first = true;
    doc->detail = DETAIL_QUIET;
    add_explanation(run, as_row, doc);
    doc->detail = DETAIL_NORMAL;
    if (!as_row)
        document_paragraph(doc);
    add_fuzzing(run, doc);
    add_notes(run, doc);
    add_warnings(run, doc);
    add_inputs(run, as_row, doc);
    doc->detail = DETAIL_QUIET;
    if (finding_is_self_contained(found)) {
        finding_add_evidence(found, as_row ? document_fold(doc, "The input and the output") : doc);
        finding_add_commands(found, doc);
    }
    doc->detail = DETAIL_NORMAL;
    coverage_describe(run, !as_row, doc);
}

void run_describe(const json_t *run, bool as_row, document *doc)
{
    add_headline(run, doc);
    if (doc->outcome == OUTCOME_BAD) {
        describe_failure(run, as_row, doc);
        return;
    }
    doc->detail = DETAIL_NORMAL;
    add_explanation(run, as_row, doc);
    add_warnings(run, doc);
    add_notes(run, doc);
    add_fuzzing(run, doc);
    add_inputs(run, as_row, doc);
    if (as_row && document_outcome(doc) != OUTCOME_GOOD && count_in(run, "cases") > 0)
        doc = document_fold(doc, "What it passed");
    coverage_describe(run, !as_row, doc);
}
