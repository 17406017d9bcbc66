/* Knows which positions of a selection are waiting, out or done, and decides who gets what.
 * A pure state machine: events and the time go in, decisions come out. */
#ifndef SCHEDULE_SCHEDULER_H
#define SCHEDULE_SCHEDULER_H

#include "schedule/selection.h"

/* A worker that holds tasks and says nothing for this long is lost, until it speaks again. */
enum { SCHEDULER_SILENCE_SECONDS = 10 };

/* What the pointers point to must outlive the scheduler. */
struct scheduler_setup {
    const struct selection *selection;
    enum schedule schedule;
    int workers;
    const char *const *hosts; /* by worker */
    bool reissue;             /* overdue tasks go to a second worker */
    const bool *suspect; /* by worker, or NULL: it gets only work that no other can do as well */
};

struct batch {
    size_t size;
    const uint64_t *positions; /* valid until the next deal */
    const struct errand *errand;
};

struct reply {
    uint64_t position;
    struct task_result result;
    double seconds;
};

enum reply_kind {
    REPLY_FIRST,
    REPLY_AGREES,
    REPLY_DIFFERS,
    REPLY_IGNORED, /* the worker does not hold that position, or no longer */
};

struct first_reply {
    int worker;
    struct task_result result;
};

struct scheduler;
struct scheduler *scheduler_new(const struct scheduler_setup *setup);
void scheduler_free(struct scheduler *scheduler);

/* The work that a batch should hold. It grows with the workers, which bounds the master's load. */
double scheduler_batch_seconds(int workers);

/* False if the worker has enough, or there is nothing for it now. A worker solves what it is dealt
 * in order. Worth asking after each of its replies, and for every worker after a review. */
bool scheduler_deal(struct scheduler *scheduler, int worker, double now, struct batch *batch);

/* Any sign of life. */
void scheduler_hear(struct scheduler *scheduler, int worker, double now);

/* `first` is set unless the reply is ignored. */
enum reply_kind scheduler_accept(struct scheduler *scheduler, int worker, const struct reply *reply,
                                 double now, struct first_reply *first);

/* Finds silent workers and overdue tasks. To be called a few times in a batch's time. */
void scheduler_review(struct scheduler *scheduler, double now);

void scheduler_give_up_on(struct scheduler *scheduler, int worker);
bool scheduler_is_lost(const struct scheduler *scheduler, int worker);
bool scheduler_is_complete(const struct scheduler *scheduler);

#endif
