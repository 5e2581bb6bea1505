/*
 * The JSON report of check, fuzz, verify, merge and census, in its other forms. A command makes its
 * JSON first and then comes here, as `permgame report` does with a stored file, so the two cannot
 * disagree. docs/formats.md lists the fields.
 */
#ifndef PERMGAME_REPORT_DESCRIBE_H
#define PERMGAME_REPORT_DESCRIBE_H

#include "document/document.h"
#include "text/json.h"

#define REPORT_FORMAT 1
#define FUNCTION_ONLY "only the function was checked"
#define REWRITTEN "rewritten in the judge's layout; --raw sends a file as it is"

/* Whether the JSON names one of those commands. */
bool report_is_known(const json_t *stored);

/*
 * Gives the document the title, the headline and the blocks of a report on one run or on several
 * solutions, from any release. PG_BAD_INPUT if the JSON is not such a report.
 */
pg_status report_describe(const json_t *stored, document *doc, pg_error *error);

/* Each appends a whole file, for a report that report_describe() accepts. */
void report_write_junit(const json_t *stored, text *out);
void report_write_csv(const json_t *stored, text *out);

/* Appends a report's "message" for that "finding": its headline, and then all its blocks. */
void finding_write_words(const json_t *found, text *out);

/* Adds a sentence for each reason in a report's list "left_out". */
void describe_left_out(const json_t *left_out, document *doc);

/* "variant", "compiler" and "flags", each a string or null. `toolchain` is as in a subject's
 * traits. */
json_t *build_json(const text *variant, const char *toolchain);

#endif
