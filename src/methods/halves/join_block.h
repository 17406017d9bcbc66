/* Counts the pairs that fit between a block, which has as many words as a vector has bits, and a
 * list of any length. Each field of a word of the list picks a vector from a table: the members of
 * the block that fit that field. Those vectors, ANDed, are the members that fit the word. */
#ifndef METHODS_HALVES_JOIN_BLOCK_H
#define METHODS_HALVES_JOIN_BLOCK_H

#include "methods/halves/join_vector.h"

/* With 64-byte vectors, four tables would overflow the first-level cache. */
enum { BLOCK = VECTOR_BYTES * 8, FIELDS = VECTOR_BYTES > 32 ? 5 : 4 };

_Static_assert(FIELDS *VECTOR_BYTES << (31 / FIELDS + 1) <= JOIN_TABLE_BYTES, "tables must fit");

INLINE int field_start(int field)
{
    return 32 * field / FIELDS;
}

INLINE uint32_t table_entries(int field)
{
    return 1U << (field_start(field + 1) - field_start(field));
}

/* Member i of a block is bit i / lanes of lane i % lanes. */
INLINE vector first_members(size_t count)
{
    uint32_t lanes = (uint32_t)lane_count(false);
    uint64_t rounds = ((uint64_t)1 << count / lanes) - 1;
    vector one_more = (vector)(lane_numbers() < broadcast(count % lanes, false));
    return broadcast(rounds, false) | (one_more & broadcast(rounds + 1, false));
}

/* Some stages of a 32 x 32 bit transposition in each lane, on rows that are `apart` rows apart. */
INLINE void exchange_bits(vector *rows, int count, int apart)
{
#pragma GCC unroll 3
    for (int step = count / 2; step; step /= 2) {
        int shift = step * apart;
        uint32_t low = UINT32_MAX / ((1U << shift) + 1);
#pragma GCC unroll 8
        for (int i = 0; i < count; i++) {
            if (i & step)
                continue;
            vector moved = (rows[i] >> shift ^ rows[i + step]) & low;
            rows[i] ^= moved << shift;
            rows[i + step] ^= moved;
        }
    }
}

/* lacking[b] becomes the members without bit b. Two passes, so that each fits the registers. */
INLINE void transpose(const struct word_list *block, vector lacking[32])
{
    for (size_t first = 0; first < 8; first++) {
        vector rows[4];
        for (size_t i = 0; i < 4; i++) {
            size_t index = (first + 8 * i) * lane_count(false);
            rows[i] = ~load(block->words, index < block->count ? index : 0, false);
        }
        exchange_bits(rows, 4, 8);
        for (size_t i = 0; i < 4; i++)
            lacking[first + 8 * i] = rows[i];
    }
    for (size_t first = 0; first < 32; first += 8)
        exchange_bits(lacking + first, 8, 1);
}

/* Fills only the entries whose index is a subset of `live`, eight at a time. */
INLINE void fill_table(vector *table, const vector *lacking, uint32_t live, vector members)
{
    vector low[8] = {members};
    size_t offset[8] = {0};
#pragma GCC unroll 3
    for (int known = 1; known < 8; known *= 2, live &= live - 1) {
        vector next = live ? lacking[__builtin_ctz(live)] : members;
        for (int i = 0; i < known; i++) {
            low[known + i] = low[i] & next;
            offset[known + i] = offset[i] + (live & -live) * sizeof(vector);
        }
    }
    vector high = members;
    for (uint32_t index = 0;; high = table[index & (index - 1)] & lacking[__builtin_ctz(index)]) {
        for (int i = 0; i < 8; i++)
            *(vector *)((char *)(table + index) + offset[i]) = high & low[i];
        index = (index - live) & live;
        if (!index)
            break;
    }
}

struct lookup {
    const char *tables;
    uint32_t offset_mask[FIELDS];
};

INLINE vector members_fitting(const struct lookup *lookup, uint32_t word)
{
    vector fitting = ~(vector){0};
    const char *table = lookup->tables;
#pragma GCC unroll 8
    for (int field = 0; field < FIELDS; field++) {
        /* One rotation both finds the field and scales it to an offset. */
        int turn = (field_start(field) - __builtin_ctz(VECTOR_BYTES)) & 31;
        uint32_t offset = (word >> turn | word << (-turn & 31)) & lookup->offset_mask[field];
        fitting &= *(const vector *)(table + offset);
        table += table_entries(field) * VECTOR_BYTES;
    }
    return fitting;
}

/* Adds two vectors to a vector of one-bit counters, and returns the carries. */
INLINE vector carry_save(vector *counters, vector a, vector b)
{
#ifdef MAJORITY
    vector carries = MAJORITY(*counters, a, b);
    *counters = PARITY(*counters, a, b);
#else
    vector odd = a ^ b, carries = (a & b) | (*counters & odd);
    *counters ^= odd;
#endif
    return carries;
}

/* Adds four words' members to the ones and twos, and returns the fours. */
INLINE vector add_four(const struct lookup *lookup, const uint32_t *words, vector digits[2])
{
    vector twos[2];
    for (int i = 0; i < 2; i++)
        twos[i] = carry_save(&digits[0], members_fitting(lookup, words[2 * i]),
                             members_fitting(lookup, words[2 * i + 1]));
    return carry_save(&digits[1], twos[0], twos[1]);
}

/* The low half of each lane counts all members, and the high half the tied ones. */
INLINE wide_vector tally(vector members, vector tied)
{
    return count_bits(members) + (count_bits(members & tied) << 32);
}

/* Counts in binary, a vector for each digit, so that bits are counted once in 16 words. */
INLINE uint64_t scan(const struct lookup *lookup, const uint32_t *words, size_t count, vector tied)
{
    wide_vector sum = {0};
    if (count >= 16) {
        vector digits[4] = {{0}};
        for (; count >= 16; count -= 16, words += 16) {
            vector eights[2];
#pragma GCC unroll 2
            for (int i = 0; i < 2; i++) {
                vector fours = add_four(lookup, words + 8 * i, digits);
                eights[i] =
                    carry_save(&digits[2], fours, add_four(lookup, words + 8 * i + 4, digits));
            }
            sum += tally(carry_save(&digits[3], eights[0], eights[1]), tied);
        }
        for (int digit = 3; digit >= 0; digit--)
            sum += sum + tally(digits[digit], tied);
    }
    for (size_t i = 0; i < count; i++)
        sum += tally(members_fitting(lookup, words[i]), tied);
    return sum_of_lanes(sum);
}

static void count_pairs(const struct word_list *block, const struct word_list *others,
                        uint32_t live, void *tables, uint64_t pairs[3])
{
    vector lacking[32], members = first_members(block->count);
    vector tied = members ^ first_members(block->count - block->tied);
    transpose(block, lacking);
    struct lookup lookup = {.tables = tables};
    vector *table = tables;
    for (int field = 0; field < FIELDS; table += table_entries(field++)) {
        uint32_t bits = live >> field_start(field) & (table_entries(field) - 1);
        lookup.offset_mask[field] = bits * VECTOR_BYTES;
        fill_table(table, lacking + field_start(field), bits, members);
    }

    const uint32_t *words = others->words;
    for (int ties = 0; ties < 2; ties++) {
        size_t count = ties ? others->tied : others->count - others->tied;
        uint64_t found = scan(&lookup, words, count, tied);
        pairs[ties] += (uint32_t)found - (found >> 32);
        pairs[ties + 1] += found >> 32;
        words += count;
    }
}

#endif
