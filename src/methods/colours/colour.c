#include "methods/colours/colour.h"

#include "base/macros.h"

#include <stdlib.h>

static int distance_to(uint32_t rows, int row)
{
    int sum = 0;
    for (; rows; rows &= rows - 1)
        sum += abs(__builtin_ctz(rows) - row);
    return sum;
}

struct colour colour_in_image(const struct colours_board *board, struct colour colour)
{
    if (board->image == BOARD_UPSIDE_DOWN)
        colour.rows = set_reversed(colour.rows, board->n);
    colour.parity ^= board->image != BOARD_AS_GIVEN && board->n % 2 == 0;
    return colour;
}

static uint32_t closed_squares(const struct colours_board *board, struct colour colour, int row)
{
    return board->closed[row] & colour_squares(colour, row);
}

static uint32_t open_squares(const struct colours_board *board, struct colour colour, int row)
{
    return ~board->closed[row] & colour_squares(colour, row) & set_of_all(board->n);
}

bool colour_is_open(const struct colours_board *board, struct colour colour)
{
    for (uint32_t rows = colour.rows; rows && board->constrained; rows &= rows - 1)
        if (closed_squares(board, colour, __builtin_ctz(rows)))
            return false;
    return true;
}

uint32_t colour_open_columns(const struct colours_board *board, struct colour colour)
{
    uint32_t columns = 0;
    for (uint32_t rows = colour.rows; rows; rows &= rows - 1)
        columns |= open_squares(board, colour, __builtin_ctz(rows));
    return columns;
}

uint32_t colour_tight_rows(const struct colours_board *board, struct colour colour, int squares)
{
    uint32_t tight = 0;
    for (uint32_t rows = colour.rows; rows && board->constrained; rows &= rows - 1)
        if (set_size(open_squares(board, colour, __builtin_ctz(rows))) <= squares)
            tight |= rows & -rows;
    return tight;
}

static struct colour_row row_of(const struct colours_board *board, int row, int column_parity)
{
    return (struct colour_row){
        .rising = (row + column_parity) / 2,
        .falling = (COLOURS_MAX_N - row + column_parity) / 2,
        .closed = board->constrained ? set_even_half(board->closed[row] >> column_parity) : 0,
    };
}

double colour_spread(struct colour colour)
{
    int sum = 0, count = set_size(colour.rows), before = 0;
    for (uint32_t rows = colour.rows; rows; rows &= rows - 1)
        sum += __builtin_ctz(rows) * (2 * before++ + 1 - count);
    return count > 1 ? 2.0 * sum / (count * (count - 1)) : 0;
}

/* Near rows share most diagonals. The row that is farthest from all others goes last, and so on.
 * Rows that leave no choice go first. */
static int add_rows(struct colour_row *to, const struct colours_board *board, struct colour colour,
                    int column_parity)
{
    uint32_t own = colour_rows_with(colour, column_parity);
    uint32_t before = column_parity ? own : colour.rows;
    uint32_t fixed = colour_tight_rows(board, colour, 1);
    int count = set_size(own);
    for (int place = count - 1; place >= 0; place--) {
        uint32_t rows = own & ~fixed ? own & ~fixed : own;
        int first = __builtin_ctz(rows), last = 31 - __builtin_clz(rows);
        int row = distance_to(before, first) > distance_to(before, last) ? first : last;
        own ^= UINT32_C(1) << row;
        before ^= UINT32_C(1) << row;
        to[place] = row_of(board, row, column_parity);
    }
    return count;
}

struct row_order colour_row_order(const struct colours_board *board, struct colour colour)
{
    struct row_order order = {0};
    order.listed = add_rows(order.row, board, colour, ODD_COLUMNS);
    order.walked = add_rows(order.row + order.listed, board, colour, EVEN_COLUMNS);
    return order;
}

static struct colour moved_to_top(struct colour colour)
{
    if (!colour.rows)
        return (struct colour){0, 0};
    int shift = __builtin_ctz(colour.rows);
    return (struct colour){colour.rows >> shift, (colour.parity + shift) % 2};
}

static bool are_shifts(struct colour a, struct colour b)
{
    a = moved_to_top(a);
    b = moved_to_top(b);
    return a.rows == b.rows && a.parity == b.parity;
}

static int last_row(struct colour colour)
{
    return 31 - __builtin_clz(colour.rows);
}

/* What is left without the first row, once that is row 0. */
static struct colour below_top(struct colour colour)
{
    colour = moved_to_top(colour);
    return (struct colour){colour.rows & ~1U, colour.parity};
}

/* Where the colour's last row is, once its first has moved to that of the other. */
static int last_row_beside(struct colour colour, struct colour other)
{
    return last_row(colour) + __builtin_ctz(other.rows) - __builtin_ctz(colour.rows);
}

bool colours_fork(struct colour first, struct colour second)
{
    struct colour common = below_top(second);
    if (!first.rows || !common.rows || common.parity)
        return false;
    struct colour before_last = {first.rows ^ UINT32_C(1) << last_row(first), first.parity};
    int last = last_row_beside(first, common);
    return last % 2 == 0 && last <= COLOURS_MAX_N && are_shifts(before_last, common);
}

struct row_order colour_forked_order(struct colour first, struct colour second)
{
    static const struct colours_board open = {.n = COLOURS_MAX_N};
    struct colour common = below_top(second);
    struct row_order order = colour_row_order(&open, common);
    order.row[order.listed + order.walked++] =
        row_of(&open, last_row_beside(first, common), EVEN_COLUMNS);
    order.row[order.listed + order.walked] = row_of(&open, 0, EVEN_COLUMNS);
    order.forked = true;
    return order;
}

struct row_order colour_edge_order(const struct row_order *order, int walked_row)
{
    struct row_order part = *order;
    struct colour_row *rows = part.row + part.listed, edge = rows[walked_row];
    part.forked &= walked_row + 1 < part.walked;
    for (int row = MIN(walked_row, part.walked - 1); row; row--)
        rows[row] = rows[row - 1];
    rows[0] = edge;
    rows[0].closed |= ~1U;
    return part;
}

/* Row by row: a's from the top, and b's from the top or from the bottom. */
static bool close_alike(const struct colours_board *board, struct colour a, struct colour b,
                        bool upside_down)
{
    while (a.rows && board->constrained) {
        int of_a = __builtin_ctz(a.rows), of_b = upside_down ? last_row(b) : __builtin_ctz(b.rows);
        if (closed_squares(board, a, of_a) != closed_squares(board, b, of_b))
            return false;
        a.rows ^= UINT32_C(1) << of_a;
        b.rows ^= UINT32_C(1) << of_b;
    }
    return true;
}

bool colours_are_alike(const struct colours_board *board, struct colour a, struct colour b)
{
    struct colour upside_down = {set_reversed(b.rows, COLOURS_MAX_N), !b.parity};
    return (are_shifts(a, b) && close_alike(board, a, b, false)) ||
           (are_shifts(a, upside_down) && close_alike(board, a, b, true));
}
