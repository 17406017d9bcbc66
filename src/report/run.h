/* How a run was set up and how its ranks fared, in the words that all commands share. */
#ifndef REPORT_RUN_H
#define REPORT_RUN_H

#include "cluster/activity.h"
#include "methods/method.h"
#include "system/fields.h"

/* method, symmetry, depth and tasks. */
void run_plan_fields(const struct plan *plan, struct fields *fields);

/* Such as "avx512+avx2" on a mixed cluster. */
void run_kernel_field(const struct activity *activity, struct fields *fields);

/* kernel, imbalance, idle_share and workers. */
void run_activity_fields(const struct activity *activity, struct fields *fields);

/* The same fields as those, but null, so that all rows of a CSV file have the same columns. */
void run_fields_without_search(const char *method, struct fields *fields);

/* An indented line if the method did not use the -k that was asked for. */
void run_write_depth_change(const struct plan *plan, struct text *text);

/* A few indented lines. The activity may be NULL. */
void run_write_summary(const struct plan *plan, const struct activity *activity, double seconds,
                       double core_seconds, struct text *text);

#endif
