#include "methods/constrained/tree.h"

#include "base/random.h"
#include "methods/constrained/packing.h"
#include "system/alloc.h"

#include <stdlib.h>

enum { POLL_WORK = 500000 };

void tree_init(struct tree *tree, const struct problem *problem)
{
    *tree = (struct tree){0};
    free_board_init(&tree->board, problem);
    size_t size = (size_t)tree->board.size;
    tree->kind = packing_fits(&tree->board) ? &narrow_grid : &wide_grid;
    tree->grid = tree->kind->create(&tree->board);
    tree->levels = alloc_zeroed(size + 1, sizeof *tree->levels);
    uint16_t *crossings = alloc_aligned((size * (size + 1) / 2 + 1) * sizeof *crossings);
    for (size_t depth = 0; depth <= size; crossings += size - depth++)
        tree->levels[depth].fork.crossings = crossings;
    tree->kind->choose(tree->grid, &tree->levels[0].fork);
}

void tree_release(struct tree *tree)
{
    free(tree->levels[0].fork.crossings);
    free(tree->levels);
    tree->kind->destroy(tree->grid);
    free_board_release(&tree->board);
}

static void poll_when_due(struct tree *tree)
{
    if (tree->work < tree->next_poll || tree->stopped)
        return;
    tree->next_poll = tree->work + POLL_WORK;
    tree->stopped = !tree->control->poll(tree->control->context);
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
    poll_when_due(tree);
}

static void climb(struct tree *tree)
{
    tree->kind->lift(tree->grid, square_taken(&tree->levels[--tree->depth]));
}

void tree_climb_to(struct tree *tree, int depth)
{
    while (tree->depth > depth && !tree->stopped) {
        /* The way down has paid for this, but a long climb still has to poll. */
        tree->next_poll -= MIN(tree->next_poll, tree_fork(tree)->work / 2);
        poll_when_due(tree);
        climb(tree);
    }
}

void tree_start(struct tree *tree, const struct control *control)
{
    tree->control = control;
    tree->stopped = false;
}

struct span tree_descend_at_random(struct tree *tree, struct span span, uint64_t *seed)
{
    tree_descend(tree, span.first + (int)random_below(seed, (uint64_t)span.size));
    return tree_branches(tree);
}

bool tree_search(struct tree *tree, struct span span, struct search *search)
{
    uint64_t last_work = search->work_limit ? tree->work + search->work_limit : UINT64_MAX;
    int top = tree->depth, branch = span.first;
    search->count = search->nodes = 0;
    while (!tree->stopped && tree->work <= last_work) {
        if (!tree_fork(tree)->rows_left) {
            search->count++;
            if (search->emit)
                tree->stopped = !tree->control->emit(tree->control->context, tree->board.columns);
        }
        if (branch < (tree->depth == top ? span.first + span.size : tree_branches(tree).size)) {
            tree_descend(tree, branch);
            search->nodes++;
            branch = 0;
        } else if (tree->depth > top) {
            climb(tree);
            branch = tree->levels[tree->depth].branch + 1;
        } else {
            return !tree->stopped;
        }
    }
    tree_climb_to(tree, top);
    return false;
}
