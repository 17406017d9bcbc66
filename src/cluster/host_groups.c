#include "cluster/host_groups.h"

#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static int by_host_then_rank(const void *first, const void *second)
{
    const struct rank_info *const *a = first, *const *b = second;
    int order = strcmp((*a)->host, (*b)->host);
    return order ? order : (int)(*a - *b);
}

static size_t count_cores(const struct host_group *host, const struct rank_info *rank_info)
{
    size_t cores = 0;
    for (int word = 0; word < CPU_WORDS; word++) {
        uint64_t allowed = 0;
        for (size_t i = 0; i < host->rank_count; i++)
            allowed |= rank_info[host->ranks[i]].cpus[word];
        cores += (size_t)__builtin_popcountll(allowed);
    }
    return cores;
}

struct host_groups host_groups_of(const struct rank_info *rank_info, int ranks)
{
    const struct rank_info **sorted = alloc_zeroed((size_t)ranks, sizeof(struct rank_info *));
    for (int rank = 0; rank < ranks; rank++)
        sorted[rank] = &rank_info[rank];
    qsort(sorted, (size_t)ranks, sizeof(struct rank_info *), by_host_then_rank);

    struct host_groups groups = {
        .at = alloc_zeroed((size_t)ranks, sizeof *groups.at),
        .ranks = alloc_zeroed((size_t)ranks, sizeof *groups.ranks),
    };
    for (int i = 0; i < ranks; i++) {
        if (!i || strcmp(sorted[i]->host, sorted[i - 1]->host) != 0)
            groups.at[groups.count++] =
                (struct host_group){sorted[i]->host, &groups.ranks[i], 0, 0};
        groups.ranks[i] = (int)(sorted[i] - rank_info);
        groups.at[groups.count - 1].rank_count++;
    }
    free(sorted);
    for (size_t i = 0; i < groups.count; i++)
        groups.at[i].cores = count_cores(&groups.at[i], rank_info);
    return groups;
}

const struct host_group *host_groups_find_crowded(const struct host_groups *groups)
{
    for (const struct host_group *host = groups->at; host < groups->at + groups->count; host++)
        if (host->cores && host->rank_count > host->cores)
            return host;
    return NULL;
}

void host_groups_free(struct host_groups *groups)
{
    free(groups->at);
    free(groups->ranks);
}
