/* Messages on stderr, kept apart from the result on stdout. */
#ifndef SYSTEM_NOTE_H
#define SYSTEM_NOTE_H

#include "base/error.h"

#include <stddef.h>

#define PROGRAM "nqueens-mpi"

/* One line on stderr, after the program's name. */
void note(const char *format, ...) PRINTF_LIKE(1);

/* Text on stderr as it is. */
void note_plain(const char *format, ...) PRINTF_LIKE(1);

/* Open MPI 5's launcher keeps a line that it has read in part, and puts it before the rank's next
 * text, on whichever stream that comes. So a note that follows much output waits for it. */
bool launcher_mixes_streams(void);
void note_stdout_written(size_t length);

#endif
