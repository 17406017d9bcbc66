/* Rank 0's view of the ranks of a launch, from the first job to the last. */
#ifndef CLUSTER_CLUSTER_H
#define CLUSTER_CLUSTER_H

#include "cluster/rank_info.h"
#include "cluster/worker.h"
#include "methods/method.h"

/* Where bulletins go while a job runs. */
struct listener {
    void (*on_bulletin)(void *context, struct packet *bulletin); /* shares it to keep it */
    void (*on_quiet)(void *context); /* all bulletins have been handed over */
    void *context;
};

struct cluster {
    int ranks;
    struct rank_info *rank_info;
    struct worker *own_worker;
    uint32_t job; /* the number of the latest */
    struct listener listener;
    int awaited_count;
};

/* Every rank calls this once the transport has started. It returns on rank 0 only: the others
 * work until they are told to exit. */
struct cluster *cluster_assemble(void);

/* Tells the workers to exit and ends the transport. Aborts with the status if one is silent. */
void cluster_dismiss(struct cluster *cluster, enum status status);

/* Tells a rank to drop the latest job. */
void cluster_stop_rank(struct cluster *cluster, int rank);

/* Waits until those ranks have done so, and gives up on any that stay silent. */
void cluster_await_stops(struct cluster *cluster);

/* Names the rank on stderr if this is a change. */
void cluster_set_lost(struct cluster *cluster, int rank, bool lost);

/* Fails unless every rank can run the kernel. */
bool cluster_check_kernel(const struct cluster *cluster, const char *name, struct error *error);

/* Notes the kernel that each of the first `ranks` would take, until its bulletins say otherwise. */
void cluster_expect_kernels(struct cluster *cluster, const struct method *method,
                            const char *wanted, int ranks);

/* Warns that times mean little if a host has more ranks than cores. */
void cluster_warn_if_crowded(const struct cluster *cluster);

#endif
