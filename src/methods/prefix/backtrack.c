/* The part of the search that is the same for every instruction set: which stack steps next. */
#include "methods/prefix/backtrack.h"

#include "base/memory.h"
#include "methods/prefix/walk.h"

/* To reach the top rows, a diagonal must stay in its word after it has left the board's side. */
static bool diagonals_fit(uint32_t rows, uint32_t columns)
{
    int span = 31 - __builtin_clz(rows) - __builtin_ctz(rows);
    return span <= __builtin_clz(columns);
}

static void add_levels(struct backtrack *search, uint32_t rows, const uint32_t *open)
{
    for (; rows; rows &= rows - 1) {
        struct backtrack_level *level = &search->levels[search->rows++];
        level->row = (uint32_t)__builtin_ctz(rows);
        level->open = open[level->row];
        level->height = 0;
    }
}

/* In a list, the boards that reach the last row are solutions. */
static void collect_paths(struct backtrack *search)
{
    struct backtrack_level *level = &search->levels[search->last + 1];
    if (!TRY_RESERVE(search->paths, search->path_capacity, 2 * (search->found + level->height))) {
        search->out_of_memory = true;
        search->top = search->last + 1;
        return;
    }
    uint64_t *paths = search->paths + search->found;
    for (size_t i = 0; i < level->height; i++)
        paths[i] = (uint64_t)level->stack[WORD_PATH_HIGH][i] << 32 | level->stack[WORD_PATH_LOW][i];
    search->found += level->height;
    level->height = 0;
}

void backtrack_start(struct backtrack *search, enum backtrack_mode mode, uint32_t rows,
                     uint32_t columns, const uint32_t *open)
{
    uint32_t lower_rows = rows ^ lowest_bits(rows, BACKTRACK_TAIL_ROWS);
    if (!lower_rows)
        mode = BACKTRACK_LIST;
    if (mode == BACKTRACK_COUNT_TOP_LAST && !diagonals_fit(lower_rows, columns))
        mode = BACKTRACK_COUNT;
    search->mode = mode;
    search->columns = columns;
    search->found = 0;
    search->rows = search->top = search->here = 0;
    uint32_t first_rows = mode == BACKTRACK_COUNT_TOP_LAST ? lower_rows : rows;
    add_levels(search, first_rows, open);
    add_levels(search, rows & ~first_rows, open);
    search->last =
        mode == BACKTRACK_LIST ? MAX(search->rows - 2, -1) : search->rows - 1 - BACKTRACK_TAIL_ROWS;

    struct backtrack_level *first = search->levels;
    for (int word = 0; word < WORDS_TO_LIST; word++)
        first->stack[word][0] = 0;
    first->stack[WORD_UNTRIED][0] = rows ? first->open : 0;
    first->stack[WORD_COLUMNS][0] = columns;
    first->height = !rows || first->open;
    if (search->last < 0)
        collect_paths(search);
}

/* Goes down when a full batch waits below, and up while there is more above to fill this one. */
size_t backtrack_run(struct backtrack *search, const struct backtrack_kernel *kernel, size_t tries)
{
    size_t tried = 0;
    while (search->top <= search->last && tried < tries) {
        const struct backtrack_level *level = &search->levels[search->here];
        if (search->here < search->last && level[1].height >= BACKTRACK_BATCH) {
            search->here++;
        } else if (search->here > search->top && level->height < BACKTRACK_BATCH) {
            search->here--;
        } else if (!level->height) {
            search->here = ++search->top;
        } else {
            tried += MIN(level->height, BACKTRACK_BATCH);
            kernel->step(search);
            if (search->mode == BACKTRACK_LIST && search->here == search->last)
                collect_paths(search);
        }
    }
    return tried;
}

void backtrack_follow_path(const struct backtrack *search, uint64_t path, uint32_t *columns)
{
    uint32_t unused = search->columns;
    for (int i = search->rows - 2; i >= 0; i--, path >>= BACKTRACK_PATH_BITS) {
        uint32_t column = (uint32_t)path % BACKTRACK_MAX_N;
        columns[search->levels[i].row] = column;
        unused ^= UINT32_C(1) << column;
    }
    if (unused)
        columns[search->levels[search->rows - 1].row] = (uint32_t)__builtin_ctz(unused);
}
