/* Takes a command through the problems of its command line. For `count` and `solve` those may be
 * several sizes, or a series, which is several board files or a range of diagonals. */
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include "cli/invocation.h"

bool series_run(struct invocation *invocation, series_step *step, struct error *error);

#endif
