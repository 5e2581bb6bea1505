/* What the files of core/report share. `run` is the JSON of one run, or of one row of several. */
#ifndef PERMGAME_REPORT_PARTS_H
#define PERMGAME_REPORT_PARTS_H

#include "report/describe.h"

/* ---- finding.c ---------------------------------------------------------------------------- */

/* PG_BAD_INPUT if one of its cases is not a permutation. */
pg_status finding_validate(const json_t *found, pg_error *error);

/* Whether it has a field for all that it says. Those of releases up to 0.3.0 need their message. */
bool finding_is_self_contained(const json_t *found);

/* Adds to a list the sentences on why it fails. */
void finding_list_diagnosis(const json_t *found, text *sentences);

/* The blocks that follow those: the input, the output and the reason; and then the commands. */
void finding_add_evidence(const json_t *found, document *doc);
void finding_add_commands(const json_t *found, document *doc);

/* Only the chart of its input. */
void finding_add_plots(const json_t *found, document *doc);

/* "3 2 1", or a sequence as "2 1 / 3 2 1". Past `most` cases, only their number. */
void finding_write_input(const json_t *found, size_t most, text *out);

/* ---- coverage.c --------------------------------------------------------------------------- */

/* PG_BAD_INPUT if the counts in "sizes" and "subjects" make no sense. */
pg_status coverage_validate(const json_t *run, pg_error *error);

/* What was covered, in sentences; with `in_full`, also in a chart and in tables. */
void coverage_describe(const json_t *run, bool in_full, document *doc);

/* Appends whose answers were checked, of so many inputs that passed under --raw. */
void write_raw_counts(const json_t *raw, text *out);

/* Appends what the headline of a pass says. Returns false if a solver was never run. */
bool coverage_write_summary(const json_t *run, text *out);

/* ---- run.c -------------------------------------------------------------------------------- */

pg_status run_validate(const json_t *run, pg_error *error);

/* A verdict that this release does not know counts as a finding. */
outcome_kind run_outcome(const json_t *run);

/* The solution's name, or "". */
const char *run_solution_name(const json_t *run);

/* Appends what went wrong in a run that did not pass, in one line. */
void run_write_headline(const json_t *run, text *out);

/*
 * Adds to a set, which is an object's keys, the input files that a program got in another layout
 * than their own. The second appends what a headline says of such a set.
 */
void run_list_rewritten(const json_t *run, json_t *files);
void write_rewritten(json_t *files, text *out);

/* The headline and all the blocks. A row of several solutions folds more of them away. */
void run_describe(const json_t *run, bool as_row, document *doc);

/* Adds to a list what the author needs after the headline: causes, hints, a compiler's error. */
void run_list_advice(const json_t *run, text *sentences);

/* ---- Reading the JSON --------------------------------------------------------------------- */

static inline bool has_items(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key)) > 0;
}

/* A plug-in goes by its path, and none of our solvers has a dot or a slash in its name. */
static inline bool is_plugin(const json_t *who)
{
    return strpbrk(member_string(who, "name"), "./") != NULL;
}

static inline bool is_function_only(const json_t *run)
{
    return member_is(json_object_get(run, "program"), "entry", "function");
}

#endif
