/* The files that a suite starts from, and the answers to any file. */
#ifndef PERMGAME_VERIFY_STANDARD_TESTS_H
#define PERMGAME_VERIFY_STANDARD_TESTS_H

#include "verify/suite/test_file.h"

/* Appends them, without answers. They are the same for a seed on every machine. */
pg_status standard_tests_add(test_list *tests, uint64_t seed, pg_error *error);

/* Fills in every answer. Fails unless two solvers that share no game logic agree on each. */
pg_status tests_answer(test_list *tests, pg_error *error);

#endif
