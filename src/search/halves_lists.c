/* A half is a left and a right quadrant: each group of the left slab is paired with the group of
 * the right one that has the other rows. Where a slab is too large, some queens are placed first.
 */
#include "search/halves_lists.h"

#include "base/alloc.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

struct lister {
    const struct join_kernel *kernel;
    struct half_board boards[2];
    struct slab_maker *maker;
    uint32_t patterns[2]; /* the last task's, by side */
};

/* A half with some of its queens placed. */
struct draft {
    struct quadrant sides[2];
    uint64_t needed;
    /* The diagonals of the middle row's queen, for the side that does not hold her. They are kept
     * out of its slab, which then serves for all her squares. */
    uint64_t avoided[2];
};

/* One call of list_halves or survey_halves. */
struct listing {
    struct lister *lister;
    struct walk *walk;
    struct list_space space;
    size_t count[2]; /* untied and tied */
    int slab_rows;   /* with more empty rows than this, a queen is placed first */
    bool surveying;
    uint64_t random;
};

struct lister *lister_new(const struct problem *problem, const struct join_kernel *kernel,
                          size_t slab_words)
{
    struct lister *lister = alloc_zeroed(1, sizeof *lister);
    lister->kernel = kernel;
    for (enum half half = TOP; half <= BOTTOM; half++)
        half_board_init(&lister->boards[half], problem, half);
    lister->maker = slab_maker_new(problem->n, kernel, slab_words);
    return lister;
}

void lister_free(struct lister *lister)
{
    slab_maker_free(lister->maker);
    free(lister);
}

/* Pairs as many words of the shorter list at a time as are sure to fit, and not to delay a poll. */
static bool pair_groups(struct listing *listing, const struct word_list groups[2], uint64_t needed,
                        bool tied)
{
    int shorter = groups[RIGHT].count < groups[LEFT].count;
    const struct word_list *few = &groups[shorter], *many = &groups[!shorter];
    uint64_t *words = tied ? listing->space.spare : listing->space.words;
    for (size_t done = 0, some; done < few->count; done += some) {
        size_t room = listing->space.capacity - listing->count[0] - listing->count[1];
        size_t most = MIN(room, WALK_POLL_WORK);
        some = few->count - done;
        if (some * many->count > most)
            some = most / many->count;
        if (!some || !walk_on(listing->walk, some * many->count))
            return false;
        listing->count[tied] += listing->lister->kernel->pair_up(
            words + listing->count[tied], (uint64_t *)few->words + done, some, many->words,
            many->count, needed);
    }
    return true;
}

static bool pair_slabs(struct listing *listing, const struct draft *draft,
                       const struct slab slabs[2])
{
    struct slab_maker *maker = listing->lister->maker;
    const struct quadrant *left = &draft->sides[LEFT];
    for (size_t i = 0, count = slabs[LEFT].group_count; i < count; i++) {
        if (!slabs[LEFT].groups[i].count || !slabs[RIGHT].groups[count - 1 - i].count)
            continue;
        struct word_list groups[2] = {
            slab_group(maker, &slabs[LEFT], i, draft->avoided[LEFT]),
            slab_group(maker, &slabs[RIGHT], count - 1 - i, draft->avoided[RIGHT]),
        };
        bool tied = spoke_key(left->board->n, slabs[LEFT].rows[i] | left->taken) == left->bound;
        if (!pair_groups(listing, groups, draft->needed, tied))
            return false;
    }
    return true;
}

static bool complete(struct listing *listing, const struct draft *draft);

/* Tries a queen on each square of one column that is in `rows` and has the diagonal, if any. */
static bool place_in_column(struct listing *listing, const struct draft *draft, enum side side,
                            int column, uint32_t rows, uint64_t diagonal)
{
    const struct half_board *board = draft->sides[side].board;
    for (rows &= open_rows(&draft->sides[side], column); rows; rows &= rows - 1) {
        uint64_t square = board->squares[column][__builtin_ctz(rows)];
        uint64_t shared = square & ~board->borrowed[side];
        if ((shared & diagonal) != diagonal || shared & draft->avoided[side])
            continue;
        struct draft next = *draft;
        struct quadrant *own = &next.sides[side], *other = &next.sides[!side];
        own->columns ^= 1U << column;
        own->used |= square;
        own->taken |= rows & -rows;
        other->rows = own->rows ^= rows & -rows;
        other->banned |= shared;
        next.needed &= ~shared;
        if (!complete(listing, &next))
            return false;
    }
    return true;
}

/* Tries each row for one more queen; a survey tries only one. She goes on a needed diagonal if
 * there is one, or else in the innermost column of the side that has more. */
static bool place_queen(struct listing *listing, const struct draft *draft)
{
    uint64_t diagonal = draft->needed & -draft->needed;
    uint32_t rows = draft->sides[LEFT].rows;
    uint32_t columns[2] = {draft->sides[LEFT].columns, draft->sides[RIGHT].columns};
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
    for (enum side side = LEFT; side <= RIGHT; side++)
        for (uint32_t rest = columns[side]; rest; rest &= rest - 1)
            if (!walk_on(listing->walk, 64) ||
                !place_in_column(listing, draft, side, __builtin_ctz(rest), rows, diagonal))
                return false;
    return true;
}

/* Lists every way to finish the draft. False if the walk stopped or the list is full. */
static bool complete(struct listing *listing, const struct draft *draft)
{
    /* Pairing finds needed diagonals only by trial, but small slabs are slow to grow. */
    enum { FEWEST_ROWS_TO_PLACE_NEEDED = 12 };
    int rows = __builtin_popcount(draft->sides[LEFT].rows);
    if (rows <= listing->slab_rows && (!draft->needed || rows < FEWEST_ROWS_TO_PLACE_NEEDED)) {
        struct slab_maker *maker = listing->lister->maker;
        struct slab slabs[2];
        if (slab_make(maker, &draft->sides[LEFT], listing->walk, &slabs[LEFT]) &&
            slab_make(maker, &draft->sides[RIGHT], listing->walk, &slabs[RIGHT]))
            return pair_slabs(listing, draft, slabs);
        listing->slab_rows = rows - 1;
    }
    return !listing->walk->stopped && place_queen(listing, draft);
}

static bool complete_with_middle_queen(struct listing *listing, struct draft draft, enum side side,
                                       int column)
{
    uint64_t square = draft.sides[side].board->middle_row[column];
    if (!square || square & draft.sides[side].banned)
        return true;
    draft.sides[side].used = draft.avoided[!side] = square;
    draft.needed &= ~square;
    return complete(listing, &draft);
}

static struct draft empty_draft(struct lister *lister, const struct chunk *chunk, enum half half)
{
    int n = lister->boards[half].n;
    struct draft draft = {.needed = chunk->needed[half]};
    for (enum side side = LEFT; side <= RIGHT; side++) {
        uint32_t pattern = side == LEFT ? chunk->task.left : chunk->task.right;
        if (lister->patterns[side] != pattern)
            slabs_forget(lister->maker, side);
        lister->patterns[side] = pattern;
        draft.sides[side] = (struct quadrant){
            .board = &lister->boards[half],
            .banned = chunk->banned[half],
            .side = side,
            .rows = all_lines(n),
            .bound = chunk->cross ? UINT32_MAX : spoke_key(n, chunk->task.left),
        };
        for (int x = 0; x < n / 2; x++)
            if ((pattern >> x & 1) == (half == BOTTOM))
                draft.sides[side].columns |= 1U << column_at(n, side, x);
    }
    return draft;
}

static bool list_chunk(struct listing *listing, const struct chunk *chunk, enum half half)
{
    int n = listing->lister->boards[half].n;
    struct draft draft = empty_draft(listing->lister, chunk, half);
    if (half == BOTTOM || n % 2 == 0)
        return complete(listing, &draft);
    if (!chunk->cross)
        return complete_with_middle_queen(listing, draft, LEFT, n / 2);

    /* The middle column joins the side that has lost a column to the middle row. */
    for (enum side side = LEFT; side <= RIGHT; side++)
        for (int x = 1; x < n / 2; x++) {
            int column = column_at(n, side, x);
            if (!(draft.sides[side].columns >> column & 1))
                continue;
            struct draft crossed = draft;
            crossed.sides[side].columns ^= 1U << column | 1U << n / 2;
            crossed.sides[side].middle_rows = (1U << x) - 1;
            if (!complete_with_middle_queen(listing, crossed, side, column))
                return false;
        }
    return true;
}

bool list_halves(struct lister *lister, const struct chunk *chunk, enum half half,
                 struct list_space space, struct walk *walk, struct word_list *list)
{
    struct listing listing = {
        .lister = lister, .walk = walk, .space = space, .slab_rows = HALVES_MAX_ROWS};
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
    for (int rows = lister->boards[half].n / 2; rows > listing.slab_rows; rows--)
        guess *= rows;
    return guess;
}
