/* The journals that a command works on: one, several, or the shards of a campaign. They are read
 * and judged as a whole, and a new answer goes into the journal that its task belongs to. Whatever
 * reads them also saves the evidence of any error that it sees there. */
#ifndef COMMANDS_JOURNALS_H
#define COMMANDS_JOURNALS_H

#include "commands/session.h"
#include "journal/folders.h"
#include "journal/journal.h"

/* Paths or host names. */
struct name_list {
    const char *const *at;
    size_t count;
};

/* Starts as {0}. */
struct journals {
    struct history *history;
    struct verdict verdict; /* on that; out of date from journals_add until journals_judge */
    struct history *second; /* of a whole count by another method, or NULL */
    struct journal_folders folders;
    struct names paths;      /* as the user gave them */
    struct text own_journal; /* of a count; in a campaign, for the tasks that no shard has */

    /* To be set before reading or opening, if at all. */
    bool takes_second;
    struct draw draw;
    bool one_journal; /* everything goes into the start's folder */

    /* While it is open. The first file is in the start's folder, and keeps the time. */
    struct journal_start start;
    struct names file_folders, cpus;
    struct journal **files;
    double opened, next_save;
    double next_evidence, evidence_gap;
    uint64_t troubled_answers; /* when the evidence was last saved */
    bool saved_for_stop, has_new_work;
    struct error failure;
};

void journals_free(struct journals *journals);

/* Reads journals and campaigns, which must exist and hold a plan, and `extra`, which need not and
 * may be NULL. */
bool journals_read(struct journals *journals, struct name_list paths, const char *extra,
                   struct error *error);

/* Reads the journal or campaign that a count of the problem is to go on from, and may be new. A
 * second call adds what other jobs have written since. */
bool journals_read_own(struct journals *journals, const char *path, const struct problem *problem,
                       struct error *error);

const struct verdict *journals_judge(struct journals *journals);

/* Both make suspects of the hosts, and save that as evidence. The second is for the user, and fails
 * for a host that no journal knows, since a misspelt name would leave bad work standing. */
bool journals_suspect(struct journals *journals, struct name_list hosts, struct error *error);
bool journals_distrust(struct journals *journals, struct name_list hosts, struct error *error);

bool journals_open(struct journals *journals, const struct session *session,
                   const struct journal_start *start, struct error *error);

/* `ok` is whether all has gone well so far; if not, that error is the one that is kept. */
bool journals_close(struct journals *journals, bool ok, struct error *error);

void journals_add(struct journals *journals, const struct answer *answer);

/* Says that every task of the draw is answered. */
void journals_finish_draw(struct journals *journals);

/* To be called many times a second. False once a journal cannot be written. */
bool journals_save_if_due(struct journals *journals);

#endif
