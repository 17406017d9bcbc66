#include "cluster/host_groups.h"

#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

struct hosted_rank {
    const char *host;
    int rank;
};

static int by_host_then_rank(const void *first, const void *second)
{
    const struct hosted_rank *a = first, *b = second;
    int order = strcmp(a->host, b->host);
    return order ? order : a->rank - b->rank;
}

struct host_groups host_groups_of(const struct rank_info *rank_info, int ranks)
{
    struct hosted_rank *sorted = alloc_zeroed((size_t)ranks, sizeof *sorted);
    for (int rank = 0; rank < ranks; rank++)
        sorted[rank] = (struct hosted_rank){rank_info[rank].host, rank};
    qsort(sorted, (size_t)ranks, sizeof *sorted, by_host_then_rank);

    struct host_groups groups = {
        .at = alloc_zeroed((size_t)ranks, sizeof *groups.at),
        .ranks = alloc_zeroed((size_t)ranks, sizeof *groups.ranks),
    };
    for (int i = 0; i < ranks; i++) {
        if (!i || strcmp(sorted[i].host, sorted[i - 1].host) != 0)
            groups.at[groups.count++] = (struct host_group){sorted[i].host, &groups.ranks[i], 0};
        groups.ranks[i] = sorted[i].rank;
        groups.at[groups.count - 1].rank_count++;
    }
    free(sorted);
    return groups;
}

void host_groups_free(struct host_groups *groups)
{
    free(groups->at);
    free(groups->ranks);
    *groups = (struct host_groups){0};
}
