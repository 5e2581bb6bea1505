/* Operations on valid positions, beyond those of the public header. */
#ifndef PERMGAME_GAME_PERM_H
#define PERMGAME_GAME_PERM_H

#include <permgame/permgame.h>

/* PG_OK for 1 <= n <= PG_MAX_N. */
pg_status pg_size_validate(unsigned n, pg_error *error);

pg_perm pg_perm_identity(unsigned n);
pg_perm pg_perm_inverse(const pg_perm *perm);
pg_perm pg_perm_reverse_complement(const pg_perm *perm);

/* Adds entries that invert with nothing: the smallest in front, the largest behind. */
pg_perm pg_perm_pad(const pg_perm *perm, unsigned before, unsigned after);

/* Reverses entries[from] to entries[to - 1]. */
void pg_perm_reverse(pg_perm *perm, unsigned from, unsigned to);

/* Steps to the next rank. False, and unchanged, at the last. */
bool pg_perm_next(pg_perm *perm);

/* Writes `count` consecutive ranks, from that of `first` on. There must be so many. */
void pg_perm_list(pg_perm first, pg_perm *perms, size_t count);

static inline void pg_perm_swap(pg_perm *perm, unsigned i, unsigned j)
{
    const uint8_t held = perm->entries[i];
    perm->entries[i] = perm->entries[j];
    perm->entries[j] = held;
}

#endif
