/* A slab grows a column at a time. The group for a set of rows comes from the groups that lack one
 * of those rows, so each step is a filter over runs of words, with no backtracking. */
#include "methods/halves/slabs.h"

#include "base/random.h"

#include <assert.h>
#include <string.h>

enum { MOST_KEPT = 8192, STORE_SLABS = 5 };

struct kept_slab {
    struct quadrant quadrant;
    struct slab slab;
    uint64_t era;
};

/* The slabs of one side, in a hash table where a newcomer takes the place of the old. */
struct store {
    struct kept_slab *kept;
    uint64_t era; /* slabs of earlier ones are forgotten */
    uint64_t *words;
    struct word_group *groups;
    size_t word_count, group_count, most_groups;
};

struct slab_maker {
    const struct join_kernel *kernel;
    size_t most_words;
    struct store stores[2];
    uint64_t *growing[2];
    struct word_group *group_of; /* by the set of rows */
    /* The subsets of `subsets_of`, by size and then by value. */
    uint32_t *subsets, subsets_of, first_of_size[HALVES_MAX_ROWS + 2];
};

/* The group that overfills a slab has no more words than the slab before, so each needs room for
 * twice the most. */
struct slab_maker *slab_maker_new(struct pool *pool, int n, const struct join_kernel *kernel,
                                  size_t most_words)
{
    struct slab_maker *maker = pool_zeroed(pool, 1, sizeof *maker);
    if (!maker)
        return NULL;
    size_t bytes = most_words * sizeof(uint64_t), sets = all_lines(n) + 1;
    maker->kernel = kernel;
    maker->most_words = most_words;
    for (int i = 0; i < 2; i++) {
        struct store *store = &maker->stores[i];
        store->kept = pool_zeroed(pool, MOST_KEPT, sizeof *store->kept);
        store->words = room_for_words(pool, STORE_SLABS * bytes + JOIN_SLACK);
        store->most_groups = MAX(most_words / 2, sets / 2 + 1);
        store->groups = pool_aligned(pool, store->most_groups * sizeof *store->groups);
        maker->growing[i] = room_for_words(pool, 2 * bytes + JOIN_SLACK);
    }
    maker->group_of = pool_zeroed(pool, sets, sizeof *maker->group_of);
    maker->subsets = pool_zeroed(pool, sets, sizeof *maker->subsets);
    maker->first_of_size[1] = 1;
    return maker;
}

static void find_subsets(struct slab_maker *maker, uint32_t rows)
{
    if (maker->subsets_of == rows)
        return;
    maker->subsets_of = rows;
    uint32_t *subsets = maker->subsets, *first = maker->first_of_size, count = 1;
    for (int size = 1; size <= __builtin_popcount(rows); size++) {
        for (uint32_t rest = rows; rest; rest &= rest - 1) {
            uint32_t highest = rest & -rest;
            for (uint32_t i = first[size - 1]; i < first[size] && subsets[i] < highest; i++)
                subsets[count++] = subsets[i] | highest;
        }
        first[size + 1] = count;
    }
}

uint32_t open_rows(const struct quadrant *quadrant, int column)
{
    const struct half_board *board = quadrant->board;
    uint64_t closed = (quadrant->banned & ~board->borrowed[quadrant->side]) | quadrant->used;
    uint32_t open = quadrant->rows & board->open[column];
    if (2 * column + 1 == board->n)
        open &= quadrant->middle_rows;
    for (int row = 0; row < board->n / 2; row++)
        open &= ~((uint32_t)((board->squares[column][row] & closed) != 0) << row);
    return open;
}

/* Leaves the slab's words in `words` and its groups in group_of. Returns the number of words, or
 * SIZE_MAX if there are too many or the walk stopped. */
static size_t grow(struct slab_maker *maker, const struct quadrant *quadrant,
                   struct halves_walk *walk, uint64_t *words)
{
    const struct half_board *board = quadrant->board;
    uint64_t shared = ~board->borrowed[quadrant->side];
    uint32_t columns = quadrant->columns, total = 1;
    maker->growing[0][0] = quadrant->used;
    words[0] = quadrant->used & shared;
    maker->group_of[0] = (struct word_group){0, 1};
    for (int size = 1; columns; size++) {
        /* The middle column has the fewest open rows, so it goes first. */
        int column = columns >> board->n / 2 & 1 ? board->n / 2 : __builtin_ctz(columns);
        columns ^= 1U << column;
        uint32_t open = open_rows(quadrant, column);
        uint64_t *to = columns ? maker->growing[size % 2] : words;
        total = 0;
        for (uint32_t i = maker->first_of_size[size]; i < maker->first_of_size[size + 1]; i++) {
            uint32_t rows = maker->subsets[i], count = 0;
            if (columns || spoke_key(board->n, rows | quadrant->taken) <= quadrant->bound)
                count = (uint32_t)maker->kernel->add_queen(
                    to + total, maker->growing[(size - 1) % 2], maker->group_of, rows, rows & open,
                    board->squares[column], columns ? UINT64_MAX : shared);
            maker->group_of[rows] = (struct word_group){total, count};
            total += count;
            if (total > maker->most_words || !pace(&walk->pacer, 2 * count + 16))
                return SIZE_MAX;
        }
    }
    return total;
}

void slabs_forget(struct slab_maker *maker, enum side side)
{
    struct store *store = &maker->stores[side];
    store->era++;
    store->word_count = store->group_count = 0;
}

bool slab_make(struct slab_maker *maker, const struct quadrant *quadrant, struct halves_walk *walk,
               struct slab *slab)
{
    struct store *store = &maker->stores[quadrant->side];
    find_subsets(maker, quadrant->rows);
    /* Slabs that differ only in their columns and their half lie side by side, and never collide.
     */
    uint64_t mixed = quadrant->used * 31 + quadrant->banned;
    uint32_t columns = quadrant->columns >> (quadrant->side == RIGHT ? quadrant->board->n / 2 : 0);
    size_t offset = 2 * (size_t)columns + (uintptr_t)quadrant->board / sizeof *quadrant->board;
    struct kept_slab *kept = &store->kept[(random_next(&mixed) + offset) % MOST_KEPT];
    *slab = kept->slab;
    if (kept->era == store->era && memcmp(&kept->quadrant, quadrant, sizeof *quadrant) == 0)
        return true;

    const uint32_t *first = &maker->first_of_size[__builtin_popcount(quadrant->columns)];
    size_t group_count = first[1] - first[0];
    if (store->group_count + group_count > store->most_groups ||
        store->word_count > (STORE_SLABS - 2) * maker->most_words)
        slabs_forget(maker, quadrant->side);
    uint64_t *words = store->words + store->word_count;
    size_t word_count = grow(maker, quadrant, walk, words);
    if (word_count == SIZE_MAX)
        return false;
    struct word_group *groups = store->groups + store->group_count;
    *slab = (struct slab){words, groups, maker->subsets + first[0], group_count};
    for (size_t i = 0; i < group_count; i++)
        groups[i] = maker->group_of[slab->rows[i]];
    store->word_count += word_count;
    store->group_count += group_count;
    assert(store->word_count <= STORE_SLABS * maker->most_words);
    assert(store->group_count <= store->most_groups);
    *kept = (struct kept_slab){*quadrant, *slab, store->era};
    return true;
}
