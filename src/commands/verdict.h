/* What came of a count. result_decide is the only place where a subtotal becomes the answer. */
#ifndef COMMANDS_VERDICT_H
#define COMMANDS_VERDICT_H

#include "cluster/activity.h"
#include "schedule/selection.h"
#include "schedule/tally.h"
#include "system/names.h"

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
    bool journal_unread;                 /* a stop came before its end */
    const char *condemned_host, *charge; /* or NULL */
    bool wants_unique, has_symmetric;
    struct symmetric_counts symmetric;

    double seconds, core_seconds; /* of all starts */
    int ranks;
    enum schedule schedule;
    const struct activity *activity; /* of this start; NULL for a journal that is only read */

    /* Set by result_decide. */
    enum result_state state;
    count128 solutions, unique, classes[4]; /* classes of 1, 2, 4 and 8 boards */
    bool is_published;
    char doubt[600];
};

/* What a history says of the result's shard. The history must outlive the result. */
void result_take_history(struct result *result, const struct history *history,
                         const void *splitter);

/* The verdict on all of a history's tasks. */
struct result result_of_history(const struct history *history);

void result_decide(struct result *result);
enum status result_status(const struct result *result);
bool result_lacks_only_symmetric(const struct result *result);

/* Each adds warnings that do not block a total. A suspect has been wrong or distrusted, and has
 * answers that stand unchecked. */
void find_suspects(const struct history *history, struct names *warnings);
void find_damage(const struct history *history, struct names *warnings);

/* One line on stderr, with each answer and where it came from. */
void note_dispute(const struct answer *answers, size_t count);

#endif
