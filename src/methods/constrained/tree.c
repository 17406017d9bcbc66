#include "methods/constrained/tree.h"

#include "base/random.h"
#include "methods/constrained/packing.h"

/* A search tries to refute a node once the work under it is this many times that of the last try.
 * The factor falls while that succeeds and rises while it fails. */
enum { FIRST_PATIENCE = 1 << 22, LEAST_PATIENCE_FACTOR = 1, MOST_PATIENCE_FACTOR = 1024 };

bool tree_init(struct tree *tree, const struct problem *problem, const struct grid_kind *kind)
{
    *tree = (struct tree){.pacer.work = WORK_PER_POLL}; /* the first step polls */
    struct pool *pool = &tree->pool;
    if (!free_board_init(&tree->board, pool, problem))
        return false;
    size_t size = (size_t)tree->board.size;
    tree->kind = kind ? kind : packing_fits(&tree->board) ? &narrow_grid : &wide_grid;
    tree->grid = tree->kind->create(pool, &tree->board);
    tree->levels = pool_zeroed(pool, size + 1, sizeof *tree->levels);
    tree->refuter = kind ? NULL : refuter_new(pool, problem);
    uint16_t *crossings = pool_aligned(pool, (size * (size + 1) / 2 + 1) * sizeof *crossings);
    if (!tree->grid || pool->failed)
        return false;
    for (size_t depth = 0; depth <= size; crossings += size - depth++)
        tree->levels[depth].fork.crossings = crossings;
    tree->kind->choose(tree->grid, &tree->levels[0].fork);
    return true;
}

static struct square square_taken(const struct level *level)
{
    return square_on(level->fork.axis, level->fork.line, level->fork.crossings[level->branch]);
}

void tree_descend(struct tree *tree, int branch)
{
    struct level *level = &tree->levels[tree->depth++];
    level->branch = branch;
    tree->kind->place(tree->grid, square_taken(level));
    tree->kind->choose(tree->grid, &level[1].fork);
    tree->work += level[1].fork.work;
    pace(&tree->pacer, level[1].fork.work);
}

static void climb(struct tree *tree)
{
    tree->kind->lift(tree->grid, square_taken(&tree->levels[--tree->depth]));
}

void tree_climb_to(struct tree *tree, int depth)
{
    while (tree->depth > depth && !tree->pacer.stopped) {
        /* The way down has paid for this, but a long climb still has to poll. */
        pace(&tree->pacer, tree_fork(tree)->work / 2);
        climb(tree);
    }
}

void tree_start(struct tree *tree, const struct control *control)
{
    tree->pacer.control = control;
    tree->pacer.stopped = false;
}

struct branch_span tree_descend_at_random(struct tree *tree, struct branch_span span,
                                          uint64_t *seed)
{
    tree_descend(tree, span.first + (int)random_below(seed, (uint64_t)span.size));
    return tree_branches(tree);
}

bool tree_is_refuted(struct tree *tree)
{
    const struct free_board *board = &tree->board;
    for (const int *row = board->filled + tree_fork(tree)->rows_left;
         row < board->filled + board->n; row++)
        refuter_add_queen(tree->refuter, (struct square){*row, (int)board->columns[*row]});
    bool refuted = refuter_run(tree->refuter, &tree->refuter_work);
    pace(&tree->pacer, tree->refuter_work);
    return refuted;
}

static void enter_level(struct tree *tree)
{
    tree->levels[tree->depth].entered_at = tree->work;
    tree->levels[tree->depth].was_tried = false;
}

struct patience {
    uint64_t work, factor;
};

static bool try_to_refute(struct tree *tree, struct patience *patience)
{
    struct level *level = &tree->levels[tree->depth];
    if (level->was_tried)
        return false;
    level->was_tried = true;
    bool refuted = tree_is_refuted(tree);
    patience->factor = refuted ? MAX(patience->factor / 8, LEAST_PATIENCE_FACTOR)
                               : MIN(patience->factor * 2, MOST_PATIENCE_FACTOR);
    patience->work = patience->factor * tree->refuter_work;
    return refuted;
}

bool tree_search(struct tree *tree, struct branch_span span, bool emit, uint64_t work_limit,
                 struct task_result *result)
{
    uint64_t start = tree->work;
    int top = tree->depth, branch = span.first;
    struct patience patience = {FIRST_PATIENCE, MOST_PATIENCE_FACTOR};
    enter_level(tree);
    while (!tree->pacer.stopped && tree->work - start <= work_limit) {
        if (!tree_fork(tree)->rows_left) {
            result->subtotal++;
            if (emit)
                tree->pacer.stopped =
                    !tree->pacer.control->emit(tree->pacer.control->context, tree->board.columns);
        }
        if (branch < (tree->depth == top ? span.first + span.size : tree_branches(tree).size)) {
            tree_descend(tree, branch);
            enter_level(tree);
            result->nodes++;
            branch = 0;
        } else if (tree->depth > top) {
            climb(tree);
            const struct level *level = &tree->levels[tree->depth];
            branch = level->branch + 1;
            if (tree->work - level->entered_at >= patience.work && branch < level->fork.size &&
                try_to_refute(tree, &patience))
                branch = level->fork.size;
        } else {
            return !tree->pacer.stopped;
        }
    }
    tree_climb_to(tree, top);
    return false;
}
