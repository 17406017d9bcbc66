#include "cluster/message.h"

#include "formats/constraint_text.h"
#include "methods/swaps/annealing.h"

#include <string.h>

/* Followed by the constraints as text. */
struct job_message {
    struct message_head head;
    struct job_settings settings;
    struct pace pace;
    int method; /* its place in the table, or past that for annealing */
    int n, depth;
    bool symmetry;
    uint64_t tasks;
};

/* Followed by each task's position, size and data. */
struct batch_message {
    struct message_head head;
    unsigned avoided_kernels;
    enum route route;
};

struct message_head message_head_of(const struct packet *packet)
{
    return *(const struct message_head *)packet->body.data;
}

struct packet *message_of_number(enum message_kind kind, uint32_t job, uint64_t number)
{
    return packet_new(&(struct message_head){kind, job, number}, sizeof(struct message_head));
}

struct packet *message_of_job(uint32_t job, const struct plan *plan,
                              const struct job_settings *settings, struct pace pace)
{
    struct job_message message = {
        .head = {MESSAGE_JOB, job, 0},
        .settings = *settings,
        .pace = pace,
        .n = plan->problem->n,
        .depth = plan->depth,
        .symmetry = plan->symmetry,
        .tasks = plan->tasks,
    };
    while (methods[message.method] && methods[message.method] != plan->method)
        message.method++;
    struct packet *packet = packet_new(&message, sizeof message);
    problem_write_constraints(plan->problem, &packet->body);
    return packet;
}

void message_read_job(const struct packet *packet, struct assignment *assignment)
{
    const struct job_message *message = (const struct job_message *)packet->body.data;
    *assignment = (struct assignment){
        .settings = message->settings,
        .pace = message->pace,
        .problem = {.n = message->n},
        .plan = {.problem = &assignment->problem,
                 .method = message->method < METHODS ? methods[message->method] : &annealing_method,
                 .symmetry = message->symmetry,
                 .depth = message->depth,
                 .tasks = message->tasks},
    };
    problem_read_constraints(&assignment->problem, packet->body.data + sizeof *message);
}

struct packet *message_of_batch(uint32_t job, const struct errand *errand)
{
    struct batch_message message = {
        {MESSAGE_BATCH, job, 0}, errand->avoided_kernels, errand->route};
    return packet_new(&message, sizeof message);
}

void message_add_task(struct packet *batch, uint64_t position, const struct task *task)
{
    text_add(&batch->body, &position, sizeof position);
    text_add(&batch->body, task, offsetof(struct task, data) + task->size);
}

struct errand message_errand(const struct packet *batch)
{
    const struct batch_message *message = (const struct batch_message *)batch->body.data;
    return (struct errand){.avoided_kernels = message->avoided_kernels, .route = message->route};
}

bool message_next_task(const struct packet *batch, size_t *offset, uint64_t *position,
                       struct task *task)
{
    const char *at = batch->body.data + sizeof(struct batch_message) + *offset;
    if (at == batch->body.data + batch->body.length)
        return false;
    memcpy(position, at, sizeof *position);
    at += sizeof *position;
    size_t size = offsetof(struct task, data) + (uint8_t)*at;
    memcpy(task, at, size);
    *offset += sizeof *position + size;
    return true;
}

void message_seal_bulletin(struct packet *packet, const struct bulletin *bulletin,
                           const struct solved_task *solved)
{
    memcpy(packet->body.data, bulletin, sizeof *bulletin);
    text_add(&packet->body, solved, bulletin->solved * sizeof *solved);
}

struct bulletin message_bulletin(const struct packet *packet)
{
    return *(const struct bulletin *)packet->body.data;
}

const char *message_boards(const struct packet *packet)
{
    return packet->body.data + sizeof(struct bulletin);
}

struct solved_task message_solved_task(const struct packet *packet, uint64_t index)
{
    struct solved_task solved;
    uint64_t from_end = ((const struct bulletin *)packet->body.data)->solved - index;
    memcpy(&solved, packet->body.data + packet->body.length - from_end * sizeof solved,
           sizeof solved);
    return solved;
}
