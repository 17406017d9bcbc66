#include "base/clock.h"
#include "library/internal.h"
#include "methods/choice.h"

#include <sched.h>
#include <unistd.h>

static const double PROGRESS_SECONDS = 0.1;

/* Those that this thread may run on, which its new threads inherit. */
static int usable_processors(void)
{
#ifdef CPU_COUNT_S
    cpu_set_t allowed[8]; /* one holds 1024, and the call fails if the machine can have more */
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0)
        return CPU_COUNT_S(sizeof allowed, allowed);
#endif
    return (int)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

bool call_poll(void *context)
{
    struct call *call = context;
    const struct nqueens_options *options = &call->options;
    if (call->error.status != STATUS_OK)
        return false;
    if (!options->progress || clock_now() < call->next_progress)
        return true;
    bool goes_on = options->progress(options->progress_context, call->share_done) == 0;
    call->next_progress = clock_now() + PROGRESS_SECONDS;
    return goes_on || FAIL(&call->error, STATUS_STOPPED, "cancelled");
}

bool call_begin(struct call *call, const struct problem *problem, const nqueens_options *options)
{
    *call = (struct call){.problem = problem,
                          .options = options ? *options : DEFAULT_OPTIONS,
                          .control = {.poll = call_poll, .context = call}};
    if (!call->options.threads)
        call->options.threads = usable_processors();
    return call_poll(call);
}

bool call_end(struct call *call)
{
    call->share_done = 1;
    call->next_progress = 0;
    return call_poll(call);
}

void *call_split(struct call *call, struct plan_request request, struct plan *plan)
{
    request.problem = call->problem;
    request.depth = DEPTH_DEFAULT;
    request.method = request.fixed_by == TURN_NONE ? call->options.method : NULL;
    if (!plan_choose(&request, plan, &call->error))
        return NULL;
    return plan->method->new_splitter(plan, &call->control, &call->error);
}

void *solver_new(const struct plan *plan, const struct call *call, struct error *error)
{
    const struct solver_settings settings = {
        .kernel = method_kernel(plan->method, instruction_sets_here(), NULL),
        .memory = call->options.memory,
    };
    return plan->method->new_solver(plan, &settings, error);
}
