/* Runs a selection of tasks for their counts: what count, audit, scale and --unique share. */
#ifndef CLI_COUNTING_H
#define CLI_COUNTING_H

#include "cli/invocation.h"
#include "cli/planning.h"
#include "journal/journal.h"
#include "report/result.h"

/* A journal that is open for writing. */
struct recording {
    struct history *history;
    struct journal *journal;
    bool audit;
    double opened;
};

bool recording_open(struct recording *recording, const struct journal_start *start,
                    struct error *error);

/* `ok` is whether all has gone well so far; if not, that error is the one that is kept. */
bool recording_close(struct recording *recording, bool ok, struct error *error);

struct counting {
    const struct split *split;
    const struct selection *selection;
    enum schedule schedule;
    int ranks;
    struct recording *recording; /* or NULL */
    struct tally tally;          /* as the caller set it, plus each task's first answer */
    struct activity activity;    /* for the caller to free */
};

/* False only if the journal cannot be written. The tally tells how far it got. */
bool counting_run(struct invocation *invocation, struct counting *counting, struct error *error);

/* Counts a shard of the plan with no journal, into the result's tally. */
bool counting_run_plain(struct invocation *invocation, const struct split *split,
                        struct result *result, struct activity *activity, struct error *error);

/* If the result is complete but for the symmetric solutions, counts them, unless it is stopped. */
bool counting_add_symmetric(struct invocation *invocation, struct result *result,
                            struct error *error);

#endif
