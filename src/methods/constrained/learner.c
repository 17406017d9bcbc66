#include "methods/constrained/learner.h"

#include "base/random.h"

enum { FIRST_PATIENCE = 64 };

bool learner_init(struct learner *learner, const struct problem *problem, uint64_t seed)
{
    *learner = (struct learner){.seed = seed, .patience = FIRST_PATIENCE};
    return tree_init(&learner->tree, problem, &learning_grid);
}

/* Brings a random one of the branches that are left to the front, and takes it. */
static void descend(struct learner *learner)
{
    const struct fork *fork = tree_fork(&learner->tree);
    uint16_t *next = &fork->crossings[learner->branch], crossing = *next;
    uint16_t *other = next + random_below(&learner->seed, (uint64_t)(fork->size - learner->branch));
    *next = *other;
    *other = crossing;
    tree_descend(&learner->tree, learner->branch);
    learner->branch = 0;
}

bool learner_run(struct learner *learner, uint64_t work)
{
    struct tree *tree = &learner->tree;
    for (uint64_t end = tree->work + work; tree->work < end && tree_fork(tree)->rows_left;) {
        bool starts_afresh = learner->retreats >= learner->patience;
        if (!starts_afresh && learner->branch < tree_fork(tree)->size) {
            descend(learner);
        } else if (tree->depth) {
            tree->work += tree_fork(tree)->work / 2;
            learner->retreats += !tree_fork(tree)->size;
            tree_climb_to(tree, tree->depth - 1);
            learner->branch = tree->levels[tree->depth].branch + 1;
        } else if (starts_afresh) {
            tree->kind->choose(tree->grid, &tree->levels[0].fork);
            learner->patience += learner->patience / 2;
            learner->retreats = 0;
            learner->branch = 0;
        } else {
            return true;
        }
    }
    return !tree_fork(tree)->rows_left;
}

bool learner_refute(const struct learner *learner, struct refutation *refutation)
{
    const struct free_board *board = &learner->tree.board;
    size_t words = problem_words(board->size);
    struct problem rest = {board->size, .blocked = memory_zeroed(words, sizeof(uint64_t))};
    for (size_t word = 0; rest.blocked && word < words; word++)
        rest.blocked[word] = ~board->open[word];
    bool tried = rest.blocked && problem_refute_by_columns(&rest, refutation);
    problem_free(&rest);
    return tried;
}
