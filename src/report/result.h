/* What came of a count. result_judge is the only place where a subtotal becomes the answer. */
#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "cluster/activity.h"
#include "report/fields.h"
#include "schedule/selection.h"
#include "schedule/tally.h"

enum result_state {
    RESULT_INCOMPLETE,
    RESULT_DOUBTFUL, /* a check failed */
    RESULT_SHARD_COMPLETE,
    RESULT_COMPLETE,
};

struct result {
    const struct plan *plan;
    bool sharded;
    struct shard shard;
    struct tally tally;
    const char *condemned_host; /* or NULL */
    bool wants_unique, has_symmetric;
    struct symmetric_counts symmetric;

    double seconds, core_seconds; /* of all starts */
    int ranks;
    enum schedule schedule;
    const struct activity *activity; /* of this start; NULL for a journal that is only read */

    /* Set by result_judge. */
    enum result_state state;
    count128 solutions, unique, classes[4]; /* classes of 1, 2, 4 and 8 boards */
    bool is_published;
    char doubt[400];
};

/* What a history says of the result's shard. The history must outlive the result. */
void result_take_history(struct result *result, const struct history *history,
                         const void *splitter);

void result_judge(struct result *result);
enum status result_status(const struct result *result);

/* The bare result and a newline; nothing unless the count or the shard is complete. */
void result_write_plain(const struct result *result, bool with_n, struct text *text);

/* Such as "92 solutions" or "incomplete: 41.0% done, 12 of 30 tasks". */
void result_write_headline(const struct result *result, struct text *text);

void result_write_summary(const struct result *result, struct text *text);
void result_fields(const struct result *result, struct fields *fields);
void result_write_page(const struct result *result, struct text *html);

#endif
