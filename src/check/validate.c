#include "check/validate.h"

#include "formats/notation.h"

#include <stdlib.h>
#include <string.h>

/* A row, a column, and two diagonals, of which there are twice as many. */
enum { LINES_PER_N = 6 };

struct validator validator_of(const struct layout *layout, const struct problem *constraints)
{
    size_t n = (size_t)layout->n;
    return (struct validator){layout->n, layout->base, constraints,
                              alloc_zeroed(n, sizeof(uint32_t)), alloc_zeroed(n, LINES_PER_N)};
}

void validator_free(struct validator *validator)
{
    free(validator->columns);
    free(validator->attacked);
}

static inline struct square queen_of(const struct written_board *board, size_t index)
{
    return (struct square){board->rows ? board->rows[index] - board->row_base : (int)index,
                           board->columns[index] - board->base};
}

/* In the notation and the base of the input. */
static void name_square(const struct validator *validator, const struct written_board *board,
                        const char *before, struct square square, struct text *cause)
{
    int row = square.row + validator->base, column = square.column + validator->base;
    text_puts(cause, before);
    if (MAX(abs(square.row), abs(square.column)) >= NUMBER_TOO_LARGE - 1)
        text_puts(cause, "a square with a huge number");
    else if (board->form == FORM_SQUARES && square.column < ALGEBRAIC_MAX_N)
        text_printf(cause, "%s%d", column_letters(square.column).text, square.row + 1);
    else
        text_printf(cause, "(row %d, column %d)", row, column);
}

static void explain_attack(const struct validator *validator, const struct written_board *board,
                           struct square second, struct text *cause)
{
    for (size_t i = 0;; i++) {
        struct square first = queen_of(board, i);
        int down = abs(second.row - first.row), across = abs(second.column - first.column);
        if (down && across && down != across)
            continue;
        name_square(validator, board, "the queens at ", first, cause);
        name_square(validator, board, " and ", second, cause);
        text_printf(cause, " attack each other along a %s",
                    !across ? "column"
                    : !down ? "row"
                            : "diagonal");
        return;
    }
}

static bool place_queens(struct validator *validator, const struct written_board *original,
                         struct text *cause)
{
    /* Local copies stay in registers; the stores below might alias the originals. */
    const struct written_board board = *original;
    const size_t n = (size_t)validator->n;
    uint32_t *columns = validator->columns;
    bool *in_row = validator->attacked, *in_column = in_row + n;
    bool *in_sum = in_column + n, *in_difference = in_sum + 2 * n;
    memset(validator->attacked, 0, LINES_PER_N * n);
    for (size_t i = 0; i < n; i++) {
        struct square queen = queen_of(&board, i);
        size_t row = (size_t)queen.row, column = (size_t)queen.column;
        if (row >= n || column >= n) {
            name_square(validator, original, "the queen at ", queen, cause);
            text_printf(cause, " is outside the %zux%zu board", n, n);
            if (board.form != FORM_SQUARES)
                text_printf(cause, ", whose columns run from %d to %d", validator->base,
                            validator->base + validator->n - 1);
            return false;
        }
        size_t sum = row + column, difference = n + row - column;
        if (in_row[row] | in_column[column] | in_sum[sum] | in_difference[difference]) {
            explain_attack(validator, original, queen, cause);
            return false;
        }
        in_row[row] = in_column[column] = in_sum[sum] = in_difference[difference] = true;
        columns[row] = (uint32_t)column;
    }
    return true;
}

/* Accepts most boards at once. Where it does not, place_queens finds the cause. */
static bool is_small_solution(struct validator *validator, const struct written_board *board)
{
    uint32_t n = (uint32_t)validator->n, base = (uint32_t)board->base,
             *columns = validator->columns;
    if (n > 32 || board->rows)
        return false;
    uint64_t straight = 0, sums = 0, differences = 0, attacks = 0;
    for (uint32_t row = 0; row < n; row++) {
        uint32_t column = columns[row] = (uint32_t)board->columns[row] - base;
        if (column >= n)
            return false;
        uint64_t queen = UINT64_C(1) << column;
        attacks |= queen & (straight | sums | differences);
        straight |= queen;
        sums = (sums | queen) >> 1;
        differences = (differences | queen) << 1;
    }
    return !attacks;
}

static bool meets_constraints(const struct validator *validator, const struct written_board *board,
                              struct text *cause)
{
    for (int row = 0; row < validator->n; row++) {
        struct square queen = {row, (int)validator->columns[row]};
        if (problem_is_blocked(validator->constraints, queen)) {
            name_square(validator, board, "a queen stands on the blocked square ", queen, cause);
            return false;
        }
    }
    for (struct square queen = {0, -1}; problem_next_queen(validator->constraints, &queen);) {
        if (validator->columns[queen.row] != (uint32_t)queen.column) {
            name_square(validator, board, "it lacks the given queen at ", queen, cause);
            return false;
        }
    }
    return true;
}

const uint32_t *validator_check(struct validator *validator, const struct written_board *board,
                                struct text *cause)
{
    if (board->fault) {
        text_puts(cause, board->fault);
        return NULL;
    }
    if (board->count != (size_t)validator->n) {
        text_printf(cause, "it has %zu %s%s, not %d", board->count,
                    board->form == FORM_MARKS ? "row" : "queen", board->count == 1 ? "" : "s",
                    validator->n);
        return NULL;
    }
    bool valid = (is_small_solution(validator, board) || place_queens(validator, board, cause)) &&
                 (!validator->constraints || meets_constraints(validator, board, cause));
    return valid ? validator->columns : NULL;
}
