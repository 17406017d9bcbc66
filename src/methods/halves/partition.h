/* Counts the pairs of words, one from each of two lists, that have no bit in common. */
#ifndef METHODS_HALVES_PARTITION_H
#define METHODS_HALVES_PARTITION_H

#include "methods/halves/join.h"
#include "methods/halves/walk.h"

struct join {
    const struct join_kernel *kernel;
    struct halves_walk *walk;
    void *tables;                /* JOIN_TABLE_BYTES */
    char *scratch, *scratch_end; /* aligned to 64 bytes; twice the lists' size nearly always does */
    uint64_t pairs[3];           /* the result, by the number of tied words in a pair */
};

/* Overwrites the words, which are wide. False if the walk stopped or the scratch space ran out. */
bool halves_join(struct join *join, const struct word_list lists[2]);

#endif
