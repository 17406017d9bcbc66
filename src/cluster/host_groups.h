/* The ranks of a launch, grouped by the host that they run on. */
#ifndef CLUSTER_HOST_GROUPS_H
#define CLUSTER_HOST_GROUPS_H

#include "cluster/rank_info.h"

#include <stddef.h>

struct host_group {
    const char *name; /* points into the rank_info */
    const int *ranks; /* ascending; at least one */
    size_t rank_count;
    size_t cores; /* that at least one of its ranks may use */
};

struct host_groups {
    struct host_group *at; /* in order of name */
    size_t count;
    int *ranks; /* all of them, group after group */
};

/* `rank_info` is by rank, and must outlive the groups. */
struct host_groups host_groups_of(const struct rank_info *rank_info, int ranks);
void host_groups_free(struct host_groups *groups);

/* The first host whose ranks outnumber its cores, or NULL. */
const struct host_group *host_groups_find_crowded(const struct host_groups *groups);

#endif
