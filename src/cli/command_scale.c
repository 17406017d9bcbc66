#include "cli/invocation.h"
#include "commands/scaling.h"
#include "report/page.h"
#include "report/result.h"
#include "report/run.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

/* A table for people leaves out the columns that would say nothing. */
static void point_fields(const struct scaling_point *point, const struct options *options,
                         struct fields *row)
{
    bool all = options->json || options->csv;
    fields_string(row, "schedule", point->schedule);
    fields_integer(row, "ranks", (uint64_t)point->ranks);
    fields_real(row, "seconds", point->seconds, 6);
    fields_real(row, "speedup", point->speedup, 3);
    fields_real(row, "efficiency", point->efficiency, 3);
    fields_real(row, "karp_flatt", point->karp_flatt, 4);
    fields_real(row, "imbalance", point->imbalance, 3);
    fields_real(row, "idle_share", point->idle_share, 3);
    if (all || options->depths.count > 1) {
        fields_integer(row, "depth", (uint64_t)point->depth);
        fields_integer(row, "tasks", point->tasks);
    }
    if (all || options->repeats > 1) {
        fields_real(row, "fastest", point->fastest, 6);
        fields_real(row, "slowest", point->slowest, 6);
    }
    if (all)
        fields_real(row, "waiting_share", point->waiting_share, 3);
}

static void add_settings(const struct scaling *study, int repeats, struct fields *fields)
{
    struct plan shared = study->splits[0].plan;
    if (study->split_count > 1)
        shared.depth = DEPTH_DEFAULT;
    run_plan_fields(&shared, fields);
    run_kernel_field(&study->activity, fields);
    fields_integer(fields, "ranks", (uint64_t)study->activity.ranks);
    fields_integer(fields, "repeats", (uint64_t)repeats);
}

static bool print(struct invocation *invocation, const struct scaling *study, struct error *error)
{
    struct fields fields = {0}, *rows = alloc_zeroed(study->count, sizeof *rows);
    for (size_t i = 0; i < study->count; i++)
        point_fields(&study->points[i], invocation->options, &rows[i]);
    fields_integer(&fields, "n", (uint64_t)study->result.plan->problem->n);
    fields_count(&fields, "solutions", true, study->result.solutions);
    add_settings(study, invocation->options->repeats, &fields);
    bool printed =
        invocation_print_rows(invocation, &fields, "points", rows, study->count, "", error);
    free(rows);
    return printed;
}

static bool save_report(struct invocation *invocation, const struct scaling *study,
                        const char *headline, struct error *error)
{
    struct page_heading heading = {study->result.plan->problem, headline, {0}};
    add_settings(study, invocation->options->repeats, &heading.facts);
    struct text html = {0};
    page_of_scaling(&html, &heading, study);
    fields_free(&heading.facts);
    return invocation_save_report(invocation, &html, error);
}

static void tell(const struct invocation *invocation, const struct scaling *study,
                 const char *headline)
{
    const struct plan *plan = study->result.plan, *changed = plan;
    struct text summary = {0};
    text_printf(&summary, "N=%d: %s in every run, method %s", plan->problem->n, headline,
                plan->method->name);
    for (size_t i = 0; i < study->split_count; i++) {
        plan = &study->splits[i].plan;
        text_printf(&summary, "%s%" PRIu64, i ? " or " : ", ", plan->tasks);
        changed = plan->depth_change ? plan : changed;
    }
    text_puts(&summary, " tasks\n");
    run_write_depth_change(changed, &summary);
    if (study->gave_up_symmetry)
        text_puts(&summary, "  with --no-symmetry, since symmetry would raise the smallest -k\n");
    if (study->too_short)
        text_puts(&summary, "  some runs are too short to mean much; choose a larger N\n");
    invocation_tell(invocation, &summary);
}

static bool present(struct invocation *invocation, const struct scaling *study, struct error *error)
{
    struct text headline = {0};
    result_write_headline(&study->result, &headline);
    tell(invocation, study, headline.data);
    bool ok =
        print(invocation, study, error) &&
        (!invocation->options->report || save_report(invocation, study, headline.data, error));
    text_free(&headline);
    return ok;
}

bool command_scale(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    struct scaling_request request = {
        .plan = options_plan_request(options, item->problem, PURPOSE_COUNT),
        .depths = options->depths.at,
        .depth_count = options->depths.count,
        .schedules = options->schedules.at,
        .schedule_count = options->schedules.count,
        .repeats = options->repeats,
    };
    struct scaling study;
    bool ok = scaling_run(&invocation->session, &request, &study, error) &&
              present(invocation, &study, error);
    scaling_free(&study);
    return ok;
}
