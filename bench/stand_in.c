#include "stand_in.h"

#include "cluster/message.h"
#include "cluster/transport.h"
#include "system/alloc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS_PER_HOST = 64 };

/* The latency of a slow Ethernet. The other two are the worker's own. */
static const double LATENCY_SECONDS = 1e-4, POLL_SECONDS = 1e-3, HEARTBEAT_SECONDS = 1;
static const double SOLUTIONS_PER_SECOND = 2e9;

struct modelled_worker {
    double briefed_at, free_at, bulletin_seconds;
};

/* A bulletin on its way to the master. */
struct flight {
    double lands_at;
    uint64_t order; /* keeps a worker's bulletins in order when they land together */
    struct packet *packet;
};

static struct model model;
static struct traffic traffic;
static struct rank_info every_rank;
static struct modelled_worker *workers;
static double now;
static struct flight *heap;
static size_t flights, heap_capacity;
static struct solved_task *solved;
static size_t solved_capacity;

void stand_in_start(const struct model *given)
{
    model = *given;
    workers = alloc_zeroed((size_t)model.ranks, sizeof *workers);
}

struct traffic stand_in_traffic(void)
{
    return traffic;
}

double __wrap_clock_now(void)
{
    return now;
}

static bool lands_before(const struct flight *a, const struct flight *b)
{
    return a->lands_at < b->lands_at || (a->lands_at == b->lands_at && a->order < b->order);
}

static void push_flight(double lands_at, struct packet *packet)
{
    static uint64_t order;
    struct flight flight = {lands_at, order++, packet};
    RESERVE(heap, heap_capacity, flights + 1);
    size_t at = flights++;
    for (; at && lands_before(&flight, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = flight;
}

static struct packet *pop_flight(void)
{
    struct packet *first = heap[0].packet;
    struct flight last = heap[--flights];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < flights; at = child) {
        child += child + 1 < flights && lands_before(&heap[child + 1], &heap[child]);
        if (!lands_before(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

/* Sends the bulletin at `time`, on the worker's clock, and begins the next. */
static void bulletin_at(int rank, struct bulletin *bulletin, double time)
{
    bulletin->to = time;
    bulletin->busy = time - bulletin->from;
    memcpy(bulletin->kernel, every_rank.kernel, sizeof bulletin->kernel);
    struct packet *packet = packet_new(bulletin, sizeof *bulletin);
    message_seal_bulletin(packet, bulletin, solved);
    packet->from = rank;
    push_flight(workers[rank].briefed_at + time + LATENCY_SECONDS, packet);
    *bulletin = (struct bulletin){.head = bulletin->head, .from = time};
}

/* Nothing changes a batch once it is sent, so all of its bulletins are known at once. They follow
 * the rule of cluster/worker.c: when one is due, even inside a task, and at the batch's end. */
static void work_through(int rank, const struct packet *batch, double noticed_at)
{
    struct modelled_worker *worker = &workers[rank];
    double time = fmax(worker->free_at, noticed_at) - worker->briefed_at;
    struct bulletin bulletin = {.head = {MESSAGE_BULLETIN, message_head_of(batch).job, 0},
                                .from = time};
    struct task task;
    uint64_t position;
    for (size_t at = 0; message_next_task(batch, &at, &position, &task);) {
        double seconds = model.task_seconds[position];
        for (;;) {
            double wait = bulletin.solved ? worker->bulletin_seconds : HEARTBEAT_SECONDS;
            double due = fmax(time, bulletin.from + wait);
            if (due >= time + seconds)
                break;
            bulletin_at(rank, &bulletin, due);
        }
        time += seconds;
        RESERVE(solved, solved_capacity, bulletin.solved + 1);
        solved[bulletin.solved++] = (struct solved_task){
            .reply = {position, {.subtotal = (uint64_t)(seconds * SOLUTIONS_PER_SECOND)}, seconds}};
        now += model.task_cost;
    }
    bulletin.ends_batch = true;
    bulletin_at(rank, &bulletin, time);
    worker->free_at = worker->briefed_at + time;
    traffic.batches++;
}

static void brief(int rank, const struct packet *job, double noticed_at)
{
    struct assignment assignment;
    message_read_job(job, &assignment);
    workers[rank] =
        (struct modelled_worker){noticed_at, noticed_at, assignment.pace.bulletin_seconds};
    problem_free(&assignment.problem);
}

static void charge_message(void)
{
    traffic.messages++;
    now += model.message_cost;
}

void transport_send(int to, struct packet *packet)
{
    charge_message();
    double noticed_at = now + LATENCY_SECONDS + POLL_SECONDS;
    struct message_head head = message_head_of(packet);
    if (head.kind == MESSAGE_JOB) {
        brief(to, packet, noticed_at);
    } else if (head.kind == MESSAGE_BATCH) {
        work_through(to, packet, noticed_at);
    } else if (head.kind == MESSAGE_STOP) {
        struct bulletin last = {.head = {MESSAGE_BULLETIN, head.job, 0}, .ends_job = true};
        bulletin_at(to, &last, noticed_at - workers[to].briefed_at);
    }
    packet_release(packet);
}

struct packet *transport_receive(void)
{
    if (!flights || heap[0].lands_at > now)
        return NULL;
    charge_message();
    return pop_flight();
}

/* The real rank 0 goes back to its own task for this long. */
void transport_wait(double idle_since)
{
    (void)idle_since;
    now += POLL_SECONDS;
}

void transport_end_startup(void)
{
}

void transport_advance_sends(void)
{
}

bool transport_allows_threads(void)
{
    return false;
}

int transport_rank(void)
{
    return 0;
}

int transport_ranks(void)
{
    return model.ranks;
}

void transport_gather(const void *own, size_t size, void *all)
{
    memcpy(&every_rank, own, size);
    struct rank_info *rank_info = all;
    for (int rank = 0; rank < model.ranks; rank++) {
        rank_info[rank] = every_rank;
        snprintf(rank_info[rank].host, sizeof rank_info->host, "node%04d", rank / RANKS_PER_HOST);
    }
}

void transport_end(void)
{
    while (flights)
        packet_release(pop_flight());
    free(heap);
    free(solved);
    free(workers);
}

void transport_abort(enum status status)
{
    exit((int)status);
}
