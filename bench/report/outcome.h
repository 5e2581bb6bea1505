/* How a run ended: its verdict, its warnings, and its finding with the input drawn. */
#ifndef PERMGAME_BENCH_REPORT_OUTCOME_H
#define PERMGAME_BENCH_REPORT_OUTCOME_H

#include "report/html.h"

/* Each takes a report as docs/formats.md describes it. */

/* PG_BAD_INPUT unless it has a verdict and a format that we know. */
pg_status outcome_check(const json_t *report, pg_error *error);

/* A verdict that this release does not know counts as a finding. */
colour outcome_colour(const json_t *report);

pg_status outcome_write(const json_t *report, text *out, pg_error *error);

/* Checks the report, writes its outcome, and calls attention to all but a plain pass. */
pg_status outcome_add(const json_t *report, draft *page, pg_error *error);

#endif
