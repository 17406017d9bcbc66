/* Every join kernel against plain loops, and so against the portable one, on seeded random words.
 */
#include "suite.h"

#include "base/random.h"
#include "method_kit.h"
#include "methods/halves/partition.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static const size_t sizes[] = {0,  1,  2,  3,  4,   5,   7,   8,   9,   15,  16,  17,  31,  32,
                               33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1100};
enum { SIZES = LENGTH_OF(sizes) };

static uint64_t seed;

/* NULL after the last that runs here. */
static const struct join_kernel *kernel_at(int index)
{
    FOR_EACH_KERNEL_OF (&halves_method, kernel)
        if (index-- == 0)
            return halves_method.kernels[kernel];
    return NULL;
}

#define FOR_EACH_KERNEL                                                                            \
    const struct join_kernel *kernel;                                                              \
    for (int index = 0; (kernel = kernel_at(index)); index++)

/* Each bit is set with a chance of 1 in 2^rarity. */
static uint64_t random_word(int rarity)
{
    uint64_t word = UINT64_MAX;
    while (rarity--)
        word &= random_next(&seed);
    return word;
}

static uint64_t word_at(const struct word_list *list, size_t bytes, size_t i)
{
    return bytes == 8 ? ((uint64_t *)list->words)[i] : ((uint32_t *)list->words)[i];
}

/* The slack is random too, and there is no more of it than promised. */
static struct word_list random_list(size_t count, size_t bytes, int rarity, uint64_t mask)
{
    size_t room = count + JOIN_SLACK / bytes;
    struct word_list list = {alloc_zeroed(room, bytes), count, random_below(&seed, count + 1)};
    for (size_t i = 0; i < room; i++) {
        uint64_t word = i < count ? random_word(rarity) & mask : random_word(1);
        if (bytes == 8)
            ((uint64_t *)list.words)[i] = word;
        else
            ((uint32_t *)list.words)[i] = (uint32_t)word;
    }
    return list;
}

static struct word_list empty_list(size_t room, size_t bytes)
{
    return (struct word_list){.words = alloc_zeroed(room * bytes + JOIN_SLACK, 1)};
}

static struct word_list copy_of(const struct word_list *list, size_t bytes)
{
    struct word_list copy = *list;
    copy.words = memcpy(empty_list(list->count, bytes).words, list->words, list->count * bytes);
    return copy;
}

static bool is_tied(const struct word_list *list, size_t i)
{
    return i >= list->count - list->tied;
}

static void plain_pairs(const struct word_list lists[2], size_t bytes, uint64_t live,
                        uint64_t pairs[3])
{
    for (size_t i = 0; i < lists[0].count; i++)
        for (size_t j = 0; j < lists[1].count; j++)
            if (!(word_at(&lists[0], bytes, i) & word_at(&lists[1], bytes, j) & live))
                pairs[is_tied(&lists[0], i) + is_tied(&lists[1], j)]++;
}

static void check_pairs(const uint64_t found[3], const uint64_t expected[3])
{
    for (int ties = 0; ties < 3; ties++)
        ck_assert_uint_eq(found[ties], expected[ties]);
}

/* `part` must be the words of `all` that have the bit, or those that lack it, in order. */
static void check_part(const struct word_list *part, const struct word_list *all, size_t bytes,
                       uint64_t bit, bool with)
{
    size_t count = 0, tied = 0, wrong = 0;
    for (size_t i = 0; i < all->count; i++)
        if (((word_at(all, bytes, i) & bit) != 0) == with) {
            wrong += word_at(part, bytes, count++) != word_at(all, bytes, i);
            tied += is_tied(all, i);
        }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(part->count, count);
    ck_assert_uint_eq(part->tied, tied);
}

static void check_splitting(const struct join_kernel *kernel, bool wide, size_t count)
{
    size_t bytes = word_bytes(wide);
    struct word_list all = random_list(count, bytes, 1, UINT64_MAX);
    for (size_t position = 0; position < 8 * bytes; position += 1 + position % 2 * 5) {
        uint64_t bit = (uint64_t)1 << position;
        struct word_list from = copy_of(&all, bytes);
        struct word_list with = empty_list(count, bytes), filtered = empty_list(count, bytes);
        kernel->split(&all, bit | 4, NULL, &filtered, wide);
        check_part(&filtered, &all, bytes, bit | 4, false);
        kernel->split(&from, bit, &with, &from, wide);
        check_part(&with, &all, bytes, bit, true);
        check_part(&from, &all, bytes, bit, false);
        free(from.words);
        free(with.words);
        free(filtered.words);
    }
    free(all.words);
}

START_TEST(splits_keep_order_and_ties)
{
    FOR_EACH_KERNEL
    {
        check_splitting(kernel, true, sizes[_i]);
        check_splitting(kernel, false, sizes[_i]);
    }
}
END_TEST

static void check_measuring(const struct join_kernel *kernel, bool wide, size_t count)
{
    size_t bytes = word_bytes(wide);
    uint64_t every_bit = UINT64_MAX >> (64 - 8 * bytes);

    /* The lists have just one bit in common, and every word has it. */
    for (uint64_t bit = 1; count && bit & every_bit; bit <<= 1) {
        uint64_t first = random_word(1);
        struct word_list lists[2] = {random_list(count, bytes, 0, first | bit),
                                     random_list(count + 40, bytes, 0, ~first | bit)};
        struct busy_bit busy = kernel->busiest(lists, every_bit, wide);
        ck_assert(busy.bit == bit && busy.share[0] == 1 && busy.share[1] == 1);
        uint64_t other = bit == 1 ? 2 : 1;
        ck_assert_uint_eq(kernel->busiest(lists, other, wide).bit, other);
        free(lists[0].words);
        free(lists[1].words);
    }
}

START_TEST(finds_the_busiest_bit)
{
    FOR_EACH_KERNEL
    {
        size_t count = _i < SIZES ? sizes[_i] : 140000;
        check_measuring(kernel, true, count);
        check_measuring(kernel, false, count);
    }
}
END_TEST

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void check_same_words(uint64_t *found, size_t found_count, uint64_t *expected, size_t count)
{
    ck_assert_uint_eq(found_count, count);
    qsort(found, count, sizeof *found, by_value);
    qsort(expected, count, sizeof *expected, by_value);
    ck_assert(memcmp(found, expected, count * sizeof *found) == 0);
}

START_TEST(pairs_up_words_that_fit)
{
    size_t a_count = (size_t)_i % 5 * 4 + 1, b_count = sizes[_i], count = 0;
    uint64_t needed = _i % 2 ? (uint64_t)1 << (36 + _i) : 0;
    uint64_t *a = random_list(a_count, 8, 3, UINT64_MAX).words;
    uint64_t *b = random_list(b_count, 8, 3, UINT64_MAX).words;
    uint64_t *expected = empty_list(a_count * b_count, 8).words;
    uint64_t *found = empty_list(a_count * b_count, 8).words;
    for (size_t i = 0; i < a_count; i++)
        for (size_t j = 0; j < b_count; j++)
            if (!(a[i] & b[j]) && ((a[i] | b[j]) & needed) == needed)
                expected[count++] = a[i] | b[j];
    FOR_EACH_KERNEL
    {
        size_t found_count = kernel->pair_up(found, a, a_count, b, b_count, needed);
        check_same_words(found, found_count, expected, count);
    }
    free(a);
    free(b);
    free(expected);
    free(found);
}
END_TEST

START_TEST(adds_a_queen_to_groups)
{
    enum { ROWS = 0xf, OPEN = 0xb };
    uint32_t size = (uint32_t)sizes[_i];
    uint64_t *from = random_list(4 * size + 3, 8, 2, UINT64_MAX).words, keep = ~random_word(2);
    uint64_t *expected = empty_list(4 * size + 3, 8).words, squares[4];
    uint64_t *found = empty_list(4 * size + 3, 8).words;
    struct word_group groups[ROWS + 1] = {{0}};
    size_t count = 0;
    for (uint32_t row = 0; row < 4; row++) {
        squares[row] = random_word(4);
        struct word_group group = groups[ROWS ^ 1U << row] =
            (struct word_group){row * size, size + row};
        for (size_t i = group.start; OPEN >> row & 1 && i < group.start + group.count; i++)
            if (!(from[i] & squares[row]))
                expected[count++] = (from[i] | squares[row]) & keep;
    }
    FOR_EACH_KERNEL
    {
        size_t found_count = kernel->add_queen(found, from, groups, ROWS, OPEN, squares, keep);
        check_same_words(found, found_count, expected, count);
    }
    free(from);
    free(expected);
    free(found);
}
END_TEST

START_TEST(folds_wide_words)
{
    const struct folding folding = {2, 0x00ff00f0, {32, 55}, {0xff000000, 0x10f}};
    uint64_t *from = random_list(sizes[_i], 8, 1, UINT64_MAX).words;
    FOR_EACH_KERNEL
    {
        uint32_t *to = empty_list(sizes[_i], 4).words;
        kernel->fold(to, from, sizes[_i], &folding);
        for (size_t i = 0; i < sizes[_i]; i++)
            ck_assert_uint_eq(to[i], (from[i] & 0x00ff00f0) | (from[i] >> 32 & 0xff000000) |
                                         (from[i] >> 55 & 0x10f));
        free(to);
    }
    free(from);
}
END_TEST

START_TEST(counts_the_pairs_of_a_block)
{
    const uint32_t lives[] = {UINT32_MAX, 0, 0x80000001, 0xff0300fe, 0x7b6ddbb7};
    void *tables = memory_aligned(JOIN_TABLE_BYTES);
    FOR_EACH_KERNEL
    {
        for (size_t i = 1; sizes[i] <= kernel->block; i++) {
            uint32_t live = lives[random_below(&seed, LENGTH_OF(lives))];
            struct word_list lists[2] = {random_list(sizes[i], 4, 2, UINT64_MAX),
                                         random_list(sizes[_i], 4, 2, UINT64_MAX)};
            uint64_t found[3] = {1, 2, 3}, expected[3] = {1, 2, 3};
            plain_pairs(lists, 4, live, expected);
            kernel->count_pairs(&lists[0], &lists[1], live, tables, found);
            check_pairs(found, expected);
            free(lists[0].words);
            free(lists[1].words);
        }
    }
    free(tables);
}
END_TEST

static bool go_on(void *context)
{
    (void)context;
    return true;
}

static bool join_copies(const struct join_kernel *kernel, const struct word_list lists[2],
                        size_t scratch_bytes, uint64_t pairs[3])
{
    struct word_list copies[2] = {copy_of(&lists[0], 8), copy_of(&lists[1], 8)};
    struct halves_walk walk = {.pacer.control = &(struct control){.poll = go_on}};
    char *scratch = memory_aligned(scratch_bytes);
    struct join join = {
        kernel, &walk, memory_aligned(JOIN_TABLE_BYTES), scratch, scratch + scratch_bytes, {0}};
    bool done = halves_join(&join, copies);
    memcpy(pairs, join.pairs, sizeof join.pairs);
    free(copies[0].words);
    free(copies[1].words);
    free(join.tables);
    free(scratch);
    return done;
}

static const struct {
    size_t counts[2];
    int rarity;
    uint64_t bits;
} joins[] = {
    {{0, 9}, 2, UINT64_MAX},        {{1, 1}, 0, UINT64_MAX},
    {{1, 3000}, 3, UINT64_MAX},     {{3000, 4000}, 2, UINT64_MAX},
    {{2000, 900}, 3, UINT64_MAX},   {{5000, 3000}, 1, 0xffffffff},
    {{2500, 2500}, 2, ~0ULL << 30}, {{150000, 40}, 2, UINT64_MAX},
    {{60, 140000}, 1, 1ULL << 63},  {{700, 800}, 1, 0},
};

START_TEST(joins_whole_lists)
{
    struct word_list lists[2];
    for (int side = 0; side < 2; side++)
        lists[side] = random_list(joins[_i].counts[side], 8, joins[_i].rarity, joins[_i].bits);
    uint64_t found[3], expected[3] = {0};
    plain_pairs(lists, 8, UINT64_MAX, expected);
    FOR_EACH_KERNEL
    {
        ck_assert(join_copies(kernel, lists, 1 << 24, found));
        check_pairs(found, expected);
        /* Short of room, it must either say so or still be right. */
        if (join_copies(kernel, lists, 1 << 15, found))
            check_pairs(found, expected);
    }
    free(lists[0].words);
    free(lists[1].words);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, splits_keep_order_and_ties, 0, SIZES);
    tcase_add_loop_test(tests, finds_the_busiest_bit, 0, SIZES + 1);
    tcase_add_loop_test(tests, pairs_up_words_that_fit, 0, SIZES);
    tcase_add_loop_test(tests, adds_a_queen_to_groups, 0, SIZES);
    tcase_add_loop_test(tests, folds_wide_words, 0, SIZES);
    tcase_add_loop_test(tests, counts_the_pairs_of_a_block, 0, SIZES);
    tcase_add_loop_test(tests, joins_whole_lists, 0, LENGTH_OF(joins));
}
