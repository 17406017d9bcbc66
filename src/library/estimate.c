/* The number of solutions from samples: of annealing, or of the tasks of a method that is named. */
#include "base/clock.h"
#include "library/internal.h"
#include "methods/swaps/annealing.h"

#include <math.h>
#include <stdlib.h>

static const double REFUTING_SHARE = 0.3;

struct sampling {
    struct call call;
    struct plan plan;
    struct log_mean samples;
    double start, limit;
    _Atomic double duration;
};

static void set_duration(struct sampling *run)
{
    run->duration = annealing_duration(&run->plan, &run->samples, clock_now() - run->start,
                                       run->call.options.threads, run->limit);
}

static void take_sample(void *context, double log_count)
{
    struct sampling *run = context;
    log_mean_add(&run->samples, log_count, 1);
    set_duration(run);
}

static bool has_time(void *context)
{
    struct sampling *run = context;
    double share = (clock_now() - run->start) / run->duration;
    run->call.share_done = fmax(run->call.share_done, fmin(share, 1));
    return share < 1;
}

static int ends_refuting(void *context, double share_done)
{
    (void)share_done;
    struct sampling *run = context;
    double seconds = REFUTING_SHARE * fmin(run->duration, DEFAULT_SAMPLING_SECONDS);
    return !call_poll(&run->call) || clock_now() - run->start > seconds;
}

/* No number of samples shows that there is no solution, but a short search may. */
static bool is_refuted(struct sampling *run)
{
    struct call brief = {run->call.problem, DEFAULT_OPTIONS,
                         .control = {.poll = call_poll, .context = &brief}};
    brief.options.progress = ends_refuting;
    brief.options.progress_context = run;
    struct completion_result result;
    bool decided = call_solve(&brief, &result);
    free(result.columns);
    if (!decided && brief.error.status != STATUS_STOPPED)
        run->call.error = brief.error;
    return decided && result.solvability == UNSOLVABLE;
}

nqueens_status nqueens_estimate(const nqueens_problem *problem, const nqueens_options *options,
                                double seconds, nqueens_magnitude *solutions, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(solutions);
    if (!isfinite(seconds) || seconds < 0)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "seconds must be from 0, not %g", seconds);
    struct sampling run = {.start = clock_now(), .limit = seconds};
    struct call *call = &run.call;
    if (!call_begin(call, &problem->problem, options) ||
        !annealing_plan(call->problem, &run.plan, &call->error))
        return status_of(&call->error, error);
    if (!call->options.has_seed)
        call->options.seed = (uint64_t)(run.start * 1e9);
    set_duration(&run);
    struct threads_work work = {.plan = call->options.method ? NULL : &run.plan,
                                .tick = has_time,
                                .take_sample = take_sample,
                                .context = &run};
    struct magnitude mean = {true, -INFINITY, 0};
    if (!is_refuted(&run) && call_poll(call) && threads_run(call, &work))
        mean = log_mean_magnitude(&run.samples, 1);
    if (call_end(call) && !mean.known) {
        double needed = annealing_seconds_needed(&run.plan, &run.samples, clock_now() - run.start,
                                                 call->options.threads);
        return fail_with(NQUEENS_TOO_FEW_SAMPLES, error,
                         "too few samples for a figure: it takes about %s", DURATION_TEXT(needed));
    }
    if (call->error.status == STATUS_OK)
        *solutions = (nqueens_magnitude){mean.log10, mean.log10_error};
    return status_of(&call->error, error);
}
