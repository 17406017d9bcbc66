/* How far the count of some tasks has come. */
#ifndef TRUST_TALLY_H
#define TRUST_TALLY_H

#include "base/shard.h"
#include "trust/verdict.h"

/* How two answers that agree can differ in their making. */
enum twice { ON_ANOTHER_HOST, WITH_ANOTHER_KERNEL, BY_ANOTHER_ROUTE, WAYS_TWICE };

struct tally {
    uint64_t tasks, done, disputed, unconfirmed; /* the rest are missing */

    /* Of the tasks that are done. */
    count128 subtotal;
    uint64_t checked;  /* two independent answers agree */
    uint64_t thorough; /* see standing_is_thorough */
    uint64_t twice[WAYS_TWICE];
    double task_seconds; /* of one answer each */

    double weight_done, weight_left; /* in proportion to the expected time */
};

static inline uint64_t tally_missing(const struct tally *tally)
{
    return tally->tasks - tally->done - tally->disputed - tally->unconfirmed;
}

/* Without a verdict nothing is done. Without a splitter all tasks weigh the same. */
struct tally tally_of(const struct plan *plan, const void *splitter, struct parts parts,
                      const struct verdict *verdict);

/* Of all tasks, with a verdict of its own. */
struct tally tally_of_answers(const struct plan *plan, const struct answers *answers);

/* One for each of so many shards, without weights, for the caller to free. */
struct tally *tally_by_shard(const struct verdict *verdict, uint64_t shards);

double tally_weight(const struct plan *plan, const void *splitter, uint64_t task);
void tally_add(struct tally *tally, uint64_t subtotal, double weight, double seconds);

/* NAN while nothing is done. */
double tally_seconds_left(const struct tally *tally, int ranks);

/* The share of the tasks, and of the expected time. Each is 1 only when every task is done. */
double tally_share_done(const struct tally *tally);
double tally_work_done(const struct tally *tally);

/* Such as "40.0% done, 12 of 30 tasks". */
void tally_write_share(const struct tally *tally, struct text *text);

#endif
