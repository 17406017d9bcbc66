/* Carries packets between ranks, in order for each pair. After the start nothing here waits for
 * another rank, so a frozen one cannot hold up the rest. */
#ifndef CLUSTER_TRANSPORT_H
#define CLUSTER_TRANSPORT_H

#include "cluster/packet.h"

/* Without MPI there is one rank, which can only talk to itself. */
void transport_start(bool use_mpi);
int transport_rank(void);
int transport_ranks(void);

/* For start-up; every rank calls them. Rank 0 gathers `size` bytes from each, in order of rank. */
void transport_gather(const void *own, size_t size, void *all);
void transport_end_startup(void); /* waits for all ranks */

/* Takes over the caller's reference to the packet. */
void transport_send(int to, struct packet *packet);

/* NULL if nothing has arrived. Sending makes progress only in these two calls. */
struct packet *transport_receive(void);
void transport_advance_sends(void);

/* Whether a second thread may send to other ranks and advance the sends. */
bool transport_allows_threads(void);

/* Sleeps for a small part of the time since `idle_since`, where MPI itself would spin. */
void transport_wait(double idle_since);

/* Every rank calls transport_end, or one calls transport_abort. */
void transport_end(void);
_Noreturn void transport_abort(enum status status);

/* The first line of the MPI library's own description. Works before the start. */
void transport_describe(struct text *text);

/* Whether the library aborts the program when a bare srun has started it. */
bool transport_needs_srun_plugin(void);

#endif
