/* The loops of a join kernel that make, measure and split lists of words. */
#ifndef METHODS_HALVES_JOIN_LISTS_H
#define METHODS_HALVES_JOIN_LISTS_H

#include "base/macros.h"
#include "methods/halves/join_vector.h"

static size_t add_queen(uint64_t *to, const uint64_t *from, const struct word_group *groups,
                        uint32_t rows, uint32_t open, const uint64_t *squares, uint64_t keep)
{
    char *end = (char *)to;
    vector kept = broadcast(keep, true);
    for (; open; open &= open - 1) {
        struct word_group group = groups[rows ^ (open & -open)];
        vector square = broadcast(squares[__builtin_ctz(open)], true);
        for (size_t i = 0; i < group.count; i += lane_count(true)) {
            vector v = load(from, group.start + i, true);
            unsigned fit = lanes_matching(v, square, (vector){0}, true);
            end = append(end, (v | square) & kept, fit & first_lanes(group.count - i, true), true);
        }
    }
    return (size_t)((uint64_t *)end - to);
}

static size_t pair_up(uint64_t *to, const uint64_t *a, size_t a_count, const uint64_t *b,
                      size_t b_count, uint64_t needed)
{
    char *end = (char *)to;
    vector need = broadcast(needed, true);
    for (size_t j = 0; j < b_count; j += lane_count(true)) {
        vector v = load(b, j, true), mask = v | need, lacking = need & ~v;
        unsigned present = first_lanes(b_count - j, true);
        for (size_t i = 0; i < a_count; i++) {
            vector u = broadcast(a[i], true);
            end = append(end, u | v, lanes_matching(u, mask, lacking, true) & present, true);
        }
    }
    return (size_t)((uint64_t *)end - to);
}

static void fold(uint32_t *to, const uint64_t *from, size_t count, const struct folding *folding)
{
    enum { VECTORS = MIN(JOIN_SLACK / VECTOR_BYTES, 4) };
    size_t lanes = lane_count(true);
    unsigned low_halves = first_lanes(2 * lanes, false) &
                          (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x5555 : 0xaaaa);
    for (size_t i = 0; i < count; i += VECTORS * lanes) {
        wide_vector v[VECTORS], folded[VECTORS];
        for (size_t k = 0; k < VECTORS; k++) {
            v[k] = (wide_vector)load(from, i + k * lanes, true);
            folded[k] = v[k] & folding->staying;
        }
        for (int move = 0; move < folding->moves; move++)
            for (size_t k = 0; k < VECTORS; k++)
                folded[k] |= v[k] >> folding->shift[move] & folding->mask[move];
        for (size_t k = 0; k < VECTORS; k++)
            append((char *)(to + i + k * lanes), (vector)folded[k], low_halves, false);
    }
}

/* Counts the users of each bit in a sample spread over the list, and returns the sample's size.
 * The counters are four bits wide at first, then eight, then whole words. */
INLINE size_t sample_users(const struct word_list *list, uint32_t *users, bool wide)
{
    enum { NIBBLE_MAX = 15, WORDS_PER_ROUND = 4096, MOST_ROUNDS = 16 };
    size_t lanes = lane_count(wide), rounds = MIN(1 + list->count / WORDS_PER_ROUND, MOST_ROUNDS);
    size_t step = MAX(list->count / (rounds * NIBBLE_MAX), lanes), index = 0, sampled = 0;
    for (size_t bit = 0; bit < 8 * word_bytes(wide); bit++)
        users[bit] = 0;
    for (; rounds && index < list->count; rounds--) {
        vector nibbles[4] = {{0}};
        for (int i = 0; i < NIBBLE_MAX && index < list->count; i++, index += step) {
            vector v = load(list->words, index, wide);
            if (list->count - index < lanes) /* clears the words past the end */
                v &= (vector)(lane_numbers() < broadcast((list->count - index) << wide, false));
            for (int j = 0; j < 4; j++)
                nibbles[j] += v >> j & 0x11111111;
            sampled += lanes;
        }
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++) {
            uint64_t sum = sum_of_lanes((wide_vector)(nibbles[j % 4] >> (j & 4) & 0x0f0f0f0f));
            sum += wide ? 0 : sum >> 32;
            for (size_t k = 0; k < word_bytes(wide); k++)
                users[8 * k + j] += (uint8_t)(sum >> 8 * k);
        }
    }
    return MIN(sampled, list->count);
}

INLINE struct busy_bit busiest(const struct word_list lists[2], uint64_t candidates, bool wide)
{
    uint32_t users[2][64], best = 0;
    size_t sampled[2];
    for (int side = 0; side < 2; side++)
        sampled[side] = sample_users(&lists[side], users[side], wide);
    for (uint32_t k = 0; k < word_bytes(wide); k++) {
        uint32_t byte = (uint8_t)(candidates >> 8 * k);
#pragma GCC unroll 1
        for (uint32_t j = 0; j < 8; j++) {
            uint32_t clashes = (users[0] + 8 * k)[j] * (users[1] + 8 * k)[j];
            best = MAX(best, ((clashes + 1) << 6 | (8 * k + j)) & -(byte >> j & 1));
        }
    }
    struct busy_bit busy = {.bit = (uint64_t)1 << best % 64};
    for (int side = 0; side < 2; side++)
        busy.share[side] = (float)users[side][best % 64] / (float)sampled[side];
    return busy;
}

/* `with` is NULL or not, as a constant. */
INLINE void split(const struct word_list *from, uint64_t bit, struct word_list *with,
                  struct word_list *without, bool wide)
{
    enum { BATCH = 4, CACHE_LINE = 64, PREFETCH_BYTES = 1024 };
    const void *words = from->words;
    size_t count = from->count, lanes = lane_count(wide), tied_without = 0, i;
    vector mask = broadcast(bit, wide), zero = {0};
    for (i = count - from->tied; i < count; i += lanes) {
        unsigned clear = lanes_matching(load(words, i, wide), mask, zero, wide);
        tied_without += (size_t)__builtin_popcount(clear & first_lanes(count - i, wide));
    }

    char *users = with ? with->words : NULL, *start = without->words, *rest = start;
    /* All loads of a batch come first, so that none waits for the address of a store. */
    for (i = 0; i + BATCH * lanes <= count; i += BATCH * lanes) {
        vector v[BATCH];
        unsigned clear[BATCH];
        for (size_t k = 0; wide && k < BATCH * VECTOR_BYTES; k += CACHE_LINE)
            __builtin_prefetch((const char *)words + i * sizeof(uint64_t) + k + PREFETCH_BYTES);
        for (size_t k = 0; k < BATCH; k++) {
            v[k] = load(words, i + k * lanes, wide);
            clear[k] = lanes_matching(v[k], mask, zero, wide);
        }
        for (size_t k = 0; k < BATCH; k++)
            rest = append(rest, v[k], clear[k], wide);
        for (size_t k = 0; with && k < BATCH; k++)
            users = append(users, v[k], clear[k] ^ first_lanes(lanes, wide), wide);
    }
    for (; i < count; i += lanes) {
        vector v = load(words, i, wide);
        unsigned clear = lanes_matching(v, mask, zero, wide), last = first_lanes(count - i, wide);
        rest = append(rest, v, clear & last, wide);
        if (with)
            users = append(users, v, ~clear & last, wide);
    }

    size_t kept = (size_t)(rest - start) / word_bytes(wide);
    if (with)
        *with = (struct word_list){with->words, count - kept, from->tied - tied_without};
    *without = (struct word_list){start, kept, tied_without};
}

#endif
