/* Keeps every rank busy with work that can be checked, and says how each host fared. */
#ifndef COMMANDS_BURN_IN_H
#define COMMANDS_BURN_IN_H

#include "cluster/cross_check.h"
#include "cluster/host_groups.h"
#include "commands/session.h"

/* A host goes at the pace of its slowest rank, as any parallel job on it would. */
struct host_health {
    const struct host_group *group;
    uint64_t tasks;
    int slowest_rank;
    double speed_percent; /* of the median among hosts like it; NAN if it finished nothing */
    bool wrong, silent, slow;
};

enum burn_in_verdict { BURN_IN_PASS, BURN_IN_FAIL, BURN_IN_STOPPED };

struct burn_in {
    enum burn_in_verdict verdict; /* a slow host passes */
    double seconds;
    struct rank_health *of_rank;
    struct host_groups groups;
    struct host_health *of_host; /* one for each group */
};

/* A host is slow if it is more than `slow_percent` behind. A fault or a stop is no failure: the
 * verdict says so. The result is to be freed in any case. */
bool burn_in_run(const struct session *session, double duration, double slow_percent,
                 struct burn_in *burn_in, struct error *error);
void burn_in_free(struct burn_in *burn_in);

/* The last step of a run: fills in the hosts and the verdict from `of_rank`. */
void burn_in_decide(struct burn_in *burn_in, const struct cluster *cluster, double slow_percent);

#endif
