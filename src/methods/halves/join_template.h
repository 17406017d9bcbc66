/* Builds the join kernel named KERNEL from one instruction set's primitives: see join_vector.h. */
#include "methods/halves/join_block.h"
#include "methods/halves/join_lists.h"

static struct busy_bit busiest_of_width(const struct word_list lists[2], uint64_t candidates,
                                        bool wide)
{
    return wide ? busiest(lists, candidates, true) : busiest(lists, candidates, false);
}

static void split_of_width(const struct word_list *from, uint64_t bit, struct word_list *with,
                           struct word_list *without, bool wide)
{
    if (with)
        wide ? split(from, bit, with, without, true) : split(from, bit, with, without, false);
    else
        wide ? split(from, bit, NULL, without, true) : split(from, bit, NULL, without, false);
}

const struct join_kernel KERNEL = {
    .block = BLOCK,
    .busiest = busiest_of_width,
    .split = split_of_width,
    .add_queen = add_queen,
    .pair_up = pair_up,
    .fold = fold,
    .count_pairs = count_pairs,
};
