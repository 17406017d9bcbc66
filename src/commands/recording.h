/* The journals that a command works on: one, several, or the shards of a campaign. They are read as
 * a whole, and a new answer goes into the journal that its task belongs to, so that each journal
 * alone still shows every doubt about its own tasks. */
#ifndef COMMANDS_RECORDING_H
#define COMMANDS_RECORDING_H

#include "commands/session.h"
#include "journal/folders.h"
#include "journal/journal.h"

/* In seconds. With the workers' own delay, this keeps unsaved work under ten seconds old. */
enum { LONGEST_SAVE_INTERVAL = 4 };

/* Paths or host names. */
struct name_list {
    const char *const *at;
    size_t count;
};

/* Starts as {0}. */
struct recording {
    struct history *history;
    struct journal_folders folders;
    struct text own_journal; /* of a count; in a campaign, for the tasks that no shard has */

    /* To be set before recording_open, if at all. */
    struct draw draw;
    bool one_journal; /* everything goes into the start's folder */

    /* While it is open. The first file is in the start's folder, and keeps the time. */
    struct journal_start start;
    struct names file_folders, cpus;
    struct journal **files;
    double opened, next_save;
    bool saved_for_stop, has_new_work;
    struct error failure;
};

void recording_free(struct recording *recording);

/* Reads journals and campaigns, which must exist and hold a plan, and `extra`, which need not and
 * may be NULL. */
bool recording_read(struct recording *recording, struct name_list paths, const char *extra,
                    struct error *error);

/* Reads the journal or campaign that a count of the problem is to go on from, and may be new. A
 * second call adds what other jobs have written since. */
bool recording_read_own(struct recording *recording, const char *path,
                        const struct problem *problem, struct error *error);

bool recording_open(struct recording *recording, const struct session *session,
                    const struct journal_start *start, struct error *error);

/* `ok` is whether all has gone well so far; if not, that error is the one that is kept. */
bool recording_close(struct recording *recording, bool ok, struct error *error);

/* `is_recount` lets the answer settle a dispute. */
void recording_add(struct recording *recording, const struct answer *answer, bool is_recount);
void recording_add_failed_check(struct recording *recording, const struct answer *attempt);

/* Says that every task of the draw is answered. */
void recording_finish_draw(struct recording *recording);

/* To be called many times a second. False once a journal cannot be written. */
bool recording_save_if_due(struct recording *recording);

/* Fails for a host that no journal knows, since a misspelt name would leave bad work standing. */
bool recording_check_hosts(const struct recording *recording, struct name_list hosts,
                           struct error *error);

/* Both write to every journal. The second says what it does, and is false if there was no need. */
void recording_distrust(struct recording *recording, struct name_list hosts);
bool recording_distrust_condemned(struct recording *recording);

#endif
