#include "commands/estimate.h"

#include "base/clock.h"
#include "base/random.h"
#include "commands/recording.h"
#include "system/stop.h"

#include <math.h>

enum { FEWEST_SAMPLES = 4, FEWEST_POSITIONS = 512 };

/* Task times are skewed, so with fewer samples the interval itself is not to be trusted. */
enum { FEWEST_TRUSTED_SAMPLES = 30 };

/* The part of the time that goes into pricing an audit. */
static const double AUDIT_SHARE = 0.1;

struct sampling_run {
    const struct session *session;
    const struct split *split;
    double start, seconds;
    struct estimator time, count;

    /* The first samples are taken again as an audit would, and only their times compared. */
    bool is_audit, is_first_round;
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

static bool on_tick(void *context, double job_seconds)
{
    (void)job_seconds;
    struct sampling_run *sampling = context;
    double elapsed = clock_now() - sampling->start;
    if (sampling->is_audit)
        return elapsed < sampling->seconds || sampling->time.samples < 1;
    if (sampling->seconds > 2 * DEFAULT_SAMPLING_SECONDS)
        session_count_down(sampling->session, "sampling", elapsed, sampling->seconds);
    return elapsed < sampling->seconds || sampling->time.samples < FEWEST_SAMPLES;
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
    struct job job = session_job(sampling->session, sampling->split, WORK_SAMPLE);
    job.settings.seed = seed;
    job.settings.audit = sampling->is_audit;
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
static double shortfall(struct estimate estimate)
{
    return estimate.value > 0
               ? pow(100 * estimate.error / estimate.value / ESTIMATE_GOOD_PERCENT, 2)
               : 0;
}

static void scale_up(const struct sampling_run *sampling, double weight,
                     struct count_estimate *estimate)
{
    estimate->core_seconds = estimator_total(&sampling->time, weight);
    estimate->solutions = estimator_total(&sampling->count, weight);
    estimate->samples = (uint64_t)sampling->time.samples;
    estimate->seconds = clock_now() - sampling->start;
    double factor = fmax(fmax(shortfall(estimate->core_seconds), shortfall(estimate->solutions)),
                         FEWEST_TRUSTED_SAMPLES / fmax(sampling->time.samples, 1));
    /* Nobody plans for a count that takes under a second. */
    bool enough = factor <= 1 || estimate->core_seconds.value < 1;
    estimate->seconds_needed = enough ? 0 : factor * estimate->seconds;
}

/* Takes round after round while the samples are too few and time is left, but not for longer than
 * the count itself would take. */
static bool sample(struct sampling_run *sampling, struct count_estimate *estimate,
                   struct error *error)
{
    const struct split *split = sampling->split;
    double weight = tally_of(&split->plan, split->splitter, WHOLE_PLAN, NULL).weight_left;
    uint64_t seed = sampling->session->seed, seeds = seed;
    sampling->start = clock_now();
    sampling->is_first_round = true;
    do {
        if (!sample_round(sampling, seed, &estimate->activity, error))
            return false;
        if (stop_signal())
            return FAIL(error, STATUS_STOPPED, "stopped by %s while sampling", stop_cause());
        scale_up(sampling, weight, estimate);
        if (!isfinite(estimate->core_seconds.value) || !isfinite(estimate->solutions.value))
            return FAIL(error, STATUS_USAGE,
                        "this count is beyond estimating: its search passes 10^308 steps");
        seed = random_next(&seeds);
        sampling->is_first_round = false;
    } while (estimate->seconds_needed > 0 &&
             estimate->seconds < 0.9 * fmin(sampling->seconds, estimate->core_seconds.value));
    return true;
}

static bool price_audit(struct sampling_run *sampling, double seconds,
                        struct count_estimate *estimate, struct error *error)
{
    const struct rank_info *rank = &estimate->activity.rank_info[0];
    struct session auditor = *sampling->session;
    auditor.kernel = instruction_set_names[method_kernel(sampling->split->plan.method,
                                                         rank->kernels, "auto", rank->kernel)];
    struct sampling_run again = *sampling;
    again.session = &auditor;
    again.is_audit = true;
    again.time = (struct estimator){0};
    again.start = clock_now();
    again.seconds = fmin(seconds, estimate->seconds);
    struct activity activity = {0};
    bool ran = sample_round(&again, auditor.seed, &activity, error);
    activity_free(&activity);
    estimate->audit_factor = again.time.samples > 0 ? estimator_total(&again.time, 1).value : 1;
    return ran && (!stop_signal() ||
                   FAIL(error, STATUS_STOPPED, "stopped by %s while sampling", stop_cause()));
}

bool estimate_run(const struct session *session, const struct plan_request *request, double seconds,
                  struct count_estimate *estimate, struct error *error)
{
    *estimate = (struct count_estimate){0};
    if (!planning_choose(request, &estimate->split, error) ||
        !planning_split(&estimate->split, error))
        return false;
    cluster_warn_if_crowded(session->cluster);
    seconds = seconds > 0 ? seconds : DEFAULT_SAMPLING_SECONDS;
    struct sampling_run sampling = {session, &estimate->split,
                                    .seconds = (1 - AUDIT_SHARE) * seconds};
    bool ok = sample(&sampling, estimate, error);
    session_pause(session);
    for (int rank = 0; rank < estimate->activity.ranks; rank++)
        estimate->memory = MAX(estimate->memory, estimate->activity.rank_info[rank].peak_memory);
    return ok && price_audit(&sampling, AUDIT_SHARE * seconds, estimate, error);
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
    /* A job writes its clock all the time, but nobody would wait years on too few cores. */
    double wall = fmin(estimate_wall_seconds(estimate, cores).value, 30 * 24 * 3600);
    return journal_expected_bytes(plan->tasks, estimate->solutions.value * plan->method->scale,
                                  estimate->core_seconds.value, wall, LONGEST_SAVE_INTERVAL);
}
