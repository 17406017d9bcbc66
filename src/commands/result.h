/* What came of a count. result_decide is the only place where a subtotal becomes the answer. */
#ifndef COMMANDS_RESULT_H
#define COMMANDS_RESULT_H

#include "commands/journals.h"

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
    const struct journals *journals; /* or NULL */
    bool journal_unread;             /* a stop came before its end */
    bool stopped;                    /* while it worked off what the journal lacks */
    bool wants_unique, has_symmetric;
    struct symmetric_counts symmetric;

    double seconds, core_seconds; /* of all starts */
    int ranks;
    enum schedule schedule;
    const struct activity *activity; /* of this start; NULL for a journal that is only read */

    /* Set by result_decide. */
    enum result_state state;
    count128 solutions;
    struct symmetry_classes classes;
    bool is_published, differs_from_published;
    bool needs_audit;   /* the total is in doubt, and no task or host is known to be at fault */
    struct error doubt; /* why it is doubtful */
};

/* What the journals say of the result's shard. They must outlive the result. */
void result_take_journals(struct result *result, const struct journals *journals,
                          const void *splitter);
void result_take_times(struct result *result, const struct journals *journals);

/* What they say of all tasks. */
struct result result_of_journals(const struct journals *journals);

void result_decide(struct result *result);
enum status result_status(const struct result *result);

/* The plan of another method's count that agrees, or NULL. */
const struct plan *result_second_plan(const struct result *result);

/* Phrases such as "12 of 30 tasks (40.00%) on another host", for the caller to free. */
struct names result_twice_in_words(const struct result *result);

/* For a total that differs from the published one. */
void result_write_difference(const struct result *result, struct text *text);

/* One line on stderr, with each answer and where it came from. */
void note_dispute(const struct answer *answers, size_t count);

#endif
