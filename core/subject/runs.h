/*
 * Two solvers that verify uses at sizes which no independent solver of the library can afford.
 * They are not in the library, because they answer only positions that consist of a few runs.
 *
 * A run is a stretch of neighbouring entries with consecutive values, rising or falling:
 *
 *     7 8 9 | 3 2 1 | 10 | 4 5 6
 */
#ifndef PERMGAME_SUBJECT_RUNS_H
#define PERMGAME_SUBJECT_RUNS_H

#include "solvers/solver.h"

/* `runs`: a search over the lengths of the runs, which shares no game logic with any other. */
extern const pg_solver runs_solver;

/*
 * `moves`: answers through pg_winning_moves(), and compares each move, and that of pg_best_move(),
 * with `runs`. It fails with PG_BAD_INPUT if they differ.
 */
extern const pg_solver moves_solver;

/* Whether the position has few enough runs. Every position up to n = 22 has. */
bool runs_can_answer(const pg_perm *position);

/* For such a position. */
pg_winner runs_winner(const pg_perm *position);

#endif
