/* The grid for any size. It counts the open squares of each line, and a queen changes only the
 * counts of squares that she attacks, so a move costs one pass over the free lines. */
#include "methods/constrained/grid.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { NODE_WORK = 30, ROW_WORK = 20 };

struct wide {
    const struct free_board *board;
    int *open_on[2];
    double *dead_ends[2];     /* by line: how often it has run out of squares */
    int *free_lines[2], left; /* in rising order */
    int *free_column_at;      /* by position + n, so that a diagonal may leave the board */
    bool *sum_taken, *difference_taken;
};

static void *create(struct pool *pool, const struct free_board *board)
{
    size_t n = (size_t)board->n;
    struct wide *wide = pool_zeroed(pool, 1, sizeof *wide);
    if (!wide)
        return NULL;
    wide->board = board;
    wide->left = board->size;
    wide->free_column_at = pool_zeroed(pool, 3 * n, sizeof(int));
    wide->sum_taken = pool_zeroed(pool, 2 * n, sizeof(bool));
    wide->difference_taken = pool_zeroed(pool, 2 * n, sizeof(bool));
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++) {
        wide->open_on[axis] = pool_zeroed(pool, n, sizeof(int));
        wide->dead_ends[axis] = pool_zeroed(pool, (size_t)board->size, sizeof(double));
        wide->free_lines[axis] = pool_zeroed(pool, n, sizeof(int));
        if (pool->failed)
            return NULL;
        for (int line = 0; line < board->size; line++) {
            wide->open_on[axis][line] = board->open_on[axis][line];
            wide->free_lines[axis][line] = line;
        }
    }
    for (size_t i = 0; i < 3 * n; i++)
        wide->free_column_at[i] = i / n == 1 ? board->line_at[COLUMNS][i - n] : NOT_FREE;
    return wide;
}

/* 1 or 0, without a branch. Whether the square's own lines are free is the caller's concern. */
static inline int openness(const struct wide *wide, struct square square)
{
    const struct free_board *board = wide->board;
    int y = board->position[ROWS][square.row], x = board->position[COLUMNS][square.column];
    return free_board_is_open(board, square.row, square.column) &
           !(wide->sum_taken[y + x] | wide->difference_taken[y - x + board->n]);
}

/* Adds `change` for every open square of the free lines that a queen on `queen` attacks. */
static void recount(struct wide *wide, struct square queen, int change)
{
    const struct free_board *board = wide->board;
    const int *column_at = wide->free_column_at + board->n + board->position[COLUMNS][queen.column];
    int y = board->position[ROWS][queen.row];
    for (int i = 0, left = wide->left; i < left; i++) {
        int row = wide->free_lines[ROWS][i], column = wide->free_lines[COLUMNS][i];
        wide->open_on[COLUMNS][column] +=
            change * openness(wide, (struct square){queen.row, column});
        int hits = openness(wide, (struct square){row, queen.column});
        int distance = board->position[ROWS][row] - y;
        for (int side = -1; side <= 1; side += 2) {
            int diagonal = column_at[side * distance];
            if (diagonal == NOT_FREE)
                continue;
            int hit = openness(wide, (struct square){row, diagonal});
            wide->open_on[COLUMNS][diagonal] += change * hit;
            hits += hit;
        }
        wide->open_on[ROWS][row] += change * hits;
    }
}

/* Takes a line out of the list, which is `others` long without it, or puts it back. */
static void set_line_free(int *lines, int others, int line, bool is_free)
{
    int at = 0;
    while (at < others && lines[at] < line)
        at++;
    memmove(lines + at + is_free, lines + at + !is_free, (size_t)(others - at) * sizeof *lines);
    if (is_free)
        lines[at] = line;
}

static void set_lines_free(struct wide *wide, struct square square, bool is_free)
{
    int others = is_free ? wide->left++ : --wide->left;
    set_line_free(wide->free_lines[ROWS], others, square.row, is_free);
    set_line_free(wide->free_lines[COLUMNS], others, square.column, is_free);
    int x = wide->board->position[COLUMNS][square.column];
    wide->free_column_at[wide->board->n + x] = is_free ? square.column : NOT_FREE;
}

static void set_diagonals_taken(struct wide *wide, struct square square, bool taken)
{
    const struct free_board *board = wide->board;
    int y = board->position[ROWS][square.row], x = board->position[COLUMNS][square.column];
    wide->sum_taken[y + x] = wide->difference_taken[y - x + board->n] = taken;
}

static void place(void *grid, struct square square)
{
    struct wide *wide = grid;
    set_lines_free(wide, square, false);
    recount(wide, square, -1);
    set_diagonals_taken(wide, square, true);
    free_board_record(wide->board, square, wide->left);
}

static void lift(void *grid, struct square square)
{
    set_diagonals_taken(grid, square, false);
    recount(grid, square, 1);
    set_lines_free(grid, square, true);
}

static void fill_fork(const struct wide *wide, enum axis axis, int line, struct fork *fork)
{
    fork->axis = axis;
    fork->line = line;
    fork->size = wide->left ? wide->open_on[axis][line] : 0;
    fork->rows_left = wide->left;
    fork->work = (uint32_t)(NODE_WORK + ROW_WORK * wide->left);
    const int *crossing = wide->free_lines[!axis];
    for (int found = 0; found < fork->size; crossing++) {
        fork->crossings[found] = (uint16_t)*crossing;
        found += openness(wide, square_on(axis, line, *crossing));
    }
}

/* A tie goes to the line with the lower number, then to the row. */
static void choose(void *grid, struct fork *fork)
{
    const struct wide *wide = grid;
    int best = wide->left ? INT_MAX : 0;
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++)
        for (int i = 0; i < wide->left; i++) {
            int line = wide->free_lines[axis][i];
            best = MIN(best, wide->open_on[axis][line] << 16 | line << 1 | (int)axis);
        }
    fill_fork(wide, best & 1 ? COLUMNS : ROWS, (best & 0xffff) >> 1, fork);
}

/* A line without a choice comes first, then the fewest squares for each of its dead ends. */
static void choose_by_dead_ends(void *grid, struct fork *fork)
{
    struct wide *wide = grid;
    double least = INFINITY;
    int best = 0;
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++)
        for (int i = 0; i < wide->left; i++) {
            int line = wide->free_lines[axis][i], open = wide->open_on[axis][line];
            double score = open < 2 ? open - 2 : open / (wide->dead_ends[axis][line] + 1);
            best = score < least ? line << 1 | (int)axis : best;
            least = MIN(least, score);
        }
    fill_fork(wide, best & 1 ? COLUMNS : ROWS, best >> 1, fork);
    if (wide->left && !fork->size)
        wide->dead_ends[fork->axis][fork->line]++;
}

const struct grid_kind wide_grid = {create, place, choose, lift};
const struct grid_kind learning_grid = {create, place, choose_by_dead_ends, lift};
