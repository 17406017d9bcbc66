#include "cluster/reorder_buffer.h"

#include "cluster/message.h"
#include "system/alloc.h"

#include <stdlib.h>

struct reorder_buffer {
    int workers;
    struct packet_queue *reports; /* by worker */
    struct packet_queue
        batches; /* an empty packet for each unfinished batch; `from` is its worker */
};

struct reorder_buffer *reorder_buffer_new(int workers)
{
    struct reorder_buffer *reorder = alloc_zeroed(1, sizeof *reorder);
    reorder->workers = workers;
    reorder->reports = alloc_zeroed((size_t)workers, sizeof *reorder->reports);
    return reorder;
}

void reorder_buffer_free(struct reorder_buffer *reorder)
{
    if (!reorder)
        return;
    for (int worker = 0; worker < reorder->workers; worker++)
        packet_release_all(&reorder->reports[worker]);
    packet_release_all(&reorder->batches);
    free(reorder->reports);
    free(reorder);
}

void reorder_buffer_expect_batch(struct reorder_buffer *reorder, int worker)
{
    struct packet *batch = packet_new(NULL, 0);
    batch->from = worker;
    packet_push(&reorder->batches, batch);
}

void reorder_buffer_add(struct reorder_buffer *reorder, struct packet *report)
{
    packet_push(&reorder->reports[report->from], report);
}

struct packet *reorder_buffer_next(struct reorder_buffer *reorder)
{
    const struct packet *batch = reorder->batches.first;
    struct packet *report = batch ? packet_pop(&reorder->reports[batch->from]) : NULL;
    if (report && message_report(report).ends_batch)
        packet_release(packet_pop(&reorder->batches));
    return report;
}
