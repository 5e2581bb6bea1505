/*
 * A vector of VECTOR_BITS one-bit lanes, which takes the operators &, |, ^ and ~. The build
 * compiles each source in this folder once for each width:
 *
 *     VECTOR_BITS    64               128            256
 *     runs on        any processor    SSE2, NEON     AVX2
 */
#ifndef PERMGAME_SOLVERS_VECTOR_VECTOR_H
#define PERMGAME_SOLVERS_VECTOR_VECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if VECTOR_BITS == 64
#define VECTOR_LOG2 6
#define KERNEL(name) name##_64
typedef uint64_t vec;
#else
#if VECTOR_BITS == 128
#define VECTOR_LOG2 7
#define KERNEL(name) name##_128
#else
#define VECTOR_LOG2 8
#define KERNEL(name) name##_256
#endif
typedef uint64_t vec __attribute__((vector_size(VECTOR_BITS / 8)));
typedef uint32_t vec_of_32 __attribute__((vector_size(VECTOR_BITS / 8)));
typedef uint16_t vec_of_16 __attribute__((vector_size(VECTOR_BITS / 8)));
#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif
#endif

#define VECTOR_BYTES (VECTOR_BITS / 8)
#define VECTOR_WORDS (VECTOR_BITS / 64)
#define VEC_NONE ((vec){0})
#define VEC_ALL (~VEC_NONE)

/* The kernels rely on these loops becoming straight code, with their arrays in registers. */
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline))

typedef union vec_words {
    vec whole;
    uint64_t words[VECTOR_WORDS];
} vec_words;

INLINE bool vec_lane(vec v, unsigned lane)
{
    return (vec_words){v}.words[lane / 64] >> lane % 64 & 1;
}

/* `v` itself, but the compiler may not regroup the operations on either side of it. */
INLINE vec vec_settled(vec v)
{
#if VECTOR_BITS > 64 && defined(__x86_64__)
    __asm__("" : "+x"(v));
#endif
    return v;
}

INLINE bool vec_is_all(vec v)
{
#if VECTOR_BITS == 256
    return _mm256_testc_si256((__m256i)v, (__m256i)VEC_ALL);
#else
    const vec_words split = {v};
    return (split.words[0] & split.words[VECTOR_WORDS - 1]) == UINT64_MAX;
#endif
}

/*
 * Moves each lane whose number lacks `bit` to the lane whose number has it, and clears the
 * rest. `bit` is a constant below VECTOR_LOG2.
 */
INLINE vec vec_raise(vec v, unsigned bit)
{
#if VECTOR_BITS > 64
    if (bit == 3)
        return (vec)((vec_of_16)v << 8);
    if (bit == 4)
        return (vec)((vec_of_32)v << 16);
    if (bit == 5)
        return v << 32;
#endif
#if VECTOR_BITS == 256
    if (bit == 6)
        return (vec)_mm256_slli_si256((__m256i)v, 8);
    if (bit == 7)
        return (vec)_mm256_permute2x128_si256((__m256i)v, (__m256i)v, 0x08);
#elif VECTOR_BITS == 128 && defined(__aarch64__)
    if (bit == 6)
        return (vec)vextq_u64(vdupq_n_u64(0), (uint64x2_t)v, 1);
#elif VECTOR_BITS == 128
    if (bit == 6)
        return (vec)_mm_slli_si128((__m128i)v, 8);
#endif
    const unsigned distance = 1U << bit;
    const uint64_t lacking = UINT64_MAX / ((UINT64_C(1) << distance) + 1); /* 0x55.., 0x33.. */
    return (v & lacking) << distance;
}

#endif
