#include "cluster/handshake.h"

#include "cluster/rank_info.h"
#include "cluster/transport.h"
#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This layout is the same in every release. */
struct greeting {
    char host[256], build[232];
};

void handshake(void)
{
    struct greeting own = {0};
    rank_info_own_host(own.host);
    snprintf(own.build, sizeof own.build, PROGRAM " " PACKAGE_VERSION " (build %s)",
             source_checksum);
    int count = transport_rank() == 0 ? transport_ranks() : 0;
    struct greeting *all = count ? alloc_zeroed((size_t)count, sizeof *all) : NULL;
    transport_gather(&own, sizeof own, all);
    for (int rank = 1; rank < count; rank++)
        if (strcmp(all[rank].build, own.build) != 0) {
            note("rank 0 on %s runs %s, but rank %d on %s runs %s: start the same build on every "
                 "host",
                 own.host, own.build, rank, all[rank].host, all[rank].build);
            transport_abort(STATUS_USAGE);
        }
    free(all);
}
