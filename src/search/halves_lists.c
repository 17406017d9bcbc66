/* A half is a left and a right quadrant. All placements on one quadrant's columns form a slab,
 * which grows a column at a time, grouped by the rows in use. Then each left group is paired with
 * the right group that has the other rows. Where a slab is too large, some queens are placed first.
 */
#include "search/halves_lists.h"

#include "base/alloc.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT, MAX_ROWS = HALVES_MAX_N / 2 };

struct slab {
    uint64_t *words;
    struct word_group *groups; /* by the set of rows */
};

/* Rows count from the centre outwards, without the middle one; columns are the board's. */
struct half_board {
    uint64_t squares[HALVES_MAX_N][MAX_ROWS]; /* by column and row */
    uint32_t open[HALVES_MAX_N];              /* rows, by column */
    uint64_t borrowed[2];                     /* by side: see `diagonals` */
};

struct lister {
    int n;
    const struct join_kernel *kernel;
    struct half_board halves[2];
    uint32_t middle_open;

    size_t slab_words;
    struct slab slabs[2];
    uint64_t *spare_words;
    /* The subsets of `subsets_of`, the smaller ones first. */
    uint32_t *subsets, subsets_of, first_of_size[MAX_ROWS + 2];
};

/* A half with some of its queens placed. */
struct draft {
    uint32_t columns[2], rows; /* still empty */
    uint32_t pattern;          /* the rows with a queen on the left */
    uint32_t middle_rows;      /* where the middle column's queen may go */
    uint64_t used[2];          /* by side */
    uint64_t banned, needed;
};

/* One call of list_halves or survey_halves. */
struct listing {
    struct lister *lister;
    const struct half_board *board;
    struct walk *walk;
    uint32_t bound; /* on the key of the half's spoke */
    struct list_space space;
    size_t count[2]; /* untied and tied */
    int slab_rows;   /* with more empty rows than this, a queen is placed first */
    bool surveying;
    uint64_t random;
};

/* Neighbours are equally busy, so they go to different bytes: the kernel's tables, one for each
 * byte, are smallest when the bits die evenly. */
static uint64_t bit_of_diagonal(int index)
{
    return (uint64_t)1 << (index % 8 * 8 + index / 8);
}

/* A square's two diagonals. One that does not cross both halves lies inside one quadrant, and
 * borrows the bit of a shared diagonal that misses this quadrant. */
static uint64_t diagonals(int n, int row, int column, uint64_t *borrowed)
{
    int shared = 2 * (n - n / 2) - 1;
    int index[2] = {row + column - n / 2, row - column + n - 1 - n / 2};
    uint64_t word = 0;
    for (int way = 0; way < 2; way++) {
        uint64_t bit = bit_of_diagonal(way * shared + (index[way] + shared) % shared);
        word |= bit;
        if (borrowed && (index[way] < 0 || index[way] >= shared))
            *borrowed |= bit;
    }
    return word;
}

/* The falling and the rising diagonal through the centre, then the next one down of each. */
uint64_t dividing_diagonal(int n, int i)
{
    int shared = 2 * (n - n / 2) - 1;
    return bit_of_diagonal((i % 2 ? 0 : shared) + shared / 2 + i / 2);
}

static int column_at(int n, int side, int distance)
{
    return side == LEFT ? n / 2 - 1 - distance : n - n / 2 + distance;
}

struct lister *lister_new(const struct problem *problem, const struct join_kernel *kernel,
                          size_t slab_words)
{
    struct lister *lister = alloc_zeroed(1, sizeof *lister);
    int n = lister->n = problem->n;
    lister->kernel = kernel;
    for (int column = 0; column < n; column++) {
        for (int half = TOP; half <= BOTTOM; half++)
            for (int y = 0; y < n / 2; y++) {
                struct half_board *board = &lister->halves[half];
                int row = column_at(n, half == TOP ? LEFT : RIGHT, y);
                board->squares[column][y] =
                    diagonals(n, row, column, &board->borrowed[column >= n / 2]);
                if (!problem_is_blocked(problem, (struct square){row, column}))
                    board->open[column] |= 1U << y;
            }
        if (!problem_is_blocked(problem, (struct square){n / 2, column}))
            lister->middle_open |= 1U << column;
    }

    /* The group that overfills a slab has no more words than the slab before. */
    size_t slab_bytes = 2 * slab_words * sizeof(uint64_t) + JOIN_SLACK, sets = all_lines(n) + 1;
    lister->slab_words = slab_words;
    for (int side = LEFT; side <= RIGHT; side++) {
        lister->slabs[side].words = alloc_aligned(slab_bytes);
        lister->slabs[side].groups = alloc_zeroed(sets, sizeof(struct word_group));
    }
    lister->spare_words = alloc_aligned(slab_bytes);
    lister->subsets = alloc_zeroed(sets, sizeof *lister->subsets);
    lister->first_of_size[1] = 1;
    return lister;
}

void lister_free(struct lister *lister)
{
    for (int side = LEFT; side <= RIGHT; side++) {
        free(lister->slabs[side].words);
        free(lister->slabs[side].groups);
    }
    free(lister->spare_words);
    free(lister->subsets);
    free(lister);
}

static void find_subsets(struct lister *lister, uint32_t rows)
{
    if (lister->subsets_of == rows)
        return;
    lister->subsets_of = rows;
    uint32_t *subsets = lister->subsets, *first = lister->first_of_size, count = 1;
    for (int size = 1; size <= __builtin_popcount(rows); size++) {
        for (uint32_t rest = rows; rest; rest &= rest - 1) {
            uint32_t highest = rest & -rest;
            for (uint32_t i = first[size - 1]; i < first[size] && subsets[i] < highest; i++)
                subsets[count++] = subsets[i] | highest;
        }
        first[size + 1] = count;
    }
}

static uint32_t open_rows(const struct listing *listing, const struct draft *draft, int side,
                          int column)
{
    const struct half_board *board = listing->board;
    uint64_t closed = (draft->banned & ~board->borrowed[side]) | draft->used[side];
    uint32_t open = draft->rows & board->open[column];
    if (2 * column + 1 == listing->lister->n)
        open &= draft->middle_rows;
    for (uint32_t rest = open; rest; rest &= rest - 1)
        if (board->squares[column][__builtin_ctz(rest)] & closed)
            open ^= rest & -rest;
    return open;
}

static uint32_t key_of(const struct listing *listing, const struct draft *draft, int side,
                       uint32_t rows)
{
    return spoke_key(listing->lister->n, draft->pattern | (side ? draft->rows ^ rows : rows));
}

/* False if it is too large, or the walk stopped. */
static bool grow_slab(struct listing *listing, const struct draft *draft, int side)
{
    struct lister *lister = listing->lister;
    struct slab *slab = &lister->slabs[side];
    uint64_t shared = ~listing->board->borrowed[side];
    uint32_t columns = draft->columns[side];
    slab->words[0] = draft->used[side] & (columns ? UINT64_MAX : shared);
    slab->groups[0] = (struct word_group){0, 1};
    for (int size = 1; columns; size++) {
        int column = __builtin_ctz(columns);
        columns &= columns - 1;
        uint32_t open = open_rows(listing, draft, side, column), total = 0;
        uint64_t *grown = lister->spare_words;
        for (uint32_t i = lister->first_of_size[size]; i < lister->first_of_size[size + 1]; i++) {
            uint32_t rows = lister->subsets[i], count = 0;
            if (columns || key_of(listing, draft, side, rows) <= listing->bound)
                count = (uint32_t)lister->kernel->add_queen(
                    grown + total, slab->words, slab->groups, rows, rows & open,
                    listing->board->squares[column], columns ? UINT64_MAX : shared);
            slab->groups[rows] = (struct word_group){total, count};
            total += count;
            if (total > lister->slab_words || !walk_on(listing->walk, 2 * count + 16))
                return false;
        }
        lister->spare_words = slab->words;
        slab->words = grown;
    }
    return true;
}

/* Pairs as many words of `a` at a time as are sure to fit, and not to delay a poll. */
static bool pair_groups(struct listing *listing, const uint64_t *a, size_t a_count,
                        const uint64_t *b, size_t b_count, uint64_t needed, bool tied)
{
    uint64_t *words = tied ? listing->space.spare : listing->space.words;
    while (a_count) {
        size_t room = listing->space.capacity - listing->count[0] - listing->count[1];
        size_t most = MIN(room, WALK_POLL_WORK);
        size_t some = a_count * b_count <= most ? a_count : most / b_count;
        if (!some)
            return false;
        listing->count[tied] += listing->lister->kernel->pair_up(words + listing->count[tied], a,
                                                                 some, b, b_count, needed);
        if (!walk_on(listing->walk, some * b_count))
            return false;
        a += some;
        a_count -= some;
    }
    return true;
}

static bool pair_slabs(struct listing *listing, const struct draft *draft)
{
    const struct lister *lister = listing->lister;
    int size = __builtin_popcount(draft->columns[LEFT]);
    for (uint32_t i = lister->first_of_size[size]; i < lister->first_of_size[size + 1]; i++) {
        uint32_t rows = lister->subsets[i], key = key_of(listing, draft, LEFT, rows);
        if (key > listing->bound)
            continue;
        const struct slab *slabs = lister->slabs;
        struct word_group groups[2] = {slabs[LEFT].groups[rows],
                                       slabs[RIGHT].groups[draft->rows ^ rows]};
        int few = groups[RIGHT].count < groups[LEFT].count, many = !few;
        if (!pair_groups(listing, slabs[few].words + groups[few].start, groups[few].count,
                         slabs[many].words + groups[many].start, groups[many].count, draft->needed,
                         key == listing->bound))
            return false;
    }
    return true;
}

static void use_diagonals(const struct listing *listing, struct draft *draft, int side,
                          uint64_t square)
{
    uint64_t shared = square & ~listing->board->borrowed[side];
    draft->used[side] |= square;
    draft->banned |= shared;
    draft->needed &= ~shared;
}

static bool complete(struct listing *listing, const struct draft *draft);

/* Tries each row for one more queen. It goes on a needed diagonal if there is one, or else in a
 * column of the emptier side. A survey tries a single row. */
static bool place_queen(struct listing *listing, const struct draft *draft)
{
    const struct half_board *board = listing->board;
    uint64_t diagonal = draft->needed & -draft->needed;
    uint32_t rows = draft->rows, columns[2] = {draft->columns[LEFT], draft->columns[RIGHT]};
    if (!diagonal) {
        int side = __builtin_popcount(columns[RIGHT]) > __builtin_popcount(columns[LEFT]);
        columns[side] = side == LEFT ? 1U << (31 - __builtin_clz(columns[side]))
                                     : columns[side] & -columns[side];
        columns[!side] = 0;
    }
    if (listing->surveying) {
        uint64_t skipped = random_below(&listing->random, (uint64_t)__builtin_popcount(rows));
        for (; skipped; skipped--)
            rows &= rows - 1;
        rows &= -rows;
    }
    for (int side = LEFT; side <= RIGHT; side++)
        for (uint32_t rest = columns[side]; rest; rest &= rest - 1) {
            int column = __builtin_ctz(rest);
            for (uint32_t open = rows & open_rows(listing, draft, side, column); open;
                 open &= open - 1) {
                uint64_t square = board->squares[column][__builtin_ctz(open)];
                if ((square & ~board->borrowed[side] & diagonal) != diagonal)
                    continue;
                struct draft next = *draft;
                next.columns[side] ^= rest & -rest;
                next.rows ^= open & -open;
                next.pattern |= side == LEFT ? open & -open : 0;
                use_diagonals(listing, &next, side, square);
                if (!complete(listing, &next))
                    return false;
            }
        }
    return walk_on(listing->walk, 64);
}

static bool complete(struct listing *listing, const struct draft *draft)
{
    /* Pairing finds needed diagonals only by trial, but small slabs are slow to grow. */
    enum { FEWEST_ROWS_TO_PLACE_NEEDED = 12 };
    int rows = __builtin_popcount(draft->rows);
    if (rows <= listing->slab_rows && (!draft->needed || rows < FEWEST_ROWS_TO_PLACE_NEEDED)) {
        find_subsets(listing->lister, draft->rows);
        if (grow_slab(listing, draft, LEFT) && grow_slab(listing, draft, RIGHT))
            return pair_slabs(listing, draft);
        listing->slab_rows = rows - 1;
    }
    return !listing->walk->stopped && place_queen(listing, draft);
}

static bool complete_with_middle_queen(struct listing *listing, struct draft draft, int side,
                                       int column)
{
    int n = listing->lister->n;
    uint64_t square = diagonals(n, n / 2, column, NULL);
    if (!(listing->lister->middle_open >> column & 1) || square & draft.banned)
        return true;
    use_diagonals(listing, &draft, side, square);
    return complete(listing, &draft);
}

static bool list_chunk(struct listing *listing, const struct chunk *chunk, enum half half)
{
    int n = listing->lister->n;
    listing->board = &listing->lister->halves[half];
    listing->bound = chunk->cross ? UINT32_MAX : spoke_key(n, chunk->task.left);
    struct draft draft = {
        .rows = all_lines(n), .banned = chunk->banned[half], .needed = chunk->needed[half]};
    uint32_t below[2] = {chunk->task.left, chunk->task.right};
    for (int side = LEFT; side <= RIGHT; side++)
        for (int x = 0; x < n / 2; x++)
            if ((below[side] >> x & 1) == (half == BOTTOM))
                draft.columns[side] |= 1U << column_at(n, side, x);
    if (half == BOTTOM || n % 2 == 0)
        return complete(listing, &draft);
    if (!chunk->cross)
        return complete_with_middle_queen(listing, draft, LEFT, n / 2);

    /* The middle column joins the side that has lost a column to the middle row. */
    for (int side = LEFT; side <= RIGHT; side++)
        for (int x = 1; x < n / 2; x++) {
            if (below[side] >> x & 1)
                continue;
            struct draft crossed = draft;
            crossed.columns[side] ^= 1U << column_at(n, side, x) | 1U << n / 2;
            crossed.middle_rows = (1U << x) - 1;
            if (!complete_with_middle_queen(listing, crossed, side, column_at(n, side, x)))
                return false;
        }
    return true;
}

bool list_halves(struct lister *lister, const struct chunk *chunk, enum half half,
                 struct list_space space, struct walk *walk, struct word_list *list)
{
    struct listing listing = {
        .lister = lister, .walk = walk, .space = space, .slab_rows = MAX_ROWS};
    bool whole = list_chunk(&listing, chunk, half);
    size_t untied = listing.count[0], tied = listing.count[1];
    *list = (struct word_list){space.words, untied + tied, tied};
    for (size_t done = 0, some = 0; done < tied && walk_on(walk, some); done += some) {
        some = MIN(tied - done, WALK_POLL_WORK);
        memcpy(space.words + untied + done, space.spare + done, some * sizeof *space.words);
    }
    return whole && !walk->stopped;
}

double survey_halves(struct lister *lister, const struct chunk *chunk, enum half half,
                     struct list_space space, struct walk *walk, struct word_list *list)
{
    enum { SURVEY_ROWS = 7, ENOUGH_WORDS = 4000, FEWEST_PROBES = 100, MOST_PROBES = 2000 };
    struct listing listing = {.lister = lister,
                              .walk = walk,
                              .space = space,
                              .slab_rows = SURVEY_ROWS,
                              .surveying = true};
    int probes = 1;
    while (list_chunk(&listing, chunk, half) && probes < MOST_PROBES &&
           (probes < FEWEST_PROBES || listing.count[0] + listing.count[1] < ENOUGH_WORDS))
        probes++;
    size_t found = listing.count[0] + listing.count[1];
    memcpy(space.words + listing.count[0], space.spare, listing.count[1] * sizeof *space.words);
    *list = (struct word_list){space.words, found, listing.count[1]};
    double guess = (double)found / probes;
    for (int rows = lister->n / 2; rows > listing.slab_rows; rows--)
        guess *= rows;
    return guess;
}
