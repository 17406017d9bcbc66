/* Puts the lists of a file's lines together into boards, whole or broken. */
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

enum { ORIENTATIONS = 3, FAULT_SIZE = 200 };

/* Starts as {.layout, .take, .context}. */
struct assembly {
    struct layout layout;
    void (*take)(void *context, const struct written_board *board);
    void *context;
    uint64_t line, blank_lines; /* the caller counts these; the second since the last part */

    uint64_t boards, empty_list_line, outer_bracket_line;
    uint64_t text_lines, first_text_line; /* that were skipped */
    const char *refusal;                  /* why no verdict can be given, or NULL */

    /* The board that is being read, whose parts are rows, queens or runs of columns. */
    struct written_board board;        /* FORM_TEXT if there is none */
    uint64_t parts, inner_blank_lines; /* between the first two parts */
    int64_t inner_level;               /* the depth of brackets there */
    int least, most;                   /* of its columns */
    bool worded;                       /* its queens are like "row 1, column 2" */
    char fault[FAULT_SIZE];
    int *columns, *rows;
    size_t capacity;
    int64_t depth, level, lowest; /* of square brackets; of all; of all since the last part */
    enum board_shape first_shape;
    uint64_t fingerprint; /* of the last board, until it is shown again */
};

/* Adds the used items of a line. For FORM_TEXT, only its brackets count. */
void assembly_add(struct assembly *assembly, const struct scan *scan, enum form form);
void assembly_add_row(struct assembly *assembly, size_t width, int queens, int column);

/* A quick way through lines just as `list` writes them. False for any other line. */
bool assembly_add_listed(struct assembly *assembly, const struct line *line);

/* Whether a run of columns that starts with this number would go on with the open board. */
bool assembly_awaits(const struct assembly *assembly, int number);

/* Makes room for so many `columns` and `rows`. */
void assembly_reserve(struct assembly *assembly, size_t count);
void assembly_skip_text(struct assembly *assembly, uint64_t line);
void assembly_hand_over(struct assembly *assembly, struct written_board *board);

/* Hands over the open board, if there is one. */
void assembly_end(struct assembly *assembly);

#endif
