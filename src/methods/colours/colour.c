#include "methods/colours/colour.h"

#include <stdlib.h>

static int distance_to(uint32_t rows, int row)
{
    int sum = 0;
    for (; rows; rows &= rows - 1)
        sum += abs(__builtin_ctz(rows) - row);
    return sum;
}

static struct colour_row diagonals_of_row(int row, int column_parity)
{
    return (struct colour_row){(row + column_parity) / 2,
                               (COLOURS_MAX_N - row + column_parity) / 2};
}

double colour_spread(struct colour colour)
{
    int sum = 0, count = set_size(colour.rows), before = 0;
    for (uint32_t rows = colour.rows; rows; rows &= rows - 1)
        sum += __builtin_ctz(rows) * (2 * before++ + 1 - count);
    return count > 1 ? 2.0 * sum / (count * (count - 1)) : 0;
}

/* Near rows share most diagonals. The row that is farthest from all others goes last, and so on. */
static int add_rows(struct colour_row *to, struct colour colour, int column_parity)
{
    uint32_t own = colour_rows_with(colour, column_parity);
    uint32_t before = column_parity ? own : colour.rows;
    int count = set_size(own);
    for (int place = count - 1; place >= 0; place--) {
        int first = __builtin_ctz(own), last = 31 - __builtin_clz(own);
        int row = distance_to(before, first) > distance_to(before, last) ? first : last;
        own ^= UINT32_C(1) << row;
        before ^= UINT32_C(1) << row;
        to[place] = diagonals_of_row(row, column_parity);
    }
    return count;
}

struct row_order colour_row_order(struct colour colour)
{
    struct row_order order = {0};
    order.listed = add_rows(order.row, colour, ODD_COLUMNS);
    order.walked = add_rows(order.row + order.listed, colour, EVEN_COLUMNS);
    return order;
}

static struct colour moved_to_top(struct colour colour)
{
    if (!colour.rows)
        return (struct colour){0, 0};
    int shift = __builtin_ctz(colour.rows);
    return (struct colour){colour.rows >> shift, (colour.parity + shift) % 2};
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
    return last % 2 == 0 && last <= COLOURS_MAX_N && colours_are_shifts(before_last, common);
}

struct row_order colour_forked_order(struct colour first, struct colour second)
{
    struct colour common = below_top(second);
    struct row_order order = colour_row_order(common);
    order.row[order.listed + order.walked++] =
        diagonals_of_row(last_row_beside(first, common), EVEN_COLUMNS);
    order.row[order.listed + order.walked] = diagonals_of_row(0, EVEN_COLUMNS);
    order.forked = true;
    return order;
}

bool colours_are_shifts(struct colour a, struct colour b)
{
    a = moved_to_top(a);
    b = moved_to_top(b);
    return a.rows == b.rows && a.parity == b.parity;
}
