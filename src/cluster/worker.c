#include "cluster/worker.h"

#include "base/clock.h"
#include "cluster/core_wait.h"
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
static const double ATTEND_SECONDS = 5e-4, HEARTBEAT_SECONDS = 1;

/* A worker's part in one job. */
struct shift {
    uint32_t job;
    struct assignment assignment;
    enum instruction_set kernel;
    void *solver;
    struct error error; /* STATUS_OK until a task fails */
    struct formatter *formatter;
    size_t record_size, uncredited;
    uint64_t boards;
    double start;
    double paused; /* seconds spent attending or waiting for credit, which are not work */

    /* The report that is being put together. */
    struct packet *packet;
    struct report report;
    struct solved_task *solved;
    size_t solved_capacity;
    double paused_before_report;
    struct core_wait core_wait;
    double waited_in_pauses; /* for a core: with a task in hand, that is not idleness */
};

struct worker {
    void (*attend)(void *context);
    void *context;
    struct packet_queue inbox;
    uint32_t stopped_job;
    bool dismissed, signal_reported;
    double attended, idle_since;
    struct shift shift;
};

struct worker *worker_new(void (*attend)(void *context), void *context)
{
    struct worker *worker = alloc_zeroed(1, sizeof *worker);
    worker->attend = attend;
    worker->context = context;
    worker->idle_since = clock_now();
    return worker;
}

static void free_solver(struct shift *shift)
{
    if (shift->solver)
        shift->assignment.plan.method->free_solver(shift->solver);
    shift->solver = NULL;
}

static void end_shift(struct shift *shift)
{
    free_solver(shift);
    if (shift->formatter)
        formatter_free(shift->formatter);
    problem_free(&shift->assignment.problem);
    packet_release(shift->packet);
    free(shift->solved);
    *shift = (struct shift){0};
}

void worker_free(struct worker *worker)
{
    end_shift(&worker->shift);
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
    if (head.job == worker->shift.job)
        worker->shift.uncredited -= message_number(packet);
    packet_release(packet);
}

static bool is_stopped(const struct worker *worker)
{
    return worker->stopped_job >= worker->shift.job || worker->shift.error.status != STATUS_OK;
}

static double shift_time(const struct shift *shift)
{
    return clock_now() - shift->start;
}

static void begin_report(struct shift *shift)
{
    packet_release(shift->packet);
    shift->packet = message_begin_report();
    shift->report =
        (struct report){.head = {MESSAGE_REPORT, shift->job}, .from = shift_time(shift)};
    shift->paused_before_report = shift->paused;
    shift->core_wait = core_wait_start();
    shift->waited_in_pauses = 0;
}

static void send_report(struct shift *shift)
{
    struct report *report = &shift->report;
    double waited = core_wait_read(&shift->core_wait);
    report->to = shift_time(shift);
    double idle = shift->paused - shift->paused_before_report - shift->waited_in_pauses;
    report->busy = MAX(0, report->to - report->from - MAX(0, idle));
    report->waiting = MIN(report->waiting + waited + shift->waited_in_pauses, report->busy);
    snprintf(report->kernel, sizeof report->kernel, "%s", instruction_set_names[shift->kernel]);
    message_seal_report(shift->packet, report, shift->solved);
    if (report_has_news(report))
        shift->uncredited += shift->packet->body.length;
    transport_send(MASTER, shift->packet);
    shift->packet = NULL;
    begin_report(shift);
}

static void send_notice(struct report notice)
{
    notice.head.kind = MESSAGE_REPORT;
    notice.signal = stop_signal();
    notice.peak_memory = rank_info_own_peak_memory();
    transport_send(MASTER, packet_new(&notice, sizeof notice));
}

static void attend(struct worker *worker)
{
    if (stop_signal() && !worker->signal_reported) {
        worker->signal_reported = true;
        send_notice((struct report){0});
    }
    worker->attend(worker->context);
    worker->attended = clock_now();
}

static bool is_report_due(const struct shift *shift, double now)
{
    bool news = report_has_news(&shift->report);
    return now - shift->start - shift->report.from >
           (news ? shift->assignment.pace.report_seconds : HEARTBEAT_SECONDS);
}

static bool must_wait(const struct shift *shift)
{
    const struct assignment *assignment = &shift->assignment;
    return assignment->settings.work == WORK_LIST && (shift->uncredited > assignment->pace.window ||
                                                      shift->boards >= assignment->settings.limit);
}

static bool poll(void *context)
{
    struct worker *worker = context;
    struct shift *shift = &worker->shift;
    double since = clock_now();
    for (double now = since; now - worker->attended > ATTEND_SECONDS || must_wait(shift);) {
        shift->report.waiting += core_wait_read(&shift->core_wait);
        if (now > since)
            transport_wait(since);
        attend(worker);
        shift->waited_in_pauses += core_wait_read(&shift->core_wait);
        shift->paused += worker->attended - now;
        now = worker->attended;
        if (is_report_due(shift, now))
            send_report(shift);
        if (is_stopped(worker))
            break;
    }
    return !is_stopped(worker);
}

static bool emit(void *context, const uint32_t *columns)
{
    struct worker *worker = context;
    struct shift *shift = &worker->shift;
    const struct assignment *assignment = &shift->assignment;
    if (assignment->settings.unique && !board_is_smallest_of_class(assignment->problem.n, columns))
        return true;
    struct text *body = &shift->packet->body;
    RESERVE(body->data, body->capacity, body->length + shift->record_size + FORMATTER_SLACK);
    if (shift->formatter)
        formatter_write(shift->formatter, columns, body->data + body->length);
    else
        memcpy(body->data + body->length, columns, shift->record_size);
    body->length += shift->record_size;
    shift->report.boards++;
    if (++shift->boards < assignment->settings.limit &&
        body->length < MIN(LARGEST_CHUNK, assignment->pace.window / 4))
        return true;
    send_report(shift);
    return poll(worker);
}

static bool solve(struct worker *worker, const struct task *task, struct solved_task *solved)
{
    struct shift *shift = &worker->shift;
    const struct method *method = shift->assignment.plan.method;
    const struct job_settings *settings = &shift->assignment.settings;
    struct control control = {poll, emit, worker};
    uint64_t boards_before = shift->boards;
    if (settings->work == WORK_LIST) {
        bool finished =
            method->list(shift->solver, task, &control, &solved->reply.result, &shift->error);
        solved->reply.result.subtotal = shift->boards - boards_before;
        return finished;
    }
    if (settings->work == WORK_SAMPLE)
        return method->sample(shift->solver, task, &control,
                              settings->seed + solved->reply.position, &solved->sample,
                              &shift->error);
    return method->count(shift->solver, task, &control, &solved->reply.result, &shift->error);
}

static bool solve_and_note(struct worker *worker, const struct task *task,
                           struct solved_task *solved)
{
    struct shift *shift = &worker->shift;
    double start = clock_now() - shift->paused;
    if (!solve(worker, task, solved))
        return false;
    solved->reply.seconds = MAX(0, clock_now() - shift->paused - start);
    RESERVE(shift->solved, shift->solved_capacity, shift->report.solved + 1);
    shift->solved[shift->report.solved++] = *solved;
    return true;
}

static void use_kernel(struct shift *shift, enum instruction_set kernel)
{
    if (kernel != shift->kernel)
        free_solver(shift);
    shift->kernel = kernel;
}

static bool prepare_solver(struct shift *shift)
{
    const struct assignment *assignment = &shift->assignment;
    struct solver_settings settings = {shift->kernel, assignment->settings.memory,
                                       assignment->settings.audit};
    if (!shift->solver)
        shift->solver =
            assignment->plan.method->new_solver(&assignment->plan, &settings, &shift->error);
    return shift->solver;
}

static void send_failure(const struct shift *shift, uint64_t position)
{
    struct report report = {.head = {MESSAGE_REPORT, shift->job},
                            .failure = shift->error.status,
                            .failed_position = position};
    struct packet *packet = packet_new(&report, sizeof report);
    text_add(&packet->body, shift->error.message, strlen(shift->error.message) + 1);
    transport_send(MASTER, packet);
}

static void solve_batch(struct worker *worker, const struct packet *batch)
{
    struct shift *shift = &worker->shift;
    if (is_stopped(worker))
        return;
    begin_report(shift);
    struct task task;
    struct solved_task solved = {0};
    enum instruction_set kernel =
        method_kernel(shift->assignment.plan.method, instruction_sets_here(),
                      shift->assignment.settings.kernel, message_avoided_kernel(batch));
    use_kernel(shift, kernel);
    bool whole = true;
    for (size_t at = 0; whole && message_next_task(batch, &at, &solved.reply.position, &task);)
        whole = poll(worker) && prepare_solver(shift) && solve_and_note(worker, &task, &solved);
    shift->report.ends_batch = whole;
    send_report(shift);
    if (shift->error.status != STATUS_OK)
        send_failure(shift, solved.reply.position);
}

static void begin_shift(struct shift *shift, const struct packet *job)
{
    end_shift(shift);
    shift->start = clock_now();
    shift->job = message_head_of(job).job;
    message_read_job(job, &shift->assignment);
    const struct job_settings *settings = &shift->assignment.settings;
    int n = shift->assignment.problem.n;
    shift->formatter = settings->formatted ? formatter_new(settings->style, n) : NULL;
    shift->record_size =
        shift->formatter ? formatter_record_size(shift->formatter) : (size_t)n * sizeof(uint32_t);
}

void worker_step(struct worker *worker)
{
    /* MPI may give up the core while it looks for messages. With a batch at hand that is left to
     * poll, where the wait is not taken for idleness. */
    if (!worker->inbox.first)
        attend(worker);
    struct packet *packet = packet_pop(&worker->inbox);
    if (!packet) {
        transport_wait(worker->idle_since);
        return;
    }
    struct message_head head = message_head_of(packet);
    if (head.kind == MESSAGE_JOB) {
        begin_shift(&worker->shift, packet);
    } else if (head.kind == MESSAGE_BATCH) {
        solve_batch(worker, packet);
    } else if (head.kind == MESSAGE_STOP) {
        send_notice((struct report){.head.job = head.job, .ends_job = true});
        end_shift(&worker->shift);
    } else {
        worker->dismissed = true;
    }
    packet_release(packet);
    worker->idle_since = clock_now();
}

static void receive_all(void *context)
{
    for (struct packet *packet; (packet = transport_receive());)
        worker_receive(context, packet);
}

void worker_serve(void)
{
    struct worker *worker = worker_new(receive_all, NULL);
    worker->context = worker;
    while (!worker->dismissed)
        worker_step(worker);
    worker_free(worker);
}
