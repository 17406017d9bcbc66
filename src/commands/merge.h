/* The total of journals that have been read together. */
#ifndef COMMANDS_MERGE_H
#define COMMANDS_MERGE_H

#include "commands/counting.h"

/* First records any distrust in every journal. With `unique` it counts the symmetric solutions if
 * they are all that is lacking. An incomplete or doubtful count is no failure. */
bool merge_run(const struct session *session, struct recording *recording,
               struct name_list distrusted, bool unique, struct result *result,
               struct error *error);

#endif
