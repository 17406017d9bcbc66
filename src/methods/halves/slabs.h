/* A slab is every placement of queens on some columns of one quadrant, grouped by the rows used. */
#ifndef METHODS_HALVES_SLABS_H
#define METHODS_HALVES_SLABS_H

#include "base/pool.h"
#include "methods/halves/board.h"
#include "methods/halves/join.h"
#include "methods/halves/walk.h"

/* What is to be placed. Compared byte by byte. */
struct quadrant {
    const struct half_board *board;
    uint64_t used;        /* by the queens placed already; borrowed bits included */
    uint64_t banned;      /* shared diagonals */
    uint32_t side;        /* an enum side */
    uint32_t columns;     /* one queen each */
    uint32_t rows;        /* to choose from */
    uint32_t middle_rows; /* those of them that the middle column may use */
    uint32_t taken;       /* the rows of the queens placed already */
    uint32_t bound;       /* on the key of the spoke; groups above it are left empty */
};

/* The words have no borrowed bits. The groups are in rising order of their rows. */
struct slab {
    const uint64_t *words;
    const struct word_group *groups;
    const uint32_t *rows;
    size_t group_count;
};

struct slab_maker;

/* Takes up to SLAB_BYTES_PER_WORD times the words of the largest slab, and 3 MB more. */
enum { SLAB_BYTES_PER_WORD = 120 };
struct slab_maker *slab_maker_new(struct pool *pool, int n, const struct join_kernel *kernel,
                                  size_t most_words);

/* The rows in which a column's square is still free. */
uint32_t open_rows(const struct quadrant *quadrant, int column);

/* False if the slab is too large or the walk stopped. A slab lasts until the next call for its
 * side, or for other `rows`. Recent ones are remembered, since tasks in a row share many. */
bool slab_make(struct slab_maker *maker, const struct quadrant *quadrant, struct halves_walk *walk,
               struct slab *slab);

/* Reusing the memory of slabs that will not be wanted again keeps it in the cache. */
void slabs_forget(struct slab_maker *maker, enum side side);

/* A kernel loads whole vectors, past the end of a list, so even unused words need a value. */
static inline void *room_for_words(struct pool *pool, size_t bytes)
{
    enum { CACHE_LINE = 64 };
    char *room = pool_zeroed(pool, 1, bytes + CACHE_LINE);
    return room ? room + -(uintptr_t)room % CACHE_LINE : NULL;
}

#endif
