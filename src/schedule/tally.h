/* How far the count of one shard has come. */
#ifndef SCHEDULE_TALLY_H
#define SCHEDULE_TALLY_H

#include "journal/history.h"
#include "system/text.h"

struct tally {
    uint64_t tasks, done, disputed;
    count128 subtotal;
    double weight_done, weight_left; /* in proportion to the expected time */
};

/* Without a history nothing is done. Without a splitter all tasks weigh the same. */
struct tally tally_of(const struct plan *plan, const void *splitter, struct shard shard,
                      const struct history *history);
struct tally tally_of_parts(const struct plan *plan, const void *splitter, struct parts parts,
                            const struct history *history);

double tally_weight(const struct plan *plan, const void *splitter, uint64_t task);
void tally_add(struct tally *tally, uint64_t subtotal, double weight);

/* The part of a history's time on tasks that went into those of the tally. */
double tally_task_seconds(const struct tally *tally, const struct history_summary *summary);

/* NAN while nothing is done. `task_seconds` went into the tasks that are. */
double tally_seconds_left(const struct tally *tally, double task_seconds, int ranks);

/* The share of the tasks, and of the expected time. Each is 1 only when every task is done. */
double tally_share_done(const struct tally *tally);
double tally_work_done(const struct tally *tally);

/* Such as "40.0% done, 12 of 30 tasks". */
void tally_write_share(const struct tally *tally, struct text *text);

#endif
