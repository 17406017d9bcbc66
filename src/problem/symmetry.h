/* The eight rotations and reflections of a board. `columns` must be a permutation of 0..n-1. */
#ifndef PROBLEM_SYMMETRY_H
#define PROBLEM_SYMMETRY_H

#include <stdbool.h>
#include <stdint.h>

enum turn { TURN_NONE, TURN_HALF, TURN_QUARTER };

enum { BOARD_SYMMETRIES = 8 };

/* Symmetry 0 changes nothing. `image` must not overlap `columns`. */
void board_image(int n, const uint32_t *columns, int symmetry, uint32_t *image);

/* Smallest means first in lexicographic order. For n up to PROBLEM_MAX_CONSTRAINED_N. */
bool board_is_smallest_of_class(int n, const uint32_t *columns);

/* `smallest` must not overlap `columns`. */
void board_smallest_of_class(int n, const uint32_t *columns, uint32_t *smallest);

#endif
