/* The method for boards with given queens and blocked squares. A task is just its number. */
#include "base/clock.h"
#include "base/memory.h"
#include "methods/constrained/split.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_WHOLE_WORK = 1 << 23, /* a task up to this size is not guessed but searched */
    SAMPLE_PART_WORK = 1 << 19,  /* the same for what lies at the end of a probe */
    SAMPLE_PART_ROWS = 64,
    SAMPLE_PROBES = 32,
};

struct constrained_solver {
    struct tree tree;
    struct tree_split split;
};

/* The last resort: it takes any constrained board. */
static int preference(const struct plan_request *request)
{
    return problem_is_constrained(request->problem);
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    struct tree tree;
    bool has_tree = tree_init(&tree, plan->problem, NULL);
    tree_start(&tree, control);
    int depth = has_tree ? split_choose_depth(&tree, plan->depth) : 0;
    pool_free(tree.pool);
    if (!has_tree)
        return null_for_no_memory(error);
    if (tree.pacer.stopped) {
        error_set(error, STATUS_STOPPED, "stopped while splitting the board into tasks");
        return NULL;
    }
    if (depth > SPLIT_MAX_DEPTH) {
        error_set(error, STATUS_USAGE,
                  "depth %d gives too many tasks: the constrained method makes 2^K, and K can be "
                  "at most %d",
                  plan->depth, SPLIT_MAX_DEPTH);
        return NULL;
    }
    if (plan->depth > depth)
        plan->depth_change =
            plan->problem->n <= prefix_method.max_n
                ? "lowered: this search is too small for 2^K tasks. Use --method prefix to keep it"
                : "lowered: this search is too small for 2^K tasks. Leave out -k, or use this one";
    plan->depth = depth;
    plan->tasks = UINT64_C(1) << depth;
    void *splitter = memory_zeroed(1, 1); /* nothing to keep, but NULL means failure */
    return splitter ? splitter : null_for_no_memory(error);
}

static void free_solver(void *solver)
{
    pool_free(((struct constrained_solver *)solver)->tree.pool);
    free(solver);
}

/* It needs 20 MB at most, which is under any cap. */
static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    (void)settings;
    struct constrained_solver *solver = memory_zeroed(1, sizeof *solver);
    if (!solver)
        return null_for_no_memory(error);
    if (tree_init(&solver->tree, plan->problem, NULL) &&
        split_init(&solver->split, &solver->tree, plan->depth))
        return solver;
    free_solver(solver);
    return null_for_no_memory(error);
}

static bool find_task(struct constrained_solver *solver, const struct task *task,
                      const struct control *control, struct branch_span *span)
{
    uint64_t number;
    memcpy(&number, task->data, sizeof number);
    tree_start(&solver->tree, control);
    return split_find_task(&solver->split, &solver->tree, number, span);
}

static bool search_task(struct constrained_solver *solver, const struct task *task,
                        const struct control *control, bool emit, struct task_result *result)
{
    struct branch_span span;
    *result = (struct task_result){0};
    if (find_task(solver, task, control, &span))
        tree_search(&solver->tree, span, emit, UINT64_MAX, result);
    result->subtotal = emit ? 0 : result->subtotal;
    return !solver->tree.pacer.stopped;
}

static bool count(void *solver, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error)
{
    (void)error;
    return search_task(solver, task, control, false, result);
}

static bool list(void *solver, const struct task *task, const struct control *control,
                 struct task_result *result, struct error *error)
{
    (void)error;
    return search_task(solver, task, control, true, result);
}

/* Searches a span that stands for `nodes` like it, unless that takes more than the limit. Until
 * `sample` scales them, the guess's seconds are in units of the tree's work. */
static bool guess_exactly(struct tree *tree, struct branch_span span, uint64_t limit, double nodes,
                          struct sample *guess)
{
    uint64_t before = tree->work;
    struct task_result found = {0};
    if (!tree_search(tree, span, false, limit, &found))
        return false;
    /* On a large board `nodes` is infinite, and must not meet a zero. */
    guess->count += found.subtotal ? nodes * (double)found.subtotal : 0;
    guess->seconds += tree->work > before ? nodes * (double)(tree->work - before) : 0;
    return true;
}

/* Each probe follows a random path and searches all that lies under its end. The depth of that end
 * is learnt from the searches that were too long, never from what they found, so it adds no bias.
 */
static void guess_by_probes(struct tree *tree, struct branch_span task, uint64_t seed,
                            struct sample *guess)
{
    int top = tree->depth, exact_rows = SAMPLE_PART_ROWS;
    int probes = MIN(SAMPLE_PROBES, PROBLEM_MAX_CONSTRAINED_N / tree->board.size);
    for (int probe = 0; probe < probes; probe++) {
        double nodes = 1.0 / probes;
        for (struct branch_span span = task; span.size && !tree->pacer.stopped;) {
            uint64_t before = tree->work;
            nodes *= span.size;
            span = tree_descend_at_random(tree, span, &seed);
            guess->seconds += nodes * (double)(tree->work - before);
            if (tree_fork(tree)->rows_left > exact_rows && span.size)
                continue;
            if (guess_exactly(tree, span, SAMPLE_PART_WORK, nodes, guess))
                break;
            exact_rows = tree_fork(tree)->rows_left - 1;
        }
        tree_climb_to(tree, top);
    }
}

static bool sample(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *sample, struct error *error)
{
    (void)error;
    struct tree *tree = &((struct constrained_solver *)solver)->tree;
    struct branch_span span;
    *sample = (struct sample){0};
    if (find_task(solver, task, control, &span)) {
        double start = clock_now();
        uint64_t before = tree->work;
        if (!guess_exactly(tree, span, SAMPLE_WHOLE_WORK, 1, sample) && !tree->pacer.stopped)
            guess_by_probes(tree, span, seed, sample);
        sample->seconds *= (clock_now() - start) / (double)(tree->work - before + 1);
    }
    return !tree->pacer.stopped;
}

const struct method constrained_method = {
    .name = "constrained",
    .numbering = 1,
    .scale = 1,
    .max_n = PROBLEM_MAX_CONSTRAINED_N,
    .takes_constraints = true,
    .takes_depth = true,
    .preference = preference,
    .counts_nodes = true,
    .new_splitter = new_splitter,
    .free_splitter = free,
    .seek = seek_by_number,
    .new_solver = new_solver,
    .free_solver = free_solver,
    .count = count,
    .list = list,
    .sample = sample,
};
