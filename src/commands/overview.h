/* How far a journal or a campaign has come. */
#ifndef COMMANDS_OVERVIEW_H
#define COMMANDS_OVERVIEW_H

#include "commands/result.h"

enum shard_state { SHARD_FINISHED, SHARD_RUNNING, SHARD_STALLED, SHARD_NOT_BEGUN, SHARD_STATES };

struct shard_progress {
    enum shard_state state;
    uint64_t tasks, done, disputed;
};

struct shard_table {
    uint64_t of;               /* as in the latest start that was for a shard; 1 if none was */
    size_t count;              /* `of`, or 0 if that is 1 or over a million */
    struct shard_progress *at; /* for the caller to free */
    int running_ranks;
};

struct shard_table overview_shards(const struct journals *journals);

struct overview {
    struct result result;      /* of one shard if that is all that the one journal was for */
    struct shard_table shards; /* empty in that case */
    bool running;
    int ranks;           /* that are running, or else of the latest start */
    double seconds_left; /* on those; NAN while nothing is done */
};

bool overview_of(const struct journals *journals, struct overview *overview, struct error *error);

#endif
