/* The board that a solver works on: its closed squares, and which way up it lies. */
#ifndef METHODS_COLOURS_BOARD_H
#define METHODS_COLOURS_BOARD_H

#include "methods/colours/sets.h"
#include "problem/problem.h"

/* The mirror swaps the odd and the even columns of an even board, so that other rows are listed.
 * Where it would not, or where tasks are cut by label, the board is turned upside down instead. */
enum board_image { BOARD_AS_GIVEN, BOARD_MIRRORED, BOARD_UPSIDE_DOWN };

struct colours_board {
    int n;
    enum board_image image;
    bool constrained;
    uint32_t closed[COLOURS_MAX_N]; /* by row of the image: blocked, or attacked by a given queen */
};

struct colours_board colours_board_of(const struct problem *problem, bool mirrored);

/* Whether the colours method is likely to count a constrained board faster than prefix. */
bool colours_beat_a_search(const struct problem *problem);

#endif
