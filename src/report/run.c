#include "report/run.h"

#include "base/clock.h"
#include "base/macros.h"
#include "cluster/host_groups.h"
#include "simd/instruction_set.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void run_plan_fields(const struct plan *plan, struct fields *fields)
{
    fields_string(fields, "method", plan->method->name);
    fields_flag(fields, "symmetry", plan->symmetry);
    fields_real(fields, "depth", plan_is_split(plan) ? (double)plan->depth : NAN, 0);
    fields_real(fields, "tasks", plan_is_split(plan) ? (double)plan->tasks : NAN, 0);
}

static void write_kernels(const struct activity *activity, struct text *text)
{
    const char *separator = "";
    for (const char *const *kernel = instruction_set_names; *kernel; kernel++)
        for (int rank = 0; rank < activity->ranks; rank++)
            if (strcmp(*kernel, activity->rank_info[rank].kernel) == 0) {
                text_printf(text, "%s%s", separator, *kernel);
                separator = "+";
                break;
            }
}

void run_kernel_field(const struct activity *activity, struct fields *fields)
{
    struct text names = {0};
    write_kernels(activity, &names);
    fields_string(fields, "kernel", names.data);
    text_free(&names);
}

void run_activity_fields(const struct activity *activity, struct fields *fields)
{
    run_kernel_field(activity, fields);
    fields_real(fields, "imbalance", activity_imbalance(activity), 4);
    fields_real(fields, "idle_share", activity_idle_share(activity), 4);
    struct text *workers = fields_add(fields, "workers", FIELD_LIST);
    for (int rank = 0; rank < activity->ranks; rank++) {
        const struct rank_info *info = &activity->rank_info[rank];
        struct fields worker = {0};
        fields_integer(&worker, "rank", (uint64_t)rank);
        fields_string(&worker, "host", info->host);
        fields_string(&worker, "kernel", info->kernel);
        fields_integer(&worker, "tasks", activity->of_rank[rank].tasks);
        fields_real(&worker, "busy_seconds", activity->of_rank[rank].busy_seconds, 6);
        fields_flag(&worker, "lost", info->lost);
        fields_real(&worker, "waiting_seconds", activity->of_rank[rank].waiting_seconds, 6);
        fields_write_json(&worker, fields_next_item(workers));
    }
}

void run_fields_without_search(const char *method, struct fields *fields)
{
    static const char *const names[] = {"symmetry", "depth",     "tasks",
                                        "kernel",   "imbalance", "idle_share"};
    fields_string(fields, "method", method);
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        fields_string(fields, names[i], NULL);
}

void run_write_depth_change(const struct plan *plan, struct text *text)
{
    if (plan->depth_change)
        text_printf(text, "  -k was %s\n", plan->depth_change);
}

static void write_load(const struct activity *activity, struct text *text)
{
    text_printf(text, ", imbalance %.2f, idle %.1f%%", activity_imbalance(activity),
                100 * activity_idle_share(activity));
    struct host_groups hosts = host_groups_of(activity->rank_info, activity->ranks);
    const struct host_group *crowded = host_groups_find_crowded(&hosts);
    if (crowded || activity_lacked_cores(activity))
        text_printf(text, ", waiting for a core %.1f%%", 100 * activity_waiting_share(activity));
    if (crowded)
        text_printf(text, "\n  ranks outnumber cores on %s, %zu to %zu, so they take turns",
                    crowded->name, crowded->rank_count, crowded->cores);
    host_groups_free(&hosts);
}

void run_write_summary(const struct plan *plan, const struct activity *activity, double seconds,
                       double core_seconds, struct text *text)
{
    text_printf(text, "  method %s, depth %d, %" PRIu64 " task%s", plan->method->name, plan->depth,
                plan->tasks, plan->tasks == 1 ? "" : "s");
    if (activity) {
        text_puts(text, ", kernel ");
        write_kernels(activity, text);
        text_printf(text, ", %d rank%s", activity->ranks, activity->ranks == 1 ? "" : "s");
    }
    text_puts(text, "\n");
    run_write_depth_change(plan, text);
    text_printf(text, "  time %s", DURATION_TEXT(seconds));
    if (core_seconds >= 36)
        text_printf(text, ", %.2f core-hours", core_seconds / 3600);
    if (activity && activity_busy_seconds(activity) > 0)
        write_load(activity, text);
    text_puts(text, "\n");
}
