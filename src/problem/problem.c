#include "problem/problem.h"

#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

void problem_free(struct problem *problem)
{
    free(problem->queens);
    free(problem->blocked);
    problem->queens = problem->blocked = NULL;
}

static size_t words_per_row(int n)
{
    return ((size_t)n + 63) / 64;
}

static size_t word_of(int n, struct square square)
{
    return (size_t)square.row * words_per_row(n) + (size_t)square.column / 64;
}

static void mark(uint64_t **squares, int n, struct square square)
{
    if (!*squares)
        *squares = alloc_zeroed((size_t)n * words_per_row(n), sizeof **squares);
    (*squares)[word_of(n, square)] |= UINT64_C(1) << square.column % 64;
}

static bool is_marked(const uint64_t *squares, int n, struct square square)
{
    return squares && squares[word_of(n, square)] >> square.column % 64 & 1;
}

void problem_add_queen(struct problem *problem, struct square square)
{
    mark(&problem->queens, problem->n, square);
}

void problem_block(struct problem *problem, struct square square)
{
    mark(&problem->blocked, problem->n, square);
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

bool problem_next_queen(const struct problem *problem, struct square *square)
{
    if (!problem->queens)
        return false;
    for (square->column++; square->row < problem->n; square->row++, square->column = 0)
        while (square->column < problem->n) {
            uint64_t rest = problem->queens[word_of(problem->n, *square)] >> square->column % 64;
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
    struct square *earlier = alloc_zeroed((size_t)problem->n + 1, sizeof *earlier);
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
    free(earlier);
    return found;
}

static void write_rows(const uint64_t *squares, int n, const char *word, struct text *text)
{
    for (int row = 0; squares && row < n; row++) {
        size_t start = text->length;
        text_printf(text, "%s %d ", word, row);
        char *digit = text_extend(text, ((size_t)n + 3) / 4);
        uint64_t any = 0;
        for (int column = 0; column < n; column += 4) {
            uint64_t four = squares[word_of(n, (struct square){row, column})] >> column % 64 & 15;
            *digit++ = hex_digits[four];
            any |= four;
        }
        text_puts(text, "\n");
        if (!any)
            text->length = start;
    }
}

void problem_write_constraints(const struct problem *problem, struct text *text)
{
    write_rows(problem->queens, problem->n, "queens", text);
    write_rows(problem->blocked, problem->n, "blocked", text);
    text_extend(text, 0);
}

/* Reads "ROW DIGITS\n" and returns what follows, or NULL. */
static const char *read_row(uint64_t **squares, int n, const char *at)
{
    char *end;
    long row = strtol(at, &end, 10);
    if (end == at || row < 0 || row >= n || *end != ' ')
        return NULL;
    at = end + 1;
    for (int column = 0; column < n; column += 4, at++) {
        const char *digit = *at ? strchr(hex_digits, *at) : NULL;
        if (!digit || (digit - hex_digits) >> MIN(n - column, 4))
            return NULL;
        for (int bit = 0; bit < 4; bit++)
            if ((digit - hex_digits) >> bit & 1)
                mark(squares, n, (struct square){(int)row, column + bit});
    }
    return *at == '\n' ? at + 1 : NULL;
}

bool problem_read_constraints(struct problem *problem, const char *lines)
{
    if (*lines && problem->n > PROBLEM_MAX_CONSTRAINED_N)
        return false;
    while (lines && *lines)
        if (strncmp(lines, "queens ", 7) == 0)
            lines = read_row(&problem->queens, problem->n, lines + 7);
        else if (strncmp(lines, "blocked ", 8) == 0)
            lines = read_row(&problem->blocked, problem->n, lines + 8);
        else
            return false;
    return lines != NULL;
}
