/* One thread's part in `verify`: make a chunk's cases, run each solver on its share, and compare.
 */
#ifndef PERMGAME_VERIFY_CROSS_CHECK_H
#define PERMGAME_VERIFY_CROSS_CHECK_H

#include "verify/plan/plan.h"
#include "verify/run/chunk_result.h"

typedef struct cross_check cross_check;

/* Those of one process should have the same sibling in their options. Close it after a failure too.
 */
pg_status cross_check_open(const plan *p, const session_options *options, cross_check **opened,
                           pg_error *error);

void cross_check_close(cross_check *x);

/* A chunk_work, for a cross_check. */
void cross_check_chunk(void *user, chunk_result *result);

/* Runs one chunk with each run in a process of its own, where a crash or a hang is a failure. */
void cross_check_isolated(const plan *p, uint64_t number, chunk_result *result);

#endif
