#include "cluster/transport.h"

#include "base/clock.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TAG = 1, ABORT_SECONDS = 30 };

/* A packet that MPI is still sending or receiving. */
struct transfer {
    MPI_Request request;
    struct packet *packet;
};

struct transfers {
    struct transfer *at;
    size_t count, capacity;
};

static bool with_mpi, allows_threads;
static pthread_mutex_t mpi_lock = PTHREAD_MUTEX_INITIALIZER;
static int own_rank, rank_count = 1;
static struct transfers sending, receiving;
static struct packet_queue arrived;

void transport_start(bool use_mpi)
{
    with_mpi = use_mpi;
    if (!with_mpi)
        return;
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    allows_threads = provided >= MPI_THREAD_SERIALIZED;
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

bool transport_allows_threads(void)
{
    return allows_threads;
}

int transport_rank(void)
{
    return own_rank;
}

int transport_ranks(void)
{
    return rank_count;
}

void transport_gather(const void *own, size_t size, void *all)
{
    if (with_mpi)
        MPI_Gather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
    else
        memcpy(all, own, size);
}

void transport_barrier(void)
{
    if (with_mpi)
        MPI_Barrier(MPI_COMM_WORLD);
}

static MPI_Request *begin(struct transfers *transfers, struct packet *packet)
{
    RESERVE(transfers->at, transfers->capacity, transfers->count + 1);
    transfers->at[transfers->count].packet = packet;
    return &transfers->at[transfers->count++].request;
}

static bool has_ended(struct transfer *transfer)
{
    int ended;
    MPI_Test(&transfer->request, &ended, MPI_STATUS_IGNORE);
    return ended;
}

void transport_send(int to, struct packet *packet)
{
    if (to == own_rank) {
        packet->from = own_rank;
        packet_push(&arrived, packet);
        return;
    }
    pthread_mutex_lock(&mpi_lock);
    MPI_Isend(packet->body.data, (int)packet->body.length, MPI_BYTE, to, TAG, MPI_COMM_WORLD,
              begin(&sending, packet));
    pthread_mutex_unlock(&mpi_lock);
}

static void release_sent(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < sending.count; i++)
        if (has_ended(&sending.at[i]))
            packet_release(sending.at[i].packet);
        else
            sending.at[kept++] = sending.at[i];
    sending.count = kept;
}

/* Releasing is left to the main thread, which may still hold the same packets. */
void transport_advance_sends(void)
{
    pthread_mutex_lock(&mpi_lock);
    for (size_t i = 0; i < sending.count; i++)
        has_ended(&sending.at[i]);
    pthread_mutex_unlock(&mpi_lock);
}

static bool begin_receiving(void)
{
    int found, length;
    MPI_Message message;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, &message, &status);
    if (!found)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &length);
    struct packet *packet = packet_new(NULL, 0);
    packet->from = status.MPI_SOURCE;
    MPI_Imrecv(text_extend(&packet->body, (size_t)length), length, MPI_BYTE, &message,
               begin(&receiving, packet));
    return true;
}

static void collect_received(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < receiving.count; i++) {
        struct transfer *transfer = &receiving.at[i];
        /* A short message must not overtake a long one from the same rank. */
        bool behind = false;
        for (size_t earlier = 0; earlier < kept; earlier++)
            behind |= receiving.at[earlier].packet->from == transfer->packet->from;
        if (!behind && has_ended(transfer))
            packet_push(&arrived, transfer->packet);
        else
            receiving.at[kept++] = *transfer;
    }
    receiving.count = kept;
}

struct packet *transport_receive(void)
{
    if (!arrived.first && rank_count > 1) {
        pthread_mutex_lock(&mpi_lock);
        release_sent();
        /* A probe that fetches a message from the network may show it only to the next probe. */
        for (int misses = 0; misses < 2;)
            misses += !begin_receiving();
        collect_received();
        pthread_mutex_unlock(&mpi_lock);
    }
    return packet_pop(&arrived);
}

void transport_wait(double idle_since)
{
    /* What a rank sends itself is there at once. */
    if (!arrived.first)
        clock_sleep(fmin(1e-3, fmax(2e-5, (clock_now() - idle_since) / 8)));
}

void transport_end(void)
{
    packet_release_all(&arrived);
    for (double since = clock_now(); sending.count; release_sent())
        transport_wait(since);
    free(sending.at);
    free(receiving.at);
    if (with_mpi)
        MPI_Finalize();
}

void transport_abort(enum status status)
{
    /* The launcher needs a moment to pass on what has been printed. */
    clock_sleep(0.2);
    stop_exit_within(ABORT_SECONDS, status);
    pthread_mutex_lock(&mpi_lock);
    if (with_mpi)
        MPI_Abort(MPI_COMM_WORLD, (int)status);
    exit((int)status);
}

void transport_describe(struct text *text)
{
    char description[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(description, &length);
    description[strcspn(description, ",\n")] = '\0';
    const char *space = "";
    for (char *word = strtok(description, " \t"); word; word = strtok(NULL, " \t"), space = " ")
        text_printf(text, "%s%s", space, word);
}

bool transport_needs_srun_plugin(void)
{
#ifdef OPEN_MPI
    return true;
#else
    return false;
#endif
}
