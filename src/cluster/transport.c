#include "cluster/transport.h"

#include "base/clock.h"
#include "formats/notation.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { TAG = 1, ABORT_SECONDS = 30 };

/* A packet that MPI is still sending or receiving. */
struct transfer {
    MPI_Request request;
    struct packet *packet;
    bool failed;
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

/* Open MPI before 4.1.7 and 5.0.4 grants a second thread, but sets UCX up for one alone: see its
 * pull request 12577. */
static bool library_misstates_threads(void)
{
    struct text name = {0};
    text_clear(&name);
    transport_describe(&name);
    uint64_t number = 0, part;
    const char *at = strncmp(name.data, "Open MPI v", 10) == 0 ? name.data + 10 : NULL;
    for (int i = 0; i < 3 && at && (at = read_whole_number(at + (*at == '.'), &part)); i++)
        number = 100 * number + part;
    number -= at && *at; /* 4.1.7a1 comes before 4.1.7 */
    text_free(&name);
    return at && (number < 40107 || (number >= 49999 && number < 50004));
}

/* Over TCP, rank 0 holds a socket for each rank. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

void transport_start(bool use_mpi)
{
    with_mpi = use_mpi;
    if (!with_mpi)
        return;
    allow_many_files();
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    allows_threads = provided >= MPI_THREAD_SERIALIZED && !library_misstates_threads();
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

void transport_end_startup(void)
{
    if (!with_mpi)
        return;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
}

static struct transfer *begin(struct transfers *transfers, struct packet *packet)
{
    RESERVE(transfers->at, transfers->capacity, transfers->count + 1);
    transfers->at[transfers->count] = (struct transfer){.packet = packet};
    return &transfers->at[transfers->count++];
}

/* A launcher may keep the job going when a rank dies. Its messages are then lost, as if it had
 * frozen. Any other error ends the job, since a living rank's message must never go missing. */
static bool succeeded(int code)
{
    int class = code, length;
    if (code != MPI_SUCCESS)
        MPI_Error_class(code, &class);
#if defined(OPEN_MPI) && defined(MPIX_ERR_PROC_FAILED)
    if (class == MPIX_ERR_PROC_FAILED || class == MPIX_ERR_PROC_FAILED_PENDING) {
        /* Until then, no message from anyone can be received. */
        MPIX_Comm_failure_ack(MPI_COMM_WORLD);
        return false;
    }
#endif
    if (class == MPI_SUCCESS)
        return true;
    char words[MPI_MAX_ERROR_STRING];
    MPI_Error_string(code, words, &length);
    note("MPI failed on rank %d: %s", own_rank, words);
    MPI_Abort(MPI_COMM_WORLD, STATUS_STOPPED);
    return false;
}

static bool has_ended(struct transfer *transfer)
{
    int ended = false;
    if (!transfer->failed)
        transfer->failed = !succeeded(MPI_Test(&transfer->request, &ended, MPI_STATUS_IGNORE));
    return ended || transfer->failed;
}

void transport_send(int to, struct packet *packet)
{
    if (to == own_rank) {
        packet->from = own_rank;
        packet_push(&arrived, packet);
        return;
    }
    pthread_mutex_lock(&mpi_lock);
    struct transfer *transfer = begin(&sending, packet);
    transfer->failed = !succeeded(MPI_Isend(packet->body.data, (int)packet->body.length, MPI_BYTE,
                                            to, TAG, MPI_COMM_WORLD, &transfer->request));
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): has_ended tests the request. */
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
    if (!succeeded(MPI_Improbe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, &message, &status)) ||
        !found)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &length);
    struct packet *packet = packet_new(NULL, 0);
    packet->from = status.MPI_SOURCE;
    struct transfer *transfer = begin(&receiving, packet);
    transfer->failed = !succeeded(MPI_Imrecv(text_extend(&packet->body, (size_t)length), length,
                                             MPI_BYTE, &message, &transfer->request));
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
        /* One that has failed stays, so that nothing after the gap is believed. */
        if (!behind && has_ended(transfer) && !transfer->failed)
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
