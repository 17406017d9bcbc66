#include "formats/constraint_file.h"

#include "formats/notation.h"
#include "formats/source.h"
#include "formats/statements.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Room for a pair on every square of the largest board. */
#define FILE_LIMIT ((size_t)256 << 20)

#define CELLS ".QqXx#"
#define CELL_SEPARATORS " ,;|\""

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

/* '#' is a blocked square too, so only a word after it makes a comment. */
static bool is_comment(const char *at)
{
    if (*at != '#')
        return is_one_of(*at, "$%`") || (at[0] == '/' && at[1] == '/');
    at = skip_any(at, "# ");
    size_t others = 0;
    for (; *at && !is_one_of(*at, "\n$"); at++)
        others += !is_one_of(*at, CELLS CELL_SEPARATORS);
    return others > 1;
}

/* The first square of the first row from the line at `at` on, or the end of the text. */
static const char *next_row(const char *at)
{
    for (;; at = next_line(at)) {
        at = skip_any(at, CELL_SEPARATORS);
        if (*at != '\n' && !is_comment(at))
            return at;
    }
}

static bool is_row(const char *at)
{
    const char *end = skip_any(at, CELLS CELL_SEPARATORS);
    return *at && (!*end || *end == '\n');
}

/* Lines that start with '#' may be rows or comments, so the first other line decides. */
static bool is_drawing(const char *text)
{
    const char *at = skip_any(statements_skip_space(text), CELL_SEPARATORS);
    if (!*at)
        return is_row(next_row(text));
    return is_row(at) || *at == '.' || (is_one_of(*at, CELLS) && is_one_of(at[1], CELLS " "));
}

/* Counts the squares of a row, and marks those that are on the board. */
static const char *read_row(const char *at, int row, struct problem *problem, int *width)
{
    for (*width = 0; is_one_of(*at, CELLS); ++*width, at = skip_any(at + 1, CELL_SEPARATORS)) {
        struct square square = {row, *width};
        if (*at == '.' || MAX(row, *width) >= problem->n)
            continue;
        if (is_one_of(*at, "Qq"))
            alloc_require(problem_add_queen(problem, square));
        else
            alloc_require(problem_block(problem, square));
    }
    return at;
}

static bool read_drawing(const char *name, const char *text, struct problem *problem,
                         struct error *error)
{
    const char *at = next_row(text);
    int n, width, rows = 0;
    read_row(at, 0, problem, &n);
    if (n > PROBLEM_MAX_CONSTRAINED_N)
        return refuse_at(name, text, at, error, "a row of %d squares passes the limit of %d", n,
                         PROBLEM_MAX_CONSTRAINED_N);
    problem->n = n;
    for (; *at; at = next_row(next_line(at)), rows++) {
        at = read_row(at, rows, problem, &width);
        if (*at && *at != '\n' && (*at == '#' || !is_comment(at)))
            return refuse_at(name, text, at, error,
                             "expected Q (queen), X or # (blocked) or . (free), found '%s'",
                             excerpt_of(at, strcspn(at, "\n")).text);
        if (width != n)
            return refuse_at(name, text, at, error,
                             "the width of this row is %d, but that of the first is %d", width, n);
        if (rows == n)
            return refuse_at(name, text, at, error,
                             "one row too many: the board is square and its width is %d", n);
    }
    return rows == n || refuse_at(name, text, at, error,
                                  "the board is cut off after %d of its %d rows", rows, n);
}

static bool read_text(const char *name, const char *text, int diagonals, struct problem *problem,
                      struct error *error)
{
    bool has_diagonals = false;
    if (!*skip_any(text, " \n"))
        return FAIL(error, STATUS_USAGE, "%s is empty", name);
    if (!(is_drawing(text)
              ? read_drawing(name, text, problem, error)
              : statements_read(name, text, diagonals, problem, &has_diagonals, error)))
        return false;
    return diagonals < 0 || has_diagonals ||
           FAIL(error, STATUS_USAGE, "--diagonals needs a file of excluded diagonals; %s has none",
                name);
}

char *constraint_file_load(const char *path, struct error *error)
{
    struct source *source = source_open(path, FILE_LIMIT, error);
    const char *text = source ? source_all(source, error) : NULL;
    char *copy = text ? alloc_string(text) : NULL;
    source_close(source);
    return copy;
}

bool constraint_file_parse(const char *name, const char *text, int diagonals,
                           struct problem *problem, struct error *error)
{
    *problem = (struct problem){0};
    bool done = read_text(name, text, diagonals, problem, error);
    if (!done)
        problem_free(problem);
    return done;
}

bool constraint_file_read(const char *path, int diagonals, struct problem *problem,
                          struct error *error)
{
    *problem = (struct problem){0};
    char *text = constraint_file_load(path, error);
    bool done = text && constraint_file_parse(strcmp(path, "-") != 0 ? path : "standard input",
                                              text, diagonals, problem, error);
    free(text);
    return done;
}

static const char *read_coordinates(const char *at, int base, struct square *square)
{
    at = read_integer(at, &square->row);
    if (!at || *(at = skip_any(at, " ")) != ',')
        return NULL;
    at = read_integer(skip_any(at + 1, " "), &square->column);
    if (at)
        *square = (struct square){square->row - base, square->column - base};
    return at;
}

bool square_parse(const char *text, bool one_based, int n, struct square *square,
                  struct error *error)
{
    const char *start = skip_any(text, " (["), *end = read_algebraic(start, square);
    bool algebraic = end;
    if (!algebraic)
        end = read_coordinates(start, one_based, square);
    struct short_text shown = excerpt_of(text, strlen(text));
    if (!end || *skip_any(end, " )]"))
        return FAIL(error, STATUS_USAGE,
                    "'%s' is not a square: write ROW,COL such as 3,1, or a name such as b4",
                    shown.text);
    if (MIN(square->row, square->column) >= 0 && MAX(square->row, square->column) < n)
        return true;
    if (algebraic || n < 1)
        return FAIL(error, STATUS_USAGE, "square %s is outside the %dx%d board", shown.text, n, n);
    return FAIL(error, STATUS_USAGE,
                "square %s is outside the %dx%d board: rows and columns run from %d to %d",
                shown.text, n, n, one_based, n - 1 + one_based);
}
