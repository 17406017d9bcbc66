#include "methods/swaps/arrangement.h"

#include "base/random.h"

bool arrangement_init(struct arrangement *board, struct pool *pool, const struct problem *problem)
{
    size_t n = (size_t)problem->n;
    uint8_t *counts = pool_zeroed(pool, 4 * n, sizeof *counts);
    struct square *queens = pool_zeroed(pool, n, sizeof *queens);
    bool *row_taken = pool->failed ? NULL : memory_zeroed(2 * n, sizeof *row_taken);
    if (!row_taken)
        return false;
    bool *column_taken = row_taken + n;
    *board = (struct arrangement){problem, problem_next_blocked(problem, &(struct square){0, -1}),
                                  0,       queens,
                                  counts,  counts + 3 * n};
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);) {
        row_taken[queen.row] = column_taken[queen.column] = true;
        arrangement_count(board, queen, 1);
    }
    for (int line = 0, columns = 0; line < problem->n; line++) {
        if (!row_taken[line])
            queens[board->size++].row = line;
        if (!column_taken[line])
            queens[columns++].column = line;
    }
    free(row_taken);
    return true;
}

void arrangement_shuffle(const struct arrangement *board, uint64_t *seed)
{
    struct square *queens = board->queens;
    for (int i = 1; i < board->size; i++) {
        struct square *other = &queens[random_below(seed, (uint64_t)i + 1)];
        int row = other->row;
        other->row = queens[i].row;
        queens[i].row = row;
        swap_columns(&queens[i], &queens[random_below(seed, (uint64_t)i + 1)]);
    }
}

void arrangement_write(const struct arrangement *board, uint32_t *columns)
{
    for (struct square queen = {0, -1}; problem_next_queen(board->problem, &queen);)
        columns[queen.row] = (uint32_t)queen.column;
    for (int i = 0; i < board->size; i++)
        columns[board->queens[i].row] = (uint32_t)board->queens[i].column;
}
