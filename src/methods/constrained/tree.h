/* The search tree of a constrained board, and one place in it. A node's branches are the open
 * squares of its tightest line; a node without any is a solution or a dead end. */
#ifndef METHODS_CONSTRAINED_TREE_H
#define METHODS_CONSTRAINED_TREE_H

#include "methods/constrained/grid.h"
#include "methods/pacer.h"
#include "problem/refuter.h"

struct level {
    struct fork fork;
    int branch;          /* the one that leads to the next level */
    bool was_tried;      /* by the refuter, in this search */
    uint64_t entered_at; /* the tree's work when the search came to the node */
};

struct tree {
    struct pool pool;
    struct free_board board;
    const struct grid_kind *kind;
    void *grid;
    struct level *levels;
    struct refuter *refuter;
    uint64_t refuter_work; /* of its last run */
    int depth;
    uint64_t work;      /* rough nanoseconds, but the same on every machine */
    struct pacer pacer; /* once it has stopped, everything returns soon, with no useful result */
};

/* Some neighbouring branches of the current node. */
struct branch_span {
    int first, size;
};

/* False without memory. Either way its pool is to be freed, and it must not move until then.
 * `kind` is NULL for the tree that numbers tasks. Any other has no refuter, and is only for
 * descending and climbing; it takes any N with up to PROBLEM_MAX_CONSTRAINED_N free rows. */
bool tree_init(struct tree *tree, const struct problem *problem, const struct grid_kind *kind);

/* Begins a job wherever the last one ended. */
void tree_start(struct tree *tree, const struct control *control);

static inline const struct fork *tree_fork(const struct tree *tree)
{
    return &tree->levels[tree->depth].fork;
}

static inline struct branch_span tree_branches(const struct tree *tree)
{
    return (struct branch_span){0, tree_fork(tree)->size};
}

void tree_descend(struct tree *tree, int branch);
void tree_climb_to(struct tree *tree, int depth);

/* True if counting shows that no solution lies under the node. It changes neither the shape of the
 * tree nor its `work`, so task numbers and the order of boards do not depend on it. */
bool tree_is_refuted(struct tree *tree);

/* Descends by one of the span's branches, and returns all those of the new node. */
struct branch_span tree_descend_at_random(struct tree *tree, struct branch_span span,
                                          uint64_t *seed);

/* Adds the solutions under the span, or the node itself if it is one, and the nodes searched to the
 * result, and comes back to the node. False if it was stopped or did more work than its limit. */
bool tree_search(struct tree *tree, struct branch_span span, bool emit, uint64_t work_limit,
                 struct task_result *result);

#endif
