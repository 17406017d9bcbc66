/* The squares of one colour in some rows. In each row they lie all in odd or all in even columns,
 * so a row's squares are a half of a set. A placement is a word with a bit for each diagonal in
 * use: the rising ones in its low 32 bits, the falling ones above. */
#ifndef METHODS_COLOURS_COLOUR_H
#define METHODS_COLOURS_COLOUR_H

#include "methods/colours/board.h"

/* The squares in `rows` for which row + column + parity is even. */
struct colour {
    uint32_t rows;
    int parity;
};

enum { EVEN_COLUMNS, ODD_COLUMNS };

static inline uint32_t colour_rows_with(struct colour colour, int column_parity)
{
    return colour.rows & 0x55555555U << (colour.parity + column_parity) % 2;
}

enum { WHITE, BLACK };

/* Black has the other rows and squares. */
static inline struct colour colour_of(int n, struct colour white, int which)
{
    return which == WHITE ? white : (struct colour){white.rows ^ set_of_all(n), !white.parity};
}

/* The same squares of the given board, where they lie in its image. */
struct colour colour_in_image(const struct colours_board *board, struct colour colour);

/* The colour's squares in a row of the board, whether or not it has that row. */
static inline uint32_t colour_squares(struct colour colour, int row)
{
    return 0x55555555U << (row + colour.parity) % 2;
}

/* Whether none of its squares is closed. */
bool colour_is_open(const struct colours_board *board, struct colour colour);

/* The columns in which it has an open square. */
uint32_t colour_open_columns(const struct colours_board *board, struct colour colour);

/* Its rows that have no more than so many open squares. */
uint32_t colour_tight_rows(const struct colours_board *board, struct colour colour, int squares);

/* The numbers of the diagonals through a row's first square. Square i has those plus i. */
struct colour_row {
    int rising, falling;
    uint32_t closed; /* squares */
};

/* The order of a search: the rows with odd columns, which are listed, then those with even columns,
 * which are walked. Each lot starts in the middle, where a queen attacks most. A forked search
 * fills two tables: one more row follows, which takes the last one's place in the second. */
struct row_order {
    int listed, walked;
    bool forked;
    struct colour_row row[COLOURS_MAX_N + 1];
};

struct row_order colour_row_order(const struct colours_board *board, struct colour colour);

/* Whether the second is a shift of the first, less its last row and with a new first one, and both
 * those rows are walked and fit one placement. Only then, and if both are open, have they a
 * forked order. */
bool colours_fork(struct colour first, struct colour second);
struct row_order colour_forked_order(struct colour first, struct colour second);

/* The part of a search in which the walked row with this number has column 0. That row goes first.
 * If it is one of the last two of a forked order, the other is left out. */
struct row_order colour_edge_order(const struct row_order *order, int walked_row);

/* The mean distance between two of its rows. */
double colour_spread(struct colour colour);

/* Whether one is the other moved up or down, or turned upside down, with the same squares closed.
 * Both then have the same table. */
bool colours_are_alike(const struct colours_board *board, struct colour a, struct colour b);

static inline uint64_t diagonals_of(struct colour_row row, int square)
{
    return (UINT64_C(1) << row.rising | UINT64_C(1) << (32 + row.falling)) << square;
}

/* Bits past the row's last square have no meaning. */
static inline uint32_t attacked_squares(struct colour_row row, uint64_t placement)
{
    return (uint32_t)(placement >> row.rising | placement >> (32 + row.falling));
}

/* The even columns of a search. A wide one has a column past the board's last, which no placement
 * may have together with the first: see table.c. */
struct even_columns {
    uint32_t all;
    uint32_t edges; /* those two, or 0 */
};

static inline struct even_columns even_columns_of(int evens, bool wide)
{
    return (struct even_columns){set_of_all(evens + wide), wide ? 1U << evens | 1 : 0};
}

/* The columns that these leave to no other queen. */
static inline uint32_t closed_columns(struct even_columns columns, uint32_t used)
{
    return used & columns.edges ? used | columns.edges : used;
}

#endif
