/* Solves a random share of recorded tasks again, elsewhere and by another route. */
#ifndef COMMANDS_AUDIT_H
#define COMMANDS_AUDIT_H

#include "commands/counting.h"

#define AUDIT_DEFAULT_FRACTION 0.01

struct audit_request {
    struct name_list journals;
    const char *own_journal; /* where it writes; NULL for each task's own journal */
    double fraction;
};

struct audit {
    struct recording recording; /* with the draw */
    uint64_t recorded;          /* tasks that were done before */
    uint64_t *tasks;            /* that it drew, in rising order */
    uint64_t drawn, audited;    /* the second also in earlier starts */
    bool complete, symmetric_differs;
    struct activity activity;
};

/* Goes on with the latest audit of that share if it is unfinished, unless the session was given
 * another seed. A stop or a dispute is no failure. The audit is to be freed in any case. */
bool audit_run(const struct session *session, const struct audit_request *request,
               struct audit *audit, struct error *error);
void audit_free(struct audit *audit);

/* A mismatch outweighs a stop. */
enum status audit_status(const struct audit *audit);

/* The latest draw of that share, unless the session was given another seed, or it is finished and
 * `again` is set; otherwise a new one. */
struct draw draw_choose(const struct session *session, const struct history *history,
                        double fraction, bool again);

#endif
