/* Times what no command shows of the colours method's tasks, and prints one number.
 *   longest N SECONDS     the seconds of the longest task that a search of samples finds
 *   self-check N SECONDS  the share of random tasks' time that goes into the plain search
 *   scatter N SECONDS     how far random tasks' times stray from their weights, as a share
 *   mirrored N SECONDS    the time of that route over the usual one's, on the same samples
 *   plain N SECONDS       the same for the plain route on the portable kernel */
#include "base/clock.h"
#include "base/macros.h"
#include "base/random.h"
#include "methods/colours/recount.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWS_FOR_A_CANDIDATE = 4, FINALISTS = 4 };

static const struct method *const method = &colours_method;

struct trial {
    struct plan plan;
    void *splitter, *solver;
    uint64_t seed;
    struct error error;
};

static double recount_seconds;

bool __real_recount_placements(const struct colours_board *board, struct claim claim,
                               struct pacer *pacer, struct error *error);
bool __wrap_recount_placements(const struct colours_board *board, struct claim claim,
                               struct pacer *pacer, struct error *error);

bool __wrap_recount_placements(const struct colours_board *board, struct claim claim,
                               struct pacer *pacer, struct error *error)
{
    double start = clock_now();
    bool agrees = __real_recount_placements(board, claim, pacer, error);
    recount_seconds += clock_now() - start;
    return agrees;
}

static void require(bool ok, const struct trial *trial)
{
    if (ok)
        return;
    fprintf(stderr, "colours_tasks: %s\n", trial->error.message);
    exit(EXIT_FAILURE);
}

static double real_seconds(struct trial *trial, uint64_t number)
{
    struct task task;
    method->seek(trial->splitter, number, &task);
    double start = clock_now();
    require(method->count(trial->solver, &task, NULL, &(struct task_result){0}, &trial->error),
            trial);
    return clock_now() - start;
}

static double self_check_share(struct trial *trial, double seconds)
{
    double sum = 0;
    while (sum <= seconds)
        sum += real_seconds(trial, random_below(&trial->seed, trial->plan.tasks));
    return recount_seconds / sum;
}

/* The relative standard deviation of time over weight, with each task counted by its weight. */
static double scatter(struct trial *trial, double seconds)
{
    double times = 0, weights = 0, squares = 0;
    while (times <= seconds) {
        uint64_t number = random_below(&trial->seed, trial->plan.tasks);
        double time = real_seconds(trial, number), weight = method->weight(trial->splitter, number);
        times += time;
        weights += weight;
        squares += time * time / weight;
    }
    return sqrt(fmax(0, squares * weights / (times * times) - 1));
}

/* The mean of as many samples as fit, and of one at least. */
static double sampled_seconds(struct trial *trial, uint64_t number, double seconds)
{
    struct task task;
    method->seek(trial->splitter, number, &task);
    double end = clock_now() + seconds, sum = 0, samples = 0;
    do {
        struct sample sample;
        require(method->sample(trial->solver, &task, NULL, random_next(&trial->seed), &sample,
                               &trial->error),
                trial);
        sum += sample.seconds;
        samples++;
    } while (clock_now() < end);
    return sum / samples;
}

static uint64_t heavy_task(struct trial *trial)
{
    uint64_t heaviest = random_below(&trial->seed, trial->plan.tasks);
    for (int i = 1; i < DRAWS_FOR_A_CANDIDATE; i++) {
        uint64_t other = random_below(&trial->seed, trial->plan.tasks);
        if (method->weight(trial->splitter, other) > method->weight(trial->splitter, heaviest))
            heaviest = other;
    }
    return heaviest;
}

/* The largest of many samples is mostly luck, so the finalists are sampled afresh. */
static double longest_task(struct trial *trial, double seconds)
{
    uint64_t finalists[FINALISTS] = {0};
    double times[FINALISTS] = {0}, longest = 0;
    for (double end = clock_now() + seconds * 2 / 3; clock_now() < end;) {
        size_t weakest = 0;
        for (size_t i = 1; i < FINALISTS; i++)
            weakest = times[i] < times[weakest] ? i : weakest;
        uint64_t number = heavy_task(trial);
        double time = sampled_seconds(trial, number, 0);
        if (time > times[weakest]) {
            times[weakest] = time;
            finalists[weakest] = number;
        }
    }
    for (size_t i = 0; i < FINALISTS; i++) {
        double time = sampled_seconds(trial, finalists[i], seconds / 3 / FINALISTS);
        longest = MAX(longest, time);
    }
    return longest;
}

static double cost_of_route(struct trial *trial, double seconds, enum route route)
{
    enum instruction_set fastest = method_kernel(method, instruction_sets_here(), NULL);
    struct solver_settings usual = {fastest, DEFAULT_MEMORY, ROUTE_USUAL};
    struct solver_settings other = {route == ROUTE_PLAIN ? SIMD_PORTABLE : fastest, DEFAULT_MEMORY,
                                    route};
    void *solvers[] = {method->new_solver(&trial->plan, &usual, &trial->error),
                       method->new_solver(&trial->plan, &other, &trial->error)};
    require(solvers[0] && solvers[1], trial);
    double sums[2] = {0};
    for (double end = clock_now() + seconds; clock_now() < end;) {
        struct task task;
        method->seek(trial->splitter, random_below(&trial->seed, trial->plan.tasks), &task);
        uint64_t seed = random_next(&trial->seed);
        for (int side = 0; side < 2; side++) {
            struct sample sample;
            require(method->sample(solvers[side], &task, NULL, seed, &sample, &trial->error),
                    trial);
            sums[side] += sample.seconds;
        }
    }
    method->free_solver(solvers[0]);
    method->free_solver(solvers[1]);
    return sums[1] / sums[0];
}

static double mirrored(struct trial *trial, double seconds)
{
    return cost_of_route(trial, seconds, ROUTE_MIRRORED);
}

static double plain(struct trial *trial, double seconds)
{
    return cost_of_route(trial, seconds, ROUTE_PLAIN);
}

static const struct {
    const char *name;
    double (*measure)(struct trial *trial, double seconds);
} figures[] = {{"longest", longest_task},
               {"self-check", self_check_share},
               {"scatter", scatter},
               {"mirrored", mirrored},
               {"plain", plain}};

int main(int argc, char **argv)
{
    long n = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    size_t figure = 0;
    while (n && figure < LENGTH_OF(figures) && strcmp(argv[1], figures[figure].name) != 0)
        figure++;
    if (n < 1 || n > method->max_n || figure == LENGTH_OF(figures)) {
        fputs("usage: colours_tasks longest|self-check|scatter|mirrored|plain N SECONDS\n", stderr);
        return STATUS_USAGE;
    }
    struct problem problem = {.n = (int)n};
    struct trial trial = {.plan = {&problem, method, true, .depth = DEPTH_DEFAULT}, .seed = 1};
    struct solver_settings settings = {
        .kernel = method_kernel(method, instruction_sets_here(), "avx2"),
        .memory = DEFAULT_MEMORY,
    };
    trial.splitter = method->new_splitter(&trial.plan, NULL, &trial.error);
    trial.solver = method->new_solver(&trial.plan, &settings, &trial.error);
    require(trial.splitter && trial.solver, &trial);
    printf("%g\n", figures[figure].measure(&trial, strtod(argv[3], NULL)));
    method->free_solver(trial.solver);
    method->free_splitter(trial.splitter);
    return STATUS_OK;
}
