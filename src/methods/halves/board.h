/* The squares of a half board as words. Both halves count their rows from the centre outwards,
 * without the middle row of an odd board; columns are the whole board's. */
#ifndef METHODS_HALVES_BOARD_H
#define METHODS_HALVES_BOARD_H

#include "methods/halves/tasks.h"
#include "problem/problem.h"

enum half { TOP, BOTTOM };
enum side { LEFT, RIGHT };
enum { HALVES_MAX_ROWS = HALVES_MAX_N / 2 };

/* Only the diagonals that cross both halves have bits of their own. Any other lies inside one
 * quadrant, where it borrows the bit of a shared diagonal that misses this quadrant. */
struct half_board {
    int n;
    uint64_t squares[HALVES_MAX_N][HALVES_MAX_ROWS]; /* by column and row */
    uint32_t open[HALVES_MAX_N];                     /* the rows not blocked, by column */
    uint64_t middle_row[HALVES_MAX_N];               /* 0 where blocked */
    uint64_t borrowed[2];                            /* by side */
};

void half_board_init(struct half_board *board, const struct problem *problem, enum half half);

/* Distance 0 is next to the centre. */
static inline int column_at(int n, enum side side, int distance)
{
    return side == LEFT ? n / 2 - 1 - distance : n - n / 2 + distance;
}

/* The bit of the i-th diagonal that divides a large task into parts: the falling and the rising
 * one through the centre, then the one below each. */
uint64_t dividing_diagonal(int n, int i);

#endif
