/* What --job adds to a command, so that a job script need not understand the command line.
 *
 * nqueens-ID.state gets the line "saved" once this start has saved work, and "status N" at its end.
 * A launcher's own status will not do, since each has its ways with signals and lost ranks. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/invocation.h"

/* Starts as {0}, and stays so without --job. The options may point into it. */
struct batch_job {
    struct text journal, result, state;
    /* For a count that has no output option of its own, the file that gets a copy of the result. */
    const char *copy;
};

/* Fills in the size, the journal and the seed where the user gave none. */
void batch_begin(struct batch_job *job, struct options *options);

/* After a command that succeeded. Without such a copy, the file gets the journal's status. */
bool batch_save_result(const struct batch_job *job, struct invocation *invocation,
                       struct error *error);

/* Frees the job. */
void batch_end(struct batch_job *job, enum status status);

#endif
