/* Finds journals. A campaign is a folder whose subfolders are journals, one for each shard. */
#ifndef JOURNAL_FOLDERS_H
#define JOURNAL_FOLDERS_H

#include "journal/history.h"
#include "system/names.h"

struct journal_folder {
    char *path;
    char *spelled_plan; /* NULL if none of its files has a header */
    struct shard shard; /* of its first start that counted */
};

/* Starts as {0}. */
struct journal_folders {
    struct journal_folder *at;
    size_t count, capacity;
    bool has_campaign;
    struct names other_subfolders; /* those that were passed over */
};

void folders_free(struct journal_folders *folders);

/* Adds the folder if it holds journal files, and each of its subfolders that does. A subfolder is
 * passed over if its plan differs from that of the folder's own files, or is not for `problem`,
 * which may be NULL. Fails as history_read_all does. */
bool folders_add(struct journal_folders *folders, const char *path, const struct problem *problem,
                 struct error *error);

/* Adds the journals of shards of the problem that lie beside the path, and can be read. */
void folders_add_neighbours(struct journal_folders *folders, const char *path,
                            const struct problem *problem);

/* Names each subfolder that was passed over and is itself a campaign of `problem`, which may be
 * NULL. A copy of a campaign into itself leaves one, and it may hold a dispute. */
void folders_warn_of_deeper(const struct journal_folders *folders, const struct problem *problem);

/* Reads them all into the history. If they split one problem in different ways, the error says
 * which to count again. */
bool folders_read(const struct journal_folders *folders, struct history *history,
                  struct error *error);

#endif
