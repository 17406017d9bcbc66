/* The tasks of the halves method and their permanent numbers: see docs/methods.md.
 *
 * A pattern has a bit for each of the n / 2 lines that a spoke crosses, bit 0 next to the centre.
 * It says on which side of the spoke each line's queen stands. */
#ifndef METHODS_HALVES_TASKS_H
#define METHODS_HALVES_TASKS_H

#include "methods/method.h"

enum { HALVES_MAX_N = 32, HALVES_LAST_UNSPLIT_N = 28 };

struct halves_task {
    uint32_t left, right; /* the patterns of those spokes: the columns that the bottom half uses */
    uint32_t part;        /* bit i: whether the top half uses the i-th dividing diagonal */
};

static inline uint32_t all_lines(int n)
{
    return (1U << n / 2) - 1;
}

/* A reflection complements a pattern. The key is the one of the two whose bit 0 is clear. */
static inline uint32_t spoke_key(int n, uint32_t pattern)
{
    return pattern & 1 ? pattern ^ all_lines(n) : pattern;
}

static inline int dividing_diagonals(int n)
{
    return n > HALVES_LAST_UNSPLIT_N ? n - HALVES_LAST_UNSPLIT_N : 0;
}

/* The method's splitter, which free() releases. A task's data is a struct halves_task. */
void *halves_splitter(struct plan *plan, const struct control *control, struct error *error);
void halves_seek(void *splitter, uint64_t number, struct task *task);

/* A rough guess, 1 for a heavy task. */
double halves_task_cost(const void *splitter, uint64_t number);

#endif
