#include "methods/colours/board.h"

#include <stdlib.h>

static uint32_t closed_in_row(const struct problem *problem, int row)
{
    uint32_t closed = 0;
    for (int column = 0; column < problem->n; column++)
        closed |= (uint32_t)problem_is_blocked(problem, (struct square){row, column}) << column;
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);) {
        uint32_t column = UINT32_C(1) << queen.column;
        int distance = abs(row - queen.row);
        closed |= distance ? column | column << distance | column >> distance : ~column;
    }
    return closed & set_of_all(problem->n);
}

struct colours_board colours_board_of(const struct problem *problem, bool mirrored)
{
    int n = problem->n;
    struct colours_board board = {.n = n, .constrained = problem_is_constrained(problem)};
    if (mirrored)
        board.image = n % 2 || n == COLOURS_MAX_N ? BOARD_UPSIDE_DOWN : BOARD_MIRRORED;
    for (int row = 0; row < n; row++) {
        uint32_t closed =
            closed_in_row(problem, board.image == BOARD_UPSIDE_DOWN ? n - 1 - row : row);
        board.closed[row] = board.image == BOARD_MIRRORED ? set_reversed(closed, n) : closed;
    }
    return board;
}
