/* Constraints given as named values: CSPLib's parameter files, PyCSP3's JSON and ASP facts. */
#ifndef READERS_STATEMENTS_H
#define READERS_STATEMENTS_H

#include "base/error.h"
#include "problem/problem.h"

/* As constraint_file_parse, but `problem` starts empty and
 * is the caller's to free. `*has_diagonals` says whether `diagonals` applied. */
bool statements_read(const char *name, const char *text, int diagonals, struct problem *problem,
                     bool *has_diagonals, struct error *error);

/* Whether the text is meant as statements or facts, and not as a drawing. */
bool statements_recognise(const char *text);

#endif
