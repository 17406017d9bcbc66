/* Names what keeps a journal from giving a total, and what speaks against trusting one. */
#ifndef REPORT_GAPS_H
#define REPORT_GAPS_H

#include "commands/result.h"
#include "system/fields.h"

/* Each tells of the first few on stderr, and adds the same as a list to the fields. The first takes
 * NULL for those. */
void gaps_tell_disputes(const struct journals *journals, struct fields *fields);
void gaps_tell_missing(const struct result *result, struct fields *fields);

/* Adds what stderr hears of elsewhere: damage, and the result's doubt. A total that differs from
 * the published one is told there too. The history or the result may be NULL. */
void gaps_tell_warnings(const struct history *history, const struct result *result,
                        struct fields *fields);

/* For a doubtful result: fails with the words, the doubt, and the command that can lift it. */
bool gaps_refuse_total(const struct result *result, const char *words, struct error *error);

/* The same on stderr, for a command that goes on. It says nothing if there is no doubt. */
void gaps_tell_doubt(const struct result *result);

#endif
