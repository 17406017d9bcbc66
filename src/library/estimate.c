/* The number of solutions from samples: of annealing, or of the tasks of a method that is named. */
#include "base/clock.h"
#include "base/memory.h"
#include "library/threads.h"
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
    log_mean_add(&run->samples, log_count);
    set_duration(run);
}

static bool has_time(void *context, const struct plan *plan)
{
    (void)plan;
    struct sampling *run = context;
    double share = (clock_now() - run->start) / run->duration;
    run->call.share_done = fmax(run->call.share_done, fmin(share, 1));
    return share < 1;
}

static int ends_refuting(void *context, double share_done)
{
    struct sampling *run = context;
    return !call_poll(&run->call) ||
           (share_done < 1 && clock_now() - run->start >
                                  REFUTING_SHARE * fmin(run->duration, DEFAULT_SAMPLING_SECONDS));
}

/* No number of samples shows that there is no solution, but a short search may. */
static nqueens_status try_to_solve(struct sampling *run, const nqueens_problem *problem,
                                   nqueens_error *error)
{
    struct nqueens_options briefly = options_or_defaults(NULL);
    briefly.progress = ends_refuting;
    briefly.progress_context = run;
    int *columns = memory_zeroed((size_t)problem->problem.n, sizeof *columns);
    nqueens_status status = columns ? nqueens_solve(problem, &briefly, columns, error)
                                    : fail_with(NQUEENS_OUT_OF_MEMORY, error, "out of memory");
    free(columns);
    return status == NQUEENS_CANCELLED ? NQUEENS_OK : status;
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
    if (!call_begin(call, options) || !annealing_plan(&problem->problem, &run.plan, &call->error))
        return status_of(false, &call->error, error);
    set_duration(&run);
    nqueens_status found = try_to_solve(&run, problem, error);
    if (found != NQUEENS_OK && found != NQUEENS_NO_SOLUTION)
        return found;

    struct threads_work work = {
        .request = {.problem = &problem->problem},
        .plan = call->options.method ? NULL : &run.plan,
        .tick = has_time,
        .take_sample = take_sample,
        .context = &run,
        .seed = call->options.has_seed ? call->options.seed : (uint64_t)(run.start * 1e9),
    };
    if (!(found == NQUEENS_NO_SOLUTION || threads_run(call, &work)) || !call_end(call))
        return status_of(false, &call->error, error);
    struct magnitude mean = found == NQUEENS_NO_SOLUTION ? (struct magnitude){true, -INFINITY, 0}
                                                         : log_mean_magnitude(&run.samples);
    if (!mean.known)
        return fail_with(
            NQUEENS_TOO_FEW_SAMPLES, error, "too few samples for a figure: it takes about %s",
            DURATION_TEXT(annealing_seconds_needed(&run.plan, &run.samples, clock_now() - run.start,
                                                   call->options.threads)));
    *solutions = (nqueens_magnitude){mean.log10, mean.log10_error};
    return NQUEENS_OK;
}
