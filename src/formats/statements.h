/* Constraints given as named values: CSPLib's parameter files and PyCSP3's JSON. */
#ifndef FORMATS_STATEMENTS_H
#define FORMATS_STATEMENTS_H

#include "base/error.h"
#include "problem/problem.h"

/* As constraint_file_read, on the text of the file called `name`, but `problem` starts empty and
 * is the caller's to free. `*has_diagonals` says whether `diagonals` applied. */
bool statements_read(const char *name, const char *text, int diagonals, struct problem *problem,
                     bool *has_diagonals, struct error *error);

/* Steps over blanks, newlines, comments that end, and the fences around a Markdown block. */
const char *statements_skip_space(const char *at);

/* Always false. The error names the file and the line of `text` that `at` is in. */
bool refuse_at(const char *name, const char *text, const char *at, struct error *error,
               const char *format, ...) PRINTF_LIKE(5);

#endif
