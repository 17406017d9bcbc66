#include "methods/colours/board.h"

#include "base/macros.h"

#include <stdlib.h>

static uint32_t blocked_in_row(const struct problem *problem, int row)
{
    uint32_t blocked = 0;
    for (int column = 0; column < problem->n; column++)
        blocked |= (uint32_t)problem_is_blocked(problem, (struct square){row, column}) << column;
    return blocked;
}

static uint32_t attacked_in_row(const struct problem *problem, int row)
{
    uint32_t attacked = 0;
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);) {
        uint32_t column = UINT32_C(1) << queen.column;
        int distance = abs(row - queen.row);
        attacked |= distance ? column | column << distance | column >> distance : ~column;
    }
    return attacked & set_of_all(problem->n);
}

/* A fit to samples of both methods from N=16 to 26. Each row widens the lead of colours. A search
 * of whole boards gains more than the tables do from a given queen, and from blocked squares. */
bool colours_beat_a_search(const struct problem *problem)
{
    double lead = 2e-6;
    for (int row = 0; row < problem->n; row++) {
        uint32_t safe = set_of_all(problem->n) & ~attacked_in_row(problem, row);
        lead *= 2.4 * set_size(safe & ~blocked_in_row(problem, row)) / MAX(set_size(safe), 1);
    }
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        lead /= 7.5;
    return lead > 1;
}

struct colours_board colours_board_of(const struct problem *problem, bool mirrored)
{
    int n = problem->n;
    struct colours_board board = {.n = n, .constrained = problem_is_constrained(problem)};
    if (mirrored)
        board.image = n % 2 || n == COLOURS_MAX_N ? BOARD_UPSIDE_DOWN : BOARD_MIRRORED;
    for (int row = 0; row < n; row++) {
        int given = board.image == BOARD_UPSIDE_DOWN ? n - 1 - row : row;
        uint32_t closed = blocked_in_row(problem, given) | attacked_in_row(problem, given);
        board.closed[row] = board.image == BOARD_MIRRORED ? set_reversed(closed, n) : closed;
    }
    return board;
}
