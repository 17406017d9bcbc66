/* The count of one problem, from the choice of a plan to the result, with or without a journal. */
#ifndef COMMANDS_COUNT_H
#define COMMANDS_COUNT_H

#include "commands/dispatch.h"

struct count_request {
    struct plan_request plan;
    struct shard shard; /* {0, 0} for an unsharded count */
    bool unique;
    enum schedule schedule;
    const char *journal; /* a journal or a campaign; or NULL */
    struct name_list distrusted;
    struct task_listener listener;
};

/* It must not move. */
struct count {
    struct split split;       /* has no splitter if a finished journal gave the result */
    struct journals journals; /* has no history without a journal */
    struct result result;
    struct activity activity;
};

/* Fails unless the count's tasks are placements of queens, and no more than `most`. */
bool count_can_show_tasks(const struct count_request *request, uint64_t most, struct error *error);

/* A stop or a failed check on the total is no failure: the result says so. The count is to be freed
 * in any case. */
bool count_run(const struct session *session, const struct count_request *request,
               struct count *count, struct error *error);
void count_free(struct count *count);

/* The result of journals that have been read together, with no count of their tasks. With `unique`
 * it counts the symmetric solutions if they are all that is lacking. An incomplete or doubtful
 * count is no failure. */
bool count_merge(const struct session *session, struct journals *journals, bool unique,
                 struct result *result, struct error *error);

#endif
