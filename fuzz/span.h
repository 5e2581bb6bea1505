/* Taking an input apart, a byte at a time. */
#ifndef PERMGAME_FUZZ_SPAN_H
#define PERMGAME_FUZZ_SPAN_H

#include <stddef.h>
#include <stdint.h>

/* The part of an input that is still unused. */
typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

/* 0 once the input is used up. */
static inline uint8_t take_byte(span *input)
{
    if (input->size == 0)
        return 0;
    input->size--;
    return *input->data++;
}

#endif
