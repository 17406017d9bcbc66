/* What all the jobs of one launch share. */
#ifndef COMMANDS_SESSION_H
#define COMMANDS_SESSION_H

#include "cluster/master.h"
#include "commands/planning.h"
#include "commands/progress.h"

struct session {
    struct cluster *cluster;
    const char *kernel;
    uint64_t memory, seed;
    bool seed_given; /* by the user */
    struct progress *progress;
};

/* A job for all ranks. */
struct job session_job(const struct session *session, const struct split *split, enum work work);

#endif
