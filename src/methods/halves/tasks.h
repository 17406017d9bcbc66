/* The tasks of the halves method and their permanent numbers: see docs/methods.md.
 *
 * A pattern has a bit for each of the n / 2 lines that a spoke crosses, bit 0 next to the centre.
 * It says on which side of the spoke each line's queen stands. */
#ifndef METHODS_HALVES_TASKS_H
#define METHODS_HALVES_TASKS_H

#include <stdint.h>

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

struct halves_numbering;

struct halves_numbering *halves_numbering_new(int n);
void halves_numbering_free(struct halves_numbering *numbering);
uint64_t halves_task_count(const struct halves_numbering *numbering);
struct halves_task halves_task_at(const struct halves_numbering *numbering, uint64_t number);

/* A rough guess, 1 for a heavy task. */
double halves_task_cost(const struct halves_numbering *numbering, uint64_t number);

#endif
