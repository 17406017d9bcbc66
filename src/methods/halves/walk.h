/* One pass over the tree of a halves task. It polls as work is done, though never within one pass
 * over a list, which can take some hundredths of a second. A sampling pass follows one random
 * branch at each large fork, and scales up what it finds and the time that it takes. */
#ifndef METHODS_HALVES_WALK_H
#define METHODS_HALVES_WALK_H

#include "methods/pacer.h"

struct halves_walk {
    struct pacer pacer; /* work is counted in words handled */
    bool sampling;
    uint64_t random;
    double scale;         /* 1 / the chance of having come this way */
    double seconds, mark; /* the scaled time up to the moment `mark` */
};

/* Which of the two branches of a fork to follow. */
enum branches { FIRST_BRANCH = 1, SECOND_BRANCH = 2, BOTH_BRANCHES = 3 };

/* Also brings `seconds` up to date. */
void walk_rescale(struct halves_walk *walk, double scale);

/* The branches to follow where one list is split on a bit: first its words with the bit, which meet
 * only the other's words without, then the rest. The shares say how many words of each have the
 * bit. */
enum branches walk_pick(struct halves_walk *walk, double split_share, double other_share);

#endif
