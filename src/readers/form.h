/* The forms in which a line can hold boards, or parts of one. Every form is a series of items:
 * numbers, squares or the marks of a drawing. Items with the same gap between them make a list,
 * which is a board of columns, one queen, or a row of a drawing. */
#ifndef READERS_FORM_H
#define READERS_FORM_H

#include "problem/problem.h"
#include "system/alloc.h"

#include <stdint.h>

enum board_shape { SHAPE_ANY, SHAPE_COLUMNS, SHAPE_PAIRS, SHAPE_GRID };

enum form {
    FORM_TEXT,
    FORM_NUMBERS, /* 1 3 0 2 */
    FORM_DIGITS,  /* 2413 */
    FORM_PAIRS,   /* queen(1,2) queen(2,4) ... */
    FORM_SQUARES, /* b1 d2 a3 c4 */
    FORM_MARKS,   /* . Q . . */
    FORM_COUNT,
};

static const enum board_shape form_shapes[FORM_COUNT] = {SHAPE_ANY,   SHAPE_COLUMNS, SHAPE_COLUMNS,
                                                         SHAPE_PAIRS, SHAPE_PAIRS,   SHAPE_GRID};

/* How boards of numbers lie on the lines. */
enum arrangement { WHOLE_LINES, NUMBERED_LINES, WRAPPED, ONE_NUMBER_A_LINE, ARRANGEMENTS };

/* Smaller boards than FEWEST_QUEENS have no solution, or one queen. So many numbers in a row as
 * SUSPICIOUS_RUN are never taken for a remark. */
enum { FEWEST_QUEENS = 4, SUSPICIOUS_RUN = 3, MOST_MARKS = 8 };

#define SEPARATORS " ,;|()[]{}\"'"

/* What holds for a whole file: see layout.h. */
struct layout {
    int n, base;            /* -1 while the size is unknown; the number of the first column */
    enum board_shape shape; /* as the user gave it */
    enum form form;         /* of most boards; FORM_TEXT while none is known */
    enum arrangement arrangement;
    bool puzzle;                  /* a drawing with blocked squares, whose rows need no queen */
    bool any_marks;               /* the marks are still to be found */
    int queen, empty[MOST_MARKS]; /* marks besides the usual ones, or 0 */
    uint32_t row_gap;             /* between the marks of a row */
    bool open_boxes;              /* no bar stands before the first box or after the last */
    bool labelled[2];             /* rows have a number or letter on the left; on the right */
    bool rulers;                  /* "1 2 3 4" is not a board but the names of the columns */
    bool last_field;              /* most boards are followed by a word or a comma */
    uint64_t label;               /* that stands before boards: see label_of */
    unsigned redrawn;             /* each board is shown again, in this orientation; or 0 */
};

struct item {
    const char *at, *end;
    int value, row; /* `row` is a square's */
    uint32_t gap;   /* a hash of what stands before it, but for blanks and quotes */
    bool square, used;
    bool worded, keyed; /* the gap has more than separators; it has ':' or '=' */
};

/* What follows the last board of a line, unless a bracket or a comment sets it off. */
enum tail { TAIL_NONE, TAIL_COMMA, TAIL_WORD, TAIL_FIELDS, TAIL_JUNK };

/* A line being read. Starts as {0}, is reused for each line, and `items` is to be freed. */
struct scan {
    const char *line;
    struct item *items;
    size_t count, capacity, words;
    uint32_t inner_gap; /* between the items of a list */
    uint64_t letters;   /* a hash of the words */
    bool worded_end;    /* more than separators follow the last item */
    bool open_boxes;
    enum tail tail;
};

static inline void scan_add(struct scan *scan, struct item item)
{
    if (scan->count == scan->capacity)
        RESERVE(scan->items, scan->capacity, scan->count + 1);
    scan->items[scan->count++] = item;
}

/* How many items the list has that starts with this one. */
static inline size_t list_length(const struct scan *scan, size_t first)
{
    const struct item *items = scan->items;
    size_t end = first + 1;
    while (end < scan->count && items[end].used && items[end].gap == scan->inner_gap &&
           items[end].square == items[first].square)
        end++;
    return end - first;
}

static inline uint64_t extend_hash(uint64_t hash, char character)
{
    return (hash + (unsigned char)character) * 0x100000001b3;
}

/* Finds all numbers and squares of the line, and sets `used` on those that belong to boards. */
enum form scan_numbers(struct scan *scan, const char *line, const struct layout *layout);

/* Takes the last square, or the last two numbers, of a line of text as a queen. */
enum form scan_last_queen(struct scan *scan);

/* How many unused items continue a pattern of gaps, as those of a board do. */
size_t count_patterned(const struct scan *scan);

/* Whether the line has rows of a drawing, and not text, numbers or a ruled line. */
bool scan_marks(struct scan *scan, const char *line, const struct layout *layout);

/* The mark that a user means by one character, or 0. */
int mark_named(const char *text);
bool is_among(int mark, const char *set);
bool is_queen_mark(int mark, const struct layout *layout);

/* The number or letter at the left (0) or right (1) end of a span, which loses it; or -1. */
int cut_row_label(const char *span[2], int side);

/* How many columns a line such as "1 2 3 4" or "a b c d" names; otherwise 0. */
int ruler_length(const char *line);

#endif
