/* The grid for up to 64 free lines: a word of open columns for each row, copied at each move. */
#include "search/constrained_grid.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { COUNT_BITS = 7 };

struct layer {
    uint64_t free_lines[2];
    uint64_t open[NARROW_GRID_LINES];
};

struct narrow {
    const struct free_board *board;
    uint64_t *attacks; /* by a queen's column, then by the distance from her row */
    struct layer *top, layers[NARROW_GRID_LINES + 1];
};

static uint64_t bit(int line)
{
    return UINT64_C(1) << line;
}

static int lowest(uint64_t lines)
{
    return __builtin_ctzll(lines);
}

/* The builtin is a slow call unless the whole program is built for a newer CPU. */
static int count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static uint64_t *attacks_from(const struct narrow *narrow, int column)
{
    return narrow->attacks + (2 * column + 1) * narrow->board->n;
}

static void *create(const struct free_board *board)
{
    struct narrow *narrow = alloc_zeroed(1, sizeof *narrow);
    narrow->board = board;
    narrow->attacks = alloc_zeroed((size_t)(2 * board->size * board->n) + 1, sizeof(uint64_t));
    struct layer *top = narrow->top = narrow->layers;
    for (int line = 0; line < board->size; line++) {
        top->open[line] = board->open[line];
        top->free_lines[ROWS] = top->free_lines[COLUMNS] |= bit(line);
        for (int other = 0; other < board->size; other++) {
            int distance = board->position[COLUMNS][other] - board->position[COLUMNS][line];
            attacks_from(narrow, line)[distance] |= bit(other);
            attacks_from(narrow, line)[-distance] |= bit(other);
        }
    }
    return narrow;
}

static void destroy(void *grid)
{
    struct narrow *narrow = grid;
    free(narrow->attacks);
    free(narrow);
}

static void place(void *grid, struct square square)
{
    struct narrow *narrow = grid;
    const int *positions = narrow->board->position[ROWS];
    const uint64_t *attacks = attacks_from(narrow, square.column) - positions[square.row];
    const struct layer *old = narrow->top;
    struct layer *top = ++narrow->top;
    uint64_t rows = top->free_lines[ROWS] = old->free_lines[ROWS] ^ bit(square.row);
    uint64_t columns = top->free_lines[COLUMNS] = old->free_lines[COLUMNS] ^ bit(square.column);
    for (; rows; rows &= rows - 1) {
        int row = lowest(rows);
        top->open[row] = old->open[row] & columns & ~attacks[positions[row]];
    }
}

static void lift(void *grid, struct square square)
{
    (void)square;
    ((struct narrow *)grid)->top--;
}

static void choose(void *grid, struct fork *fork)
{
    const struct layer *top = ((struct narrow *)grid)->top;
    uint64_t digits[COUNT_BITS] = {0};
    uint32_t best = UINT32_MAX;
    for (uint64_t rows = top->free_lines[ROWS]; rows; rows &= rows - 1) {
        int row = lowest(rows);
        uint64_t carry = top->open[row];
        best = MIN(best, fork_rank(count_bits(carry), row, ROWS));
#pragma GCC unroll 7
        for (int i = 0; i < COUNT_BITS; i++) {
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
    }
    uint64_t columns = top->free_lines[COLUMNS];
    int size = 0;
#pragma GCC unroll 7
    for (int i = COUNT_BITS - 1; i >= 0; i--) {
        uint64_t fewer = columns & ~digits[i];
        size = 2 * size + !fewer;
        columns = fewer ? fewer : columns;
    }
    fork_take_rank(fork, MIN(best, fork_rank(size, lowest(columns), COLUMNS)));
    uint16_t *crossing = fork->crossings;
    if (fork->axis == ROWS)
        for (columns = top->open[fork->line]; columns; columns &= columns - 1)
            *crossing++ = (uint16_t)lowest(columns);
    else
        for (uint64_t rows = top->free_lines[ROWS]; crossing < fork->crossings + fork->size;
             rows &= rows - 1) {
            *crossing = (uint16_t)lowest(rows);
            crossing += top->open[lowest(rows)] >> fork->line & 1;
        }
}

const struct grid_kind narrow_grid = {3, create, destroy, place, lift, choose};
