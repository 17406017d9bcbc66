#include "problem/problem.h"

#include "base/memory.h"

#include <stdlib.h>

void problem_free(struct problem *problem)
{
    free(problem->queens);
    free(problem->blocked);
    free(problem->sparse_queens.nodes);
    free(problem->sparse_blocked.nodes);
    *problem = (struct problem){.n = problem->n};
}

static bool mark(uint64_t **bits, struct sparse_set *sparse, int n, struct square square)
{
    if (n > PROBLEM_MAX_CONSTRAINED_N)
        return sparse_set_add(sparse, n, square.row, square.column);
    if (!*bits)
        *bits = memory_zeroed(problem_words(n), sizeof **bits);
    if (!*bits)
        return false;
    (*bits)[problem_word_of(n, square)] |= UINT64_C(1) << square.column % 64;
    return true;
}

static bool next_marked(const uint64_t *bits, const struct sparse_set *sparse, int n,
                        struct square *square)
{
    if (!bits && !sparse->nodes)
        return false;
    for (square->column++; square->row < n; square->row++, square->column = 0) {
        if (!bits && (square->column = sparse_set_next(sparse, square->row, square->column)) >= 0)
            return true;
        while (bits && square->column < n) {
            uint64_t rest = bits[problem_word_of(n, *square)] >> square->column % 64;
            square->column += rest ? __builtin_ctzll(rest) : 64 - square->column % 64;
            if (rest)
                return true;
        }
    }
    return false;
}

bool problem_add_queen(struct problem *problem, struct square square)
{
    return mark(&problem->queens, &problem->sparse_queens, problem->n, square);
}

bool problem_block(struct problem *problem, struct square square)
{
    return mark(&problem->blocked, &problem->sparse_blocked, problem->n, square);
}

bool problem_is_blocked(const struct problem *problem, struct square square)
{
    if (problem->blocked)
        return problem->blocked[problem_word_of(problem->n, square)] >> square.column % 64 & 1;
    return sparse_set_next(&problem->sparse_blocked, square.row, square.column) == square.column;
}

bool problem_next_queen(const struct problem *problem, struct square *square)
{
    return next_marked(problem->queens, &problem->sparse_queens, problem->n, square);
}

bool problem_next_blocked(const struct problem *problem, struct square *square)
{
    return next_marked(problem->blocked, &problem->sparse_blocked, problem->n, square);
}

bool problem_is_constrained(const struct problem *problem)
{
    return problem->queens || problem->blocked || problem->sparse_queens.nodes ||
           problem->sparse_blocked.nodes;
}

bool problem_copy(struct problem *to, const struct problem *from)
{
    *to = (struct problem){.n = from->n};
    bool copied = true;
    for (struct square queen = {0, -1}; copied && problem_next_queen(from, &queen);)
        copied = problem_add_queen(to, queen);
    for (struct square block = {0, -1}; copied && problem_next_blocked(from, &block);)
        copied = problem_block(to, block);
    return copied;
}

static bool same_squares(bool (*next)(const struct problem *, struct square *),
                         const struct problem *a, const struct problem *b)
{
    struct square ours = {0, -1}, theirs = {0, -1};
    while (next(a, &ours))
        if (!next(b, &theirs) || ours.row != theirs.row || ours.column != theirs.column)
            return false;
    return !next(b, &theirs);
}

bool problem_equals(const struct problem *a, const struct problem *b)
{
    return a->n == b->n && same_squares(problem_next_queen, a, b) &&
           same_squares(problem_next_blocked, a, b);
}

/* A bit for each row, column and diagonal. */
static uint64_t *new_lines(int n)
{
    return memory_zeroed(6 * (size_t)n / 64 + 1, sizeof(uint64_t));
}

/* False if one of the queen's lines was taken already, or her square is blocked. */
static bool take_lines(const struct problem *problem, uint64_t *taken, struct square queen)
{
    size_t n = (size_t)problem->n, row = (size_t)queen.row, column = (size_t)queen.column;
    const size_t lines[] = {row, n + column, 2 * n + row + column, 5 * n + row - column};
    uint64_t clash = 0;
    for (size_t i = 0; i < LENGTH_OF(lines); i++) {
        clash |= taken[lines[i] / 64] >> lines[i] % 64 & 1;
        taken[lines[i] / 64] |= UINT64_C(1) << lines[i] % 64;
    }
    return !clash && !problem_is_blocked(problem, queen);
}

static bool share_a_line(struct square a, struct square b)
{
    int down = abs(a.row - b.row), across = abs(a.column - b.column);
    return !down || !across || down == across;
}

bool problem_find_conflict(const struct problem *problem, struct conflict *conflict)
{
    uint64_t *taken = new_lines(problem->n);
    if (!taken)
        return false;
    *conflict = (struct conflict){false, {0, -1}, {0, -1}};
    while (!conflict->exists && problem_next_queen(problem, &conflict->second))
        conflict->exists = !take_lines(problem, taken, conflict->second);
    free(taken);
    if (conflict->exists && problem_is_blocked(problem, conflict->second))
        conflict->first = conflict->second;
    else if (conflict->exists)
        while (problem_next_queen(problem, &conflict->first) &&
               !share_a_line(conflict->first, conflict->second))
            continue;
    return true;
}

bool problem_check_board(const struct problem *problem, const uint32_t *columns,
                         struct error *error)
{
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        if (columns[queen.row] != (uint32_t)queen.column)
            return FAIL(error, STATUS_CHECK_FAILED, "the given queen at %d,%d is missing",
                        queen.row, queen.column);
    uint64_t *taken = new_lines(problem->n);
    if (!taken)
        return OUT_OF_MEMORY(error);
    int row = 0, other = 0;
    while (row < problem->n && columns[row] < (uint32_t)problem->n &&
           take_lines(problem, taken, (struct square){row, (int)columns[row]}))
        row++;
    free(taken);
    if (row == problem->n)
        return true;
    struct square queen = {row, (int)columns[row]};
    bool is_off = columns[row] >= (uint32_t)problem->n;
    if (is_off || problem_is_blocked(problem, queen))
        return FAIL(error, STATUS_CHECK_FAILED, "the queen at %d,%d %s", row, queen.column,
                    is_off ? "is off the board" : "stands on a blocked square");
    while (!share_a_line((struct square){other, (int)columns[other]}, queen))
        other++;
    return FAIL(error, STATUS_CHECK_FAILED, "the queens at %d,%d and %d,%d attack each other",
                other, (int)columns[other], row, queen.column);
}
