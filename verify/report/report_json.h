/* A report as JSON, written, read, and delivered in every form. docs/formats.md lists the fields.
 */
#ifndef PERMGAME_VERIFY_REPORT_JSON_H
#define PERMGAME_VERIFY_REPORT_JSON_H

#include "report/describe.h"
#include "verify/report/report.h"

#define REPORT_SIZE_LIMIT (64 * PG_MIB)

json_t *report_as_json(const report *r);

/* Appends that JSON as text. */
void report_json(const report *r, text *out);

/*
 * The last step of a command: settles the report, prints it, writes the files that were asked for,
 * and returns the exit code. `trouble` is what cut the run short, and is all that is told if the
 * report was never started.
 */
int report_finish(report *r, const request *asked, const pg_error *trouble);

/* The same for a finished report's JSON, which gets its date. Returns `code`, or a worse one. */
int report_deliver(json_t *json, const request *asked, int code);

/* Each reads a report of verify, from any bytes, into one that is {0}. Free it after a failure too.
 */
pg_status report_parse(const void *bytes, size_t size, report *r, pg_error *error);
pg_status report_load(const char *path, report *r, pg_error *error);

/*
 * Reads the NULL-terminated paths into a report that is {0}. PG_BAD_INPUT unless they are every
 * shard of one plan, once each. Free the report after a failure too.
 */
pg_status merge_reports(const char *const *paths, report *whole, pg_error *error);

#endif
