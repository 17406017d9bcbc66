#include "commands/estimate.h"

#include "base/clock.h"
#include "base/random.h"
#include "commands/agenda.h"
#include "commands/solve.h"
#include "journal/journal.h"
#include "methods/swaps/annealing.h"
#include "system/stop.h"

#include <math.h>

enum { FEWEST_SAMPLES = 4, FEWEST_POSITIONS = 512 };

/* Task times are less skewed than counts, and get a figure from a third of the samples. Sampling
 * goes on for it until it has a few dozen or, without a limit, for some more seconds. */
enum { MOST_SHORTFALL_OF_COST = 3, SAMPLES_WORTH_WAITING_FOR = 32, LONGEST_DEFAULT_SECONDS = 15 };

/* Past this size a count may take so many core-seconds, 300,000 years, that it gets no price. */
enum { LARGEST_PRICED_N = 32 };
static const double BEYOND_REACH = 1e13;

/* The part of the time that goes into pricing an audit. */
static const double AUDIT_SHARE = 0.1;

/* For each other way to the number of solutions, where the tasks have told too little. */
static const double BRIEF_SECONDS = 0.5;

struct sampling_run {
    const struct session *session;
    const struct split *split;
    double start, seconds, longest; /* the last applies while the cost has no figure */
    double weight;                  /* of all tasks */
    struct estimator time, count;

    /* The first samples are taken again as an audit would, and only their times compared. */
    bool is_audit, is_first_round;
    struct errand errand;
    double first_seconds[FEWEST_POSITIONS];
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct sampling_run *sampling = context;
    const struct split *split = sampling->split;
    double *first =
        answer->position < FEWEST_POSITIONS ? &sampling->first_seconds[answer->position] : NULL;
    if (sampling->is_audit) {
        if (first && *first > 0)
            estimator_add(&sampling->time, answer->sample.seconds, *first);
        return true;
    }
    if (first && sampling->is_first_round)
        *first = answer->sample.seconds;
    double weight = tally_weight(&split->plan, split->splitter, answer->answer.task);
    estimator_add(&sampling->time, answer->sample.seconds, weight);
    estimator_add(&sampling->count, answer->sample.count / split->plan.method->scale, weight);
    return true;
}

static bool is_beyond_reach(const struct sampling_run *sampling)
{
    return sampling->split->plan.problem->n > LARGEST_PRICED_N &&
           !(estimator_total(&sampling->time, sampling->weight).value < BEYOND_REACH);
}

/* Nobody plans for a count that takes under a second, so any samples will do for that. */
static bool has_cost(const struct sampling_run *sampling)
{
    return estimator_shortfall(&sampling->time) <= MOST_SHORTFALL_OF_COST ||
           estimator_total(&sampling->time, sampling->weight).value < 1;
}

static bool was_not_stopped(struct error *error)
{
    return !stop_signal() ||
           FAIL(error, STATUS_STOPPED, "stopped by %s while sampling", stop_cause());
}

static bool on_tick(void *context, double job_seconds)
{
    (void)job_seconds;
    struct sampling_run *sampling = context;
    double elapsed = clock_now() - sampling->start;
    if (sampling->is_audit)
        return elapsed < sampling->seconds || sampling->time.samples < 1;
    if (sampling->seconds > 2 * DEFAULT_SAMPLING_SECONDS)
        session_count_down(sampling->session, "sampling", elapsed, sampling->seconds);
    bool lacks_cost = !has_cost(sampling) && (elapsed < sampling->longest ||
                                              sampling->time.samples < SAMPLES_WORTH_WAITING_FOR);
    return !is_beyond_reach(sampling) &&
           (elapsed < sampling->seconds || sampling->time.samples < FEWEST_SAMPLES || lacks_cost);
}

/* Samples every task equally often, time allowing: once, or many times if there are few. */
static bool sample_round(struct sampling_run *sampling, uint64_t seed, struct activity *activity,
                         struct error *error)
{
    uint64_t tasks = sampling->split->plan.tasks;
    struct selection selection = {0};
    if (tasks) {
        selection = selection_of_spread(tasks, tasks, 1, seed);
        selection.size = selection.length =
            sampling->is_audit ? FEWEST_POSITIONS : (FEWEST_POSITIONS + tasks - 1) / tasks * tasks;
    }
    selection.errand = sampling->errand;
    struct job job = session_job(sampling->session, sampling->split, WORK_SAMPLE);
    job.settings.seed = seed;
    job.selection = &selection;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = sampling;
    activity_free(activity);
    bool ran = master_run(sampling->session->cluster, &job, activity, error);
    selection_free(&selection);
    return ran;
}

/* How many times as many samples a good interval needs: it narrows with their square root. */
static double shortfall(const struct estimator *estimator)
{
    struct estimate mean = estimator_total(estimator, 1);
    double width = mean.value > 0 ? 100 * mean.error / mean.value / ESTIMATE_GOOD_PERCENT : 0;
    return fmax(width * width, estimator_shortfall(estimator));
}

static void scale_up(const struct sampling_run *sampling, struct count_estimate *estimate)
{
    struct estimate cost = estimator_total(&sampling->time, sampling->weight);
    estimate->core_seconds = has_cost(sampling) ? cost : (struct estimate){NAN, NAN};
    estimate->solutions = estimator_magnitude(&sampling->count, sampling->weight);
    estimate->samples = (uint64_t)sampling->time.samples;
    estimate->seconds = clock_now() - sampling->start;
    double for_cost = cost.value < 1 ? 0 : shortfall(&sampling->time);
    double for_count =
        cost.value < 1 && estimate->solutions.known ? 0 : shortfall(&sampling->count);
    double factor = fmax(for_cost, for_count);
    estimate->seconds_for_cost = for_cost > 1 ? for_cost * estimate->seconds : 0;
    estimate->seconds_needed = factor > 1 ? factor * estimate->seconds : 0;
}

/* Takes round after round while the samples are too few and time is left, but not for longer than
 * the count itself would take. */
static bool sample(struct sampling_run *sampling, struct count_estimate *estimate,
                   struct error *error)
{
    const struct split *split = sampling->split;
    sampling->weight =
        tally_of(&split->plan, split->splitter, parts_of_shard(&WHOLE_PLAN), NULL).weight_left;
    sampling->start = clock_now();
    sampling->is_first_round = true;
    uint64_t seeds = sampling->session->seed;
    do {
        if (!sample_round(sampling, random_next(&seeds), &estimate->activity, error) ||
            !was_not_stopped(error))
            return false;
        scale_up(sampling, estimate);
        sampling->is_first_round = false;
    } while (estimate->seconds_needed > 0 && !is_beyond_reach(sampling) &&
             estimate->seconds < 0.9 * fmin(sampling->seconds, estimate->core_seconds.value));
    return true;
}

/* On another host, only the plain checks take longer than the count. A method with one route takes
 * another kernel for every task. */
static bool price_audit(struct sampling_run *sampling, double seconds,
                        struct count_estimate *estimate, struct error *error)
{
    const struct method *method = sampling->split->plan.method;
    struct sampling_run again = *sampling;
    again.errand = agenda_plain_check(sampling->session, method);
    again.is_audit = true;
    again.time = (struct estimator){0};
    again.start = clock_now();
    again.seconds = fmin(seconds, estimate->seconds);
    struct activity activity = {0};
    bool ran =
        sample_round(&again, random_next(&(uint64_t){again.session->seed}), &activity, error);
    activity_free(&activity);
    double slowdown = again.time.samples > 0 ? estimator_total(&again.time, 1).value : 1;
    estimate->audit_factor = 1 + (slowdown - 1) / (method->has_routes ? TASKS_PER_PLAIN_CHECK : 1);
    return ran && was_not_stopped(error);
}

struct annealing_run {
    const struct session *session;
    double limit;
    bool is_brief; /* it ends with the first figure */
    struct split split;
    struct log_mean samples;
};

static bool on_annealed(void *context, const struct job_answer *answer)
{
    log_mean_add(&((struct annealing_run *)context)->samples, answer->sample.log_count);
    return true;
}

static bool on_annealing_tick(void *context, double seconds)
{
    struct annealing_run *run = context;
    double duration = annealing_duration(&run->split.plan, &run->samples, seconds,
                                         run->session->cluster->ranks, run->limit);
    if (duration > DEFAULT_SAMPLING_SECONDS)
        session_count_down(run->session, "sampling", seconds, duration);
    return seconds < duration && !(run->is_brief && log_mean_magnitude(&run->samples).known);
}

static bool anneal(struct annealing_run *run, const struct problem *problem,
                   struct activity *activity, struct error *error)
{
    if (!annealing_plan(problem, &run->split.plan, error))
        return false;
    struct selection selection = selection_of_spread(1, 1, 1, 0);
    struct job job = session_job(run->session, &run->split, WORK_SAMPLE);
    /* A sample adds its number to the seed, and neighbouring seeds must not share samples. */
    job.settings.seed = random_next(&(uint64_t){run->session->seed});
    job.selection = &selection;
    job.on_answer = on_annealed;
    job.on_tick = on_annealing_tick;
    job.context = run;
    bool ran = master_run(run->session->cluster, &job, activity, error);
    session_pause(run->session);
    selection_free(&selection);
    return ran && was_not_stopped(error);
}

/* No number of samples shows that there is no solution, but a search may. */
static bool try_to_refute(const struct session *session, const struct problem *problem,
                          struct count_estimate *estimate, struct error *error)
{
    struct solve solve = {.plan = {problem, PURPOSE_SOLVE, .depth = DEPTH_DEFAULT}};
    stop_set_deadline(clock_now() + BRIEF_SECONDS);
    bool ran = solve_run(session, &solve, error) || error->status == STATUS_STOPPED;
    stop_set_deadline(INFINITY);
    if (solve.result.solvability == UNSOLVABLE) {
        estimate->solutions = (struct magnitude){true, -INFINITY, 0};
        estimate->solutions_method = "search";
    }
    solve_free(&solve);
    return ran && was_not_stopped(error);
}

/* For the number of solutions where the tasks have given none, or were not sampled. */
static bool try_other_ways(const struct session *session, const struct problem *problem,
                           double limit, struct count_estimate *estimate, struct error *error)
{
    bool alone = !estimate_prices_count(estimate);
    double start = clock_now();
    if (!try_to_refute(session, problem, estimate, error))
        return false;
    struct annealing_run run = {session, alone || limit <= 0 ? limit : BRIEF_SECONDS,
                                .is_brief = !alone};
    struct activity activity = {0};
    bool ran = estimate->solutions.known ||
               anneal(&run, problem, alone ? &estimate->activity : &activity, error);
    activity_free(&activity);
    if (ran && !estimate->solutions.known) {
        estimate->solutions = log_mean_magnitude(&run.samples);
        estimate->solutions_method = annealing_method.name;
    }
    if (ran && alone) {
        estimate->samples = (uint64_t)run.samples.sums.samples;
        estimate->seconds = clock_now() - start;
        estimate->seconds_needed = annealing_seconds_needed(
            &estimate->split.plan, &run.samples, estimate->seconds, session->cluster->ranks);
    }
    if (estimate->solutions.known)
        estimate->seconds_needed = estimate->seconds_for_cost;
    return ran;
}

/* Leaves the estimate empty if the count is beyond reach. */
static bool price_count(const struct session *session, const struct plan_request *request,
                        double limit, struct count_estimate *estimate, struct error *error)
{
    if (!planning_choose(request, &estimate->split, error) ||
        !planning_split(&estimate->split, error))
        return false;
    double seconds = limit > 0 ? limit : DEFAULT_SAMPLING_SECONDS;
    struct sampling_run sampling = {
        session, &estimate->split, .seconds = (1 - AUDIT_SHARE) * seconds,
        .longest = (1 - AUDIT_SHARE) * (limit > 0 ? limit : LONGEST_DEFAULT_SECONDS)};
    bool ok = sample(&sampling, estimate, error);
    session_pause(session);
    estimate->solutions_method = estimate->split.plan.method->name;
    if (!ok || !is_beyond_reach(&sampling))
        return ok && price_audit(&sampling, AUDIT_SHARE * seconds, estimate, error);
    estimate_free(estimate);
    *estimate = (struct count_estimate){0};
    return true;
}

bool estimate_run(const struct session *session, const struct plan_request *request,
                  bool solutions_only, double limit, struct count_estimate *estimate,
                  struct error *error)
{
    const struct problem *problem = request->problem;
    int largest_n = problem_is_constrained(problem) ? PROBLEM_MAX_CONSTRAINED_N : LARGEST_PRICED_N;
    *estimate = (struct count_estimate){0};
    cluster_warn_if_crowded(session->cluster);
    if (!solutions_only && (problem->n <= largest_n || plan_request_is_specific(request)) &&
        !price_count(session, request, limit, estimate, error))
        return false;
    if (!estimate_prices_count(estimate)) {
        estimate->core_seconds = (struct estimate){NAN, NAN};
        if (!annealing_plan(problem, &estimate->split.plan, error))
            return false;
    }
    bool ok = estimate->solutions.known || try_other_ways(session, problem, limit, estimate, error);
    for (int rank = 0; rank < estimate->activity.ranks; rank++)
        estimate->memory = MAX(estimate->memory, estimate->activity.rank_info[rank].peak_memory);
    return ok;
}

bool estimate_prices_count(const struct count_estimate *estimate)
{
    return estimate->split.splitter;
}

void estimate_free(struct count_estimate *estimate)
{
    activity_free(&estimate->activity);
    planning_free(&estimate->split);
}

struct estimate estimate_wall_seconds(const struct count_estimate *estimate, int cores)
{
    /* Cores beyond the number of tasks have nothing to do. */
    double useful = fmax(1, fmin(cores, (double)estimate->split.plan.tasks));
    return (struct estimate){estimate->core_seconds.value / useful,
                             estimate->core_seconds.error / useful};
}

double estimate_journal_bytes(const struct count_estimate *estimate, int cores)
{
    const struct plan *plan = &estimate->split.plan;
    if (!isfinite(estimate->core_seconds.value))
        return NAN;
    double solutions = estimate->solutions.known ? pow(10, estimate->solutions.log10) : 1;
    /* A job writes its clock all the time, but nobody would wait years on too few cores. */
    double wall = fmin(estimate_wall_seconds(estimate, cores).value, 30 * 24 * 3600);
    return journal_expected_bytes(plan->tasks, solutions * plan->method->scale,
                                  estimate->core_seconds.value, wall, LONGEST_SAVE_INTERVAL);
}
