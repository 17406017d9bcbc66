/* Puts the workers' reports of boards back in the order in which their batches were dealt. */
#ifndef CLUSTER_COLLATOR_H
#define CLUSTER_COLLATOR_H

#include "cluster/packet.h"

struct collator;
struct collator *collator_new(int workers);
void collator_free(struct collator *collator);

void collator_expect_batch(struct collator *collator, int worker);

/* Takes over the caller's hold on the report. */
void collator_add(struct collator *collator, struct packet *report);

/* The report whose turn it is, or NULL if that one has not come. */
struct packet *collator_next(struct collator *collator);

#endif
