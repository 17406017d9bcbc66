#include "methods/colours/colour.h"

#include <stdlib.h>

static int add_from_middle(struct colour_row *to, struct colour colour, int column_parity)
{
    int size = set_size(colour.rows), sum = 0, count = 0, distances[HALF_MAX_LINES];
    for (uint32_t rest = colour.rows; rest; rest &= rest - 1)
        sum += __builtin_ctz(rest);
    for (int row = (colour.parity + column_parity) % 2; row < COLOURS_MAX_N; row += 2) {
        if (!(colour.rows >> row & 1))
            continue;
        int distance = abs(row * size - sum), at = count++;
        for (; at && distances[at - 1] > distance; at--) {
            distances[at] = distances[at - 1];
            to[at] = to[at - 1];
        }
        distances[at] = distance;
        to[at] = (struct colour_row){(row + column_parity) / 2,
                                     (COLOURS_MAX_N - 1 - row + column_parity) / 2};
    }
    return count;
}

struct row_order colour_row_order(struct colour colour)
{
    struct row_order order = {0};
    order.listed = add_from_middle(order.row, colour, 1);
    order.walked = add_from_middle(order.row + order.listed, colour, 0);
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
