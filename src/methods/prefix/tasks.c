#include "methods/prefix/tasks.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

#define MAX_TASKS (UINT64_C(1) << 32)

enum {
    ENOUGH_TASKS = 50000,
    CHECKPOINTS = 512,
    FIRST_SPACING = 256,
    LEAST_PROBES = 50000,
    MOST_PROBES = 2000000,
    SURE_DEVIATIONS = 5,
    NO_QUEEN = 0xff,
};

/* Stands after `passed` tasks. */
struct cursor {
    uint64_t passed;
    size_t root;
    struct walk walk;
};

struct splitter {
    struct forest forest;
    int depth;
    struct cursor cursor;
    size_t checkpoint_count, nearest;       /* the checkpoint before the task last sought */
    struct cursor checkpoints[CHECKPOINTS]; /* in rising order, from the start */
};

void forest_plant_one(struct forest *forest, struct root root)
{
    if (TRY_RESERVE(forest->roots, forest->root_capacity, forest->root_count + 1))
        forest->roots[forest->root_count++] = root;
    else
        forest->out_of_memory = true;
}

uint32_t leading_rows(int n, const struct placement *root, int depth)
{
    (void)n;
    (void)root;
    return first_lines(depth);
}

static uint32_t goal_of(const struct splitter *splitter, const struct placement *root)
{
    return splitter->forest.goal(splitter->forest.rules.n, root, splitter->depth);
}

static bool enter_root(struct splitter *splitter, size_t index)
{
    splitter->cursor.root = index;
    if (index >= splitter->forest.root_count)
        return false;
    const struct placement *root = &splitter->forest.roots[index].placement;
    walk_start(&splitter->cursor.walk, &splitter->forest.rules, root, goal_of(splitter, root));
    return true;
}

static bool next_task(struct splitter *splitter, struct pacer *pacer)
{
    while (!walk_next(&splitter->cursor.walk, pacer))
        if (pacer->stopped || !enter_root(splitter, splitter->cursor.root + 1))
            return false;
    splitter->cursor.passed++;
    return true;
}

/* Returns true if it had to drop every other checkpoint to make room. */
static bool add_checkpoint(struct splitter *splitter)
{
    bool full = splitter->checkpoint_count == CHECKPOINTS;
    if (full) {
        splitter->checkpoint_count /= 2;
        for (size_t i = 1; i < splitter->checkpoint_count; i++)
            splitter->checkpoints[i] = splitter->checkpoints[2 * i];
    }
    splitter->checkpoints[splitter->checkpoint_count++] = splitter->cursor;
    return full;
}

/* Stops soon after `limit`. */
static uint64_t count_tasks(struct splitter *splitter, uint64_t limit, struct pacer *pacer)
{
    struct cursor *cursor = &splitter->cursor;
    cursor->passed = 0;
    splitter->checkpoint_count = 0;
    if (!enter_root(splitter, 0))
        return 0;
    add_checkpoint(splitter);
    uint64_t spacing = FIRST_SPACING;
    for (uint64_t moves = 1; cursor->passed <= limit && next_task(splitter, pacer); moves++) {
        cursor->passed += walk_skip(&cursor->walk, UINT64_MAX);
        if (moves % spacing == 0 && add_checkpoint(splitter))
            spacing *= 2;
    }
    return cursor->passed;
}

static bool surely_few_enough(const struct splitter *splitter)
{
    double bound = (double)splitter->forest.root_count;
    /* A root lacks at most one queen of the least depth. */
    for (int queens = MAX(splitter->forest.least_depth - 1, 0); queens < splitter->depth; queens++)
        bound *= splitter->forest.rules.n - queens;
    return bound <= (double)MAX_TASKS;
}

/* Counting up to the limit can take hours, so this samples until it is sure of the side. */
static bool surely_too_many(const struct splitter *splitter, struct pacer *pacer)
{
    if (surely_few_enough(splitter))
        return false;
    const struct forest *forest = &splitter->forest;
    double excess = 0, squares = 0;
    uint64_t random = 0;
    size_t work = WORK_PER_PLACEMENT * (size_t)splitter->depth;
    for (int probes = 1; probes <= MOST_PROBES && pace(pacer, work); probes++) {
        struct placement at = forest->roots[random_below(&random, forest->root_count)].placement;
        double ways = fill_at_random(&forest->rules, &at, goal_of(splitter, &at), &random);
        double over = ways * (double)forest->root_count - (double)MAX_TASKS;
        excess += over;
        squares += over * over;
        if (probes >= LEAST_PROBES && excess * excess > SURE_DEVIATIONS * SURE_DEVIATIONS * squares)
            return excess > 0;
    }
    return false;
}

static void choose_depth(struct splitter *splitter, int wanted, struct pacer *pacer)
{
    const struct forest *forest = &splitter->forest;
    splitter->depth =
        MAX(forest->least_depth, wanted == DEPTH_DEFAULT ? forest->first_default : wanted);
    while (wanted == DEPTH_DEFAULT && splitter->depth < forest->last_default &&
           count_tasks(splitter, ENOUGH_TASKS, pacer) < ENOUGH_TASKS)
        splitter->depth++;
}

static bool split(struct splitter *splitter, struct plan *plan, struct pacer *pacer,
                  struct error *error)
{
    int n = splitter->forest.rules.n;
    if (plan->depth < DEPTH_DEFAULT || plan->depth > n)
        return FAIL(error, STATUS_USAGE, "the depth must be from 0 to N=%d, not %d", n,
                    plan->depth);
    choose_depth(splitter, plan->depth, pacer);
    uint64_t tasks =
        surely_too_many(splitter, pacer) ? UINT64_MAX : count_tasks(splitter, MAX_TASKS, pacer);
    if (pacer->stopped)
        return FAIL(error, STATUS_STOPPED, "stopped while counting the tasks");
    if (tasks > MAX_TASKS)
        return FAIL(error, STATUS_USAGE,
                    "depth %d gives more than 2^32 tasks at N=%d; use a smaller -k",
                    splitter->depth, n);
    if (plan->depth != DEPTH_DEFAULT && plan->depth < splitter->depth)
        plan->depth_change =
            "raised: symmetry starts from all the central queens. Add --no-symmetry to keep it";
    plan->depth = splitter->depth;
    plan->tasks = tasks;
    return true;
}

void *forest_splitter(const struct forest *forest, struct plan *plan, const struct control *control,
                      struct error *error)
{
    struct splitter *splitter = forest->out_of_memory ? NULL : memory_zeroed(1, sizeof *splitter);
    if (!splitter) {
        free(forest->roots);
        return null_for_no_memory(error);
    }
    splitter->forest = *forest;
    struct pacer pacer = {.control = control};
    if (split(splitter, plan, &pacer, error))
        return splitter;
    forest_splitter_free(splitter);
    return NULL;
}

void forest_splitter_free(void *opaque)
{
    struct splitter *splitter = opaque;
    if (!splitter)
        return;
    free(splitter->forest.roots);
    free(splitter);
}

/* A task is its weight, then the column of each row. */
void forest_seek(void *opaque, uint64_t number, struct task *task)
{
    struct splitter *splitter = opaque;
    struct cursor *cursor = &splitter->cursor;
    const struct cursor *first = splitter->checkpoints, *checkpoint = first + splitter->nearest;
    while (checkpoint + 1 < first + splitter->checkpoint_count && checkpoint[1].passed <= number)
        checkpoint++;
    while (checkpoint->passed > number)
        checkpoint--;
    splitter->nearest = (size_t)(checkpoint - first);
    if (cursor->passed > number || cursor->passed < checkpoint->passed)
        *cursor = *checkpoint;
    struct pacer unpaced = {0};
    while (next_task(splitter, &unpaced) && cursor->passed <= number)
        cursor->passed += walk_skip(&cursor->walk, number - cursor->passed);

    const struct placement *placement = walk_placement(&cursor->walk);
    int n = splitter->forest.rules.n;
    task->size = (uint8_t)(1 + n);
    task->data[0] = splitter->forest.roots[cursor->root].weight;
    for (int row = 0; row < n; row++)
        task->data[1 + row] = placement->rows >> row & 1 ? placement->column[row] : NO_QUEEN;
}

struct root root_of_task(const struct task *task)
{
    struct root root = {.weight = task->data[0]};
    for (int row = 0; 1 + row < task->size; row++)
        if (task->data[1 + row] != NO_QUEEN)
            place_queen(&root.placement, (struct square){row, task->data[1 + row]});
    return root;
}
