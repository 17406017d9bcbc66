/* Writes one start's file of a journal: see docs/journal-format.md. */
#ifndef JOURNAL_JOURNAL_H
#define JOURNAL_JOURNAL_H

#include "journal/history.h"

/* In seconds. With the workers' own delay, this keeps unsaved work under ten seconds old. */
enum { LONGEST_SAVE_INTERVAL = 4 };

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

void journal_add(struct journal *journal, const struct answer *answer);
void journal_add_symmetric(struct journal *journal, struct symmetric_counts counts);
void journal_add_program(struct journal *journal, const char *version, const char *build,
                         const struct names *cpus);

/* Says that this start's answers belong to the draw, and whether all its tasks are now answered. */
void journal_add_draw(struct journal *journal, const struct draw *draw, bool finished);

/* Writes and syncs what has been added, with the wall time of this start so far. The caller does so
 * every few seconds; with nothing new it writes only now and then, to show that the job lives.
 * After a failure (STATUS_SYSTEM) the file stays readable, and nothing more is written to it. */
bool journal_save(struct journal *journal, double elapsed_seconds, struct error *error);

/* Saves, signs off and frees. */
bool journal_close(struct journal *journal, double elapsed_seconds, struct error *error);

/* About how many bytes a count leaves that takes so long. */
double journal_expected_bytes(uint64_t tasks, double subtotal, double core_seconds,
                              double wall_seconds);

#endif
