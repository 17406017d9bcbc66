/* What a history has shown about each host. */
#ifndef JOURNAL_REPUTATION_H
#define JOURNAL_REPUTATION_H

#include "journal/history.h"

struct reputation {
    const char *host;
    uint64_t standing, unchecked; /* its answers, and those of them that no other confirms */
    uint64_t wrong;               /* its answers that a recount made void */
    bool distrusted;              /* at some time */
    /* One wrong answer may be a stray bit. After a second, none of its work so far may count. */
    bool condemned;
};

struct reputations {
    struct reputation *at; /* in order of name; the caller frees it */
    size_t count;
};

struct reputations reputations_of(const struct history *history);

/* NULL for a host that the history does not know. */
const struct reputation *reputation_of(struct reputations reputations, const char *host);

#endif
