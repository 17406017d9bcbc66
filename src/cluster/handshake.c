#include "cluster/handshake.h"

#include "cluster/rank_info.h"
#include "cluster/transport.h"
#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OLD_BUILD PROGRAM " 1.0 (no build number)"

/* This layout is the same in every release. Version 1.0 begins by gathering as many bytes, with the
 * host first and the CPU's name after it. */
struct greeting {
    char host[256], build[232];
};

static struct greeting own_greeting(void)
{
    struct greeting own = {0};
    rank_info_own_host(own.host);
    snprintf(own.build, sizeof own.build, PROGRAM " " PACKAGE_VERSION " (build %s)",
             source_checksum);
    return own;
}

static const char *build_of(const struct greeting *greeting)
{
    return strncmp(greeting->build, PROGRAM, strlen(PROGRAM)) == 0 ? greeting->build : OLD_BUILD;
}

static _Noreturn void refuse(const struct greeting *master, int rank, const struct greeting *worker)
{
    note("rank 0%s%s runs %s, but rank %d on %s runs %s: start the same build on every host",
         *master->host ? " on " : "", master->host, build_of(master), rank, worker->host,
         build_of(worker));
    transport_abort(STATUS_USAGE);
}

void handshake(void)
{
    struct greeting own = own_greeting();
    int count = transport_rank() == 0 ? transport_ranks() : 0;
    struct greeting *all = count ? alloc_zeroed((size_t)count, sizeof *all) : NULL;
    transport_gather(&own, sizeof own, all);
    for (int rank = 1; rank < count; rank++)
        if (strcmp(all[rank].build, own.build) != 0)
            refuse(&own, rank, &all[rank]);
    free(all);
}

void handshake_refuse_old_master(void)
{
    struct greeting own = own_greeting();
    refuse(&(struct greeting){0}, transport_rank(), &own);
}
