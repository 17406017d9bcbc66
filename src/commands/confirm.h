/* Checks the arithmetic of published partial sums, and computes them again. */
#ifndef COMMANDS_CONFIRM_H
#define COMMANDS_CONFIRM_H

#include "commands/dispatch.h"
#include "record/record.h"

struct confirm_request {
    const char *path;
    int n;                 /* or -1 to take it from the file or its name */
    const uint64_t *parts; /* to compute; if there are none, a random `fraction` of those listed */
    size_t part_count;
    double fraction;
    struct shard shard;  /* of those parts, by their numbers; {0, 0} for all */
    const char *journal; /* or NULL */
};

enum part_state { PART_UNFINISHED, PART_AGREES, PART_DIFFERS, PART_STATES };

struct confirmed_part {
    uint64_t index;
    enum part_state state;
    count128 stated, computed;
};

/* It must not move. */
struct confirmation {
    struct record *record;
    struct split split;
    struct journals journals; /* has no history without a journal */
    uint64_t seed;

    bool has_total; /* a checkpoint has one only if it lists every part */
    count128 total;
    bool is_published, differs_from_published;
    struct error arithmetic; /* STATUS_OK if the total passes its checks */

    struct confirmed_part *parts; /* those that were chosen, in rising order */
    size_t part_count, parts_in_state[PART_STATES];
    size_t empty_chunks; /* among those that agree: they have no solution, and take no work */
    uint64_t disputed;   /* its own tasks that are in doubt */
    struct activity activity;
};

/* A stop or a mismatch is no failure. The confirmation is to be freed in any case. */
bool confirm_run(const struct session *session, const struct confirm_request *request,
                 struct confirmation *confirmation, struct error *error);
void confirmation_free(struct confirmation *confirmation);

enum status confirmation_status(const struct confirmation *confirmation);

#endif
