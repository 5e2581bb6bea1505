/* Mutations for the judge's format and for JSON. Changed bytes seldom leave either valid. */
#ifndef PERMGAME_FUZZ_MUTATORS_H
#define PERMGAME_FUZZ_MUTATORS_H

#include "fuzz/target.h"

/*
 * An LLVMFuzzerCustomMutator. It mostly changes bytes, but now and then it repeats one many times,
 * or writes a new valid file with cases of up to `max_n` entries.
 */
size_t input_mutate(unsigned max_n, uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* An LLVMFuzzerCustomMutator. Now and then, and for anything but JSON, it changes bytes. */
size_t json_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#endif
