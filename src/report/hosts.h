/* Sums up a burn-in by host. */
#ifndef REPORT_HOSTS_H
#define REPORT_HOSTS_H

#include "cluster/cross_check.h"
#include "cluster/rank_info.h"
#include "report/fields.h"

struct host_table {
    struct fields *rows; /* in order of name */
    size_t count;
    struct text findings; /* a line for each rank that is wrong or silent, and each slow host */
    bool failed;
};

/* A host goes at the pace of its slowest rank, as any parallel job on it would. */
struct host_table hosts_summarize(const struct rank_info *rank_info,
                                  const struct rank_health *health, int ranks, double slow_percent);
void hosts_free(struct host_table *table);

#endif
