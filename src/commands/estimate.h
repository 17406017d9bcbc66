/* Samples the tasks of a count for its cost and its result. Where no count is within reach, or the
 * tasks tell too little, the number of solutions comes from annealing. */
#ifndef COMMANDS_ESTIMATE_H
#define COMMANDS_ESTIMATE_H

#include "commands/session.h"
#include "methods/estimator.h"

/* Samples are too few unless they give intervals as narrow as this. */
enum { ESTIMATE_GOOD_PERCENT = 15 };

/* It must not move. A figure from too few samples is NAN, or not known. */
struct count_estimate {
    struct split split; /* its method is annealing_method if no count was priced */
    struct activity activity;
    struct estimate core_seconds;
    struct magnitude solutions;
    const char *solutions_method;
    double audit_factor;      /* how many times as long a task takes in an audit */
    uint64_t samples, memory; /* the most bytes that a rank used */
    double seconds;           /* spent sampling */
    double seconds_needed;    /* by these ranks for enough samples; 0 if there are enough */
};

/* Samples for up to `limit` seconds, or for a few if that is 0. The estimate is to be freed in any
 * case. */
bool estimate_run(const struct session *session, const struct plan_request *request,
                  bool solutions_only, double limit, struct count_estimate *estimate,
                  struct error *error);
void estimate_free(struct count_estimate *estimate);

bool estimate_prices_count(const struct count_estimate *estimate);
struct estimate estimate_wall_seconds(const struct count_estimate *estimate, int cores);
double estimate_journal_bytes(const struct count_estimate *estimate, int cores);

#endif
