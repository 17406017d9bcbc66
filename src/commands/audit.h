/* Solves a random share of recorded tasks again, elsewhere and by another route. */
#ifndef COMMANDS_AUDIT_H
#define COMMANDS_AUDIT_H

#include "commands/dispatch.h"

#define AUDIT_DEFAULT_FRACTION 0.01

struct audit_request {
    struct name_list paths;
    const char *own_journal; /* where it writes; NULL for each task's own journal */
    double fraction;
    struct shard shard; /* {0, 0} for all tasks */
};

struct audit {
    struct journals journals; /* with the draw */
    uint64_t recorded;        /* tasks that had an answer, and no dispute */
    uint64_t *tasks;          /* that it drew, in rising order */
    uint64_t drawn, audited;  /* the second also in earlier starts */
    uint64_t disputed;        /* tasks of its shard */
    uint64_t outvoted;        /* answers that this start has shown wrong, or got wrong */
    bool thorough;            /* the total is contradicted, so every task takes another kernel */
    bool complete, symmetric_differs;
    struct activity activity;
};

/* Goes on with the latest audit of that share if it is unfinished, unless the session was given
 * another seed. That of a shard is not made anew when it is finished, so that an array can be
 * submitted again. A stop or a dispute is no failure. The audit is to be freed in any case. */
bool audit_run(const struct session *session, const struct audit_request *request,
               struct audit *audit, struct error *error);
void audit_free(struct audit *audit);

/* A mismatch outweighs a stop. */
enum status audit_status(const struct audit *audit);

#endif
