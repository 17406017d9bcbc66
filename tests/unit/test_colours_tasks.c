/* What the task numbers of the colours and colorsplit methods mean. Journals rest on it, so a
 * pinned value never changes. */
#include "base/macros.h"
#include "base/random.h"
#include "colours_kit.h"
#include "suite.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FINGERPRINTED_TASKS = 200, LARGEST_N_OF_QUICK_TESTS = 26 };

static const struct {
    uint64_t tasks, fingerprint;
} pinned[COLOURS_MAX_N + 1] = {
    [0] = {1, 0xc3bb3f3767bd0d49},         [1] = {1, 0x51615557bef0692},
    [2] = {1, 0x76bc622f3e297c6c},         [3] = {3, 0xe16b77dc7b5dee84},
    [4] = {2, 0xec34cd3e4fa2c533},         [5] = {7, 0x96a12731dfc2f176},
    [6] = {3, 0x7c45a0c569646fc5},         [7] = {15, 0xc93a17baee4a14e4},
    [8] = {7, 0x3ded170ef7f35261},         [9] = {41, 0x40b340478d077fe0},
    [10] = {13, 0xc4c44f4be67a6545},       [11] = {98, 0xb06dffbf21165ed6},
    [12] = {35, 0x4c567b3ac92d631a},       [13] = {309, 0x8e19b3dea27ca19d},
    [14] = {85, 0x67fecb4265d45324},       [15] = {801, 0xdfb969045b9c9cfe},
    [16] = {257, 0xc146cf5a0e1bb784},      [17] = {2593, 0xb7c20aedecb8d157},
    [18] = {765, 0xdabd67089a545162},      [19] = {7656, 0x4976b4e793d5ff5e},
    [20] = {2518, 0xd71c27354401bfe4},     [21] = {25202, 0xb8709823ae45f9bb},
    [22] = {8359, 0xf917dc1618c26b55},     [23] = {79027, 0x680dbb21156ec7b8},
    [24] = {28968, 0xcaf0cdddbf290f80},    [25] = {272273, 0xef2e8c77dd1876ee},
    [26] = {101340, 0x332095eca5193d30},   [27] = {901410, 0x93aced67218f0cef},
    [28] = {361270, 0x8247385a00a5627e},   [29] = {3168399, 0x3f2467b5381a2a2e},
    [30] = {1297879, 0xa6aaae57fd641736},  [31] = {11008197, 0x31abf6fea807a4a},
    [32] = {18831876, 0xf488c2c09272f872},
};

static struct colours_numbering *numbering_of(int n)
{
    struct colours_numbering *numbering = colours_numbering_new(n, false, &(struct pacer){0});
    ck_assert_ptr_nonnull(numbering);
    return numbering;
}

static uint64_t mixed(uint64_t value, uint64_t more)
{
    return random_next(&value) ^ more;
}

/* The order of its row sets and of its labels is no part of a task's meaning. */
static uint64_t meaning_of(const struct set_catalogue *catalogue, struct colours_task task)
{
    struct row_set row_sets[MOST_ROW_SETS];
    uint16_t room[MOST_SETS_OF_A_SIZE];
    uint64_t sum = mixed(mixed(task.key, task.even_rows), task.part);
    for (size_t i = colours_row_sets(catalogue->n, false, task, row_sets); i--;) {
        struct colour white = row_sets[i].white;
        sum += row_sets[i].weight * mixed(mixed(white.rows, (uint64_t)white.parity), 0);
    }
    struct set_list labels = colours_labels(catalogue, task, task.key, room);
    for (size_t i = 0; i < labels.count; i++)
        sum += mixed(mixed(labels.at[i], catalogue->key[labels.at[i]]), 0);
    return sum;
}

START_TEST(task_numbers_are_permanent)
{
    struct colours_numbering *numbering = numbering_of(_i);
    struct set_catalogue *catalogue = calloc(1, sizeof *catalogue);
    set_catalogue_init(catalogue, _i);
    uint64_t tasks = colours_task_count(numbering), fingerprint = 0;
    for (uint64_t i = 0; i <= FINGERPRINTED_TASKS; i++) {
        uint64_t number = (tasks - 1) * i / FINGERPRINTED_TASKS;
        fingerprint = mixed(fingerprint, meaning_of(catalogue, colours_task_at(numbering, number)));
        ck_assert(colours_task_cost(numbering, number) > 0);
    }
    ck_assert_msg(tasks == pinned[_i].tasks && fingerprint == pinned[_i].fingerprint,
                  "N=%d now has {%" PRIu64 ", %#" PRIx64 "}", _i, tasks, fingerprint);
    free(catalogue);
    free(numbering);
}
END_TEST

START_TEST(the_weights_add_up_to_the_balanced_row_sets)
{
    uint64_t balanced = 1, sum = 0, unbalanced = 0;
    for (uint64_t i = 1; i <= (uint64_t)_i / 2; i++)
        balanced = balanced * ((uint64_t)_i + 1 - i) / i;
    struct colours_numbering *numbering = numbering_of(_i);
    for (uint64_t number = 0; number < colours_task_count(numbering); number++) {
        struct colours_task task = colours_task_at(numbering, number);
        struct row_set row_sets[MOST_ROW_SETS];
        for (size_t i = task.part ? 0 : colours_row_sets(_i, false, task, row_sets); i--;) {
            uint32_t rows = row_sets[i].white.rows;
            unbalanced += set_size(rows & 0x55555555) != set_size(rows & 0xaaaaaaaa) + _i % 2;
            sum += row_sets[i].weight;
        }
    }
    ck_assert_uint_eq(unbalanced, 0);
    ck_assert_uint_eq(sum, balanced);
    free(numbering);
}
END_TEST

/* By the definition, with nothing from the catalogue. */
static uint32_t key_of_half(uint32_t half)
{
    uint32_t reversed = 0, least = half;
    for (int i = 0; i < 16; i++)
        reversed |= (half >> i & 1) << (15 - i);
    for (int i = 0; i < 4 * 16; i++) {
        uint32_t image = (i & 1 ? reversed : half) ^ (i & 2 ? 0xffff : 0);
        image = (image * 0x10001) >> i / 4 & 0xffff;
        least = image < least ? image : least;
    }
    return least;
}

START_TEST(the_four_parts_of_the_largest_board_share_out_the_labels)
{
    struct colours_numbering *numbering = numbering_of(COLOURS_MAX_N);
    struct set_catalogue *catalogue = calloc(1, sizeof *catalogue);
    set_catalogue_init(catalogue, COLOURS_MAX_N);
    uint64_t chains = colours_task_count(numbering) / 4;
    for (uint64_t tenth = 0; tenth <= 10; tenth++) {
        uint64_t chain = (chains - 1) * tenth / 10;
        struct colours_task first = colours_task_at(numbering, chain);
        static uint8_t parts_with[HALF_SETS];
        memset(parts_with, 0, sizeof parts_with);
        for (unsigned part = 0; part < 4; part++) {
            struct colours_task task = colours_task_at(numbering, part * chains + chain);
            ck_assert(task.key == first.key && task.even_rows == first.even_rows);
            uint16_t room[MOST_SETS_OF_A_SIZE];
            struct set_list labels = colours_labels(catalogue, task, task.key, room);
            for (size_t i = 0; i < labels.count; i++)
                parts_with[labels.at[i]] += (uint8_t)(1 << part);
        }
        static uint8_t expected[HALF_SETS], is_key[HALF_SETS];
        memset(is_key, 0, sizeof is_key);
        for (uint32_t half = 0; half < HALF_SETS; half++)
            if (set_size(half) == set_size(first.key))
                is_key[key_of_half(half)] = 1;
        for (uint32_t key = 0, rank = 0; key < HALF_SETS; key++)
            is_key[key] = is_key[key] && key >= first.key ? (uint8_t)(1 << rank++ % 4) : 0;
        for (uint32_t half = 0; half < HALF_SETS; half++)
            expected[half] = set_size(half) == set_size(first.key) ? is_key[key_of_half(half)] : 0;
        ck_assert(memcmp(parts_with, expected, sizeof expected) == 0);
    }
    free(catalogue);
    free(numbering);
}
END_TEST

/* As release 1.1 counts them. The first ones are quick. */
enum { QUICK_SUBTOTALS = 9 };
static const struct {
    int n;
    uint64_t task, subtotal;
} subtotals[] = {
    {24, 28962, 37373148},      {24, 12574, 57156072},       {25, 248301, 2393113452},
    {26, 101334, 3588060},      {27, 880675, 888152400},     {28, 360554, 337436244},
    {29, 3100888, 75556950876}, {30, 1296850, 13777032},     {31, 10936194, 46893803736},
    {26, 93086, 375844101924},  {27, 818567, 46402403064},   {28, 359947, 1532648431404},
    {29, 3069434, 84468521160}, {30, 1297741, 481183370040}, {31, 10969953, 1100798340},
    {32, 4705199, 23833526004},
};

START_TEST(subtotals_of_large_boards_are_permanent)
{
    struct method_run run;
    run_start(&run, &colours_method, subtotals[_i].n);
    for (enum route route = ROUTE_USUAL; route <= ROUTE_MIRRORED; route++) {
        run_change_solver(&run, fastest_kernel(&colours_method), DEFAULT_MEMORY, route);
        ck_assert_uint_eq(run_solve(&run, run_task(&run, subtotals[_i].task)),
                          subtotals[_i].subtotal);
    }
    run_finish(&run);
}
END_TEST

static uint64_t subtotal_with(int n, uint64_t number, struct square square, bool queen)
{
    struct problem problem = {.n = n};
    ck_assert(queen ? problem_add_queen(&problem, square) : problem_block(&problem, square));
    struct method_run run;
    run_start_on(&run, &colours_method, &problem);
    uint64_t subtotal = run_solve(&run, run_task(&run, number));
    run_finish(&run);
    problem_free(&problem);
    return subtotal;
}

/* A solution has a queen on a square or has none, whichever square it is. */
START_TEST(a_queen_and_a_block_share_out_the_solutions_of_a_task)
{
    uint64_t number = _i % 2 ? 5001 : 500, sums[2] = {0};
    for (int colour = WHITE; colour <= BLACK; colour++)
        for (int queen = 0; queen < 2; queen++)
            sums[colour] += subtotal_with(_i, number, (struct square){3 + colour, 5}, queen);
    ck_assert_uint_gt(sums[WHITE], 0);
    ck_assert_uint_eq(sums[WHITE], sums[BLACK]);
}
END_TEST

/* Its published partial sums pin which tasks make a chunk. */
START_TEST(colorsplit_has_a_task_for_each_run_of_row_sets)
{
    struct plan plan = {&(struct problem){.n = _i}, &colorsplit_method, .depth = DEPTH_DEFAULT};
    void *splitter = colorsplit_method.new_splitter(&plan, NULL, NO_ERROR);
    ck_assert_uint_eq(plan.tasks, UINT64_C(1) << (_i <= 12 ? _i : _i <= 20 ? 12 : _i - 8));
    colorsplit_method.free_splitter(splitter);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *full = getenv("NQUEENS_FULL");
    int largest = full && *full ? COLOURS_MAX_N : LARGEST_N_OF_QUICK_TESTS;
    tcase_add_loop_test(tests, subtotals_of_large_boards_are_permanent, 0,
                        full && *full ? LENGTH_OF(subtotals) : QUICK_SUBTOTALS);
    tcase_add_loop_test(tests, a_queen_and_a_block_share_out_the_solutions_of_a_task, 18, 21);
    tcase_add_loop_test(tests, task_numbers_are_permanent, 0, COLOURS_MAX_N + 1);
    tcase_add_loop_test(tests, the_weights_add_up_to_the_balanced_row_sets, 0, largest + 1);
    tcase_add_test(tests, the_four_parts_of_the_largest_board_share_out_the_labels);
    tcase_add_loop_test(tests, colorsplit_has_a_task_for_each_run_of_row_sets, 0,
                        COLOURS_MAX_N + 1);
}
