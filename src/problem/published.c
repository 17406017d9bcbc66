#include "problem/published.h"

enum { LARGEST_N = 27 };

/* By N. The empty board is one solution and one class. */
static const uint64_t solutions[LARGEST_N + 1] = {1,
                                                  1,
                                                  0,
                                                  0,
                                                  2,
                                                  10,
                                                  4,
                                                  40,
                                                  92,
                                                  352,
                                                  724,
                                                  2680,
                                                  14200,
                                                  73712,
                                                  365596,
                                                  2279184,
                                                  14772512,
                                                  95815104,
                                                  666090624,
                                                  4968057848,
                                                  39029188884,
                                                  314666222712,
                                                  2691008701644,
                                                  24233937684440,
                                                  227514171973736,
                                                  2207893435808352,
                                                  22317699616364044,
                                                  234907967154122528};
static const uint64_t unique[LARGEST_N + 1] = {1,
                                               1,
                                               0,
                                               0,
                                               1,
                                               2,
                                               1,
                                               6,
                                               12,
                                               46,
                                               92,
                                               341,
                                               1787,
                                               9233,
                                               45752,
                                               285053,
                                               1846955,
                                               11977939,
                                               83263591,
                                               621012754,
                                               4878666808,
                                               39333324973,
                                               336376244042,
                                               3029242658210,
                                               28439272956934,
                                               275986683743434,
                                               2789712466510289,
                                               29363495934315694};

static bool look_up(const uint64_t *table, const struct problem *problem, count128 *count)
{
    if (problem->n > LARGEST_N || problem_is_constrained(problem))
        return false;
    *count = table[problem->n];
    return true;
}

bool published_solutions(const struct problem *problem, count128 *count)
{
    return look_up(solutions, problem, count);
}

bool published_unique(const struct problem *problem, count128 *count)
{
    return look_up(unique, problem, count);
}
