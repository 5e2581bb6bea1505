/*
 * A vector of VECTOR_BITS one-bit lanes, which takes the operators &, |, ^ and ~. The build
 * compiles each source in this folder once for each width:
 *
 *     VECTOR_BITS    64               128            256     512
 *     runs on        any processor    SSE2, NEON     AVX2    AVX-512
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
#elif VECTOR_BITS == 256
#define VECTOR_LOG2 8
#define KERNEL(name) name##_256
#else
#define VECTOR_LOG2 9
#define KERNEL(name) name##_512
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

/* The lowest lane that is set. There must be one. */
INLINE unsigned vec_first_lane(vec v)
{
    const vec_words split = {v};
    unsigned word = 0;
    while (word + 1 < VECTOR_WORDS && split.words[word] == 0)
        word++;
    return 64 * word + (unsigned)__builtin_ctzll(split.words[word]);
}

/* `v` itself, but the compiler may not regroup the operations on either side of it. */
INLINE vec vec_settled(vec v)
{
#if VECTOR_BITS > 64 && defined(__x86_64__)
    __asm__("" : "+v"(v));
#endif
    return v;
}

/* Logic of three inputs, which is one instruction with AVX-512. */
INLINE vec vec_or3(vec a, vec b, vec c)
{
#if VECTOR_BITS == 512
    return (vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xfe);
#else
    return vec_settled(vec_settled(a | b) | c);
#endif
}

INLINE vec vec_and3(vec a, vec b, vec c)
{
#if VECTOR_BITS == 512
    return (vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0x80);
#else
    return a & b & c;
#endif
}

/* a | (b & c) */
INLINE vec vec_or_both(vec a, vec b, vec c)
{
#if VECTOR_BITS == 512
    return (vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xf8);
#else
    return a | (b & c);
#endif
}

/* a & ~(b & c) */
INLINE vec vec_unless_both(vec a, vec b, vec c)
{
#if VECTOR_BITS == 512
    return (vec)_mm512_ternarylogic_epi64((__m512i)b, (__m512i)c, (__m512i)a, 0x2a);
#else
    return vec_settled(a) & ~(b & c);
#endif
}

INLINE bool vec_is_all(vec v)
{
#if VECTOR_BITS == 512
    return _mm512_cmpneq_epi64_mask((__m512i)v, (__m512i)VEC_ALL) == 0;
#elif VECTOR_BITS == 256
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
#if VECTOR_BITS == 512
    if (bit == 6)
        return (vec)_mm512_bslli_epi128((__m512i)v, 8);
    if (bit == 7)
        return (vec)_mm512_maskz_permutex_epi64(0xcc, (__m512i)v, 0x40);
    if (bit == 8)
        return (vec)_mm512_alignr_epi64((__m512i)v, (__m512i)VEC_NONE, 4);
#elif VECTOR_BITS == 256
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
    v &= lacking;
    return bit == 0 ? v + v : v << distance;
}

/* `rest`, ORed with `v` raised by each bit in turn. It is a tree, as its callers wait for it. */
INLINE vec vec_or_raised(vec rest, vec v)
{
    vec raised[9] = {VEC_NONE};
    UNROLLED
    for (unsigned bit = 0; bit < VECTOR_LOG2; bit++)
        raised[bit] = vec_raise(v, bit);
#if VECTOR_BITS == 512
    /* One look-up raises the six low lanes of each byte by bits 0, 1 and 2. That leaves lane 6. */
    vec_words table;
    UNROLLED
    for (uint64_t word = 0; word < VECTOR_WORDS; word++) {
        const uint64_t bytes = UINT64_C(0x0706050403020100) + word * UINT64_C(0x0808080808080808);
        table.words[word] = (bytes & UINT64_C(0x5555555555555555)) << 1 |
                            (bytes & UINT64_C(0x3333333333333333)) << 2 |
                            (bytes & UINT64_C(0x0f0f0f0f0f0f0f0f)) << 4;
    }
    const vec in_bytes = (vec)_mm512_permutexvar_epi8((__m512i)v, (__m512i)table.whole);
    rest = vec_or_both(rest, v + v, VEC_NONE + UINT64_C(0x8080808080808080));
    return vec_or3(rest, vec_or3(raised[3], raised[4], raised[5]), raised[6]) |
           vec_or3(in_bytes, raised[7], raised[8]);
#else
    const vec near = vec_settled(raised[0] | raised[1]) | vec_settled(raised[2] | rest);
    const vec far = vec_settled(raised[3] | raised[4]) | vec_settled(raised[5] | raised[6]);
    return vec_settled(near) | vec_settled(far | raised[7]);
#endif
}

#endif
