/* Opens the journals that status, merge and audit are given. */
#ifndef CLI_JOURNALS_H
#define CLI_JOURNALS_H

#include "cli/invocation.h"

/* Reads the folders that the operands name, and runs the command on them if they hold a plan. */
bool journals_run(struct invocation *invocation,
                  bool (*command)(struct invocation *, struct history *, struct error *),
                  struct error *error);

#endif
