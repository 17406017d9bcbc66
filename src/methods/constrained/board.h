/* What the given queens leave of a board: the free rows and columns, and their open squares. */
#ifndef METHODS_CONSTRAINED_BOARD_H
#define METHODS_CONSTRAINED_BOARD_H

#include "base/pool.h"
#include "problem/problem.h"

#include <stddef.h>

enum axis { ROWS, COLUMNS };
enum { NOT_FREE = -1 };

/* The free lines of each axis are numbered from 0, in the order in which the search prefers them.
 * A square is given by two such numbers, unless it is called a position. */
struct free_board {
    int n, size;
    int *position[2]; /* by line */
    int *line_at[2];  /* by position; NOT_FREE where a queen is given */
    int *open_on[2];  /* by line: how many of its squares are open */
    uint64_t *open;   /* a bit for each square, `words` to a row */
    size_t words;
    uint32_t *columns; /* a whole board, with the given queens filled in */
    int *filled;       /* positions of the rows with a queen: all but the first `rows_left` */
};

/* Given queens that conflict leave every line free and no square open. False without memory. */
bool free_board_init(struct free_board *board, struct pool *pool, const struct problem *problem);

static inline bool free_board_is_open(const struct free_board *board, int row, int column)
{
    return board->open[(size_t)row * board->words + (size_t)column / 64] >> (size_t)column % 64 & 1;
}

static inline void free_board_record(const struct free_board *board, struct square queen,
                                     int rows_left)
{
    int row = board->filled[rows_left] = board->position[ROWS][queen.row];
    board->columns[row] = (uint32_t)board->position[COLUMNS][queen.column];
}

#endif
