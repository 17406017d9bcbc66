#include "formats/constraint_text.h"

#include "system/alloc.h"
#include "system/number.h"

#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

static void write_rows(const uint64_t *squares, int n, const char *word, struct text *text)
{
    for (int row = 0; squares && row < n; row++) {
        size_t start = text->length;
        text_printf(text, "%s %d ", word, row);
        char *digit = text_extend(text, ((size_t)n + 3) / 4);
        uint64_t any = 0;
        for (int column = 0; column < n; column += 4) {
            uint64_t four =
                squares[problem_word_of(n, (struct square){row, column})] >> column % 64 & 15;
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
static const char *read_row(struct problem *problem, bool (*mark)(struct problem *, struct square),
                            const char *at)
{
    int n = problem->n;
    uint64_t row;
    at = skip_whole(at, &row);
    if (!at || row >= (uint64_t)n || *at++ != ' ')
        return NULL;
    for (int column = 0; column < n; column += 4, at++) {
        const char *digit = *at ? strchr(hex_digits, *at) : NULL;
        if (!digit || (digit - hex_digits) >> MIN(n - column, 4))
            return NULL;
        for (int bit = 0; bit < 4; bit++)
            if ((digit - hex_digits) >> bit & 1)
                alloc_require(mark(problem, (struct square){(int)row, column + bit}));
    }
    return *at == '\n' ? at + 1 : NULL;
}

bool problem_read_constraints(struct problem *problem, const char *lines)
{
    if (*lines && problem->n > PROBLEM_MAX_CONSTRAINED_N)
        return false;
    while (lines && *lines)
        if (strncmp(lines, "queens ", 7) == 0)
            lines = read_row(problem, problem_add_queen, lines + 7);
        else if (strncmp(lines, "blocked ", 8) == 0)
            lines = read_row(problem, problem_block, lines + 8);
        else
            return false;
    return lines != NULL;
}
