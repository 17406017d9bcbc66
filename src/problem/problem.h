/* What is to be solved: a board size, with any given queens and blocked squares.
 * Rows and columns count from 0. A whole board is `uint32_t columns[n]`, a column for each row. */
#ifndef PROBLEM_PROBLEM_H
#define PROBLEM_PROBLEM_H

#include "system/text.h"

#include <stdbool.h>
#include <stdint.h>

enum { PROBLEM_MAX_CONSTRAINED_N = 4096 };

struct square {
    int row, column;
};

/* Starts as {.n = size}. */
struct problem {
    int n;
    uint64_t *queens, *blocked; /* a bit for each square; NULL while none is set */
};

void problem_free(struct problem *problem);

/* The square must be on the board, and n at most PROBLEM_MAX_CONSTRAINED_N. Repeats are fine. */
void problem_add_queen(struct problem *problem, struct square square);
void problem_block(struct problem *problem, struct square square);

bool problem_has_queen(const struct problem *problem, struct square square);
bool problem_is_blocked(const struct problem *problem, struct square square);
bool problem_is_constrained(const struct problem *problem);

/* Steps through the given queens in reading order, starting from {0, -1}. */
bool problem_next_queen(const struct problem *problem, struct square *square);

/* Finds two given queens that attack each other, or (first = second) one on a blocked square. */
bool problem_find_conflict(const struct problem *problem, struct square *first,
                           struct square *second);

/* The constraints as lines of text, the same for equal problems; empty without constraints.
 * Messages and journals carry this form, so it never changes: see docs/journal-format.md. */
void problem_write_constraints(const struct problem *problem, struct text *text);

/* Adds what such lines say. False if they are malformed or do not fit the board. */
bool problem_read_constraints(struct problem *problem, const char *lines);

#endif
