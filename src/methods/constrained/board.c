#include "methods/constrained/board.h"

#include "base/random.h"

#include <string.h>

/* A regular order fills the diagonals unevenly, and the search of a large board then fails late
 * and for ages. In a shuffled order it hardly ever turns back. */
static void number_free_lines(struct free_board *board, enum axis axis)
{
    int *positions = board->position[axis], lines = 0;
    uint64_t seed = axis;
    for (int position = 0; position < board->n; position++) {
        if (board->line_at[axis][position] == NOT_FREE)
            continue;
        uint64_t other = random_below(&seed, (uint64_t)lines + 1);
        positions[lines++] = positions[other];
        positions[other] = position;
    }
    for (int line = 0; line < lines; line++)
        board->line_at[axis][positions[line]] = line;
    board->size = lines;
}

static void close_position(struct free_board *board, struct square position)
{
    if (position.column < 0 || position.column >= board->n)
        return;
    int row = board->line_at[ROWS][position.row], column = board->line_at[COLUMNS][position.column];
    if (row == NOT_FREE || column == NOT_FREE || !free_board_is_open(board, row, column))
        return;
    board->open[(size_t)row * board->words + (size_t)column / 64] ^= UINT64_C(1) << column % 64;
    board->open_on[ROWS][row]--;
    board->open_on[COLUMNS][column]--;
}

static void open_unattacked_squares(struct free_board *board, const struct problem *problem)
{
    for (int line = 0; line < board->size; line++) {
        uint64_t *row = board->open + (size_t)line * board->words;
        memset(row, 0xff, board->words * sizeof *row);
        row[board->words - 1] >>= board->words * 64 - (size_t)board->size;
        board->open_on[ROWS][line] = board->open_on[COLUMNS][line] = board->size;
    }
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        for (int line = 0; line < board->size; line++) {
            int row = board->position[ROWS][line];
            close_position(board, (struct square){row, queen.column + (row - queen.row)});
            close_position(board, (struct square){row, queen.column - (row - queen.row)});
        }
    /* Stepping through the blocks as if they were queens skips the squares between them. */
    const struct problem blocks = {.n = problem->n, .queens = problem->blocked};
    for (struct square block = {0, -1}; problem_next_queen(&blocks, &block);)
        close_position(board, block);
}

bool free_board_init(struct free_board *board, struct pool *pool, const struct problem *problem)
{
    size_t room = (size_t)problem->n + 1;
    *board =
        (struct free_board){.n = problem->n, .columns = pool_zeroed(pool, room, sizeof(uint32_t))};
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++) {
        board->position[axis] = pool_zeroed(pool, room, sizeof(int));
        board->line_at[axis] = pool_zeroed(pool, room, sizeof(int));
        board->open_on[axis] = pool_zeroed(pool, room, sizeof(int));
    }
    if (pool->failed)
        return false;
    struct square first, second;
    bool possible = !problem_find_conflict(problem, &first, &second);
    for (struct square queen = {0, -1}; possible && problem_next_queen(problem, &queen);) {
        board->line_at[ROWS][queen.row] = board->line_at[COLUMNS][queen.column] = NOT_FREE;
        board->columns[queen.row] = (uint32_t)queen.column;
    }
    number_free_lines(board, ROWS);
    number_free_lines(board, COLUMNS);
    board->words = ((size_t)board->size + 63) / 64;
    board->open = pool_zeroed(pool, (size_t)board->size * board->words + 1, sizeof *board->open);
    if (possible && board->open)
        open_unattacked_squares(board, problem);
    return board->open;
}
