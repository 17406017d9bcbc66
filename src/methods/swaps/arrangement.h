/* A queen in each free row and each free column, with a count of the queens on each diagonal. Only
 * swaps of two columns change it. A clash is two queens on a diagonal, or one on a blocked square.
 */
#ifndef METHODS_SWAPS_ARRANGEMENT_H
#define METHODS_SWAPS_ARRANGEMENT_H

#include "base/pool.h"
#include "problem/problem.h"

#include <stdlib.h>

struct arrangement {
    const struct problem *problem;
    bool has_blocks;
    int size;
    struct square *queens;       /* those that are not given, in no order */
    uint8_t *sums, *differences; /* by row + column and row - column; given queens count too */
};

/* The queens start lifted: off the diagonals. The given ones must not conflict. False without
 * memory. */
bool arrangement_init(struct arrangement *board, struct pool *pool, const struct problem *problem);

/* Of lifted queens: every pairing of rows and columns, and every order, is as likely. */
void arrangement_shuffle(const struct arrangement *board, uint64_t *seed);

/* Writes the whole board, given queens included. */
void arrangement_write(const struct arrangement *board, uint32_t *columns);

/* A change of 1 puts a queen down, and -1 lifts her. */
static inline void arrangement_count(const struct arrangement *board, struct square queen,
                                     int change)
{
    board->sums[queen.row + queen.column] += (uint8_t)change;
    board->differences[queen.row - queen.column] += (uint8_t)change;
}

/* The clashes of a new queen on the square. One who stands there adds 2. */
static inline int arrangement_clashes(const struct arrangement *board, ptrdiff_t row,
                                      ptrdiff_t column)
{
    return board->sums[row + column] + board->differences[row - column] +
           (board->has_blocks &&
            problem_is_blocked(board->problem, (struct square){(int)row, (int)column}));
}

/* How many clashes the swap of two different queens' columns would add, at least. */
static inline int arrangement_least_cost(const struct arrangement *board, struct square a,
                                         struct square b)
{
    return arrangement_clashes(board, a.row, b.column) +
           arrangement_clashes(board, b.row, a.column) -
           arrangement_clashes(board, a.row, a.column) -
           arrangement_clashes(board, b.row, b.column) + 4;
}

/* What it adds to that: two queens that share a diagonal share another after the swap. */
static inline int extra_swap_cost(struct square a, struct square b)
{
    return 2 * (abs(a.row - b.row) == abs(a.column - b.column));
}

static inline void swap_columns(struct square *a, struct square *b)
{
    int column = a->column;
    a->column = b->column;
    b->column = column;
}

static inline void arrangement_swap(const struct arrangement *board, struct square *a,
                                    struct square *b)
{
    struct square first = *a, second = *b;
    arrangement_count(board, first, -1);
    arrangement_count(board, second, -1);
    swap_columns(&first, &second);
    arrangement_count(board, *a = first, 1);
    arrangement_count(board, *b = second, 1);
}

#endif
