#include "commands/solve.h"

#include "base/clock.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

enum { SILENT_SECONDS = 20 };

struct solve_job {
    const struct session *session;
    struct solve *solve;
    struct completion *completion;
    double warn_at;
};

static bool poll(void *context)
{
    struct solve_job *job = context;
    if (clock_now() > job->warn_at) {
        note("no solution found yet; the search may never end if there is none, so consider "
             "--time-limit");
        job->warn_at = INFINITY;
    }
    return !stop_requested();
}

static bool offer(void *context, const char *bytes, uint64_t count, struct error *error)
{
    (void)count;
    (void)error;
    completion_offer(((struct solve_job *)context)->completion, (const void *)bytes);
    return true;
}

static bool keep_pace(void *context, const struct plan *plan)
{
    return completion_keep_pace(((struct solve_job *)context)->completion, plan);
}

static bool search_tree(void *context, struct completion *completion, struct error *error)
{
    struct solve_job *job = context;
    job->completion = completion;
    job->warn_at = INFINITY;
    job->solve->tree = (struct listing){
        .plan = job->solve->plan,
        .any_order = true,
        .limit = 1,
        .journal = job->solve->journal,
        .take = offer,
        .keep_pace = keep_pace,
        .context = job,
    };
    return listing_run(job->session, &job->solve->tree, error);
}

bool solve_run(const struct session *session, struct solve *solve, struct error *error)
{
    struct solve_job job = {session, solve, NULL,
                            isinf(stop_deadline()) ? clock_now() + SILENT_SECONDS : INFINITY};
    struct completion_request request = {
        .problem = solve->plan.problem,
        .seed = solve->seed,
        .tree_only = plan_request_is_specific(&solve->plan),
        .control = &(struct control){.poll = poll, .context = &job},
        .search_tree = search_tree,
        .context = &job,
    };
    if (completion_solve(&request, &solve->result, error))
        return true;
    /* The tree has a message of its own. */
    if (error->status == STATUS_STOPPED && (!job.completion || solve->tree.boards))
        error_set(error, STATUS_STOPPED, "stopped by %s before the board was decided",
                  stop_cause());
    return false;
}

void solve_free(struct solve *solve)
{
    listing_free(&solve->tree);
    free(solve->result.columns);
}
