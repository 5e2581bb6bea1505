/* Mutations that leave JSON well-formed. Changed bytes seldom get past jansson to our own code. */
#ifndef PERMGAME_FUZZ_JSON_MUTATE_H
#define PERMGAME_FUZZ_JSON_MUTATE_H

#include "fuzz/target.h"

/* An LLVMFuzzerCustomMutator. Now and then, and for anything but JSON, it changes bytes. */
size_t json_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#endif
