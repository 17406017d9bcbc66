#include "problem/construct.h"

/* Fills in first, first + 2, ... while they are on the board. */
static uint32_t *every_other(uint32_t *at, uint32_t first, int n)
{
    for (uint32_t column = first; column < (uint32_t)n; column += 2)
        *at++ = column;
    return at;
}

/* Two staircases of knight's moves: odd columns, then even ones. They share a diagonal when N is
 * 2 or 3 modulo 6, which moving a few queens mends. */
bool construct_solution(int n, uint32_t *columns)
{
    if (n == 2 || n == 3)
        return false;
    uint32_t *at = columns;
    if (n % 6 == 2) {
        at = every_other(at, 1, n);
        *at++ = 2;
        *at++ = 0;
        *every_other(at, 6, n) = 4;
    } else if (n % 6 == 3) {
        at = every_other(at, 3, n);
        *at++ = 1;
        at = every_other(at, 4, n);
        *at++ = 0;
        *at = 2;
    } else {
        every_other(every_other(at, 1, n), 0, n);
    }
    return true;
}
