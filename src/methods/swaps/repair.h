/* Local search, after Sosic and Gu (IEEE Transactions on Knowledge and Data Engineering 6, 1994):
 * fill the rows greedily, then swap the few clashes away. It can find a board, but proves nothing.
 */
#ifndef METHODS_SWAPS_REPAIR_H
#define METHODS_SWAPS_REPAIR_H

#include "methods/pacer.h"
#include "methods/swaps/arrangement.h"

struct repair {
    struct arrangement board;
    int suspects; /* every clash has a queen among the first so many */
    uint64_t seed;
};

/* Puts the lifted queens down. */
void repair_fill(struct repair *repair, struct pacer *pacer);

/* Tries up to so many swaps. True once the board is a solution. */
bool repair_run(struct repair *repair, uint64_t swaps, struct pacer *pacer);

#endif
