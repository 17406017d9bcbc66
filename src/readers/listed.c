/* Most lines of a long list are just as `list` writes them, and need no search for their form. */
#include "readers/assembly.h"

#include "formats/notation.h"

#include <string.h>

#define TUTORIAL_CELL "*     "

static bool hand_over(struct assembly *assembly, enum form form, size_t count, const int *rows)
{
    int base = form == FORM_NUMBERS ? assembly->layout.base : 0;
    if (count < FEWEST_QUEENS || count > BOARD_MAX_N)
        return false;
    assembly_hand_over(assembly, &(struct written_board){form, assembly->line, count, count,
                                                         assembly->columns, rows, .base = base});
    return true;
}

/* The column of a row that has one 'Q' among cells that are all `empty`; otherwise -1. */
static inline int match_row(const char *at, size_t n, const char *empty)
{
    size_t size = strlen(empty), empties = 0;
    for (size_t i = 0; i < n; i++)
        empties += memcmp(at + i * size, empty, size) == 0;
    const char *queen = empties == n - 1 ? memchr(at, 'Q', n * size) : NULL;
    return queen && !memcmp(queen + 1, empty + 1, size - 1) ? (int)((size_t)(queen - at) / size)
                                                            : -1;
}

static bool add_row(struct assembly *assembly, const char *at, size_t length)
{
    bool spaced = assembly->layout.row_gap;
    size_t n = spaced ? length / strlen(TUTORIAL_CELL) : length;
    int column = spaced ? match_row(at, n, TUTORIAL_CELL) : match_row(at, n, ".");
    if (column < 0 || n < FEWEST_QUEENS ||
        (spaced && *skip_any(at + n * strlen(TUTORIAL_CELL), " ")))
        return false;
    assembly_add_row(assembly, n, 1, column);
    return true;
}

static bool add_json(struct assembly *assembly, const char *at, size_t length)
{
    size_t n = assembly->layout.n < 0 ? strcspn(at + 2, "\"") : (size_t)assembly->layout.n;
    size_t end = 1 + n * (n + 3);
    if (length < end || *skip_any(at + end, ","))
        return false;
    assembly_reserve(assembly, n);
    for (size_t row = 0; row < n; row++, at += n + 3)
        if (at[1] != '"' || at[n + 2] != '"' || at[n + 3] != (row < n - 1 ? ',' : ']') ||
            (assembly->columns[row] = match_row(at + 2, n, ".")) < 0)
            return false;
    return hand_over(assembly, FORM_MARKS, n, NULL);
}

static bool add_squares(struct assembly *assembly, const char *at)
{
    size_t count = 0;
    struct square square;
    for (const char *next; (next = read_algebraic(at, &square)); at = next + (*next == ' ')) {
        assembly->rows[count] = square.row;
        assembly->columns[count++] = square.column;
    }
    return !*at && hand_over(assembly, FORM_SQUARES, count, assembly->rows);
}

/* Numbers of one and of two digits come in no order that a CPU can predict, so no branch parts
 * them. */
static inline const char *read_column(const char *at, int *column)
{
    int two = is_digit(at[1]), first = at[0] - '0';
    if (is_digit(at[1 + two]))
        return read_digits(at, column);
    *column = first + two * (9 * first + at[1] - '0');
    return at + 1 + two;
}

static bool add_numbers(struct assembly *assembly, const char *at)
{
    int *columns = assembly->columns;
    size_t count = 0;
    bool bracketed = *at == '[';
    at += bracketed;
    char separator = *skip_any(at, DIGITS) == ',' ? ',' : ' '; /* just one: "0,1 1,3" has pairs */
    while (is_digit(*at)) {
        at = read_column(at, &columns[count++]);
        if (*at != separator)
            break;
        if (*++at == ' ')
            at++;
    }
    return (bracketed ? *at == ']' && !*skip_any(at + 1, ",") : !*at) &&
           hand_over(assembly, FORM_NUMBERS, count, NULL);
}

bool assembly_add_listed(struct assembly *assembly, const struct line *line)
{
    const struct layout *layout = &assembly->layout;
    const char *at = line->text;
    if (layout->queen || layout->arrangement != WHOLE_LINES)
        return false;
    if (is_one_of(*at, ".*Q"))
        return add_row(assembly, at, line->length);
    if (assembly->board.form != FORM_TEXT)
        return false;
    if (at[0] == '[' && at[1] == '"')
        return add_json(assembly, at, line->length);
    if (assembly->capacity <= line->length / 2)
        assembly_reserve(assembly, line->length / 2 + 1);
    if (layout->form == FORM_SQUARES)
        return add_squares(assembly, at);
    return !layout->empty[0] && !layout->rulers && layout->shape != SHAPE_PAIRS &&
           add_numbers(assembly, at);
}
