#include "base/alloc.h"
#include "report/hosts.h"
#include "suite.h"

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
    struct marks marks[MOST_RANKS] = {{0}};
    struct exam *exam = exam_new(marks, ranks, 2);
    for (int rank = 0; rank < ranks; rank++)
        for (size_t turn = 0; cases[_i].answers[rank][turn]; turn++)
            exam_add(exam, rank, turn % 2, (uint64_t)(cases[_i].answers[rank][turn] - '0'), 1);
    exam_end(exam, cases[_i].total ? &cases[_i].total : NULL);
    for (int rank = 0; rank < ranks; rank++)
        ck_assert_int_eq(marks[rank].fault, cases[_i].faults[rank]);
}
END_TEST

START_TEST(a_host_is_compared_only_with_those_of_its_cpu)
{
    static const double seconds[MOST_RANKS] = {1, 1.1, 2, 1, 4, 4.1};
    struct member members[MOST_RANKS] = {0};
    struct marks marks[MOST_RANKS] = {{0}};
    struct exam *exam = exam_new(marks, MOST_RANKS, 1);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        snprintf(members[rank].host, sizeof members->host, "node%d", rank);
        snprintf(members[rank].cpu, sizeof members->cpu, rank < 4 ? "new" : "old");
        exam_add(exam, rank, 0, 5, seconds[rank]);
    }
    exam_end(exam, NULL);
    struct host_table table = hosts_judge(members, marks, MOST_RANKS, 20);
    ck_assert_str_eq(table.findings.data, "node2 is slow: its rank 2 is 48% behind the median\n");
    ck_assert(!table.failed);
    hosts_free(&table);

    marks[5].silent = true;
    table = hosts_judge(members, marks, MOST_RANKS, 50);
    ck_assert_str_eq(table.findings.data, "rank 5 on node5 stopped answering\n");
    ck_assert(table.failed);
    hosts_free(&table);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_right_ranks_are_blamed, 0, LENGTH_OF(cases));
    tcase_add_test(tests, a_host_is_compared_only_with_those_of_its_cpu);
}
