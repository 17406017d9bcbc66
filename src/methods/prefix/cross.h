/* The queens of the central rows and columns. All eight symmetries map these lines onto each other,
 * so one placement of each class stands for the whole class. */
#ifndef METHODS_PREFIX_CROSS_H
#define METHODS_PREFIX_CROSS_H

#include "methods/prefix/tasks.h"

/* Up to this size the tasks suit BACKTRACK_COUNT_TOP_LAST. Task numbers depend on it. */
enum { CROSS_TOP_LAST_MAX_N = 19 };

/* Sets the roots, the goal and the least depth of a forest that has its rules; n is at least 1.
 * `depth` is the one that was asked for. */
void plant_crosses(struct forest *forest, int depth);

#endif
