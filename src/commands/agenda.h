/* What a job is to solve: the answers that are lacking, as far as its hosts can give them. */
#ifndef COMMANDS_AGENDA_H
#define COMMANDS_AGENDA_H

#include "commands/session.h"

/* It must not move. The caller frees the selection. */
struct agenda {
    struct selection selection;
    const struct answers *answers; /* or NULL */
    bool confirming;
    uint64_t seed, last_plain_lot; /* say which tasks take the plain check */
};

/* The tasks of the parts that are missing, disputed or unconfirmed; all of them without a verdict.
 * The tally is of the same parts and verdict. With `confirming`, the missing ones are solved as a
 * second count. */
void agenda_of_parts(const struct session *session, const struct plan *plan, struct parts parts,
                     const struct verdict *verdict, const struct tally *tally, bool confirming,
                     struct agenda *agenda);

/* A second answer for each of the tasks, which are neither missing nor disputed. A thorough audit
 * takes another kernel for all of them. */
void agenda_of_audit(const struct session *session, const struct plan *plan,
                     const struct verdict *verdict, const uint64_t *tasks, size_t count,
                     bool thorough, struct agenda *agenda);

/* How these ranks would take the plain check of their own count. */
struct errand agenda_plain_check(const struct session *session, const struct method *method);

#endif
