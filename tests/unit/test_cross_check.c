#include "report/hosts.h"
#include "suite.h"
#include "system/alloc.h"

#include <stdio.h>
#include <string.h>

enum { MOST_RANKS = 6 };

/* A string for each rank: its answers to questions 0 and 1, in turn. */
static const struct {
    const char *answers[MOST_RANKS];
    count128 total; /* 0 where none is known */
    enum fault faults[MOST_RANKS];
} cases[] = {
    {{"1212", "12", "1"}, 3, {FAULT_NONE}},
    {{"13", "12", "12"}, 0, {FAULT_OUTVOTED}},
    {{"12", "13"}, 0, {FAULT_UNSETTLED, FAULT_UNSETTLED}},
    {{"12", "13"}, 3, {FAULT_NONE, FAULT_WRONG_TOTAL}},
    {{"1312", "12"}, 0, {FAULT_INCONSISTENT}},
    {{"13", "13", "12"}, 3, {FAULT_WRONG_TOTAL, FAULT_WRONG_TOTAL}},
    {{"22"}, 3, {FAULT_WRONG_TOTAL}},
};

START_TEST(the_right_ranks_are_blamed)
{
    int ranks = 0;
    while (cases[_i].answers[ranks])
        ranks++;
    struct rank_health health[MOST_RANKS] = {{0}};
    struct cross_check *check = cross_check_new(health, ranks, 2);
    for (int rank = 0; rank < ranks; rank++)
        for (size_t turn = 0; cases[_i].answers[rank][turn]; turn++)
            cross_check_add(
                check, rank, turn % 2,
                (struct task_result){.subtotal = (uint64_t)(cases[_i].answers[rank][turn] - '0')},
                1);
    cross_check_end(check, cases[_i].total ? &cases[_i].total : NULL);
    for (int rank = 0; rank < ranks; rank++)
        ck_assert_int_eq(health[rank].fault, cases[_i].faults[rank]);
}
END_TEST

static void expect_verdict(struct rank_info *rank_info, const struct rank_health *health,
                           double slow_percent, enum burn_in_verdict verdict, const char *expected)
{
    const struct cluster cluster = {.rank_info = rank_info, .ranks = MOST_RANKS};
    struct burn_in burn_in = {.of_rank = alloc_zeroed(MOST_RANKS, sizeof *health)};
    memcpy(burn_in.of_rank, health, MOST_RANKS * sizeof *health);
    burn_in_decide(&burn_in, &cluster, slow_percent);
    struct text findings = {0};
    for (size_t i = 0; i < burn_in.groups.count; i++) {
        struct fields row = {0};
        host_fields(&burn_in.of_host[i], health, rank_info, &row, &findings);
        fields_free(&row);
    }
    ck_assert_str_eq(findings.data, expected);
    ck_assert_int_eq(burn_in.verdict, verdict);
    text_free(&findings);
    burn_in_free(&burn_in);
}

START_TEST(a_host_is_compared_only_with_those_of_its_cpu)
{
    static const double seconds[MOST_RANKS] = {1, 1.1, 2, 1, 4, 4.1};
    struct rank_info rank_info[MOST_RANKS] = {0};
    struct rank_health health[MOST_RANKS] = {{0}};
    struct cross_check *check = cross_check_new(health, MOST_RANKS, 1);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        snprintf(rank_info[rank].host, sizeof rank_info->host, "node%d", rank);
        snprintf(rank_info[rank].cpu, sizeof rank_info->cpu, rank < 4 ? "new" : "old");
        cross_check_add(check, rank, 0, (struct task_result){.subtotal = 5}, seconds[rank]);
    }
    cross_check_end(check, NULL);
    expect_verdict(rank_info, health, 20, BURN_IN_PASS,
                   "node2 is slow: its rank 2 is 48% behind the median\n");
    health[5].silent = true;
    expect_verdict(rank_info, health, 50, BURN_IN_FAIL, "rank 5 on node5 stopped answering\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_right_ranks_are_blamed, 0, LENGTH_OF(cases));
    tcase_add_test(tests, a_host_is_compared_only_with_those_of_its_cpu);
}
