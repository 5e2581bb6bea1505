/*
 * The sweep runs all solvers in one process, which has no sanitizers and one limit on memory for
 * them all. So a sample of each plug-in's chunks is also judged as a solution's batches are: in a
 * process of its own, and again with sanitizers if we have its source.
 */
#ifndef PERMGAME_VERIFY_PLUGINS_H
#define PERMGAME_VERIFY_PLUGINS_H

#include "verify/plan/plan.h"
#include "verify/report/report.h"

/* Samples the first `chunks` of the report's shard. The report gets any finding. */
pg_status plugins_judge_sample(const request *asked, const plan *p, uint64_t chunks, report *r,
                               pg_error *error);

#endif
