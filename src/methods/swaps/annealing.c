#include "methods/swaps/annealing.h"

#include "methods/swaps/cooling.h"

#include <math.h>
#include <string.h>

/* A sample is the mean of several short runs, so that it is worth a message. */
enum { FEWEST_SAMPLE_SWAPS = 1 << 18 };

enum { LONGEST_DEFAULT_SECONDS = 60, USUAL_SAMPLES_NEEDED = 45 };
static const double USUAL_SWAP_SECONDS = 7e-9;

/* A sample makes its own board, so that it does not depend on those before it. */
static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    (void)settings;
    struct plan *solver = memory_zeroed(1, sizeof *solver);
    return solver ? memcpy(solver, plan, sizeof *plan) : null_for_no_memory(error);
}

static bool sample(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *sample, struct error *error)
{
    (void)task;
    const struct problem *problem = ((const struct plan *)solver)->problem;
    struct pool pool = {0};
    struct conflict conflict;
    struct arrangement board;
    struct pacer pacer = {.control = control};
    struct log_mean runs = {0};
    bool made =
        problem_find_conflict(problem, &conflict) && arrangement_init(&board, &pool, problem);
    for (uint64_t done = 0; made && done < FEWEST_SAMPLE_SWAPS; done += cooling_swaps(board.size))
        log_mean_add(&runs, conflict.exists ? -INFINITY : cooling_run(&board, &seed, &pacer), 1);
    pool_free(pool);
    *sample =
        (struct sample){.log_count = runs.log_unit + log(runs.sums.values / runs.sums.samples)};
    return made ? !pacer.stopped : OUT_OF_MEMORY(error);
}

const struct method annealing_method = {
    .name = "annealing",
    .scale = 1,
    .max_n = ANNEALING_MAX_N,
    .seek = seek_by_number,
    .new_solver = new_solver,
    .free_solver = free,
    .sample = sample,
};

bool annealing_plan(const struct problem *problem, struct plan *plan, struct error *error)
{
    *plan = (struct plan){.problem = problem, .method = &annealing_method, .tasks = 1};
    return problem->n <= ANNEALING_MAX_N ||
           FAIL(error, STATUS_USAGE, "an estimate takes N up to %d, not %d", ANNEALING_MAX_N,
                problem->n);
}

double annealing_seconds_needed(const struct plan *plan, const struct log_mean *samples,
                                double elapsed, int cores)
{
    if (samples->sums.samples > 0) {
        double shortfall = estimator_shortfall(&samples->sums);
        return shortfall > 1 ? shortfall * elapsed : 0;
    }
    int free_rows = plan->problem->n;
    for (struct square queen = {0, -1}; free_rows && problem_next_queen(plan->problem, &queen);)
        free_rows--;
    double swaps = fmax((double)cooling_swaps(free_rows), FEWEST_SAMPLE_SWAPS);
    return fmax(swaps * USUAL_SWAP_SECONDS, elapsed) * ceil((double)USUAL_SAMPLES_NEEDED / cores);
}

double annealing_duration(const struct plan *plan, const struct log_mean *samples, double elapsed,
                          int cores, double limit)
{
    if (limit > 0 && isfinite(limit))
        return limit;
    double needed = annealing_seconds_needed(plan, samples, elapsed, cores);
    return fmax(needed <= fmax(limit, LONGEST_DEFAULT_SECONDS) ? needed : 0,
                DEFAULT_SAMPLING_SECONDS);
}
