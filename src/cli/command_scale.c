#include "campaign/counting.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "report/result.h"
#include "report/run.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

/* 1, 2, 4, ... and all ranks: an int has no room for more. */
enum { MOST_POINTS = SCHEDULE_COUNT * 33 };

struct study {
    struct invocation *invocation;
    struct split split;
    struct result result; /* of the latest count */
    struct activity activity;
    struct scaling_point points[MOST_POINTS];
    struct fields rows[MOST_POINTS];
    size_t count;
};

static bool time_count(struct study *study, enum schedule schedule, int ranks, struct error *error)
{
    struct result *result = &study->result;
    count128 earlier = result->solutions;
    *result = (struct result){
        .plan = &study->split.plan, .shard = {0, 1}, .ranks = ranks, .schedule = schedule};
    activity_free(&study->activity);
    if (!counting_run_plain(&study->invocation->session, &study->split, result, &study->activity,
                            error))
        return false;
    result_decide(result);
    if (result->state == RESULT_INCOMPLETE)
        return FAIL(error, STATUS_STOPPED, "stopped by %s during the %s count on %d rank%s",
                    stop_cause(), schedule_names[schedule], ranks, ranks == 1 ? "" : "s");
    if (result->state == RESULT_DOUBTFUL)
        return FAIL(error, STATUS_CHECK_FAILED, "check failed: %s", result->doubt);
    return !study->count || result->solutions == earlier ||
           FAIL(error, STATUS_CHECK_FAILED, "check failed: one count gave %s and the next %s",
                COUNT_TEXT(earlier), COUNT_TEXT(result->solutions));
}

static void add_point(struct study *study, double serial_seconds)
{
    double ranks = study->result.ranks, seconds = study->activity.seconds;
    double speedup = serial_seconds / seconds;
    struct scaling_point point = {
        .schedule = schedule_names[study->result.schedule],
        .ranks = study->result.ranks,
        .seconds = seconds,
        .speedup = speedup,
        .efficiency = speedup / ranks,
        .karp_flatt = ranks > 1 ? (1 / speedup - 1 / ranks) / (1 - 1 / ranks) : NAN,
        .depth = study->split.plan.depth,
        .tasks = study->split.plan.tasks,
    };
    struct fields *row = &study->rows[study->count];
    study->points[study->count++] = point;
    fields_string(row, "schedule", point.schedule);
    fields_integer(row, "ranks", (uint64_t)point.ranks);
    fields_real(row, "seconds", point.seconds, 6);
    fields_real(row, "speedup", point.speedup, 3);
    fields_real(row, "efficiency", point.efficiency, 3);
    fields_real(row, "karp_flatt", point.karp_flatt, 4);
    fields_real(row, "imbalance", activity_imbalance(&study->activity), 3);
    fields_real(row, "idle_share", activity_idle_share(&study->activity), 3);
}

static bool measure(struct study *study, struct error *error)
{
    const struct schedules *schedules = &study->invocation->options->schedules;
    int all = study->invocation->cluster->ranks;
    for (size_t i = 0; i < schedules->count; i++) {
        double serial_seconds = 0;
        for (int ranks = 0; ranks < all;) {
            ranks = ranks ? MIN(2 * ranks, all) : 1;
            if (!time_count(study, schedules->at[i], ranks, error))
                return false;
            if (ranks == 1)
                serial_seconds = study->activity.seconds;
            add_point(study, serial_seconds);
        }
    }
    return true;
}

static void add_settings(const struct study *study, struct fields *fields)
{
    run_plan_fields(&study->split.plan, fields);
    run_kernel_field(&study->activity, fields);
    fields_integer(fields, "ranks", (uint64_t)study->activity.ranks);
}

static bool save_report(const struct study *study, const char *headline, struct error *error)
{
    struct fields facts = {0};
    add_settings(study, &facts);
    struct run_heading heading;
    run_heading_init(&heading, &study->split.plan, headline, &facts);
    struct text html = {0};
    page_of_scaling(&html, &heading.page, study->points, study->count);
    run_heading_free(&heading);
    return invocation_save_report(study->invocation, &html, error);
}

static bool print(struct study *study, struct error *error)
{
    if (study->invocation->options->csv)
        return invocation_print_rows(study->invocation, study->rows, study->count, error);
    struct text table = {0}, points = {0};
    fields_write_table(study->rows, study->count, &table);
    for (size_t i = 0; i < study->count; i++)
        fields_write_json(&study->rows[i], fields_next_item(&points));
    struct fields fields = {0};
    fields_integer(&fields, "n", (uint64_t)study->split.plan.problem->n);
    fields_count(&fields, "solutions", true, study->result.solutions);
    add_settings(study, &fields);
    fields_list(&fields, "points", &points);
    fields_string(&fields, "version", PACKAGE_VERSION);
    return invocation_print(study->invocation, &fields, &table, error);
}

static bool present(struct study *study, struct error *error)
{
    struct text headline = {0}, summary = {0};
    result_write_headline(&study->result, &headline);
    text_printf(&summary, "N=%d: %s in every run, method %s, %s tasks\n",
                study->split.plan.problem->n, headline.data, study->split.plan.method->name,
                COUNT_TEXT(study->split.plan.tasks));
    invocation_tell(study->invocation, &summary);
    bool ok = print(study, error) &&
              (!study->invocation->options->report || save_report(study, headline.data, error));
    text_free(&headline);
    return ok;
}

bool command_scale(struct invocation *invocation, struct error *error)
{
    struct problem problem;
    if (!request_problem(invocation->options, LARGEST_SEARCH_N, &problem, error))
        return false;
    struct study study = {.invocation = invocation};
    struct plan_request request =
        options_plan_request(invocation->options, &problem, PURPOSE_COUNT);
    bool ok = planning_choose(&request, &study.split, error) && planning_split(&study.split, error);
    if (ok)
        cluster_warn_if_crowded(invocation->cluster);
    ok = ok && measure(&study, error) && present(&study, error);
    for (size_t i = 0; i < study.count; i++)
        fields_free(&study.rows[i]);
    activity_free(&study.activity);
    planning_free(&study.split);
    problem_free(&problem);
    return ok;
}
