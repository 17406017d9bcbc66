#include "methods/colours/board.h"

#include "problem/refuter.h"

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

/* About the share of all permutations that avoid the blocked squares. It scales the rows and the
 * columns of the other squares in turn, until each has the mean 1 (Sinkhorn), and so also sees
 * when some rows are confined to few columns. A square that is attacked anyway costs nothing. */
static double unblocked_share(const struct problem *problem)
{
    enum { ROUNDS = 32 };
    int n = problem->n;
    uint32_t blocked[COLOURS_MAX_N];
    double scales[2][COLOURS_MAX_N], share = 1;
    for (int row = 0; row < n; row++) {
        blocked[row] = blocked_in_row(problem, row) & ~attacked_in_row(problem, row);
        scales[0][row] = scales[1][row] = 1;
    }
    for (int i = 0; i < 2 * ROUNDS * n; i++) {
        int side = i / n % 2, line = i % n;
        double sum = 1e-9;
        for (int other = 0; other < n; other++)
            if (!(side ? blocked[other] >> line & 1 : blocked[line] >> other & 1))
                sum += scales[!side][other];
        scales[side][line] = n / sum;
    }
    for (int line = 0; line < n; line++)
        share /= scales[0][line] * scales[1][line];
    return share;
}

/* A fit to samples of both methods from N=16 to 26. Each row widens the lead of colours. A search
 * of whole boards gains more than the tables do from a given queen, and from blocked squares. */
bool colours_beat_a_search(const struct problem *problem)
{
    double lead = 2e-6 * unblocked_share(problem);
    for (int row = 0; row < problem->n; row++)
        lead *= 2.4;
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        lead /= 7.5;
    struct refutation refutation;
    return lead > 1 && problem_refute(problem, &refutation) && !*refutation.reason;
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
