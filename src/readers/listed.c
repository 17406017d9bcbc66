/* Most lines of a long list are just as `list` writes them, and need no search for their form. */
#include "readers/assembly_parts.h"

#include "formats/notation.h"

#include <stdlib.h>
#include <string.h>

enum { TUTORIAL_STRIDE = 6, LARGE = 100 };

/* Room for a number from every other byte, in a list that stays empty. */
static int *room_in(struct numbers *numbers, size_t length)
{
    if (numbers->capacity <= length / 2)
        RESERVE(numbers->at, numbers->capacity, length / 2 + 1);
    return numbers->at;
}

static bool hand_over(struct assembly *assembly, enum form form, size_t count, const int *rows)
{
    int base = form == FORM_NUMBERS ? assembly->layout.base : 0;
    if (count < FEWEST_QUEENS || count > BOARD_MAX_N || assembly->drawn_count)
        return false;
    assembly->in_bracket = false;
    assembly_hand_over(assembly, &(struct written_board){form, assembly->line, count, count,
                                                         assembly->list.at, rows, .base = base});
    return true;
}

/* The column of a row with one 'Q' among the layout's empty squares, which are `stride` apart. */
static inline int match_row(struct assembly *assembly, const char *at, size_t n, size_t stride)
{
    size_t length = (n - 1) * stride + 1;
    char *pattern = assembly->row_pattern;
    if (assembly->pattern_n != n) {
        free(pattern);
        assembly->pattern_n = n;
        pattern = assembly->row_pattern = memset(alloc_zeroed(2 * length, 1), ' ', 2 * length);
        for (size_t i = 0; i < 2 * n - 1; i++)
            pattern[i * stride] = (char)(i == n - 1                         ? 'Q'
                                         : assembly->layout.empty[0] == '*' ? '*'
                                                                            : '.');
    }
    const char *queen = memchr(at, 'Q', length);
    if (!queen || memcmp(at, pattern + length - 1 - (queen - at), length) != 0)
        return -1;
    return (int)(stride == 1 ? queen - at : (queen - at) / TUTORIAL_STRIDE);
}

static bool add_row(struct assembly *assembly, const char *at, size_t length, size_t n)
{
    size_t stride = assembly->layout.spacing ? TUTORIAL_STRIDE : 1;
    size_t end = (n - 1) * stride + 1;
    int column = length < end || *skip_any(at + end, " ") ? -1 : match_row(assembly, at, n, stride);
    if (column >= 0)
        assembly_add_row(assembly, (struct drawn_row){(int)n, 1, column, .line = assembly->line});
    return column >= 0;
}

static bool add_json(struct assembly *assembly, const char *at, size_t length, size_t n)
{
    size_t end = 1 + n * (n + 3);
    if (assembly->layout.spacing || length < end || *skip_any(at + end, ","))
        return false;
    int *columns = room_in(&assembly->list, 2 * n);
    for (size_t row = 0; row < n; row++, at += n + 3)
        if (at[1] != '"' || at[n + 2] != '"' || at[n + 3] != (row < n - 1 ? ',' : ']') ||
            (columns[row] = match_row(assembly, at + 2, n, 1)) < 0)
            return false;
    return hand_over(assembly, FORM_MARKS, n, NULL);
}

static bool add_squares(struct assembly *assembly, const char *at, size_t length)
{
    int *columns = room_in(&assembly->list, length), *rows = room_in(&assembly->rows, length);
    size_t count = 0;
    struct square square;
    for (const char *next; (next = read_algebraic(at, &square)); at = next + (*next == ' ')) {
        rows[count] = square.row;
        columns[count++] = square.column;
    }
    return !*at && hand_over(assembly, FORM_SQUARES, count, rows);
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

static bool add_numbers(struct assembly *assembly, const char *at, size_t length)
{
    int *columns = room_in(&assembly->list, length);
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

const char *listed_header_start(const char *line)
{
    int names = 0, number;
    const char *at = line, *end;
    for (; strncmp(at, "row", 3) == 0 && (end = read_digits(at + 3, &number)) &&
           number == names + (line[3] == '1');
         names++)
        at = end + (*end == ',');
    return names >= LARGE && !*at ? "row0,row1,row2,row3" : line;
}

bool assembly_add_listed(struct assembly *assembly, const struct line *whole)
{
    const struct layout *layout = &assembly->layout;
    const char *line = whole->text;
    size_t length = whole->length;
    if (assembly->list.count || assembly->columns.count || assembly->marks.count ||
        (assembly->in_bracket && *line != '['))
        return false;
    size_t n = layout->form == FORM_MARKS ? (size_t)layout->n : 0;
    /* Before the vote, a large drawing gives its own size. */
    if (layout->form == FORM_TEXT && !layout->any_marks && is_one_of(*skip_any(line, "[\""), ".*Q"))
        n = layout->spacing ? length / TUTORIAL_STRIDE : strspn(skip_any(line, "[\""), ".Q");
    if (layout->form == FORM_MARKS || n >= LARGE)
        return n >= FEWEST_QUEENS && n <= PROBLEM_MAX_CONSTRAINED_N && layout->queen != '.' &&
               (!layout->empty[0] || layout->empty[0] == '.' || layout->empty[0] == '*') &&
               (*line == '[' ? add_json : add_row)(assembly, line, length, n);
    if (layout->form == FORM_SQUARES)
        return add_squares(assembly, line, length);
    return !layout->any_marks && !layout->queen && !layout->numbered && !layout->rulers &&
           layout->shape != SHAPE_PAIRS && add_numbers(assembly, line, length);
}
