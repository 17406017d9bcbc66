#include "cli/planning.h"

#include "methods/choice.h"
#include "system/stop.h"

#include <inttypes.h>

static struct plan_request request_of(const struct options *options, const struct problem *problem,
                                      bool for_boards)
{
    enum purpose boards = options->command == COMMAND_SOLVE ? PURPOSE_SOLVE : PURPOSE_LIST;
    return (struct plan_request){
        .problem = problem,
        .purpose = for_boards ? boards : PURPOSE_COUNT,
        .method = options->method,
        .depth = options->depth,
        .no_symmetry = options->no_symmetry,
        .kernel = options->kernel,
    };
}

bool planning_choose(const struct options *options, const struct problem *problem, bool for_boards,
                     struct split *split, struct error *error)
{
    struct plan_request request = request_of(options, problem, for_boards);
    *split = (struct split){0};
    return plan_choose(&request, &split->plan, error);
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
    if (!problem_equals(problem, recorded->problem))
        return FAIL(error, STATUS_USAGE,
                    "the journal %s is of another problem: its constraints differ",
                    options->journal);
    if (options->method && options->method != recorded->method)
        return FAIL(error, STATUS_USAGE, "the journal has method %s, not %s; leave out --method",
                    recorded->method->name, options->method->name);
    if (options->no_symmetry && recorded->symmetry)
        return FAIL(error, STATUS_USAGE, "the journal uses symmetry; leave out --no-symmetry");
    struct plan_request request = request_of(options, problem, false);
    return method_accepts(recorded->method, &request, error) &&
           check_depth(options->depth, recorded, error);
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
