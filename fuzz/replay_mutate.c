/* Nothing is mutated in a replay, but a target's own mutator has to link. */
#include <string.h>

#include "fuzz/target.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    memset(data, 0, size);
    return size < max_size ? size : max_size;
}
