#include "cluster/worker.h"

#include "base/clock.h"
#include "cluster/message.h"
#include "cluster/transport.h"
#include "problem/symmetry.h"
#include "simd/instruction_set.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MASTER = 0, LARGEST_CHUNK = 256 << 10 };
static const double EXCHANGE_SECONDS = 5e-4, LONGEST_BULLETIN_SECONDS = 1;

/* A worker's part in one job. */
struct worker_job {
    uint32_t number;
    struct assignment assignment;
    enum instruction_set kernel;
    enum route route;
    void *solver;
    struct error error; /* STATUS_OK until a task fails */
    struct formatter *formatter;
    size_t board_size;
    size_t uncredited; /* bytes of bulletins that the master has not yet written out */
    uint64_t boards;
    double start;
    double paused; /* seconds spent on messages or waiting for credit, which are not work */

    /* The bulletin that is being put together. */
    struct packet *packet;
    struct bulletin bulletin;
    struct solved_task *solved;
    size_t solved_capacity;
    double paused_before_bulletin;
    struct core_wait core_wait;
    double waited_in_pauses; /* for a core: with a task in hand, that is not idleness */
};

struct worker {
    void (*exchange)(void *context);
    void *context;
    struct packet_queue inbox;
    uint32_t stopped_job;
    bool signal_reported;
    double exchanged_at, idle_since;
    struct worker_job job;
};

struct worker *worker_new(void (*exchange)(void *context), void *context)
{
    struct worker *worker = alloc_zeroed(1, sizeof *worker);
    worker->exchange = exchange;
    worker->context = context;
    worker->idle_since = clock_now();
    return worker;
}

static void free_solver(struct worker_job *job)
{
    if (job->solver)
        job->assignment.plan.method->free_solver(job->solver);
    job->solver = NULL;
}

static void end_job(struct worker_job *job)
{
    free_solver(job);
    if (job->formatter)
        formatter_free(job->formatter);
    problem_free(&job->assignment.problem);
    packet_release(job->packet);
    free(job->solved);
    *job = (struct worker_job){0};
}

void worker_free(struct worker *worker)
{
    end_job(&worker->job);
    packet_release_all(&worker->inbox);
    free(worker);
}

void worker_receive(struct worker *worker, struct packet *packet)
{
    struct message_head head = message_head_of(packet);
    if (head.kind == MESSAGE_STOP)
        worker->stopped_job = head.job;
    if (head.kind != MESSAGE_CREDIT) {
        packet_push(&worker->inbox, packet);
        return;
    }
    if (head.job == worker->job.number)
        worker->job.uncredited -= head.number;
    packet_release(packet);
}

static bool is_stopped(const struct worker *worker)
{
    return worker->stopped_job >= worker->job.number || worker->job.error.status != STATUS_OK;
}

static void begin_bulletin(struct worker_job *job)
{
    packet_release(job->packet);
    job->packet = packet_new(&job->bulletin, sizeof job->bulletin);
    job->bulletin = (struct bulletin){.head = {MESSAGE_BULLETIN, job->number, 0},
                                      .from = clock_now() - job->start};
    job->paused_before_bulletin = job->paused;
    job->core_wait = core_wait_start();
    job->waited_in_pauses = 0;
}

static void send_bulletin(struct worker_job *job)
{
    struct bulletin *bulletin = &job->bulletin;
    double waited = core_wait_read(&job->core_wait);
    bulletin->to = clock_now() - job->start;
    double idle = job->paused - job->paused_before_bulletin - job->waited_in_pauses;
    bulletin->busy = MAX(0, bulletin->to - bulletin->from - MAX(0, idle));
    bulletin->waiting = MIN(bulletin->waiting + waited + job->waited_in_pauses, bulletin->busy);
    snprintf(bulletin->kernel, sizeof bulletin->kernel, "%s", instruction_set_names[job->kernel]);
    bulletin->route = job->route;
    message_seal_bulletin(job->packet, bulletin, job->solved);
    if (bulletin_has_news(bulletin))
        job->uncredited += job->packet->body.length;
    transport_send(MASTER, job->packet);
    job->packet = NULL;
    begin_bulletin(job);
}

static void send_empty_bulletin(struct bulletin bulletin)
{
    bulletin.head.kind = MESSAGE_BULLETIN;
    bulletin.signal = stop_signal();
    bulletin.peak_memory = rank_info_own_peak_memory();
    transport_send(MASTER, packet_new(&bulletin, sizeof bulletin));
}

static void exchange(struct worker *worker)
{
    if (stop_signal() && !worker->signal_reported) {
        worker->signal_reported = true;
        send_empty_bulletin((struct bulletin){0});
    }
    worker->exchange(worker->context);
    worker->exchanged_at = clock_now();
}

static bool is_bulletin_due(const struct worker_job *job, double now)
{
    bool news = bulletin_has_news(&job->bulletin);
    return now - job->start - job->bulletin.from >
           (news ? job->assignment.pace.bulletin_seconds : LONGEST_BULLETIN_SECONDS);
}

static bool must_wait(const struct worker_job *job)
{
    const struct assignment *assignment = &job->assignment;
    return assignment->settings.work == WORK_LIST &&
           (job->uncredited > assignment->pace.window || job->boards >= assignment->settings.limit);
}

static bool poll(void *context)
{
    struct worker *worker = context;
    struct worker_job *job = &worker->job;
    double since = clock_now();
    for (double now = since; now - worker->exchanged_at > EXCHANGE_SECONDS || must_wait(job);) {
        job->bulletin.waiting += core_wait_read(&job->core_wait);
        if (now > since)
            transport_wait(since);
        exchange(worker);
        job->waited_in_pauses += core_wait_read(&job->core_wait);
        job->paused += worker->exchanged_at - now;
        now = worker->exchanged_at;
        if (is_bulletin_due(job, now))
            send_bulletin(job);
        if (is_stopped(worker))
            break;
    }
    return !is_stopped(worker);
}

static bool emit(void *context, const uint32_t *columns)
{
    struct worker *worker = context;
    struct worker_job *job = &worker->job;
    const struct assignment *assignment = &job->assignment;
    if (assignment->settings.unique && !board_is_smallest_of_class(assignment->problem.n, columns))
        return true;
    struct text *body = &job->packet->body;
    RESERVE(body->data, body->capacity, body->length + job->board_size + FORMATTER_SLACK);
    if (job->formatter)
        formatter_write(job->formatter, columns, body->data + body->length);
    else
        memcpy(body->data + body->length, columns, job->board_size);
    body->length += job->board_size;
    job->bulletin.boards++;
    if (++job->boards < assignment->settings.limit &&
        body->length < MIN(LARGEST_CHUNK, assignment->pace.window / 4))
        return true;
    send_bulletin(job);
    return poll(worker);
}

static bool solve(struct worker *worker, const struct task *task, struct solved_task *solved)
{
    struct worker_job *job = &worker->job;
    const struct method *method = job->assignment.plan.method;
    const struct job_settings *settings = &job->assignment.settings;
    struct control control = {poll, emit, worker};
    uint64_t boards_before = job->boards, seed = settings->seed + solved->reply.position;
    double start = clock_now() - job->paused;
    bool lists = settings->work == WORK_LIST;
    if (settings->work == WORK_SAMPLE
            ? !method->sample(job->solver, task, &control, seed, &solved->sample, &job->error)
            : !(lists ? method->list : method->count)(job->solver, task, &control,
                                                      &solved->reply.result, &job->error))
        return false;
    if (lists)
        solved->reply.result.subtotal = job->boards - boards_before;
    solved->reply.seconds = MAX(0, clock_now() - job->paused - start);
    RESERVE(job->solved, job->solved_capacity, job->bulletin.solved + 1);
    job->solved[job->bulletin.solved++] = *solved;
    return true;
}

static void follow_errand(struct worker_job *job, struct errand errand)
{
    enum instruction_set kernel = method_kernel(job->assignment.plan.method,
                                                instruction_sets_here() & ~errand.avoided_kernels,
                                                job->assignment.settings.kernel);
    if (kernel != job->kernel || errand.route != job->route)
        free_solver(job);
    job->kernel = kernel;
    job->route = errand.route;
}

static bool prepare_solver(struct worker_job *job)
{
    const struct assignment *assignment = &job->assignment;
    struct solver_settings settings = {job->kernel, assignment->settings.memory, job->route};
    if (!job->solver)
        job->solver =
            assignment->plan.method->new_solver(&assignment->plan, &settings, &job->error);
    return job->solver;
}

static void send_failure(const struct worker_job *job, uint64_t position)
{
    struct bulletin bulletin = {.head = {MESSAGE_BULLETIN, job->number, 0},
                                .route = job->route,
                                .failure = job->error.status,
                                .failed_position = position};
    struct packet *packet = packet_new(&bulletin, sizeof bulletin);
    text_add(&packet->body, job->error.message, strlen(job->error.message) + 1);
    transport_send(MASTER, packet);
}

static void solve_batch(struct worker *worker, const struct packet *batch)
{
    struct worker_job *job = &worker->job;
    if (is_stopped(worker))
        return;
    begin_bulletin(job);
    struct task task;
    struct solved_task solved = {0};
    follow_errand(job, message_errand(batch));
    bool whole = true;
    for (size_t at = 0; whole && message_next_task(batch, &at, &solved.reply.position, &task);) {
        solved.reply.result.nodes = 0;
        whole = poll(worker) && prepare_solver(job) && solve(worker, &task, &solved);
    }
    job->bulletin.unfinished_nodes = whole ? 0 : solved.reply.result.nodes;
    job->bulletin.ends_batch = whole;
    send_bulletin(job);
    if (job->error.status != STATUS_OK)
        send_failure(job, solved.reply.position);
}

static void begin_job(struct worker_job *job, const struct packet *packet)
{
    end_job(job);
    job->start = clock_now();
    job->number = message_head_of(packet).job;
    message_read_job(packet, &job->assignment);
    const struct job_settings *settings = &job->assignment.settings;
    int n = job->assignment.problem.n;
    job->formatter = settings->formatted ? formatter_new(settings->style, n) : NULL;
    job->board_size =
        job->formatter ? formatter_board_size(job->formatter) : (size_t)n * sizeof(uint32_t);
}

bool worker_step(struct worker *worker)
{
    /* MPI may give up the core while it looks for messages. With a batch at hand that is left to
     * poll, where the wait is not taken for idleness. */
    if (!worker->inbox.first)
        exchange(worker);
    struct packet *packet = packet_pop(&worker->inbox);
    if (!packet) {
        transport_wait(worker->idle_since);
        return true;
    }
    struct message_head head = message_head_of(packet);
    if (head.kind == MESSAGE_JOB) {
        begin_job(&worker->job, packet);
    } else if (head.kind == MESSAGE_BATCH) {
        solve_batch(worker, packet);
    } else if (head.kind == MESSAGE_STOP) {
        send_empty_bulletin((struct bulletin){.head.job = head.job, .ends_job = true});
        end_job(&worker->job);
    }
    packet_release(packet);
    worker->idle_since = clock_now();
    return head.kind != MESSAGE_EXIT;
}
