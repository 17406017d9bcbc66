/* What master and workers say to each other. Structs travel as bytes: see launch.c. */
#ifndef CLUSTER_MESSAGE_H
#define CLUSTER_MESSAGE_H

#include "cluster/packet.h"
#include "cluster/rank_info.h"
#include "formats/format.h"
#include "schedule/scheduler.h"

enum message_kind {
    MESSAGE_JOB,    /* comes before a worker's first batch */
    MESSAGE_BATCH,  /* tasks to solve, in order */
    MESSAGE_CREDIT, /* the master has written out so many bytes of the worker's bulletins */
    MESSAGE_STOP,   /* drop the job and send a last bulletin */
    MESSAGE_EXIT,
    MESSAGE_BULLETIN,  /* the only one from worker to master */
    MESSAGE_HEARTBEAT, /* see watchdog.h */
};

/* Jobs are numbered, so that a late message is not taken for one of the next job. */
struct message_head {
    enum message_kind kind;
    uint32_t job;
    uint64_t number; /* the bytes of a credit */
};

enum work { WORK_COUNT, WORK_SAMPLE, WORK_LIST };

/* How workers are to treat the tasks of a job. */
struct job_settings {
    enum work work;
    char kernel[KERNEL_NAME_SIZE];
    size_t memory;
    uint64_t seed; /* for samples */

    /* For lists. A board travels in that style, or else as its `uint32_t columns[n]`. */
    bool formatted, unique;
    struct style style;
    uint64_t limit; /* no more boards than this are of use */
};

struct pace {
    double bulletin_seconds; /* a finished task waits no longer than this to be reported */
    size_t window;           /* bytes of boards that may be on their way or waiting at the master */
};

/* A job as a worker sees it. The plan points at the problem. */
struct assignment {
    struct job_settings settings;
    struct pace pace;
    struct problem problem;
    struct plan plan;
};

struct solved_task {
    struct reply reply;
    struct sample sample;
};

/* Followed by the boards, then the solved tasks. All are from one batch. */
struct bulletin {
    struct message_head head;
    double from, to;      /* seconds since the worker received the job */
    double busy, waiting; /* seconds in between with a task in hand; of those, without a core */
    uint64_t boards, solved, peak_memory;
    uint64_t unfinished_nodes; /* of a task that was cut short, as the one that ends a solve is */
    char kernel[KERNEL_NAME_SIZE];
    enum route route;
    int signal;
    enum status failure; /* of a task. Such a bulletin is followed only by the message */
    uint64_t failed_position;
    bool ends_batch, ends_job;
};

/* False for a bulletin that only shows that the worker is alive. */
static inline bool bulletin_has_news(const struct bulletin *bulletin)
{
    return bulletin->boards || bulletin->solved || bulletin->ends_batch;
}

struct message_head message_head_of(const struct packet *packet);

/* Any kind but a job, a batch or a bulletin. */
struct packet *message_of_number(enum message_kind kind, uint32_t job, uint64_t number);

struct packet *message_of_job(uint32_t job, const struct plan *plan,
                              const struct job_settings *settings, struct pace pace);
void message_read_job(const struct packet *packet, struct assignment *assignment);

/* The errand travels without its hosts. */
struct packet *message_of_batch(uint32_t job, const struct errand *errand);
void message_add_task(struct packet *batch, uint64_t position, const struct task *task);
struct errand message_errand(const struct packet *batch);

/* `offset` starts at 0. False after the last task. */
bool message_next_task(const struct packet *batch, size_t *offset, uint64_t *position,
                       struct task *task);

/* The packet begins with room for the bulletin, and any boards follow that. */
void message_seal_bulletin(struct packet *packet, const struct bulletin *bulletin,
                           const struct solved_task *solved);
struct bulletin message_bulletin(const struct packet *packet);
const char *message_boards(const struct packet *packet);
struct solved_task message_solved_task(const struct packet *packet, uint64_t index);

#endif
