/* The shared object that compile.sh makes of a user's file and solution.c. */
#ifndef PERMGAME_FUZZ_SOURCE_SOLUTION_H
#define PERMGAME_FUZZ_SOURCE_SOLUTION_H

#ifdef __cplusplus
extern "C" {
#endif

#define FUZZED_SOLUTION_PATH "../solution.so"
#define FUZZED_SOLUTION_SYMBOL "permgame_fuzzed_solution"

#define FUZZED_ANSWER_SIZE 32

typedef struct fuzzed_call {
    const unsigned char *entries;
    int n;
    char answer[FUZZED_ANSWER_SIZE]; /* the start of what permutationGame returned */
} fuzzed_call;

/* The one symbol that the object exports. */
typedef struct fuzzed_solution {
    void (*ask)(fuzzed_call *call);
    unsigned char *counters; /* one for each edge of its code: what guides libFuzzer */
    unsigned char *counters_end;
} fuzzed_solution;

/* Written by compile.sh, after the user's file. Calls permutationGame. */
void permgame_ask(fuzzed_call *call);

/* The entries, in a block of just their size, which the solution may keep or free. */
int *permgame_array(const fuzzed_call *call);

void permgame_answer(fuzzed_call *call, const char *returned);

#ifdef __cplusplus
}
#endif

#endif
