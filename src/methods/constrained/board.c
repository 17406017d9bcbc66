#include "methods/constrained/board.h"

#include "base/random.h"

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

/* `taken` is for the diagonals of the given queens: 2n sums, then 2n differences. */
static void open_unattacked_squares(struct free_board *board, const struct problem *problem,
                                    bool *taken)
{
    bool *sums = taken, *differences = taken + 3 * (size_t)board->n;
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        sums[queen.row + queen.column] = differences[queen.row - queen.column] = true;
    for (int row = 0; row < board->size; row++)
        for (int column = 0, y = board->position[ROWS][row]; column < board->size; column++) {
            int x = board->position[COLUMNS][column];
            bool open = !(sums[y + x] | differences[y - x]) &&
                        !problem_is_blocked(problem, (struct square){y, x});
            board->open[(size_t)row * board->words + (size_t)column / 64] |= (uint64_t)open
                                                                             << column % 64;
            board->open_on[ROWS][row] += open;
            board->open_on[COLUMNS][column] += open;
        }
}

bool free_board_init(struct free_board *board, struct pool *pool, const struct problem *problem)
{
    size_t room = (size_t)problem->n + 1;
    *board = (struct free_board){.n = problem->n,
                                 .columns = pool_zeroed(pool, room, sizeof(uint32_t)),
                                 .filled = pool_zeroed(pool, room, sizeof(int))};
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++) {
        board->position[axis] = pool_zeroed(pool, room, sizeof(int));
        board->line_at[axis] = pool_zeroed(pool, room, sizeof(int));
        board->open_on[axis] = pool_zeroed(pool, room, sizeof(int));
    }
    bool *taken = pool_zeroed(pool, 4 * room, sizeof *taken);
    struct conflict conflict;
    if (pool->failed || !problem_find_conflict(problem, &conflict))
        return false;
    bool possible = !conflict.exists;
    int rows_left = problem->n;
    for (struct square queen = {0, -1}; possible && problem_next_queen(problem, &queen);) {
        board->line_at[ROWS][queen.row] = board->line_at[COLUMNS][queen.column] = NOT_FREE;
        board->columns[queen.row] = (uint32_t)queen.column;
        board->filled[--rows_left] = queen.row;
    }
    number_free_lines(board, ROWS);
    number_free_lines(board, COLUMNS);
    board->words = ((size_t)board->size + 63) / 64;
    board->open = pool_zeroed(pool, (size_t)board->size * board->words + 1, sizeof *board->open);
    if (possible && board->open)
        open_unattacked_squares(board, problem, taken);
    return board->open;
}
