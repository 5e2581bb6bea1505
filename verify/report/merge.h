/* Joining the reports of a plan's shards. */
#ifndef PERMGAME_VERIFY_MERGE_H
#define PERMGAME_VERIFY_MERGE_H

#include "verify/report/report.h"

/*
 * Reads the NULL-terminated paths into a report that is {0}. PG_BAD_INPUT unless they are every
 * shard of one plan, once each. Free the report after a failure too.
 */
pg_status merge_reports(const char *const *paths, report *whole, pg_error *error);

#endif
