#include "cluster/master.h"

#include "base/clock.h"
#include "cluster/transport.h"
#include "system/alloc.h"
#include "system/awake_clock.h"
#include "system/stop.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_WINDOWS = 64 << 20, SMALLEST_WINDOW = 16 << 10, LARGEST_WINDOW = 16 << 20 };

struct master {
    struct cluster *cluster;
    const struct job *job;
    struct activity *activity;
    struct scheduler *scheduler;
    struct packet_queue *early;     /* by rank: bulletins of boards whose turn has not come */
    struct packet_queue unfinished; /* an empty packet for each batch, `from` its rank, in order */
    struct packet *job_message;
    double *job_sent_at; /* by rank; NAN until its first batch */
    double start, seconds;
    struct awake_clock scheduler_clock;
    double next_review;
    bool ended, ended_by_caller, failed;
    struct error *error;
};

/* The scheduler's clock skips long pauses, such as a suspended job or a stalled file server: the
 * silence of the workers then says nothing about them. */
static void read_clock(struct master *master)
{
    master->seconds = clock_now() - master->start;
    awake_clock_read(&master->scheduler_clock);
}

static bool has_job(const struct master *master, int rank)
{
    return !isnan(master->job_sent_at[rank]);
}

static bool send_batch(struct master *master, int rank)
{
    const struct job *job = master->job;
    struct batch batch;
    if (master->ended ||
        !scheduler_deal(master->scheduler, rank, master->scheduler_clock.seconds, &batch))
        return false;
    if (!has_job(master, rank)) {
        master->job_sent_at[rank] = clock_now() - master->start;
        transport_send(rank, packet_share(master->job_message));
    }
    struct packet *packet = message_of_batch(master->cluster->job, batch.errand);
    for (size_t i = 0; i < batch.size; i++) {
        struct task task;
        job->plan->method->seek(job->splitter, selection_task(job->selection, batch.positions[i]),
                                &task);
        message_add_task(packet, batch.positions[i], &task);
    }
    transport_send(rank, packet);
    if (job->ordered) {
        packet_push(&master->unfinished, packet_new(NULL, 0));
        master->unfinished.last->from = rank;
    }
    return true;
}

static void end_job(struct master *master)
{
    if (master->ended)
        return;
    master->ended = true;
    activity_end(master->activity, clock_now() - master->start);
    for (int rank = 0; rank < master->job->ranks; rank++)
        if (has_job(master, rank))
            cluster_stop_rank(master->cluster, rank);
}

static void end_unless(struct master *master, bool caller_goes_on)
{
    if (caller_goes_on)
        return;
    master->ended_by_caller = true;
    end_job(master);
}

static void take_answers(struct master *master, const struct packet *packet,
                         const struct bulletin *bulletin)
{
    const struct job *job = master->job;
    struct rank_info *info = &master->cluster->rank_info[packet->from];
    master->activity->nodes += bulletin->unfinished_nodes;
    for (uint64_t i = 0; i < bulletin->solved; i++) {
        struct solved_task solved = message_solved_task(packet, i);
        struct job_answer answer = {
            .position = solved.reply.position,
            .answer = {selection_task(job->selection, solved.reply.position), solved.reply.result,
                       info->host, info->kernel, solved.reply.seconds, bulletin->route},
            .sample = solved.sample,
            .rank = packet->from,
        };
        answer.kind = scheduler_accept(master->scheduler, packet->from, &solved.reply,
                                       master->scheduler_clock.seconds, &answer.first);
        if (answer.kind == REPLY_FIRST) {
            activity_add_task(master->activity, packet->from, solved.reply.seconds);
            master->activity->nodes += solved.reply.result.nodes;
        }
        if (answer.kind != REPLY_IGNORED && job->on_answer)
            end_unless(master, job->on_answer(job->context, &answer));
    }
}

static void deliver_boards(struct master *master, struct packet *packet)
{
    const struct job *job = master->job;
    struct bulletin bulletin = message_bulletin(packet);
    if (bulletin.boards && !master->ended_by_caller)
        end_unless(master, job->on_boards(job->context, message_boards(packet), bulletin.boards));
    /* Time spent waiting for a slow reader is not silence of the workers. */
    awake_clock_skip(&master->scheduler_clock);
    if (!master->ended)
        transport_send(packet->from,
                       message_of_number(MESSAGE_CREDIT, bulletin.head.job, packet->body.length));
    packet_release(packet);
}

static void take_boards(struct master *master, struct packet *packet)
{
    if (!master->job->ordered) {
        deliver_boards(master, packet);
        return;
    }
    packet_push(&master->early[packet->from], packet);
    while (master->unfinished.first &&
           (packet = packet_pop(&master->early[master->unfinished.first->from]))) {
        if (message_bulletin(packet).ends_batch)
            packet_release(packet_pop(&master->unfinished));
        deliver_boards(master, packet);
    }
}

static void take_work(struct master *master, int rank, const struct bulletin *bulletin)
{
    /* What a rank does after the end, until it hears of it, is not part of the run. */
    double offset = master->job_sent_at[rank], span = bulletin->to - bulletin->from;
    double end = master->ended ? master->activity->seconds : master->seconds;
    double from = offset + bulletin->from, to = fmin(end, offset + bulletin->to);
    if (to > from)
        activity_add_work(master->activity, rank, from, to, bulletin->busy * (to - from) / span,
                          bulletin->waiting * (to - from) / span);
    memcpy(master->cluster->rank_info[rank].kernel, bulletin->kernel, sizeof bulletin->kernel);
}

static void take_failure(struct master *master, const struct packet *packet,
                         const struct bulletin *bulletin)
{
    const struct job *job = master->job;
    const struct rank_info *info = &master->cluster->rank_info[packet->from];
    uint64_t task = selection_task(job->selection, bulletin->failed_position);
    bool failed_check = bulletin->failure == STATUS_CHECK_FAILED;
    if (!master->failed)
        error_set(master->error, bulletin->failure,
                  "%stask %" PRIu64 " failed on rank %d on %s: %s",
                  failed_check ? "check failed: " : "", task, packet->from, info->host,
                  message_boards(packet));
    if (failed_check && job->on_failed_check)
        job->on_failed_check(
            job->context,
            &(struct answer){
                task, {.subtotal = FAILED_CHECK}, info->host, info->kernel, 0, bulletin->route});
    master->failed = true;
    master->activity->of_rank[packet->from].failed_check |= failed_check;
    end_unless(master, false);
}

static void on_bulletin(void *context, struct packet *packet)
{
    struct master *master = context;
    struct bulletin bulletin = message_bulletin(packet);
    int rank = packet->from;
    if (rank < master->job->ranks) {
        read_clock(master);
        scheduler_hear(master->scheduler, rank, master->scheduler_clock.seconds);
    }
    if (bulletin.head.job != master->cluster->job || bulletin.ends_job)
        return;
    if (bulletin.failure) {
        take_failure(master, packet, &bulletin);
        return;
    }
    take_work(master, rank, &bulletin);
    take_answers(master, packet, &bulletin);
    while (send_batch(master, rank))
        continue;
    if (master->job->settings.work == WORK_LIST && bulletin_has_news(&bulletin))
        take_boards(master, packet_share(packet));
}

static void review(struct master *master)
{
    const struct job *job = master->job;
    scheduler_hear(master->scheduler, 0, master->scheduler_clock.seconds);
    scheduler_review(master->scheduler, master->scheduler_clock.seconds);
    /* Every rank gets one batch before any gets a second. */
    for (bool sent = true; sent;) {
        sent = false;
        for (int rank = 0; rank < job->ranks; rank++)
            sent |= send_batch(master, rank);
    }
    for (int rank = 0; rank < job->ranks; rank++)
        cluster_set_lost(master->cluster, rank, scheduler_is_lost(master->scheduler, rank));
    master->next_review =
        master->scheduler_clock.seconds + fmin(0.1, scheduler_batch_seconds(job->ranks) / 2);
}

static void on_quiet(void *context)
{
    struct master *master = context;
    const struct job *job = master->job;
    read_clock(master);
    if (scheduler_is_complete(master->scheduler) || stop_requested())
        end_job(master);
    if (master->scheduler_clock.seconds < master->next_review && !master->ended)
        return;
    if (!master->ended)
        review(master);
    if (job->on_tick)
        end_unless(master, job->on_tick(job->context, master->seconds));
}

static struct pace pace_for(int ranks)
{
    return (struct pace){
        .bulletin_seconds = fmin(2, 1.5 * scheduler_batch_seconds(ranks)),
        .window = (size_t)MAX(SMALLEST_WINDOW, MIN(LARGEST_WINDOW, ALL_WINDOWS / ranks)),
    };
}

bool master_run(struct cluster *cluster, const struct job *job, struct activity *activity,
                struct error *error)
{
    const char **hosts = alloc_zeroed((size_t)job->ranks, sizeof *hosts);
    for (int rank = 0; rank < job->ranks; rank++)
        hosts[rank] = cluster->rank_info[rank].host;
    struct scheduler_setup setup = {job->selection, job->schedule, job->ranks,
                                    hosts,          job->reissue,  job->suspect};
    struct master master = {
        .cluster = cluster,
        .job = job,
        .activity = activity,
        .scheduler = scheduler_new(&setup),
        .early = alloc_zeroed((size_t)job->ranks, sizeof *master.early),
        .job_message =
            message_of_job(++cluster->job, job->plan, &job->settings, pace_for(job->ranks)),
        .job_sent_at = alloc_zeroed((size_t)job->ranks, sizeof *master.job_sent_at),
        .start = clock_now(),
        .scheduler_clock = awake_clock_start(1),
        .error = error,
    };
    activity_init(activity, job->ranks, cluster->rank_info);
    for (int rank = 0; rank < job->ranks; rank++) {
        master.job_sent_at[rank] = NAN;
        if (cluster->rank_info[rank].lost)
            scheduler_give_up_on(master.scheduler, rank);
    }
    cluster_expect_kernels(cluster, job->plan->method, job->settings.kernel, job->ranks);

    cluster->listener = (struct listener){on_bulletin, on_quiet, &master};
    while (!master.ended)
        worker_step(cluster->own_worker);
    cluster_await_stops(cluster);
    cluster->listener = (struct listener){0};

    memcpy(activity->rank_info, cluster->rank_info,
           (size_t)job->ranks * sizeof *cluster->rank_info);
    scheduler_free(master.scheduler);
    for (int rank = 0; rank < job->ranks; rank++)
        packet_release_all(&master.early[rank]);
    packet_release_all(&master.unfinished);
    free(master.early);
    packet_release(master.job_message);
    free(master.job_sent_at);
    free(hosts);
    return !master.failed;
}
