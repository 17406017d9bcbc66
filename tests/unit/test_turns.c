#include "plain.h"
#include "prefix_kit.h"
#include "suite.h"
#include "system/alloc.h"

#include <inttypes.h>

static const struct method *const turns[] = {&half_turn_method, &quarter_turn_method};

struct unchanged {
    uint32_t n;
    uint64_t by[2];
};

static void try_turns(void *context, const uint32_t *columns)
{
    struct unchanged *unchanged = context;
    uint32_t last = unchanged->n - 1;
    bool half = true, quarter = true;
    for (uint32_t row = 0; row < unchanged->n; row++) {
        half &= columns[last - row] == last - columns[row];
        quarter &= columns[columns[row]] == last - row;
    }
    unchanged->by[0] += half;
    unchanged->by[1] += quarter;
}

START_TEST(every_depth_matches_the_plain_solver)
{
    struct problem problem = {.n = _i};
    struct unchanged unchanged = {.n = (uint32_t)_i};
    plain_solve(&problem, try_turns, &unchanged);
    for (int turn = 0; turn < 2; turn++)
        for (int depth = DEPTH_DEFAULT; depth <= _i; depth++) {
            struct plan plan = {.problem = &problem, .method = turns[turn], .depth = depth};
            ck_assert_uint_eq(total_of(plan), unchanged.by[turn]);
        }
}
END_TEST

START_TEST(counts_are_the_published_ones)
{
    struct oeis_row rows[33];
    size_t count = _i ? oeis_rows("A033148", rows, 33) : oeis_rows("A032522", rows, 21);
    for (size_t i = 0; i < count; i++) {
        struct problem problem = {.n = (int)rows[i].values[0]};
        struct plan plan = {.problem = &problem, .method = turns[_i], .depth = DEPTH_DEFAULT};
        ck_assert_uint_eq(total_of(plan), rows[i].values[1]);
    }
}
END_TEST

/* Journals of --symmetric rest on these. */
static const struct {
    int turn, n, depth;
    uint64_t tasks, digest;
} pinned[] = {
    {0, 21, 1, 9, 0x1043fbd1af14bc58},      {0, 24, 3, 3034, 0xf3bf6aa7395f1894},
    {0, 32, 4, 173915, 0x76bb188935a93432}, {1, 29, 2, 221, 0x206fd521bfbfbd56},
    {1, 32, 3, 4112, 0x65fc2ab389f9e5a7},
};

START_TEST(task_numbers_never_change)
{
    struct problem problem = {.n = pinned[_i].n};
    struct trial trial = {.plan = {&problem, turns[pinned[_i].turn], .depth = DEPTH_DEFAULT}};
    ck_assert(trial_start(&trial, SIMD_PORTABLE));
    ck_assert_msg(trial.plan.depth == pinned[_i].depth && trial.plan.tasks == pinned[_i].tasks &&
                      trial_task_digest(&trial) == pinned[_i].digest,
                  "{%d, %d, %d, %" PRIu64 ", %#" PRIx64 "}", pinned[_i].turn, problem.n,
                  trial.plan.depth, trial.plan.tasks, trial_task_digest(&trial));
    trial_end(&trial);
}
END_TEST

START_TEST(a_large_board_has_many_tasks_and_they_can_be_stopped)
{
    struct problem problem = {.n = 32};
    struct trial trial = {
        .plan = {.problem = &problem, .method = turns[0], .depth = DEPTH_DEFAULT}};
    ck_assert(trial_start(&trial, SIMD_PORTABLE));
    ck_assert(trial.plan.tasks >= 50000);
    struct task task = trial_task(&trial, trial.plan.tasks - 1);
    trial.stop_at_poll = trial.polls + 3;
    struct task_result result;
    ck_assert(!half_turn_method.count(trial.solver, &task, &trial.control, &result, NO_ERROR));
    trial_end(&trial);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, task_numbers_never_change, 0, LENGTH_OF(pinned));
    tcase_add_loop_test(tests, every_depth_matches_the_plain_solver, 0, 13);
    tcase_add_loop_test(tests, counts_are_the_published_ones, 0, LENGTH_OF(turns));
    tcase_add_test(tests, a_large_board_has_many_tasks_and_they_can_be_stopped);
}
