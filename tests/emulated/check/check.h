/* Stands in for Check where there is no such library, as in a cross build: configure with
 * CHECK_CFLAGS=-Itests/emulated/check CHECK_LIBS=-lm. A test runs as soon as it is added, and the
 * first failure ends the program. It has what the kernel and method tests and the kits use. */
#ifndef TESTS_EMULATED_CHECK_H
#define TESTS_EMULATED_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int passed;
    void (*set_up)(void), (*tear_down)(void);
} TCase, Suite, SRunner;

#define START_TEST(name) static void name(int _i __attribute__((unused)))
#define END_TEST

#define ck_abort_msg(...)                                                                          \
    (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), exit(1))
#define ck_assert_msg(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define ck_assert(condition) ck_assert_msg(condition, "not true: %s\n", #condition)
#define ck_assert_int_eq(a, b) ck_assert((intmax_t)(a) == (intmax_t)(b))
#define ck_assert_uint_eq(a, b) ck_assert((uintmax_t)(a) == (uintmax_t)(b))
#define ck_assert_ptr_nonnull(pointer) ck_assert((pointer) != NULL)
#define ck_assert_str_eq(a, b) ck_assert(strcmp(a, b) == 0)
#define ck_assert_pstr_eq(a, b) ck_assert(same_or_both_null(a, b))

static inline int same_or_both_null(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline void tcase_add_loop_test(TCase *tests, void (*test)(int), int from, int end)
{
    for (int i = from; i < end; i++, tests->passed++) {
        if (tests->set_up)
            tests->set_up();
        test(i);
        if (tests->tear_down)
            tests->tear_down();
    }
}

#define tcase_add_test(tests, test) tcase_add_loop_test(tests, test, 0, 1)
#define tcase_add_checked_fixture(tests, up, down)                                                 \
    ((tests)->set_up = (up), (tests)->tear_down = (down))
#define tcase_create(name) calloc(1, sizeof(TCase))
#define tcase_set_timeout(tests, seconds) (void)(seconds)
#define suite_create(name) ((void)(name), NULL)
#define suite_add_tcase(suite, tests) ((suite) = (tests))
#define srunner_create(suite) (suite)
#define srunner_run_all(runner, mode)                                                              \
    printf("100%%: Checks: %d, Failures: 0, Errors: 0\n", (runner)->passed)
#define srunner_ntests_failed(runner) 0
#define srunner_free free

#endif
