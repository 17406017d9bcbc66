#include "journal/reputation.h"

#include "journal/history_facts.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

struct host_evidence {
    uint64_t wrong_since_distrust, refuted;
    uint64_t distrusted_until; /* when the last of its distrusted workers began */
};

static uint64_t began(const struct history *history, const struct recorded_worker *worker)
{
    return history->starts[worker->start].start.time;
}

/* A distrusted host's work stands only if its job knew of the distrust and used the host anyway, as
 * one on a single machine must. Jobs on other shards know nothing of it. If the job knew only of an
 * earlier distrust, just the clocks can say that it came after the work that is distrusted now. */
static bool was_readmitted(const struct history *history, const struct recorded_worker *worker,
                           uint64_t distrusted_until)
{
    const struct index_list *known = &history->starts[worker->start].distrusted;
    for (size_t i = 0; i < known->count; i++) {
        const struct recorded_worker *earlier = &history->workers[known->at[i]];
        if (earlier->host == worker->host &&
            MAX(began(history, earlier), began(history, worker)) >= distrusted_until)
            return true;
    }
    return false;
}

static void add_worker(const struct history *history, const struct recorded_worker *worker,
                       struct reputation *reputation, struct host_evidence *evidence)
{
    reputation->host = worker->host;
    reputation->standing += worker->standing;
    reputation->unchecked += worker->unchecked;
    reputation->wrong += worker->wrong;
    reputation->distrusted |= worker->distrusted;
    evidence->refuted += worker->refuted;
    reputation->barred = evidence->refuted >= WRONG_ANSWERS_TO_CONDEMN;
    if (worker->distrusted)
        evidence->distrusted_until = MAX(evidence->distrusted_until, began(history, worker));
    else
        evidence->wrong_since_distrust += worker->wrong;
}

static int by_host(const void *a, const void *b)
{
    return strcmp(((const struct reputation *)a)->host, ((const struct reputation *)b)->host);
}

struct reputations reputations_of(const struct history *history)
{
    struct reputations all = {.count = history->hosts.count};
    all.at = alloc_zeroed(all.count, sizeof *all.at);
    struct host_evidence *evidence = alloc_zeroed(all.count, sizeof *evidence);
    for (uint32_t i = 0; i < history->worker_keys.count; i++) {
        const struct recorded_worker *worker = &history->workers[i];
        if (worker->host)
            add_worker(history, worker, &all.at[worker->host_number],
                       &evidence[worker->host_number]);
    }
    for (uint32_t i = 0; i < history->worker_keys.count; i++) {
        const struct recorded_worker *worker = &history->workers[i];
        if (!worker->host || worker->distrusted)
            continue;
        struct reputation *host = &all.at[worker->host_number];
        const struct host_evidence *against = &evidence[worker->host_number];
        host->condemned =
            host->condemned || host->barred ||
            against->wrong_since_distrust >= WRONG_ANSWERS_TO_CONDEMN ||
            (host->distrusted && !was_readmitted(history, worker, against->distrusted_until));
    }
    free(evidence);
    qsort(all.at, all.count, sizeof *all.at, by_host);
    return all;
}

const struct reputation *reputation_of(struct reputations reputations, const char *host)
{
    return bsearch(&(struct reputation){.host = host}, reputations.at, reputations.count,
                   sizeof *reputations.at, by_host);
}

const char *reputation_charge(const struct reputation *reputation)
{
    return reputation->wrong >= WRONG_ANSWERS_TO_CONDEMN
               ? "has been wrong more than once"
               : "is distrusted for only a part of what it did";
}
