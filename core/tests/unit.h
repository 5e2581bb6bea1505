/* cmocka, with the headers that it needs before it, and assertions on a pg_status. */
#ifndef PERMGAME_TESTS_UNIT_H
#define PERMGAME_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <permgame/permgame.h>

#include "system/error.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_ok(call) assert_int_equal((call), PG_OK)

#define assert_contains(haystack, needle)                                \
    do {                                                                 \
        if (!strstr((haystack), (needle)))                               \
            fail_msg("expected \"%s\" in \"%s\"", (needle), (haystack)); \
    } while (0)

/* The permutation that `words` spell, such as "4 2 3 1". */
static inline pg_perm perm_of(const char *words)
{
    pg_perm perm = {0};
    assert_ok(pg_parse_perm(words, &perm, NULL));
    return perm;
}

#endif
