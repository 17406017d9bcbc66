#include "cli/planning.h"

#include "methods/prefix/prefix.h"
#include "system/stop.h"

#include <inttypes.h>
#include <string.h>

/* Up to here either method ends in seconds, and prefixes are the easier to explain. */
enum { LARGEST_N_FOR_PREFIX = 18 };

static const struct method *method_for(const struct options *options, const struct problem *problem,
                                       bool for_boards)
{
    if (options->method)
        return options->method;
    /* The vector solver is quick to find all boards, but slow to find the first. */
    if (problem_is_constrained(problem))
        return options->command != COMMAND_SOLVE && prefix_suits(problem) ? &prefix_method
                                                                          : &constrained_method;
    bool asks_for_prefixes = options->depth != DEPTH_DEFAULT || options->no_symmetry;
    return for_boards || asks_for_prefixes || problem->n <= LARGEST_N_FOR_PREFIX ? &prefix_method
                                                                                 : &halves_method;
}

static const char *misfit_of(const struct options *options, const struct plan *plan)
{
    if (plan->method == &halves_method)
        return problem_is_constrained(plan->problem) ? "constraints"
               : options->depth != DEPTH_DEFAULT     ? "-k"
               : options->no_symmetry                ? "--no-symmetry"
                                                     : NULL;
    bool vector_kernel =
        strcmp(options->kernel, "auto") != 0 && strcmp(options->kernel, "portable") != 0;
    return options->method == &constrained_method && vector_kernel ? "a vector --kernel" : NULL;
}

static bool check_fit(const struct options *options, const struct plan *plan, struct error *error)
{
    int n = plan->problem->n;
    const char *method = plan->method->name, *misfit = misfit_of(options, plan);
    if (misfit)
        return FAIL(error, STATUS_USAGE, "the %s method does not take %s", method, misfit);
    if (n > plan->method->max_n)
        return FAIL(error, STATUS_USAGE, "the %s method takes N up to %d, not %d", method,
                    plan->method->max_n, n);
    if (options->depth > n)
        return FAIL(error, STATUS_USAGE, "the depth -k must be from 0 to N=%d, not %d", n,
                    options->depth);
    return true;
}

bool planning_choose(const struct options *options, const struct problem *problem, bool for_boards,
                     struct split *split, struct error *error)
{
    const struct method *method = method_for(options, problem, for_boards);
    *split = (struct split){.plan = {
                                .problem = problem,
                                .method = method,
                                .symmetry = !for_boards && !options->no_symmetry &&
                                            !problem_is_constrained(problem) &&
                                            method != &constrained_method,
                                .depth = options->depth,
                            }};
    if (for_boards && !method->list)
        return FAIL(error, STATUS_USAGE, "the %s method only counts: it never sees a whole board",
                    method->name);
    return check_fit(options, &split->plan, error);
}

static bool have_same_constraints(const struct problem *a, const struct problem *b)
{
    struct text of_a = {0}, of_b = {0};
    problem_write_constraints(a, &of_a);
    problem_write_constraints(b, &of_b);
    bool same = of_a.length == of_b.length && memcmp(of_a.data, of_b.data, of_a.length) == 0;
    text_free(&of_a);
    text_free(&of_b);
    return same;
}

/* A method may raise the depth that is asked for, so only splitting shows what -k comes to. */
static bool check_depth(int depth, const struct plan *recorded, struct error *error)
{
    if (depth == DEPTH_DEFAULT || depth == recorded->depth)
        return true;
    struct split trial = {.plan = *recorded};
    trial.plan.depth = depth;
    bool same = depth < recorded->depth && planning_split(&trial, error) &&
                trial.plan.depth == recorded->depth;
    planning_free(&trial);
    return same || FAIL(error, STATUS_USAGE, "the journal has depth %d, not %d; leave out -k",
                        recorded->depth, depth);
}

bool planning_resume(const struct options *options, const struct problem *problem,
                     const struct plan *recorded, struct split *split, struct error *error)
{
    *split = (struct split){.plan = *recorded};
    if (problem->n != recorded->problem->n)
        return FAIL(error, STATUS_USAGE, "the journal %s is of another problem: N=%d, not N=%d",
                    options->journal, recorded->problem->n, problem->n);
    if (!have_same_constraints(problem, recorded->problem))
        return FAIL(error, STATUS_USAGE,
                    "the journal %s is of another problem: its constraints differ",
                    options->journal);
    if (options->method && options->method != recorded->method)
        return FAIL(error, STATUS_USAGE, "the journal has method %s, not %s; leave out --method",
                    recorded->method->name, options->method->name);
    if (options->no_symmetry && recorded->symmetry)
        return FAIL(error, STATUS_USAGE, "the journal uses symmetry; leave out --no-symmetry");
    return check_fit(options, recorded, error) && check_depth(options->depth, recorded, error);
}

static bool may_go_on(void *context)
{
    (void)context;
    return !stop_requested();
}

bool planning_split(struct split *split, struct error *error)
{
    const struct control control = {.poll = may_go_on};
    split->splitter = split->plan.method->new_splitter(&split->plan, &control, error);
    if (!split->splitter && error->status == STATUS_STOPPED) {
        split->plan.depth = DEPTH_DEFAULT;
        error_set(error, STATUS_STOPPED, "stopped by %s before the tasks of N=%d were numbered",
                  stop_cause(), split->plan.problem->n);
    }
    return split->splitter;
}

bool planning_split_again(const struct plan *recorded, struct split *split, struct error *error)
{
    *split = (struct split){.plan = *recorded};
    if (!planning_split(split, error))
        return false;
    if (split->plan.tasks == recorded->tasks && split->plan.depth == recorded->depth)
        return true;
    planning_free(split);
    return FAIL(error, STATUS_USAGE,
                "the journal has %" PRIu64 " tasks where its method and depth give %" PRIu64,
                recorded->tasks, split->plan.tasks);
}

void planning_free(struct split *split)
{
    if (split->splitter)
        split->plan.method->free_splitter(split->splitter);
    split->splitter = NULL;
}
