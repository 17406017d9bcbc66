/* Names what keeps a journal from giving a total, and what speaks against trusting one. */
#ifndef REPORT_GAPS_H
#define REPORT_GAPS_H

#include "commands/verdict.h"
#include "system/fields.h"

/* Each tells of the first few on stderr, and adds the same as a list to the fields. The first takes
 * NULL for those. */
void gaps_tell_disputes(const struct history *history, struct fields *fields);
void gaps_tell_missing(const struct history *history, struct fields *fields);

/* Warns of suspect hosts. The fields also get what stderr hears of elsewhere: damage, and the
 * result's doubt. The history or the result may be NULL. */
void gaps_tell_warnings(const struct history *history, const struct result *result,
                        struct fields *fields);

/* Says how to have the work of a condemned host counted again, if the result has one. */
void gaps_tell_recount(const struct result *result);

#endif
