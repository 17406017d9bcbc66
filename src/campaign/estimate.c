#include "campaign/estimate.h"

#include "base/clock.h"
#include "base/random.h"
#include "system/stop.h"

#include <math.h>

enum { DEFAULT_SECONDS = 3, FEWEST_SAMPLES = 4, FEWEST_POSITIONS = 512 };

/* Task times are skewed, so with fewer samples the interval itself is not to be trusted. */
enum { FEWEST_TRUSTED_SAMPLES = 30 };

struct sampling {
    const struct session *session;
    const struct split *split;
    double start, seconds;
    struct estimator time, count;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct sampling *sampling = context;
    const struct split *split = sampling->split;
    double weight = tally_weight(&split->plan, split->splitter, answer->answer.task);
    estimator_add(&sampling->time, answer->sample.seconds, weight);
    estimator_add(&sampling->count, answer->sample.count / split->plan.method->scale, weight);
    return true;
}

static bool on_tick(void *context, double job_seconds)
{
    (void)job_seconds;
    struct sampling *sampling = context;
    double elapsed = clock_now() - sampling->start;
    if (sampling->seconds > 2 * DEFAULT_SECONDS)
        session_count_down(sampling->session, "sampling", elapsed, sampling->seconds);
    return elapsed < sampling->seconds || sampling->time.samples < FEWEST_SAMPLES;
}

/* Samples every task equally often, time allowing: once, or many times if there are few. */
static bool sample_round(struct sampling *sampling, uint64_t seed, struct activity *activity,
                         struct error *error)
{
    uint64_t tasks = sampling->split->plan.tasks;
    struct selection selection = {0};
    if (tasks) {
        selection = selection_of_spread(tasks, tasks, 1, seed);
        selection.size = selection.length = (FEWEST_POSITIONS + tasks - 1) / tasks * tasks;
    }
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
static double shortfall(struct estimate estimate)
{
    return estimate.value > 0
               ? pow(100 * estimate.error / estimate.value / ESTIMATE_GOOD_PERCENT, 2)
               : 0;
}

static void scale_up(const struct sampling *sampling, double weight,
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
static bool sample(struct sampling *sampling, struct count_estimate *estimate, struct error *error)
{
    const struct split *split = sampling->split;
    double weight = tally_of(&split->plan, split->splitter, WHOLE_PLAN, NULL).weight_left;
    uint64_t seed = sampling->session->seed, seeds = seed;
    sampling->start = clock_now();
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
    } while (estimate->seconds_needed > 0 &&
             estimate->seconds < 0.9 * fmin(sampling->seconds, estimate->core_seconds.value));
    return true;
}

bool estimate_run(const struct session *session, const struct plan_request *request, double seconds,
                  struct count_estimate *estimate, struct error *error)
{
    *estimate = (struct count_estimate){0};
    if (!planning_choose(request, &estimate->split, error) ||
        !planning_split(&estimate->split, error))
        return false;
    cluster_warn_if_crowded(session->cluster);
    struct sampling sampling = {session, &estimate->split,
                                .seconds = seconds > 0 ? seconds : DEFAULT_SECONDS};
    bool ok = sample(&sampling, estimate, error);
    session_pause(session);
    for (int rank = 0; rank < estimate->activity.ranks; rank++)
        estimate->memory = MAX(estimate->memory, estimate->activity.rank_info[rank].peak_memory);
    return ok;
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
