#include "methods/halves/walk.h"

#include "base/clock.h"
#include "base/random.h"

void walk_rescale(struct halves_walk *walk, double scale)
{
    double now = clock_now();
    walk->seconds += walk->scale * (now - walk->mark);
    walk->mark = now;
    walk->scale = scale;
}

enum branches walk_pick(struct halves_walk *walk, double split_share, double other_share)
{
    if (!walk->sampling)
        return BOTH_BRANCHES;
    /* The shares are guesses, so no branch may be left without a chance. */
    double first = split_share * (1 - other_share) + 0.1, second = 1 - split_share + 0.1;
    double chance = first / (first + second);
    bool take_first = random_fraction(&walk->random) < chance;
    walk_rescale(walk, walk->scale / (take_first ? chance : 1 - chance));
    return take_first ? FIRST_BRANCH : SECOND_BRANCH;
}
