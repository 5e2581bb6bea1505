/*
 * The limit that scripts/speed holds `permgame fuzz` against: libFuzzer calls a solution in its own
 * process, and nothing checks the answer. Link it with the judge's function, or with a plug-in.
 * The file "sizes" has the n of each run, one on a line.
 */
#include <permgame/permgame.h>
#include <stdio.h>
#include <stdlib.h>

#include "game/random.h"

__attribute__((weak)) const char *permutationGame(int n, const int *row);
#pragma weak permgame_plugin
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static unsigned next_size(void)
{
    static FILE *sizes;
    char line[8];
    if (!sizes)
        sizes = fopen("sizes", "r");
    if (!sizes)
        abort();
    if (!fgets(line, sizeof line, sizes))
        _Exit(EXIT_SUCCESS); /* libFuzzer would take exit() for a crash */
    return (unsigned)strtoul(line, NULL, 10);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void *state;
    static pg_random random;
    pg_perm perm = {(uint8_t)next_size()};
    int row[PG_MAX_N] = {0};
    for (unsigned i = 0; i < perm.n; i++) {
        const unsigned to = (pg_random_below(&random, i + 1) + (i < size ? data[i] : 0)) % (i + 1);
        row[i] = perm.entries[i] = perm.entries[to];
        row[to] = perm.entries[to] = (uint8_t)(i + 1);
    }
    if (permutationGame) {
        permutationGame(perm.n, row);
        return 0;
    }
    if (!state)
        state = calloc(1, permgame_plugin.state_size);
    permgame_plugin.solve(state, &perm, 1, &(pg_winner){PG_ALICE});
    return 0;
}
