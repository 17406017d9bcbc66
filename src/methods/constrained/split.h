/* Cuts the tree into 2^depth tasks of like size. A span that holds several task numbers is halved,
 * and the halves share the numbers by their estimated work, until each span holds one. Whoever
 * solves a task makes the cuts that lead to it, so the master has nothing to compute or store. */
#ifndef METHODS_CONSTRAINED_SPLIT_H
#define METHODS_CONSTRAINED_SPLIT_H

#include "methods/constrained/tree.h"

enum { SPLIT_MAX_DEPTH = 40 };

struct portion;

/* It keeps the cuts that led to the last task, for its neighbours. */
struct tree_split {
    struct portion *portions; /* each within the one before */
    size_t count;
};

/* The tree is at its root, and owns the split's memory. False without that. */
bool split_init(struct tree_split *split, struct tree *tree, int depth);

/* The depth to use for the wanted one, which may be DEPTH_DEFAULT. The tree is at its root. */
int split_choose_depth(struct tree *tree, int wanted);

/* Moves to a task's span. False if the task is empty or the tree was stopped. Between calls the
 * tree must stay at or below the node where this left it. */
bool split_find_task(struct tree_split *split, struct tree *tree, uint64_t number,
                     struct branch_span *span);

#endif
