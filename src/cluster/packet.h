/* The bytes of one message. */
#ifndef CLUSTER_PACKET_H
#define CLUSTER_PACKET_H

#include "system/text.h"

struct packet {
    struct text body;
    int from;
    int references; /* one packet can be on its way to many ranks */
    struct packet *next;
};

/* Starts as {0}. A packet is in one queue at most. */
struct packet_queue {
    struct packet *first, *last;
};

/* Begins with a copy of the bytes, and has one reference. */
struct packet *packet_new(const void *bytes, size_t length);
struct packet *packet_share(struct packet *packet);
void packet_release(struct packet *packet);

void packet_push(struct packet_queue *queue, struct packet *packet);
struct packet *packet_pop(struct packet_queue *queue); /* NULL if it is empty */
void packet_release_all(struct packet_queue *queue);

#endif
