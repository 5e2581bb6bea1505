/* A report as JSON, written and read. docs/formats.md lists the fields. */
#ifndef PERMGAME_VERIFY_REPORT_JSON_H
#define PERMGAME_VERIFY_REPORT_JSON_H

#include "verify/report/report.h"

#define REPORT_FORMAT 1
#define REPORT_SIZE_LIMIT (64 * PG_MIB)

json_t *finding_json(const finding *f);
json_t *report_document(const report *r);

/* Appends that document as text. */
void report_json(const report *r, text *out);

/* Each reads a report of verify, from any bytes, into one that is {0}. Free it after a failure too.
 */
pg_status report_parse(const void *bytes, size_t size, report *r, pg_error *error);
pg_status report_load(const char *path, report *r, pg_error *error);

#endif
