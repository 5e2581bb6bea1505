/* The main part for a plug-in. It follows the user's text. */

extern int permgame_allocate_aligned(void **, size_t, size_t) __asm__("posix_memalign");

/* Each call gets a run of cases of one size, in blocks whose ends a sanitizer can guard. */
static void permgame_solve_run(void *state, const pg_perm *first, size_t count, FILE *output)
{
    pg_perm *cases = (pg_perm *)__builtin_malloc(count * sizeof *cases);
    pg_winner *winners = (pg_winner *)__builtin_malloc(count * sizeof *winners);
    __builtin_memcpy(cases, first, count * sizeof *cases);
    __builtin_memset(winners, 0xff, count * sizeof *winners);
    permgame_plugin.solve(state, cases, count, winners);
    for (size_t i = 0; i < count; i++)
        permgame_write(output, winners[i] == PG_ALICE ? "Alice"
                               : winners[i] == PG_BOB ? "Bob"
                                                      : "(no winner)");
    __builtin_free(cases);
    __builtin_free(winners);
}

/* With an argument, it prints the plug-in's largest n instead, or 0 if it cannot be used. */
int main(int argc, char **argv)
{
    const bool usable = permgame_plugin.version == PG_PLUGIN_VERSION && permgame_plugin.solve;
    if (argc > 1 && argv[1])
        return printf("%u\n", usable ? permgame_plugin.max_n : 0) < 0;

    const size_t count = permgame_read();
    pg_perm *cases = (pg_perm *)__builtin_calloc(count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        cases[i].n = (uint8_t)permgame_read();
        for (unsigned k = 0; k < cases[i].n; k++)
            cases[i].entries[k] = (uint8_t)permgame_read();
    }

    FILE *output = permgame_open_output();
    void *state = NULL;
    if (permgame_allocate_aligned(&state, 64, permgame_plugin.state_size) != 0)
        return 1;
    __builtin_memset(state, 0, permgame_plugin.state_size);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && cases[end].n == cases[first].n)
            end++;
        permgame_solve_run(state, cases + first, end - first, output);
    }
    __builtin_free(state);
    __builtin_free(cases);
    return fflush(output) != 0;
}
