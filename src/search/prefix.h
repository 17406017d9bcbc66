/* When the prefix method is the better choice for a constrained board. */
#ifndef SEARCH_PREFIX_H
#define SEARCH_PREFIX_H

#include "board/problem.h"

/* Depends on the problem alone. It also fixes the order in which `list` prints such a board. */
bool prefix_suits(const struct problem *problem);

#endif
