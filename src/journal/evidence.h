/* Keeps the signs of error apart from the files that grow, so that no stale copy, cut or lost file
 * can make a doubt vanish: see docs/journal-format.md. */
#ifndef JOURNAL_EVIDENCE_H
#define JOURNAL_EVIDENCE_H

#include "journal/history.h"

/* Sees to it that two files hold each sign of error in each journal that it bears on: the answers
 * of a troubled task in those that gave one of them, the distrust of a host in those that have work
 * of it, and a rival total in all. It goes on after a
 * failure, and fails with STATUS_SYSTEM if some journal got no copy. */
bool evidence_save(struct history *history, struct error *error);

#endif
