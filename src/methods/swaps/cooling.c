#include "methods/swaps/cooling.h"

#include "base/random.h"

#include <math.h>

/* The variance of a run's logarithm is about 35 times the square of the free rows over its swaps.
 * Below 1, the guesses are not too skewed for an interval. */
enum { SWAPS_PER_SQUARE = 120, EXTRA_SWAPS = 1 << 15 };

enum { FEWEST_STAGE_SWAPS = 128, HIGHEST_COST = 16 };

static const uint32_t CERTAIN = UINT32_C(1) << 31;

uint64_t cooling_swaps(int free_rows)
{
    return SWAPS_PER_SQUARE * (uint64_t)free_rows * (uint64_t)free_rows + EXTRA_SWAPS;
}

/* By the share of the run that is left. The cold end gets most of it, since clashes are slow to
 * move there. The constants are tuned for the least variance in a given time. */
static double clash_weight(double share)
{
    double square = share * share;
    return square * (0.12 + 0.88 * square * square);
}

/* Offers each queen a swap with the one a random distance on, and returns the clashes added.
 * `chance` is out of 2^31, by the cost as a byte. It is inlined once for each `has_blocks`. */
__attribute__((always_inline)) static inline int sweep(struct arrangement board, bool has_blocks,
                                                       const uint32_t *chance, uint64_t *seed)
{
    board.has_blocks = has_blocks;
    struct square *end = board.queens + board.size;
    struct square *b = board.queens + 1 + random_below(seed, (uint64_t)board.size - 1);
    uint64_t dice = random_next(seed);
    int added = 0;
    for (struct square *a = board.queens; a < end; a++, b = b + 1 < end ? b + 1 : board.queens) {
        /* Knuth's linear generator, whose high bits are good enough and far cheaper. */
        dice = dice * 6364136223846793005 + 1;
        int cost = arrangement_least_cost(&board, *a, *b);
        if (__builtin_expect(dice >> 33 >= chance[(uint8_t)cost], true))
            continue;
        cost += extra_swap_cost(*a, *b);
        if (dice >> 33 < chance[(uint8_t)cost]) {
            arrangement_swap(&board, a, b);
            added += cost;
        }
    }
    return added;
}

double cooling_run(const struct arrangement *board, uint64_t *seed, struct pacer *pacer)
{
    arrangement_shuffle(board, seed);
    int size = board->size, clashes = 0;
    double log_weight = 0, p = 1;
    for (int i = 0; i < size; i++) {
        clashes += arrangement_clashes(board, board->queens[i].row, board->queens[i].column);
        arrangement_count(board, board->queens[i], 1);
        log_weight += log(i + 1);
    }
    uint32_t chance[UINT8_MAX + 1] = {0};
    for (int cost = INT8_MIN; cost <= 0; cost++)
        chance[(uint8_t)cost] = CERTAIN;
    int sweeps = size < 2 ? 0 : FEWEST_STAGE_SWAPS / size + 1;
    size_t stage_swaps = (size_t)sweeps * (size_t)size;
    uint64_t stages = sweeps ? cooling_swaps(size) / stage_swaps : 0;
    for (uint64_t left = stages; left && pace(pacer, stage_swaps); left--) {
        double next = clash_weight((double)left / (double)stages), power = CERTAIN;
        log_weight += clashes * log(next / p);
        p = next;
        for (int cost = 1; cost <= HIGHEST_COST; cost++)
            chance[cost] = (uint32_t)(power *= p);
        for (int i = 0; i < sweeps; i++)
            clashes += board->has_blocks ? sweep(*board, true, chance, seed)
                                         : sweep(*board, false, chance, seed);
    }
    for (int i = 0; i < size; i++)
        arrangement_count(board, board->queens[i], -1);
    return clashes ? -INFINITY : log_weight;
}
