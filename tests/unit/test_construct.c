#include "board_kit.h"
#include "problem/construct.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static bool constructs_a_solution(int n)
{
    uint32_t *columns = alloc_zeroed((size_t)n, sizeof *columns);
    memset(columns, 0xff, (size_t)n * sizeof *columns);
    bool solved = construct_solution(n, columns) && queens_are_peaceful(n, columns);
    free(columns);
    return solved;
}

START_TEST(every_small_size_but_two_and_three)
{
    for (int n = 0; n <= 2000; n++)
        ck_assert_msg(constructs_a_solution(n) == (n != 2 && n != 3), "N=%d", n);
}
END_TEST

START_TEST(the_largest_size_of_each_remainder)
{
    ck_assert(constructs_a_solution(BOARD_MAX_N - _i));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_small_size_but_two_and_three);
    tcase_add_loop_test(tests, the_largest_size_of_each_remainder, 0, 6);
}
