#include "journal/reputation.h"

#include "journal/history_facts.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { WRONG_ANSWERS_TO_CONDEMN = 2 };

static int by_host(const void *a, const void *b)
{
    return strcmp(((const struct reputation *)a)->host, ((const struct reputation *)b)->host);
}

struct reputations reputations_of(const struct history *history)
{
    const struct table *table = &history->table;
    struct reputations all = {.count = history->hosts.count};
    all.at = alloc_zeroed(all.count, sizeof *all.at);
    uint64_t *wrong_since_distrust = alloc_zeroed(all.count, sizeof *wrong_since_distrust);
    for (size_t i = 0; i < all.count; i++)
        all.at[i].host = history->hosts.strings[i];
    for (size_t i = 0; i < table->count; i++) {
        const struct entry *entry = &table->entries[i];
        const struct recorded_worker *worker = &history->workers[entry->worker];
        struct reputation *own = &all.at[worker->host_number];
        own->standing += !entry->struck;
        own->unchecked += !entry->struck && !history_is_checked(history, entry->task);
        own->wrong += entry->is_void;
        own->distrusted |= worker->distrusted;
        if (entry->is_void && !worker->distrusted)
            own->condemned =
                ++wrong_since_distrust[worker->host_number] >= WRONG_ANSWERS_TO_CONDEMN;
    }
    free(wrong_since_distrust);
    qsort(all.at, all.count, sizeof *all.at, by_host);
    return all;
}

const struct reputation *reputation_of(struct reputations reputations, const char *host)
{
    return bsearch(&(struct reputation){.host = host}, reputations.at, reputations.count,
                   sizeof *reputations.at, by_host);
}
