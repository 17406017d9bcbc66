/* Lines in no form. They are skipped only if they cannot be a board, or a sign of a lost one. */
#ifndef READERS_PROSE_H
#define READERS_PROSE_H

#include "readers/form.h"

enum prose_kind {
    PROSE_REMARK,
    PROSE_BLANK,   /* perhaps with brackets, or ruled */
    PROSE_CAPTION, /* "Columns 11 through 16", inside a board */
    PROSE_BROKEN_BOARD,
    PROSE_NO_SOLUTION,
    PROSE_TOTAL,
    PROSE_TITLE,   /* a board must follow */
    PROSE_QUEEN,   /* "row 1, column 2" */
    PROSE_UNCLEAR, /* a word for each queen, which may be numbers in some language */
    PROSE_STRAY,   /* words that say nothing about solutions, after a board */
};

enum { LINES_KEPT = 16 };

/* Starts as {0}. */
struct prose {
    uint64_t total; /* that the last PROSE_TOTAL gave */
    uint64_t label; /* of the last board that had one; the caller keeps it */
    struct known_line {
        uint64_t letters;
        enum prose_kind kind;
    } known[LINES_KEPT]; /* titles and remarks come again and again */
};

/* `scan` is from scan_numbers. */
enum prose_kind prose_kind_of(struct prose *prose, const struct scan *scan,
                              const struct layout *layout, bool after_board);

/* A hash of the line up to its first ':' or '=', or else up to `end`. Numbers, blanks and opening
 * brackets do not count, so "Solution 1:" and "Solution #12:" are one label. */
uint64_t label_of(const char *at, const char *end);

#endif
