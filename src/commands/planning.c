#include "commands/planning.h"

#include "journal/folders.h"
#include "journal/header.h"
#include "methods/choice.h"
#include "system/names.h"
#include "system/stop.h"

#include <inttypes.h>

bool planning_choose(const struct plan_request *request, struct split *split, struct error *error)
{
    *split = (struct split){0};
    return plan_choose(request, &split->plan, error);
}

/* A method may raise or lower the depth that is asked for, so only splitting shows what it comes
 * to.
 */
static bool check_depth(int depth, const struct plan *recorded, struct error *error)
{
    if (depth == DEPTH_DEFAULT || depth == recorded->depth)
        return true;
    struct split trial = {.plan = *recorded};
    trial.plan.depth = depth;
    if (!planning_split(&trial, error) && error->status == STATUS_STOPPED)
        return false;
    bool same = trial.splitter && trial.plan.depth == recorded->depth;
    planning_free(&trial);
    return same || FAIL(error, STATUS_USAGE, "the journal has depth %d, not %d; leave out -k",
                        recorded->depth, depth);
}

bool planning_resume(const struct plan_request *request, const char *journal,
                     const struct plan *recorded, struct split *split, struct error *error)
{
    *split = (struct split){.plan = *recorded};
    if (request->problem->n != recorded->problem->n)
        return FAIL(error, STATUS_USAGE, "the journal %s is of another problem: N=%d, not N=%d",
                    journal, recorded->problem->n, request->problem->n);
    if (!problem_equals(request->problem, recorded->problem))
        return FAIL(error, STATUS_USAGE,
                    "the journal %s is of another problem: its constraints differ", journal);
    if (request->method && request->method != recorded->method)
        return FAIL(error, STATUS_USAGE, "the journal has method %s, not %s; leave out --method",
                    recorded->method->name, request->method->name);
    if (request->no_symmetry && recorded->symmetry)
        return FAIL(error, STATUS_USAGE, "the journal uses symmetry; leave out --no-symmetry");
    if (request->purpose != PURPOSE_COUNT && recorded->symmetry)
        return FAIL(error, STATUS_USAGE,
                    "the journal %s is of a count that uses symmetry, so it cannot give a board",
                    journal);
    if (!method_accepts(recorded->method, request, error))
        return false;
    if (check_depth(request->depth, recorded, error))
        return true;
    split->plan.depth = DEPTH_DEFAULT;
    return false;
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

/* A file can state any plan, and a splitter trusts that its method takes it. */
static bool check_possible(const struct plan *recorded, struct error *error)
{
    const struct method *method = recorded->method;
    struct plan_request request = {
        .problem = recorded->problem,
        .method = method,
        .depth = DEPTH_DEFAULT,
        .no_symmetry = !recorded->symmetry && method->symmetry == SYMMETRY_OPTIONAL,
        .fixed_by = method->fixed_by,
    };
    struct plan chosen;
    return (plan_choose(&request, &chosen, error) && chosen.symmetry == recorded->symmetry &&
            recorded->depth >= 0) ||
           FAIL(error, STATUS_USAGE, "the recorded plan is not one that the %s method takes",
                method->name);
}

bool planning_split_again(const struct plan *recorded, struct split *split, struct error *error)
{
    *split = (struct split){.plan = *recorded};
    if (!check_possible(recorded, error) || !planning_split(split, error))
        return false;
    if (split->plan.tasks == recorded->tasks && split->plan.depth == recorded->depth)
        return true;
    planning_free(split);
    return FAIL(error, STATUS_USAGE,
                "the recorded plan has depth %d and %" PRIu64
                " tasks, where its method gives depth %d and %" PRIu64,
                recorded->depth, recorded->tasks, split->plan.depth, split->plan.tasks);
}

/* False if the request does not allow the neighbour's plan. */
static bool take_plan(const struct plan_request *request, const struct journal_folder *neighbour,
                      struct plan *plan)
{
    struct plan theirs;
    struct problem problem;
    struct error error;
    bool allowed =
        header_read_plan(neighbour->spelled_plan, neighbour->path, &theirs, &problem, &error) &&
        planning_resume(request, neighbour->path, &theirs, &(struct split){0}, &error);
    if (allowed) {
        *plan = theirs;
        plan->problem = request->problem;
    }
    problem_free(&problem);
    return allowed;
}

/* A shard of the same number of shards comes first. NULL if none will do. */
static const struct journal_folder *take_any_plan(const struct plan_request *request,
                                                  const struct journal_folders *neighbours,
                                                  struct shard shard, struct plan *plan)
{
    struct names tried = {0};
    const struct journal_folder *taken = NULL;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; !taken && i < neighbours->count; i++) {
            const struct journal_folder *neighbour = &neighbours->at[i];
            uint32_t known = tried.count;
            if ((pass ? neighbour->shard.of > 1 : neighbour->shard.of == shard.of) &&
                names_number(&tried, neighbour->spelled_plan) == known &&
                take_plan(request, neighbour, plan))
                taken = neighbour;
        }
    names_free(&tried);
    return taken;
}

static bool follow_neighbour(const char *neighbour, const struct plan *theirs, struct split *split,
                             struct error *error)
{
    const struct plan *own = &split->plan;
    if (own->method == theirs->method && own->symmetry == theirs->symmetry) {
        if (!planning_split(split, error))
            return false;
        if (own->depth == theirs->depth)
            return true;
        planning_free(split);
    }
    note("this shard takes method %s and depth %d from %s, so that they can be merged",
         theirs->method->name, theirs->depth, neighbour);
    return planning_split_again(theirs, split, error);
}

bool planning_split_new_journal(const struct plan_request *request, const char *journal,
                                struct shard shard, struct split *split, struct error *error)
{
    if (!planning_choose(request, split, error))
        return false;
    struct journal_folders neighbours = {0};
    if (shard.of > 1)
        folders_add_neighbours(&neighbours, journal, request->problem);
    struct plan theirs;
    const struct journal_folder *neighbour = take_any_plan(request, &neighbours, shard, &theirs);
    bool ok = neighbour ? follow_neighbour(neighbour->path, &theirs, split, error)
                        : planning_split(split, error);
    folders_free(&neighbours);
    return ok;
}

void planning_free(struct split *split)
{
    if (split->splitter)
        split->plan.method->free_splitter(split->splitter);
    split->splitter = NULL;
}
