/* Runs one job: sends its tasks to the ranks and hands their results to the caller. */
#ifndef CLUSTER_MASTER_H
#define CLUSTER_MASTER_H

#include "base/macros.h"
#include "cluster/activity.h"
#include "cluster/cluster.h"
#include "cluster/message.h"
#include "journal/answers.h"

struct job_answer {
    uint64_t position;
    struct answer answer;
    struct sample sample;
    int rank;
    enum reply_kind kind; /* a second answer is for comparing, never for adding */
    struct first_reply first;
};

struct job {
    const struct plan *plan;
    void *splitter;
    const struct selection *selection;
    struct job_settings settings;
    enum schedule schedule;
    int ranks;           /* the first so many take part */
    bool reissue;        /* overdue tasks go to a second rank */
    bool ordered;        /* boards arrive in the order of the tasks; excludes reissue */
    const bool *suspect; /* see struct scheduler_setup */

    /* Each is optional, and ends the job by returning false. Answers that were on their way are
     * still handed over after that; boards are not. */
    bool (*on_answer)(void *context, const struct job_answer *answer);
    bool (*on_boards)(void *context, const char *bytes, uint64_t count);
    bool (*on_tick)(void *context, double seconds); /* many times a second */
    /* Optional. Hears of each task that fails its self-check, as an answer of FAILED_CHECK. */
    void (*on_failed_check)(void *context, const struct answer *attempt);
    void *context;
};

/* Also ends on a request to stop. False if a task failed on some rank, which ends the job: the
 * error names the host. The caller frees the activity either way. */
bool master_run(struct cluster *cluster, const struct job *job, struct activity *activity,
                struct error *error) MUST_CHECK;

#endif
