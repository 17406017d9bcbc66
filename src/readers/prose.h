/* Lines in no form. They are skipped only if they cannot be a board, or a sign of a lost one. */
#ifndef READERS_PROSE_H
#define READERS_PROSE_H

#include "readers/form.h"

enum prose_kind {
    PROSE_BLANK, /* perhaps with brackets, or ruled */
    PROSE_BROKEN_BOARD,
    PROSE_NO_SOLUTION,
    PROSE_TOTAL,
    PROSE_REMARK,
    PROSE_TITLE,   /* a board must follow */
    PROSE_UNCLEAR, /* a word for each queen, which may be numbers in some language */
    PROSE_STRAY,   /* words that say nothing about solutions, after a board */
};

enum { REMARKS_KEPT = 8 };

/* Starts as {0}. */
struct prose {
    uint64_t remarks[REMARKS_KEPT]; /* the letters of recent ones */
    size_t remark_count;
    uint64_t total;                /* that the last PROSE_TOTAL gave */
    uint64_t label;                /* of the last board that had one; the caller keeps it */
    uint64_t title, title_letters; /* of a line such as "Solution 1" above the first board */
    int title_number;              /* of the last such line */
};

enum prose_kind prose_kind_of(struct prose *prose, const struct scan *scan,
                              const struct layout *layout, bool after_board);

/* The squares of a line that has just one or two marks, or blank boxes; otherwise 0. */
int prose_row_width(const char *line);

bool prose_is_alphabet(const char *line); /* "a b c d", as over the columns of a drawing */
bool prose_has_two_digit_boards(const char *line, const struct layout *layout);

/* For a header such as "id,row0,row1,row2,row3", whose first column numbers the boards. */
bool prose_heads_numbered_table(const char *line);

/* Whether the line speaks of a queen's place, and not of a rank's work. */
bool prose_places_queen(const char *line);

#endif
