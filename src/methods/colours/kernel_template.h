/* Builds the kernel named KERNEL from one instruction set's primitives: see kernel_vector.h. */
#include "methods/colours/kernel_backtrack.h"
#include "methods/colours/kernel_filter.h"
#include "methods/colours/kernel_planes.h"

/* Most rows have entries so small that narrow products do, and those are much faster. */
static struct row_product multiply(const uint16_t *white, const uint16_t *black,
                                   const uint8_t *weights, size_t count)
{
    uint32_t narrow_sum = 0;
    uint16_t largest_white = 0, largest_black = 0;
    for (size_t i = 0; i < count; i++) {
        narrow_sum += (uint32_t)((int16_t)(white[i] * weights[i]) * (int16_t)black[i]);
        largest_white = MAX(largest_white, white[i]);
        largest_black = MAX(largest_black, black[i]);
    }
    uint64_t heaviest = (uint64_t)MOST_WEIGHT * largest_white, sum = 0;
    if (MAX(heaviest, largest_black) <= INT16_MAX && heaviest * largest_black * count <= UINT32_MAX)
        return (struct row_product){narrow_sum, {largest_white, largest_black}};
    for (size_t i = 0; i < count; i++)
        sum += (uint64_t)((uint32_t)white[i] * weights[i]) * (uint32_t)black[i];
    return (struct row_product){sum, {largest_white, largest_black}};
}

const struct colours_kernel KERNEL = {
    .lanes = LANES,
    .vector_words = WORDS,
    .filter = filter,
    .find_tails = find_tails,
    .filter_tails = filter_tails,
    .count_leaves = count_leaves,
    .store_rows = store_rows,
    .step = step,
    .tally = tally,
    .list = list,
    .multiply = multiply,
};
