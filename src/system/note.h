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
 * text, on whichever stream that comes. Nothing tells how much of stdout it has read, so there all
 * notes are held back from the start of a long result. Only a run that fails releases them. */
bool launcher_mixes_streams(void);
void note_before_stdout(size_t length);
void note_release_held(void);

#endif
