/* What a kernel is made of. Its file defines KERNEL, VECTOR_BYTES, PLANE_BITS and SHARES_SLOTS,
 * includes this, defines the remaining primitives and then includes kernel_template.h. */
#ifndef METHODS_COLOURS_KERNEL_VECTOR_H
#define METHODS_COLOURS_KERNEL_VECTOR_H

#include "base/macros.h"
#include "methods/colours/kernel.h"

#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Sanitizers are slow to compile long loops. Given a count, clang would unroll a loop before
 * inlining has made its length a constant. */
#if defined(NO_UNROLLING)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias))
typedef VECTOR_OF(uint8_t) vector8;
typedef VECTOR_OF(int8_t) signed_vector8;
typedef VECTOR_OF(uint16_t) vector16;
typedef VECTOR_OF(uint32_t) vector32;
typedef VECTOR_OF(uint64_t) vector64;

/* A part is 16 bytes of a vector, which is as far as a byte shuffle reaches. */
enum { PARTS_OF_VECTOR = VECTOR_BYTES / 16, LANES = VECTOR_BYTES / 2 };
enum { BOARDS = VECTOR_BYTES / 4, ALL_BOARDS = (1 << BOARDS) - 1, WORDS = VECTOR_BYTES / 8 };

/* A part for a shuffle to look up: byte i is the number of bits in i. */
#define BITS_IN_NIBBLE 0x02010100, 0x03020201, 0x03020201, 0x04030302

/* These give a bit for each element. */
INLINE unsigned words_apart(vector64 a, vector64 b);
INLINE unsigned words_apart_with_open_rows(vector64 a, vector64 b, vector64 tails);
INLINE unsigned boards_not_zero(vector32 v);

/* Narrow vectors are used where a bit count of a scalar is no single instruction. */
INLINE size_t count_chosen(unsigned chosen)
{
    return BOARDS > 4 ? (size_t)__builtin_popcount(chosen) : 0x4332322132212110U >> 4 * chosen & 7;
}

/* These may write a whole vector, with the chosen elements first. */
INLINE void store_chosen_words(uint64_t *to, vector64 v, unsigned chosen);
INLINE void store_chosen_boards(uint32_t *to, vector32 v, unsigned chosen);

/* a & ~(b | c), which the compiler does not find to be one instruction of AVX-512. */
INLINE vector32 but_not(vector32 a, vector32 b, vector32 c);

/* Zero where either is zero, and nowhere else. */
INLINE vector32 lesser(vector32 a, vector32 b);

/* The same value in each element, in the form that is fastest to shift by. */
INLINE vector32 spread(uint32_t value);

/* The upper 16 bits of each product. */
INLINE vector16 high_product(vector16 a, vector16 b);

/* Part p is the two words at words + offsets[16 * p]. */
INLINE vector8 load_parts(const uint64_t *words, const uint32_t *offsets);

/* In each part, the bytes (or, if wide, the 16-bit elements) of half 0 or 1 of a and b, in turn. */
INLINE vector8 zip(vector8 a, vector8 b, bool wide, int half);

/* In each part, byte i is byte order[i] of v, or 0 if order[i] has its top bit set. */
#if SHARES_SLOTS
INLINE vector8 shuffled(vector8 v, vector8 order);
#endif

/* For each byte, of which only the low PLANE_BITS may be set. */
INLINE vector8 count_bits(vector8 v);

/* Adds both bytes of each lane to its cell, up to ENTRY_TOO_LARGE. */
INLINE vector16 add_to_cells(vector16 cells, vector8 counts);

/* Only AVX-512 has better ways to do these. */
#if VECTOR_BYTES < 64
INLINE unsigned words_zero(vector64 v);

INLINE unsigned words_apart(vector64 a, vector64 b)
{
    return words_zero(a & b);
}

INLINE unsigned words_apart_with_open_rows(vector64 a, vector64 b, vector64 tails)
{
    return words_zero((a & b) | (vector64)((vector16)tails == 0));
}

INLINE vector32 but_not(vector32 a, vector32 b, vector32 c)
{
    return a & ~(b | c);
}
#endif

#if VECTOR_BYTES == 16
/* The second word goes on top of the first, unless that one is chosen. */
INLINE void store_chosen_words(uint64_t *to, vector64 v, unsigned chosen)
{
    to[0] = v[0];
    to[chosen & 1] = v[1];
}

INLINE vector32 spread(uint32_t value)
{
    return (vector32){0} + value;
}

INLINE vector8 load_parts(const uint64_t *words, const uint32_t *offsets)
{
    return *(const vector8 *)(words + offsets[0]);
}
#endif

#endif
