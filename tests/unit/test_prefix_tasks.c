/* What the prefix method's task numbers mean. */
#include "base/random.h"
#include "prefix_kit.h"
#include "suite.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

struct setting {
    int n;
    bool symmetry;
    int depth;
};

static bool start(struct trial *trial, struct setting setting)
{
    static struct problem problem;
    problem.n = setting.n;
    trial->plan = (struct plan){&problem, &prefix_method, setting.symmetry, .depth = setting.depth};
    return trial_start(trial, fastest_kernel(trial->plan.method));
}

/* Journals depend on these. If one has to change, so does the method's numbering. */
static const struct {
    struct setting wish;
    int depth;
    uint64_t tasks, digest;
} pinned[] = {
    {{8, true, 0}, 4, 47, 0x388430fe566f09c6},
    {{9, true, 0}, 2, 12, 0x6db69cfcd1c29a68},
    {{9, true, 3}, 3, 34, 0x8e74387240f44b0e},
    {{8, true, 7}, 7, 53, 0x7096fe9a378f2881},
    {{8, false, DEPTH_DEFAULT}, 2, 42, 0x6ce398f50d366f5e},
    {{17, true, DEPTH_DEFAULT}, 3, 386, 0x4ec30fa311043aff},
    {{18, true, DEPTH_DEFAULT}, 4, 4459, 0x3792649cb06c3495},
    {{19, true, DEPTH_DEFAULT}, 4, 6737, 0x1e81ffd1af0cbe8d},
    {{20, true, DEPTH_DEFAULT}, 5, 91560, 0xc2a4c2ded174e66f},
    {{21, true, DEPTH_DEFAULT}, 5, 126706, 0x5918690de00b17fd},
    {{19, false, DEPTH_DEFAULT}, 4, 47732, 0x9fc20478f7b487fb},
    {{31, true, DEPTH_DEFAULT}, 4, 68510, 0x44415d8dce71158b},
    {{32, true, DEPTH_DEFAULT}, 4, 72799, 0x364f4fcb32fd50b6},
};

START_TEST(task_numbers_are_permanent)
{
    struct trial trial = {0};
    ck_assert(start(&trial, pinned[_i].wish));
    ck_assert_int_eq(prefix_method.numbering, 1);
    ck_assert_int_eq(trial.plan.depth, pinned[_i].depth);
    ck_assert_uint_eq(trial.plan.tasks, pinned[_i].tasks);
    ck_assert_uint_eq(trial_task_digest(&trial), pinned[_i].digest);
    trial_end(&trial);
}
END_TEST

START_TEST(the_reported_depth_gives_the_same_tasks)
{
    for (int symmetry = 0; symmetry <= 1; symmetry++) {
        struct trial first = {0}, again = {0};
        ck_assert(start(&first, (struct setting){_i, symmetry, DEPTH_DEFAULT}));
        ck_assert(start(&again, (struct setting){_i, symmetry, first.plan.depth}));
        ck_assert_int_eq(again.plan.depth, first.plan.depth);
        ck_assert_uint_eq(again.plan.tasks, first.plan.tasks);
        ck_assert(first.plan.depth <= _i && (_i < 20 || first.plan.tasks >= 50000));
        trial_end(&first);
        trial_end(&again);
    }
}
END_TEST

START_TEST(textbook_tasks_are_as_many_as_published)
{
    struct oeis_row rows[100];
    size_t count = oeis_rows("A319284", rows, LENGTH_OF(rows));
    for (size_t i = 0; i < count; i++) {
        const uint64_t *row = rows[i].values;
        struct trial trial = {0};
        ck_assert(start(&trial, (struct setting){(int)row[0], false, (int)row[1]}));
        ck_assert_uint_eq(trial.plan.tasks, row[2]);
        trial_end(&trial);
    }
}
END_TEST

/* The last two have so many tasks that checkpoints are dropped on the way. */
START_TEST(seeking_works_in_any_order)
{
    static const struct setting settings[] = {
        {8, true, 4}, {9, false, 9}, {18, true, 7}, {16, false, 6}};
    enum { KEPT = 500 };
    struct trial trial = {0};
    ck_assert(start(&trial, settings[_i]));
    uint64_t seed = 1, stride = trial.plan.tasks / KEPT + 1, last = trial.plan.tasks - 1;
    struct task *kept = alloc_zeroed(KEPT, sizeof *kept);
    for (uint64_t number = 0; number <= last; number++) {
        struct task task = trial_task(&trial, number);
        if ((last - number) % stride == 0)
            kept[(last - number) / stride] = task;
    }
    for (int round = 0; round < 2000; round++) {
        uint64_t i = random_below(&seed, last / stride + 1);
        struct task task = trial_task(&trial, last - i * stride);
        ck_assert(memcmp(&task, &kept[i], sizeof task) == 0);
    }
    free(kept);
    trial_end(&trial);
}
END_TEST

START_TEST(too_many_tasks_are_refused_without_counting_them)
{
    static const struct setting settings[] = {
        {32, false, 7}, {32, true, 32}, {19, false, 19}, {24, true, 12}};
    struct trial trial = {.stop_at_poll = 1000};
    ck_assert(!start(&trial, settings[_i]));
    ck_assert_int_eq(trial.error.status, STATUS_USAGE);
    ck_assert(strstr(trial.error.message, "smaller -k") != NULL);
}
END_TEST

START_TEST(a_depth_beyond_the_board_is_refused)
{
    struct trial trial = {0};
    ck_assert(!start(&trial, (struct setting){8, true, 9}));
    ck_assert_int_eq(trial.error.status, STATUS_USAGE);
}
END_TEST

START_TEST(counting_the_tasks_can_be_stopped)
{
    struct trial trial = {.stop_at_poll = 200};
    ck_assert(!start(&trial, (struct setting){17, false, 17}));
    ck_assert_int_eq(trial.error.status, STATUS_STOPPED);
    ck_assert_uint_eq(trial.polls, 200);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, task_numbers_are_permanent, 0, LENGTH_OF(pinned));
    tcase_add_loop_test(tests, the_reported_depth_gives_the_same_tasks, 0, 33);
    tcase_add_test(tests, textbook_tasks_are_as_many_as_published);
    tcase_add_loop_test(tests, seeking_works_in_any_order, 0, 4);
    tcase_add_loop_test(tests, too_many_tasks_are_refused_without_counting_them, 0, 4);
    tcase_add_test(tests, a_depth_beyond_the_board_is_refused);
    tcase_add_test(tests, counting_the_tasks_can_be_stopped);
}
