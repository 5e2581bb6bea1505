/*
 * libFuzzer, which comes with clang, loaded into our own process. That keeps it out of the user's
 * program, which any compiler may then build, and permgame itself builds without it.
 */
#ifndef PERMGAME_FUZZ_COMMAND_LIBFUZZER_H
#define PERMGAME_FUZZ_COMMAND_LIBFUZZER_H

#include "system/error.h"

typedef int libfuzzer_target(const uint8_t *data, size_t size);

typedef struct libfuzzer {
    void (*add_counters)(uint8_t *start, uint8_t *end);

    /* One of its own mutations, in place. Returns the new size. Only for a custom mutator. */
    size_t (*mutate)(uint8_t *data, size_t size, size_t max_size);

    /* Takes libFuzzer's command line, and may be called once in a process. It may call exit(). */
    int (*run)(int *argc, char ***argv, libfuzzer_target *target);
} libfuzzer;

/* Asks $CLANG, or else clang. PG_SYSTEM if that or its libFuzzer is missing. */
pg_status libfuzzer_load(libfuzzer *loaded, pg_error *error);

#endif
