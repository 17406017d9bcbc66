/* Samples the tasks of a count for its cost and its result. */
#ifndef COMMANDS_ESTIMATE_H
#define COMMANDS_ESTIMATE_H

#include "commands/session.h"
#include "methods/estimator.h"

/* Samples are too few unless they give intervals as narrow as this. */
enum { ESTIMATE_GOOD_PERCENT = 15 };

/* It must not move. */
struct count_estimate {
    struct split split;
    struct activity activity;
    struct estimate core_seconds, solutions;
    double audit_factor;      /* how many times as long a task takes in an audit */
    uint64_t samples, memory; /* the most bytes that a rank used */
    double seconds;           /* spent sampling */
    double seconds_needed;    /* by these ranks for enough samples; 0 if there are enough */
};

/* Samples for up to `seconds`, or for a few if that is 0. The estimate is to be freed in any case.
 */
bool estimate_run(const struct session *session, const struct plan_request *request, double seconds,
                  struct count_estimate *estimate, struct error *error);
void estimate_free(struct count_estimate *estimate);

struct estimate estimate_wall_seconds(const struct count_estimate *estimate, int cores);
double estimate_journal_bytes(const struct count_estimate *estimate, int cores);

#endif
