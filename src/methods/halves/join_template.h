/* Builds the join kernel named KERNEL from one instruction set's primitives: see join_vector.h. */
#include "methods/halves/join_block.h"
#include "methods/halves/join_lists.h"

#define DEFINE_LIST_LOOPS(width, wide)                                                             \
    static uint64_t width##_bits_in_use(const struct word_list *list)                              \
    {                                                                                              \
        return bits_in_use(list, wide);                                                            \
    }                                                                                              \
    static struct busy_bit width##_busiest(const struct word_list lists[2], uint64_t candidates)   \
    {                                                                                              \
        return busiest(lists, candidates, wide);                                                   \
    }                                                                                              \
    __attribute__((nonnull)) static void width##_split(const struct word_list *from, uint64_t bit, \
                                                       struct word_list *with,                     \
                                                       struct word_list *without)                  \
    {                                                                                              \
        split(from, bit, with, without, wide);                                                     \
    }                                                                                              \
    static void width##_filter(const struct word_list *from, uint64_t bit,                         \
                               struct word_list *without)                                          \
    {                                                                                              \
        split(from, bit, NULL, without, wide);                                                     \
    }

DEFINE_LIST_LOOPS(wide, true)
DEFINE_LIST_LOOPS(narrow, false)

const struct join_kernel KERNEL = {
    .block = BLOCK,
    .wide = {sizeof(uint64_t), wide_bits_in_use, wide_busiest, wide_split, wide_filter},
    .narrow = {sizeof(uint32_t), narrow_bits_in_use, narrow_busiest, narrow_split, narrow_filter},
    .add_queen = add_queen,
    .pair_up = pair_up,
    .fold = fold,
    .count_pairs = count_pairs,
};
