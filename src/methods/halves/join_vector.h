/* What a join kernel is made of. Its file defines VECTOR_BYTES, includes this, defines the
 * primitives below and then includes join_template.h. `wide` is always a constant: it says
 * whether the lanes have 64 bits or 32. */
#ifndef METHODS_HALVES_JOIN_VECTOR_H
#define METHODS_HALVES_JOIN_VECTOR_H

#include "methods/halves/join.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t wide_vector __attribute__((vector_size(VECTOR_BYTES)));

/* A bit for each lane in which (v & mask) == value. */
INLINE unsigned lanes_matching(vector v, vector mask, vector value, bool wide);

/* Stores the chosen lanes side by side and returns their end. May write a whole vector. */
INLINE char *append(char *to, vector v, unsigned lanes, bool wide);

/* The number of bits in each wide lane. */
INLINE wide_vector count_bits(vector v);

INLINE size_t lane_count(bool wide)
{
    return VECTOR_BYTES / word_bytes(wide);
}

INLINE unsigned first_lanes(size_t count, bool wide)
{
    return (1U << (count < lane_count(wide) ? count : lane_count(wide))) - 1;
}

INLINE vector load(const void *words, size_t index, bool wide)
{
    vector v;
    memcpy(&v, (const char *)words + index * word_bytes(wide), sizeof v);
    return v;
}

INLINE vector broadcast(uint64_t word, bool wide)
{
    return wide ? (vector)((wide_vector){0} + word) : (vector)((vector){0} + (uint32_t)word);
}

INLINE vector lane_numbers(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers, 0, false);
}

INLINE uint64_t sum_of_lanes(wide_vector v)
{
    uint64_t sum = 0;
    for (size_t lane = 0; lane < lane_count(true); lane++)
        sum += v[lane];
    return sum;
}

#endif
