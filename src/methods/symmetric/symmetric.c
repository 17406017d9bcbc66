/* Counts the solutions that a half or a quarter turn leaves unchanged. Their queens come in twos or
 * fours, so the search is half or a quarter as deep as the main one and a plain walk is enough. */
#include "base/memory.h"
#include "methods/prefix/tasks.h"

#include <stdlib.h>

/* By default a task leaves this many rows or more, which is about a millisecond for a half turn. */
enum { LEAST_DEFAULT_ROWS = 18 };

static bool copies_are_safe(const struct rules *rules, struct square square)
{
    struct placement copies = {0};
    for (int copy = 0; copy < rules->copies; copy++, square = turned(rules, square)) {
        if (!is_safe(&copies, square))
            return false;
        place_queen(&copies, square);
    }
    return true;
}

/* On a symmetric board, a queen's copies are safe from the other queens whenever it is. */
static struct rules rules_of(const struct plan *plan)
{
    struct rules rules = {.n = plan->problem->n,
                          .copies = plan->method->fixed_by == TURN_HALF ? 2 : 4};
    for (int row = 0; row < rules.n; row++)
        for (int column = 0; column < rules.n; column++)
            if (copies_are_safe(&rules, (struct square){row, column}))
                rules.allowed[row] |= UINT32_C(1) << column;
    /* The mirror image of a solution is another, with the first queen in the other half. */
    rules.allowed[0] &= first_lines(rules.n / 2);
    return rules;
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    int n = plan->problem->n;
    struct forest forest = {
        .rules = rules_of(plan),
        .goal = leading_rows,
    };
    forest.last_default = (n - LEAST_DEFAULT_ROWS) / forest.rules.copies;
    struct root root = {.weight = n < 2 ? 1 : 2};
    if (n % 2)
        place_queen(&root.placement, (struct square){n / 2, n / 2});
    forest_plant_one(&forest, root);
    return forest_splitter(&forest, plan, control, error);
}

static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    (void)settings;
    struct rules *rules = memory_zeroed(1, sizeof *rules);
    if (!rules)
        return null_for_no_memory(error);
    *rules = rules_of(plan);
    return rules;
}

static bool count_task(void *solver, const struct task *task, const struct control *control,
                       struct task_result *result, struct error *error)
{
    (void)error;
    const struct rules *rules = solver;
    struct root root = root_of_task(task);
    struct pacer pacer = {.control = control};
    struct walk walk;
    walk_start(&walk, rules, &root.placement, first_lines(rules->n));
    for (*result = (struct task_result){0}; walk_next(&walk, &pacer);)
        result->subtotal += root.weight;
    return !pacer.stopped;
}

static int preference(const struct plan_request *request)
{
    (void)request;
    return 1;
}

#define TURN_METHOD(method_name, turn)                                                             \
    {                                                                                              \
        .name = (method_name), .numbering = 1, .max_n = WALK_MAX_N, .scale = 1,                    \
        .takes_depth = true, .fixed_by = (turn), .preference = preference,                         \
        .new_splitter = new_splitter, .free_splitter = forest_splitter_free, .seek = forest_seek,  \
        .new_solver = new_solver, .free_solver = free, .count = count_task,                        \
    }

const struct method half_turn_method = TURN_METHOD("half-turn", TURN_HALF);
const struct method quarter_turn_method = TURN_METHOD("quarter-turn", TURN_QUARTER);
