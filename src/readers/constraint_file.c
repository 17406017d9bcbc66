#include "readers/constraint_file.h"

#include "formats/notation.h"
#include "readers/layout.h"
#include "readers/lines.h"
#include "readers/prose.h"
#include "readers/statements.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Room for a queen in every row of the largest board, or a pair on every square of a drawn one. */
#define FILE_LIMIT ((size_t)512 << 20)

#define PLAINLY_FREE "._-0 *"
#define MARKS_EXPECTED "expected Q (queen), X, # or * (blocked) or . (free)"
#define NAME_THE_QUEEN MARKS_EXPECTED ", found '%s'; if it is a queen, name it with --queen-mark C"

/* Where a mark was first seen, and how often. */
struct sighting {
    int mark, count;
    uint64_t line;
    struct short_text shown;
};

struct puzzle {
    const char *name;
    struct problem *problem;
    struct error *error;
    struct layout layout;
    struct scan scan;
    uint64_t line;
    int rows, queens;
    bool starred;                  /* '*' is blocked */
    struct sighting free[2], ones; /* the marks of light and dark squares; the queens drawn as 1 */
};

#define REFUSE_AT(line, format, ...)                                                               \
    FAIL(puzzle->error, STATUS_USAGE, "%s:%" PRIu64 ": " format, puzzle->name, line, __VA_ARGS__)
#define REFUSE(...) REFUSE_AT(puzzle->line, __VA_ARGS__)

static bool take_square(struct puzzle *puzzle, const struct item *item, struct square square)
{
    int mark = item->value;
    bool one = mark == '1' && !puzzle->layout.queen;
    struct sighting *seen = one ? &puzzle->ones : &puzzle->free[(square.row + square.column) % 2];
    if (one || is_queen_mark(mark, &puzzle->layout)) {
        alloc_require(problem_add_queen(puzzle->problem, square));
        puzzle->queens++;
        if (!one)
            return true;
    } else if ((mark | 0x20) == 'x' || mark == '#' || (mark == '*' && puzzle->starred)) {
        alloc_require(problem_block(puzzle->problem, square));
        return true;
    }
    bool odd = seen->count && seen->mark != mark;
    if (!seen->count || (odd && !is_among(mark, PLAINLY_FREE)))
        *seen = (struct sighting){mark, 0, puzzle->line,
                                  excerpt_of(item->at, (size_t)(item->end - item->at))};
    seen->count++;
    return !odd || REFUSE_AT(seen->line, NAME_THE_QUEEN, seen->shown.text);
}

static bool take_row(struct puzzle *puzzle, const struct item *items, size_t width)
{
    if (width > PROBLEM_MAX_CONSTRAINED_N)
        return REFUSE("a row of %zu squares passes the limit of %d", width,
                      PROBLEM_MAX_CONSTRAINED_N);
    int n = puzzle->problem->n = puzzle->problem->n ? puzzle->problem->n : (int)width;
    if ((int)width != n)
        return REFUSE("the width of this row is %zu, but %s %d", width,
                      puzzle->rows > 0 ? "that of the first is" : "the size is given as", n);
    if (puzzle->rows == n)
        return REFUSE("one row too many: the board is square and its width is %d", n);
    for (struct square square = {puzzle->rows++, 0}; square.column < n; square.column++)
        if (!take_square(puzzle, &items[square.column], square))
            return false;
    return true;
}

/* Besides rows there may be comments, rules and the names of the columns. Above them may stand a
 * title or the size, and below them the 0 that ends a judge's input. */
static bool take_line(struct puzzle *puzzle, const char *text)
{
    struct scan *scan = &puzzle->scan;
    text = skip_any(text, " ");
    if ((*text == '#' && has_word(text)) || ruler_length(text))
        return true;
    if (scan_marks(scan, text, &puzzle->layout)) {
        for (size_t i = 0; i < scan->count; i += list_length(scan, i))
            if (!take_row(puzzle, &scan->items[i], list_length(scan, i)))
                return false;
        return true;
    }
    scan_numbers(scan, text, &(struct layout){.n = 0});
    enum prose_kind kind = prose_kind_of(&(struct prose){0}, scan, &(struct layout){.n = -1}, true);
    bool size = scan->count && !scan->items->square && scan->count <= 2 &&
                scan->items->value == scan->items[scan->count - 1].value;
    if (kind == PROSE_BLANK ||
        (puzzle->rows && *text == '0' && size && !scan->words && !scan->items->value))
        return true;
    if (!puzzle->rows && size &&
        (!scan->words || is_one_of(*text, "Nn") || is_word(text, strnlen(text, 4), "size")))
        puzzle->problem->n = scan->items->value;
    else if (puzzle->rows || kind == PROSE_BROKEN_BOARD || (scan->count && !size))
        return REFUSE(MARKS_EXPECTED ", found '%s'", excerpt_of(text, strlen(text)).text);
    return true;
}

/* A mark that is as rare as queens are is not taken for the free squares. Nor are 1s taken for
 * queens if they attack each other, or stand beside a Q. */
static bool end_drawing(struct puzzle *puzzle)
{
    const struct sighting *free = puzzle->free;
    if (!puzzle->rows)
        return REFUSE("%s", "the file has no drawing and no list of squares; is it cut off?");
    if (puzzle->rows < puzzle->problem->n)
        return REFUSE("the board is cut off after %d of its %d rows", puzzle->rows,
                      puzzle->problem->n);
    for (int i = 0; i < 2; i++)
        if (free[i].count && !is_among(free[i].mark, PLAINLY_FREE) &&
            free[i].count + (free[!i].mark == free[i].mark ? free[!i].count : 0) <= puzzle->rows)
            return REFUSE_AT(free[i].line, NAME_THE_QUEEN, free[i].shown.text);
    struct conflict conflict;
    alloc_require(problem_find_conflict(puzzle->problem, &conflict));
    return !puzzle->ones.count || (!conflict.exists && puzzle->ones.count == puzzle->queens) ||
           REFUSE_AT(puzzle->ones.line, NAME_THE_QUEEN, "1");
}

/* If the rows have no other free mark, they are read again with '*' as that. */
static bool read_drawing(const char *name, const char *text, int queen_mark, bool starred,
                         struct problem *problem, struct error *error)
{
    struct puzzle puzzle = {name, problem, error, .starred = starred,
                            .layout = {-1, .puzzle = true, .queen = queen_mark}};
    char *bare = alloc_string(text);
    for (char *at = bare; *at; at++)
        if (is_one_of(*at, "$%`") || (at[0] == '/' && at[1] == '/'))
            memset(at, ' ', strcspn(at, "\n"));
    struct lines lines = {.source = source_of_text(name, bare)};
    bool read = layout_find_marks(lines.source, &puzzle.layout, error);
    puzzle.layout.any_marks = true;
    for (struct line line; read && (read = lines_next(&lines, &line, error)) && line.text;) {
        puzzle.line = line.number;
        read = lines_complete(&lines, &line, error) && take_line(&puzzle, line.text);
    }
    read = read && end_drawing(&puzzle);
    free(puzzle.scan.items);
    text_free(&lines.joined);
    source_close(lines.source);
    if (!read || puzzle.free[0].count || puzzle.free[1].count)
        return read;
    if (!starred)
        return !strstr(text, "  ") ||
               FAIL(error, STATUS_USAGE, "%s: blanks or tabs are no squares; draw free ones as .",
                    name);
    problem_free(problem);
    *problem = (struct problem){0};
    return read_drawing(name, text, queen_mark, false, problem, error);
}

char *constraint_file_load(const char *path, struct error *error)
{
    return source_load(path, FILE_LIMIT, error);
}

bool constraint_file_parse(const char *name, const char *text, int diagonals, int queen_mark,
                           struct problem *problem, struct error *error)
{
    *problem = (struct problem){0};
    if (!*skip_any(text, " \n"))
        return FAIL(error, STATUS_USAGE, "%s is empty", name);
    bool has_diagonals = false;
    bool done = statements_recognise(text)
                    ? statements_read(name, text, diagonals, problem, &has_diagonals, error)
                    : read_drawing(name, text, queen_mark, true, problem, error);
    if (done && diagonals >= 0 && !has_diagonals)
        done = FAIL(error, STATUS_USAGE,
                    "--diagonals needs a file of excluded diagonals; %s has none", name);
    if (!done)
        problem_free(problem);
    return done;
}

bool square_parse(const char *text, bool one_based, int n, struct square *square,
                  struct error *error)
{
    const char *start = skip_any(text, " (["), *end = read_algebraic(start, square);
    bool algebraic = end;
    if (!algebraic && (end = read_integer(start, &square->row))) {
        end = skip_any(end, " ");
        end = *end == ',' ? read_integer(skip_any(end + 1, " "), &square->column) : NULL;
        *square = (struct square){square->row - one_based, end ? square->column - one_based : 0};
    }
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
