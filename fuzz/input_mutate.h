/* Mutations for the judge's format. Changed bytes seldom make a long file that is still valid. */
#ifndef PERMGAME_FUZZ_INPUT_MUTATE_H
#define PERMGAME_FUZZ_INPUT_MUTATE_H

#include "fuzz/target.h"

/*
 * An LLVMFuzzerCustomMutator. It mostly changes bytes, but now and then it repeats one many times,
 * or writes a new valid file with cases of up to `max_n` entries.
 */
size_t input_mutate(unsigned max_n, uint8_t *data, size_t size, size_t max_size, unsigned seed);

#endif
