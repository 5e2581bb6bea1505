/* Cases of any size whose winner the solver `runs` knows at once. */
#ifndef PERMGAME_VERIFY_FEW_RUNS_H
#define PERMGAME_VERIFY_FEW_RUNS_H

#include <permgame/permgame.h>

typedef struct few_runs {
    unsigned n;
    unsigned core_n; /* any entries before the last so many invert with nothing */
    uint64_t seed;
    uint64_t turn;
} few_runs;

/*
 * If a few attempts can find one, an even turn gives a case that Bob wins and an odd turn one that
 * Alice wins. A solver that misjudges positions at random mostly says Alice, and one that overlooks
 * moves says Bob, so each turn shows a fault that the other hides.
 */
pg_perm few_runs_draw(const few_runs *draw);

#endif
