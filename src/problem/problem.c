#include "problem/problem.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void problem_free(struct problem *problem)
{
    free(problem->queens);
    free(problem->blocked);
    problem->queens = problem->blocked = NULL;
}

static bool copy_squares(uint64_t **to, const uint64_t *from, int n)
{
    *to = from ? memory_aligned(problem_words(n) * sizeof *from) : NULL;
    if (*to)
        memcpy(*to, from, problem_words(n) * sizeof *from);
    return *to || !from;
}

bool problem_copy(struct problem *to, const struct problem *from)
{
    *to = (struct problem){.n = from->n};
    return copy_squares(&to->queens, from->queens, from->n) &&
           copy_squares(&to->blocked, from->blocked, from->n);
}

static bool mark(uint64_t **squares, int n, struct square square)
{
    if (!*squares)
        *squares = memory_zeroed(problem_words(n), sizeof **squares);
    if (!*squares)
        return false;
    (*squares)[problem_word_of(n, square)] |= UINT64_C(1) << square.column % 64;
    return true;
}

static bool is_marked(const uint64_t *squares, int n, struct square square)
{
    return squares && squares[problem_word_of(n, square)] >> square.column % 64 & 1;
}

bool problem_add_queen(struct problem *problem, struct square square)
{
    return mark(&problem->queens, problem->n, square);
}

bool problem_block(struct problem *problem, struct square square)
{
    return mark(&problem->blocked, problem->n, square);
}

bool problem_has_queen(const struct problem *problem, struct square square)
{
    return is_marked(problem->queens, problem->n, square);
}

bool problem_is_blocked(const struct problem *problem, struct square square)
{
    return is_marked(problem->blocked, problem->n, square);
}

bool problem_is_constrained(const struct problem *problem)
{
    return problem->queens || problem->blocked;
}

static bool same_squares(const uint64_t *a, const uint64_t *b, int n)
{
    return a && b ? memcmp(a, b, problem_words(n) * sizeof *a) == 0 : a == b;
}

bool problem_equals(const struct problem *a, const struct problem *b)
{
    return a->n == b->n && same_squares(a->queens, b->queens, a->n) &&
           same_squares(a->blocked, b->blocked, a->n);
}

bool problem_next_queen(const struct problem *problem, struct square *square)
{
    if (!problem->queens)
        return false;
    for (square->column++; square->row < problem->n; square->row++, square->column = 0)
        while (square->column < problem->n) {
            uint64_t rest =
                problem->queens[problem_word_of(problem->n, *square)] >> square->column % 64;
            square->column += rest ? __builtin_ctzll(rest) : 64 - square->column % 64;
            if (rest)
                return true;
        }
    return false;
}

bool problem_find_conflict(const struct problem *problem, struct square *first,
                           struct square *second)
{
    /* No more than n queens can come before the first conflict. */
    struct square earlier[PROBLEM_MAX_CONSTRAINED_N + 1];
    bool found = false;
    *second = (struct square){0, -1};
    for (int count = 0; !found && problem_next_queen(problem, second); earlier[count++] = *second) {
        *first = *second;
        found = problem_is_blocked(problem, *second);
        for (int i = 0; i < count && !found; i++) {
            *first = earlier[i];
            int down = second->row - first->row, across = abs(second->column - first->column);
            found = !down || !across || down == across;
        }
    }
    return found;
}
