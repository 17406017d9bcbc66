#include "commands/scaling.h"

#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

static bool split_all(const struct scaling_request *request, struct scaling *study,
                      struct error *error)
{
    struct plan_request plan = request->plan;
    plan.no_symmetry |= study->gave_up_symmetry;
    for (size_t i = 0; i < request->depth_count; i++) {
        struct split *split = &study->splits[i];
        planning_free(split);
        plan.depth = request->depths[i];
        if (!planning_choose(&plan, split, error) || !planning_split(split, error))
            return false;
        if (request->depth_count > 1 && split->plan.symmetry && split->plan.depth != plan.depth) {
            study->gave_up_symmetry = true;
            return split_all(request, study, error);
        }
    }
    return true;
}

static bool time_count(const struct session *session, const struct split *split,
                       enum schedule schedule, int ranks, struct scaling *study,
                       struct error *error)
{
    struct result *result = &study->result, earlier = *result;
    struct dispatch dispatch = {.split = split, .schedule = schedule, .ranks = ranks};
    bool ran = dispatch_run_parts(session, &dispatch, parts_of_shard(&WHOLE_PLAN), error);
    *result = (struct result){&split->plan, .shard = WHOLE_PLAN, .tally = dispatch.tally,
                              .ranks = ranks, .schedule = schedule};
    activity_free(&study->activity);
    study->activity = dispatch.activity;
    if (!ran)
        return false;
    result_decide(result);
    if (result->state == RESULT_INCOMPLETE)
        return FAIL(error, STATUS_STOPPED, "stopped by %s during the %s count on %d rank%s",
                    stop_cause(), schedule_names[schedule], ranks, ranks == 1 ? "" : "s");
    if (result->state == RESULT_DOUBTFUL)
        return FAIL(error, STATUS_CHECK_FAILED, "check failed: %s", result->doubt.message);
    return !earlier.plan || result->solutions == earlier.solutions ||
           FAIL(error, STATUS_CHECK_FAILED, "check failed: one count gave %s and the next %s",
                COUNT_TEXT(earlier.solutions), COUNT_TEXT(result->solutions));
}

static struct scaling_point point_of_latest(const struct scaling *study)
{
    return (struct scaling_point){
        .schedule = schedule_names[study->result.schedule],
        .ranks = study->result.ranks,
        .depth = study->result.plan->depth,
        .tasks = study->result.plan->tasks,
        .seconds = study->activity.seconds,
        .imbalance = activity_imbalance(&study->activity),
        .idle_share = activity_idle_share(&study->activity),
        .waiting_share = activity_waiting_share(&study->activity),
    };
}

static int by_time(const void *first, const void *second)
{
    const struct scaling_point *a = first, *b = second;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* Adds the median of the runs to the curve that starts at point `curve`. */
static void add_point(struct scaling *study, size_t curve, struct scaling_point *runs, int repeats)
{
    qsort(runs, (size_t)repeats, sizeof *runs, by_time);
    RESERVE(study->points, study->capacity, study->count + 1);
    struct scaling_point *point = &study->points[study->count++];
    *point = runs[(repeats - 1) / 2];
    double ranks = point->ranks, speedup = study->points[curve].seconds / point->seconds;
    study->too_short |= point->seconds < SCALING_TELLING_SECONDS;
    point->fastest = runs[0].seconds;
    point->slowest = runs[repeats - 1].seconds;
    point->speedup = speedup;
    point->efficiency = speedup / ranks;
    point->karp_flatt = ranks > 1 ? (1 / speedup - 1 / ranks) / (1 - 1 / ranks) : NAN;
}

static bool measure_curve(const struct session *session, const struct split *split,
                          enum schedule schedule, int repeats, struct scaling *study,
                          struct error *error)
{
    struct scaling_point *runs = alloc_zeroed((size_t)repeats, sizeof *runs);
    size_t curve = study->count;
    bool ok = true;
    for (int ranks = 0, all = session->cluster->ranks; ok && ranks < all;) {
        ranks = ranks ? MIN(2 * ranks, all) : 1;
        for (int i = 0; ok && i < repeats; i++) {
            ok = time_count(session, split, schedule, ranks, study, error);
            runs[i] = point_of_latest(study);
        }
        if (ok)
            add_point(study, curve, runs, repeats);
    }
    free(runs);
    return ok;
}

static bool has_curve(const struct scaling *study, int depth)
{
    for (size_t i = 0; i < study->count; i++)
        if (study->points[i].depth == depth)
            return true;
    return false;
}

bool scaling_run(const struct session *session, const struct scaling_request *request,
                 struct scaling *study, struct error *error)
{
    *study = (struct scaling){.splits = alloc_zeroed(request->depth_count, sizeof *study->splits),
                              .split_count = request->depth_count};
    if (!split_all(request, study, error))
        return false;
    cluster_warn_if_crowded(session->cluster);
    for (struct split *split = study->splits; split < study->splits + study->split_count; split++) {
        /* A method may take two depths for the same one. */
        if (has_curve(study, split->plan.depth))
            continue;
        for (size_t i = 0; i < request->schedule_count; i++)
            if (!measure_curve(session, split, request->schedules[i], request->repeats, study,
                               error))
                return false;
    }
    return true;
}

void scaling_free(struct scaling *study)
{
    for (size_t i = 0; i < study->split_count; i++)
        planning_free(&study->splits[i]);
    free(study->splits);
    free(study->points);
    activity_free(&study->activity);
}
