/* Solves tasks on the ranks, shows the progress, and keeps the tally and the journal. */
#ifndef COMMANDS_DISPATCH_H
#define COMMANDS_DISPATCH_H

#include "commands/result.h"

/* Is told of each task's first answer. */
struct task_listener {
    void (*on_task)(void *context, const struct job_answer *answer); /* or NULL */
    void *context;
};

struct dispatch {
    const struct split *split;
    enum schedule schedule;
    int ranks;
    bool confirming;               /* the tasks have been counted before, by someone else */
    struct journals *journals;     /* an open one, or NULL */
    const struct verdict *verdict; /* without journals, says which hosts to pass over; or NULL */
    struct task_listener listener;
    /* For a job that lists boards: its settings, order, `on_boards` and `on_tick`. Or NULL. */
    const struct job *list;

    struct tally tally;
    struct activity activity; /* for the caller to free */
};

/* Runs one job. Each task's first answer is added to the tally, which the caller has set. A stop
 * is no failure, and a journal that cannot be written is left to journals_close. */
bool dispatch_run(const struct session *session, struct dispatch *dispatch,
                  const struct selection *selection, struct error *error);

/* Counts the parts, and sets the tally. With journals it counts only what the verdict lacks, in
 * as many jobs as that takes. The activity is that of the longest, with the tasks of all. */
bool dispatch_run_parts(const struct session *session, struct dispatch *dispatch,
                        struct parts parts, struct error *error);

#endif
