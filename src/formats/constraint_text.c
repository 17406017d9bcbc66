#include "formats/constraint_text.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

static void write_rows(const struct problem *problem,
                       bool (*next)(const struct problem *, struct square *), const char *word,
                       struct text *text)
{
    size_t length = ((size_t)problem->n + 3) / 4;
    struct square square = {0, -1};
    for (bool more = next(problem, &square); more; text_puts(text, "\n")) {
        text_printf(text, "%s %d ", word, square.row);
        uint8_t *digits = memset(text_extend(text, length), 0, length);
        for (int row = square.row; more && square.row == row; more = next(problem, &square))
            digits[square.column / 4] |= (uint8_t)(1 << square.column % 4);
        for (size_t i = 0; i < length; i++)
            digits[i] = (uint8_t)hex_digits[digits[i]];
    }
}

void problem_write_constraints(const struct problem *problem, struct text *text)
{
    write_rows(problem, problem_next_queen, "queens", text);
    write_rows(problem, problem_next_blocked, "blocked", text);
    text_extend(text, 0);
}

/* Reads "ROW DIGITS\n" and returns what follows, or NULL. */
static const char *read_row(struct problem *problem, bool (*mark)(struct problem *, struct square),
                            const char *at)
{
    int n = problem->n;
    uint64_t row;
    at = read_whole_number(at, &row);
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
    while (lines && *lines)
        if (strncmp(lines, "queens ", 7) == 0)
            lines = read_row(problem, problem_add_queen, lines + 7);
        else if (strncmp(lines, "blocked ", 8) == 0)
            lines = read_row(problem, problem_block, lines + 8);
        else
            return false;
    return lines != NULL;
}
