/* The squares of one colour in some rows. In each row they lie all in odd or all in even columns,
 * so a row's squares are a half of a set. A placement is a word with a bit for each diagonal in
 * use: the rising ones in its low 32 bits, the falling ones above. */
#ifndef METHODS_COLOURS_COLOUR_H
#define METHODS_COLOURS_COLOUR_H

#include "methods/colours/sets.h"

#include <stdbool.h>

/* The squares in `rows` for which row + column + parity is even. */
struct colour {
    uint32_t rows;
    int parity;
};

/* The numbers of the diagonals through a row's first square. Square i has those plus i. */
struct colour_row {
    int rising, falling;
};

/* The order of a search: the rows with odd columns, which are listed, then those with even columns,
 * which are walked. Each lot starts in the middle, where a queen attacks most. */
struct row_order {
    int listed, walked;
    struct colour_row row[COLOURS_MAX_N];
};

struct row_order colour_row_order(struct colour colour);

/* Whether one is the other moved up or down, so that both have the same table. */
bool colours_are_shifts(struct colour a, struct colour b);

static inline uint64_t diagonals_of(struct colour_row row, int square)
{
    return (UINT64_C(1) << row.rising | UINT64_C(1) << (32 + row.falling)) << square;
}

/* Bits past the row's last square have no meaning. */
static inline uint32_t attacked_squares(struct colour_row row, uint64_t placement)
{
    return (uint32_t)(placement >> row.rising | placement >> (32 + row.falling));
}

#endif
