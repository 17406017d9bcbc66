/* Solves the batches that the master sends, and sends back bulletins. Every rank has one, rank 0
 * too. */
#ifndef CLUSTER_WORKER_H
#define CLUSTER_WORKER_H

#include "cluster/packet.h"

struct worker;

/* The worker calls `exchange` about every millisecond, even inside a task. It must pass the packets
 * that have come from the master to worker_receive. On rank 0 it also does the master's work. */
struct worker *worker_new(void (*exchange)(void *context), void *context);
void worker_free(struct worker *worker);

/* Takes over the caller's reference to the packet. */
void worker_receive(struct worker *worker, struct packet *packet);

/* Calls `exchange`, then acts on one message, or sleeps a little if there is none. False once the
 * worker is told to exit. */
bool worker_step(struct worker *worker);

#endif
