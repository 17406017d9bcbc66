/* Random choices that depend on a seed alone, so that a stopped job can make them again. */
#ifndef SCHEDULE_DRAW_H
#define SCHEDULE_DRAW_H

#include "journal/history.h"

/* Up to `*count` of the tasks that are done, in rising order, for the caller to free; checked ones
 * only if there are no others. What the draw's own starts have added makes no difference. */
uint64_t *draw_tasks(const struct history *history, const struct draw *draw, uint64_t *count);

/* Keeps `kept` of the numbers, in their order. */
void draw_numbers(uint64_t *numbers, size_t count, size_t kept, uint64_t seed);

#endif
