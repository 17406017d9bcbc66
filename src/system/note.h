#ifndef SYSTEM_NOTE_H
#define SYSTEM_NOTE_H

#include "base/error.h"

#define PROGRAM "nqueens-mpi"

/* One line on stderr, after the program's name. */
void note(const char *format, ...) PRINTF_LIKE(1);

#endif
