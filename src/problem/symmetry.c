#include "problem/symmetry.h"

#include "problem/problem.h"

#include <assert.h>

/* A symmetry is any combination of these. */
enum { MIRROR_COLUMNS = 1, MIRROR_ROWS = 2, TRANSPOSE = 4 };

struct images {
    uint32_t n;
    const uint32_t *columns, *transposed;
};

static inline uint32_t image_column(const struct images *images, int symmetry, uint32_t row)
{
    const uint32_t *board = symmetry & TRANSPOSE ? images->transposed : images->columns;
    uint32_t column = board[symmetry & MIRROR_ROWS ? images->n - 1 - row : row];
    return symmetry & MIRROR_COLUMNS ? images->n - 1 - column : column;
}

static inline bool image_is_before(const struct images *images, int first, int second)
{
    for (uint32_t row = 0; row < images->n; row++) {
        uint32_t ours = image_column(images, first, row);
        uint32_t theirs = image_column(images, second, row);
        if (ours != theirs)
            return ours < theirs;
    }
    return false;
}

/* The symmetry with the smallest image or, if `any` will do, the first whose image is smaller than
 * the board. `room` is for the transposed board. */
static inline int smaller_symmetry(int n, const uint32_t *columns, uint32_t *room, bool any)
{
    for (uint32_t row = 0; row < (uint32_t)n; row++)
        room[columns[row]] = row;
    struct images images = {(uint32_t)n, columns, room};
    int best = 0;
    for (int symmetry = 1; symmetry < BOARD_SYMMETRIES && !(any && best); symmetry++)
        if (image_is_before(&images, symmetry, best))
            best = symmetry;
    return best;
}

bool board_is_smallest_of_class(int n, const uint32_t *columns)
{
    assert(n <= PROBLEM_MAX_CONSTRAINED_N);
    uint32_t room[PROBLEM_MAX_CONSTRAINED_N];
    return !smaller_symmetry(n, columns, room, true);
}

void board_smallest_of_class(int n, const uint32_t *columns, uint32_t *smallest)
{
    board_image(n, columns, smaller_symmetry(n, columns, smallest, false), smallest);
}

void board_image(int n, const uint32_t *columns, int symmetry, uint32_t *image)
{
    for (uint32_t i = 0, last = (uint32_t)n - 1; i < (uint32_t)n; i++) {
        uint32_t row = symmetry & TRANSPOSE ? columns[i] : i,
                 column = symmetry & TRANSPOSE ? i : columns[i];
        image[symmetry & MIRROR_ROWS ? last - row : row] =
            symmetry & MIRROR_COLUMNS ? last - column : column;
    }
}
