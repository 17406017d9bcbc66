/* What one or more journals say about one plan. */
#ifndef JOURNAL_HISTORY_H
#define JOURNAL_HISTORY_H

#include "base/count.h"
#include "journal/shard.h"
#include "methods/method.h"

enum task_state { TASK_MISSING, TASK_DONE, TASK_DISPUTED };

/* The strings of an answer that comes from a history live as long as it does. */
struct answer {
    uint64_t task;
    struct task_result result; /* a journal keeps the subtotal alone */
    const char *host, *kernel;
    double seconds;
};

/* Solutions that a half turn and a quarter turn leave unchanged. */
struct symmetric_counts {
    uint64_t half_turn, quarter_turn;
};

static inline bool symmetric_counts_agree(struct symmetric_counts a, struct symmetric_counts b)
{
    return a.half_turn == b.half_turn && a.quarter_turn == b.quarter_turn;
}

enum { BILLION = 1000000000 };

/* A random choice of tasks to solve again. All starts that work on it record the same values. */
struct draw {
    uint64_t first_start; /* the number of the start that made it; 0 for no draw */
    uint64_t seed;
    uint64_t billionths; /* the share that is drawn */
};

static inline bool draws_are_equal(const struct draw *a, const struct draw *b)
{
    return a->first_start == b->first_start && a->seed == b->seed && a->billionths == b->billionths;
}

struct history_summary {
    const struct plan *plan; /* NULL while no file has a whole header */
    struct shard shard;      /* of the latest start that counted */
    uint64_t starts;         /* that counted; audits are not among them */
    bool several_shards;     /* those starts were not all for the same shard */
    uint64_t done, disputed; /* tasks; a disputed one is not done */
    uint64_t checked;        /* done tasks with answers from two hosts or two kernels */
    count128 subtotal;       /* of the done tasks, each once */
    double elapsed_seconds;  /* wall time of all starts that counted */
    double core_seconds;     /* each start's wall time times its ranks, audits included */
    double task_seconds;     /* spent on the first answer of each done task */
    int ranks;               /* of the latest start that counted */
    bool running;            /* that start has not signed off, and wrote in the last minute */
    uint64_t damaged_lines;  /* a last line that is merely cut off is not damage */

    bool has_symmetric;     /* such counts stand, and all that stand agree */
    bool symmetric_audited; /* an audit gave one of them */
    struct symmetric_counts symmetric;
};

struct history;
struct history *history_new(void);
void history_free(struct history *history);

/* Adds the files of some journals. A folder that does not exist, or holds no journal file, adds
 * nothing. Damage is told through note(), in a few lines at most. Reading a folder again adds only
 * what is new.
 *
 * It fails with STATUS_SYSTEM when a file cannot be read, and STATUS_STOPPED on a request to stop.
 * STATUS_USAGE is for another plan than the one read so far, a newer format, an unknown method or
 * numbering, a file that is packed or has lost its header, or a path that is not a folder. After a
 * failure the history is only fit to be freed. */
bool history_read_all(struct history *history, const char *const *folders, size_t count,
                      struct error *error);

static inline bool history_read(struct history *history, const char *folder, struct error *error)
{
    return history_read_all(history, &folder, 1, error);
}

/* Valid, and kept up to date, for as long as the history lives. */
const struct history_summary *history_summary(const struct history *history);

enum task_state history_state(const struct history *history, uint64_t task);

/* Whether a task that is done would be checked without the answers of that draw. */
bool history_is_checked_without(const struct history *history, uint64_t task,
                                const struct draw *draw);

/* True if a start that worked on that draw has answered the task. */
bool history_answered_in(const struct history *history, uint64_t task, const struct draw *draw);

/* The answers that stand for a task, and any distrusted ones that dispute them, oldest first.
 * Returns how many, at most `room`. `seconds` may be 0. */
size_t history_answers(const struct history *history, uint64_t task, struct answer *answers,
                       size_t room);

/* The summary's `disputed` tasks in rising order, for the caller to free. */
uint64_t *history_disputed_tasks(const struct history *history);

struct shard_sum {
    uint64_t done, disputed;
    count128 subtotal;
};

/* For each of so many shards, for the caller to free. */
struct shard_sum *history_sum_by_shard(const struct history *history, uint64_t shards);

/* Orders task numbers, for qsort. */
int compare_tasks(const void *first, const void *second);

/* The journal that holds the task's first answer, as it was named when read; NULL if none does. */
const char *history_folder_of(const struct history *history, uint64_t task);

#endif
