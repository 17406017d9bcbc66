#include "check/validate.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

/* A row, a column, and two diagonals, of which there are twice as many. */
enum { LINES_PER_N = 6 };

struct judge {
    int n, base;
    const struct problem *constraints;
    struct square *given;
    size_t given_count;
    uint32_t *columns;
    bool *attacked; /* for each line of the board */
};

struct judge *judge_new(const struct layout *layout, const struct problem *constraints)
{
    struct judge *judge = alloc_zeroed(1, sizeof *judge);
    size_t n = (size_t)layout->n;
    *judge = (struct judge){.n = layout->n, .base = layout->base, .constraints = constraints};
    judge->columns = alloc_zeroed(n, sizeof *judge->columns);
    judge->attacked = alloc_zeroed(LINES_PER_N * n, sizeof *judge->attacked);
    if (constraints) {
        /* No board has more than n of them, so one more is enough to refute any. */
        judge->given = alloc_zeroed(n + 1, sizeof *judge->given);
        for (struct square queen = {0, -1};
             judge->given_count <= n && problem_next_queen(constraints, &queen);)
            judge->given[judge->given_count++] = queen;
    }
    return judge;
}

void judge_free(struct judge *judge)
{
    if (!judge)
        return;
    free(judge->given);
    free(judge->columns);
    free(judge->attacked);
    free(judge);
}

static inline struct square queen_of(const struct entry *entry, int base, size_t index)
{
    base = entry->kind == ENTRY_NUMBERS ? base : 0;
    return (struct square){entry->rows ? entry->rows[index] - base : (int)index,
                           entry->columns[index] - base};
}

/* In the notation and the base of the input. */
static void name_square(const struct judge *judge, const struct entry *entry, const char *before,
                        struct square square, struct text *cause)
{
    int row = square.row + judge->base, column = square.column + judge->base;
    text_puts(cause, before);
    if (MAX(abs(square.row), abs(square.column)) >= NUMBER_TOO_LARGE - 1)
        text_puts(cause, "a square with a huge number");
    else if (entry->kind == ENTRY_SQUARES && square.column < ALGEBRAIC_MAX_N)
        text_printf(cause, "%s%d", column_letters(square.column).text, square.row + 1);
    else
        text_printf(cause, "(row %d, column %d)", row, column);
}

static void explain_off_board(const struct judge *judge, const struct entry *entry,
                              struct square queen, struct text *cause)
{
    name_square(judge, entry, "the queen at ", queen, cause);
    text_printf(cause, " is outside the %dx%d board", judge->n, judge->n);
    if (entry->kind == ENTRY_NUMBERS)
        text_printf(cause, ", whose columns run from %d to %d", judge->base,
                    judge->base + judge->n - 1);
}

static void explain_attack(const struct judge *judge, const struct entry *entry,
                           struct square second, struct text *cause)
{
    for (size_t i = 0;; i++) {
        struct square first = queen_of(entry, judge->base, i);
        int down = abs(second.row - first.row), across = abs(second.column - first.column);
        if (down && across && down != across)
            continue;
        name_square(judge, entry, "the queens at ", first, cause);
        name_square(judge, entry, " and ", second, cause);
        text_printf(cause, " attack each other along a %s",
                    !across ? "column"
                    : !down ? "row"
                            : "diagonal");
        return;
    }
}

static bool place_queens(struct judge *judge, const struct entry *original, struct text *cause)
{
    /* Copies, which the stores below cannot be taken to change. */
    const struct entry entry = *original;
    const int base = judge->base;
    const size_t n = (size_t)judge->n;
    uint32_t *columns = judge->columns;
    bool *in_row = judge->attacked, *in_column = in_row + n;
    bool *in_sum = in_column + n, *in_difference = in_sum + 2 * n;
    memset(judge->attacked, 0, LINES_PER_N * n);
    for (size_t i = 0; i < n; i++) {
        struct square queen = queen_of(&entry, base, i);
        size_t row = (size_t)queen.row, column = (size_t)queen.column;
        if (row >= n || column >= n) {
            explain_off_board(judge, original, queen, cause);
            return false;
        }
        size_t sum = row + column, difference = n + row - column;
        if (in_row[row] | in_column[column] | in_sum[sum] | in_difference[difference]) {
            explain_attack(judge, original, queen, cause);
            return false;
        }
        in_row[row] = in_column[column] = in_sum[sum] = in_difference[difference] = true;
        columns[row] = (uint32_t)column;
    }
    return true;
}

static bool meets_constraints(const struct judge *judge, const struct entry *entry,
                              struct text *cause)
{
    for (int row = 0; row < judge->n; row++) {
        struct square queen = {row, (int)judge->columns[row]};
        if (problem_is_blocked(judge->constraints, queen)) {
            name_square(judge, entry, "a queen stands on the blocked square ", queen, cause);
            return false;
        }
    }
    for (size_t i = 0; i < judge->given_count; i++) {
        struct square queen = judge->given[i];
        if (judge->columns[queen.row] != (uint32_t)queen.column) {
            name_square(judge, entry, "it lacks the given queen at ", queen, cause);
            return false;
        }
    }
    return true;
}

const uint32_t *judge_board(struct judge *judge, const struct entry *entry, struct text *cause)
{
    if (entry->fault) {
        text_puts(cause, entry->fault);
        return NULL;
    }
    if (entry->count != (size_t)judge->n) {
        text_printf(cause, "it has %zu %s%s, not %d", entry->count,
                    entry->kind == ENTRY_DRAWING ? "row" : "queen", entry->count == 1 ? "" : "s",
                    judge->n);
        return NULL;
    }
    bool valid = place_queens(judge, entry, cause) &&
                 (!judge->constraints || meets_constraints(judge, entry, cause));
    return valid ? judge->columns : NULL;
}
