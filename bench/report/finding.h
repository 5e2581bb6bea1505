/* The "finding" of a report: its input, drawn and as text, and the reason. */
#ifndef PERMGAME_BENCH_REPORT_FINDING_H
#define PERMGAME_BENCH_REPORT_FINDING_H

#include "text/json.h"

/* PG_BAD_INPUT if one of its cases is not a permutation. */
pg_status finding_write(const json_t *finding, text *out, pg_error *error);

/* The input in a few words: the case if there is one, or how many there are. */
void finding_write_brief(const json_t *finding, text *out);

/* Each gives one sentence, or "". The hint is on why the input needs several cases. */
const char *finding_hint(const json_t *finding);
const char *finding_cause(const json_t *finding);

#endif
