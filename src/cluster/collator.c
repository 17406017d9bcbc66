#include "cluster/collator.h"

#include "base/alloc.h"
#include "cluster/message.h"

#include <stdlib.h>

struct collator {
    int workers;
    struct packet_queue *reports; /* by worker */
    struct packet_queue turns;    /* an empty packet for each batch, from its worker */
};

struct collator *collator_new(int workers)
{
    struct collator *collator = alloc_zeroed(1, sizeof *collator);
    collator->workers = workers;
    collator->reports = alloc_zeroed((size_t)workers, sizeof *collator->reports);
    return collator;
}

void collator_free(struct collator *collator)
{
    if (!collator)
        return;
    for (int worker = 0; worker < collator->workers; worker++)
        packet_release_all(&collator->reports[worker]);
    packet_release_all(&collator->turns);
    free(collator->reports);
    free(collator);
}

void collator_expect_batch(struct collator *collator, int worker)
{
    struct packet *turn = packet_new(NULL, 0);
    turn->from = worker;
    packet_push(&collator->turns, turn);
}

void collator_add(struct collator *collator, struct packet *report)
{
    packet_push(&collator->reports[report->from], report);
}

struct packet *collator_next(struct collator *collator)
{
    const struct packet *turn = collator->turns.first;
    struct packet *report = turn ? packet_pop(&collator->reports[turn->from]) : NULL;
    if (report && message_report(report).ends_batch)
        packet_release(packet_pop(&collator->turns));
    return report;
}
