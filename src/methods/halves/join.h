/* The hot loops of the halves method. A word has a bit for each diagonal in use, and two words
 * fit together if they have no bit in common. Words are wide (64 bits) or narrow (32). */
#ifndef METHODS_HALVES_JOIN_H
#define METHODS_HALVES_JOIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JOIN_SLACK = 128,           /* bytes past the end of any list that may be read or written */
    JOIN_TABLE_BYTES = 1 << 16, /* the work space of count_pairs, aligned to 64 bytes */
};

/* The last `tied` words are those whose spoke ties. Every loop keeps them last. */
struct word_list {
    void *words;
    size_t count, tied;
};

/* A run of words inside a larger array. */
struct word_group {
    uint32_t start, count;
};

/* A bit, and the share of each list's words that have it. */
struct busy_bit {
    uint64_t bit;
    float share[2];
};

/* Makes a wide word narrow: some bits stay, and each move adds (word >> shift) & mask. */
struct folding {
    int moves;
    uint64_t staying, shift[32], mask[32];
};

static inline size_t word_bytes(bool wide)
{
    return wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

struct join_kernel {
    size_t block; /* the most words that count_pairs takes in its first list */
    /* The bit among `candidates` on which most pairs clash, judged from a sample of the words.
     * Neither the candidates nor a list may be empty. */
    struct busy_bit (*busiest)(const struct word_list lists[2], uint64_t candidates, bool wide);
    /* Deals the words out to two lists; those with the bit are dropped if `with` is NULL.
     * `without` may be `from`. */
    void (*split)(const struct word_list *from, uint64_t bit, struct word_list *with,
                  struct word_list *without, bool wide);
    /* Adds a queen to placements. For each row of `open`, takes the words of groups[rows ^ row]
     * that fit squares[row], and writes their unions with it, masked by `keep`. Returns how many.
     */
    size_t (*add_queen)(uint64_t *to, const uint64_t *from, const struct word_group *groups,
                        uint32_t rows, uint32_t open, const uint64_t *squares, uint64_t keep);
    /* Writes the union of each pair that fits and has all of `needed`. Returns how many. */
    size_t (*pair_up)(uint64_t *to, const uint64_t *a, size_t a_count, const uint64_t *b,
                      size_t b_count, uint64_t needed);
    void (*fold)(uint32_t *to, const uint64_t *from, size_t count, const struct folding *folding);
    /* Adds to pairs[t] the pairs of narrow words, t of them tied, that share no bit of `live`.
     * The block is not empty, and there are fewer than 2^32 pairs in all. */
    void (*count_pairs)(const struct word_list *block, const struct word_list *others,
                        uint32_t live, void *tables, uint64_t pairs[3]);
};

extern const struct join_kernel join_avx512, join_avx2, join_neon, join_portable;

#endif
