/* Tells boards from the titles, labels and rules around them. In doubt a line is a broken board. */
#ifndef FORMATS_LINE_KIND_H
#define FORMATS_LINE_KIND_H

#include "formats/token.h"

/* What holds for a whole list. */
struct layout {
    int n;          /* -1 while unknown */
    int base;       /* of columns given as numbers */
    bool algebraic; /* false: "q1,q2,q3" above the list is a header */
    bool matrix;    /* boards are drawn with 1 and 0 */
    char empty;     /* how an empty square is drawn, or 0 */
};

enum line_kind {
    LINE_BLANK, /* perhaps with brackets, or ruled */
    LINE_NUMBERS,
    LINE_DIGITS, /* "15863724" */
    LINE_PAIRS,  /* "(0, 1), (1, 3), ..." */
    LINE_SQUARES,
    LINE_CELLS,
    LINE_TEXT,  /* about solutions, a comment, or a title seen before */
    LINE_TITLE, /* any other text above the first board */
    LINE_NO_SOLUTION,
    LINE_UNREADABLE,
};

enum { TITLES_KEPT = 8 };

/* Starts as {0}. Texts are kept as hashes of their letters, so that numbers in them may change. */
struct line_memory {
    bool after_board;
    uint64_t label; /* of the last board that had one */
    uint64_t titles[TITLES_KEPT];
    size_t title_count;
};

/* `*body` is the part of the line that holds boards and brackets, without labels. */
enum line_kind line_kind_of(const char *text, const struct layout *layout,
                            struct line_memory *memory, struct span *body);

/* For a header such as "id,row0,row1", whose first field numbers the boards: how many fields it
 * has. Otherwise 0. */
size_t numbered_header_fields(const char *text);

#endif
