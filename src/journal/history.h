/* What one or more journals say about one plan. */
#ifndef JOURNAL_HISTORY_H
#define JOURNAL_HISTORY_H

#include "base/count.h"
#include "journal/shard.h"
#include "methods/method.h"

enum task_state { TASK_MISSING, TASK_DONE, TASK_DISPUTED };

/* The strings of an answer that comes from a history live as long as it does. */
struct answer {
    uint64_t task, subtotal; /* the subtotal is scaled as the method scales it */
    const char *host, *kernel;
    double seconds;
};

/* Solutions that a half turn and a quarter turn leave unchanged. */
struct symmetric_counts {
    uint64_t half_turn, quarter_turn;
};

struct history_summary {
    const struct plan *plan; /* NULL while no file has a whole header */
    struct shard shard;      /* of the latest start that counted */
    uint64_t starts;         /* that counted; audits are not among them */
    uint64_t done, disputed; /* tasks; a disputed one is not done */
    uint64_t checked;        /* done tasks with two or more answers, all equal */
    count128 subtotal;       /* of the done tasks, each once */
    double elapsed_seconds;  /* wall time of all starts that counted */
    double core_seconds;     /* each start's wall time times its ranks, audits included */
    double task_seconds;     /* spent on the first answer of each done task */
    int ranks;               /* of the latest start that counted */
    bool running;            /* that start has not signed off, and wrote in the last minute */
    uint64_t damaged_lines;  /* a last line that is merely cut off is not damage */
    bool has_symmetric;      /* recorded, and all such records agree */
    struct symmetric_counts symmetric;
};

struct history;
struct history *history_new(void);
void history_free(struct history *history);

/* Adds the files of a journal. A folder that does not exist, or holds no journal file, adds
 * nothing. Damage is told through note(), in a few lines at most. Fails with STATUS_USAGE for
 * another plan than the one read so far, a newer format, an unknown method or numbering, or a path
 * that is not a folder, and with STATUS_SYSTEM when a file cannot be read. Reading a folder again
 * is allowed: records that were read before do not count twice. */
bool history_read(struct history *history, const char *folder, struct error *error);

/* Valid, and kept up to date, for as long as the history lives. */
const struct history_summary *history_summary(const struct history *history);

enum task_state history_state(const struct history *history, uint64_t task);
bool history_is_checked(const struct history *history, uint64_t task);

/* The answers that stand for a task, and any distrusted ones that dispute them, oldest first.
 * Returns how many, at most `room`. `seconds` may be 0. */
size_t history_answers(const struct history *history, uint64_t task, struct answer *answers,
                       size_t room);

#endif
