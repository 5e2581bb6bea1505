/* Segments of listed cases: from the user's files, from earlier findings, and our own. */
#ifndef PERMGAME_VERIFY_PLAN_INPUTS_H
#define PERMGAME_VERIFY_PLAN_INPUTS_H

#include "verify/plan/plan.h"

/*
 * A segment for each file. A folder stands for the files below it that are named *.in or
 * input*.txt, in the order of their names.
 */
pg_status plan_add_inputs(plan *p, const path_list *inputs, uint64_t chunk_size, pg_error *error);

/* Appends the paths of those files to a list. */
pg_status list_input_files(const path_list *inputs, text *paths, pg_error *error);

/* A segment for each finding in the folder that suits the plan, the shortest first. */
pg_status plan_add_saved_findings(plan *p, const char *folder, unsigned max_n, pg_error *error);

/* So many of the cases below fail alone, in groups for one memo each. The rest fail in pairs. */
#define COLLISION_SINGLES 32
#define COLLISION_GROUP 4

/*
 * Stores one full batch of legal cases that fail a memo which takes equal hashes for equal rows.
 * Finding them takes minutes, so scripts/find-collisions has written them to collisions.in, which
 * the program carries.
 */
void collisions_read(pg_perm cases[PG_JUDGE_MAX_CASES]);

/* Those cases as one chunk, unless some are of other sizes than these. */
void plan_add_collisions(plan *p, size_range sizes);

/* Appends to a list the paths of the files whose names match, down to that many levels. */
pg_status find_files(const char *folder, const char *const *patterns, int levels, text *paths,
                     pg_error *error);

#endif
