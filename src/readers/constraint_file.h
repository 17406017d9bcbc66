/* Reads constrained boards: see docs/board-files.md. */
#ifndef READERS_CONSTRAINT_FILE_H
#define READERS_CONSTRAINT_FILE_H

#include "base/error.h"
#include "problem/problem.h"

/* "-" is stdin. The caller frees the text. */
char *constraint_file_load(const char *path, struct error *error);

/* `diagonals` is how many pairs of an excluded-diagonals family to use, or -1 for all. `queen_mark`
 * is from mark_named, or 0. `problem` is overwritten; after a failure it holds nothing to free. */
bool constraint_file_parse(const char *name, const char *text, int diagonals, int queen_mark,
                           struct problem *problem, struct error *error);

/* "ROW,COL", or algebraic: "b4" is row 3, column 1. Fails unless the square is on the board. */
bool square_parse(const char *text, bool one_based, int n, struct square *square,
                  struct error *error);

#endif
