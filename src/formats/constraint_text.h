/* A problem's constraints as lines of text, the same for equal problems. Messages and journals
 * carry this form, so it never changes: see docs/journal-format.md. */
#ifndef FORMATS_CONSTRAINT_TEXT_H
#define FORMATS_CONSTRAINT_TEXT_H

#include "problem/problem.h"
#include "system/text.h"

/* Adds nothing without constraints. */
void problem_write_constraints(const struct problem *problem, struct text *text);

/* Adds what such lines say. False if they are malformed or do not fit the board. */
bool problem_read_constraints(struct problem *problem, const char *lines);

#endif
