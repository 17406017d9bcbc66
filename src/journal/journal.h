/* Writes one start's file of a journal: see docs/journal-format.md. */
#ifndef JOURNAL_JOURNAL_H
#define JOURNAL_JOURNAL_H

#include "journal/history.h"
#include "system/names.h"

struct journal_start {
    const char *folder; /* made if it is missing, parents too */
    const struct plan *plan;
    struct shard shard;
    int ranks;
    bool audit;
};

struct journal;

/* The history must hold what the folder held, and outlive the journal, which keeps it up to date:
 * it is always what a new reader would see after a save. The header is on disk on return.
 * STATUS_SYSTEM if the folder cannot be written; STATUS_USAGE if a job that started at the same
 * moment has taken it for another plan. */
struct journal *journal_open(const struct journal_start *start, struct history *history,
                             struct error *error);

/* An answer that differs from a standing one makes the task disputed. */
void journal_add(struct journal *journal, const struct answer *answer);

/* The answer of a recount of a disputed task. If it and an earlier one agree independently enough,
 * the others become void. If not, it joins them and the task stays disputed. */
void journal_settle(struct journal *journal, const struct answer *answer);

/* Counts a failed self-check as a wrong answer of the host, unless the task has failed before: the
 * program may then be at fault, and must not get every host's work struck out. */
void journal_add_failed_check(struct journal *journal, const struct answer *attempt);

/* Strikes out every answer that the hosts have given so far. Later ones stand.
 * A disputed task stays disputed, or becomes missing. */
void journal_distrust_all(struct journal *journal, const char *const *hosts, size_t count);

static inline void journal_distrust(struct journal *journal, const char *host)
{
    journal_distrust_all(journal, &host, 1);
}

/* Each writes down again what the history knows, so that it outlives the file that it came from and
 * holds for this journal alone too. journal_open and journal_distrust do the first by themselves.
 */
void journal_repeat_distrust(struct journal *journal);
void journal_repeat_dispute(struct journal *journal, uint64_t task);

/* `hosts` are all that had a part in the counts. */
void journal_add_symmetric(struct journal *journal, struct symmetric_counts counts,
                           const struct names *hosts);

void journal_add_program(struct journal *journal, const char *version, const struct names *cpus);

/* Says that this start's answers belong to the draw, and whether all its tasks are now answered. */
void journal_add_draw(struct journal *journal, const struct draw *draw, bool finished);

/* Writes and syncs what has been added, with the wall time of this start so far. The caller does so
 * every few seconds; with nothing new it writes only now and then, to show that the job lives.
 * After a failure (STATUS_SYSTEM) the file stays readable, and nothing more is written to it. */
bool journal_save(struct journal *journal, double elapsed_seconds, struct error *error);

/* About how many bytes a count leaves that takes so long, and saves every `save_seconds`. */
double journal_expected_bytes(uint64_t tasks, double subtotal, double core_seconds,
                              double wall_seconds, double save_seconds);

/* Saves, signs off and frees. */
bool journal_close(struct journal *journal, double elapsed_seconds, struct error *error);

#endif
