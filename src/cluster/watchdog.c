#include "cluster/watchdog.h"

#include "cluster/host_groups.h"
#include "cluster/message.h"
#include "cluster/transport.h"
#include "system/awake_clock.h"
#include "system/saving.h"
#include "system/stop.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a few workers watch rank 0, so that the log gets one message and not thousands. They are on
 * different hosts, since the whole of rank 0's host may freeze. */
enum { MOST_WATCHERS = 3, FAREWELL_SECONDS = 5 };

struct heartbeat {
    struct message_head head;
    double patience; /* the seconds of silence that end the job; 0 if this worker does not watch */
    char host[HOST_NAME_SIZE];
    bool is_farewell; /* the job is being aborted, with this status */
    enum status status;
};

static double hang_seconds = 600;
static char own_host[HOST_NAME_SIZE];

/* What the second thread does at each tick, if anything. */
static void (*duty)(void);
static pthread_mutex_t duty_lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    long rank;
    struct awake_clock waited;
    double limit;
} startup;

static struct {
    int watchers[MOST_WATCHERS], watcher_count;
    bool thread_beats; /* or else the main thread does, while a job runs */
    double next_beat;  /* of the main thread; 0 while the watchers rest */
    unsigned save;     /* see saving_number */
    struct awake_clock saving;
} master;

static struct {
    struct heartbeat latest;
    struct awake_clock silence;
} worker;

/* By this much one rank is more patient than another. Also the grace after a request to stop. */
static double step_seconds(void)
{
    return hang_seconds / 20;
}

static double tick_seconds(void)
{
    return fmin(1, step_seconds());
}

static void *keep_watch(void *unused)
{
    for (;;) {
        clock_sleep(tick_seconds());
        pthread_mutex_lock(&duty_lock);
        if (duty)
            duty();
        pthread_mutex_unlock(&duty_lock);
    }
    return unused;
}

static void set_duty(void (*check)(void))
{
    pthread_mutex_lock(&duty_lock);
    duty = check;
    pthread_mutex_unlock(&duty_lock);
}

static void check_startup(void)
{
    double waited = awake_clock_read(&startup.waited);
    if (stop_requested())
        startup.limit = fmin(startup.limit, waited + step_seconds());
    /* Low ranks speak first, and the launcher ends the others before they can. */
    if (waited < startup.limit + step_seconds() * log2((double)startup.rank + 1))
        return;
    char cause[64] = "";
    if (stop_requested())
        snprintf(cause, sizeof cause, "stopped by %s: ", stop_cause());
    note("%srank %ld on %s has waited %s for the other ranks to start; one may be frozen or out of "
         "reach",
         cause, startup.rank, own_host, DURATION_TEXT(waited));
    _exit(STATUS_STOPPED);
}

bool watchdog_begin_startup(long rank, struct error *error)
{
    const char *setting = getenv("NQUEENS_HANG_SECONDS");
    if (setting && *setting) {
        char *end;
        hang_seconds = strtod(setting, &end);
        if (*end || !(hang_seconds >= 1))
            return FAIL(error, STATUS_USAGE, "NQUEENS_HANG_SECONDS needs a number from 1, not '%s'",
                        setting);
        hang_seconds = fmin(hang_seconds, 1e9); /* infinity would not survive the arithmetic */
    }
    gethostname(own_host, sizeof own_host - 1);
    startup.rank = rank;
    startup.waited = awake_clock_start(2 * tick_seconds());
    startup.limit = hang_seconds;
    duty = check_startup;
    /* Signals are for the main thread. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, keep_watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || FAIL(error, STATUS_SYSTEM, "cannot start a thread: %s", strerror(failure));
}

void watchdog_end(void)
{
    set_duty(NULL);
}

static void beat(bool is_watched)
{
    for (int i = 0; i < master.watcher_count; i++) {
        struct heartbeat beat = {.head.kind = MESSAGE_HEARTBEAT,
                                 .patience = is_watched ? hang_seconds + i * step_seconds() : 0};
        memcpy(beat.host, own_host, sizeof beat.host);
        transport_send(master.watchers[i], packet_new(&beat, sizeof beat));
    }
    transport_advance_sends();
}

/* Computing and waiting for a pipe are life. An endless save is not. */
static void check_master(void)
{
    unsigned save = saving_number();
    if (!save || save != master.save)
        master.saving = awake_clock_start(2 * tick_seconds());
    master.save = save;
    /* A little before the watchers, who would not know the cause. */
    if (awake_clock_read(&master.saving) > hang_seconds - 4 * tick_seconds()) {
        note_release_held();
        note("rank 0 on %s has waited %s for a save to end; the file server may be down", own_host,
             DURATION_TEXT(master.saving.seconds));
        _exit(STATUS_STOPPED);
    }
    if (master.thread_beats)
        beat(true);
}

static void choose_watchers(const struct rank_info *rank_info, int ranks)
{
    struct host_groups hosts = host_groups_of(rank_info, ranks);
    for (size_t i = 0; i < hosts.count && master.watcher_count < MOST_WATCHERS; i++) {
        size_t first_worker = hosts.at[i].ranks[0] == 0;
        if (first_worker < hosts.at[i].rank_count)
            master.watchers[master.watcher_count++] = hosts.at[i].ranks[first_worker];
    }
    host_groups_free(&hosts);
}

void watchdog_start_heartbeat(const struct rank_info *rank_info, int ranks)
{
    choose_watchers(rank_info, ranks);
    master.thread_beats = transport_allows_threads();
    beat(master.thread_beats);
    /* Or the first heartbeats might wait, unsent, until rank 0 next looks for messages. */
    transport_end_startup();
    set_duty(check_master);
}

void watchdog_during_job(void)
{
    if (master.thread_beats || clock_now() < master.next_beat)
        return;
    master.next_beat = clock_now() + tick_seconds();
    /* This thread cannot beat while it waits for the reader of a pipe. */
    beat(!stop_is_enforced());
}

void watchdog_after_job(void)
{
    if (master.next_beat > 0)
        beat(false);
    master.next_beat = 0;
}

void watchdog_abort(enum status status)
{
    struct heartbeat farewell = {
        .head.kind = MESSAGE_HEARTBEAT, .is_farewell = true, .status = status};
    for (int rank = 1; rank < transport_ranks(); rank++)
        transport_send(rank, packet_new(&farewell, sizeof farewell));
    for (double since = clock_now(); clock_now() < since + 0.5; transport_wait(since))
        packet_release(transport_receive());
    transport_abort(status);
}

struct packet *watchdog_receive(void)
{
    for (struct packet *packet; (packet = transport_receive()); packet_release(packet)) {
        if (message_head_of(packet).kind != MESSAGE_HEARTBEAT)
            return packet;
        memcpy(&worker.latest, packet->body.data, sizeof worker.latest);
        worker.silence = awake_clock_start(tick_seconds());
        if (worker.latest.is_farewell)
            stop_exit_within(FAREWELL_SECONDS, worker.latest.status);
    }
    if (worker.latest.patience > 0 && awake_clock_read(&worker.silence) > worker.latest.patience) {
        note("rank 0 on %s has been silent for %s, so rank %d ends the job", worker.latest.host,
             DURATION_TEXT(worker.latest.patience), transport_rank());
        watchdog_abort(STATUS_STOPPED);
    }
    return NULL;
}
