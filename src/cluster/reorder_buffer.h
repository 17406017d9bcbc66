/* Puts the workers' reports of boards back in the order in which their batches were sent. */
#ifndef CLUSTER_REORDER_BUFFER_H
#define CLUSTER_REORDER_BUFFER_H

#include "cluster/packet.h"

struct reorder_buffer;
struct reorder_buffer *reorder_buffer_new(int workers);
void reorder_buffer_free(struct reorder_buffer *reorder);

void reorder_buffer_expect_batch(struct reorder_buffer *reorder, int worker);

/* Takes over the caller's reference to the report. */
void reorder_buffer_add(struct reorder_buffer *reorder, struct packet *report);

/* The next report in that order, or NULL if that one has not come. */
struct packet *reorder_buffer_next(struct reorder_buffer *reorder);

#endif
