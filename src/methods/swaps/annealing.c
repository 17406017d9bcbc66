#include "methods/swaps/annealing.h"

#include "base/random.h"
#include "methods/swaps/cooling.h"

#include <math.h>
#include <string.h>

/* A sample is the mean of several short runs, so that it is worth a message. */
enum { FEWEST_SAMPLE_SWAPS = 1 << 18 };

enum { LONGEST_DEFAULT_SECONDS = 60, USUAL_SAMPLES_NEEDED = 45 };
static const double USUAL_SWAP_SECONDS = 7e-9;

struct annealer {
    struct pool pool;
    struct conflict conflict;
    struct arrangement board;
    struct square *first_order; /* so that a sample does not depend on those before it */
};

static void free_solver(void *solver)
{
    pool_free(((struct annealer *)solver)->pool);
    free(solver);
}

static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    (void)settings;
    struct annealer *annealer = memory_zeroed(1, sizeof *annealer);
    if (!annealer)
        return null_for_no_memory(error);
    size_t bytes = (size_t)plan->problem->n * sizeof(struct square);
    annealer->first_order = pool_aligned(&annealer->pool, bytes);
    if (!problem_find_conflict(plan->problem, &annealer->conflict) ||
        !arrangement_init(&annealer->board, &annealer->pool, plan->problem)) {
        free_solver(annealer);
        return null_for_no_memory(error);
    }
    memcpy(annealer->first_order, annealer->board.queens, bytes);
    return annealer;
}

static bool sample(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *sample, struct error *error)
{
    (void)task;
    (void)error;
    const struct annealer *annealer = solver;
    const struct arrangement *board = &annealer->board;
    memcpy(board->queens, annealer->first_order, (size_t)board->size * sizeof *board->queens);
    struct pacer pacer = {.control = control};
    struct log_mean runs = {0};
    for (uint64_t swaps = 0; swaps < FEWEST_SAMPLE_SWAPS; swaps += cooling_swaps(board->size))
        log_mean_add(&runs,
                     annealer->conflict.exists ? -INFINITY : cooling_run(board, &seed, &pacer));
    *sample =
        (struct sample){.log_count = runs.log_unit + log(runs.sums.values / runs.sums.samples)};
    return !pacer.stopped;
}

static void seek(void *splitter, uint64_t number, struct task *task)
{
    (void)splitter;
    (void)number;
    task->size = 0;
}

const struct method annealing_method = {
    .name = "annealing",
    .scale = 1,
    .max_n = ANNEALING_MAX_N,
    .seek = seek,
    .new_solver = new_solver,
    .free_solver = free_solver,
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
