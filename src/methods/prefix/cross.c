#include "methods/prefix/cross.h"

#include "base/macros.h"

enum {
    FLIP_ROWS = 1,
    FLIP_COLUMNS = 2,
    TRANSPOSE = 4,
    FLIPS = 4,         /* the symmetries that do not transpose */
    CENTRAL_LINES = 4, /* for odd N they are the same two twice */
    QUEENS_WITH_CENTRE = 3,
    TOP_ROWS = 3,
};

static struct placement image_of(int n, const struct placement *placement, int symmetry)
{
    struct placement image = {0};
    for (uint32_t rows = placement->rows; rows; rows &= rows - 1) {
        int row = __builtin_ctz(rows), column = placement->column[row];
        row = symmetry & FLIP_ROWS ? n - 1 - row : row;
        column = symmetry & FLIP_COLUMNS ? n - 1 - column : column;
        place_queen(&image, symmetry & TRANSPOSE ? (struct square){column, row}
                                                 : (struct square){row, column});
    }
    return image;
}

/* Negative if `a` has the first queen, in reading order, that the other lacks. */
static int compare(const struct placement *a, const struct placement *b)
{
    for (uint32_t rows = a->rows | b->rows; rows; rows &= rows - 1) {
        int row = __builtin_ctz(rows);
        int in_a = a->rows >> row & 1 ? a->column[row] : WALK_MAX_N;
        int in_b = b->rows >> row & 1 ? b->column[row] : WALK_MAX_N;
        if (in_a != in_b)
            return in_a - in_b;
    }
    return 0;
}

/* Which member stands for its class changes the size of the search by half. From the top down, the
 * first one is best; with the top rows last, its transpose is. */
static void plant_if_first_of_class(struct forest *forest, const struct placement *cross,
                                    int symmetries)
{
    int n = forest->rules.n, unchanged = 1;
    for (int symmetry = 1; symmetry < symmetries; symmetry++) {
        struct placement image = image_of(n, cross, symmetry);
        int order = compare(&image, cross);
        if (order < 0)
            return;
        unchanged += order == 0;
    }
    bool transpose = n <= CROSS_TOP_LAST_MAX_N && symmetries == BOARD_SYMMETRIES;
    struct placement member = transpose ? image_of(n, cross, TRANSPOSE) : *cross;
    forest_plant_one(forest, (struct root){member, (uint8_t)(symmetries / unchanged)});
}

/* A queen on the very centre is the same under every symmetry, so it saves nothing, and its few
 * solutions would take a third of the time. The rows on either side tell the flips apart. */
static void plant_beside_centre(struct forest *forest, const struct placement *centre)
{
    const struct rules *rules = &forest->rules;
    struct pacer unpaced = {0};
    struct walk walk;
    walk_start(&walk, rules, centre,
               (centre->rows >> 1 | centre->rows << 1) & first_lines(rules->n));
    while (walk_next(&walk, &unpaced))
        plant_if_first_of_class(forest, walk_placement(&walk), FLIPS);
}

/* Fills the central rows, then the central columns. */
static void fill_lines(struct forest *forest, const struct placement *cross, int line)
{
    if (line == CENTRAL_LINES) {
        if (__builtin_popcount(cross->rows) == 1 && forest->least_depth >= QUEENS_WITH_CENTRE)
            plant_beside_centre(forest, cross);
        else
            plant_if_first_of_class(forest, cross, BOARD_SYMMETRIES);
        return;
    }
    int n = forest->rules.n, at = (n - 1 + line % 2) / 2;
    bool is_row = line < CENTRAL_LINES / 2;
    if ((is_row ? cross->rows : cross->columns) >> at & 1) {
        fill_lines(forest, cross, line + 1);
        return;
    }
    for (int i = 0; i < n; i++) {
        struct square square = is_row ? (struct square){at, i} : (struct square){i, at};
        if (is_safe(cross, square)) {
            struct placement larger = *cross;
            place_queen(&larger, square);
            fill_lines(forest, &larger, line + 1);
        }
    }
}

/* The empty rows that the solver would fill first, as many as make `depth` queens. */
static uint32_t rows_after_cross(int n, const struct placement *cross, int depth)
{
    uint32_t empty = empty_rows(n, cross);
    uint32_t last = n <= CROSS_TOP_LAST_MAX_N ? lowest_bits(empty, TOP_ROWS) : 0;
    int wanted = depth - __builtin_popcount(cross->rows);
    uint32_t goal = lowest_bits(empty & ~last, wanted);
    return goal | lowest_bits(last, wanted - __builtin_popcount(goal));
}

void plant_crosses(struct forest *forest, int depth)
{
    int n = forest->rules.n;
    bool room = depth == DEPTH_DEFAULT || depth >= QUEENS_WITH_CENTRE;
    forest->goal = rows_after_cross;
    forest->least_depth = MIN(n, n % 2 == 0 ? CENTRAL_LINES
                                 : room     ? QUEENS_WITH_CENTRE
                                            : CENTRAL_LINES / 2);
    fill_lines(forest, &(struct placement){0}, 0);
}
