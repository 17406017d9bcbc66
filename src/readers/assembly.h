/* Puts the items of a file's lines together into boards, whole or broken. */
#ifndef READERS_ASSEMBLY_H
#define READERS_ASSEMBLY_H

#include "formats/source.h"
#include "readers/form.h"

/* A board, or with FORM_TEXT a line that is at fault. It lasts as long as the call that gets it. */
struct written_board {
    enum form form;
    uint64_t line;
    size_t count, size;        /* of its queens, and of the board that it seems to be */
    const int *columns, *rows; /* as written; `rows` is NULL when the queens come in row order */
    int base, row_base;        /* what the first column and row are called */
    const char *fault;         /* what is wrong with its form, or NULL */
    bool follows;              /* it comes after a board of another shape, and may show it again */
    unsigned orientations;     /* in which it does: a bit for as it is, transposed, upside down */
};

enum { ORIENTATIONS = 3 };

struct numbers {
    int *at;
    size_t count, capacity;
    uint64_t line; /* of the first */
};

struct drawn_row {
    int width, queens, column;
    uint64_t line, gap; /* the blank lines above it */
};

/* Starts as {.layout, .take, .context}. With `take_row`, rows of marks go there instead. */
struct assembly {
    struct layout layout;
    void (*take)(void *context, const struct written_board *board);
    void (*take_row)(void *context, const struct numbers *marks);
    void *context;
    uint64_t line, gap; /* the caller keeps these */

    uint64_t boards, empty_list_line, outer_bracket_line;
    const char *refusal; /* why no verdict can be given, or NULL */
    uint64_t refused_line;

    struct numbers list, columns, rows, marks, drawn_columns;
    enum form list_form, queens_form;
    bool in_bracket, bracket_is_empty, continued, keyed;
    int64_t depth, level, queens_level; /* of square brackets; of all; of those around the queens */
    struct drawn_row *drawing;
    size_t drawn_count, drawn_capacity, rows_in_bracket;
    char *row_pattern;
    size_t pattern_n;
    enum board_shape first_shape;
    uint64_t fingerprint; /* of the last board, until it is shown again */
};

/* A quick way through lines just as `list` writes them. False for any other line. */
bool assembly_add_listed(struct assembly *assembly, const struct line *whole);

/* The line, or just four names if it is the CSV header that `list` writes for a large board. */
const char *listed_header_start(const char *line);

/* For FORM_TEXT, only the line's brackets count. */
void assembly_add(struct assembly *assembly, const struct scan *scan, enum form form);
void assembly_hand_over(struct assembly *assembly, struct written_board *board);

void assembly_refuse(struct assembly *assembly, const char *cause);

/* Whether part of a board is waiting for more lines. */
bool assembly_is_in_board(const struct assembly *assembly);

/* Ends a board of numbers or squares, and unless `blank` a drawing too. */
void assembly_end(struct assembly *assembly, bool blank);
void assembly_free(struct assembly *assembly);

#endif
