/* What the files of one or more journals say about one plan. Whom to believe is left to trust/. */
#ifndef JOURNAL_HISTORY_H
#define JOURNAL_HISTORY_H

#include "journal/answers.h"
#include "journal/starts.h"

/* Solutions that a half turn and a quarter turn leave unchanged. */
struct symmetric_counts {
    uint64_t half_turn, quarter_turn;
};

struct history {
    struct plan plan; /* has no method while no file has a whole header */
    struct problem problem;
    char *spelled_plan, *plan_source;

    struct answers answers;
    struct starts starts;
    struct symmetric_counts *symmetric; /* all that are on file, right or wrong */
    size_t symmetric_count, symmetric_capacity;
    uint64_t damaged_lines; /* a last line that is merely cut off is not damage */

    /* Each array is indexed by the numbers of the names before it. */
    struct names folders, file_identities;
    struct file_state *files;
    struct names evidence; /* a line of evidence after the number of its folder */
    unsigned *evidence_copies;
    size_t file_capacity, evidence_capacity;
};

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
bool history_read(struct history *history, const char *const *folders, size_t count,
                  struct error *error);

/* Adopts the first plan, and refuses any other. `source` is for messages. */
bool history_take_plan(struct history *history, const char *spelled, const char *source,
                       struct error *error);

void history_take_symmetric(struct history *history, struct symmetric_counts counts);

/* How many files of evidence in that folder hold the line. */
unsigned *history_evidence_copies(struct history *history, uint32_t folder, const char *line);

#endif
