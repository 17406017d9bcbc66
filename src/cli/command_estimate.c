#include "base/clock.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "report/estimator.h"
#include "report/run.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_SECONDS = 3, FEWEST_SAMPLES = 4, FEWEST_POSITIONS = 512, MIB = 1 << 20 };

struct sampling {
    const struct split *split;
    double seconds;
    struct estimator time, count;
    struct progress progress;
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

static bool on_tick(void *context, double seconds)
{
    struct sampling *sampling = context;
    if (sampling->seconds > 2 * DEFAULT_SECONDS && progress_is_due(&sampling->progress, seconds))
        progress_show(&sampling->progress, fmin(1, seconds / sampling->seconds), "sampling");
    return seconds < sampling->seconds || sampling->time.samples < FEWEST_SAMPLES;
}

static bool sample(struct invocation *invocation, struct sampling *sampling,
                   struct activity *activity, struct error *error)
{
    const struct split *split = sampling->split;
    uint64_t tasks = split->plan.tasks;
    struct selection selection = {0};
    if (tasks) {
        /* Whole rounds, so that no task counts for more than another; a few tasks get many. */
        selection = selection_of_spread(tasks, tasks, 1, invocation->options->seed);
        selection.size = selection.length = (FEWEST_POSITIONS + tasks - 1) / tasks * tasks;
    }
    struct job job = session_job(&invocation->session, split, WORK_SAMPLE);
    job.selection = &selection;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = sampling;
    bool ran = master_run(invocation->cluster, &job, activity, error);
    progress_clear(&sampling->progress);
    selection_free(&selection);
    return ran;
}

static void write_error(struct estimate estimate, struct text *text)
{
    if (isfinite(estimate.error) && estimate.value > 0)
        text_printf(text, " +/- %.1f%%", 100 * estimate.error / estimate.value);
    text_puts(text, "\n");
}

static bool present(struct invocation *invocation, const struct sampling *sampling,
                    const struct activity *activity, struct error *error)
{
    const struct options *options = invocation->options;
    const struct plan *plan = &sampling->split->plan;
    double weight =
        tally_of(plan, sampling->split->splitter, (struct shard){0, 1}, NULL).weight_left;
    struct estimate time = estimator_total(&sampling->time, weight);
    struct estimate count = estimator_total(&sampling->count, weight);
    if (!isfinite(time.value) || !isfinite(count.value))
        return FAIL(error, STATUS_USAGE,
                    "this count is beyond estimating: its search passes 10^308 steps");
    int cores = options->cores > 0 ? options->cores : activity->ranks;
    /* Cores beyond the number of tasks have nothing to do. */
    double useful_cores = fmax(1, fmin(cores, (double)plan->tasks));
    struct estimate wall = {time.value / useful_cores, time.error / useful_cores};
    uint64_t memory = 0;
    for (int rank = 0; rank < activity->ranks; rank++)
        memory = MAX(memory, activity->rank_info[rank].peak_memory);

    struct text words = {0}, plain = {0};
    text_printf(&words, "N=%d: %.0f samples with seed %" PRIu64 "; intervals are 95%%\n",
                plan->problem->n, sampling->time.samples, options->seed);
    run_write_summary(plan, activity, activity->seconds, 0, &words);
    invocation_tell(invocation, &words);
    double hours = time.value / 3600;
    text_printf(&plain, hours >= 1000 && hours < 1e12 ? "core-hours: %.0f" : "core-hours: %.3g",
                hours);
    write_error(time, &plain);
    text_printf(&plain, "wall time:  %s on %d core%s", DURATION_TEXT(wall.value), cores,
                cores == 1 ? "" : "s");
    write_error(wall, &plain);
    text_printf(&plain,
                "memory:     %" PRIu64 " MiB a rank while sampling, %" PRIu64 " MiB at most\n",
                memory / MIB, options->memory / MIB);
    text_printf(&plain, "solutions:  about %.4g", count.value);
    write_error(count, &plain);

    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)plan->problem->n);
    fields_real(&fields, "core_seconds", time.value, 6);
    fields_real(&fields, "core_seconds_error", time.error, 6);
    fields_real(&fields, "solutions_estimate", count.value, 0);
    fields_real(&fields, "solutions_error", count.error, 0);
    fields_integer(&fields, "cores", (uint64_t)cores);
    fields_real(&fields, "wall_seconds", wall.value, 6);
    fields_real(&fields, "wall_seconds_error", wall.error, 6);
    fields_integer(&fields, "memory_bytes", memory);
    fields_integer(&fields, "memory_cap_bytes", options->memory);
    fields_real(&fields, "samples", sampling->time.samples, 0);
    fields_integer(&fields, "seed", options->seed);
    run_plan_fields(plan, &fields);
    run_kernel_field(activity, &fields);
    fields_integer(&fields, "ranks", (uint64_t)activity->ranks);
    fields_real(&fields, "seconds", activity->seconds, 6);
    fields_string(&fields, "version", PACKAGE_VERSION);
    return invocation_print(invocation, &fields, &plain, error);
}

bool command_estimate(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct problem problem;
    if (!request_problem(options, LARGEST_SEARCH_N, &problem, error))
        return false;
    struct plan_request request = options_plan_request(options, &problem, PURPOSE_COUNT);
    struct split split;
    bool ok = planning_choose(&request, &split, error) && planning_split(&split, error);
    if (ok) {
        cluster_warn_if_crowded(invocation->cluster);
        struct sampling sampling = {
            .split = &split,
            .seconds = options->time_limit > 0 ? options->time_limit : DEFAULT_SECONDS,
            .progress = {.mode = options->progress},
        };
        struct activity activity;
        ok = sample(invocation, &sampling, &activity, error) &&
             (stop_signal()
                  ? FAIL(error, STATUS_STOPPED, "stopped by %s while sampling", stop_cause())
                  : present(invocation, &sampling, &activity, error));
        activity_free(&activity);
    }
    planning_free(&split);
    problem_free(&problem);
    return ok;
}
