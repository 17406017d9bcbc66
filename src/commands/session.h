/* What all the jobs of one launch share. */
#ifndef COMMANDS_SESSION_H
#define COMMANDS_SESSION_H

#include "cluster/master.h"
#include "commands/planning.h"
#include "trust/tally.h"

/* How far a running job has come. */
struct job_state {
    int n, ranks;
    struct tally at_start, tally;
    double earlier_seconds, seconds; /* of the starts before this one, and of this job */
    uint64_t boards;
};

/* Each callback may be NULL. */
struct observer {
    void (*on_progress)(void *context, const struct job_state *state); /* many times a second */
    void (*on_countdown)(void *context, const char *work, double elapsed, double duration);
    void (*on_pause)(void *context); /* a message follows, or the job has ended */
    void *context;
};

struct session {
    struct cluster *cluster;
    const char *kernel;
    uint64_t memory, seed;
    bool seed_given; /* by the user */
    struct observer observer;
};

/* A job for all ranks. */
struct job session_job(const struct session *session, const struct split *split, enum work work);

void session_show(const struct session *session, const struct job_state *state);

/* For work that lasts a set time, such as "burn-in". */
void session_count_down(const struct session *session, const char *work, double elapsed,
                        double duration);

void session_pause(const struct session *session);

#endif
