/* The choice of a method and of its kernel, and the check of a total. */
#include "base/macros.h"
#include "method_kit.h"
#include "methods/choice.h"
#include "problem/published.h"
#include "suite.h"

#include <string.h>

static const struct method *chosen(int n, struct plan_request request)
{
    struct plan plan;
    request.problem = &(struct problem){.n = n};
    request.depth = request.depth ? request.depth : DEPTH_DEFAULT;
    return plan_choose(&request, &plan, NO_ERROR) ? plan.method : NULL;
}

START_TEST(auto_keeps_prefix_for_small_counts_depths_and_boards)
{
    ck_assert(chosen(18, (struct plan_request){0}) == &prefix_method);
    const struct method *large = chosen(19, (struct plan_request){0});
    ck_assert(large && large != &prefix_method);
    ck_assert(chosen(25, (struct plan_request){.depth = 5}) == &prefix_method);
    ck_assert(chosen(25, (struct plan_request){.no_symmetry = true}) == &prefix_method);
    ck_assert(chosen(25, (struct plan_request){.purpose = PURPOSE_LIST}) == &prefix_method);
    ck_assert(chosen(25, (struct plan_request){.fixed_by = TURN_HALF}) == &half_turn_method);
    ck_assert(!chosen(33, (struct plan_request){0}));
}
END_TEST

static const struct {
    const char *wanted;
    enum instruction_set fastest_usable, expected;
} kernel_cases[] = {
    {"auto", SIMD_AVX512BITALG, SIMD_AVX512}, {"avx512bitalg", SIMD_AVX512BITALG, SIMD_AVX512},
    {"avx2", SIMD_AVX512BITALG, SIMD_AVX2},   {"auto", SIMD_AVX2, SIMD_AVX2},
    {"auto", SIMD_PORTABLE, SIMD_PORTABLE},
};

START_TEST(a_method_gets_the_fastest_kernel_that_it_has)
{
    const struct method method = {
        .kernels = {[SIMD_AVX512] = "", [SIMD_AVX2] = "", [SIMD_PORTABLE] = ""}};
    unsigned usable = ~0U << kernel_cases[_i].fastest_usable;
    ck_assert(method_kernel(&method, usable, kernel_cases[_i].wanted) == kernel_cases[_i].expected);
}
END_TEST

START_TEST(the_known_counts_agree_with_each_other)
{
    for (struct problem problem = {.n = 2}; problem.n <= 29; problem.n++) {
        count128 all, half, quarter, unique;
        ck_assert(published_solutions(&problem, &all) &&
                  published_fixed_by(&problem, TURN_HALF, &half) &&
                  published_fixed_by(&problem, TURN_QUARTER, &quarter));
        ck_assert((all + half + 2 * quarter) % 8 == 0);
        ck_assert(!published_unique(&problem, &unique) || 8 * unique == all + half + 2 * quarter);
    }
}
END_TEST

START_TEST(every_unconstrained_total_is_checked)
{
    struct error error;
    ck_assert(!published_check_total(&(struct problem){.n = 29}, TURN_NONE, 8, &error));
    ck_assert(error.status == STATUS_CHECK_FAILED && strstr(error.message, "computed 8 ") &&
              strstr(error.message, "28898919943828158328") && strstr(error.message, "one run"));
    for (struct problem problem = {.n = 30}; problem.n <= 32; problem.n++)
        for (unsigned rest = 0; rest < 8; rest++)
            ck_assert(published_check_total(&problem, TURN_NONE, ((count128)1 << 68) + rest,
                                            &error) == !rest);
    ck_assert(!published_check_total(&(struct problem){.n = 30}, TURN_NONE, 0, &error));
    ck_assert(!published_check_total(&(struct problem){.n = 32}, TURN_QUARTER, 406785, &error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, auto_keeps_prefix_for_small_counts_depths_and_boards);
    tcase_add_loop_test(tests, a_method_gets_the_fastest_kernel_that_it_has, 0,
                        LENGTH_OF(kernel_cases));
    tcase_add_test(tests, the_known_counts_agree_with_each_other);
    tcase_add_test(tests, every_unconstrained_total_is_checked);
}
