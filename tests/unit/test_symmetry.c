#include "base/random.h"
#include "board_kit.h"
#include "problem/symmetry.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 100 };

START_TEST(classes_match_oeis_a002562)
{
    static const size_t classes[] = {1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341};
    struct board_list list = board_list_of(&(struct problem){.n = _i});
    size_t smallest = 0;
    for (size_t i = 0; i < list.count; i++)
        smallest += board_is_smallest_of_class(_i, board_list_at(&list, i));
    ck_assert_uint_eq(smallest, classes[_i]);
    free(list.columns);
}
END_TEST

/* Four quarter turns, a mirror, and four more. */
static void next_image(int n, uint32_t *columns, int step)
{
    uint32_t old[MOST], last = (uint32_t)n - 1;
    memcpy(old, columns, sizeof old);
    for (uint32_t row = 0; row <= last; row++)
        if (step == 3)
            columns[row] = last - old[row];
        else
            columns[old[row]] = last - row;
}

static int compare_boards(int n, const uint32_t *first, const uint32_t *second)
{
    for (int row = 0; row < n; row++)
        if (first[row] != second[row])
            return first[row] < second[row] ? -1 : 1;
    return 0;
}

START_TEST(all_images_share_the_least_of_them)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        int n = 1 + (int)random_below(&seed, trial % 2 ? MOST : 6), met = 0;
        uint32_t image[MOST] = {0}, smallest[MOST], again[MOST];
        shuffle_columns(&seed, n, image);
        board_smallest_of_class(n, image, smallest);
        for (int step = 0; step < 8; next_image(n, image, step++)) {
            int order = compare_boards(n, smallest, image);
            board_smallest_of_class(n, image, again);
            ck_assert(order <= 0 && !compare_boards(n, smallest, again) &&
                      board_is_smallest_of_class(n, image) == !order);
            met += !order;
        }
        ck_assert_int_gt(met, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, classes_match_oeis_a002562, 0, 12);
    tcase_add_test(tests, all_images_share_the_least_of_them);
}
