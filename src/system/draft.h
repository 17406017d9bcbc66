/* A hidden file beside a target, which takes the target's place once it is complete. */
#ifndef SYSTEM_DRAFT_H
#define SYSTEM_DRAFT_H

#include <stdbool.h>

/* Whether the target's permissions, and a sticky folder's, let this user replace it. */
bool draft_may_replace(const char *target);

/* Removes the drafts for this target whose writers have died. */
void draft_remove_abandoned(const char *target);

/* Returns the descriptor and sets the name, which is to be freed. On failure -1, with errno. */
int draft_create(const char *target, char **name);

/* Makes the new name of this file outlast a crash, where the file system can. */
bool draft_sync_folder(const char *target);

#endif
