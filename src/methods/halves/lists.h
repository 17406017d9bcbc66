/* Lists the half boards of a task, each as one word: the diagonals that it uses among those that
 * cross both halves. On an odd board the middle row belongs to the top half. */
#ifndef METHODS_HALVES_LISTS_H
#define METHODS_HALVES_LISTS_H

#include "methods/halves/slabs.h"

/* Some of a task's boards. */
struct chunk {
    struct halves_task task;
    /* Those of an odd board that have no queen on the centre, rather than the others. Their spokes
     * are not bounded; instead the middle column's queen is nearer the centre than the middle
     * row's. */
    bool cross;
    uint64_t needed[2], banned[2]; /* diagonals, for each half */
};

/* Room for `capacity` words and JOIN_SLACK, twice: tied words wait in `spare`. */
struct list_space {
    uint64_t *words, *spare;
    size_t capacity;
};

struct half_lister;

enum { LISTER_BYTES_PER_WORD = SLAB_BYTES_PER_WORD + sizeof(uint64_t) };

/* Leaves out the problem's blocked squares. No slab has more than `slab_words`. */
struct half_lister *lister_new(struct pool *pool, const struct problem *problem,
                               const struct join_kernel *kernel, size_t slab_words);

/* Drops the slabs that a new pattern on one side would make it drop. */
void lister_forget(struct half_lister *lister, enum side side);

/* False if the walk stopped or the list does not fit; then `list` is only the first words. */
bool list_halves(struct half_lister *lister, const struct chunk *chunk, enum half half,
                 struct list_space space, struct halves_walk *walk, struct word_list *list);

/* Lists a small random part of the halves, and returns a guess at the number of them all. */
double probe_halves(struct half_lister *lister, const struct chunk *chunk, enum half half,
                    struct list_space space, struct halves_walk *walk, struct word_list *list);

#endif
