/* Cuts the tree into 2^depth tasks of like size. A span that holds several task numbers is halved,
 * and the halves share the numbers by their estimated work, until each span holds one. Whoever
 * solves a task makes the cuts that lead to it, so the master has nothing to compute or store. */
#ifndef SEARCH_CONSTRAINED_SPLIT_H
#define SEARCH_CONSTRAINED_SPLIT_H

#include "search/constrained_tree.h"

enum { SPLIT_MAX_DEPTH = 40, SPLIT_CUTS_KEPT = 256 };

/* Of the `tasks` numbers from `first` on, the first half of their span gets `share`. */
struct cut {
    uint64_t first, tasks, share;
};

/* Starts as {.depth = depth}. It keeps the cuts that led to the last task, for its neighbours. */
struct split {
    int depth;
    struct cut cuts[SPLIT_CUTS_KEPT];
};

/* The depth to use for a wish, which may be DEPTH_DEFAULT. The tree is at its root. */
int split_choose_depth(struct tree *tree, int wish);

/* Moves from the root to a task's span. False if the task is empty or the tree was stopped. */
bool split_find_task(struct split *split, struct tree *tree, uint64_t number, struct span *span);

#endif
