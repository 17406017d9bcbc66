#include "readers/form.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <string.h>

static const struct {
    enum board_shape shape;
    form_reader *read;
} forms[FORM_TEXT + 1] = {
    [FORM_FEN] = {SHAPE_GRID, read_fen},
    [FORM_BOXES] = {SHAPE_GRID, read_boxes},
    [FORM_MARKS] = {SHAPE_GRID, read_marks},
    [FORM_QUEEN] = {SHAPE_PAIRS, read_queen},
    [FORM_PAIRS] = {SHAPE_PAIRS, read_pairs},
    [FORM_JOINED] = {SHAPE_COLUMNS, read_joined},
    [FORM_DIGITS] = {SHAPE_COLUMNS, read_digit_string},
    [FORM_SQUARES] = {SHAPE_PAIRS, read_squares},
    [FORM_NUMBERS] = {SHAPE_COLUMNS, read_numbers},
};

enum board_shape form_shape(enum form form)
{
    return forms[form].shape;
}

void scan_add(struct scan *scan, struct item item)
{
    if (scan->count == scan->capacity)
        RESERVE(scan->items, scan->capacity, scan->count + 1);
    scan->items[scan->count++] = item;
}

const char *skip_rank(const char *line, int n)
{
    const char *close = *line == '[' ? line + 1 + strcspn(line + 1, "[]") : "";
    if (*close != ']')
        return line;
    if (strncmp(close, "]<std", 5) == 0 && strchr(close, ':'))
        return strchr(close, ':') + 1;
    const char *number = line + 1;
    while (is_letter(*number) || is_one_of(*number, " -_:"))
        number++;
    bool rank = is_digit(*number) && skip_any(number, DIGITS ":") == close;
    rank &= *skip_any(close + 1, " ,:") ? close[1] != ',' : n > 1 || (n < 0 && close[1] == ' ');
    close += rank && close[1] == ':';
    return rank ? close + 1 + (close[1] == ' ') : line;
}

/* Steps over the "12. ", "12) " or "- " of a list item, but not "1. 3. 0. 2." or "- 1 - -". */
static const char *skip_bullet(const char *line)
{
    const char *start = skip_any(line, " "), *mark = skip_any(start, DIGITS);
    if (!is_one_of(*mark, mark > start ? ".)" : "-") || mark[1] != ' ')
        return line;
    const char *next = skip_any(mark + 1, " "), *after = skip_any(next, DIGITS);
    if (*mark == '-')
        return *next == '[' || (after > next && !strchr(next, '-') && !strchr(next, 'Q')) ? next
                                                                                          : line;
    return !*next || (after > next && *after == '.' && !is_digit(after[1])) ? line : next;
}

static bool starts_word(const char *at)
{
    return is_letter(at[0]) && is_letter(at[1]);
}

/* Where a comment of words starts after a board, or else the end of the line. */
static const char *find_comment(const char *line)
{
    const char *at = strpbrk(line, DIGITS "Q");
    while (at && (at = strpbrk(at + 1, "#/"))) {
        const char *word = skip_any(at + 1, "/ ");
        size_t numbers = 0;
        bool marked = *at == '#' ? !is_digit(at[1]) : at[1] == '/';
        if (at[-1] != ' ')
            continue;
        const char *letters = word;
        while (marked && *letters && !starts_word(letters))
            letters++;
        if (!*letters)
            break;
        if (!starts_word(letters))
            continue;
        for (; *word; word++)
            numbers +=
                (is_digit(word[0]) && !is_digit(word[1])) || (*word == 'Q' && !is_letter(word[1]));
        return numbers < FEWEST_QUEENS - 1 ? at : word;
    }
    return line + strlen(line);
}

/* Steps over the '[' of "Solution [2: 1 3 0 2", which opens no list. */
static const char *skip_stray_bracket(const char *line)
{
    const char *bracket = line + strcspn(line, "[:,"), *colon = bracket;
    if (*bracket == '[')
        colon += 1 + strcspn(bracket + 1, ":,[]({\"'");
    if (colon == bracket || *colon != ':' || line + strcspn(line, DIGITS "Q") < bracket)
        return line;
    int depth = 0;
    for (const char *at = colon; *at; at++)
        depth += (*at == '[') - (*at == ']');
    return depth || line[strlen(line) - 1] == ',' ? line : bracket + 1;
}

enum form form_read(struct scan *scan, const char *line, const struct layout *layout)
{
    scan->line = skip_stray_bracket(skip_bullet(skip_rank(line, layout->n)));
    scan->end = find_comment(scan->line);
    if (layout->dimacs && scan->line[0] == 'c' && (!scan->line[1] || scan->line[1] == ' '))
        scan->line = scan->end += strlen(scan->end);
    enum form form = scan->line == scan->end ? FORM_QUEEN : FORM_FEN;
    for (; form < FORM_TEXT; form++) {
        if (form == FORM_QUEEN)
            find_items(scan);
        if (forms[form].read(scan, layout))
            break;
    }
    return form;
}
