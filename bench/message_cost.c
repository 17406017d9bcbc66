/* Prints the seconds that rank 0 spends in the real transport on each message, in or out, while
 * rank 1 sends every message straight back. To be launched on two ranks. */
#include "base/clock.h"
#include "cluster/transport.h"

#include <stdio.h>

enum { ROUND_TRIPS = 200000, IN_FLIGHT = 64, MESSAGE_BYTES = 200 };

static struct packet *await_packet(void)
{
    struct packet *packet = NULL;
    while (!packet)
        packet = transport_receive();
    return packet;
}

static void echo(void)
{
    for (int i = 0; i < ROUND_TRIPS; i++)
        transport_send(0, await_packet());
}

static void time_messages(void)
{
    static const char body[MESSAGE_BYTES];
    double start = clock_now();
    for (int i = 0; i < ROUND_TRIPS + IN_FLIGHT; i++) {
        if (i >= IN_FLIGHT)
            packet_release(await_packet());
        if (i < ROUND_TRIPS)
            transport_send(1, packet_new(body, sizeof body));
    }
    printf("%.9f\n", (clock_now() - start) / (2 * ROUND_TRIPS));
}

int main(void)
{
    transport_start(true);
    if (transport_ranks() != 2) {
        fputs("usage: mpirun -np 2 message_cost\n", stderr);
        transport_abort(STATUS_USAGE);
    }
    (transport_rank() ? echo : time_messages)();
    transport_end();
    return STATUS_OK;
}
