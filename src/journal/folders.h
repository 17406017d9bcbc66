/* Finds journals. A campaign is a folder whose subfolders are journals, one for each shard. */
#ifndef JOURNAL_FOLDERS_H
#define JOURNAL_FOLDERS_H

#include "journal/history.h"
#include "system/names.h"

struct journal_folder {
    const char *path;
    const char *spelled_plan; /* NULL if none of its files has a header */
    struct shard shard;       /* of its first start that counted */
};

/* Starts as {0}. */
struct journal_folders {
    struct journal_folder *at;
    size_t count, capacity;
    bool has_campaign;
    struct names paths, plans; /* hold the strings; the second only those of these journals */
};

void folders_free(struct journal_folders *folders);

/* Adds the folder if it holds journal files, and each folder below it that does. A subfolder is
 * passed over if its plan differs from that of the folder's own files, or is not for `problem`,
 * which may be NULL. One that lies deeper must have the plan of a journal above. Fails as
 * history_read does, and for a subfolder that cannot be opened. */
bool folders_add(struct journal_folders *folders, const char *path, const struct problem *problem,
                 struct error *error);

/* Adds the journals of the problem that lie beside the path, and can be read. */
void folders_add_neighbours(struct journal_folders *folders, const char *path,
                            const struct problem *problem);

/* Whether they split one problem in different ways. */
bool folders_are_mixed(const struct journal_folders *folders);

/* For such folders: fails, and says which to count again. */
bool folders_refuse_mix(const struct journal_folders *folders, struct error *error);

/* Reads those of one plan into the history, or all of them if that is NULL. */
bool folders_read(const struct journal_folders *folders, const char *spelled_plan,
                  struct history *history, struct error *error);

#endif
