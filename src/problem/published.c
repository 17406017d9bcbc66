#include "problem/published.h"

#include "base/macros.h"

/* By N. The empty board is one solution and one class. */
/* clang-format off */
static const count128 solutions[] = {
    /* OEIS A000170 */
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440,
    227514171973736, 2207893435808352, 22317699616364044, 234907967154122528,
    /* N=28: github.com/SergeyChere/colorsplit-nqueens and github.com/peterallenwebb/pnqueens */
    2564269152506723832,
    /* N=29: pnqueens */
    (count128)28898919943 * 1000000000 + 828158328,
};

/* OEIS A002562 */
static const count128 unique[] = {
    1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591,
    621012754, 4878666808, 39333324973, 336376244042, 3029242658210, 28439272956934,
    275986683743434, 2789712466510289, 29363495934315694,
};

/* OEIS A032522, which includes those of the quarter turn */
static const count128 half_turn[] = {
    1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
    375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088,
    14589438024, 43266334696, 181254386312,
};

/* OEIS A033148 */
static const count128 quarter_turn[] = {
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0,
    32896, 43776, 0, 0, 406784,
};
/* clang-format on */

/* No second run has confirmed this count. */
enum { SINGLE_RUN_N = 29 };
enum { LAST_N_IN_OEIS = 27 };

static bool look_up(const count128 *table, size_t length, const struct problem *problem,
                    count128 *count)
{
    if ((size_t)problem->n >= length || problem_is_constrained(problem))
        return false;
    *count = table[problem->n];
    return true;
}

bool published_solutions(const struct problem *problem, count128 *count)
{
    return look_up(solutions, LENGTH_OF(solutions), problem, count);
}

bool published_unique(const struct problem *problem, count128 *count)
{
    return look_up(unique, LENGTH_OF(unique), problem, count);
}

bool published_fixed_by(const struct problem *problem, enum turn turn, count128 *count)
{
    return turn == TURN_HALF      ? look_up(half_turn, LENGTH_OF(half_turn), problem, count)
           : turn == TURN_QUARTER ? look_up(quarter_turn, LENGTH_OF(quarter_turn), problem, count)
                                  : published_solutions(problem, count);
}

const char *published_source(const struct problem *problem, enum turn turn)
{
    if (turn != TURN_NONE)
        return turn == TURN_HALF ? "OEIS A032522" : "OEIS A033148";
    return problem->n <= LAST_N_IN_OEIS ? "OEIS A000170"
           : problem->n == SINGLE_RUN_N ? "one run of pnqueens"
                                        : "ColorSplit and pnqueens";
}

bool published_check_total(const struct problem *problem, enum turn turn, count128 total,
                           struct error *error)
{
    count128 published;
    if (published_fixed_by(problem, turn, &published))
        return total == published ||
               FAIL(error, STATUS_CHECK_FAILED, "the computed %s differs from the published %s%s",
                    COUNT_TEXT(total), COUNT_TEXT(published),
                    turn == TURN_NONE && problem->n == SINGLE_RUN_N
                        ? ", which rests on one run of pnqueens"
                        : "");
    return published_check_classes(problem, turn, total, error);
}

bool published_check_classes(const struct problem *problem, enum turn turn, count128 total,
                             struct error *error)
{
    count128 half, quarter;
    if (turn != TURN_NONE || problem->n < 2 || !published_fixed_by(problem, TURN_HALF, &half) ||
        !published_fixed_by(problem, TURN_QUARTER, &quarter))
        return true;
    /* Burnside's lemma: this sum is 8 times the number of classes. */
    return (total >= half && (total + half + 2 * quarter) % 8 == 0) ||
           FAIL(error, STATUS_CHECK_FAILED,
                "the computed %s does not fall into whole symmetry classes with the published %s "
                "half-turn and %s quarter-turn solutions",
                COUNT_TEXT(total), COUNT_TEXT(half), COUNT_TEXT(quarter));
}
