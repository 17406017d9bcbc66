#include "library/internal.h"

#include <stdlib.h>

/* `holders` is for the row, plus 1, of the queen on each column and diagonal. */
static nqueens_status find_fault(const struct problem *problem, const int *columns, int *holders,
                                 nqueens_error *error)
{
    int n = problem->n;
    for (int row = 0; row < n; row++) {
        int column = columns[row];
        if (column < 0 || column >= n)
            return fail_with(NQUEENS_INVALID_BOARD, error, "the queen at %d,%d is off the board",
                             row, column);
        if (problem_is_blocked(problem, (struct square){row, column}))
            return fail_with(NQUEENS_INVALID_BOARD, error,
                             "the queen at %d,%d stands on a blocked square", row, column);
        const int lines[] = {column, n + row + column, 4 * n + row - column};
        for (size_t i = 0; i < LENGTH_OF(lines); i++) {
            int other = holders[lines[i]] - 1;
            if (other >= 0)
                return fail_with(NQUEENS_INVALID_BOARD, error,
                                 "the queens at %d,%d and %d,%d attack each other", other,
                                 columns[other], row, column);
            holders[lines[i]] = row + 1;
        }
    }
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        if (columns[queen.row] != queen.column)
            return fail_with(NQUEENS_INVALID_BOARD, error, "the given queen at %d,%d is missing",
                             queen.row, queen.column);
    return NQUEENS_OK;
}

nqueens_status nqueens_validate(const nqueens_problem *problem, const int *columns,
                                nqueens_error *error)
{
    REFUSE_NULL(problem);
    if (problem->problem.n == 0)
        return NQUEENS_OK;
    REFUSE_NULL(columns);
    int *holders = memory_zeroed(5 * (size_t)problem->problem.n, sizeof *holders);
    if (!holders)
        return fail_with(NQUEENS_OUT_OF_MEMORY, error, "out of memory");
    nqueens_status status = find_fault(&problem->problem, columns, holders, error);
    free(holders);
    return status;
}
