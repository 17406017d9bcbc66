#include "methods/halves/board.h"

enum way { RISING, FALLING };

static int shared_diagonals(int n)
{
    return 2 * (n - n / 2) - 1;
}

/* Central diagonals are the busiest, and the join kills their bits first. So they get the bits
 * above 32, and the next ones are dealt out to the four low bytes in turn: the kernel's tables,
 * one for each byte, are smallest when the bits die evenly. */
static uint64_t bit_of(int n, enum way way, int index)
{
    int outwards = index - shared_diagonals(n) / 2;
    int from_centre = 2 * (outwards > 0 ? 2 * outwards - 1 : -2 * outwards) + (int)way;
    int from_edge = 2 * shared_diagonals(n) - 1 - from_centre;
    return (uint64_t)1 << (from_edge < 32 ? from_edge % 4 * 8 + from_edge / 4 : from_edge);
}

uint64_t dividing_diagonal(int n, int i)
{
    return bit_of(n, i % 2 ? RISING : FALLING, shared_diagonals(n) / 2 + i / 2);
}

static uint64_t diagonals_of(struct half_board *board, int row, int column)
{
    int n = board->n, shared = shared_diagonals(n);
    int index[2] = {[RISING] = row + column - n / 2, [FALLING] = row - column + n - 1 - n / 2};
    uint64_t word = 0;
    for (enum way way = RISING; way <= FALLING; way++) {
        uint64_t bit = bit_of(n, way, (index[way] + shared) % shared);
        word |= bit;
        if (index[way] < 0 || index[way] >= shared)
            board->borrowed[column >= n / 2] |= bit;
    }
    return word;
}

void half_board_init(struct half_board *board, const struct problem *problem, enum half half)
{
    int n = problem->n;
    *board = (struct half_board){.n = n};
    for (int column = 0; column < n; column++) {
        for (int y = 0; y < n / 2; y++) {
            int row = column_at(n, half == TOP ? LEFT : RIGHT, y);
            board->squares[column][y] = diagonals_of(board, row, column);
            if (!problem_is_blocked(problem, (struct square){row, column}))
                board->open[column] |= 1U << y;
        }
        if (n % 2 && !problem_is_blocked(problem, (struct square){n / 2, column}))
            board->middle_row[column] = diagonals_of(board, n / 2, column);
    }
}
