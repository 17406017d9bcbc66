#include "commands/estimate.h"

#include "base/clock.h"
#include "base/random.h"
#include "commands/agenda.h"
#include "commands/solve.h"
#include "journal/journal.h"
#include "methods/swaps/annealing.h"
#include "system/stop.h"

#include <math.h>

enum { FEWEST_POSITIONS = 512 };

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

enum stage { SAMPLING_TASKS, SAMPLING_AUDIT, ANNEALING };

struct sampling {
    const struct session *session;
    struct count_estimate *estimate;
    double limit; /* the user's, or 0 */

    enum stage stage;
    double start, seconds;
    double weight; /* of all tasks */
    struct estimator time;
    struct log_mean count, annealed;

    /* The first samples are taken again as an audit would, and only their times compared. */
    double first_seconds[FEWEST_POSITIONS];
    struct estimator slowdown;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct sampling *sampling = context;
    const struct split *split = &sampling->estimate->split;
    struct sample sample = answer->sample;
    double *first =
        answer->position < FEWEST_POSITIONS ? &sampling->first_seconds[answer->position] : NULL;
    if (sampling->stage == ANNEALING)
        log_mean_add(&sampling->annealed, sample.log_count, 1);
    if (sampling->stage == SAMPLING_AUDIT && first && *first > 0)
        estimator_add(&sampling->slowdown, sample.seconds, *first);
    if (sampling->stage != SAMPLING_TASKS)
        return true;
    if (first && !sampling->estimate->samples)
        *first = sample.seconds;
    double weight = tally_weight(&split->plan, split->splitter, answer->answer.task);
    estimator_add(&sampling->time, sample.seconds, weight);
    log_mean_add(&sampling->count, log(sample.count / split->plan.method->scale), weight);
    return true;
}

static bool is_beyond_reach(const struct sampling *sampling)
{
    return sampling->estimate->split.plan.problem->n > LARGEST_PRICED_N &&
           !(estimator_total(&sampling->time, sampling->weight).value < BEYOND_REACH);
}

/* Nobody plans for a count that takes under a second, so a few samples will do for that. */
static bool has_cost(const struct sampling *sampling)
{
    return estimator_shortfall(&sampling->time) <= MOST_SHORTFALL_OF_COST ||
           sampling->weight == 0 ||
           (sampling->time.samples > 3 &&
            estimator_total(&sampling->time, sampling->weight).value < 1);
}

static bool on_tick(void *context, double job_seconds)
{
    (void)job_seconds;
    struct sampling *sampling = context;
    const struct count_estimate *estimate = sampling->estimate;
    double elapsed = clock_now() - sampling->start, seconds = sampling->seconds;
    if (sampling->stage == SAMPLING_AUDIT)
        return elapsed < seconds || sampling->slowdown.samples < 1;
    if (sampling->stage == ANNEALING)
        seconds = annealing_duration(&estimate->split.plan, &sampling->annealed, elapsed,
                                     sampling->session->cluster->ranks, seconds);
    if (seconds > 2 * DEFAULT_SAMPLING_SECONDS)
        progress_count_down(sampling->session->progress, "sampling", elapsed, seconds);
    if (sampling->stage == ANNEALING)
        return elapsed < seconds;
    bool may_wait = sampling->time.samples < SAMPLES_WORTH_WAITING_FOR ||
                    (sampling->limit == 0 && elapsed < LONGEST_DEFAULT_SECONDS);
    return !is_beyond_reach(sampling) && (elapsed < seconds || (may_wait && !has_cost(sampling)));
}

static void begin_stage(struct sampling *sampling, enum stage stage, double seconds)
{
    sampling->stage = stage;
    sampling->start = clock_now();
    sampling->seconds = seconds;
}

/* Samples every task equally often, time allowing: once, or many times if there are few. A sample
 * adds its position to the job's seed, so that is scrambled, or seeds 1 and 2 would share samples.
 */
static bool run_round(struct sampling *sampling, const struct split *split, uint64_t round,
                      struct activity *activity, struct error *error)
{
    uint64_t tasks = split->plan.tasks, seed = sampling->session->seed ^ random_next(&round);
    struct job job = session_job(sampling->session, split, WORK_SAMPLE);
    job.settings.seed = random_next(&seed);
    struct selection selection = {0};
    if (tasks)
        selection = selection_of_spread(tasks, tasks, 1, job.settings.seed);
    if (tasks && sampling->stage != ANNEALING)
        selection.size = selection.length = sampling->stage == SAMPLING_AUDIT
                                                ? FEWEST_POSITIONS
                                                : (FEWEST_POSITIONS + tasks - 1) / tasks * tasks;
    if (sampling->stage == SAMPLING_AUDIT)
        selection.errand = agenda_plain_check(sampling->session, split->plan.method);
    job.selection = &selection;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = sampling;
    struct activity unused = {0};
    activity_free(activity ? activity : &unused);
    bool ran = master_run(sampling->session->cluster, &job, activity ? activity : &unused, error);
    activity_free(&unused);
    selection_free(&selection);
    return ran && (!stop_signal() ||
                   FAIL(error, STATUS_STOPPED, "stopped by %s while sampling", stop_cause()));
}

/* The time that a good interval needs, or 0 if it is good: it narrows with the square root. */
static double seconds_needed(const struct estimator *estimator, double seconds)
{
    struct estimate mean = estimator_total(estimator, 1);
    double width = mean.value > 0 ? 100 * mean.error / mean.value / ESTIMATE_GOOD_PERCENT : 0;
    double factor = fmax(width * width, estimator_shortfall(estimator));
    return factor > 1 ? factor * seconds : 0;
}

/* The tasks' counts matter only if the number of solutions is to come from them. */
static void judge_samples(const struct sampling *sampling, bool with_counts)
{
    struct count_estimate *estimate = sampling->estimate;
    bool is_tiny = estimate->core_seconds.value < 1;
    estimate->seconds_needed = is_tiny ? 0 : seconds_needed(&sampling->time, estimate->seconds);
    if (with_counts && !(is_tiny && estimate->solutions.known))
        estimate->seconds_needed = fmax(estimate->seconds_needed,
                                        seconds_needed(&sampling->count.sums, estimate->seconds));
}

/* Takes round after round while the samples are too few and time is left, but not for longer than
 * the count itself would take. Leaves the estimate without a plan if the count is beyond reach. */
static bool price_count(struct sampling *sampling, struct error *error)
{
    struct count_estimate *estimate = sampling->estimate;
    const struct split *split = &estimate->split;
    double seconds = sampling->limit > 0 ? sampling->limit : DEFAULT_SAMPLING_SECONDS;
    sampling->weight =
        tally_of(&split->plan, split->splitter, parts_of_shard(&WHOLE_PLAN), NULL).weight_left;
    begin_stage(sampling, SAMPLING_TASKS, (1 - AUDIT_SHARE) * seconds);
    do {
        if (!run_round(sampling, split, estimate->samples, &estimate->activity, error))
            return false;
        if (is_beyond_reach(sampling)) {
            planning_free(&estimate->split);
            return true;
        }
        estimate->core_seconds = has_cost(sampling)
                                     ? estimator_total(&sampling->time, sampling->weight)
                                     : (struct estimate){NAN, NAN};
        estimate->solutions = log_mean_magnitude(&sampling->count, sampling->weight);
        estimate->solutions_method = split->plan.method->name;
        estimate->samples = (uint64_t)sampling->time.samples;
        estimate->seconds = clock_now() - sampling->start;
        judge_samples(sampling, true);
    } while (estimate->seconds_needed > 0 &&
             estimate->seconds < 0.9 * fmin(sampling->seconds, estimate->core_seconds.value));

    /* On another host, only the plain checks take longer than the count. A method with one route
     * takes another kernel for every task. */
    begin_stage(sampling, SAMPLING_AUDIT, fmin(AUDIT_SHARE * seconds, estimate->seconds));
    bool ran = run_round(sampling, split, 0, NULL, error);
    double slowdown =
        sampling->slowdown.samples > 0 ? estimator_total(&sampling->slowdown, 1).value : 1;
    estimate->audit_factor =
        1 + (slowdown - 1) / (split->plan.method->has_routes ? TASKS_PER_PLAIN_CHECK : 1);
    return ran;
}

/* No number of samples shows that there is no solution, but a search may. */
static bool try_to_refute(const struct session *session, struct count_estimate *estimate,
                          struct error *error)
{
    struct solve solve = {
        .plan = {estimate->split.plan.problem, PURPOSE_SOLVE, .depth = DEPTH_DEFAULT}};
    stop_set_deadline(clock_now() + BRIEF_SECONDS);
    bool ran =
        solve_run(session, &solve, error) || (error->status == STATUS_STOPPED && !stop_signal());
    stop_set_deadline(INFINITY);
    if (solve.result.solvability == UNSOLVABLE) {
        estimate->solutions = (struct magnitude){true, -INFINITY, 0};
        estimate->solutions_method = "search";
    }
    solve_free(&solve);
    return ran;
}

static bool anneal(struct sampling *sampling, const struct split *split, struct error *error)
{
    struct count_estimate *estimate = sampling->estimate;
    bool alone = !estimate_prices_count(estimate);
    begin_stage(sampling, ANNEALING, alone ? sampling->limit : BRIEF_SECONDS);
    bool ran = run_round(sampling, split, 0, alone ? &estimate->activity : NULL, error);
    estimate->solutions = log_mean_magnitude(&sampling->annealed, 1);
    estimate->solutions_method = annealing_method.name;
    if (alone) {
        estimate->samples = (uint64_t)sampling->annealed.sums.samples;
        estimate->seconds = clock_now() - sampling->start;
        estimate->seconds_needed = annealing_seconds_needed(
            &split->plan, &sampling->annealed, estimate->seconds, estimate->activity.ranks);
    }
    return ran;
}

bool estimate_run(const struct session *session, const struct plan_request *request,
                  bool solutions_only, double limit, struct count_estimate *estimate,
                  struct error *error)
{
    const struct problem *problem = request->problem;
    int largest_n = problem_is_constrained(problem) ? PROBLEM_MAX_CONSTRAINED_N : LARGEST_PRICED_N;
    *estimate = (struct count_estimate){0};
    struct sampling sampling = {session, estimate, .limit = limit};
    struct split annealing = {0};
    cluster_warn_if_crowded(session->cluster);
    bool ok = annealing_plan(problem, &annealing.plan, error);
    if (ok && !solutions_only && (problem->n <= largest_n || plan_request_is_specific(request)))
        ok = planning_choose(request, &estimate->split, error) &&
             planning_split(&estimate->split, error) && price_count(&sampling, error);
    if (!estimate_prices_count(estimate))
        *estimate =
            (struct count_estimate){annealing, estimate->activity, .core_seconds = {NAN, NAN}};
    if (ok && !estimate->solutions.known) {
        ok = try_to_refute(session, estimate, error) &&
             (estimate->solutions.known || anneal(&sampling, &annealing, error));
        if (estimate_prices_count(estimate))
            judge_samples(&sampling, !estimate->solutions.known);
    }
    progress_pause(session->progress);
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
                                  estimate->core_seconds.value, wall);
}
