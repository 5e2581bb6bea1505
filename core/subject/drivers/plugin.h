/* The main part for a plug-in. It follows the user's text, and so includes no header. */

extern int permgame_allocate_aligned(void **, size_t, size_t) __asm__("posix_memalign");
extern int permgame_clock_gettime(int, long *) __asm__("clock_gettime");
extern int permgame_getrusage(int, long *) __asm__("getrusage");
extern void permgame_exit(int) __asm__("exit");

/* Linux's numbers for these, and ample room for a struct rusage, which starts with two timevals. */
enum {
    PERMGAME_CLOCK_MONOTONIC = 1,
    PERMGAME_CLOCK_PROCESS,
    PERMGAME_CLOCK_THREAD,
    PERMGAME_RUSAGE_CHILDREN = -1,
    PERMGAME_RUSAGE_LONGS = 36
};

/* Up to 4,096 cases of one size, in blocks whose ends a sanitizer can guard. */
typedef struct permgame_call {
    size_t count;
    pg_perm *cases;
    pg_winner *winners;
} permgame_call;

/* Valgrind can be told not to count the functions whose names start with permgame_untimed. */
__attribute__((noinline)) static permgame_call *permgame_untimed_start(void **state)
{
    const size_t count = permgame_read();
    pg_perm *cases = (pg_perm *)__builtin_calloc(count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        cases[i].n = (uint8_t)permgame_read();
        for (unsigned k = 0; k < cases[i].n; k++)
            cases[i].entries[k] = (uint8_t)permgame_read();
    }
    if (permgame_allocate_aligned(state, 64, permgame_plugin.state_size) != 0)
        permgame_exit(1);
    __builtin_memset(*state, 0, permgame_plugin.state_size);

    permgame_call *calls = (permgame_call *)__builtin_calloc(count + 1, sizeof *calls);
    permgame_call *call = calls;
    for (size_t first = 0, end = 0; first < count; first = end, call++) {
        while (end < count && end - first < 4096 && cases[end].n == cases[first].n)
            end++;
        call->count = end - first;
        call->cases = (pg_perm *)__builtin_malloc(call->count * sizeof *cases);
        call->winners = (pg_winner *)__builtin_malloc(call->count * sizeof *call->winners);
        __builtin_memcpy(call->cases, cases + first, call->count * sizeof *cases);
        __builtin_memset(call->winners, 0xff, call->count * sizeof *call->winners);
    }
    __builtin_free(cases);
    return calls;
}

static unsigned long long permgame_nanoseconds(int clock_id)
{
    long now[2];
    permgame_clock_gettime(clock_id, now);
    return now[0] * 1000000000ULL + now[1];
}

/* Sets the nanoseconds of CPU time, with that of other threads and of children, and on the wall. */
__attribute__((noinline)) static void permgame_untimed_clocks(unsigned long long *times)
{
    long children[PERMGAME_RUSAGE_LONGS];
    permgame_getrusage(PERMGAME_RUSAGE_CHILDREN, children);
    permgame_nanoseconds(PERMGAME_CLOCK_THREAD); /* under a limit, this updates the process's */
    times[0] = permgame_nanoseconds(PERMGAME_CLOCK_PROCESS) +
               (children[0] + children[2]) * 1000000000ULL + (children[1] + children[3]) * 1000ULL;
    times[1] = permgame_nanoseconds(PERMGAME_CLOCK_MONOTONIC);
}

__attribute__((noinline)) static int permgame_untimed_finish(permgame_call *calls,
                                                             const unsigned long long *from,
                                                             const unsigned long long *to)
{
    FILE *output = permgame_open_output();
    for (permgame_call *call = calls; call->count > 0; call++) {
        for (size_t i = 0; i < call->count; i++)
            permgame_write(output, call->winners[i] == PG_ALICE ? "Alice"
                                   : call->winners[i] == PG_BOB ? "Bob"
                                                                : "(no winner)");
        __builtin_free(call->cases);
        __builtin_free(call->winners);
    }
    __builtin_free(calls);
    if (permgame_getenv("PERMGAME_CLOCKS"))
        fprintf(output, "#%llu %llu\n", to[0] - from[0], to[1] - from[1]);
    return fflush(output) != 0;
}

/* With an argument, it only prints the version and the largest n, or 0 if a field is unset. */
int main(int argc, char **argv)
{
    const bool complete = permgame_plugin.name && permgame_plugin.solve;
    if (argc > 1 && argv[1])
        return fprintf(permgame_open_output(), "%u %u\n", permgame_plugin.version,
                       complete ? permgame_plugin.max_n : 0) < 0;

    void *state = NULL;
    permgame_call *calls = permgame_untimed_start(&state);
    unsigned long long from[2], to[2];
    permgame_untimed_clocks(from); /* the first reading is slow */
    permgame_untimed_clocks(from);
    for (const permgame_call *call = calls; call->count > 0; call++)
        permgame_plugin.solve(state, call->cases, call->count, call->winners);
    permgame_untimed_clocks(to);
    __builtin_free(state);
    return permgame_untimed_finish(calls, from, to);
}
