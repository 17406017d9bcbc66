#include "methods/swaps/repair.h"

#include "base/random.h"

/* Even among the last rows about one square in ten is safe, so few rows use up their tries. */
enum { MOST_TRIES = 128, WORK_PER_TRY = 8 };

/* One in so many times the free rows, a swap is made that adds a clash, to leave a local minimum.
 */
enum { UPHILL_RARITY = 4 };

static void exchange(struct square *a, struct square *b)
{
    struct square queen = *a;
    *a = *b;
    *b = queen;
}

void repair_fill(struct repair *repair, struct pacer *pacer)
{
    const struct arrangement board = repair->board;
    arrangement_shuffle(&board, &repair->seed);
    for (struct square *queen = board.queens, *end = queen + board.size; queen < end; queen++) {
        struct square *other = queen, *last = queen + MIN(end - queen - 1, MOST_TRIES);
        while (other <= last && arrangement_clashes(&board, queen->row, other->column))
            other++;
        if (!pace(pacer, WORK_PER_TRY * (size_t)(other - queen + 1)))
            return;
        swap_columns(queen, other <= last ? other : queen);
        arrangement_count(&board, *queen, 1);
        if (other > last)
            exchange(queen, &board.queens[repair->suspects++]);
    }
}

bool repair_run(struct repair *repair, uint64_t swaps, struct pacer *pacer)
{
    const struct arrangement board = repair->board;
    for (; repair->suspects && swaps && pace(pacer, WORK_PER_TRY); swaps--) {
        struct square *a = &board.queens[random_below(&repair->seed, (uint64_t)repair->suspects)];
        struct square *b = &board.queens[random_below(&repair->seed, (uint64_t)board.size)];
        if (arrangement_clashes(&board, a->row, a->column) == 2) {
            exchange(a, &board.queens[--repair->suspects]);
            continue;
        }
        int cost = arrangement_least_cost(&board, *a, *b) + extra_swap_cost(*a, *b);
        if (a == b || cost > 1 ||
            (cost == 1 && random_below(&repair->seed, UPHILL_RARITY * (uint64_t)board.size)))
            continue;
        arrangement_swap(&board, a, b);
        if (b >= &board.queens[repair->suspects])
            exchange(b, &board.queens[repair->suspects++]);
    }
    return !repair->suspects;
}
