/* The forms in which a line can hold a board, or a part of one. Each is one of three shapes under
 * some decoration, and turns the line into items: columns, squares or the marks of a drawing. */
#ifndef READERS_FORM_H
#define READERS_FORM_H

#include "problem/problem.h"

#include <stddef.h>

enum board_shape { SHAPE_ANY, SHAPE_COLUMNS, SHAPE_PAIRS, SHAPE_GRID };

/* In the order in which they are tried. */
enum form {
    FORM_FEN,     /* 1Q2/3Q/Q3/2Q1 */
    FORM_BOXES,   /* |   | Q |   |   | */
    FORM_MARKS,   /* . Q . . */
    FORM_QUEEN,   /* row 0, column 1 */
    FORM_PAIRS,   /* queen(1,2) queen(2,4) ... */
    FORM_JOINED,  /* int64(1), int64(3), ... */
    FORM_DIGITS,  /* 2413 */
    FORM_SQUARES, /* b1 d2 a3 c4 */
    FORM_NUMBERS, /* 1 3 0 2 */
    FORM_TEXT,
};

/* Smaller boards than this have no solution, or one queen. */
enum { FEWEST_QUEENS = 4, MOST_MARKS = 3 };

/* The queen's mark in a drawing that gives each queen its own number. */
enum { MARK_NUMBERED = 1 };

/* What holds for a whole file: see layout.h. Texts are kept as hashes of their letters. */
struct layout {
    int n, base;            /* -1 while the size is unknown; the number of the first column */
    enum board_shape shape; /* as the user gave it */
    enum form form;         /* of most boards; FORM_TEXT while unknown */
    bool has_boards;
    bool puzzle;                  /* a drawing with blocked squares, whose rows need no queen */
    bool any_marks;               /* the marks are still to be found */
    int queen, empty[MOST_MARKS]; /* marks besides the usual ones, or 0 */
    int spacing;                  /* of a row: see row_spacing */
    char bar;                     /* between squares that may be blank, or 0 */
    bool open[2];                 /* left and right: a row has no bar there */
    unsigned labelled[2];         /* it has a label there, of these kinds */
    bool rulers;                  /* "1 2 3 4" is not a board but the names of the columns */
    bool numbered, remarks;       /* a table has a column before, or text after, the boards */
    bool last_field;              /* most boards have one more field, which is not a queen */
    uint64_t csv_line;            /* the header of a csv, or else its first row; or 0 */
    bool dimacs;                  /* lines that start with "c " are comments */
    uint64_t label, queen_line;   /* what stands before a board; a line that places one queen */
    unsigned redrawn;             /* each board is shown again, in this orientation; or 0 */
};

/* A number, a square or a mark, and the gap between it and the item before. */
struct item {
    const char *at, *end;
    int value, row; /* `row` is a square's */
    uint32_t gap;   /* a hash */
    bool square, starts_row, used;
    bool worded, keyed, bracketed, opened; /* the gap has text; ':' or '='; any bracket; '[' */
};

/* A line being read. Starts as {0}, is reused for each line, and `items` is to be freed. */
struct scan {
    const char *line, *end;
    bool in_bracket; /* set by the caller: a '[' on an earlier line is open */
    struct item *items;
    size_t count, capacity;
    size_t words, repeats; /* repeats: words said again at once, as "NaN NaN" */
    uint64_t letters;
    bool odd_tail; /* more than separators and brackets follow the last item */
    bool open[2];  /* of boxes: a mark stands before the first bar; after the last */
    bool remark;   /* text follows the board, and nothing sets it off */
    bool field_follows, word_follows; /* the board, where one more queen would stand */
};

void scan_add(struct scan *scan, struct item item);

/* Fills in the scan. For FORM_TEXT its items are all the numbers and squares of the line. */
enum form form_read(struct scan *scan, const char *line, const struct layout *layout);
enum board_shape form_shape(enum form form);

/* Steps over "[3] ", "[rank 3] " and "[1,0]<stdout>:". For n = 1, a "[0]" alone is a board. */
const char *skip_rank(const char *line, int n);

/* The table's entries, from grid.c and sequence.c. The second group works on find_items' result. */
typedef bool form_reader(struct scan *scan, const struct layout *layout);
form_reader read_fen, read_boxes, read_marks;
void find_items(struct scan *scan);
form_reader read_queen, read_pairs, read_joined, read_digit_string, read_squares, read_numbers;

/* The mark that a user means by one character, or 0. */
int mark_named(const char *text);
bool is_queen_mark(int mark, const struct layout *layout);
bool is_usual_empty_mark(int mark);
int row_spacing(const struct scan *scan);

/* Takes the number or letter of a row off the left (0) or right (1) of a span, or returns -1. */
enum { LABEL_NUMBER = 1, LABEL_LETTER = 2 };
int cut_row_label(const char *span[2], int side, unsigned kinds);

/* 0 where there are none. */
uint64_t hash_of_letters(const char *at, const char *end);

/* A hash of what stands before `end`, up to its last ':' or '=' if it has one. Numbers, blanks and
 * opening brackets do not count, so "Solution 1: [" and "Solution 12:" are one label. */
uint64_t label_before(const char *line, const char *end);

/* Returns what follows the label, or NULL if the line does not start with it. */
const char *skip_label(const char *line, uint64_t label);

/* Whether the line is like "1,3,0,2,2 tries": a board, and a number that may be one queen more. */
bool has_unclear_remark(const struct scan *scan, int n);

/* Whether the items count up from 0 or 1. */
bool counts_up(const struct scan *scan);

/* How many unused items have the same gap as one of the two before, as those of a board do. */
size_t count_patterned(const struct scan *scan, bool beside_board);

#endif
