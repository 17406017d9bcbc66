#include "suite.h"

#include "methods/halves/board.h"

#include <stdlib.h>

struct queen {
    int row, column, quadrant;
    uint64_t word, borrowed;
};

/* The middle row belongs to the top half, and the middle column to either side. */
static struct queen queen_on(const struct half_board boards[2], int row, int column,
                             enum side middle_side)
{
    int n = boards[TOP].n, down = 2 * row + 1 - n, across = 2 * column + 1 - n;
    const struct half_board *board = &boards[down > 0];
    enum side side = across ? (enum side)(across > 0) : middle_side;
    return (struct queen){
        .row = row,
        .column = column,
        .quadrant = 2 * (down > 0) + (int)side,
        .word = down ? board->squares[column][(abs(down) - 1) / 2] : board->middle_row[column],
        .borrowed = board->borrowed[side],
    };
}

static bool words_clash(const struct queen *a, const struct queen *b)
{
    if (a->quadrant == b->quadrant)
        return a->word & b->word;
    return a->word & ~a->borrowed & b->word & ~b->borrowed;
}

START_TEST(words_clash_exactly_when_queens_share_a_diagonal)
{
    int n = _i / 2, wrong = 0;
    struct half_board boards[2];
    for (enum half half = TOP; half <= BOTTOM; half++)
        half_board_init(&boards[half], &(struct problem){.n = n}, half);
    for (int i = 0; i < n * n; i++) {
        struct queen a = queen_on(boards, i / n, i % n, (enum side)(_i % 2));
        for (int j = 0; j < i; j++) {
            struct queen b = queen_on(boards, j / n, j % n, (enum side)(_i % 2));
            wrong += words_clash(&a, &b) != (abs(a.row - b.row) == abs(a.column - b.column));
        }
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, words_clash_exactly_when_queens_share_a_diagonal, 4,
                        2 * HALVES_MAX_N + 2);
}
