/* Random changes of one case that mean something in the game, for `fuzz` and `compare --search`. */
#ifndef PERMGAME_SUPPORT_MUTATIONS_H
#define PERMGAME_SUPPORT_MUTATIONS_H

#include <permgame/permgame.h>

#include "game/random.h"

typedef struct case_edit {
    pg_perm *perm;
    unsigned min_n;
    unsigned max_n;
    pg_random *random;
} case_edit;

/* Keeps the case within those sizes. It may leave it as it was, or make it increasing. */
typedef void case_mutation(const case_edit *e);

#define CASE_MUTATIONS 8
extern case_mutation *const case_mutations[CASE_MUTATIONS];

/* Two of them. */
case_mutation case_swap_entries;
case_mutation case_delete_entry;

#endif
