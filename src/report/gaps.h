/* Names the tasks that keep a journal from giving a total. */
#ifndef REPORT_GAPS_H
#define REPORT_GAPS_H

#include "journal/history.h"
#include "report/fields.h"

/* Each tells of the first few on stderr, and adds the same as a list to the fields, if any. */
void gaps_tell_disputes(const struct history *history, struct fields *fields);
void gaps_tell_missing(const struct history *history, struct fields *fields);

/* Warns of hosts that have been wrong, and some of whose answers stand unchecked. */
void gaps_tell_suspects(const struct history *history);

/* One line on stderr, with each answer and where it came from. */
void gaps_tell_dispute(const struct answer *answers, size_t count);

#endif
