#include "methods/colours/colour.h"

#include <stdlib.h>

static int distance_to(uint32_t rows, int row)
{
    int sum = 0;
    for (; rows; rows &= rows - 1)
        sum += abs(__builtin_ctz(rows) - row);
    return sum;
}

/* Near rows share most diagonals. The row that is farthest from all others goes last, and so on. */
static int add_rows(struct colour_row *to, struct colour colour, int column_parity)
{
    uint32_t own = colour.rows & 0x55555555U << (colour.parity + column_parity) % 2;
    uint32_t before = column_parity ? own : colour.rows;
    int count = set_size(own);
    for (int place = count - 1; place >= 0; place--) {
        int first = __builtin_ctz(own), last = 31 - __builtin_clz(own);
        int row = distance_to(before, first) > distance_to(before, last) ? first : last;
        own ^= UINT32_C(1) << row;
        before ^= UINT32_C(1) << row;
        to[place] = (struct colour_row){(row + column_parity) / 2,
                                        (COLOURS_MAX_N - 1 - row + column_parity) / 2};
    }
    return count;
}

struct row_order colour_row_order(struct colour colour)
{
    struct row_order order = {0};
    order.listed = add_rows(order.row, colour, 1);
    order.walked = add_rows(order.row + order.listed, colour, 0);
    return order;
}

static struct colour moved_to_top(struct colour colour)
{
    if (!colour.rows)
        return (struct colour){0, 0};
    int shift = __builtin_ctz(colour.rows);
    return (struct colour){colour.rows >> shift, (colour.parity + shift) % 2};
}

bool colours_are_shifts(struct colour a, struct colour b)
{
    a = moved_to_top(a);
    b = moved_to_top(b);
    return a.rows == b.rows && a.parity == b.parity;
}
