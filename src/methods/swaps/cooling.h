/* One run of annealed importance sampling (Neal, Statistics and Computing 11, 2001). A board with k
 * clashes has the weight p^k. The run starts from a random board at p = 1, and makes Metropolis
 * swaps while p falls to 0, where only solutions have any weight. Multiplying up the changes in
 * the weight of the board at hand gives an unbiased guess at their number, however fast p falls. */
#ifndef METHODS_SWAPS_COOLING_H
#define METHODS_SWAPS_COOLING_H

#include "methods/pacer.h"
#include "methods/swaps/arrangement.h"

/* The swaps that a run tries. */
uint64_t cooling_swaps(int free_rows);

/* The logarithm of that guess: -INFINITY unless the run ends on a solution. Only the seed and the
 * order of the queens decide where it ends. It takes and leaves the queens lifted. */
double cooling_run(const struct arrangement *board, uint64_t *seed, struct pacer *pacer);

#endif
