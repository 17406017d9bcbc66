/* The hot loops of the colours method, built once for each instruction set. */
#ifndef METHODS_COLOURS_KERNEL_H
#define METHODS_COLOURS_KERNEL_H

#include "methods/colours/colour.h"

#include <string.h>

enum { WIDEST_VECTOR_BYTES = 64, MOST_LANES = WIDEST_VECTOR_BYTES / 2 };

/* ---- For lanes.c */

/* A tail has 16 bits for each of the last four rows: the squares that are open. */
enum { TAIL_ROWS = 4, TAIL_SQUARES = 16 * TAIL_ROWS, MOST_PAIRS = 16 * 15 };

/* A pass over the leaves takes so many planes. An odd length spreads their lists over the cache. */
enum { MOST_PLANES = 8, PLANE_LIST_LENGTH = MOST_PLANES + 1 };

/* The kernel may touch this many words past the end of any list. */
enum { LIST_SLACK = 8 * MOST_PLANES + WIDEST_VECTOR_BYTES / 8 };

/* Placements of the listed rows, label after label. Each label's are padded to whole vectors with
 * words that have every diagonal, and so fit nothing. */
struct member_lists {
    uint64_t *words;
    uint32_t *start; /* of each label, and the end of the last */
    size_t labels;
};

/* The ways to fill the tail under one node of the walk. Each is an upper pair of queens, in the
 * first two rows, with a lower pair, and adds to the cell of its set of columns. */
struct leaf_program {
    struct tail_pair {
        uint8_t first, second; /* squares */
        uint16_t leaves;       /* of an upper pair: so many follow those of the pair before */
    } * pairs;                 /* the lower ones, then the upper ones */
    struct leaf {
        uint16_t lower, cell; /* offsets in quarters of a vector, which an address can scale */
    } * leaves;
    size_t lower_count, upper_count, leaf_count;
};

/* The kernel prefetches the cell of a later leaf, so it reads this many past the last. */
enum { LEAVES_AHEAD = 12 };

enum {
    PLANE_SCRATCH_BYTES = (TAIL_SQUARES + MOST_PAIRS) * PLANE_LIST_LENGTH * WIDEST_VECTOR_BYTES
};

/* A cell that reaches this value stays there. */
enum { ENTRY_TOO_LARGE = UINT16_MAX };

/* Cells move into a table this many at a time, so its rows have a multiple of this length. */
enum { ENTRY_STEP = 8 };

/* ---- For backtrack.c */

enum { STEP_BOARDS = 1024, STACK_BOARDS = 2 * STEP_BOARDS + 3 * WIDEST_VECTOR_BYTES / 4 };
enum { DIAGONAL_ROWS_AHEAD = 2, MOST_MASK_ROWS = 4 };

enum step_kind {
    STEP_BY_DIAGONALS,
    STEP_TO_WALKED_ROWS, /* the row has one square, and then the even columns become free */
    STEP_TO_MASKS,
    STEP_BY_MASKS,
};

/* The partial boards that wait for a queen in one row. The upper half of `choices` has the free
 * columns and, in the bits past the last column, a tag that tells the labels of a search apart.
 * The lower half has the squares to try.
 *
 * The other two words are the rising and the falling diagonals in use. In the last rows they are
 * masks instead, which are cheaper: 16 bits for the open squares of each later row. Then word 0 has
 * the last two rows and word 1 those before, with the earlier of a word's rows in its lower half.
 */
struct board_stack {
    _Alignas(WIDEST_VECTOR_BYTES) uint32_t choices[STACK_BOARDS];
    uint32_t words[2][STACK_BOARDS];
    size_t count;
    enum step_kind kind;
    int later_rows;
    struct colour_row rows[2 + MOST_MASK_ROWS]; /* its own first; the last may be repeated */
    bool forked; /* a board needs only one of the last two rows, which each have a stack */
    struct even_columns columns; /* that the next row may have */
    uint32_t walked_columns;     /* that are free when the walk begins */
};

/* The sets that are counted have one size, so their first column says nothing new. */
#define COUNT_INDEX(set) ((set) >> 1)

/* Sets row[i] to from[(places[i] ^ flip) >> shift]. Stores of single entries would be slow. */
static inline void gather_entries(uint16_t *row, const uint16_t *from, struct set_list places,
                                  uint32_t flip, int shift)
{
    size_t i = 0;
    for (; i + ENTRY_STEP <= places.count; i += ENTRY_STEP) {
        uint16_t entries __attribute__((vector_size(2 * ENTRY_STEP))) = {0};
        for (size_t k = 0; k < ENTRY_STEP; k++)
            entries[k] = from[(places.at[i + k] ^ flip) >> shift];
        memcpy(row + i, &entries, sizeof entries);
    }
    for (; i < places.count; i++)
        row[i] = from[(places.at[i] ^ flip) >> shift];
}

enum { MOST_WEIGHT = 2 };

struct row_product {
    uint64_t sum;
    uint16_t largest[2];
};

struct colours_kernel {
    size_t lanes, vector_words;

    /* Keeps the members that have no diagonal in common with the placement. */
    void (*filter)(const struct member_lists *from, uint64_t placement, struct member_lists *to);
    void (*find_tails)(const uint64_t *words, size_t count, const struct colour_row *tail_rows,
                       uint64_t *tails);
    /* The same filter, which also drops members that leave no square of `open` in a row. It gives
     * the tails of the rest, unpadded. positions[i] is how many came from before vector i. */
    void (*filter_tails)(const uint64_t *words, const uint64_t *tails, size_t count,
                         uint64_t placement, uint64_t open, uint64_t *to, uint32_t *positions);
    /* Adds to each leaf's cell, in each lane, how many of the lane's tails leave the leaf open. */
    void (*count_leaves)(const struct leaf_program *program, const uint64_t *tails,
                         const uint32_t *lane_starts, void *scratch, uint16_t *cells);
    /* Turns cells, which have a value for each lane, into a row for each lane. */
    void (*store_rows)(const uint16_t *cells, size_t count, uint16_t *const *rows);

    /* Tries one more square on each of a stack's newest boards, and passes on those that live. */
    void (*step)(struct board_stack *stack);
    /* Steps of the last row: into counts by COUNT_INDEX of the tag and free columns, up to
     * ENTRY_TOO_LARGE, or into a list. Say how many. */
    size_t (*tally)(struct board_stack *stack, uint16_t *counts);
    size_t (*list)(struct board_stack *stack, uint64_t *words);

    struct row_product (*multiply)(const uint16_t *white, const uint16_t *black,
                                   const uint8_t *weights, size_t count);
};

extern const struct colours_kernel colours_avx512bitalg, colours_avx512, colours_avx2, colours_neon,
    colours_portable;

#endif
