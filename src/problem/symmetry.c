#include "problem/symmetry.h"

#include "system/alloc.h"

#include <stdlib.h>

/* A symmetry is any combination of these. */
enum { MIRROR_COLUMNS = 1, MIRROR_ROWS = 2, TRANSPOSE = 4, SYMMETRIES = 8 };
enum { SMALL_N = 64 };

struct images {
    uint32_t n;
    const uint32_t *columns;
    uint32_t *transposed; /* `small`, unless the board is too large for it */
    uint32_t small[SMALL_N];
};

static void images_begin(struct images *images, int n, const uint32_t *columns)
{
    images->n = (uint32_t)n;
    images->columns = columns;
    images->transposed = n <= SMALL_N ? images->small : alloc_zeroed(images->n, sizeof *columns);
    for (uint32_t row = 0; row < images->n; row++)
        images->transposed[columns[row]] = row;
}

static void images_end(struct images *images)
{
    if (images->transposed != images->small)
        free(images->transposed);
}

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

bool board_is_smallest_of_class(int n, const uint32_t *columns)
{
    struct images images;
    images_begin(&images, n, columns);
    int symmetry = 1;
    while (symmetry < SYMMETRIES && !image_is_before(&images, symmetry, 0))
        symmetry++;
    images_end(&images);
    return symmetry == SYMMETRIES;
}

void board_smallest_of_class(int n, const uint32_t *columns, uint32_t *smallest)
{
    struct images images;
    images_begin(&images, n, columns);
    int best = 0;
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++)
        if (image_is_before(&images, symmetry, best))
            best = symmetry;
    for (uint32_t row = 0; row < images.n; row++)
        smallest[row] = image_column(&images, best, row);
    images_end(&images);
}
