/* What the journals of a history, taken together, have shown about each host. */
#ifndef JOURNAL_REPUTATION_H
#define JOURNAL_REPUTATION_H

#include "journal/history.h"

/* One wrong answer may be a stray bit. After a second, none of the host's work may count. */
enum { WRONG_ANSWERS_TO_CONDEMN = 2 };

struct reputation {
    const char *host;
    uint64_t standing, unchecked; /* its answers, and those of them that are not checked */
    uint64_t wrong;               /* its answers that a recount made void */
    bool distrusted;              /* at some time */
    bool barred;    /* other hosts have proven it wrong twice: it never counts again */
    bool condemned; /* there is no total until it is distrusted (once more) */
};

struct reputations {
    struct reputation *at; /* in order of name; the caller frees it */
    size_t count;
};

/* Takes time for each worker, but not for each answer. */
struct reputations reputations_of(const struct history *history);

/* NULL for a host that the history does not know. */
const struct reputation *reputation_of(struct reputations reputations, const char *host);

/* Why a host is condemned, in words that follow its name. */
const char *reputation_charge(const struct reputation *reputation);

#endif
