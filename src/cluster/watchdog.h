/* Ends a job that would otherwise hang: one whose ranks do not all start, or whose rank 0 stops or
 * cannot finish a save. The master itself notices a worker that stops. */
#ifndef CLUSTER_WATCHDOG_H
#define CLUSTER_WATCHDOG_H

#include "cluster/packet.h"
#include "cluster/rank_info.h"

/* Comes before MPI starts, on every rank. `rank` is the launcher's number for it, or else 0. Fails
 * if NQUEENS_HANG_SECONDS is set to something other than a time. */
bool watchdog_begin_startup(long rank, struct error *error);

/* Ends start-up on rank 0, and from then on sends heartbeats from another thread, so that nothing
 * that rank 0 may spend its time on looks like a hang. */
void watchdog_start_heartbeat(const struct rank_info *rank_info, int ranks);

/* Where MPI takes no calls from a second thread, these send the heartbeats, so rank 0 is watched
 * only while a job runs. It calls the first many times a second. */
void watchdog_during_job(void);
void watchdog_after_job(void);

/* In place of transport_receive on a worker. Keeps heartbeats to itself, and aborts the job when
 * rank 0 has been silent for too long. */
struct packet *watchdog_receive(void);

/* A launcher that outlives dead ranks also outlives an abort, so this first tells each worker to
 * leave by itself if it is not ended. */
_Noreturn void watchdog_abort(enum status status);

/* Comes before the transport ends, and on a worker once start-up has ended. */
void watchdog_end(void);

#endif
