/*
 * Cases that fail a memo which takes equal hashes for equal rows. Finding them takes minutes, so
 * scripts/find-collisions has written them to collisions.in, which the program carries.
 */
#ifndef PERMGAME_VERIFY_COLLISIONS_H
#define PERMGAME_VERIFY_COLLISIONS_H

#include <permgame/permgame.h>

/* Stores one full batch of legal cases. */
void collisions_read(pg_perm cases[PG_JUDGE_MAX_CASES]);

#endif
