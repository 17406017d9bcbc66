#include "cluster/packet.h"

#include "system/alloc.h"

#include <stdlib.h>

struct packet *packet_new(const void *bytes, size_t length)
{
    struct packet *packet = alloc_zeroed(1, sizeof *packet);
    packet->references = 1;
    text_add(&packet->body, bytes, length);
    return packet;
}

struct packet *packet_share(struct packet *packet)
{
    packet->references++;
    return packet;
}

void packet_release(struct packet *packet)
{
    if (packet && !--packet->references) {
        text_free(&packet->body);
        free(packet);
    }
}

void packet_push(struct packet_queue *queue, struct packet *packet)
{
    packet->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = packet;
    queue->last = packet;
}

struct packet *packet_pop(struct packet_queue *queue)
{
    struct packet *packet = queue->first;
    if (packet)
        queue->first = packet->next;
    return packet;
}

void packet_release_all(struct packet_queue *queue)
{
    for (struct packet *packet; (packet = packet_pop(queue));)
        packet_release(packet);
}
