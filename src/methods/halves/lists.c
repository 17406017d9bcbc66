/* A half is a left and a right quadrant: each group of the left slab is paired with the group of
 * the right one that has the other rows. Where a slab is too large, some queens are placed first.
 */
#include "methods/halves/lists.h"

#include "base/random.h"

#include <assert.h>
#include <string.h>

/* Up to this size every right slab is kept, for the next left pattern that goes with it. */
enum { LAST_N_TO_KEEP_SLABS = 19 };

struct half_lister {
    const struct join_kernel *kernel;
    struct half_board boards[2];
    struct slab_maker *maker;
    uint64_t *sorted, *sorted_end; /* space for groups on their way to be paired */
    uint32_t patterns[2];          /* the last task's, by side */
};

/* A half with some of its queens placed. */
struct draft {
    struct quadrant sides[2];
    uint64_t needed;
    /* The diagonals of the middle row's queen, for the side that does not hold her. They are kept
     * out of its slab, which then serves for all her squares. */
    uint64_t avoided[2];
    double scale; /* how many drafts this one stands for */
};

/* A square for a queen. The column and the row are single bits. */
struct choice {
    enum side side;
    uint32_t column, row;
    uint64_t square;
};

/* One call of list_halves or probe_halves. */
struct half_listing {
    struct half_lister *lister;
    struct halves_walk *walk;
    struct list_space space;
    size_t count[2]; /* untied and tied */
    int slab_rows;   /* with more empty rows than this, a queen is placed first */
    bool probing;
    uint64_t random;
    size_t drafts;       /* that were paired */
    double scaled_count; /* of words, each at its draft's scale */
};

struct half_lister *lister_new(struct pool *pool, const struct problem *problem,
                               const struct join_kernel *kernel, size_t slab_words)
{
    struct half_lister *lister = pool_zeroed(pool, 1, sizeof *lister);
    if (!lister)
        return NULL;
    lister->kernel = kernel;
    for (enum half half = TOP; half <= BOTTOM; half++)
        half_board_init(&lister->boards[half], problem, half);
    lister->maker = slab_maker_new(pool, problem->n, kernel, slab_words);
    lister->sorted = room_for_words(pool, slab_words * sizeof *lister->sorted + JOIN_SLACK);
    if (pool->failed)
        return NULL;
    lister->sorted_end = lister->sorted + slab_words;
    return lister;
}

static bool keeps_slabs(const struct half_lister *lister, enum side side)
{
    return side == RIGHT && lister->boards[TOP].n <= LAST_N_TO_KEEP_SLABS;
}

void lister_forget(struct half_lister *lister, enum side side)
{
    if (!keeps_slabs(lister, side))
        slabs_forget(lister->maker, side);
}

static size_t words_listed(const struct half_listing *listing)
{
    return listing->count[0] + listing->count[1];
}

/* Pairs as many words of the shorter list at a time as are sure to fit. */
static bool pair_by_trial(struct half_listing *listing, const struct word_list groups[2],
                          uint64_t needed, bool tied)
{
    int shorter = groups[RIGHT].count < groups[LEFT].count;
    const struct word_list *few = &groups[shorter], *many = &groups[!shorter];
    uint64_t *words = tied ? listing->space.spare : listing->space.words;
    for (size_t done = 0, some; done < few->count; done += some) {
        size_t room = listing->space.capacity - words_listed(listing);
        some = few->count - done;
        if (some * many->count > room)
            some = room / many->count;
        if (!some || !pace(&listing->walk->pacer, some * many->count))
            return false;
        listing->count[tied] += listing->lister->kernel->pair_up(
            words + listing->count[tied], (uint64_t *)few->words + done, some, many->words,
            many->count, needed);
    }
    return true;
}

/* One quadrant or the other must use a needed diagonal. Sorting both groups by it halves the pairs
 * to be tried. `free` is where the sorted words may go. */
static bool pair_groups(struct half_listing *listing, const struct word_list groups[2],
                        uint64_t needed, bool tied, uint64_t *free)
{
    enum { FEW_PAIRS = 256, SLACK_WORDS = JOIN_SLACK / sizeof(uint64_t) };
    const struct half_lister *lister = listing->lister;
    size_t room = 2 * (groups[LEFT].count + groups[RIGHT].count) + 4 * SLACK_WORDS;
    if (!needed || groups[LEFT].count * groups[RIGHT].count < FEW_PAIRS ||
        room > (size_t)(lister->sorted_end - free))
        return pair_by_trial(listing, groups, needed, tied);
    uint64_t diagonal = needed & -needed;
    struct word_list used_by[2][2]; /* by the side that uses it, then by side */
    for (enum side side = LEFT; side <= RIGHT; side++) {
        for (enum side user = LEFT; user <= RIGHT; user++) {
            used_by[user][side] = (struct word_list){.words = free};
            free += groups[side].count + SLACK_WORDS;
        }
        lister->kernel->split(&groups[side], diagonal, &used_by[side][side], &used_by[!side][side],
                              true);
    }
    return pace(&listing->walk->pacer, room) &&
           pair_groups(listing, used_by[LEFT], needed ^ diagonal, tied, free) &&
           pair_groups(listing, used_by[RIGHT], needed ^ diagonal, tied, free);
}

static bool pair_slabs(struct half_listing *listing, const struct draft *draft,
                       const struct slab slabs[2])
{
    const struct half_lister *lister = listing->lister;
    const struct quadrant *left = &draft->sides[LEFT];
    size_t before = words_listed(listing);
    /* The right slab is the one that may have left the cache, so it is read forwards. */
    for (size_t count = slabs[LEFT].group_count, i = count; i-- > 0;) {
        if (!slabs[LEFT].groups[i].count || !slabs[RIGHT].groups[count - 1 - i].count)
            continue;
        struct word_list groups[2];
        uint64_t *free = lister->sorted;
        for (enum side side = LEFT; side <= RIGHT; side++) {
            struct word_group run = slabs[side].groups[side == LEFT ? i : count - 1 - i];
            struct word_list all = {(uint64_t *)slabs[side].words + run.start, run.count, 0};
            groups[side] = all;
            if (draft->avoided[side]) {
                groups[side] = (struct word_list){.words = free};
                lister->kernel->split(&all, draft->avoided[side], NULL, &groups[side], true);
                free += groups[side].count;
            }
        }
        bool tied = spoke_key(left->board->n, slabs[LEFT].rows[i] | left->taken) == left->bound;
        if (!pair_groups(listing, groups, draft->needed, tied, free))
            return false;
    }
    listing->drafts++;
    listing->scaled_count += draft->scale * (double)(words_listed(listing) - before);
    return true;
}

static bool complete(struct half_listing *listing, const struct draft *draft);

/* The squares to try for one more queen: those on a needed diagonal if there is one, or else the
 * innermost column of the side that has more. No row has two. Returns how many. */
static size_t find_choices(const struct draft *draft, struct choice *choices)
{
    uint64_t diagonal = draft->needed & -draft->needed;
    uint32_t columns[2] = {draft->sides[LEFT].columns, draft->sides[RIGHT].columns};
    if (!diagonal) {
        int side = __builtin_popcount(columns[RIGHT]) > __builtin_popcount(columns[LEFT]);
        columns[side] = side == LEFT ? 1U << (31 - __builtin_clz(columns[side]))
                                     : columns[side] & -columns[side];
        columns[!side] = 0;
    }
    size_t count = 0;
    for (enum side side = LEFT; side <= RIGHT; side++)
        for (uint32_t rest = columns[side]; rest; rest &= rest - 1) {
            const struct quadrant *quadrant = &draft->sides[side];
            int column = __builtin_ctz(rest);
            for (uint32_t rows = open_rows(quadrant, column); rows; rows &= rows - 1) {
                uint64_t square = quadrant->board->squares[column][__builtin_ctz(rows)];
                uint64_t shared = square & ~quadrant->board->borrowed[side];
                if ((shared & diagonal) == diagonal && !(shared & draft->avoided[side]))
                    choices[count++] = (struct choice){side, rest & -rest, rows & -rows, square};
            }
        }
    return count;
}

static bool complete_with(struct half_listing *listing, struct draft draft,
                          const struct choice *queen)
{
    struct quadrant *own = &draft.sides[queen->side], *other = &draft.sides[!queen->side];
    uint64_t shared = queen->square & ~own->board->borrowed[queen->side];
    own->columns ^= queen->column;
    own->rows ^= queen->row;
    own->taken |= queen->row;
    own->used |= queen->square;
    other->rows = own->rows;
    other->banned |= shared;
    draft.needed &= ~shared;
    return complete(listing, &draft);
}

/* A probe tries only one choice, which stands for them all. */
static bool place_queen(struct half_listing *listing, const struct draft *draft)
{
    struct choice choices[HALVES_MAX_ROWS];
    size_t count = find_choices(draft, choices);
    if (!pace(&listing->walk->pacer, 512))
        return false;
    if (listing->probing && count) {
        struct draft scaled = *draft;
        scaled.scale *= (double)count;
        return complete_with(listing, scaled, &choices[random_below(&listing->random, count)]);
    }
    for (size_t i = 0; i < count; i++)
        if (!complete_with(listing, *draft, &choices[i]))
            return false;
    return true;
}

/* Lists every way to finish the draft. False if the walk stopped or the list is full. */
static bool complete(struct half_listing *listing, const struct draft *draft)
{
    int rows = __builtin_popcount(draft->sides[LEFT].rows);
    if (rows <= listing->slab_rows) {
        struct slab_maker *maker = listing->lister->maker;
        struct slab slabs[2];
        if (slab_make(maker, &draft->sides[LEFT], listing->walk, &slabs[LEFT]) &&
            slab_make(maker, &draft->sides[RIGHT], listing->walk, &slabs[RIGHT]))
            return pair_slabs(listing, draft, slabs);
        listing->slab_rows = rows - 1;
    }
    return !listing->walk->pacer.stopped && place_queen(listing, draft);
}

static bool complete_with_middle_queen(struct half_listing *listing, struct draft draft,
                                       enum side side, int column)
{
    uint64_t square = draft.sides[side].board->middle_row[column];
    if (!square || square & draft.sides[side].banned)
        return true;
    draft.sides[side].used = draft.avoided[!side] = square;
    draft.needed &= ~square;
    return complete(listing, &draft);
}

static struct draft empty_draft(struct half_lister *lister, const struct chunk *chunk,
                                enum half half)
{
    int n = lister->boards[half].n;
    struct draft draft = {.needed = chunk->needed[half], .scale = 1};
    for (enum side side = LEFT; side <= RIGHT; side++) {
        uint32_t pattern = side == LEFT ? chunk->task.left : chunk->task.right;
        if (lister->patterns[side] != pattern)
            lister_forget(lister, side);
        lister->patterns[side] = pattern;
        /* The left slab's bound is enough to rule a pair of groups out. */
        bool bounded = !chunk->cross && !keeps_slabs(lister, side);
        draft.sides[side] = (struct quadrant){
            .board = &lister->boards[half],
            .banned = chunk->banned[half],
            .side = side,
            .rows = all_lines(n),
            .bound = bounded ? spoke_key(n, chunk->task.left) : UINT32_MAX,
        };
        for (int x = 0; x < n / 2; x++)
            if ((pattern >> x & 1) == (half == BOTTOM))
                draft.sides[side].columns |= 1U << column_at(n, side, x);
    }
    return draft;
}

static bool list_chunk(struct half_listing *listing, const struct chunk *chunk, enum half half)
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

/* Puts the tied words behind the others. */
static struct word_list finished_list(const struct half_listing *listing)
{
    size_t tied = listing->count[1];
    assert(words_listed(listing) <= listing->space.capacity);
    memcpy(listing->space.words + listing->count[0], listing->space.spare, tied * sizeof(uint64_t));
    return (struct word_list){listing->space.words, words_listed(listing), tied};
}

bool list_halves(struct half_lister *lister, const struct chunk *chunk, enum half half,
                 struct list_space space, struct halves_walk *walk, struct word_list *list)
{
    struct half_listing listing = {
        .lister = lister, .walk = walk, .space = space, .slab_rows = HALVES_MAX_ROWS};
    bool whole = list_chunk(&listing, chunk, half);
    *list = finished_list(&listing);
    return whole && !walk->pacer.stopped;
}

double probe_halves(struct half_lister *lister, const struct chunk *chunk, enum half half,
                    struct list_space space, struct halves_walk *walk, struct word_list *list)
{
    enum { PROBE_ROWS = 7, ENOUGH_DRAFTS = 300, MOST_PROBES = 600 };
    struct half_listing listing = {
        .lister = lister, .walk = walk, .space = space, .slab_rows = PROBE_ROWS, .probing = true};
    listing.space.capacity /= 2; /* the other half's probes need room too */
    int probes = 1;
    while (list_chunk(&listing, chunk, half) && listing.drafts < ENOUGH_DRAFTS &&
           probes < MOST_PROBES)
        probes++;
    *list = finished_list(&listing);
    return listing.scaled_count / probes;
}
