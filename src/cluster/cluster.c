#include "cluster/cluster.h"

#include "cluster/host_groups.h"
#include "cluster/message.h"
#include "cluster/transport.h"
#include "cluster/watchdog.h"
#include "simd/instruction_set.h"
#include "system/alloc.h"
#include "system/awake_clock.h"
#include "system/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHUTDOWN_SECONDS = 120 };
static const double PATIENCE_SECONDS = 5, HURRIED_PATIENCE_SECONDS = 1.5;

static void take_bulletin(struct cluster *cluster, struct packet *packet)
{
    struct bulletin bulletin = message_bulletin(packet);
    struct rank_info *info = &cluster->rank_info[packet->from];
    info->peak_memory = MAX(info->peak_memory, bulletin.peak_memory);
    cluster_set_lost(cluster, packet->from, false);
    if (bulletin.signal)
        stop_pass_on(bulletin.signal);
    if (bulletin.ends_job && bulletin.head.job == cluster->job && info->awaited) {
        info->awaited = false;
        cluster->awaited_count--;
    }
    if (cluster->listener.on_bulletin)
        cluster->listener.on_bulletin(cluster->listener.context, packet);
    packet_release(packet);
}

static void exchange(void *context)
{
    struct cluster *cluster = context;
    watchdog_during_job();
    /* Bounded, so that a steady stream of bulletins cannot put off a save or a stop. */
    struct packet *packet;
    for (int left = 2 * cluster->ranks + 16; left && (packet = transport_receive()); left--)
        if (message_head_of(packet).kind == MESSAGE_BULLETIN)
            take_bulletin(cluster, packet);
        else
            worker_receive(cluster->own_worker, packet);
    if (cluster->listener.on_quiet)
        cluster->listener.on_quiet(cluster->listener.context);
}

static void receive_from_master(void *context)
{
    struct worker **worker = context;
    for (struct packet *packet; (packet = watchdog_receive());)
        worker_receive(*worker, packet);
}

static _Noreturn void work_and_exit(void)
{
    transport_end_startup();
    watchdog_end();
    struct worker *worker = worker_new(receive_from_master, &worker);
    while (worker_step(worker))
        continue;
    worker_free(worker);
    /* Longer than rank 0 waits, since only that knows the command's status. */
    stop_exit_within(2 * SHUTDOWN_SECONDS, STATUS_STOPPED);
    transport_end();
    exit(STATUS_OK);
}

struct cluster *cluster_assemble(void)
{
    struct rank_info self;
    rank_info_describe_self(&self);
    if (transport_rank() != 0) {
        transport_gather(&self, sizeof self, NULL);
        work_and_exit();
    }
    struct cluster *cluster = alloc_zeroed(1, sizeof *cluster);
    cluster->ranks = transport_ranks();
    cluster->rank_info = alloc_zeroed((size_t)cluster->ranks, sizeof self);
    cluster->own_worker = worker_new(exchange, cluster);
    transport_gather(&self, sizeof self, cluster->rank_info);
    watchdog_start_heartbeat(cluster->rank_info, cluster->ranks);
    return cluster;
}

void cluster_stop_rank(struct cluster *cluster, int rank)
{
    transport_send(rank, message_of_number(MESSAGE_STOP, cluster->job, 0));
    if (!cluster->rank_info[rank].lost && !cluster->rank_info[rank].awaited) {
        cluster->rank_info[rank].awaited = true;
        cluster->awaited_count++;
    }
}

void cluster_await_stops(struct cluster *cluster)
{
    struct awake_clock waited = awake_clock_start(0.1);
    while (cluster->awaited_count &&
           awake_clock_read(&waited) <
               (stop_requested() ? HURRIED_PATIENCE_SECONDS : PATIENCE_SECONDS))
        worker_step(cluster->own_worker);
    for (int rank = 0; rank < cluster->ranks; rank++) {
        if (cluster->rank_info[rank].awaited)
            cluster_set_lost(cluster, rank, true);
        cluster->rank_info[rank].awaited = false;
    }
    cluster->awaited_count = 0;
    watchdog_after_job();
}

void cluster_dismiss(struct cluster *cluster, enum status status)
{
    /* Every rank has to answer first: one that is frozen would make MPI's shutdown wait for ever.
     */
    cluster->job++;
    for (int rank = 1; rank < cluster->ranks; rank++)
        cluster_stop_rank(cluster, rank);
    cluster_await_stops(cluster);
    watchdog_end();
    stop_exit_within(SHUTDOWN_SECONDS, status);
    for (int rank = 1; rank < cluster->ranks; rank++)
        if (cluster->rank_info[rank].lost)
            watchdog_abort(status);
    for (int rank = 1; rank < cluster->ranks; rank++)
        transport_send(rank, message_of_number(MESSAGE_EXIT, cluster->job, 0));
    transport_end();
    worker_free(cluster->own_worker);
    free(cluster->rank_info);
    free(cluster);
}

void cluster_set_lost(struct cluster *cluster, int rank, bool lost)
{
    struct rank_info *info = &cluster->rank_info[rank];
    if (info->lost != lost)
        note("rank %d on %s %s", rank, info->host,
             lost ? "has stopped answering" : "is answering again");
    info->lost = lost;
}

bool cluster_check_kernel(const struct cluster *cluster, const char *name, struct error *error)
{
    if (strcmp(name, "auto") == 0)
        return true;
    enum instruction_set set = instruction_set_named(name);
    for (int rank = 0; rank < cluster->ranks; rank++) {
        const struct rank_info *info = &cluster->rank_info[rank];
        if (!(info->kernels >> set & 1))
            return FAIL(error, STATUS_USAGE,
                        "the CPU of rank %d on %s cannot run the %s kernel%s; --kernel auto picks "
                        "one that it can",
                        rank, info->host, name,
                        instruction_sets_built() >> set & 1 ? "" : ", which is not in this build");
    }
    return true;
}

void cluster_expect_kernels(struct cluster *cluster, const struct method *method,
                            const char *wanted, int ranks)
{
    for (struct rank_info *info = cluster->rank_info; info < cluster->rank_info + ranks; info++)
        snprintf(info->kernel, sizeof info->kernel, "%s",
                 instruction_set_names[method_kernel(method, info->kernels, wanted)]);
}

void cluster_warn_if_crowded(const struct cluster *cluster)
{
    struct host_groups hosts = host_groups_of(cluster->rank_info, cluster->ranks);
    const struct host_group *host = host_groups_find_crowded(&hosts);
    if (host)
        note("warning: %zu ranks outnumber their %zu core%s on %s, so the times mean little",
             host->rank_count, host->cores, host->cores == 1 ? "" : "s", host->name);
    host_groups_free(&hosts);
}
