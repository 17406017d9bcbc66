#include "readers/constraint_file.h"

#include "readers/layout.h"
#include "readers/statements.h"
#include "system/alloc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Room for a pair on every square of the largest board. */
#define FILE_LIMIT ((size_t)256 << 20)

#define MARKS_EXPECTED "expected Q (queen), X, # or * (blocked) or . (free)"

struct drawing {
    const char *name;
    struct problem *problem;
    struct error *error;
    struct reader reader;
    bool refused, starred; /* '*' is a blocked square, since some other mark is the free one */
    int rows, size_given;
    int free[2]; /* the marks of light and dark squares */
};

#define REFUSE(drawing, format, ...)                                                               \
    ((drawing)->refused = (drawing)->refused ||                                                    \
                          !FAIL((drawing)->error, STATUS_USAGE, "%s:%d: " format, (drawing)->name, \
                                (int)(drawing)->reader.assembly.line, __VA_ARGS__))

/* '#' is a blocked square too, so it starts a comment only before characters that no row has. */
static void blank_comments(char *text)
{
    bool in_rows[UCHAR_MAX + 1] = {false};
    for (int pass = 0; pass < 2; pass++)
        for (char *line = text, *end; *line; line = end + (*end == '\n')) {
            end = line + strcspn(line, "\n");
            char *start = line + strspn(line, " "), *at = start;
            size_t others = 0;
            for (; at < end && !is_one_of(*at, "$%`") && !(at[0] == '/' && at[1] == '/'); at++) {
                in_rows[(unsigned char)*at] |= *start != '#' && is_one_of(*at, "_*-");
                others += !is_one_of(*at, ".QqXx# ,;|\"") && !in_rows[(unsigned char)*at];
            }
            at = pass && *start == '#' && others > 1 ? start : at;
            memset(at, ' ', (size_t)(end - at));
        }
}

static void take_row(void *context, const struct numbers *row)
{
    struct drawing *drawing = context;
    struct problem *problem = drawing->problem;
    int width = (int)row->count, n = problem->n = drawing->rows ? problem->n : width;
    if (width > PROBLEM_MAX_CONSTRAINED_N)
        REFUSE(drawing, "a row of %d squares passes the limit of %d", width,
               PROBLEM_MAX_CONSTRAINED_N);
    else if (width != n)
        REFUSE(drawing, "the width of this row is %d, but that of the first is %d", width, n);
    else if (drawing->size_given && drawing->size_given != n)
        REFUSE(drawing, "the width of this row is %d, but the size is given as %d", n,
               drawing->size_given);
    else if (drawing->rows == n)
        REFUSE(drawing, "one row too many: the board is square and its width is %d", n);
    for (struct square square = {drawing->rows++, 0}; square.column < n && !drawing->refused;
         square.column++) {
        int mark = row->at[square.column], *free = &drawing->free[(square.row + square.column) % 2];
        if (is_queen_mark(mark, &drawing->reader.assembly.layout))
            alloc_require(problem_add_queen(problem, square));
        else if ((mark | 0x20) == 'x' || mark == '#' || (mark == '*' && drawing->starred))
            alloc_require(problem_block(problem, square));
        else if (*free && *free != mark)
            REFUSE(drawing, "%s; name any other mark of a queen with --queen-mark C",
                   MARKS_EXPECTED);
        else
            *free = mark;
    }
}

static void find_free_mark(void *context, const struct numbers *row)
{
    struct drawing *drawing = context;
    for (size_t i = 0; i < row->count; i++)
        drawing->starred |= !is_queen_mark(row->at[i], &drawing->reader.assembly.layout) &&
                            (row->at[i] | 0x20) != 'x' && row->at[i] != '#' && row->at[i] != '*';
}

/* Besides rows there may be rules, the names of the columns, and above them a title or the size. */
static void take_other_line(struct drawing *drawing, const char *text)
{
    struct reader *reader = &drawing->reader;
    const struct scan *scan = &reader->scan;
    enum prose_kind kind = prose_kind_of(&reader->prose, scan, &reader->assembly.layout, true);
    bool size =
        scan->count == 1 || (scan->count == 2 && scan->items[0].value == scan->items[1].value);
    if (kind == PROSE_BLANK || (counts_up(scan) && !scan->words))
        return;
    if (!drawing->rows && size && !scan->items->square &&
        (!scan->words || is_one_of(*text, "Nn") || is_word(text, strnlen(text, 4), "size")))
        drawing->size_given = scan->items->value;
    else if (drawing->rows || kind == PROSE_BROKEN_BOARD ||
             (scan->count && (!size || scan->items->square)))
        REFUSE(drawing, "%s, found '%s'", MARKS_EXPECTED, excerpt_of(text, strlen(text)).text);
}

static bool read_drawing(struct drawing *drawing, const char *text, int queen_mark)
{
    struct source *source = source_of_text(drawing->name, text);
    struct layout layout = {.n = -1, .form = FORM_TEXT, .puzzle = true, .queen = queen_mark};
    drawing->refused = !layout_find_marks(source, &layout, drawing->error);
    struct reader *reader = &drawing->reader;
    for (int pass = !strchr(text, '*'); pass < 2; pass++) {
        *reader = (struct reader){
            .assembly = {layout, .take_row = pass ? take_row : find_free_mark, .context = drawing}};
        for (struct line line;
             !drawing->refused && source_line(source, &line, drawing->error) && line.text;) {
            reader->assembly.line = line.number;
            reader->scan.in_bracket = reader->assembly.in_bracket;
            enum form form = form_read(&reader->scan, line.text, &layout);
            bool grid = form_shape(form) == SHAPE_GRID;
            assembly_add(&reader->assembly, &reader->scan, grid ? form : FORM_TEXT);
            if (!grid && pass)
                take_other_line(drawing, skip_any(line.text, " "));
        }
        assembly_end(&reader->assembly, false);
        reader_free(reader);
        source_look_again(source);
    }
    source_close(source);
    if (!drawing->rows)
        REFUSE(drawing, "%s", "the file has no drawing and no list of squares; is it cut off?");
    if (drawing->rows < drawing->problem->n)
        REFUSE(drawing, "the board is cut off after %d of its %d rows", drawing->rows,
               drawing->problem->n);
    return !drawing->refused;
}

char *constraint_file_load(const char *path, struct error *error)
{
    struct source *source = source_open(path, FILE_LIMIT, error);
    const char *text = source ? source_all(source, error) : NULL;
    char *copy = text ? alloc_string(text) : NULL;
    source_close(source);
    return copy;
}

bool constraint_file_parse(const char *name, const char *text, int diagonals, int queen_mark,
                           struct problem *problem, struct error *error)
{
    *problem = (struct problem){0};
    if (!*skip_any(text, " \n"))
        return FAIL(error, STATUS_USAGE, "%s is empty", name);
    bool has_diagonals = false, done;
    if (statements_recognise(text)) {
        done = statements_read(name, text, diagonals, problem, &has_diagonals, error);
    } else {
        char *bare = alloc_string(text);
        blank_comments(bare);
        done = read_drawing(&(struct drawing){.name = name, .problem = problem, .error = error},
                            bare, queen_mark);
        free(bare);
    }
    if (done && diagonals >= 0 && !has_diagonals)
        done = FAIL(error, STATUS_USAGE,
                    "--diagonals needs a file of excluded diagonals; %s has none", name);
    if (!done)
        problem_free(problem);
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
