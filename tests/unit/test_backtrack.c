#include "base/memory.h"
#include "base/random.h"
#include "methods/prefix/backtrack.h"
#include "methods/prefix/sort.h"
#include "methods/prefix/walk.h"
#include "prefix_kit.h"
#include "suite.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Some rows and as many columns of a board, with random open squares. */
struct part {
    uint32_t rows, columns, open[BACKTRACK_MAX_N];
};

static uint32_t random_lines(uint64_t *seed, int n, int count)
{
    uint32_t lines = 0;
    while (__builtin_popcount(lines) < count)
        lines |= UINT32_C(1) << random_below(seed, (uint64_t)n);
    return lines;
}

static struct part random_part(uint64_t *seed, int n, int size, int open_in_row)
{
    struct part part = {.rows = random_lines(seed, n, size)};
    part.columns = random_lines(seed, n, size);
    for (int i = 0; i < n * n; i++)
        if (random_below(seed, (uint64_t)size) < (uint64_t)open_in_row)
            part.open[i / n] |= part.columns & UINT32_C(1) << i % n;
    return part;
}

/* The plain way, queen against queen. Adds up a digest of each board, so order does not matter. */
static uint64_t fill(const struct part *part, uint32_t rows, uint32_t *columns, uint64_t *digests)
{
    if (!rows) {
        uint64_t digest = 0;
        for (int row = 0; row < BACKTRACK_MAX_N; row++)
            digest = digest_with(digest, columns[row]);
        *digests += digest;
        return 1;
    }
    int row = __builtin_ctz(rows);
    uint32_t open = part->open[row];
    for (uint32_t done = part->rows & ~rows; done; done &= done - 1) {
        int other = __builtin_ctz(done);
        uint32_t queen = UINT32_C(1) << columns[other];
        open &= ~(queen | queen << (row - other) | queen >> (row - other));
    }
    uint64_t count = 0;
    for (; open; open &= open - 1) {
        columns[row] = (uint32_t)__builtin_ctz(open);
        count += fill(part, rows & (rows - 1), columns, digests);
    }
    return count;
}

static void assert_solves(struct backtrack *search, const struct part *part)
{
    uint32_t columns[BACKTRACK_MAX_N] = {0};
    uint64_t digests = 0, count = fill(part, part->rows, columns, &digests);
    FOR_EACH_KERNEL_OF (&prefix_method, kernel)
        for (enum backtrack_mode mode = 0; mode <= BACKTRACK_LIST; mode++) {
            backtrack_start(search, mode, part->rows, part->columns, part->open);
            while (backtrack_run(search, prefix_method.kernels[kernel], 1000))
                continue;
            ck_assert_msg(search->found == count, "%s, mode %d", instruction_set_names[kernel],
                          (int)mode);
            if (mode != BACKTRACK_LIST)
                continue;
            uint64_t listed = 0;
            for (size_t i = 0; i < search->found; i++) {
                backtrack_follow_path(search, search->paths[i], columns);
                fill(part, 0, columns, &listed);
            }
            ck_assert_msg(listed == digests, "%s lists other boards",
                          instruction_set_names[kernel]);
        }
}

static struct backtrack *new_search(void)
{
    return memset(memory_aligned(sizeof(struct backtrack)), 0, offsetof(struct backtrack, levels));
}

static void free_search(struct backtrack *search)
{
    free(search->paths);
    free(search);
}

START_TEST(random_parts_match_the_plain_way)
{
    uint64_t seed = (uint64_t)_i;
    struct backtrack *search = new_search();
    for (int n = _i; n <= BACKTRACK_MAX_N; n++) {
        struct part part = random_part(&seed, n, _i, _i < 10 ? 2 + n % 6 : 4 + n % 2);
        assert_solves(search, &part);
    }
    free_search(search);
}
END_TEST

/* The lower rows span one row less than a word has room for, exactly as many, and one more. */
START_TEST(top_rows_come_last_only_while_diagonals_fit)
{
    struct backtrack *search = new_search();
    for (int n = 19; n <= 26; n++) {
        int last_row = 3 + 32 - n + _i - 1;
        struct part part = {.rows = 0x7f | 3U << (last_row - 1)};
        int size = __builtin_popcount(part.rows);
        part.columns = first_lines(size / 2) | first_lines(size - size / 2)
                                                   << (n - size + size / 2);
        for (int row = 0; row < n; row++)
            part.open[row] = part.columns;
        backtrack_start(search, BACKTRACK_COUNT_TOP_LAST, part.rows, part.columns, part.open);
        ck_assert_int_eq(search->mode, _i <= 1 ? BACKTRACK_COUNT_TOP_LAST : BACKTRACK_COUNT);
        assert_solves(search, &part);
    }
    free_search(search);
}
END_TEST

static void stack_random_boards(struct backtrack *search, uint64_t *seed, size_t height)
{
    struct backtrack_level *level = search->levels;
    for (size_t i = 0; i < height; i++) {
        for (int word = 0; word < WORDS_TO_LIST; word++) {
            uint64_t bits = random_next(seed);
            level->stack[word][i] = (uint32_t)(bits & bits >> 16 & bits >> 32);
        }
        level->stack[WORD_COLUMNS][i] = search->columns;
        uint32_t untried = (uint32_t)random_next(seed) & search->columns;
        level->stack[WORD_UNTRIED][i] = untried ? untried : search->columns;
    }
    level->height = height;
}

static bool same_stacks(const struct backtrack *a, const struct backtrack *b)
{
    bool same = a->found == b->found;
    for (int i = 0; i < 2; i++) {
        const struct backtrack_level *in_a = &a->levels[i], *in_b = &b->levels[i];
        same &= in_a->height == in_b->height;
        for (int word = 0; word < (a->mode == BACKTRACK_LIST ? WORDS_TO_LIST : WORDS_TO_COUNT);
             word++)
            same &= !memcmp(in_a->stack[word], in_b->stack[word], in_a->height * sizeof(uint32_t));
    }
    return same;
}

/* Every height that a stack can have, so every place where a vector or a batch can end. */
START_TEST(a_step_matches_the_portable_one)
{
    struct backtrack *searches[2] = {new_search(), new_search()};
    FOR_EACH_KERNEL_OF (&prefix_method, kernel)
        for (size_t height = 1; height < (size_t)2 * BACKTRACK_BATCH; height++) {
            for (int side = 0; side < 2; side++) {
                uint64_t seed = height;
                int size = 4 + (int)random_below(&seed, 7);
                struct part part = random_part(&seed, height % 3 ? 16 : 32, size, size - 1);
                backtrack_start(searches[side], (enum backtrack_mode)_i, part.rows, part.columns,
                                part.open);
                stack_random_boards(searches[side], &seed, height);
                (side ? &backtrack_portable
                      : (const struct backtrack_kernel *)prefix_method.kernels[kernel])
                    ->step(searches[side]);
            }
            ck_assert_msg(same_stacks(searches[0], searches[1]), "%s at %zu",
                          instruction_set_names[kernel], height);
        }
    free_search(searches[0]);
    free_search(searches[1]);
}
END_TEST

START_TEST(paths_are_sorted_at_every_width)
{
    uint64_t seed = 1, paths[2 * 200];
    for (size_t count = 0; 2 * count <= LENGTH_OF(paths); count++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += paths[i] = random_next(&seed) >> count % 64;
        const uint64_t *sorted = sort_paths(paths, count);
        bool rising = true;
        for (size_t i = 0; i < count; sum -= sorted[i++])
            rising &= !i || sorted[i - 1] <= sorted[i];
        ck_assert(rising && sum == 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_parts_match_the_plain_way, 0, BACKTRACK_PATH_ROWS + 1);
    tcase_add_loop_test(tests, top_rows_come_last_only_while_diagonals_fit, 0, 3);
    tcase_add_loop_test(tests, a_step_matches_the_portable_one, 0, BACKTRACK_LIST + 1);
    tcase_add_test(tests, paths_are_sorted_at_every_width);
}
